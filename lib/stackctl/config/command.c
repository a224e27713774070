#include "stackctl/cli/output.h"
#include "stackctl/commands.h"
#include "stackctl/common/input.h"
#include "stackctl/common/remote.h"
#include "stackctl/common/unknown_keys.h"
#include "stackctl/config/fixture.h"
#include "stackctl/config/formats.h"

#include <string.h>

/* These are made to be committed, so they have placeholders in place of secrets. */
static bool is_for_tests(const cli_args *args)
{
    const char *format = cli_value(args, "format");
    return strcmp(format, "fixture") == 0 || strcmp(format, "tfmock") == 0;
}

static bool fetch_from(job_context *job, stack_config **config, remote *plane, const cli_args *args)
{
    stack_error *error = NULL;
    stack_request_set_keep_answer(plane->request, cli_given(args, "strict") || is_for_tests(args));
    stack_status status = stack_fetch_config(config, remote_request(plane), &error);
    if (!remote_result(job, status, &error))
        return false;
    return remote_check_install(job, plane, *config);
}

static bool fetch(job_context *job, stack_config **config, stack__text *json, const cli_args *args)
{
    remote plane;
    bool ok = remote_open(job, &plane, args, -1);
    if (ok)
        ok = fetch_from(job, config, &plane, args);
    remote_close(&plane);
    json->data = stack_config_answer(*config, &json->length);
    return ok;
}

static bool load(job_context *job, stack_config **config, stack__text *json, const char *path)
{
    if (!input_read_text(job, json, path, LARGE_FILE_LIMIT))
        return false;
    *config = config_parse(job, *json);
    if (!*config)
        return job_explain(job, "%s", path);
    return true;
}

static bool refuse_unknown_keys(job_context *job, const stack_config *config, stack__text json,
                                const char *origin)
{
    string_list lines;
    if (!list_unknown_keys(job, &lines, json, config))
        return false;
    if (lines.count)
        return JOB_FAIL(job,
                        "%s has keys that this release does not know; correct them, look for a "
                        "newer release, or leave out --strict:\n  %s",
                        origin, strings_join(job, &lines, "\n  "));
    return true;
}

static bool print_config(job_context *job, const stack_config *config, const cli_args *args)
{
    const char *format = cli_value(args, "format");
    config_text text = {job, config, {0}};
    bool ok = true;
    if (strcmp(format, "tfvars") == 0) {
        config_write_tfvars(&text);
    } else if (strcmp(format, "pairs") == 0) {
        config_write_pairs(&text);
    } else if (strcmp(format, "env") == 0) {
        ok = config_write_env(&text, SHELL_POSIX, cli_value(args, "env-prefix"));
    } else if (strcmp(format, "powershell") == 0) {
        ok = config_write_env(&text, SHELL_POWERSHELL, cli_value(args, "env-prefix"));
    } else {
        /* Terraform takes the strings of a .tfvars.json file literally, so it is the same JSON. */
        char *json = NULL;
        stack_error *error = NULL;
        ok = remote_result(job, stack_config_to_json(&json, config, STACK_SHOW_SENSITIVE, &error),
                           &error) &&
             print_json(job, stack__text_from(json));
        stack_string_free(json);
    }
    stack__text written = job_take(job, &text.out);
    return ok && print_text(job, written);
}

static bool print_with_secrets(job_context *job, const stack_config *config, const cli_args *args)
{
    const char *file = cli_input(args, "from-file");
    if (file && stack_value_is_withheld(stack_config_root(config)))
        return JOB_FAIL(job,
                        "%s was saved with its secrets withheld, so --show-sensitive has none "
                        "to print; read the config from the control plane again",
                        file);
    return print_config(job, config, args);
}

static bool print_without_secrets(job_context *job, const stack_config *config,
                                  const cli_args *args)
{
    string_list kept = cli_values(job, args, "keep-input");
    stack_config *safe;
    stack_error *error = NULL;
    if (stack_config_redact(&safe, config, kept.items, kept.count, &error) != STACK_OK) {
        job_fail(job, JOB_FAILED, "%s", stack_error_message(error));
        stack_error_free(error);
        return false;
    }
    bool ok = print_config(job, safe, args);
    if (ok)
        config_note_withheld(job, safe, !stack_value_is_withheld(stack_config_root(config)));
    stack_config_free(safe);
    return ok;
}

static bool print_for_tests(job_context *job, const stack_config *config, stack__text source,
                            const cli_args *args)
{
    const fixture_options fixture = {config, source, cli_values(job, args, "keep-input")};
    stack__text json;
    if (!fixture_write(job, &json, &fixture))
        return false;
    if (strcmp(cli_value(args, "format"), "fixture") == 0)
        return print_json(job, json);

    stack_config *safe = config_parse(job, json);
    if (!safe)
        return false;
    config_text text = {job, safe, {0}};
    config_write_tfmock(&text);
    stack_config_free(safe);
    return print_text(job, job_take(job, &text.out));
}

static bool print_as_asked(job_context *job, const stack_config *config, stack__text source,
                           const cli_args *args)
{
    if (cli_given(args, "show-sensitive"))
        return print_with_secrets(job, config, args);
    bool ok = is_for_tests(args) ? print_for_tests(job, config, source, args)
                                 : print_without_secrets(job, config, args);
    if (ok && !cli_given(args, "keep-input"))
        config_note_unnamed_inputs(job, config);
    return ok;
}

static bool is_name_prefix(const char *prefix)
{
    return stack__text_has_only(prefix, STACK__LETTERS STACK__DIGITS "_") &&
           (prefix[0] < '0' || prefix[0] > '9');
}

static bool run(job_context *job, const cli_args *args)
{
    const char *file = cli_input(args, "from-file");
    if (!is_name_prefix(cli_value(args, "env-prefix")))
        return JOB_MISUSE(job, "--env-prefix takes letters, digits and _, with no digit first");
    if (file && !refuse_install_options(job, args, "--from-file"))
        return false;
    if (is_for_tests(args) && cli_given(args, "show-sensitive"))
        return JOB_MISUSE(job, "--format %s never holds a secret; leave out --show-sensitive",
                          cli_value(args, "format"));
    if (cli_given(args, "show-sensitive") && cli_given(args, "keep-input"))
        return JOB_MISUSE(job, "--show-sensitive prints every input; leave out --keep-input");

    stack_config *config = NULL;
    stack__text json = {0};
    bool ok = file ? load(job, &config, &json, file) : fetch(job, &config, &json, args);
    if (ok && cli_given(args, "strict"))
        ok = refuse_unknown_keys(job, config, json, file ? file : "the config");
    if (ok)
        ok = print_as_asked(job, config, json, args);
    stack_config_free(config);
    return ok;
}

static const cli_option options[] = {
    {.name = "format",
     .value = "FORMAT",
     .help = "How to print it.",
     .choices = "json tfvars tfvars-json env powershell pairs fixture tfmock",
     .fallback = "json"},
    {.name = "show-sensitive", .help = "Print secrets, tokens and sensitive inputs too."},
    {.name = "strict",
     .help = "Fail if the config has a key that this release does not know. Each is named, with "
             "the nearest known name."},
    {.name = "keep-input",
     .value = "NAME",
     .help = "Print this input's value. A generation 1 config does not say which inputs are "
             "sensitive, so all others are withheld.",
     .flags = CLI_REPEATED},
    {.name = "env-prefix",
     .value = "PREFIX",
     .help = "What the names of --format env and powershell start with.",
     .fallback = "STACK_"},
    {.name = "from-file",
     .value = "FILE",
     .help = "Read {\"config\": ...}, or the JSON that this command printed, from a file, or "
             "- for standard input, and call no server.",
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
    {"The same in PowerShell",
     "stackctl config --install-id $install --format powershell | Invoke-Expression"},
    {"Save it without its secrets, for `stackctl serve`",
     "stackctl config --install-id \"$INSTALL\" --format fixture > fixtures/gcp.json"},
    {0},
};

const cli_command config_command = {
    .name = "config",
    .summary = "Print an install's config",
    .description =
        "Prints the config in the shape of the provider's stack_config. Sensitive "
        "values are withheld unless asked for: they are null in JSON and tfvars, and "
        "left out of env and powershell. In other text, a copy of one or a credential in a URL "
        "becomes " STACK_WITHHELD ".\n"
        "Two formats are for a module's tests, and have a placeholder for each secret: fixture is "
        "a file for `stackctl serve`, and tfmock is a mock_data block for `terraform test`.",
    .options = {options, install_options, network_options},
    .examples = examples,
    .run = run,
};
