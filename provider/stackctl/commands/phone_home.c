#include "cli/output.h"
#include "commands/commands.h"
#include "commands/remote.h"
#include "tool/common/input.h"
#include "tool/tfjson/payload.h"

#include <string.h>

static stack_report kind_of(const cli_args *args)
{
    const char *kind = cli_value(args, "KIND");
    if (strcmp(kind, "create") == 0)
        return STACK_REPORT_CREATE;
    return strcmp(kind, "update") == 0 ? STACK_REPORT_UPDATE : STACK_REPORT_DELETE;
}

static bool reads_stdin(const cli_args *args, const char *option)
{
    return cli_input(args, option) == stack__standard_input;
}

static bool check_usage(stack__job *job, const cli_args *args)
{
    bool from_terraform = cli_given(args, "from-terraform");
    if (cli_given(args, "payload") + cli_given(args, "payload-file") + from_terraform > 1)
        return STACK__MISUSE(job,
                             "give only one of --payload, --payload-file and --from-terraform");
    if (!from_terraform && (cli_given(args, "resource") || cli_given(args, "include-sensitive")))
        return STACK__MISUSE(job, "--resource and --include-sensitive need --from-terraform");
    if (reads_stdin(args, "payload-file") + reads_stdin(args, "from-terraform") +
            reads_stdin(args, "inputs-file") + reads_stdin(args, "phone-home-id-file") >
        1)
        return STACK__MISUSE(job, "only one option can read standard input");
    if (!cli_given(args, "dry-run") && !cli_value(args, "install-id"))
        return STACK__MISUSE(job, "--install-id is required");
    if (!cli_given(args, "dry-run") && !cli_value(args, "phone-home-type"))
        return STACK__MISUSE(job, "--phone-home-type is required");
    return true;
}

/* ---- The payload ---- */

static bool payload_from_terraform(stack__job *job, stack__text *payload, const cli_args *args,
                                   const char *path)
{
    const stack__tf_payload_options options = {
        .is_delete = kind_of(args) == STACK_REPORT_DELETE,
        .resources = cli_values(job, args, "resource"),
        .revealed = cli_values(job, args, "include-sensitive"),
    };
    stack__tf_document document;
    return stack__tf_read_file(job, &document, path) &&
           (stack__tf_payload(job, payload, &document, &options) ||
            stack__job_explain(job, "nothing was reported from %s", path));
}

static bool read_payload(stack__job *job, stack__text *payload, const cli_args *args)
{
    const char *source = cli_input(args, "from-terraform");
    if (source)
        return payload_from_terraform(job, payload, args, source);
    const char *given = cli_given(args, "payload") ? cli_value(args, "payload") : "{}";
    *payload = (stack__text){given, strlen(given)};
    if (!(source = cli_input(args, "payload-file")))
        source = "--payload";
    else if (!stack__text_read(job, payload, source, STACK__LARGE_FILE_LIMIT))
        return false;
    /* libstack takes no bytes as {}, but here they come from a command that failed. */
    if (stack__is_blank(payload->data))
        return STACK__FAIL(job, "%s is empty; an empty payload is {}", source);
    return !stack__tf_is_document(*payload) ||
           STACK__FAIL(job,
                       "%s is Terraform's own JSON, which holds sensitive values in clear; give "
                       "it to --from-terraform",
                       source);
}

static bool prepare_payload(stack__job *job, stack__text *payload, const cli_args *args,
                            bool is_generation_1)
{
    bool has_inputs = false;
    stack_error *error = NULL;
    if (!read_payload(job, payload, args) ||
        !remote_result(job,
                       stack_payload_check(&has_inputs, payload->data, payload->length, &error),
                       &error)) {
        job->failure = cli_given(args, "payload") ? STACK__MISUSED : STACK__FAILED;
        return false;
    }
    if (has_inputs && !is_generation_1)
        STACK__WARN(job, "the payload has an \"inputs\" key, which %s",
                    cli_given(args, "input") || cli_given(args, "inputs-file")
                        ? "the inputs that you gave replace"
                        : "changes the install's inputs");
    return true;
}

/* ---- Inputs ---- */

static bool add_inputs_file(stack__job *job, stack_request *request, const char *path)
{
    stack__text text;
    stack__json inputs;
    if (!stack__text_read(job, &text, path, STACK__LARGE_FILE_LIMIT) ||
        !stack__parse_json_object(job, &inputs, text, path))
        return false;
    for (stack__json key, value = {0}; stack__json_next(inputs, &key, &value);) {
        size_t name_length = 0, length = 0;
        const char *name = stack__json_decode(&job->arena, key, &name_length);
        const char *decoded = stack__json_decode(&job->arena, value, &length);
        if (!name || !decoded)
            return false;
        if (strlen(name) != name_length)
            return STACK__FAIL(job, "%s: an input's name holds a NUL", path);
        if (value.kind != STACK__JSON_STRING)
            return STACK__FAIL(job, "%s: input %s is %s; inputs are strings", path, name,
                               stack__json_kind_name(value.kind));
        stack_request_add_input(request, name, decoded, length);
    }
    return true;
}

static bool add_inputs(stack__job *job, stack_request *request, const cli_args *args)
{
    const char *file = cli_input(args, "inputs-file");
    if (file && !add_inputs_file(job, request, file))
        return false;
    stack__strings pairs = cli_values(job, args, "input");
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return STACK__MISUSE(job, "--input takes NAME=VALUE");
        stack_request_add_input(request, stack__job_copy(job, pair, (size_t)(equals - pair)),
                                equals + 1, strlen(equals + 1));
    }
    return !job->arena.failed;
}

/* ---- Running ---- */

static bool send_report(stack__job *job, const remote *plane, const cli_args *args,
                        stack__text payload)
{
    stack_request *request = remote_request(plane);
    stack_request_set_phone_home_url(request, cli_value(args, "phone-home-url"));
    stack_request_set_phone_home_type(request, cli_value(args, "phone-home-type"));
    stack_request_set_payload(request, payload.data, payload.length);
    stack_error *error = NULL;
    if (!remote_result(job, stack_phone_home(request, kind_of(args), &error), &error))
        return false;
    stack__job_note(job, "reported %s for %s", cli_value(args, "KIND"), plane->install_id);
    return true;
}

static bool run(stack__job *job, const cli_args *args)
{
    bool dry_run = cli_given(args, "dry-run");
    remote plane = {0};
    stack__text payload;
    /* Settings come first, so that a mistake shows before a piped apply has begun. */
    bool ok = check_usage(job, args) && (dry_run || remote_open(job, &plane, args, -1)) &&
              add_inputs(job, plane.request, args) &&
              prepare_payload(job, &payload, args, plane.has_phone_home_id) &&
              (dry_run ? print_json(job, payload) : send_report(job, &plane, args, payload));
    remote_close(&plane);
    return ok;
}

static const cli_option operands[] = {
    {.name = "KIND",
     .help = "What happened to the stack.",
     .choices = "create update delete",
     .flags = CLI_REQUIRED},
    {0},
};

static const cli_option options[] = {
    {.name = "phone-home-type",
     .value = "TYPE",
     .help = "The kind of stack, such as aws, gcp or azure. Required, like --install-id, unless "
             "this is a dry run."},
    {.name = "payload", .value = "JSON", .help = "The JSON object to report. Default: {}."},
    {.name = "payload-file",
     .value = "FILE",
     .help = "Read that object from a file, or - for standard input.",
     .flags = CLI_FILE},
    {.name = "from-terraform",
     .value = "FILE",
     .help = "Report the outputs in Terraform's JSON, from a file or - for standard input.",
     .flags = CLI_FILE},
    {.name = "resource",
     .value = "ADDRESS",
     .help = "Report this resource's attributes too, under its address. Needs show -json.",
     .flags = CLI_REPEATED},
    {.name = "include-sensitive",
     .value = "NAME",
     .help = "Send this output, resource or attribute (ADDRESS.NAME) although it is sensitive.",
     .flags = CLI_REPEATED},
    {.name = "input",
     .value = "NAME=VALUE",
     .help = "Generation 2: change one of the install's inputs.",
     .flags = CLI_REPEATED},
    {.name = "inputs-file",
     .value = "FILE",
     .help = "Read such inputs from a JSON object of strings. --input wins over it.",
     .flags = CLI_FILE},
    {.name = "phone-home-url",
     .value = "URL",
     .help = "Generation 2: where to report. Default: the install's route under --api-url."},
    {.name = "dry-run", .help = "Print the payload and send nothing."},
    {0},
};

static const cli_example examples[] = {
    {"Report a payload of your own",
     "stackctl phone-home create --install-id \"$INSTALL\" --phone-home-type aws \\\n"
     "  --payload '{\"vpc_id\": \"vpc-0example\"}'"},
    {"Report an apply's outputs, if it succeeded",
     "terraform apply -auto-approve -json > apply.json\n"
     "stackctl phone-home update --install-id \"$INSTALL\" --phone-home-type gcp \\\n"
     "  --from-terraform apply.json"},
    {"See what would be sent",
     "terraform output -json |\n  stackctl phone-home update --from-terraform - --dry-run"},
    {0},
};

const cli_command phone_home_command = {
    .name = "phone-home",
    .summary = "Report that a stack was created, updated or deleted",
    .description = "Sends one report. --from-terraform reads what terraform or tofu prints for "
                   "output -json, show -json, apply -json or destroy -json. It withholds what "
                   "Terraform marks sensitive, and sends nothing for a run that failed or was cut "
                   "off.",
    .operands = operands,
    .options = {options, install_options, network_options},
    .examples = examples,
    .run = run,
};
