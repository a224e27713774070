#include "stack/review/grants/holdings.h"

#include <stdlib.h>

/* A statement, and the wording that its rules share. That is made when the first needs it. */
typedef struct origin {
    const stack__source *source;
    const stack__statement *statement;
    stack__text negated[STACK__AXIS_CONDITION], conditions;
} origin;

typedef struct rule {
    origin *origin;
    uint32_t choices[STACK__AXIS_CONDITION];
} rule;

typedef struct rule_list {
    rule *items;
    size_t count;
} rule_list;

/* A Not element is one choice, and so is an element that is left out. */
static size_t choices_on(const stack__statement *statement, size_t axis)
{
    const stack__clause *clause = &statement->axes[axis];
    return clause->is_negated || clause->count == 0 ? 1 : clause->count;
}

static stack__clause clause_of(const rule *item, size_t axis)
{
    stack__clause clause = item->origin->statement->axes[axis];
    if (choices_on(item->origin->statement, axis) > 1) {
        clause.terms += item->choices[axis];
        clause.count = 1;
    }
    return clause;
}

static stack__statement statement_of(const rule *item)
{
    stack__statement statement = *item->origin->statement;
    for (size_t axis = 0; axis < STACK__AXIS_CONDITION; axis++)
        statement.axes[axis] = clause_of(item, axis);
    return statement;
}

/* ---- Listing ---- */

static int compare_axis(const rule *a, const rule *b, size_t axis)
{
    const stack__clause *x = &a->origin->statement->axes[axis],
                        *y = &b->origin->statement->axes[axis];
    if (x->is_negated != y->is_negated)
        return x->is_negated - y->is_negated;
    if (x->count == 0 || y->count == 0)
        return (x->count > 0) - (y->count > 0);
    if (x->is_negated)
        return stack__clause_order(x, y);
    return stack__glob_order(x->terms[a->choices[axis]].glob, y->terms[b->choices[axis]].glob);
}

static int compare_rules(const void *left, const void *right)
{
    const rule *a = left, *b = right;
    const stack__statement *x = a->origin->statement, *y = b->origin->statement;
    int order = (int)a->origin->source->kind - (int)b->origin->source->kind;
    if (order == 0)
        order = x->denies - y->denies;
    for (size_t axis = 0; order == 0 && axis < STACK__AXIS_CONDITION; axis++)
        order = compare_axis(a, b, axis);
    for (size_t i = 0; order == 0 && x != y && i < x->condition_count && i < y->condition_count;
         i++)
        order = stack__clause_order(&x->conditions[i], &y->conditions[i]);
    return order ? order
                 : (x->condition_count > y->condition_count) -
                       (x->condition_count < y->condition_count);
}

/* Without room for the rules, it only counts them. */
static void add_rules(stack__arena *arena, rule_list *rules, const stack__source *source,
                      const stack__statement *statement)
{
    size_t resources = choices_on(statement, STACK__AXIS_RESOURCE);
    size_t principals = choices_on(statement, STACK__AXIS_PRINCIPAL);
    size_t count = choices_on(statement, STACK__AXIS_ACTION) * resources * principals;
    if (!rules->items) {
        rules->count += count;
        return;
    }
    origin *from = stack__arena_alloc(arena, sizeof *from);
    if (!from)
        return;
    *from = (origin){.source = source, .statement = statement};
    for (size_t i = 0; i < count; i++)
        rules->items[rules->count++] =
            (rule){from,
                   {(uint32_t)(i / principals / resources), (uint32_t)(i / principals % resources),
                    (uint32_t)(i % principals)}};
}

static void add_side(stack__arena *arena, rule_list *rules, const stack__role_side *side)
{
    for (size_t i = 0; i < side->count; i++) {
        const stack__holding *holding = &side->holdings[i];
        for (size_t j = 0;
             holding->source->kind != STACK__SOURCE_MANAGED && j < holding->policy->count; j++)
            add_rules(arena, rules, holding->source, &holding->policy->statements[j]);
    }
}

static rule_list list_rules(stack__arena *arena, const stack__role_side *side)
{
    rule_list counted = {0};
    add_side(arena, &counted, side);
    rule_list rules = {stack__arena_array(arena, counted.count + 1, sizeof(rule)), 0};
    if (!rules.items)
        return rules;
    add_side(arena, &rules, side);
    qsort(rules.items, rules.count, sizeof(rule), compare_rules);
    return rules;
}

/* ---- Rows ---- */

/* The texts of one row. They are used again for the next. */
typedef struct row_text {
    stack__buffer whole, item, target, qualifier;
} row_text;

static stack__text text_of(const stack__buffer *buffer)
{
    return (stack__text){stack__buffer_text(buffer), buffer->length};
}

static void write_axis(stack__buffer *out, stack__role_pair *pair, size_t side, const rule *item,
                       size_t axis)
{
    stack__clause clause = clause_of(item, axis);
    if (!clause.is_negated) {
        stack__clause_write_brief(out, pair, side, &clause);
        return;
    }
    stack__text *shared = &item->origin->negated[axis];
    if (!shared->data) {
        stack__buffer text = {0};
        stack__clause_write_brief(&text, pair, side, &clause);
        *shared = stack__arena_take(&pair->reviewer->scratch, &text);
    }
    stack__buffer_append(out, shared->data, shared->length);
}

static void write_target_and_qualifier(row_text *text, stack__role_pair *pair, size_t side,
                                       const rule *item)
{
    origin *from = item->origin;
    if (from->source->is_sensitive) {
        stack__buffer_string(&text->target, STACK__HIDDEN);
        return;
    }
    if (from->source->kind == STACK__SOURCE_DOCUMENT)
        write_axis(&text->target, pair, side, item, STACK__AXIS_RESOURCE);
    if (from->statement->axes[STACK__AXIS_PRINCIPAL].count) {
        stack__buffer_string(&text->qualifier, " for ");
        write_axis(&text->qualifier, pair, side, item, STACK__AXIS_PRINCIPAL);
    }
    if (!from->conditions.data) {
        stack__buffer conditions = {0};
        stack__conditions_write_brief(&conditions, pair, side, from->statement);
        from->conditions = stack__arena_take(&pair->reviewer->scratch, &conditions);
    }
    stack__buffer_append(&text->qualifier, from->conditions.data, from->conditions.length);
}

static void add_statement_row(stack__role_pair *pair, size_t side, const rule *item, stack__row row,
                              row_text *text)
{
    const stack__source *source = item->origin->source;
    const stack__statement statement = statement_of(item);
    row.verbatim = stack__rule_write(&text->whole, &statement, source->is_sensitive);
    write_axis(&text->item, pair, side, item, STACK__AXIS_ACTION);
    write_target_and_qualifier(text, pair, side, item);
    row.wording = &(stack__wording){statement.denies ? "Deny " : "Allow ", text_of(&text->item),
                                    text_of(&text->target), text_of(&text->qualifier)};
    if (source->is_partial && strstr(stack__buffer_text(&text->whole), STACK__NOT_KNOWN)) {
        row.effect = STACK__EFFECT_CHANGED;
        row.example = (stack__example){0};
        row.remark = NULL;
    }
    stack__review_add_item(pair->reviewer, row, side, text_of(&text->whole));
}

static void add_row(stack__role_pair *pair, size_t side, const rule *item, const rule *twin,
                    row_text *text)
{
    const stack__source *source = item->origin->source;
    const stack__statement statement = statement_of(item);
    stack__row row = stack__verdict(pair, side, &statement, source->is_dormant);
    row.path = source->path;
    row.kind = "statement";
    if (source->kind == STACK__SOURCE_ACTIONS)
        row.kind = pair->kind == STACK__ROLE_AZURE_DATA ? "data permission" : "permission";
    if (twin && !row.remark)
        row.remark = side == STACK__NEW ? "no document overrides it any more"
                                        : "a document now overrides it";
    if (pair->hides_examples)
        row.example = (stack__example){0};
    if (source->kind == STACK__SOURCE_DOCUMENT || statement.condition_count) {
        add_statement_row(pair, side, item, row, text);
        return;
    }
    stack__text action = statement.axes[STACK__AXIS_ACTION].terms[0].text;
    row.is_item = true;
    row.verbatim = action.length;
    stack__review_add_item(pair->reviewer, row, side, action);
}

static void review_side(stack__role_pair *pair, size_t side, rule_list own, rule_list other)
{
    row_text text = {0};
    stack__buffer *const buffers[] = {&text.whole, &text.item, &text.target, &text.qualifier};
    size_t at = 0;
    for (size_t i = 0; i < own.count && !stack__review_has_failed(pair->reviewer); i++) {
        const rule *item = &own.items[i];
        int order = 1;
        while (at < other.count && (order = compare_rules(&other.items[at], item)) < 0)
            at++;
        const rule *twin = order == 0 ? &other.items[at] : NULL;
        bool is_only_awake_here =
            twin && twin->origin->source->is_dormant && !item->origin->source->is_dormant;
        if ((twin && !is_only_awake_here) || (i > 0 && compare_rules(item - 1, item) == 0))
            continue;
        add_row(pair, side, item, twin, &text);
        for (size_t j = 0; j < STACK__COUNT(buffers); j++) {
            pair->reviewer->scratch.failed |= buffers[j]->failed;
            stack__buffer_truncate(buffers[j], 0);
        }
    }
    for (size_t j = 0; j < STACK__COUNT(buffers); j++)
        stack__buffer_free(buffers[j]);
}

void stack__review_rules(stack__role_pair *pair)
{
    stack__arena *arena = &pair->reviewer->scratch;
    const rule_list rules[2] = {list_rules(arena, &pair->sides[STACK__OLD]),
                                list_rules(arena, &pair->sides[STACK__NEW])};
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        review_side(pair, side, rules[side], rules[!side]);
}
