/* What comes of a statement that only one side has.
 *
 * An Allow matters if it takes a request that neither the other side allows nor its own side
 * denies. A Deny matters if it takes one that the other side does not deny, even where the role
 * allows nothing, since it also blocks what a resource's own policy allows. Every request that the
 * two sides treat differently is in such a statement, so no gain is missed. */
#include "stack/review/grants/holdings.h"

#include <stdlib.h>

static const char undecided[] = "it cannot be decided";

typedef struct finding {
    stack__answer answer;
    bool is_risky; /* The request's action leads to more privilege. */
    stack__iam_request request;
} finding;

/* `also` may be NULL. */
static finding find(stack__role_pair *pair, const stack__statement *statement,
                    const stack__statement *also, stack__index_list outside)
{
    finding found = {0};
    const stack__query query = {{statement, also}, outside.items, outside.count};
    found.answer = stack__request_find(&pair->reviewer->iam, &found.request, &query);
    return found;
}

static bool names_action(const stack__statement *statement, const stack__term *action)
{
    const stack__clause *actions = &statement->axes[STACK__AXIS_ACTION];
    size_t steps = SIZE_MAX, i = 0;
    while (i < actions->count && !stack__glob_covers(actions->terms[i].glob, action->glob, &steps))
        i++;
    return (i < actions->count) != actions->is_negated;
}

/* The same, but a risky action makes the better example. */
static finding find_worst(stack__role_pair *pair, const stack__statement *statement,
                          const stack__statement *also, stack__index_list outside)
{
    finding found = find(pair, statement, also, outside);
    if (found.answer == STACK__ANSWER_NONE || pair->kind == STACK__ROLE_AWS_TRUST)
        return found;
    bool has_searched = false;
    const stack__term *action = stack__risky_actions(pair->reviewer, pair->kind != STACK__ROLE_AWS);
    for (; action && action->text.data; action++) {
        if (!names_action(statement, action))
            continue;
        stack__statement narrowed = *statement;
        stack__clause *actions = &narrowed.axes[STACK__AXIS_ACTION];
        actions->terms = action;
        actions->count = 1;
        actions->is_negated = false;
        finding risky = find(pair, &narrowed, also, outside);
        risky.is_risky = has_searched = true;
        if (risky.answer == STACK__ANSWER_FOUND)
            return risky;
    }
    /* A request lasts only until the next search. */
    return has_searched ? find(pair, statement, also, outside) : found;
}

static int compare_parts(const void *left, const void *right)
{
    const stack__request_part *a = left, *b = right;
    return stack__dimension_order(a->dimension, b->dimension);
}

static stack__example keep_example(stack__role_pair *pair, stack__iam_request request)
{
    stack__arena *arena = &pair->reviewer->review->arena;
    size_t count = 0;
    for (size_t i = 0; i < request.count; i++)
        count += request.parts[i].sample.count;
    qsort(request.parts, request.count, sizeof *request.parts, compare_parts);
    stack__example example = {stack__arena_array(arena, count, sizeof *example.parts), 0};
    for (size_t i = 0; example.parts && i < request.count; i++) {
        stack__dimension dimension = request.parts[i].dimension;
        stack__buffer text = {0};
        stack__buffer_append(&text, dimension.key.data, dimension.key.length);
        dimension.key = stack__arena_take(arena, &text);
        for (size_t j = 0; j < request.parts[i].sample.count; j++) {
            stack__glob_write(&text, request.parts[i].sample.items[j]);
            example.parts[example.count++] =
                (stack__example_part){dimension, stack__arena_take(arena, &text)};
        }
    }
    return example;
}

/* ---- Risk ---- */

static bool takes_everything(const stack__clause *clause)
{
    for (size_t i = 0; !clause->is_negated && i < clause->count; i++)
        if (stack__glob_is_everything(clause->terms[i].glob))
            return true;
    return clause->type == STACK__CLAUSE_SILENT;
}

static bool is_service(const stack__term *principal)
{
    return principal->text.length > strlen("Service:") &&
           memcmp(principal->text.data, "Service:", strlen("Service:")) == 0;
}

static stack__risk risk_of(const stack__role_pair *pair, const stack__statement *statement,
                           const finding *found)
{
    const stack__clause *principals = &statement->axes[STACK__AXIS_PRINCIPAL];
    for (size_t i = 0; i < principals->count; i++)
        if (principals->is_negated || !is_service(&principals->terms[i]))
            return STACK__RISK_OUTSIDE_PRINCIPAL;
    bool has_exceptions = pair->kind == STACK__ROLE_AZURE && statement->condition_count;
    bool may_rule = pair->kind == STACK__ROLE_AWS || pair->kind == STACK__ROLE_AZURE;
    if (may_rule && !statement->denies && !has_exceptions &&
        takes_everything(&statement->axes[STACK__AXIS_ACTION]) &&
        takes_everything(&statement->axes[STACK__AXIS_RESOURCE]))
        return STACK__RISK_ADMINISTRATOR;
    return found->is_risky ? STACK__RISK_ESCALATION : STACK__RISK_NONE;
}

/* ---- The ceiling ---- */

/* A service acts for the account's own resources, so it needs no entry. */
static bool trusts_only_listed(stack__role_pair *pair, const stack__statement *statement)
{
    const stack__clause *principals = &statement->axes[STACK__AXIS_PRINCIPAL];
    for (size_t i = 0; i < principals->count; i++)
        if (!is_service(&principals->terms[i]) &&
            !stack__ceiling_trusts(pair->reviewer, &principals->terms[i]))
            return false;
    return principals->count && !principals->is_negated;
}

/* A request that the ceiling does not allow, or denies. */
static finding find_excess(stack__role_pair *pair, const stack__statement *statement,
                           bool is_dormant)
{
    finding found =
        find_worst(pair, statement, NULL, is_dormant ? pair->ceiling_allows : pair->covers_ceiling);
    stack__index_list denied = is_dormant ? (stack__index_list){0} : pair->sides[STACK__NEW].denies;
    for (size_t i = 0; i < pair->ceiling->count && found.answer != STACK__ANSWER_FOUND; i++) {
        if (!pair->ceiling->statements[i].denies)
            continue;
        finding other = find_worst(pair, statement, &pair->ceiling->statements[i], denied);
        if (other.answer != STACK__ANSWER_NONE)
            found = other;
    }
    return found;
}

static void put_to_ceiling(stack__role_pair *pair, stack__row *row,
                           const stack__statement *statement, bool is_dormant)
{
    if (pair->kind == STACK__ROLE_AWS_TRUST) {
        row->is_within_ceiling = trusts_only_listed(pair, statement);
        return;
    }
    finding excess = find_excess(pair, statement, is_dormant);
    row->is_within_ceiling = excess.answer == STACK__ANSWER_NONE;
    if (excess.answer == STACK__ANSWER_FOUND) {
        row->example = keep_example(pair, excess.request);
        row->remark = NULL;
    } else if (excess.answer == STACK__ANSWER_UNSURE) {
        row->example = (stack__example){0};
        row->remark = undecided;
    }
}

/* ---- The whole ---- */

/* For a Deny that has gone, the best example is a request that the new side itself allows. */
static void show_what_is_let_through(stack__role_pair *pair, stack__row *row,
                                     const stack__statement *deny)
{
    const stack__role_side *side = &pair->sides[STACK__NEW];
    for (size_t i = 0; i < side->count; i++) {
        const stack__policy *policy = side->holdings[i].policy;
        if (!policy || side->holdings[i].source->is_dormant)
            continue;
        for (size_t j = 0; j < policy->count && pair->reviewer->iam.steps; j++) {
            if (policy->statements[j].denies)
                continue;
            finding found = find_worst(pair, deny, &policy->statements[j], side->denies);
            if (found.answer == STACK__ANSWER_FOUND) {
                row->example = keep_example(pair, found.request);
                return;
            }
        }
    }
    row->remark = "it also blocked what other policies allow";
}

static const char *why_it_is_the_same(stack__role_pair *pair, size_t side,
                                      const stack__statement *statement, bool is_dormant)
{
    bool is_new = side == STACK__NEW;
    if (statement->denies)
        return is_new ? "already denied" : "still denied";
    bool needs_deny =
        !is_dormant && pair->sides[side].denies.count &&
        find(pair, statement, NULL, pair->sides[!side].allows).answer != STACK__ANSWER_NONE;
    if (needs_deny)
        return is_new ? "a Deny blocks it" : "a Deny blocked it";
    return is_new ? "already allowed" : "still allowed";
}

stack__row stack__verdict(stack__role_pair *pair, size_t side, const stack__statement *statement,
                          bool is_dormant)
{
    stack__index_list outside = pair->sides[side].covers_allow;
    if (statement->denies)
        outside = pair->sides[!side].denies;
    else if (is_dormant)
        outside = pair->sides[side].covers_dormant;
    bool widens =
        (side == STACK__NEW && !statement->denies) || (side == STACK__OLD && statement->denies);
    finding found =
        widens ? find_worst(pair, statement, NULL, outside) : find(pair, statement, NULL, outside);
    if (found.answer == STACK__ANSWER_NONE)
        return (stack__row){.effect = STACK__EFFECT_SAME,
                            .remark = why_it_is_the_same(pair, side, statement, is_dormant)};
    if (!widens)
        return (stack__row){.effect = STACK__EFFECT_LOST};

    stack__row row = {.risk = risk_of(pair, statement, &found), .remark = undecided};
    if (found.answer == STACK__ANSWER_FOUND) {
        row.effect = STACK__EFFECT_GAINED;
        row.remark = NULL;
        row.example = keep_example(pair, found.request);
        if (statement->denies)
            show_what_is_let_through(pair, &row, statement);
    }
    if (pair->ceiling)
        put_to_ceiling(pair, &row, statement, is_dormant);
    return row;
}
