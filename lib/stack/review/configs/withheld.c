/* A secret that a side lacks is no change in itself. But where it could hide access, it counts. */
#include "stack/config/redact.h"
#include "stack/review/configs/comparison.h"

static const char placeholder[] = STACK__FIXTURE_PLACEHOLDER "-";

static const stack_value *member_of(const stack__comparison *self, size_t side, const char *name)
{
    return stack_value_get(stack_config_root(self->sides[side].config), name);
}

/* ---- Fixtures ---- */

static bool is_placeholder(stack__text text)
{
    return stack__text_has_prefix(text.data, placeholder) ||
           stack__text_has_prefix(text.data, STACK__FIXTURE_ORIGIN "/") ||
           stack__words_have(STACK__FIXTURE_TYPED_PLACEHOLDERS, text.data, text.length);
}

static bool holds_no_secret(const stack_value *value)
{
    for (size_t i = 0; i < stack_value_count(value); i++)
        if (!holds_no_secret(stack_value_at(value, i)))
            return false;
    return !value->sensitive || !value->length || is_placeholder(stack__value_text(value));
}

/* The vendor writes the URL, so that alone proves nothing. */
bool stack__config_is_fixture(const stack_config *config)
{
    return config &&
           stack__text_has_prefix(stack_config_string(config, "phone_home_url"),
                                  STACK__FIXTURE_ORIGIN "/") &&
           holds_no_secret(&config->root);
}

void stack__comparison_add_secrets(stack__redactor *secrets, void *comparison)
{
    const stack__comparison *self = comparison;
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++) {
        /* A fixture's "1" or "false" is no secret, and its other placeholders say what they are. */
        if (!self->sides[side].config || self->is_fixture[side])
            continue;
        stack__redactor_add_config(secrets, self->sides[side].config);
        const stack_value *names = member_of(self, !side, "sensitive_input_names");
        const stack_value *inputs = member_of(self, side, "install_inputs");
        for (size_t i = 0; i < stack_value_count(names); i++) {
            const char *name = stack__value_text(stack_value_at(names, i)).data;
            stack__redactor_add(secrets, stack__value_text(stack_value_get(inputs, name)), NULL);
        }
    }
}

/* ---- Gaps ---- */

static bool has_placeholder(stack__text text)
{
    return text.data && stack__text_find(text.data, text.length, placeholder, strlen(placeholder));
}

static bool has_any_placeholder(const stack_value *value)
{
    for (size_t i = 0; i < stack_value_count(value); i++) {
        const stack_value *child = stack_value_at(value, i);
        if (has_placeholder((stack__text){child->key, child->key_length}) ||
            has_any_placeholder(child))
            return true;
    }
    stack__text text = stack__value_text(value);
    return has_placeholder(text) || (stack_value_is_sensitive(value) && text.length);
}

/* Whether a secret was taken out of a side's value, or out of anything in it. */
static bool has_gap(const stack__comparison *self, size_t side, const stack_value *value)
{
    return stack_value_is_withheld(value) || (self->is_fixture[side] && has_any_placeholder(value));
}

/* Whoever serves a URL chooses what it gives, so a signature in its query hides nothing more. */
static bool has_gap_before_query(const stack__comparison *self, size_t side, const stack_value *url)
{
    if (stack_value_kind(url) != STACK_KIND_STRING)
        return has_gap(self, side, url);
    stack_value start = *url;
    start.length = (uint32_t)strcspn(url->text, "?");
    return has_gap(self, side, &start);
}

static bool has_typed_placeholder(const stack_value *value)
{
    for (size_t i = 0; i < stack_value_count(value); i++)
        if (has_typed_placeholder(stack_value_at(value, i)))
            return true;
    stack__text text = stack__value_text(value);
    return value->sensitive &&
           stack__words_have(STACK__FIXTURE_TYPED_PLACEHOLDERS, text.data, text.length);
}

/* A fixture has "1" for a copy of a secret that is a number. In a template's parameter, or in an
 * input, nothing tells that from a real 1. */
static bool may_hide_parameters(const stack__comparison *self, size_t side)
{
    return self->is_fixture[side] && stack_value_count(member_of(self, side, "custom_stacks")) &&
           has_typed_placeholder(&self->sides[side].config->root);
}

static void add_gap_row(stack__comparison *self, bool may_be_ignored)
{
    stack__reviewer *reviewer = self->reviewer;
    if (may_be_ignored &&
        stack__review_ignores(reviewer, stack__buffer_text(&reviewer->path), NULL))
        return;
    reviewer->review->gaps++;
    stack__review_add(reviewer, (stack__row){.action = "changed",
                                             .kind = "withheld text",
                                             .remark = "it may hide a grant; compare configs that "
                                                       "hold their secrets"});
}

static void record_gaps_in(stack__comparison *self, const stack__field_pair *object)
{
    stack__field_pair member;
    for (size_t i = 0; (member.field = stack_field_member(object->field, i)); i++) {
        stack__setting how = stack__setting_for(member.field);
        bool grants = stack__field_grants(member.field), has_any = false;
        bool is_cloud = stack__field_is_cloud(member.field);
        bool matters = grants || (how.stake && (how.is_url || !self->reviewer->is_listing));
        for (size_t side = STACK__OLD; side <= STACK__NEW; side++) {
            member.values[side] = stack_value_at(object->values[side], i);
            if (matters && stack__field_is_named(member.field, "custom_stacks"))
                has_any |= may_hide_parameters(self, side);
            if (matters && !is_cloud)
                has_any |= how.is_url && !grants
                               ? has_gap_before_query(self, side, member.values[side])
                               : has_gap(self, side, member.values[side]);
        }
        size_t parent_length =
            stack__path_enter(self, stack__text_from(stack_field_name(member.field)));
        if (is_cloud)
            record_gaps_in(self, &member);
        else if (has_any)
            add_gap_row(self, !grants);
        stack__path_leave(self, parent_length);
    }
}

static void record_gaps_in_inputs(stack__comparison *self)
{
    size_t top_length = stack__path_enter(self, stack__text_from("install_inputs"));
    bool is_excused = stack__review_ignores(self->reviewer, "install_inputs", NULL);
    for (size_t i = 0; !is_excused && i < self->fed_inputs.count; i++) {
        stack__text name = self->fed_inputs.items[i];
        bool has_any = false;
        for (size_t side = STACK__OLD; side <= STACK__NEW; side++) {
            const stack_value *input =
                stack__value_child(member_of(self, side, "install_inputs"), name.data, name.length);
            has_any |= input ? has_gap(self, side, input) : self->sides[side].omits_secrets;
        }
        size_t parent_length = stack__path_enter(self, name);
        if (has_any)
            add_gap_row(self, true);
        stack__path_leave(self, parent_length);
    }
    stack__path_leave(self, top_length);
}

void stack__record_gaps(stack__comparison *self)
{
    record_gaps_in(self, &(stack__field_pair){stack_field_root(),
                                              {stack_config_root(self->sides[STACK__OLD].config),
                                               stack_config_root(self->sides[STACK__NEW].config)}});
    if (!self->reviewer->is_listing)
        record_gaps_in_inputs(self);
}

/* ---- What stands for the other side's text ---- */

/* The text, which a NUL follows, with STACK_WITHHELD for each "placeholder-NAME". */
static stack__text without_placeholders(stack__arena *arena, stack__text text)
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
    return stack__arena_take(arena, &out);
}

static stack__text redacted(stack__comparison *self, stack__text text, stack__text_use use)
{
    if (!self->secrets.placeholder) {
        self->secrets.placeholder = STACK_WITHHELD;
        stack__comparison_add_secrets(&self->secrets, self);
        stack__redactor_sort(&self->secrets);
    }
    return stack__redactor_apply(&self->secrets, text, use);
}

/* Whether `text` is what is left of `other` once its secrets are taken out. */
static bool is_redaction_of(stack__comparison *self, stack__text text, stack__text other)
{
    stack__arena *arena = &self->reviewer->scratch;
    other = redacted(self, other, STACK__USE_PARAMETER);
    return stack__text_order(without_placeholders(arena, text),
                             without_placeholders(arena, other)) == 0;
}

static bool stands_for(stack__comparison *self, const stack_value *const values[2], size_t side,
                       bool needs_gap)
{
    stack__text text = stack__value_text(values[side]), other = stack__value_text(values[!side]);
    bool is_secret = stack_value_is_sensitive(values[STACK__OLD]) ||
                     stack_value_is_sensitive(values[STACK__NEW]);
    if (!values[side] && self->sides[side].omits_secrets)
        return is_secret ||
               (!needs_gap && redacted(self, other, STACK__USE_TEXT).data != other.data);
    if (!values[side] || !values[!side])
        return false;
    bool is_gap = has_gap(self, side, values[side]);
    if (self->is_fixture[side] && (is_gap || !needs_gap)) {
        if (is_secret && is_placeholder(text))
            return true;
        if (values[side] == member_of(self, side, "phone_home_url"))
            return true;
    }
    return is_gap && (text.length == 0 || is_redaction_of(self, text, other));
}

bool stack__differ_by_secret(stack__comparison *self, const stack_value *const values[2],
                             bool needs_gap)
{
    return stands_for(self, values, STACK__OLD, needs_gap) ||
           stands_for(self, values, STACK__NEW, needs_gap);
}
