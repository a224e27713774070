#include "base/utf8.h"
#include "cli/output.h"
#include "commands/commands.h"
#include "commands/remote.h"
#include "tool/common/input.h"
#include "tool/tfjson/payload.h"
#include "tool/tfjson/recognize.h"

#include <string.h>

typedef struct report {
    stack__job *job;
    const cli_args *args;
    remote plane; /* Its request is the report. */
    stack__text payload;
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
    int payloads = cli_given(args, "payload") + cli_given(args, "payload-file") + from_terraform;
    if (payloads > 1)
        return STACK__MISUSE(job,
                             "give only one of --payload, --payload-file and --from-terraform");
    if (!from_terraform && (cli_given(args, "resource") || cli_given(args, "include-sensitive")))
        return STACK__MISUSE(job, "--resource and --include-sensitive need --from-terraform");
    if (!from_terraform && cli_given(args, "overwrite-inputs"))
        return STACK__MISUSE(job, "--overwrite-inputs needs --from-terraform");
    if (reads_stdin(args, "payload-file") + reads_stdin(args, "from-terraform") +
            reads_stdin(args, "inputs-file") + reads_stdin(args, "phone-home-id-file") >
        1)
        return STACK__MISUSE(job, "only one option can read standard input");
    if (!cli_given(args, "dry-run") && !cli_value(args, "install-id"))
        return STACK__MISUSE(job, "--install-id is required");
    if (!cli_given(args, "dry-run") && !cli_value(args, "phone-home-type"))
        return STACK__MISUSE(job, "--phone-home-type is required");
    if (payloads == 0 && kind_of(args) != STACK_REPORT_DELETE)
        return STACK__MISUSE(job, "a report replaces all of the stack's outputs, so give them with "
                                  "--payload, --payload-file or --from-terraform; --payload '{}' "
                                  "erases them");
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
    *payload = stack__text_from(given);
    if (!(source = cli_input(args, "payload-file")))
        source = "--payload";
    else if (!stack__text_read(job, payload, source, STACK__LARGE_FILE_LIMIT))
        return false;
    /* libstack takes no bytes as {}, but here they come from a command that failed. */
    if (stack__is_blank(payload->data))
        return STACK__FAIL(job, "%s is empty; an empty payload is {}", source);
    return stack__tf_refuse_own_json(job, *payload, source);
}

/* Generation 2 takes this key as the install's inputs, and not as an output. */
static bool check_inputs_key(report *self)
{
    stack__job *job = self->job;
    char *warning = NULL;
    stack_error *error = NULL;
    stack_status status =
        stack_payload_warning(&warning, self->payload.data, self->payload.length, &error);
    bool ok = remote_result(job, status, &error);
    bool sets_inputs = warning && !self->plane.has_phone_home_id;
    if (sets_inputs && cli_given(self->args, "from-terraform"))
        ok = STACK__FAIL(job, "an output is named \"inputs\", so the control plane would take it "
                              "as new values for the install's inputs; rename the output, and "
                              "give any such values with --input");
    else if (sets_inputs && self->input_count)
        ok = STACK__MISUSE(job, "the payload has an \"inputs\" key, which --input and "
                                "--inputs-file would replace; give the inputs in one place");
    else if (sets_inputs)
        STACK__WARN(job, "%s", warning);
    stack_string_free(warning);
    return ok;
}

static bool has_outputs(const report *self)
{
    stack__json payload;
    return stack__json_parse(&payload, self->payload.data, self->payload.length, NULL) &&
           stack__json_count(payload) > 0;
}

static bool check_payload(report *self)
{
    if (kind_of(self->args) == STACK_REPORT_DELETE)
        return true;
    if (cli_given(self->args, "from-terraform") && !has_outputs(self))
        return STACK__FAIL(self->job, "Terraform's JSON has no output to report, and an empty "
                                      "report erases the stack's outputs; add the outputs to the "
                                      "module, or give --payload '{}' if you mean that");
    return check_inputs_key(self);
}

/* An "install_inputs" output has the values of the last apply, and is not meant to change any. */
static void guard_inputs(const report *self)
{
    stack_request *applied = stack_request_new(self->plane.client);
    stack_request_set_install_id(applied, self->plane.install_id);
    stack_request_set_payload(applied, self->payload.data, self->payload.length);
    stack_request_set_previous_report(self->plane.request, applied);
    stack_request_free(applied);
}

/* libstack says here what is wrong with the payload, so that it is not taken for a bad setting. */
static bool add_payload(report *self, stack__text *body)
{
    const cli_args *args = self->args;
    char *json = NULL;
    stack_error *error = NULL;
    bool ok = read_payload(self->job, &self->payload, args);
    if (ok) {
        stack_request_set_payload(self->plane.request, self->payload.data, self->payload.length);
        stack_status status = stack_report_body(&json, self->plane.request, kind_of(args), &error);
        ok = remote_result(self->job, status, &error);
    }
    if (!ok) {
        self->job->failure = cli_given(args, "payload") ? STACK__MISUSED : STACK__FAILED;
        return false;
    }
    *body = (stack__text){stack__job_copy(self->job, json, strlen(json)), strlen(json)};
    stack_string_free(json);
    return !self->job->arena.failed && check_payload(self);
}

/* ---- Inputs ---- */

static bool add_input(report *self, const char *name, stack__text value)
{
    if (!*name || !stack__utf8_valid(name, strlen(name)))
        return STACK__MISUSE(self->job, "every input needs a name, in UTF-8");
    if (!stack__utf8_valid(value.data, value.length))
        return STACK__MISUSE(
            self->job, "input %s needs a value in UTF-8; encode binary data, for example as base64",
            name);
    stack_request_add_input(self->plane.request, name, value.data, value.length);
    self->input_count++;
    return true;
}

static bool add_inputs_file(report *self, const char *path)
{
    stack__job *job = self->job;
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
        if (!add_input(self, name, (stack__text){decoded, length}))
            return false;
    }
    return true;
}

static bool add_inputs(report *self)
{
    stack__job *job = self->job;
    const char *file = cli_input(self->args, "inputs-file");
    if (file && !add_inputs_file(self, file))
        return false;
    stack__strings pairs = cli_values(job, self->args, "input");
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return STACK__MISUSE(job, "--input takes NAME=VALUE");
        if (!add_input(self, stack__job_copy(job, pair, (size_t)(equals - pair)),
                       stack__text_from(equals + 1)))
            return false;
    }
    return !job->arena.failed;
}

/* ---- A dry run ---- */

/* Scripts read the output as the payload, so the two keys that every report has go in a note. */
static bool print_report(const report *self, stack__text body)
{
    stack__job *job = self->job;
    const remote *plane = &self->plane;
    const char *type = cli_value(self->args, "phone-home-type");
    stack__json whole;
    if (!stack__parse_json_object(job, &whole, body, "the report"))
        return false;
    stack__buffer rest = {0};
    stack__emit(&rest, "{");
    for (stack__json key, value = {0}; stack__json_next(whole, &key, &value);)
        if (!stack__json_is(key, "request_type") &&
            !(type && stack__json_is(key, "phone_home_type")))
            stack__emit_copy(&rest, key, value);
    stack__buffer_byte(&rest, '}');
    stack__job_note(job,
                    "dry run: this would be sent in generation %d%s%s, with request_type %s%s%s",
                    plane->has_phone_home_id ? 1 : 2, plane->install_id ? " for " : "",
                    plane->install_id ? plane->install_id : "",
                    stack__job_decode(job, stack__json_get(whole, "request_type")),
                    type ? " and phone_home_type " : "", type ? type : "");
    /* The URL is not quoted, since it may hold a phone-home id. */
    if (cli_given(self->args, "phone-home-url"))
        stack__job_note(job, "dry run: it would go to --phone-home-url, which was not checked");
    return print_json(job, stack__job_take(job, &rest));
}

/* ---- Running ---- */

/* A dry run needs no install, but checks the settings of one that it is given. */
static bool open_plane(report *self)
{
    const cli_args *args = self->args;
    if (cli_given(args, "dry-run") && !cli_value(args, "install-id") &&
        !cli_value(args, "phone-home-id") && !cli_given(args, "phone-home-id-file"))
        self->plane.request = stack_request_new(NULL);
    else if (!remote_open(self->job, &self->plane, args, -1))
        return false;
    stack_request_set_phone_home_url(self->plane.request, cli_value(args, "phone-home-url"));
    stack_request_set_phone_home_type(self->plane.request, cli_value(args, "phone-home-type"));
    return true;
}

static bool check_generation(const report *self)
{
    bool has_url = !stack__is_blank(cli_value(self->args, "phone-home-url"));
    return !self->plane.has_phone_home_id || (!has_url && !self->input_count) ||
           STACK__MISUSE(self->job,
                         "%s to generation 2 and a phone-home id to generation 1; remove one of "
                         "them, and check NUON_PHONE_HOME_ID",
                         has_url ? "--phone-home-url belongs" : "inputs belong");
}

static bool send_report(const report *self)
{
    const cli_args *args = self->args;
    if (cli_given(args, "from-terraform") && !cli_given(args, "overwrite-inputs"))
        guard_inputs(self);
    stack_error *error = NULL;
    stack_status status = stack_phone_home(remote_request(&self->plane), kind_of(args), &error);
    if (status == STACK_ERROR_STALE)
        stack__job_fail(self->job, STACK__REFUSED,
                        "%s The output install_inputs sets the install's inputs; if its values "
                        "are the right ones, add --overwrite-inputs.",
                        stack_error_message(error));
    if (!remote_result(self->job, status, &error))
        return false;
    stack__job_note(self->job, "reported %s for %s", cli_value(args, "KIND"),
                    self->plane.install_id);
    return true;
}

static bool make_and_send(report *self)
{
    stack__text body;
    /* Settings come first, so that a mistake shows before a piped apply has begun. */
    if (!check_usage(self->job, self->args) || !open_plane(self))
        return false;
    if (!add_inputs(self) || !check_generation(self))
        return false;
    if (!add_payload(self, &body))
        return false;
    return cli_given(self->args, "dry-run") ? print_report(self, body) : send_report(self);
}

static bool run(stack__job *job, const cli_args *args)
{
    report self = {.job = job, .args = args};
    bool ok = make_and_send(&self);
    remote_close(&self.plane);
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
    {.name = "payload",
     .value = "JSON",
     .help = "The JSON object to report, which replaces all of the stack's outputs. Only a delete "
             "can do without one."},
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
    {.name = "overwrite-inputs",
     .help = "Send an install_inputs output although the install's inputs now have other values."},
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
