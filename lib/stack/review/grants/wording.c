/* Rules in words: whole for a program, and brief for a person. */
#include "stack/review/grants/holdings.h"

enum {
    LONG_LIST = 6 /* From here on, only what differs is shown. */
};

/* In quotes unless it is one plain word, so that no name can pass for more of the sentence. */
static void write_term(stack__buffer *out, stack__text text)
{
    bool is_plain = text.length > 0;
    for (size_t i = 0; i < text.length; i++)
        is_plain &= text.data[i] > ' ' && text.data[i] <= '~' && text.data[i] != '"';
    if (is_plain)
        stack__buffer_append(out, text.data, text.length);
    else
        stack__json_write_string(out, text.data, text.length);
}

static void write_terms(stack__buffer *out, const stack__clause *clause)
{
    for (size_t i = 0; i < clause->count; i++) {
        stack__buffer_string(out, i ? ", " : "");
        write_term(out, clause->terms[i].text);
    }
}

static bool is_exception(const stack__clause *condition)
{
    return condition->dimension.axis == STACK__AXIS_ACTION;
}

static void write_axis(stack__buffer *out, const char *joint, const stack__clause *clause)
{
    if (clause->count == 0)
        return;
    stack__buffer_string(out, joint);
    stack__buffer_string(out, clause->is_negated ? "all but " : "");
    write_terms(out, clause);
}

size_t stack__rule_write(stack__buffer *out, const stack__statement *rule, bool is_sensitive)
{
    write_axis(out, rule->denies ? "Deny " : "Allow ", &rule->axes[STACK__AXIS_ACTION]);
    size_t length = out->length;
    if (is_sensitive) {
        stack__buffer_string(out, " on " STACK__HIDDEN);
        return length;
    }
    write_axis(out, " on ", &rule->axes[STACK__AXIS_RESOURCE]);
    write_axis(out, " for ", &rule->axes[STACK__AXIS_PRINCIPAL]);
    if (rule->condition_count && is_exception(rule->conditions)) {
        stack__buffer_string(out, " except ");
        write_terms(out, rule->conditions);
    } else if (rule->condition_count) {
        stack__buffer_string(out, " if ");
        stack__json_write_canonical(out, rule->condition_json, true);
    }
    return length;
}

/* ---- Long lists ---- */

/* Counts the terms of `own` that `other` lacks, and writes them if `out` is not NULL. */
static size_t subtract(stack__buffer *out, const stack__clause *own, const stack__clause *other)
{
    size_t count = 0;
    for (size_t i = 0, at = 0; i < own->count; i++) {
        int order = 1;
        while (at < other->count &&
               (order = stack__glob_order(other->terms[at].glob, own->terms[i].glob)) < 0)
            at++;
        if (order == 0)
            continue;
        if (out) {
            stack__buffer_string(out, count ? ", " : "");
            write_term(out, own->terms[i].text);
        }
        count++;
    }
    return count;
}

typedef struct likeness {
    const stack__clause *clause;
    size_t differences;
} likeness;

static void look_in(likeness *best, size_t *steps, const stack__clause *clause,
                    const stack__statement *statement)
{
    for (size_t i = 0; i < stack__statement_size(statement); i++) {
        const stack__clause *rival = stack__statement_at(statement, i);
        if (!stack__budget_spend(steps, 1) || rival->is_negated != clause->is_negated ||
            stack__dimension_order(rival->dimension, clause->dimension) != 0 ||
            !stack__budget_spend(steps, 8 * (rival->count + clause->count)))
            continue;
        size_t differences = subtract(NULL, clause, rival) + subtract(NULL, rival, clause);
        if (differences < best->differences)
            *best = (likeness){rival, differences};
    }
}

/* The list on the other side that is most like this one, if it makes for shorter words. */
static const stack__clause *find_like(stack__role_pair *pair, size_t side,
                                      const stack__clause *clause)
{
    likeness best = {NULL, clause->count / 2};
    const stack__role_side *other = &pair->sides[!side];
    size_t *steps = &pair->reviewer->wording_steps;
    for (size_t i = 0; clause->count >= LONG_LIST && i < other->count; i++) {
        const stack__holding *holding = &other->holdings[i];
        if (holding->source->kind == STACK__SOURCE_MANAGED || holding->source->is_sensitive)
            continue;
        for (size_t j = 0; j < holding->policy->count && best.differences && *steps; j++)
            look_in(&best, steps, clause, &holding->policy->statements[j]);
    }
    return best.clause;
}

static void write_list(stack__buffer *out, stack__role_pair *pair, size_t side,
                       const stack__clause *clause)
{
    const stack__clause *like = find_like(pair, side, clause);
    if (!like) {
        write_terms(out, clause);
        return;
    }
    size_t own = subtract(out, clause, like);
    stack__buffer_format(out, "%s%zu %s", own ? " and " : "", clause->count - own,
                         side == STACK__NEW ? "as before" : "that stay");
    if (subtract(NULL, like, clause)) {
        stack__buffer_string(out, side == STACK__NEW ? ", no longer " : ", not yet ");
        subtract(out, like, clause);
    }
}

void stack__clause_write_brief(stack__buffer *out, stack__role_pair *pair, size_t side,
                               const stack__clause *clause)
{
    stack__buffer_string(out, clause->is_negated ? "all but [" : "");
    write_list(out, pair, side, clause);
    stack__buffer_string(out, clause->is_negated ? "]" : "");
}

void stack__conditions_write_brief(stack__buffer *out, stack__role_pair *pair, size_t side,
                                   const stack__statement *statement)
{
    for (size_t i = 0; i < statement->condition_count; i++) {
        const stack__clause *clause = &statement->conditions[i];
        if (is_exception(clause)) {
            stack__buffer_string(out, " except");
        } else {
            stack__buffer_string(out, i ? " and " : " if ");
            write_term(out, clause->dimension.key);
            stack__buffer_byte(out, ' ');
            write_term(out, clause->test);
        }
        stack__buffer_string(out, clause->count > 1 ? " [" : " ");
        write_list(out, pair, side, clause);
        stack__buffer_string(out, clause->count > 1 ? "]" : "");
    }
}
