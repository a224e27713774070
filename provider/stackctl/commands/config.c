#include "cli/io.h"
#include "commands/commands.h"
#include "commands/remote.h"
#include "tool/formats/config_text.h"

#include <string.h>

static int fetch(stack_config **config, const cli_args *args)
{
    remote plane;
    int status = remote_open(&plane, args, -1);
    if (status == CLI_OK) {
        stack_error *error = NULL;
        stack_status fetched = stack_fetch_config(config, remote_request(&plane), &error);
        status = remote_result(fetched, error);
    }
    if (status == CLI_OK && !remote_check_install(&plane, *config))
        status = CLI_FAILED;
    remote_close(&plane);
    return status;
}

static int load(stack_config **config, const char *path)
{
    stack__buffer text = {0};
    stack_error *error = NULL;
    int status = read_input(&text, path);
    if (status == CLI_OK &&
        stack_config_parse(config, stack__buffer_text(&text), text.length, &error) != STACK_OK)
        status = cli_fail(CLI_FAILED, "%s: %s", input_name(path), stack_error_message(error));
    stack_error_free(error);
    stack__buffer_free(&text);
    return status;
}

static int print_config(const stack_config *config, const cli_args *args)
{
    const char *format = cli_value(args, "format");
    bool show = cli_given(args, "show-sensitive");
    stack__buffer out = {0}, problem = {0};
    if (strcmp(format, "tfvars") == 0) {
        write_tfvars(&out, config, show);
    } else if (strcmp(format, "pairs") == 0) {
        write_pairs(&out, config, show);
    } else if (strcmp(format, "env") == 0) {
        if (!write_env(&out, config, show, cli_value(args, "env-prefix"), &problem)) {
            cli_note("%s; use another --format", stack__buffer_text(&problem));
            stack__buffer_free(&problem);
            stack__buffer_free(&out);
            return CLI_FAILED;
        }
    } else {
        /* Terraform takes the strings of a .tfvars.json file literally, so it is the same JSON. */
        char *json = NULL;
        out.failed = stack_config_to_json(&json, config, show ? STACK_SHOW_SENSITIVE : 0, NULL);
        stack__buffer_string(&out, json ? json : "");
        stack_string_free(json);
        return print_json(&out);
    }
    return print_buffer(&out);
}

static bool is_name_prefix(const char *prefix)
{
    static const char allowed[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789";
    return !prefix[strspn(prefix, allowed)] && (prefix[0] < '0' || prefix[0] > '9');
}

static int run(const cli_args *args)
{
    const char *file = cli_value(args, "from-file");
    if (!is_name_prefix(cli_value(args, "env-prefix")))
        return cli_usage_error(args,
                               "--env-prefix takes letters, digits and _, with no digit first");
    for (const cli_option *option = install_options; file && option->name; option++)
        if (cli_given(args, option->name))
            return cli_usage_error(args, "give --from-file or --%s, not both", option->name);

    stack_config *config = NULL;
    int status = file ? load(&config, file) : fetch(&config, args);
    if (status == CLI_OK)
        status = print_config(config, args);
    size_t withheld = status || cli_given(args, "show-sensitive") ? 0 : count_sensitive(config);
    if (withheld)
        cli_note("withheld %zu sensitive value%s; --show-sensitive prints all", withheld,
                 withheld == 1 ? "" : "s");
    stack_config_free(config);
    return status;
}

static const cli_option options[] = {
    {.name = "format",
     .value = "FORMAT",
     .help = "How to print it.",
     .choices = "json tfvars tfvars-json env pairs",
     .fallback = "json"},
    {.name = "show-sensitive", .help = "Print secrets, tokens and sensitive inputs too."},
    {.name = "env-prefix",
     .value = "PREFIX",
     .help = "What the names of --format env start with.",
     .fallback = "STACK_"},
    {.name = "from-file",
     .value = "FILE",
     .help = "Read {\"config\": ...} from a file, or - for standard input, and call no server.",
     .flags = CLI_FILE},
    {0},
};

static const cli_example examples[] = {
    {"Show an install's config, with the token in $NUON_API_TOKEN",
     "stackctl config --install-id \"$INSTALL\""},
    {"Hand a generation 1 config to Terraform",
     "stackctl config --phone-home-id-file id.txt --format tfvars \\\n"
     "  --show-sensitive > stack.auto.tfvars"},
    {"Use it in a script", "stackctl config --install-id \"$INSTALL\" --format env > stack.env\n"
                           ". ./stack.env && echo \"$STACK_GCP_REGION\""},
    {0},
};

const cli_command config_command = {
    .name = "config",
    .summary = "Print an install's config",
    .description = "Prints the config in the shape of the provider's stack_config. Sensitive "
                   "values are withheld unless asked for: they are null in JSON and tfvars, and "
                   "left out of env.",
    .options = {options, install_options, network_options},
    .examples = examples,
    .run = run,
};
