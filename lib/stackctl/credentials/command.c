/* A credentials helper for Terraform and OpenTofu, which run it as `[args] VERB HOST`. */
#include "stackctl/common/input.h"
#include "stackctl/common/names.h"
#include "stackctl/credentials/store.h"
#include "stackctl/stackctl.h"
#include "util/os/environment.h"
#include "util/os/program.h"
#include "util/os/signals.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM "terraform-credentials-stack"
#define DEFAULT_FILE "stackctl/credentials.json"

enum {
    EXIT_USAGE = 2
};

static const char help[] =
    "Usage: " PROGRAM " [--file FILE] get|store|forget HOST[:PORT]\n"
    "\n"
    "Keeps registry tokens for Terraform and OpenTofu in a file that only you can read.\n"
    "\n"
    "  get          Print the host's credentials, or {} if there are none\n"
    "  store        Keep the JSON object on standard input as the host's credentials\n"
    "  forget       Remove the host's credentials\n"
    "  --file FILE  The file (default: " DEFAULT_FILE " in $XDG_CONFIG_HOME or ~/.config,\n"
    "               and on Windows in %APPDATA%)\n"
    "\n"
    "Copy this program to ~/.terraform.d/plugins/, or on Windows to\n"
    "%APPDATA%\\terraform.d\\plugins, and add this to the CLI config:\n"
    "  credentials_helper \"stack\" {}\n"
    "If OpenTofu keeps your settings in $XDG_CONFIG_HOME/opentofu, create neither\n"
    "~/.terraform.d nor ~/.terraformrc, which would hide them. Export XDG_DATA_HOME,\n"
    "and copy this program to $XDG_DATA_HOME/opentofu/plugins/.\n"
    "\n"
    "Example:\n"
    "  " PROGRAM " store registry.example.com <<'END'\n"
    "  {\"token\": \"...\"}\n"
    "  END\n";

static void say(const char *line)
{
    stack__program_say(PROGRAM, line);
}

static bool get(job_context *job, const char *path, const char *host)
{
    stack__json credentials;
    if (!credentials_get(job, &credentials, path, host))
        return false;
    if (credentials.kind == STACK__JSON_ABSENT)
        puts("{}");
    else
        puts(job_printable_json(job, (stack__text){credentials.text, credentials.length}).data);
    return !job->arena.failed;
}

static bool store(job_context *job, const char *path, const char *host)
{
    stack__text input;
    stack__json credentials;
    if (!input_read_text(job, &input, standard_input, MAX_CREDENTIALS))
        return false;
    if (!input_parse_object(job, &credentials, input,
                            "the input, which should be {\"token\": \"...\"},"))
        return false;
    stack__json_kind token = stack__json_get(credentials, "token").kind;
    if (token == STACK__JSON_ABSENT)
        JOB_WARN(job, "the credentials have no \"token\", so Terraform will send none");
    else if (token != STACK__JSON_STRING)
        return JOB_FAIL(job, "\"token\" is %s, and must be a string", stack__json_kind_name(token));
    return credentials_set(job, path, host, credentials);
}

static bool forget(job_context *job, const char *path, const char *host)
{
    return credentials_set(job, path, host, (stack__json){0});
}

static const char *default_path(job_context *job)
{
    stack__buffer folder = {0};
    if (stack__env_settings_folder(&folder))
        return job_path(job, job_take(job, &folder).data, DEFAULT_FILE);
    job_fail(job, JOB_FAILED, "%s is not set; name the file with --file", stack__env_home_variable);
    return NULL;
}

/* In the form in which Terraform asks. The text is not echoed: it may be a misplaced token. */
static const char *parse_host(job_context *job, const char *text)
{
    const char *host = job_lowercase(job, text);
    if (stack__text_has_suffix(host, ":443"))
        host = job_copy(job, host, strlen(host) - strlen(":443"));
    if (is_host(host))
        return host;
    job_fail(job, JOB_MISUSED,
             "the host must be a name and an optional port, such as "
             "registry.example.com:8443, without https:// or a path");
    return NULL;
}

static bool run(job_context *job, int count, char **words)
{
    static const struct {
        const char *name;
        bool (*run)(job_context *job, const char *path, const char *host);
    } verbs[] = {{"get", get}, {"store", store}, {"forget", forget}};

    const char *path = NULL;
    if (count == 1 && (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0))
        return fputs(help, stdout) >= 0;
    if (count == 1 && strcmp(words[0], "--version") == 0)
        return puts(PROGRAM " " STACK_BUILD_VERSION) >= 0;
    if (count == 4 && strcmp(words[0], "--file") == 0)
        path = words[1];
    else if (count == 3 && stack__text_has_prefix(words[0], "--file="))
        path = strchr(words[0], '=') + 1;

    bool has_verb_and_host = path ? *path != '\0' : count == 2;
    for (size_t i = 0; has_verb_and_host && i < STACK__COUNT(verbs); i++) {
        if (strcmp(words[count - 2], verbs[i].name) != 0)
            continue;
        const char *host = parse_host(job, words[count - 1]);
        if (!host)
            return false;
        if (!path)
            path = default_path(job);
        return path && verbs[i].run(job, path, host);
    }
    return JOB_MISUSE(job, "expected [--file FILE] get|store|forget HOST; see --help");
}

int credentials_main(int argc, char **argv)
{
    job_context job = {.say = say};
    stack__program_prepare_streams();
    stack__program_raise_limit();
    stack__signals_prepare_program();
    bool ok = job_check(&job, stack__program_decode_arguments(&argc, &argv),
                        "cannot read the arguments") &&
              run(&job, argc - 1, argv + 1);
    ok &= job_check(&job, stack__program_flush_output(), "cannot write to standard output");
    const char *error = job_error(&job);
    if (error)
        say(error);
    int status = ok && !error ? EXIT_SUCCESS : EXIT_FAILURE;
    if (job.failure == JOB_MISUSED)
        status = EXIT_USAGE;
    job_free(&job);
    return status;
}
