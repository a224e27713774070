/* Secrets are neither shown nor, where a side lacks them, taken for changes. */
#include "tool/diff/comparison.h"
#include "tool/formats/fixture.h"

#include <string.h>

#define HIDDEN "(sensitive)"

enum {
    /* Shorter secrets turn up by chance, as "password" does in db_password. */
    SHORTEST_IN_TEXT = 6,
    SHORTEST_IN_NAME = 16
};

static const char placeholder[] = STACK__PLACEHOLDER "-";

static const stack_value *member_of(const stack__side *side, const char *name)
{
    return stack_value_get(stack_config_root(side->config), name);
}

static bool is_fixture(const stack__side *side)
{
    return stack__has_prefix(stack__value_text(member_of(side, "phone_home_url")).data,
                             STACK__FIXTURE_ORIGIN "/");
}

/* The object that holds the config's fields. */
static stack__json fields_of(const stack__side *side)
{
    stack__json document = {0};
    stack__json_parse(&document, side->json.data, side->json.length, NULL);
    stack__json inner = stack__json_get(document, "config");
    return inner.kind ? inner : document;
}

/* Once it is withheld, nothing else shows that it was of generation 1, and so a secret. */
static bool withholds_url(const stack__side *side)
{
    return !stack__value_text(member_of(side, "phone_home_url")).length &&
           stack__json_get(fields_of(side), "phone_home_url").kind == STACK__JSON_NULL;
}

bool stack__any_input_may_be_secret(const stack__comparison *self)
{
    for (size_t i = 0; i < 2; i++) {
        const stack__side *side = self->sides[i];
        if (!stack_value_count(member_of(side, "sensitive_input_names")) &&
            !stack__value_text(member_of(side, "stack_version_id")).length &&
            (stack_value_is_sensitive(member_of(side, "phone_home_url")) || withholds_url(side)))
            return true;
    }
    return false;
}

/* ---- Hiding ---- */

static void add_secret(stack__redactor *secrets, const stack_value *value)
{
    stack__text text = stack__value_text(value);
    stack__redactor_add(secrets, text, HIDDEN);
    stack__redactor_add_from_urls(secrets, text);
}

static void add_secrets(stack__redactor *secrets, const stack_value *parent)
{
    for (size_t i = 0, count = stack_value_count(parent); i < count; i++) {
        const stack_value *child = stack_value_at(parent, i);
        if (stack_value_is_sensitive(child))
            add_secret(secrets, child);
        else
            add_secrets(secrets, child);
    }
}

static void gather_secrets(stack__comparison *self)
{
    self->secrets.job = self->job;
    for (size_t side = 0; side < 2; side++) {
        /* A fixture's "1" or "false" is no secret, and its other placeholders say what they are. */
        if (is_fixture(self->sides[side]))
            continue;
        add_secrets(&self->secrets, stack_config_root(self->sides[side]->config));
        const stack_value *names = member_of(self->sides[!side], "sensitive_input_names");
        const stack_value *inputs = member_of(self->sides[side], "install_inputs");
        for (size_t i = 0; i < stack_value_count(names); i++)
            add_secret(&self->secrets,
                       stack_value_get(inputs, stack__value_text(stack_value_at(names, i)).data));
    }
    stack__redactor_sort(&self->secrets);
}

/* The text, which a NUL follows, with each "placeholder-NAME" made alike. */
static stack__text without_placeholders(stack__job *job, stack__text text)
{
    stack__buffer out = {0};
    const char *at = text.data, *end = at + text.length;
    for (const char *found;
         (found = stack__find(at, (size_t)(end - at), placeholder, strlen(placeholder)));) {
        stack__buffer_append(&out, at, (size_t)(found - at));
        stack__buffer_string(&out, HIDDEN);
        at = found + strspn(found, STACK__LETTERS STACK__DIGITS "_-.");
    }
    stack__buffer_append(&out, at, (size_t)(end - at));
    return stack__job_take(job, &out);
}

stack__text stack__without_secrets(stack__comparison *self, stack__text text, bool is_name)
{
    stack__job *job = self->job;
    if (!self->secrets.job)
        gather_secrets(self);
    if (!is_name && stack__redactor_find(&self->secrets, text))
        return (stack__text){HIDDEN, strlen(HIDDEN)};
    stack__text safe =
        stack__redact(&self->secrets, text, is_name ? SHORTEST_IN_NAME : SHORTEST_IN_TEXT);

    stack__redactor in_urls = {.job = job};
    stack__redactor_add_from_urls(&in_urls, safe);
    stack__redactor_sort(&in_urls);
    if (in_urls.count)
        safe = stack__redact(&in_urls, safe, SHORTEST_IN_TEXT);
    if (safe.data != text.data)
        return without_placeholders(job, safe);
    const char *copy = stack__job_copy(job, text.data, text.length);
    return (stack__text){copy, job->arena.failed ? 0 : text.length};
}

/* ---- What a side does not hold ---- */

/* The parser takes null for "", so only the JSON tells a withheld secret from an empty one. */
static bool has_null_secret(stack__job *job, const stack_value *value, stack__json json)
{
    if (stack_value_is_sensitive(value))
        return json.kind == STACK__JSON_NULL;
    size_t index = 0;
    for (stack__json key, item = {0}; value && stack__json_next(json, &key, &item); index++) {
        const stack_value *child =
            json.kind == STACK__JSON_ARRAY
                ? stack_value_at(value, index)
                : stack_value_get(value, stack__json_decode(&job->arena, key, NULL));
        if (has_null_secret(job, child, item))
            return true;
    }
    return false;
}

static bool withholds(stack__comparison *self, size_t index)
{
    const stack__side *side = self->sides[index];
    if (!self->sought_nulls[index])
        self->has_null_secrets[index] =
            withholds_url(side) ||
            has_null_secret(&self->scratch, stack_config_root(side->config), fields_of(side));
    self->sought_nulls[index] = true;
    return side->omits_secrets || self->has_null_secrets[index];
}

static bool stands_for(stack__comparison *self, const stack_value *const values[2], size_t side,
                       bool may_be_secret)
{
    stack__text text = stack__value_text(values[side]);
    bool is_secret = stack_value_is_sensitive(values[0]) || stack_value_is_sensitive(values[1]);
    if (!values[side])
        return is_secret && self->sides[side]->omits_secrets;
    if (!values[!side])
        return false;
    if (is_fixture(self->sides[side])) {
        if ((is_secret || may_be_secret) &&
            stack__has_word("1 false {} []", text.data, text.length))
            return true;
        if (stack__has_prefix(text.data, STACK__FIXTURE_ORIGIN "/"))
            return values[side] == member_of(self->sides[side], "phone_home_url");
        /* A secret that is part of the text. */
        if (strstr(text.data, placeholder)) {
            stack__text other =
                stack__without_secrets(self, stack__value_text(values[!side]), false);
            if (stack__text_order(without_placeholders(&self->scratch, text),
                                  without_placeholders(&self->scratch, other)) == 0)
                return true;
        }
    }
    if (stack__has_prefix(text.data, placeholder))
        return is_secret || may_be_secret;
    return is_secret && text.length == 0 && withholds(self, side);
}

bool stack__is_withheld(stack__comparison *self, const stack_value *const values[2],
                        bool may_be_secret)
{
    return stands_for(self, values, 0, may_be_secret) || stands_for(self, values, 1, may_be_secret);
}
