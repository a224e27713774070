/* Putting together the rows that differ only in their action and resource. */
#include "stack/review/output/lines.h"

#include <stdlib.h>

static int order_of(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int order_of_words(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

static stack__wording wording_of(const stack__row *row)
{
    if (row->wording)
        return *row->wording;
    return (stack__wording){"", row->after.data ? row->after : row->before, {"", 0}, {"", 0}};
}

static int compare_places(const stack__row *a, const stack__row *b)
{
    int order = order_of(!stack__row_is_access(a), !stack__row_is_access(b));
    if (order == 0)
        order = order_of(stack__row_has_own_heading(a), stack__row_has_own_heading(b));
    if (order || !stack__row_has_own_heading(a))
        return order;
    return order_of_words(stack__row_place(a), stack__row_place(b));
}

/* 0 for rows that may share a line. */
static int compare_kinds(const stack__row *a, const stack__row *b)
{
    bool a_joins = a->is_item || a->wording, b_joins = b->is_item || b->wording;
    int order = compare_places(a, b);
    if (order == 0)
        order = order_of(a_joins, b_joins);
    if (order == 0 && !a_joins)
        return order_of(a->position, b->position);
    if (order == 0)
        order = order_of(a->effect, b->effect);
    if (order == 0)
        order = order_of(a->risk, b->risk);
    const char *const words[][2] = {{a->kind, b->kind},
                                    {a->action, b->action},
                                    {a->remark, b->remark},
                                    {wording_of(a).verb, wording_of(b).verb}};
    for (size_t i = 0; order == 0 && i < STACK__COUNT(words); i++)
        order = order_of_words(words[i][0], words[i][1]);
    return order ? order : stack__text_order(wording_of(a).qualifier, wording_of(b).qualifier);
}

static int compare_items(const stack__row *a, const stack__row *b)
{
    int order = compare_kinds(a, b);
    return order || a == b ? order : stack__text_order(wording_of(a).item, wording_of(b).item);
}

static int compare_rows(const void *left, const void *right)
{
    const stack__row *a = *(const stack__row *const *)left, *b = *(const stack__row *const *)right;
    int order = compare_items(a, b);
    if (order == 0)
        order = stack__text_order(wording_of(a).target, wording_of(b).target);
    return order ? order : order_of(a->position, b->position);
}

static int compare_targets(const stack__row_run *a, const stack__row_run *b)
{
    int order = compare_kinds(a->rows[0], b->rows[0]);
    if (order == 0)
        order = order_of(a->count, b->count);
    for (size_t i = 0; order == 0 && i < a->count; i++)
        order = stack__text_order(wording_of(a->rows[i]).target, wording_of(b->rows[i]).target);
    return order;
}

static int compare_runs(const void *left, const void *right)
{
    const stack__row_run *a = left, *b = right;
    int order = compare_targets(a, b);
    return order ? order : order_of(a->rows[0]->position, b->rows[0]->position);
}

/* What needs approval comes first, and of that the greatest risk. */
static int compare_weights(const stack__row *a, const stack__row *b)
{
    int order = order_of(!stack__effect_needs_approval(a->effect),
                         !stack__effect_needs_approval(b->effect));
    if (order == 0 && stack__row_is_access(a) && stack__row_is_access(b))
        order = order_of(b->risk, a->risk);
    if (order == 0)
        order = order_of(a->effect, b->effect);
    if (order == 0)
        order = order_of(a->section, b->section);
    return order ? order : order_of(a->position, b->position);
}

static int compare_groups(const void *left, const void *right)
{
    const stack__row_group *a = left, *b = right;
    int order = order_of(!stack__row_is_access(a->first), !stack__row_is_access(b->first));
    if (order == 0)
        order = compare_weights(a->worst_of_role, b->worst_of_role);
    if (order == 0)
        order = order_of(b->first->is_whole_role, a->first->is_whole_role);
    return order ? order : compare_weights(a->first, b->first);
}

/* The groups of one role stand together. */
static void find_worst_of_roles(stack__row_groups groups)
{
    for (size_t start = 0, end = 0; start < groups.count; start = end) {
        const stack__row *worst = groups.items[start].first;
        for (; end < groups.count && compare_places(worst, groups.items[end].first) == 0; end++)
            if (compare_weights(groups.items[end].first, worst) < 0)
                worst = groups.items[end].first;
        for (size_t i = start; i < end; i++)
            groups.items[i].worst_of_role = worst;
    }
}

stack__row_groups stack__review_group(stack__arena *arena, const stack_review *review)
{
    size_t count = stack_review_count(review), run_count = 0;
    const stack__row **rows = stack__arena_array(arena, count + 1, sizeof *rows);
    stack__row_run *runs = stack__arena_array(arena, count + 1, sizeof *runs);
    stack__row_groups groups = {stack__arena_array(arena, count + 1, sizeof *groups.items), 0};
    if (!rows || !runs || !groups.items)
        return groups;

    for (size_t i = 0; i < count; i++)
        rows[i] = &stack__review_rows(review)[i];
    qsort(rows, count, sizeof *rows, compare_rows);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_items(rows[i - 1], rows[i]) != 0)
            runs[run_count++].rows = &rows[i];
        runs[run_count - 1].count++;
    }
    qsort(runs, run_count, sizeof *runs, compare_runs);
    for (size_t i = 0; i < run_count; i++) {
        if (i == 0 || compare_targets(&runs[i - 1], &runs[i]) != 0)
            groups.items[groups.count++] =
                (stack__row_group){.first = runs[i].rows[0], .runs = &runs[i]};
        groups.items[groups.count - 1].count++;
    }
    find_worst_of_roles(groups);
    qsort(groups.items, groups.count, sizeof *groups.items, compare_groups);
    return groups;
}
