/* Secrets are neither shown nor, where a side lacks them, taken for changes. */
#include "stackctl/diff/comparison.h"

#include <string.h>

#define HIDDEN "(sensitive)"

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

/* ---- Hiding ---- */

static void gather_secrets(const stack__comparison *self, stack__redactor *secrets)
{
    for (size_t side = OLD; side <= NEW; side++) {
        /* A fixture's "1" or "false" is no secret, and its other placeholders say what they are. */
        if (is_fixture(self->sides[side]))
            continue;
        stack__redactor_add_config(secrets, self->sides[side]->config);
        const stack_value *names = member_of(self->sides[!side], "sensitive_input_names");
        const stack_value *inputs = member_of(self->sides[side], "install_inputs");
        for (size_t i = 0; i < stack_value_count(names); i++) {
            const char *name = stack__value_text(stack_value_at(names, i)).data;
            stack__redactor_add(secrets, stack__value_text(stack_value_get(inputs, name)), NULL);
        }
    }
    stack__redactor_sort(secrets);
}

/* Gives each text of each change to `visit`, and keeps the result. */
static void edit_changes(stack__comparison *self, stack__redactor *secrets,
                         stack__text (*visit)(stack__job *, stack__redactor *, stack__text,
                                              stack__text_use))
{
    stack__job *job = self->job;
    for (size_t i = 0; i < self->diff->count; i++) {
        stack__change *change = &self->diff->changes[i];
        /* The control plane makes a role's name from a template, which may take in an input. */
        bool names_role = change->role || change->section == STACK__DIFF_ACCESS;
        change->path = visit(job, secrets, stack__text_from(change->path),
                             names_role ? STACK__USE_TEXT : STACK__USE_NAME)
                           .data;
        if (change->role)
            change->role =
                visit(job, secrets, stack__text_from(change->role), STACK__USE_TEXT).data;
        stack__text_use use =
            change->section == STACK__DIFF_SECRETS ? STACK__USE_NAME : STACK__USE_PARAMETER;
        if (change->before.data)
            change->before = visit(job, secrets, change->before, use);
        if (change->after.data)
            change->after = visit(job, secrets, change->after, use);
    }
}

static stack__text expect(stack__job *job, stack__redactor *secrets, stack__text text,
                          stack__text_use use)
{
    (void)job, (void)use;
    stack__redactor_expect(secrets, text);
    /* A policy's rule is shown decoded, so its URLs may not be spelled as in the config. */
    stack__redactor_add_from_urls(secrets, text);
    return text;
}

static stack__text hide(stack__job *job, stack__redactor *secrets, stack__text text,
                        stack__text_use use)
{
    stack__text safe = stack__redact(secrets, text, use);
    if (safe.data == text.data)
        return text;
    safe.data = stack__job_copy(job, safe.data, safe.length);
    return job->arena.failed ? stack__text_from("") : safe;
}

void stack__hide_secrets(stack__comparison *self)
{
    stack__finish_redacting(self->job, &self->secrets);
    if (self->diff->count == 0)
        return;
    /* Every input may be a secret, while few of them are in the little that is shown. */
    stack__redactor shown = {.placeholder = HIDDEN};
    edit_changes(self, &shown, expect);
    gather_secrets(self, &shown);
    edit_changes(self, &shown, hide);
    stack__finish_redacting(self->job, &shown);
}

/* ---- What a side does not hold ---- */

static bool has_placeholder(stack__text text)
{
    return text.data && stack__find(text.data, text.length, placeholder, strlen(placeholder));
}

static bool has_any_placeholder(const stack_value *value)
{
    for (size_t i = 0; i < stack_value_count(value); i++) {
        stack__text key;
        key.data = stack_value_key_at(value, i, &key.length);
        if (has_placeholder(key) || has_any_placeholder(stack_value_at(value, i)))
            return true;
    }
    return has_placeholder(stack__value_text(value));
}

bool stack__has_gap(const stack__side *side, const stack_value *value)
{
    return stack_value_is_withheld(value) || (is_fixture(side) && has_any_placeholder(value));
}

/* The text, which a NUL follows, with STACK_WITHHELD for each "placeholder-NAME". */
static stack__text without_placeholders(stack__job *job, stack__text text)
{
    stack__buffer out = {0};
    const char *at = text.data, *end = at + text.length;
    for (const char *found;
         (found = stack__find(at, (size_t)(end - at), placeholder, strlen(placeholder)));) {
        stack__buffer_append(&out, at, (size_t)(found - at));
        stack__buffer_string(&out, STACK_WITHHELD);
        at = found + strspn(found, STACK__LETTERS STACK__DIGITS "_-.");
    }
    stack__buffer_append(&out, at, (size_t)(end - at));
    return stack__job_take(job, &out);
}

static stack__text redacted(stack__comparison *self, stack__text text, stack__text_use use)
{
    if (!self->secrets.placeholder) {
        self->secrets.placeholder = STACK_WITHHELD;
        gather_secrets(self, &self->secrets);
    }
    return stack__redact(&self->secrets, text, use);
}

static bool holds_secret(stack__comparison *self, stack__text text)
{
    return redacted(self, text, STACK__USE_TEXT).data != text.data;
}

/* Whether `text` is what is left of `other` once its secrets are taken out. */
static bool is_redaction_of(stack__comparison *self, stack__text text, stack__text other)
{
    other = redacted(self, other, STACK__USE_PARAMETER);
    return stack__text_order(without_placeholders(&self->scratch, text),
                             without_placeholders(&self->scratch, other)) == 0;
}

static bool stands_for(stack__comparison *self, const stack_value *const values[2], size_t side)
{
    stack__text text = stack__value_text(values[side]);
    bool is_secret = stack_value_is_sensitive(values[OLD]) || stack_value_is_sensitive(values[NEW]);
    if (!values[side])
        return self->sides[side]->omits_secrets &&
               (is_secret || holds_secret(self, stack__value_text(values[!side])));
    if (!values[!side])
        return false;
    if (is_fixture(self->sides[side])) {
        if (is_secret && stack__has_word(STACK__TYPED_PLACEHOLDERS, text.data, text.length))
            return true;
        if (stack__has_prefix(text.data, STACK__FIXTURE_ORIGIN "/"))
            return values[side] == member_of(self->sides[side], "phone_home_url");
    }
    if (is_secret && stack__has_prefix(text.data, placeholder))
        return true;
    if (!stack__has_gap(self->sides[side], values[side]))
        return false;
    return text.length == 0 || is_redaction_of(self, text, stack__value_text(values[!side]));
}

bool stack__is_withheld(stack__comparison *self, const stack_value *const values[2])
{
    return stands_for(self, values, 0) || stands_for(self, values, 1);
}
