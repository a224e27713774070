/* The fields that are compared as plain data. */
#include "stack/review/configs/comparison.h"
#include "util/base/path.h"

#include <inttypes.h>
#include <stdlib.h>

static const char feeds_template[] = "it feeds a template, which can make any role";

static void compare(stack__comparison *self, const stack__field_pair *pair, stack__setting how);

/* ---- Rows ---- */

static stack__row row_for(stack__setting how)
{
    stack__row row = {.section = how.section, .effect = STACK__EFFECT_SAME, .kind = how.kind};
    if (how.stake && how.is_excused) {
        row.remark = "ignored";
    } else if (how.stake) {
        row.effect = STACK__EFFECT_CHANGED;
        row.remark = how.stake;
        row.is_within_ceiling = !how.is_url;
    }
    return row;
}

static stack__text scalar_text(stack__comparison *self, const stack_value *value)
{
    if (stack_value_kind(value) == STACK_KIND_STRING)
        return stack__value_text(value);
    if (!value)
        return (stack__text){0};
    const char *text = stack_value_bool(value) ? "true" : "false";
    if (stack_value_kind(value) == STACK_KIND_INTEGER)
        text = stack__review_format(self->reviewer, "%" PRId64, stack_value_integer(value));
    return stack__text_from(text);
}

static void compare_scalars(stack__comparison *self, const stack__field_pair *pair,
                            stack__setting how)
{
    stack__reviewer *reviewer = self->reviewer;
    const stack_value *before = pair->values[STACK__OLD], *after = pair->values[STACK__NEW];
    bool is_text = stack_field_kind(pair->field) == STACK_KIND_STRING;
    /* A module with a bare name is part of the vendor's own. */
    how.is_url |= stack__field_is_named(pair->field, "module") &&
                  strpbrk(stack__value_text(after).data, "/:");
    if (reviewer->is_listing && !how.is_url)
        return;
    if (is_text && stack__differ_by_secret(self, pair->values, how.stake != NULL)) {
        self->uncompared++;
        return;
    }
    stack__row row = row_for(how);
    row.action = !before ? "added" : !after ? "removed" : "changed";
    if (reviewer->ceiling)
        row.is_within_ceiling = stack__ceiling_allows_url(reviewer, stack__value_text(after));
    if (is_text &&
        (how.is_hidden || stack_value_is_sensitive(before) || stack_value_is_sensitive(after))) {
        row.remark =
            row.remark ? stack__review_format(reviewer, "not shown; %s", row.remark) : "not shown";
    } else {
        row.before = scalar_text(self, before);
        row.after = scalar_text(self, after);
    }
    stack__review_add(reviewer, row);
}

/* ---- Collections ---- */

static void compare_sets(stack__comparison *self, const stack__field_pair *pair, stack__setting how)
{
    stack__arena *arena = &self->reviewer->scratch;
    const stack__texts items[2] = {stack__value_strings(arena, pair->values[STACK__OLD]),
                                   stack__value_strings(arena, pair->values[STACK__NEW])};
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        for (size_t i = 0; i < items[side].count; i++)
            if (!stack__texts_have(items[!side], items[side].items[i]))
                stack__review_add_item(self->reviewer, row_for(how), side,
                                       how.is_hidden ? (stack__text){0} : items[side].items[i]);
}

typedef struct named_item {
    stack__text name;
    size_t position;
} named_item;

static int compare_named(const void *left, const void *right)
{
    const named_item *a = left, *b = right;
    int order = stack__text_order(a->name, b->name);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static named_item *sort_by_name(stack__comparison *self, const stack_value *list)
{
    size_t count = stack_value_count(list);
    named_item *items = stack__arena_array(&self->reviewer->scratch, count + 1, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] =
            (named_item){stack__value_text(stack_value_get(stack_value_at(list, i), "name")), i};
    if (items)
        qsort(items, count, sizeof *items, compare_named);
    return items;
}

/* The vendor names what lies below a field, so there only a whole path is a key to ignore. */
static bool ignores_path_in_hand(const stack__comparison *self)
{
    return stack__review_ignores(self->reviewer, "", stack__buffer_text(&self->reviewer->path));
}

static void compare_item(stack__comparison *self, named_item item, const stack__field_pair *pair,
                         stack__setting how)
{
    if (stack__value_order(pair->values[STACK__OLD], pair->values[STACK__NEW]) == 0)
        return;
    size_t parent_length = self->reviewer->path.length;
    if (item.name.length)
        stack__path_enter(self, item.name);
    else
        stack__path_index(&self->reviewer->path, item.position);
    if (!pair->values[STACK__NEW])
        how.stake = NULL;
    compare(self, pair, how);
    stack__path_leave(self, parent_length);
}

/* Items go together by their `name`, and else by their place. */
static void compare_lists(stack__comparison *self, const stack__field_pair *pair,
                          stack__setting how)
{
    const stack_value *const *lists = pair->values;
    const named_item *old = sort_by_name(self, lists[STACK__OLD]);
    const named_item *fresh = sort_by_name(self, lists[STACK__NEW]);
    size_t old_count = stack_value_count(lists[STACK__OLD]);
    size_t fresh_count = stack_value_count(lists[STACK__NEW]);
    for (size_t i = 0, j = 0; old && fresh && (i < old_count || j < fresh_count);) {
        int order = i < old_count ? -1 : 1;
        if (i < old_count && j < fresh_count)
            order = stack__text_order(old[i].name, fresh[j].name);
        named_item item = order < 0 ? old[i] : fresh[j];
        stack__field_pair element = {stack_field_element(pair->field), {NULL, NULL}};
        if (order <= 0)
            element.values[STACK__OLD] = stack_value_at(lists[STACK__OLD], old[i++].position);
        if (order >= 0)
            element.values[STACK__NEW] = stack_value_at(lists[STACK__NEW], fresh[j++].position);
        compare_item(self, item, &element, how);
    }
}

static void compare_maps(stack__comparison *self, const stack__field_pair *pair, stack__setting how)
{
    const stack_field *element = stack_field_element(pair->field);
    bool are_inputs = stack__field_is_named(pair->field, "install_inputs");
    for (stack__map_walk entry = {0}; stack__map_walk_next(&entry, pair->values);) {
        const stack_value *before = entry.values[STACK__OLD], *after = entry.values[STACK__NEW];
        if (stack__value_order(before, after) == 0)
            continue;
        size_t parent_length = stack__path_enter(self, entry.key);
        stack__setting own = how;
        if (are_inputs && stack__texts_have(self->fed_inputs, entry.key)) {
            own.stake = feeds_template;
            own.is_excused |= stack__review_ignores(self->reviewer, "", entry.key.data);
        }
        if (stack_field_element(element) && stack__value_is_empty(before) &&
            stack__value_is_empty(after))
            stack__review_add_item(self->reviewer, row_for(own), after ? STACK__NEW : STACK__OLD,
                                   (stack__text){0});
        else
            compare(self, &(stack__field_pair){element, {before, after}}, own);
        stack__path_leave(self, parent_length);
    }
}

static void compare_objects(stack__comparison *self, const stack__field_pair *pair,
                            stack__setting how)
{
    bool had = stack_value_count(pair->values[STACK__OLD]) > 0;
    bool has = stack_value_count(pair->values[STACK__NEW]) > 0;
    if (had != has) {
        stack__review_add_item(self->reviewer, row_for(how), has ? STACK__NEW : STACK__OLD,
                               (stack__text){0});
        if (!has || how.is_hidden)
            return;
    }
    stack__field_pair member;
    for (size_t index = 0; stack__next_member(&member, &index, pair);) {
        size_t parent_length =
            stack__path_enter(self, stack__text_from(stack_field_name(member.field)));
        compare(self, &member, how);
        stack__path_leave(self, parent_length);
    }
}

static void compare(stack__comparison *self, const stack__field_pair *pair, stack__setting how)
{
    const stack_field *element = stack_field_element(pair->field);
    how.is_hidden |= stack_field_is_sensitive(pair->field);
    if (how.stake)
        how.is_excused |= ignores_path_in_hand(self);
    if (stack_field_kind(pair->field) == STACK_KIND_OBJECT)
        compare_objects(self, pair, how);
    else if (stack_field_kind(pair->field) == STACK_KIND_MAP)
        compare_maps(self, pair, how);
    else if (stack_field_kind(element) == STACK_KIND_STRING)
        compare_sets(self, pair, how);
    else if (element)
        compare_lists(self, pair, how);
    else
        compare_scalars(self, pair, how);
}

void stack__compare_setting(stack__comparison *self, const stack__field_pair *pair)
{
    stack__setting how = stack__setting_for(pair->field);
    /* A control plane may issue a new token for every read. */
    if (stack__field_is_named(pair->field, "runner_api_token") ||
        (self->reviewer->is_listing && !how.stake))
        return;
    /* Any other URL that is emptied falls back on one of the module's own. */
    const stack_value *after = pair->values[STACK__NEW];
    if (how.section != STACK__SECTION_ACCESS &&
        (!after || (stack__field_is_named(pair->field, "custom_stacks_template_url") &&
                    stack__value_is_empty(after))))
        how.stake = NULL;
    size_t parent_length = stack__path_enter(self, stack__text_from(stack_field_name(pair->field)));
    how.is_excused =
        stack__review_ignores(self->reviewer, stack__buffer_text(&self->reviewer->path), NULL);
    compare(self, pair, how);
    stack__path_leave(self, parent_length);
    stack__review_wipe_scratch(self->reviewer);
}
