/* Only the fields that we know are written, since nobody can say what another key holds. */
#include "tool/formats/fixture.h"

#include "base/json.h"
#include "base/path.h"
#include "tool/formats/config_text.h"
#include "tool/formats/unknown_keys.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* A shorter secret turns up in other text by chance. */
    SHORTEST_IN_TEXT = 6,
    /* The module refers to inputs and secrets by name, and "password" may be a secret's default. */
    SHORTEST_IN_NAME = 16,
    MAX_PLACEHOLDER_NAME = 64,
    MAX_NOTED_COPIES = 20
};

typedef struct writer {
    stack__job *job;
    const stack_value *root, *inputs;
    const char *install_id;
    bool hides_every_input;
    stack__name_set kept, required;
    stack__redactor redactor;
    stack__buffer out, path;
    size_t replaced, copies;
} writer;

/* A value, and the way to it. */
typedef struct place {
    const struct place *parent;
    const stack_field *field;
    const stack_value *value;
    stack__text key;
} place;

static stack__text whole(const char *text)
{
    return (stack__text){text, strlen(text)};
}

static place child_at(const place *at, size_t index)
{
    const stack_field *element = stack_field_element(at->field);
    place child = {at,
                   element ? element : stack_field_member(at->field, index),
                   stack_value_at(at->value, index),
                   {0}};
    const char *key = stack_value_key_at(at->value, index, &child.key.length);
    child.key.data = key ? key : "";
    return child;
}

static bool is_field(const place *at, const char *names)
{
    const char *name = at ? stack_field_name(at->field) : "";
    return *name && stack__has_word(names, name, strlen(name));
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
    return stack__job_format(self->job, STACK__PLACEHOLDER "-%.*s",
                             length < MAX_PLACEHOLDER_NAME ? (int)length : MAX_PLACEHOLDER_NAME,
                             name.data);
}

/* An empty value stays so unless it is required: modules test for that. */
static const char *input_placeholder(const writer *self, stack__text name, const stack_value *value)
{
    bool is_secret =
        stack_value_is_sensitive(value) ||
        (self->hides_every_input && !stack__name_set_has(&self->kept, name.data, name.length));
    stack__text real = stack__value_text(value);
    return is_secret &&
                   (real.length || stack__name_set_has(&self->required, name.data, name.length))
               ? placeholder_for(self, name, real)
               : NULL;
}

/* The placeholder of the input that supplies a custom stack's parameter. */
static const char *bound_placeholder(const writer *self, const place *parameter)
{
    const stack_value *bindings =
        stack_value_get(parameter->parent->parent->value, "input_parameters");
    stack__text name = stack__value_text(stack_value_get(bindings, parameter->key.data));
    const stack_value *input = name.length ? stack_value_get(self->inputs, name.data) : NULL;
    return input ? input_placeholder(self, name, input) : NULL;
}

/* NULL for text that is no secret in itself. */
static const char *placeholder_at(const writer *self, const place *at)
{
    stack__text real = stack__value_text(at->value);
    if (!at->parent)
        return NULL;
    if (is_field(at->parent, "install_inputs"))
        return input_placeholder(self, at->key, at->value);
    const char *bound = is_field(at->parent, "parameters") ? bound_placeholder(self, at) : NULL;
    if (bound || !stack_value_is_sensitive(at->value))
        return bound;
    if (is_field(at, "value"))
        return real.length || stack_value_bool(stack_value_get(at->parent->value, "required"))
                   ? placeholder_for(self, at->parent->key, real)
                   : NULL;
    return real.length || is_field(at, "runner_api_token") ? placeholder_for(self, at->key, real)
                                                           : NULL;
}

static void collect_secrets(writer *self, const place *at)
{
    for (size_t i = 0; i < stack_value_count(at->value); i++) {
        place child = child_at(at, i);
        collect_secrets(self, &child);
    }
    if (stack_value_kind(at->value) != STACK_KIND_STRING)
        return;
    const char *placeholder = placeholder_at(self, at);
    if (placeholder && !is_field(at, "phone_home_url"))
        stack__redactor_add(&self->redactor, stack__value_text(at->value), placeholder);
    stack__redactor_add_from_urls(&self->redactor, stack__value_text(at->value));
}

/* ---- Writing ---- */

static void note_copy(writer *self)
{
    if (++self->copies <= MAX_NOTED_COPIES)
        stack__job_note(self->job, "replaced a secret in %.300s", stack__buffer_text(&self->path));
}

static const char *phone_home_id(const writer *self)
{
    return stack__job_format(self->job, STACK__PLACEHOLDER "-%s", self->install_id);
}

/* The real one would take a test's reports to the real install. */
static const char *report_url(const writer *self)
{
    static const char origin[] = STACK__FIXTURE_ORIGIN;
    if (self->hides_every_input)
        return stack__job_format(self->job, "%s/v1/installs/%s/phone-home/%s", origin,
                                 self->install_id, phone_home_id(self));
    return stack__job_format(self->job, "%s/v1/stacks/%s/phone-home", origin, self->install_id);
}

static stack__text safe_text(writer *self, const place *at)
{
    if (is_field(at, "phone_home_url"))
        return whole(report_url(self));
    if (is_field(at, "install_id"))
        return whole(self->install_id);
    stack__text real = stack__value_text(at->value);
    const char *placeholder = placeholder_at(self, at);
    if (placeholder) {
        self->replaced++;
        return stack__redact(&self->redactor, whole(placeholder), SHORTEST_IN_NAME);
    }
    bool is_name = is_field(at->parent, "required_input_names sensitive_input_names "
                                        "auto_generate_secrets input_parameters");
    /* On AWS a parameter and its binding have different names, so only the value shows a copy. */
    if (is_field(at->parent, "parameters"))
        placeholder = stack__redactor_find(&self->redactor, real);
    stack__text safe = placeholder ? whole(placeholder)
                                   : stack__redact(&self->redactor, real,
                                                   is_name ? SHORTEST_IN_NAME : SHORTEST_IN_TEXT);
    if (stack__text_order(safe, real) != 0)
        note_copy(self);
    return safe;
}

/* Also extends the path, which thus holds no secret either. */
static void write_key(writer *self, const place *at, size_t index)
{
    stack_kind parent = stack_value_kind(at->parent->value);
    if (parent == STACK_KIND_LIST) {
        stack__path_index(&self->path, index);
        return;
    }
    /* The server makes a role's name from a template. */
    bool is_role = is_field(at->parent, "break_glass_roles custom_roles");
    stack__text key = parent == STACK_KIND_OBJECT
                          ? whole(stack_field_wire_name(at->field))
                          : stack__redact(&self->redactor, at->key,
                                          is_role ? SHORTEST_IN_TEXT : SHORTEST_IN_NAME);
    stack__emit_key(&self->out, key.data, key.length);
    stack__path_key(&self->path, key.data, key.length, STACK__PATH_WORDS);
    if (parent == STACK_KIND_MAP && stack__text_order(key, at->key) != 0)
        note_copy(self);
}

/* As the hosted control plane does. To the local one, a stack_version_id of "" means that the
 * install takes no report yet. */
static bool is_left_out(const writer *self, const place *member)
{
    stack_kind kind = stack_value_kind(member->value);
    if (kind == STACK_KIND_STRING)
        return !stack__value_text(member->value).length &&
               !is_field(member, "install_id phone_home_url") && !placeholder_at(self, member);
    return kind != STACK_KIND_OBJECT && kind != STACK_KIND_INTEGER &&
           !stack_value_bool(member->value) && !stack_value_count(member->value);
}

static void write_value(writer *self, const place *at)
{
    stack_kind kind = stack_value_kind(at->value);
    if (kind == STACK_KIND_STRING) {
        stack__text text = safe_text(self, at);
        stack__emit_string(&self->out, text.data, text.length);
    } else if (kind == STACK_KIND_BOOL) {
        stack__emit(&self->out, stack_value_bool(at->value) ? "true" : "false");
    } else if (kind == STACK_KIND_INTEGER) {
        stack__emit(&self->out, "%" PRId64, stack_value_integer(at->value));
    } else {
        stack__emit(&self->out, kind == STACK_KIND_LIST ? "[" : "{");
        for (size_t i = 0, path_length = self->path.length; i < stack_value_count(at->value); i++) {
            place child = child_at(at, i);
            if (kind == STACK_KIND_OBJECT && is_left_out(self, &child))
                continue;
            write_key(self, &child, i);
            write_value(self, &child);
            stack__buffer_truncate(&self->path, path_length);
        }
        stack__buffer_byte(&self->out, kind == STACK_KIND_LIST ? ']' : '}');
    }
}

/* ---- The whole ---- */

/* An empty list of sensitive inputs is left out, so only a sign of generation 2 shows that there
 * are none. */
static bool says_what_is_sensitive(const stack_value *root)
{
    const char *url = stack__value_text(stack_value_get(root, "phone_home_url")).data;
    return stack_value_count(stack_value_get(root, "sensitive_input_names")) ||
           stack__value_text(stack_value_get(root, "stack_version_id")).length ||
           (strstr(url, "/v1/stacks/") && stack__has_suffix(url, "/phone-home"));
}

static bool gather_input_names(writer *self, const stack__strings *kept)
{
    for (size_t i = 0; i < kept->count; i++) {
        const stack_value *input = stack_value_get(self->inputs, kept->items[i]);
        if (!input || stack_value_is_sensitive(input))
            return STACK__FAIL(self->job, "cannot keep the input \"%s\": the config %s",
                               kept->items[i],
                               input ? "says that it is sensitive" : "has none of that name");
        stack__name_set_add(self->job, &self->kept, kept->items[i], strlen(kept->items[i]));
    }
    const stack_value *required = stack_value_get(self->root, "required_input_names");
    for (size_t i = 0; i < stack_value_count(required); i++) {
        stack__text name = stack__value_text(stack_value_at(required, i));
        stack__name_set_add(self->job, &self->required, name.data, name.length);
    }
    stack__name_set_sort(&self->kept);
    stack__name_set_sort(&self->required);
    return true;
}

/* A file for the local control plane has it beside the config. */
static void collect_phone_home_id(writer *self, stack__text source)
{
    stack__json document = {0};
    stack__text id;
    if (!stack__json_parse(&document, source.data, source.length, NULL))
        return;
    id.data = stack__json_decode(&self->job->arena, stack__json_get(document, "phone_home_id"),
                                 &id.length);
    if (id.data)
        stack__redactor_add(&self->redactor, id, STACK__PLACEHOLDER_CREDENTIAL);
}

static void summarize(const writer *self, const stack__strings *unknown)
{
    stack__job *job = self->job;
    if (self->copies > MAX_NOTED_COPIES)
        stack__job_note(job, "replaced a secret in %zu more places",
                        self->copies - MAX_NOTED_COPIES);
    for (size_t i = 0; i < unknown->count; i++) {
        stack__text line =
            stack__redact(&self->redactor, whole(unknown->items[i]), SHORTEST_IN_NAME);
        stack__job_note(job, "left out: %s", line.data);
    }
    if (self->hides_every_input && stack_value_count(self->inputs) > self->kept.count)
        STACK__WARN(job, "the config does not say which inputs are sensitive, so each has a "
                         "placeholder; name those that are not secret with --keep-input");
    if (self->replaced)
        stack__job_note(job, "wrote a placeholder for %zu sensitive value%s", self->replaced,
                        self->replaced == 1 ? "" : "s");
}

bool stack__fixture_write(stack__job *job, stack__text *json, const stack__fixture *fixture)
{
    const place root = {.field = stack_field_root(), .value = stack_config_root(fixture->config)};
    writer self = {
        .job = job,
        .root = root.value,
        .inputs = stack_value_get(root.value, "install_inputs"),
        .hides_every_input = !says_what_is_sensitive(root.value),
        .redactor = {.job = job},
    };
    stack__text install_id = stack__value_text(stack_value_get(root.value, "install_id"));
    stack__strings unknown;
    if (!gather_input_names(&self, &fixture->kept_inputs) ||
        !stack__list_unknown_keys(job, &unknown, fixture->source))
        return false;
    collect_secrets(&self, &root);
    collect_phone_home_id(&self, fixture->source);
    if (job->arena.failed) /* A secret may be missing from the list. */
        return false;
    stack__redactor_sort(&self.redactor);

    /* The local control plane finds a file by this id, which the module is given too. */
    self.install_id = *install_id.data ? install_id.data : STACK__PLACEHOLDER "-install_id";
    stack__emit(&self.out, "{");
    stack__emit_text(&self.out, "phone_home_id", phone_home_id(&self));
    stack__emit_key(&self.out, "config", strlen("config"));
    write_value(&self, &root);
    stack__buffer_byte(&self.out, '}');
    stack__buffer_free(&self.path);
    *json = stack__job_take(job, &self.out);
    summarize(&self, &unknown);
    return !job->arena.failed;
}
