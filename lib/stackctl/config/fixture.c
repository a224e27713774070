/* Only the fields that we know are written, since nobody can say what another key holds. */
#include "stackctl/config/fixture.h"

#include "stack/config/redact.h"
#include "stack/config/unknown.h"
#include "stack/review/configs/configs.h"
#include "stackctl/common/unknown_keys.h"
#include "stackctl/config/formats.h"
#include "util/base/json.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_PLACEHOLDER_NAME = 64,
    MAX_NOTED_COPIES = 20
};

typedef struct writer {
    job_context *job;
    const char *install_id;
    bool hides_every_input;
    name_set required;
    stack__buffer out;
    size_t replaced, copies;
} writer;

static bool is_field(const stack_field *field, const char *name)
{
    return strcmp(stack_field_name(field), name) == 0;
}

/* ---- Placeholders ---- */

/* It keeps the kind of the real value, for a module that calls tonumber, tobool or jsondecode. */
static const char *placeholder_for(const writer *self, stack__text name, stack__text real)
{
    static const char *const by_kind[] = {
        [STACK__JSON_FALSE] = "false", [STACK__JSON_TRUE] = "false", [STACK__JSON_NUMBER] = "1",
        [STACK__JSON_ARRAY] = "[]",    [STACK__JSON_OBJECT] = "{}",
    };
    stack__json json;
    if (stack__json_parse(&json, real.data, real.length, NULL) && by_kind[json.kind])
        return by_kind[json.kind];
    /* These characters mean nothing in the JSON or the URL that a copy may stand in. */
    size_t length = strspn(name.data, STACK__LETTERS STACK__DIGITS "_-.");
    return job_format(self->job, STACK__FIXTURE_PLACEHOLDER "-%.*s",
                      length < MAX_PLACEHOLDER_NAME ? (int)length : MAX_PLACEHOLDER_NAME,
                      name.data);
}

/* An empty value stays so unless it is required: modules test for that. One that was withheld is
 * not known to be empty. */
static const char *choose_placeholder(void *context, stack__text name, const stack_value *value,
                                      const stack_value *parent)
{
    const writer *self = context;
    stack__text real = config_value_text(value);
    bool is_required = parent ? stack_value_bool(stack_value_get(parent, "required")) ||
                                    value == stack_value_get(parent, "runner_api_token")
                              : name_set_has(&self->required, name.data, name.length);
    if (real.length || is_required || stack_value_is_withheld(value))
        return placeholder_for(self, name, real);
    return NULL;
}

static void note_copy(void *context, const char *path)
{
    writer *self = context;
    if (++self->copies <= MAX_NOTED_COPIES)
        job_note(self->job, "replaced a secret in %.300s", path);
}

/* ---- Writing ---- */

static const char *phone_home_id(const writer *self)
{
    return job_format(self->job, STACK__FIXTURE_PLACEHOLDER "-%s", self->install_id);
}

/* The real one would take a test's reports to the real install. */
static const char *report_url(const writer *self)
{
    static const char origin[] = STACK__FIXTURE_ORIGIN;
    if (self->hides_every_input)
        return job_format(self->job, "%s/v1/installs/%s/phone-home/%s", origin, self->install_id,
                          phone_home_id(self));
    return job_format(self->job, "%s/v1/stacks/%s/phone-home", origin, self->install_id);
}

static void write_text(writer *self, const stack_field *field, const stack_value *value)
{
    stack__text text = config_value_text(value);
    if (is_field(field, "phone_home_url"))
        text = stack__text_from(report_url(self));
    else if (is_field(field, "install_id"))
        text = stack__text_from(self->install_id);
    else if (stack_value_is_sensitive(value) && text.length)
        self->replaced++;
    stack__json_emit_string(&self->out, text.data, text.length);
}

/* As the hosted control plane does. To the local one, a stack_version_id of "" means that the
 * install takes no report yet. */
static bool is_left_out(const stack_field *field, const stack_value *member)
{
    stack_kind kind = stack_value_kind(member);
    if (kind == STACK_KIND_STRING)
        return !config_value_text(member).length && !is_field(field, "install_id") &&
               !is_field(field, "phone_home_url");
    return kind != STACK_KIND_OBJECT && kind != STACK_KIND_INTEGER && !stack_value_bool(member) &&
           !stack_value_count(member);
}

static void write_value(writer *self, const stack_field *field, const stack_value *value);

static void write_child(writer *self, const stack_field *field, const stack_value *parent,
                        size_t index)
{
    const stack_field *member = stack_field_member(field, index);
    const stack_value *child = stack_value_at(parent, index);
    if (member && is_left_out(member, child))
        return;
    stack__text key;
    key.data = stack_value_key_at(parent, index, &key.length);
    if (member)
        key = stack__text_from(stack_field_wire_name(member));
    if (key.data)
        stack__json_emit_key(&self->out, key.data, key.length);
    write_value(self, member ? member : stack_field_element(field), child);
}

static void write_value(writer *self, const stack_field *field, const stack_value *value)
{
    stack_kind kind = stack_value_kind(value);
    if (kind == STACK_KIND_STRING) {
        write_text(self, field, value);
    } else if (kind == STACK_KIND_BOOL) {
        stack__json_emit(&self->out, stack_value_bool(value) ? "true" : "false");
    } else if (kind == STACK_KIND_INTEGER) {
        stack__json_emit(&self->out, "%" PRId64, stack_value_integer(value));
    } else {
        stack__json_emit(&self->out, kind == STACK_KIND_LIST ? "[" : "{");
        for (size_t i = 0; i < stack_value_count(value); i++)
            write_child(self, field, value, i);
        stack__buffer_byte(&self->out, kind == STACK_KIND_LIST ? ']' : '}');
    }
}

/* ---- The whole ---- */

static void gather_required(writer *self, const stack_config *config)
{
    const stack_value *required = stack_config_find(config, "required_input_names");
    for (size_t i = 0; i < stack_value_count(required); i++) {
        stack__text name = config_value_text(stack_value_at(required, i));
        name_set_add(self->job, &self->required, name.data, name.length);
    }
    name_set_sort(&self->required);
}

static bool redact(writer *self, stack_config **safe, const fixture_options *fixture)
{
    const stack__redaction how = {fixture->kept_inputs.items, fixture->kept_inputs.count,
                                  choose_placeholder, note_copy, self};
    stack__redactor secrets = {.placeholder = STACK__FIXTURE_PLACEHOLDER "-credential"};
    /* The source may have been saved without its secrets. */
    stack__redactor_add(&secrets, stack__text_from(STACK_WITHHELD), NULL);
    stack__failure failure = {0};
    stack__config_redact(safe, fixture->config, &how, &secrets, &failure);
    stack__redactor_free(&secrets);
    if (failure.status != STACK_OK)
        return JOB_FAIL(self->job, "%s", failure.message);
    return true;
}

static void summarize(const writer *self, const string_list *unknown)
{
    job_context *job = self->job;
    if (self->copies > MAX_NOTED_COPIES)
        job_note(job, "replaced a secret in %zu more places", self->copies - MAX_NOTED_COPIES);
    for (size_t i = 0; i < unknown->count; i++)
        job_note(job, "left out: %s", unknown->items[i]);
    if (self->replaced)
        job_note(job, "wrote a placeholder for %zu sensitive value%s", self->replaced,
                 self->replaced == 1 ? "" : "s");
}

bool fixture_write(job_context *job, stack__text *json, const fixture_options *fixture)
{
    const stack_config *config = fixture->config;
    /* The local control plane finds a file by this id, which the module is given too. */
    const char *install_id = stack_config_string(config, "install_id");
    writer self = {
        .job = job,
        .install_id = *install_id ? install_id : STACK__FIXTURE_PLACEHOLDER "-install_id",
        .hides_every_input = !stack__config_names_sensitive_inputs(config),
    };
    gather_required(&self, config);
    string_list unknown;
    stack_config *safe;
    if (!list_unknown_keys(job, &unknown, fixture->source, config) ||
        !redact(&self, &safe, fixture))
        return false;

    stack__json_emit(&self.out, "{");
    stack__json_emit_text(&self.out, "phone_home_id", phone_home_id(&self));
    stack__json_emit_key(&self.out, "config", strlen("config"));
    write_value(&self, stack_field_root(), stack_config_root(safe));
    stack__unknown_write(&self.out, safe);
    stack__buffer_byte(&self.out, '}');
    stack_config_free(safe);
    *json = job_take(job, &self.out);
    summarize(&self, &unknown);
    return !job->arena.failed;
}
