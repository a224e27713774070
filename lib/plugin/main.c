/* The entry point of a provider: the one place in the SDK that acts for the whole process. */
#include "plugin/rpc/launch.h"
#include "plugin/tfplugin6/service.h"
#include "util/os/program.h"
#include "util/os/thread.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_USAGE = 2
};

static int print_help(FILE *out, const stack__model *model)
{
    fprintf(out,
            "terraform-provider-%s is a plugin. Terraform or OpenTofu starts it for a module that\n"
            "requires the provider %s.\n\n"
            "  -debug    keep running, and print the TF_REATTACH_PROVIDERS that attaches to it\n"
            "  -schema   print the schemas as JSON\n"
            "  -version  print the version\n"
            "  -help     print this text\n",
            model->type_name, model->declared.address);
    return out == stdout ? EXIT_SUCCESS : EXIT_USAGE;
}

static int print_schema(const stack__model *model)
{
    stack__buffer compact = {0}, indented = {0};
    stack__json json;
    bool made = stack__model_write_json(&compact, model) &&
                stack__json_parse(&json, compact.data, compact.length, NULL) &&
                stack__json_write(&indented, json, 2);
    if (made)
        puts(indented.data);
    else
        fputs("Out of memory.\n", stderr);
    stack__buffer_free(&compact);
    stack__buffer_free(&indented);
    return made ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Go programs take a flag with one dash or two, and people are used to that. */
static bool is_flag(const char *argument, const char *name)
{
    return argument[0] == '-' && strcmp(argument + 1 + (argument[1] == '-'), name) == 0;
}

static int run_flag(const stack__model *model, const char *flag)
{
    int status = EXIT_SUCCESS;
    if (is_flag(flag, "schema"))
        status = print_schema(model);
    else if (is_flag(flag, "version"))
        printf("terraform-provider-%s %s\n", model->type_name,
               model->declared.version ? model->declared.version : "unversioned");
    else
        status = print_help(is_flag(flag, "help") || is_flag(flag, "h") ? stdout : stderr, model);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    perror("Cannot write the output");
    return EXIT_FAILURE;
}

/* Terraform shows a plugin's stdout when the handshake fails, and its stderr only in a log. */
static void print_mistakes(const stack__model *model)
{
    const char *mistakes = model->mistakes.length ? model->mistakes.data : "Out of memory.\n";
    fprintf(stderr, "The provider cannot start:\n%s", mistakes);
    if (stack__rpc_has_host())
        printf("The provider cannot start: %s", mistakes);
}

int stack_tf_main(const stack_tf_provider *provider, int argc, char **argv)
{
    /* Static, because a handler that ignores cancellation may still read it during exit. */
    static stack__model model;
    int status = EXIT_FAILURE;
    stack__program_prepare_streams();
    stack__program_raise_limit();
    if (!stack__model_build(&model, provider)) {
        print_mistakes(&model);
    } else if (argc > 2) {
        status = print_help(stderr, &model);
    } else if (argc == 2 && !is_flag(argv[1], "debug")) {
        status = run_flag(&model, argv[1]);
    } else {
        stack__threads_share_heap();
        const stack__rpc_service service = stack__tfplugin6_service(&model);
        status = stack__rpc_serve(&service, argc == 2 ? model.declared.address : NULL);
        if (status != EXIT_SUCCESS)
            return status;
    }
    stack__model_free(&model);
    return status;
}
