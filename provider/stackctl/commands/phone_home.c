#include "cli/io.h"
#include "commands/commands.h"
#include "commands/remote.h"
#include "tool/tfjson/payload.h"

#include <string.h>

enum {
    MAX_NAMED_WITHHELD_LENGTH = 2000
};

static stack_report kind_of(const cli_args *args)
{
    const char *kind = cli_value(args, "KIND");
    if (strcmp(kind, "create") == 0)
        return STACK_REPORT_CREATE;
    return strcmp(kind, "update") == 0 ? STACK_REPORT_UPDATE : STACK_REPORT_DELETE;
}

static bool reads_stdin(const cli_args *args, const char *option)
{
    return cli_given(args, option) && strcmp(cli_value(args, option), "-") == 0;
}

static int check_usage(const cli_args *args)
{
    bool from_terraform = cli_given(args, "from-terraform");
    if (cli_given(args, "payload") + cli_given(args, "payload-file") + from_terraform > 1)
        return cli_usage_error(args,
                               "give only one of --payload, --payload-file and --from-terraform");
    if (!from_terraform && (cli_given(args, "resource") || cli_given(args, "include-sensitive")))
        return cli_usage_error(args, "--resource and --include-sensitive need --from-terraform");
    if (reads_stdin(args, "payload-file") + reads_stdin(args, "from-terraform") +
            reads_stdin(args, "inputs-file") + reads_stdin(args, "phone-home-id-file") >
        1)
        return cli_usage_error(args, "only one option can read standard input");
    if (!cli_given(args, "dry-run") && !cli_value(args, "install-id"))
        return cli_usage_error(args, "--install-id is required");
    if (!cli_given(args, "dry-run") && !cli_value(args, "phone-home-type"))
        return cli_usage_error(args, "--phone-home-type is required");
    return CLI_OK;
}

/* ---- The payload ---- */

static const char **list_values(stack__arena *arena, const cli_args *args, const char *option)
{
    size_t count = 0;
    while (cli_value_at(args, option, count))
        count++;
    const char **values = stack__arena_array(arena, count + 1, sizeof *values);
    for (size_t i = 0; values && i < count; i++)
        values[i] = cli_value_at(args, option, i);
    return values;
}

static int payload_from_terraform(stack__buffer *payload, const cli_args *args, const char *path)
{
    stack__arena arena = {0};
    stack__buffer text = {0}, withheld = {0}, problem = {0};
    tf_payload_options options = {
        .is_delete = kind_of(args) == STACK_REPORT_DELETE,
        .resources = list_values(&arena, args, "resource"),
        .revealed = list_values(&arena, args, "include-sensitive"),
    };
    tf_document document;
    int status = arena.failed ? cli_fail(CLI_FAILED, "out of memory")
                              : read_terraform(&document, &text, path);
    if (status == CLI_OK && !tf_payload(payload, &withheld, &document, &options, &problem))
        status = cli_fail(CLI_FAILED, "nothing was reported from %s: %s", input_name(path),
                          stack__buffer_text(&problem));
    if (status == CLI_OK && withheld.length)
        cli_note("withheld as sensitive (--include-sensitive NAME sends one): %.*s%s",
                 MAX_NAMED_WITHHELD_LENGTH, withheld.data,
                 withheld.length > MAX_NAMED_WITHHELD_LENGTH ? "..." : "");
    stack__buffer_free(&text);
    stack__buffer_free(&withheld);
    stack__buffer_free(&problem);
    stack__arena_free(&arena);
    return status;
}

static bool is_terraform_json(const stack__buffer *payload)
{
    tf_document document;
    stack__buffer problem = {0};
    bool is_read = tf_read(&document, payload->data, payload->length, &problem);
    stack__buffer_free(&problem);
    if (!is_read)
        return false;
    /* A payload of the user's own may well have a format_version. */
    if (document.kind == TF_STATE)
        return stack__json_get(document.root, "terraform_version").kind == STACK__JSON_STRING &&
               stack__json_get(document.root, "values").kind == STACK__JSON_OBJECT;
    return stack__json_count(document.root) > 0;
}

static int check_given_payload(const stack__buffer *payload, const char *source)
{
    /* libstack takes no bytes as {}, but here they come from a command that failed. */
    if (payload->length == 0)
        return cli_fail(CLI_FAILED, "%s is empty; an empty payload is {}", source);
    if (is_terraform_json(payload))
        return cli_fail(CLI_FAILED,
                        "%s is Terraform's own JSON, which holds sensitive values in clear; give "
                        "it to --from-terraform",
                        source);
    return CLI_OK;
}

static int read_payload(stack__buffer *payload, const cli_args *args)
{
    const char *source = cli_value(args, "from-terraform");
    if (source)
        return payload_from_terraform(payload, args, source);
    if ((source = cli_value(args, "payload-file")))
        return read_input(payload, source) ? CLI_FAILED
                                           : check_given_payload(payload, input_name(source));
    source = cli_value(args, "payload");
    if (!stack__buffer_string(payload, source ? source : "{}"))
        return cli_fail(CLI_FAILED, "out of memory");
    return check_given_payload(payload, "--payload") ? CLI_USAGE : CLI_OK;
}

static int prepare_payload(stack__buffer *payload, const cli_args *args, bool is_generation_1)
{
    int status = read_payload(payload, args);
    if (status != CLI_OK)
        return status;
    bool has_inputs = false;
    stack_error *error = NULL;
    stack_status checked = stack_payload_check(&has_inputs, payload->data, payload->length, &error);
    if (remote_result(checked, error) != CLI_OK)
        return cli_given(args, "payload") ? CLI_USAGE : CLI_FAILED;
    if (has_inputs && !is_generation_1)
        cli_note("warning: the payload has an \"inputs\" key, which %s",
                 cli_given(args, "input") || cli_given(args, "inputs-file")
                     ? "the inputs that you gave replace"
                     : "changes the install's inputs");
    return CLI_OK;
}

/* ---- Inputs ---- */

static int add_inputs_from(stack_request *request, stack__json inputs, const char *source)
{
    if (inputs.kind != STACK__JSON_OBJECT)
        return cli_fail(CLI_FAILED, "%s must hold a JSON object of strings", source);
    stack__arena arena = {0};
    int status = CLI_OK;
    for (stack__json key, value = {0}; !status && stack__json_next(inputs, &key, &value);) {
        size_t name_length = 0, length = 0;
        const char *name = stack__json_decode(&arena, key, &name_length);
        const char *text = stack__json_decode(&arena, value, &length);
        if (!name || !text)
            status = cli_fail(CLI_FAILED, "out of memory");
        else if (strlen(name) != name_length)
            status = cli_fail(CLI_FAILED, "%s: an input's name holds a NUL", source);
        else if (value.kind != STACK__JSON_STRING)
            status = cli_fail(CLI_FAILED, "%s: input %s is %s; inputs are strings", source, name,
                              stack__json_kind_name(value.kind));
        else
            stack_request_add_input(request, name, text, length);
    }
    stack__arena_free(&arena);
    return status;
}

static int add_inputs_file(stack_request *request, const char *path)
{
    stack__buffer text = {0};
    stack__json inputs;
    stack__json_error error;
    int status = read_input(&text, path);
    if (status == CLI_OK)
        status = stack__json_parse(&inputs, stack__buffer_text(&text), text.length, &error)
                     ? add_inputs_from(request, inputs, input_name(path))
                     : cli_fail(CLI_FAILED, "%s is not JSON (line %zu, column %zu: %s)",
                                input_name(path), error.line, error.column, error.reason);
    stack__buffer_free(&text);
    return status;
}

static int add_inputs(stack_request *request, const cli_args *args)
{
    const char *pair, *file = cli_value(args, "inputs-file");
    int status = file ? add_inputs_file(request, file) : CLI_OK;
    for (size_t i = 0; status == CLI_OK && (pair = cli_value_at(args, "input", i)); i++) {
        size_t length = strcspn(pair, "=");
        stack__buffer name = {0};
        if (length == 0 || !pair[length])
            status = cli_usage_error(args, "--input takes NAME=VALUE");
        else if (!stack__buffer_append(&name, pair, length))
            status = cli_fail(CLI_FAILED, "out of memory");
        else
            stack_request_add_input(request, name.data, pair + length + 1,
                                    strlen(pair + length + 1));
        stack__buffer_free(&name);
    }
    return status;
}

/* ---- Running ---- */

static int send_report(const remote *plane, const cli_args *args, const stack__buffer *payload)
{
    stack_request *request = remote_request(plane);
    stack_request_set_phone_home_url(request, cli_value(args, "phone-home-url"));
    stack_request_set_phone_home_type(request, cli_value(args, "phone-home-type"));
    stack_request_set_payload(request, payload->data, payload->length);
    stack_error *error = NULL;
    stack_status status = stack_phone_home(request, kind_of(args), &error);
    if (status == STACK_OK)
        cli_note("reported %s for %s", cli_value(args, "KIND"), plane->install_id);
    return remote_result(status, error);
}

static int run(const cli_args *args)
{
    bool dry_run = cli_given(args, "dry-run");
    remote plane = {0};
    stack__buffer payload = {0};
    /* Settings come first, so that a mistake shows before a piped apply has begun. */
    int status = check_usage(args);
    if (status == CLI_OK && !dry_run)
        status = remote_open(&plane, args, -1);
    if (status == CLI_OK)
        status = add_inputs(plane.request, args);
    if (status == CLI_OK)
        status = prepare_payload(&payload, args, plane.has_phone_home_id);
    if (status == CLI_OK)
        status = dry_run ? print_json(&payload) : send_report(&plane, args, &payload);
    stack__buffer_free(&payload);
    remote_close(&plane);
    return status;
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
