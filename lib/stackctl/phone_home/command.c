#include "stackctl/cli/output.h"
#include "stackctl/commands.h"
#include "stackctl/common/input.h"
#include "stackctl/common/remote.h"
#include "stackctl/common/terraform/recognize.h"
#include "stackctl/phone_home/payload.h"
#include "util/base/utf8.h"

#include <string.h>

typedef struct report {
    job_context *job;
    const cli_args *args;
    remote plane; /* Its request is the report. */
    stack__text payload;
    /* The payload's object, or absent if it is none, which libstack explains. */
    stack__json outputs;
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
    return cli_input(args, option) == standard_input;
}

static bool check_usage(job_context *job, const cli_args *args)
{
    bool from_terraform = cli_given(args, "from-terraform");
    int payloads = cli_given(args, "payload") + cli_given(args, "payload-file") + from_terraform;
    if (payloads > 1)
        return JOB_MISUSE(job, "give only one of --payload, --payload-file and --from-terraform");
    if (!from_terraform && (cli_given(args, "resource") || cli_given(args, "include-sensitive")))
        return JOB_MISUSE(job, "--resource and --include-sensitive need --from-terraform");
    if (!from_terraform && cli_given(args, "overwrite-inputs"))
        return JOB_MISUSE(job, "--overwrite-inputs needs --from-terraform");
    int stdin_readers = reads_stdin(args, "payload-file") + reads_stdin(args, "from-terraform") +
                        reads_stdin(args, "inputs-file") + reads_stdin(args, "phone-home-id-file");
    if (stdin_readers > 1)
        return JOB_MISUSE(job, "only one option can read standard input");
    if (!cli_given(args, "dry-run") && !cli_value(args, "install-id"))
        return JOB_MISUSE(job, "--install-id is required");
    if (!cli_given(args, "dry-run") && !cli_value(args, "phone-home-type"))
        return JOB_MISUSE(job, "--phone-home-type is required");
    if (payloads == 0 && kind_of(args) != STACK_REPORT_DELETE)
        return JOB_MISUSE(job, "a report replaces all of the stack's outputs, so give them with "
                               "--payload, --payload-file or --from-terraform; --payload '{}' "
                               "erases them");
    return true;
}

/* ---- The payload ---- */

static bool payload_from_terraform(job_context *job, stack__text *payload, const cli_args *args,
                                   const char *path)
{
    const payload_options options = {
        .is_delete = kind_of(args) == STACK_REPORT_DELETE,
        .resources = cli_values(job, args, "resource"),
        .revealed = cli_values(job, args, "include-sensitive"),
    };
    terraform_document document;
    if (!terraform_read_file(job, &document, path))
        return false;
    if (!payload_build(job, payload, &document, &options))
        return job_explain(job, "nothing was reported from %s", path);
    return true;
}

/* `source` is what an error calls it. */
static bool payload_as_given(job_context *job, stack__text *payload, const char **source,
                             const cli_args *args)
{
    const char *file = cli_input(args, "payload-file");
    *source = file ? file : "--payload";
    *payload = stack__text_from(cli_given(args, "payload") ? cli_value(args, "payload") : "{}");
    if (file && !input_read_text(job, payload, file, LARGE_FILE_LIMIT))
        return false;
    /* libstack takes no bytes as {}, but here they come from a command that failed. */
    if (stack__text_is_blank(payload->data))
        return JOB_FAIL(job, "%s is empty; an empty payload is {}", *source);
    return true;
}

static bool read_payload(report *self)
{
    job_context *job = self->job;
    const char *source = cli_input(self->args, "from-terraform");
    bool from_terraform = source != NULL;
    if (from_terraform && !payload_from_terraform(job, &self->payload, self->args, source))
        return false;
    if (!from_terraform && !payload_as_given(job, &self->payload, &source, self->args))
        return false;
    self->outputs = input_try_object(job, self->payload);
    if (job->arena.failed)
        return false;
    return from_terraform || terraform_refuse_own_json(job, self->payload, self->outputs, source);
}

/* A mistake on the command line is one of usage, and one in a file is not. Returns false. */
static bool blame_payload(const report *self)
{
    self->job->failure = cli_given(self->args, "payload") ? JOB_MISUSED : JOB_FAILED;
    return false;
}

/* As remote_result, but what libstack finds in the payload is not taken for a bad setting. */
static bool report_result(const report *self, stack_status status, stack_error **error)
{
    const char *subject = stack_error_subject(*error);
    bool is_about_payload = subject &&
                            stack__words_have("payload inputs", subject, strlen(subject)) &&
                            (status == STACK_ERROR_INVALID || status == STACK_ERROR_LIMIT);
    if (remote_result(self->job, status, error))
        return true;
    return is_about_payload ? blame_payload(self) : false;
}

static bool has_output(const report *self, const char *name)
{
    return stack__json_get(self->outputs, name).kind != STACK__JSON_ABSENT;
}

/* Generation 2 takes this key as the install's inputs, and not as an output. */
static bool check_inputs_key(const report *self)
{
    job_context *job = self->job;
    if (self->plane.has_phone_home_id || !has_output(self, "inputs"))
        return true;
    if (cli_given(self->args, "from-terraform"))
        return JOB_FAIL(job, "an output is named \"inputs\", so the control plane would take it "
                             "as new values for the install's inputs; rename the output, and "
                             "give any such values with --input");
    if (self->input_count)
        return JOB_MISUSE(job, "the payload has an \"inputs\" key, which --input and "
                               "--inputs-file would replace; give the inputs in one place");
    char *warning = NULL;
    stack_error *error = NULL;
    stack_status status =
        stack_payload_warning(&warning, self->payload.data, self->payload.length, &error);
    if (warning)
        JOB_WARN(job, "%s", warning);
    stack_string_free(warning);
    return report_result(self, status, &error);
}

static bool check_payload(const report *self)
{
    if (kind_of(self->args) == STACK_REPORT_DELETE)
        return true;
    if (cli_given(self->args, "from-terraform") && stack__json_count(self->outputs) == 0)
        return JOB_FAIL(self->job, "Terraform's JSON has no output to report, and an empty "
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

static bool add_payload(report *self)
{
    if (!read_payload(self))
        return blame_payload(self);
    stack_request_set_payload(self->plane.request, self->payload.data, self->payload.length);
    return check_payload(self);
}

/* ---- Inputs ---- */

static bool add_input(report *self, const char *name, stack__text value)
{
    if (!*name || !stack__utf8_valid(name, strlen(name)))
        return JOB_MISUSE(self->job, "every input needs a name, in UTF-8");
    if (!stack__utf8_valid(value.data, value.length))
        return JOB_MISUSE(
            self->job, "input %s needs a value in UTF-8; encode binary data, for example as base64",
            name);
    stack_request_add_input(self->plane.request, name, value.data, value.length);
    self->input_count++;
    return true;
}

static bool add_inputs_file(report *self, const char *path)
{
    job_context *job = self->job;
    stack__text text;
    stack__json inputs;
    if (!input_read_text(job, &text, path, LARGE_FILE_LIMIT))
        return false;
    if (!input_parse_object(job, &inputs, text, path))
        return false;
    for (stack__json key, value = {0}; stack__json_next(inputs, &key, &value);) {
        size_t name_length = 0, length = 0;
        const char *name = stack__json_decode(&job->arena, key, &name_length);
        const char *decoded = stack__json_decode(&job->arena, value, &length);
        if (!name || !decoded)
            return false;
        if (strlen(name) != name_length)
            return JOB_FAIL(job, "%s: an input's name holds a NUL", path);
        if (value.kind != STACK__JSON_STRING)
            return JOB_FAIL(job, "%s: input %s is %s; inputs are strings", path, name,
                            stack__json_kind_name(value.kind));
        if (!add_input(self, name, (stack__text){decoded, length}))
            return false;
    }
    return true;
}

static bool add_inputs(report *self)
{
    job_context *job = self->job;
    const char *file = cli_input(self->args, "inputs-file");
    if (file && !add_inputs_file(self, file))
        return false;
    string_list pairs = cli_values(job, self->args, "input");
    for (size_t i = 0; i < pairs.count; i++) {
        const char *pair = pairs.items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return JOB_MISUSE(job, "--input takes NAME=VALUE");
        if (!add_input(self, job_copy(job, pair, (size_t)(equals - pair)),
                       stack__text_from(equals + 1)))
            return false;
    }
    return !job->arena.failed;
}

/* ---- A dry run ---- */

/* Scripts read the output as the payload, so the two keys that every report has go in a note. */
static bool print_body(const report *self, stack__text body)
{
    job_context *job = self->job;
    const remote *plane = &self->plane;
    const char *type = cli_value(self->args, "phone-home-type");
    stack__json whole;
    if (!input_parse_object(job, &whole, body, "the report"))
        return false;
    stack__buffer rest = {0};
    stack__json_emit(&rest, "{");
    for (stack__json key, value = {0}; stack__json_next(whole, &key, &value);)
        if (!stack__json_is(key, "request_type") &&
            !(type && stack__json_is(key, "phone_home_type")))
            stack__json_emit_copy(&rest, key, value);
    stack__buffer_byte(&rest, '}');
    job_note(job, "dry run: this would be sent in generation %d%s%s, with request_type %s%s%s",
             plane->has_phone_home_id ? 1 : 2, plane->install_id ? " for " : "",
             plane->install_id ? plane->install_id : "",
             job_decode(job, stack__json_get(whole, "request_type")),
             type ? " and phone_home_type " : "", type ? type : "");
    /* The URL is not quoted, since it may hold a phone-home id. */
    if (cli_given(self->args, "phone-home-url"))
        job_note(job, "dry run: it would go to --phone-home-url, which was not checked");
    return print_json(job, job_take(job, &rest));
}

static bool print_report(const report *self)
{
    char *body = NULL;
    stack_error *error = NULL;
    stack_status status =
        stack_report_body(&body, self->plane.request, kind_of(self->args), &error);
    if (!report_result(self, status, &error))
        return false;
    bool ok = print_body(self, stack__text_from(body));
    stack_string_free(body);
    return ok;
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
    bool has_url = !stack__text_is_blank(cli_value(self->args, "phone-home-url"));
    if (self->plane.has_phone_home_id && (has_url || self->input_count))
        return JOB_MISUSE(self->job,
                          "%s to generation 2 and a phone-home id to generation 1; remove one of "
                          "them, and check NUON_PHONE_HOME_ID",
                          has_url ? "--phone-home-url belongs" : "inputs belong");
    return true;
}

static bool send_report(const report *self)
{
    const cli_args *args = self->args;
    if (cli_given(args, "from-terraform") && !cli_given(args, "overwrite-inputs") &&
        has_output(self, "install_inputs"))
        guard_inputs(self);
    stack_error *error = NULL;
    stack_status status = stack_phone_home(remote_request(&self->plane), kind_of(args), &error);
    if (status == STACK_ERROR_STALE)
        job_fail(self->job, JOB_REFUSED,
                 "%s The output install_inputs sets the install's inputs; if its values "
                 "are the right ones, add --overwrite-inputs.",
                 stack_error_message(error));
    if (!report_result(self, status, &error))
        return false;
    job_note(self->job, "reported %s for %s", cli_value(args, "KIND"), self->plane.install_id);
    return true;
}

static bool make_and_send(report *self)
{
    /* Settings come first, so that a mistake shows before a piped apply has begun. */
    if (!check_usage(self->job, self->args) || !open_plane(self))
        return false;
    if (!add_inputs(self) || !check_generation(self))
        return false;
    if (!add_payload(self))
        return false;
    return cli_given(self->args, "dry-run") ? print_report(self) : send_report(self);
}

static bool run(job_context *job, const cli_args *args)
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
