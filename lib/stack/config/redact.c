/* A copy of a config that holds no secret. Only those who ask for one pay for the search. */
#include "stack/config/redact.h"

#include "stack/config/config.h"
#include "stack/config/fields.h"
#include "stack/config/unknown.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_RENAMINGS = 16 /* A numbered key may meet yet another. */
};

typedef struct editor {
    const stack__redaction *how;
    stack__redactor *secrets;
    stack__arena *arena;       /* The copy's. */
    const stack_value *inputs; /* The original's. */
} editor;

static stack__config_place child_at(const stack__config_place *at, size_t index)
{
    const stack_field *members = at->field->children;
    return (stack__config_place){at,
                                 at->field->kind == STACK_KIND_OBJECT ? &members[index] : members,
                                 &at->value->children[index], index};
}

static bool is_field(const stack__config_place *at, const char *names)
{
    return at && *at->field->name &&
           stack__words_have(names, at->field->name, strlen(at->field->name));
}

static stack__text text_of(const stack_value *value)
{
    return (stack__text){value->text, value->length};
}

static stack__text key_of(const stack_value *value)
{
    return (stack__text){value->key, value->key_length};
}

/* ---- Collecting ---- */

/* The input that supplies a custom stack's parameter, or NULL. */
static const stack_value *bound_input(const editor *self, const stack__config_place *parameter)
{
    const stack_value *name =
        stack__value_child(stack_value_get(parameter->parent->parent->value, "input_parameters"),
                           parameter->value->key, parameter->value->key_length);
    return name ? stack__value_child(self->inputs, name->text, name->length) : NULL;
}

/* For a sensitive value. NULL if it is to be withheld. */
static const char *placeholder_at(const editor *self, const stack__config_place *at)
{
    const stack__redaction *how = self->how;
    if (!how->placeholder)
        return NULL;
    const stack_value *input = is_field(at->parent, "parameters") ? bound_input(self, at) : NULL;
    const char *bound = input ? how->placeholder(how->context, key_of(input), input, NULL) : NULL;
    if (bound)
        return bound;
    const stack_value *named = is_field(at, "value") ? at->parent->value : at->value;
    const stack_value *parent = is_field(at->parent, "install_inputs") ? NULL : at->parent->value;
    return how->placeholder(how->context, key_of(named), at->value, parent);
}

static void collect_below(const editor *self, const stack__config_place *at)
{
    for (size_t i = 0, count = stack_value_count(at->value); i < count; i++) {
        stack__config_place child = child_at(at, i);
        if (child.value->kind != STACK_KIND_STRING) {
            collect_below(self, &child);
            continue;
        }
        /* Of a phone-home URL, only the id is secret. */
        if (child.value->sensitive && !is_field(&child, "phone_home_url"))
            stack__redactor_add(self->secrets, text_of(child.value), placeholder_at(self, &child));
        stack__redactor_add_from_urls(self->secrets, text_of(child.value));
    }
}

static void collect(const editor *self, stack_value root, stack__text phone_home_id)
{
    collect_below(self, &(stack__config_place){.field = stack_field_root(), .value = &root});
    if (phone_home_id.length)
        stack__redactor_add(self->secrets, phone_home_id, NULL);
}

stack_status stack__redactor_check(const stack__redactor *self, stack__failure *failure)
{
    if (self->is_over_limit)
        return stack__failure_set(
            failure, STACK_ERROR_LIMIT, NULL,
            "The config's secrets cannot be withheld: its text repeats them so "
            "often that the search passes its limit of %d steps for each byte, or "
            "of %d MiB for one value. Shorten the repetitive value at its source.",
            STACK__REDACTOR_STEPS_PER_BYTE, STACK__REDACTOR_MAX_RESULT >> 20);
    return stack__redactor_failed(self) ? stack__failure_no_memory(failure) : STACK_OK;
}

void stack__redactor_add_config(stack__redactor *self, const stack_config *config)
{
    collect(&(editor){.how = &(stack__redaction){0}, .secrets = self}, config->root,
            config->phone_home_id);
}

/* ---- Replacing ---- */

static void note_copy(const editor *self, const stack__config_place *at)
{
    /* After a failure, the keys in the path may still hold a secret. */
    if (!self->how->on_copy || stack__redactor_failed(self->secrets))
        return;
    stack__buffer path = {0};
    stack__place_write_path(&path, at);
    self->arena->failed |= path.failed;
    self->how->on_copy(self->how->context, stack__buffer_text(&path));
    stack__buffer_free(&path);
}

static stack__text own(const editor *self, stack__text text)
{
    const char *copy = text.length ? stack__arena_copy(self->arena, text.data, text.length) : NULL;
    return copy ? (stack__text){copy, text.length} : (stack__text){"", 0};
}

static void set_text(stack_value *value, stack__text text)
{
    value->text = text.data;
    value->length = (uint32_t)text.length;
}

static void set_key(stack_value *value, stack__text key)
{
    value->key = key.data;
    value->key_length = key.length & STACK__LENGTH_MASK;
}

static void replace_sensitive(const editor *self, const stack__config_place *at)
{
    for (size_t i = 0; i < stack_value_count(at->value); i++) {
        stack__config_place child = child_at(at, i);
        replace_sensitive(self, &child);
    }
    if (!at->value->sensitive)
        return;
    const char *placeholder = placeholder_at(self, at);
    stack__text text = {stack__config_withheld_text, 0};
    if (placeholder)
        text = own(self, stack__redactor_apply(self->secrets, stack__text_from(placeholder),
                                               STACK__USE_NAME));
    set_text(at->value, text);
}

static stack__text_use use_of_text(const stack__config_place *at)
{
    if (is_field(at->parent, "required_input_names sensitive_input_names auto_generate_secrets "
                             "input_parameters"))
        return STACK__USE_NAME;
    if (is_field(at, "runner_api_url custom_stacks_template_url"))
        return STACK__USE_GRANT;
    for (const stack__config_place *above = at->parent; above; above = above->parent)
        if (is_field(above, "aws gcp azure"))
            return STACK__USE_GRANT;
    /* On AWS a parameter and its binding have different names, so only the value shows a copy. */
    return is_field(at->parent, "parameters") ? STACK__USE_PARAMETER : STACK__USE_TEXT;
}

static void replace_in_text(const editor *self, const stack__config_place *at)
{
    stack__text real = text_of(at->value), safe = real;
    /* Callers find the install by its id. */
    if (!is_field(at, "install_id"))
        safe = stack__redactor_apply(self->secrets, real, use_of_text(at));
    set_text(at->value, own(self, safe));
    if (stack__text_order(safe, real) != 0)
        note_copy(self, at);
}

/* Says whether the key changed. */
static bool replace_in_key(const editor *self, const stack__config_place *at)
{
    /* The server makes a role's name from a template. */
    bool is_role = is_field(at->parent, "break_glass_roles custom_roles");
    stack__text real = key_of(at->value);
    stack__text safe =
        stack__redactor_apply(self->secrets, real, is_role ? STACK__USE_TEXT : STACK__USE_NAME);
    set_key(at->value, own(self, safe));
    if (stack__text_order(safe, real) == 0)
        return false;
    note_copy(self, at);
    return true;
}

/* Keys that differed only in a secret get a number, so that no entry is lost. */
static void restore_order(const editor *self, stack_value *map)
{
    bool renamed = true;
    for (int round = 0; renamed && round < MAX_RENAMINGS && !self->arena->failed; round++) {
        self->arena->failed |= !stack__value_sort_entries(map->children, map->length);
        renamed = false;
        for (size_t i = 1, first = 0; i < map->length; i++) {
            stack__text key = key_of(&map->children[i]);
            if (stack__text_order(key, key_of(&map->children[first])) != 0) {
                first = i;
                continue;
            }
            stack__buffer numbered = {0};
            stack__buffer_append(&numbered, key.data, key.length);
            self->arena->failed |= !stack__buffer_format(&numbered, "-%zu", i - first + 1);
            set_key(&map->children[i], own(self, (stack__text){numbered.data, numbered.length}));
            stack__buffer_free(&numbered);
            renamed = true;
        }
    }
    self->secrets->is_over_limit |= renamed;
}

static void replace_copies(const editor *self, const stack__config_place *at)
{
    if (at->value->kind == STACK_KIND_STRING && !at->value->sensitive)
        replace_in_text(self, at);
    bool renamed = false;
    for (size_t i = 0; i < stack_value_count(at->value); i++) {
        stack__config_place child = child_at(at, i);
        if (at->value->kind == STACK_KIND_MAP)
            renamed |= replace_in_key(self, &child);
        replace_copies(self, &child);
    }
    if (renamed)
        restore_order(self, at->value);
}

/* Nobody can say what an unknown key holds, so the copy has only a digest of it. */
static void copy_unknown_keys(const editor *self, stack_config *copy, const stack_config *config)
{
    if (config->unknown_count == 0)
        return;
    copy->unknown = stack__arena_array(self->arena, config->unknown_count, sizeof *copy->unknown);
    for (size_t i = 0; copy->unknown && i < config->unknown_count; i++) {
        char digest[STACK__DIGEST_SIZE];
        self->arena->failed |= !stack__unknown_digest(digest, &config->unknown[i]);
        stack__text path =
            stack__redactor_apply(self->secrets, config->unknown[i].path, STACK__USE_TEXT);
        copy->unknown[copy->unknown_count++] =
            (stack__unknown_key){own(self, path), own(self, stack__text_from(digest)), true, i};
    }
    stack__unknown_sort(copy);
}

/* ---- The whole ---- */

/* The text is still the original's. */
static bool copy_children(stack__arena *arena, stack_value *value)
{
    size_t count = stack_value_count(value);
    if (count == 0)
        return true;
    stack_value *children = stack__arena_array(arena, count, sizeof *children);
    if (!children)
        return false;
    value->children = memcpy(children, value->children, count * sizeof *children);
    for (size_t i = 0; i < count; i++)
        if (!copy_children(arena, &children[i]))
            return false;
    return true;
}

static stack_status edit(stack_config *copy, const stack_config *config,
                         const stack__redaction *how, stack__redactor *secrets,
                         stack__failure *failure)
{
    copy->root = config->root;
    if (!copy_children(&copy->arena, &copy->root))
        return stack__failure_no_memory(failure);
    if (stack__config_keep_inputs(copy, how->kept_inputs, how->kept_count, failure) != STACK_OK)
        return failure->status;

    const editor self = {how, secrets, &copy->arena,
                         stack_value_get(&config->root, "install_inputs")};
    collect(&self, copy->root, config->phone_home_id);
    stack__redactor_sort(secrets);
    const stack__config_place root = {.field = stack_field_root(), .value = &copy->root};
    replace_sensitive(&self, &root);
    replace_copies(&self, &root);
    copy_unknown_keys(&self, copy, config);
    copy->is_redacted = true;
    return copy->arena.failed ? stack__failure_no_memory(failure)
                              : stack__redactor_check(secrets, failure);
}

stack_status stack__config_redact(stack_config **redacted, const stack_config *config,
                                  const stack__redaction *how, stack__redactor *secrets,
                                  stack__failure *failure)
{
    *redacted = calloc(1, sizeof **redacted);
    if (!*redacted)
        return stack__failure_no_memory(failure);
    stack_status status = edit(*redacted, config, how, secrets, failure);
    if (status != STACK_OK) {
        stack_config_free(*redacted);
        *redacted = NULL;
    }
    return status;
}

stack_status stack__config_withhold(stack_config **redacted, const stack_config *config,
                                    const char *const *kept_inputs, size_t count,
                                    stack__failure *failure)
{
    stack__redactor secrets = {.placeholder = STACK_WITHHELD};
    const stack__redaction how = {.kept_inputs = kept_inputs, .kept_count = count};
    stack_status status = stack__config_redact(redacted, config, &how, &secrets, failure);
    stack__redactor_free(&secrets);
    return status;
}

stack_status stack_config_redact(stack_config **redacted, const stack_config *config,
                                 const char *const *kept_inputs, size_t count, stack_error **error)
{
    stack__failure failure = {0};
    if (redacted)
        *redacted = NULL;
    if (redacted && config && (kept_inputs || count == 0))
        stack__config_withhold(redacted, config, kept_inputs, count, &failure);
    else
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "The config, the names of the inputs or the out-parameter is NULL.");
    return stack__failure_export(&failure, error);
}
