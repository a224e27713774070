/* Secrets are neither shown nor, where a side lacks them, taken for changes. */
#include "stackctl/diff/comparison.h"

#include <string.h>

#define HIDDEN "(sensitive)"

static const char placeholder[] = FIXTURE_PLACEHOLDER "-";

static const stack_value *member_of(const diff_side *side, const char *name)
{
    return stack_value_get(stack_config_root(side->config), name);
}

static bool is_fixture(const diff_side *side)
{
    return stack__text_has_prefix(config_value_text(member_of(side, "phone_home_url")).data,
                                  FIXTURE_ORIGIN "/");
}

/* ---- Hiding ---- */

static void gather_secrets(const diff_comparison *self, stack__redactor *secrets)
{
    for (size_t side = OLD; side <= NEW; side++) {
        /* A fixture's "1" or "false" is no secret, and its other placeholders say what they are. */
        if (is_fixture(self->sides[side]))
            continue;
        stack__redactor_add_config(secrets, self->sides[side]->config);
        const stack_value *names = member_of(self->sides[!side], "sensitive_input_names");
        const stack_value *inputs = member_of(self->sides[side], "install_inputs");
        for (size_t i = 0; i < stack_value_count(names); i++) {
            const char *name = config_value_text(stack_value_at(names, i)).data;
            stack__redactor_add(secrets, config_value_text(stack_value_get(inputs, name)), NULL);
        }
    }
    stack__redactor_sort(secrets);
}

/* Gives each text of each change to `visit`, and keeps the result. */
static void edit_changes(diff_comparison *self, stack__redactor *secrets,
                         stack__text (*visit)(job_context *, stack__redactor *, stack__text,
                                              stack__text_use))
{
    job_context *job = self->job;
    for (size_t i = 0; i < self->diff->count; i++) {
        diff_change *change = &self->diff->changes[i];
        /* The control plane makes a role's name from a template, which may take in an input. */
        bool names_role = change->role || change->section == DIFF_ACCESS;
        change->path = visit(job, secrets, stack__text_from(change->path),
                             names_role ? STACK__USE_TEXT : STACK__USE_NAME)
                           .data;
        if (change->role)
            change->role =
                visit(job, secrets, stack__text_from(change->role), STACK__USE_TEXT).data;
        stack__text_use use =
            change->section == DIFF_SECRETS ? STACK__USE_NAME : STACK__USE_PARAMETER;
        if (change->before.data)
            change->before = visit(job, secrets, change->before, use);
        if (change->after.data)
            change->after = visit(job, secrets, change->after, use);
    }
}

static stack__text expect(job_context *job, stack__redactor *secrets, stack__text text,
                          stack__text_use use)
{
    (void)job, (void)use;
    stack__redactor_expect(secrets, text);
    /* A policy's rule is shown decoded, so its URLs may not be spelled as in the config. */
    stack__redactor_add_from_urls(secrets, text);
    return text;
}

static stack__text hide(job_context *job, stack__redactor *secrets, stack__text text,
                        stack__text_use use)
{
    stack__text safe = stack__redactor_apply(secrets, text, use);
    if (safe.data == text.data)
        return text;
    safe.data = job_copy(job, safe.data, safe.length);
    return job->arena.failed ? stack__text_from("") : safe;
}

void comparison_hide_secrets(diff_comparison *self)
{
    config_finish_redacting(self->job, &self->secrets);
    if (self->diff->count == 0)
        return;
    /* Every input may be a secret, while few of them are in the little that is shown. */
    stack__redactor shown = {.placeholder = HIDDEN};
    edit_changes(self, &shown, expect);
    gather_secrets(self, &shown);
    edit_changes(self, &shown, hide);
    config_finish_redacting(self->job, &shown);
}

/* ---- What a side does not hold ---- */

static bool has_placeholder(stack__text text)
{
    return text.data && stack__text_find(text.data, text.length, placeholder, strlen(placeholder));
}

static bool has_any_placeholder(const stack_value *value)
{
    for (size_t i = 0; i < stack_value_count(value); i++) {
        stack__text key;
        key.data = stack_value_key_at(value, i, &key.length);
        if (has_placeholder(key) || has_any_placeholder(stack_value_at(value, i)))
            return true;
    }
    return has_placeholder(config_value_text(value));
}

bool side_has_gap(const diff_side *side, const stack_value *value)
{
    return stack_value_is_withheld(value) || (is_fixture(side) && has_any_placeholder(value));
}

/* The text, which a NUL follows, with STACK_WITHHELD for each "placeholder-NAME". */
static stack__text without_placeholders(job_context *job, stack__text text)
{
    stack__buffer out = {0};
    const char *at = text.data, *end = at + text.length;
    for (const char *found;
         (found = stack__text_find(at, (size_t)(end - at), placeholder, strlen(placeholder)));) {
        stack__buffer_append(&out, at, (size_t)(found - at));
        stack__buffer_string(&out, STACK_WITHHELD);
        at = found + strspn(found, STACK__LETTERS STACK__DIGITS "_-.");
    }
    stack__buffer_append(&out, at, (size_t)(end - at));
    return job_take(job, &out);
}

static stack__text redacted(diff_comparison *self, stack__text text, stack__text_use use)
{
    if (!self->secrets.placeholder) {
        self->secrets.placeholder = STACK_WITHHELD;
        gather_secrets(self, &self->secrets);
    }
    return stack__redactor_apply(&self->secrets, text, use);
}

static bool holds_secret(diff_comparison *self, stack__text text)
{
    return redacted(self, text, STACK__USE_TEXT).data != text.data;
}

/* Whether `text` is what is left of `other` once its secrets are taken out. */
static bool is_redaction_of(diff_comparison *self, stack__text text, stack__text other)
{
    other = redacted(self, other, STACK__USE_PARAMETER);
    return stack__text_order(without_placeholders(&self->scratch, text),
                             without_placeholders(&self->scratch, other)) == 0;
}

static bool stands_for(diff_comparison *self, const stack_value *const values[2], size_t side)
{
    stack__text text = config_value_text(values[side]);
    bool is_secret = stack_value_is_sensitive(values[OLD]) || stack_value_is_sensitive(values[NEW]);
    if (!values[side])
        return self->sides[side]->omits_secrets &&
               (is_secret || holds_secret(self, config_value_text(values[!side])));
    if (!values[!side])
        return false;
    if (is_fixture(self->sides[side])) {
        if (is_secret && stack__words_have(FIXTURE_TYPED_PLACEHOLDERS, text.data, text.length))
            return true;
        if (stack__text_has_prefix(text.data, FIXTURE_ORIGIN "/"))
            return values[side] == member_of(self->sides[side], "phone_home_url");
    }
    if (is_secret && stack__text_has_prefix(text.data, placeholder))
        return true;
    if (!side_has_gap(self->sides[side], values[side]))
        return false;
    return text.length == 0 || is_redaction_of(self, text, config_value_text(values[!side]));
}

bool comparison_is_withheld(diff_comparison *self, const stack_value *const values[2])
{
    return stands_for(self, values, OLD) || stands_for(self, values, NEW);
}
