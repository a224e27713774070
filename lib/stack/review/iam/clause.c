#include "stack/review/iam/clause.h"

int stack__dimension_order(stack__dimension a, stack__dimension b)
{
    if (a.axis != b.axis)
        return a.axis < b.axis ? -1 : 1;
    for (size_t i = 0; i < a.key.length && i < b.key.length; i++) {
        int order = stack__ascii_lower(a.key.data[i]) - stack__ascii_lower(b.key.data[i]);
        if (order)
            return order;
    }
    return (a.key.length > b.key.length) - (a.key.length < b.key.length);
}

int stack__clause_order(const stack__clause *a, const stack__clause *b)
{
    int order = stack__dimension_order(a->dimension, b->dimension);
    if (order == 0)
        order = stack__text_order(a->test, b->test);
    if (order == 0)
        order = a->is_negated - b->is_negated;
    for (size_t i = 0; order == 0 && a->terms != b->terms && i < a->count && i < b->count; i++)
        order = stack__glob_order(a->terms[i].glob, b->terms[i].glob);
    return order ? order : (a->count > b->count) - (a->count < b->count);
}

/* ---- Testing ---- */

static bool matches(stack__iam *iam, const stack__clause *clause, stack__glob value)
{
    if (clause->type != STACK__CLAUSE_TEXT)
        return stack__range_matches(iam, clause, value);
    for (size_t i = 0; i < clause->count; i++)
        if (stack__glob_covers(clause->terms[i].glob, value, &iam->steps))
            return true;
    return false;
}

static bool tests_only_presence(const stack__clause *clause)
{
    return clause->type == STACK__CLAUSE_NULL || clause->type == STACK__CLAUSE_SILENT;
}

static bool presence_holds(const stack__clause *clause, bool is_absent)
{
    if (clause->type == STACK__CLAUSE_SILENT)
        return is_absent;
    for (size_t i = 0; i < clause->count; i++)
        if ((stack__ascii_lower(clause->terms[i].text.data[0]) == 't') == is_absent)
            return true;
    return false;
}

static bool holds_if_absent(const stack__clause *clause)
{
    if (tests_only_presence(clause))
        return presence_holds(clause, true);
    if (clause->dimension.axis != STACK__AXIS_CONDITION)
        return false;
    if (clause->if_exists || clause->quantifier == STACK__FOR_ALL_VALUES)
        return true;
    return clause->quantifier == STACK__FOR_ONE_VALUE && clause->is_negated;
}

static bool holds_if_present(stack__iam *iam, const stack__clause *clause, stack__sample sample)
{
    if (tests_only_presence(clause))
        return presence_holds(clause, false);
    size_t passed = 0;
    for (size_t i = 0; i < sample.count; i++)
        passed += matches(iam, clause, sample.items[i]) != clause->is_negated;
    return clause->quantifier == STACK__FOR_ANY_VALUE ? passed > 0 : passed == sample.count;
}

static bool needs_one_value(const stack__clause *clause)
{
    return clause->quantifier == STACK__FOR_ONE_VALUE && !tests_only_presence(clause);
}

stack__answer stack__clause_test(stack__iam *iam, const stack__clause *clause, stack__sample sample)
{
    /* AWS does not say what a plain operator makes of several values. */
    if (sample.is_unsure || clause->type == STACK__CLAUSE_OPAQUE ||
        (sample.count > 1 && needs_one_value(clause)))
        return STACK__ANSWER_UNSURE;
    /* A value that only had to be present is mere text, and a real one would have the type. */
    bool is_typed = clause->type != STACK__CLAUSE_TEXT && !tests_only_presence(clause);
    for (size_t i = 0; is_typed && i < sample.count; i++)
        if (!stack__range_has_type(clause->type, sample.items[i]))
            return STACK__ANSWER_UNSURE;
    bool holds = sample.count ? holds_if_present(iam, clause, sample) : holds_if_absent(clause);
    if (!stack__budget_spend(&iam->steps, 1))
        return STACK__ANSWER_UNSURE;
    return holds ? STACK__ANSWER_FOUND : STACK__ANSWER_NONE;
}

/* ---- Finding one value ----
 * Here a demand says whether the clause's terms must match, whatever its negation. */

static stack__answer find_text(stack__iam *iam, stack__glob *found, const stack__demand *demands,
                               size_t count)
{
    stack__glob_demand *lists = stack__iam_array(iam, count, sizeof *lists);
    if (!lists)
        return STACK__ANSWER_UNSURE;
    size_t listed = 0;
    for (size_t i = 0; i < count; i++) {
        const stack__clause *clause = demands[i].clause;
        if (clause->type == STACK__CLAUSE_TEXT)
            lists[listed++] = (stack__glob_demand){clause->terms, clause->count, demands[i].holds};
    }
    return stack__glob_find(iam, found, lists, listed);
}

static bool value_meets(stack__iam *iam, stack__glob value, const stack__demand *demands,
                        size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (matches(iam, demands[i].clause, value) != demands[i].holds)
            return false;
    return true;
}

/* Operators of several types may test one key. Each type can prove that there is no value. */
static stack__answer find_value(stack__iam *iam, stack__glob *found, const stack__demand *demands,
                                size_t count)
{
    unsigned types = count ? 0 : 1U << STACK__CLAUSE_TEXT;
    for (size_t i = 0; i < count; i++)
        types |= 1U << demands[i].clause->type;
    for (stack__clause_type type = STACK__CLAUSE_TEXT; type <= STACK__CLAUSE_ADDRESS; type++) {
        if (!(types & 1U << type))
            continue;
        stack__answer answer = type == STACK__CLAUSE_TEXT
                                   ? find_text(iam, found, demands, count)
                                   : stack__range_find(iam, found, type, demands, count);
        if (answer == STACK__ANSWER_NONE || types == 1U << type)
            return answer;
        if (answer == STACK__ANSWER_FOUND && value_meets(iam, *found, demands, count))
            return answer;
    }
    return STACK__ANSWER_UNSURE;
}

/* ---- Finding a sample ---- */

static stack__demand on_terms(stack__demand demand)
{
    return (stack__demand){demand.clause, demand.holds != demand.clause->is_negated};
}

static bool tests_values(const stack__clause *clause)
{
    return clause->type != STACK__CLAUSE_OPAQUE && !tests_only_presence(clause);
}

/* Whether every value must meet it, and not only one. */
static bool binds_all(stack__demand demand)
{
    return demand.clause->quantifier ==
           (demand.holds ? STACK__FOR_ALL_VALUES : STACK__FOR_ANY_VALUE);
}

/* One value for each demand that needs only one, each within the demands that bind all. */
static stack__answer find_several(stack__iam *iam, stack__sample *found,
                                  const stack__demand *demands, size_t count)
{
    stack__demand *parts = stack__iam_array(iam, count + 1, sizeof *parts);
    stack__glob *items = stack__iam_array(iam, count, sizeof *items);
    if (!parts || !items)
        return STACK__ANSWER_UNSURE;
    stack__answer outcome = STACK__ANSWER_FOUND;
    size_t binding = 0, item_count = 0;
    for (size_t i = 0; i < count; i++)
        if (tests_values(demands[i].clause) && binds_all(demands[i]))
            parts[binding++] = on_terms(demands[i]);
    for (size_t i = 0; i < count; i++) {
        if (!tests_values(demands[i].clause) || binds_all(demands[i]))
            continue;
        parts[binding] = on_terms(demands[i]);
        /* Whatever a plain operator makes of several values, a match needs one that matches. */
        if (needs_one_value(demands[i].clause)) {
            outcome = STACK__ANSWER_UNSURE;
            if (!parts[binding].holds)
                continue;
        }
        stack__answer answer = find_value(iam, &items[item_count++], parts, binding + 1);
        if (answer == STACK__ANSWER_NONE)
            return answer;
        if (answer == STACK__ANSWER_UNSURE)
            outcome = answer;
    }
    *found = (stack__sample){items, item_count, false};
    /* If no demand calls for a value of its own, the search for a single one had the answer. */
    if (item_count == 0 && outcome == STACK__ANSWER_FOUND)
        return STACK__ANSWER_NONE;
    return outcome;
}

static stack__answer find_present(stack__iam *iam, stack__sample *found,
                                  const stack__demand *demands, size_t count)
{
    stack__demand *parts = stack__iam_array(iam, count, sizeof *parts);
    stack__glob *item = stack__iam_array(iam, 1, sizeof *item);
    if (!parts || !item)
        return STACK__ANSWER_UNSURE;
    size_t part_count = 0;
    bool may_be_several = false;
    for (size_t i = 0; i < count; i++) {
        const stack__clause *clause = demands[i].clause;
        if (tests_only_presence(clause) && presence_holds(clause, false) != demands[i].holds)
            return STACK__ANSWER_NONE;
        if (tests_values(clause))
            parts[part_count++] = on_terms(demands[i]);
        may_be_several |= clause->quantifier != STACK__FOR_ONE_VALUE;
    }
    stack__answer answer = find_value(iam, item, parts, part_count);
    *found = (stack__sample){item, 1, false};
    if (answer == STACK__ANSWER_NONE && may_be_several)
        return find_several(iam, found, demands, count);
    return answer;
}

static bool contradict(stack__iam *iam, const stack__demand *demands, size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i && stack__budget_spend(&iam->steps, 1); j++)
            if (demands[i].holds != demands[j].holds &&
                stack__clause_order(demands[i].clause, demands[j].clause) == 0)
                return true;
    return false;
}

stack__answer stack__sample_find(stack__iam *iam, stack__sample *found,
                                 const stack__demand *demands, size_t count)
{
    *found = (stack__sample){0};
    if (contradict(iam, demands, count))
        return STACK__ANSWER_NONE;
    bool may_be_absent = true, has_opaque = false;
    for (size_t i = 0; i < count; i++) {
        if (demands[i].clause->type == STACK__CLAUSE_OPAQUE)
            has_opaque = true;
        else
            may_be_absent &= holds_if_absent(demands[i].clause) == demands[i].holds;
    }
    stack__answer answer =
        may_be_absent ? STACK__ANSWER_FOUND : find_present(iam, found, demands, count);
    if (iam->steps == 0 || (answer == STACK__ANSWER_FOUND && has_opaque))
        answer = STACK__ANSWER_UNSURE;
    if (answer == STACK__ANSWER_UNSURE)
        *found = (stack__sample){.is_unsure = true};
    return answer;
}
