#include "base/utf8.h"
#include "cli/output.h"
#include "commands/commands.h"
#include "commands/remote.h"
#include "tool/common/input.h"
#include "tool/tfjson/payload.h"
#include "tool/tfjson/recognize.h"

#include <stdlib.h>
#include <string.h>

typedef struct input {
    const char *name;
    stack__text value;
    size_t position;
} input;

/* All that is sent, besides what the options give as they are. */
typedef struct report {
    stack__text payload;
    input *inputs;
    size_t input_count;
} report;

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
    return stack__tf_refuse_own_json(job, *payload, source);
}

static bool warn_of_arrays(stack__job *job, stack__text payload)
{
    char *warning = NULL;
    stack_error *error = NULL;
    stack_status status = stack_payload_warning(&warning, payload.data, payload.length, &error);
    if (warning)
        STACK__WARN(job, "%s", warning);
    stack_string_free(warning);
    return remote_result(job, status, &error);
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
    return warn_of_arrays(job, *payload);
}

/* ---- Inputs ---- */

static bool add_input(stack__job *job, report *out, const char *name, stack__text value)
{
    if (!*name || !stack__utf8_valid(name, strlen(name)))
        return STACK__MISUSE(job, "every input needs a name, in UTF-8");
    if (!stack__utf8_valid(value.data, value.length))
        return STACK__MISUSE(
            job, "input %s needs a value in UTF-8; encode binary data, for example as base64",
            name);
    input *inputs = stack__job_grow(job, out->inputs, out->input_count, sizeof *inputs);
    if (!inputs)
        return false;
    inputs[out->input_count] = (input){name, value, out->input_count};
    out->inputs = inputs;
    out->input_count++;
    return true;
}

static bool add_inputs_file(stack__job *job, report *out, const char *path)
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
        if (!add_input(job, out, name, (stack__text){decoded, length}))
            return false;
    }
    return true;
}

static bool add_inputs(stack__job *job, report *out, const cli_args *args)
{
    const char *file = cli_input(args, "inputs-file");
    if (file && !add_inputs_file(job, out, file))
        return false;
    stack__strings pairs = cli_values(job, args, "input");
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return STACK__MISUSE(job, "--input takes NAME=VALUE");
        if (!add_input(job, out, stack__job_copy(job, pair, (size_t)(equals - pair)),
                       (stack__text){equals + 1, strlen(equals + 1)}))
            return false;
    }
    return !job->arena.failed;
}

/* ---- A dry run ---- */

static int compare_inputs(const void *left, const void *right)
{
    const input *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

/* By name, and of each name the last, as libstack sends them. */
static void emit_inputs(stack__buffer *body, const report *content)
{
    qsort(content->inputs, content->input_count, sizeof *content->inputs, compare_inputs);
    stack__emit(body, "\"inputs\":{");
    for (size_t i = 0; i < content->input_count; i++) {
        const input *one = &content->inputs[i];
        if (i + 1 < content->input_count && strcmp(one->name, one[1].name) == 0)
            continue;
        stack__emit_key(body, one->name, strlen(one->name));
        stack__emit_string(body, one->value.data, one->value.length);
    }
    stack__buffer_byte(body, '}');
}

/* Scripts read the output as the payload, so the two keys that every report has go in a note. */
static bool print_report(stack__job *job, const remote *plane, const cli_args *args,
                         const report *content)
{
    static const char *const request_types[] = {[STACK_REPORT_CREATE] = "Create",
                                                [STACK_REPORT_UPDATE] = "Update",
                                                [STACK_REPORT_DELETE] = "Delete"};
    const char *type = cli_value(args, "phone-home-type");
    stack__json payload;
    if (!stack__parse_json_object(job, &payload, content->payload, "the payload"))
        return false;
    stack__buffer body = {0};
    stack__emit(&body, "{");
    for (stack__json key, value = {0}; stack__json_next(payload, &key, &value);)
        if (!stack__json_is(key, "request_type") &&
            !(type && stack__json_is(key, "phone_home_type")) &&
            !(content->input_count && stack__json_is(key, "inputs")))
            stack__emit_copy(&body, key, value);
    if (content->input_count)
        emit_inputs(&body, content);
    stack__buffer_byte(&body, '}');
    stack__job_note(job,
                    "dry run: this would be sent in generation %d%s%s, with request_type %s%s%s",
                    plane->has_phone_home_id ? 1 : 2, plane->install_id ? " for " : "",
                    plane->install_id ? plane->install_id : "", request_types[kind_of(args)],
                    type ? " and phone_home_type " : "", type ? type : "");
    /* The URL is not quoted, since it may hold a phone-home id. */
    if (cli_given(args, "phone-home-url"))
        stack__job_note(job, "dry run: it would go to --phone-home-url, which was not checked");
    return print_json(job, stack__job_take(job, &body));
}

/* ---- Running ---- */

/* A dry run needs no install, but checks the settings of one that it is given. */
static bool open_plane(stack__job *job, remote *plane, const cli_args *args)
{
    if (cli_given(args, "dry-run") && !cli_value(args, "install-id") &&
        !cli_value(args, "phone-home-id") && !cli_given(args, "phone-home-id-file"))
        return true;
    return remote_open(job, plane, args, -1);
}

static bool check_generation(stack__job *job, const remote *plane, const cli_args *args,
                             const report *content)
{
    bool has_url = !stack__is_blank(cli_value(args, "phone-home-url"));
    return !plane->has_phone_home_id || (!has_url && !content->input_count) ||
           STACK__MISUSE(job,
                         "%s to generation 2 and a phone-home id to generation 1; remove one of "
                         "them, and check NUON_PHONE_HOME_ID",
                         has_url ? "--phone-home-url belongs" : "inputs belong");
}

static bool send_report(stack__job *job, const remote *plane, const cli_args *args,
                        const report *content)
{
    stack_request *request = remote_request(plane);
    stack_request_set_phone_home_url(request, cli_value(args, "phone-home-url"));
    stack_request_set_phone_home_type(request, cli_value(args, "phone-home-type"));
    stack_request_set_payload(request, content->payload.data, content->payload.length);
    for (size_t i = 0; i < content->input_count; i++)
        stack_request_add_input(request, content->inputs[i].name, content->inputs[i].value.data,
                                content->inputs[i].value.length);
    stack_error *error = NULL;
    if (!remote_result(job, stack_phone_home(request, kind_of(args), &error), &error))
        return false;
    stack__job_note(job, "reported %s for %s", cli_value(args, "KIND"), plane->install_id);
    return true;
}

static bool run(stack__job *job, const cli_args *args)
{
    remote plane = {0};
    report content = {0};
    /* Settings come first, so that a mistake shows before a piped apply has begun. */
    bool ok =
        check_usage(job, args) && open_plane(job, &plane, args) &&
        add_inputs(job, &content, args) && check_generation(job, &plane, args, &content) &&
        prepare_payload(job, &content.payload, args, plane.has_phone_home_id) &&
        (cli_given(args, "dry-run") ? print_report : send_report)(job, &plane, args, &content);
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
    {.name = "dry-run", .help = "Print the payload and the inputs, and send nothing."},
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
                   "Terraform marks sensitive, and sends nothing for a run that failed, was cut "
                   "off or covered only part of the stack.",
    .operands = operands,
    .options = {options, install_options, network_options},
    .examples = examples,
    .run = run,
};
