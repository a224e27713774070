#include "stackctl/diff/terms.h"

#include <stdlib.h>
#include <string.h>

policy_term term_make(job_context *job, stack__text text, term_syntax syntax)
{
    if (syntax == SYNTAX_EXACT || syntax == SYNTAX_AWS_RESOURCE)
        return (policy_term){text, text};
    char *key = stack__arena_copy(&job->arena, text.data, text.length);
    for (size_t i = 0; key && i < text.length; i++)
        key[i] = stack__ascii_lower(key[i]);
    return (policy_term){{key ? key : text.data, text.length}, text};
}

void terms_add(job_context *job, term_set *terms, stack__text text)
{
    policy_term *items = job_grow(job, terms->items, terms->count, sizeof *items);
    if (!items)
        return;
    items[terms->count++] = term_make(job, text, terms->syntax);
    terms->items = items;
}

static int compare_terms(const void *left, const void *right)
{
    const policy_term *a = left, *b = right;
    return stack__text_order(a->key, b->key);
}

void terms_sort(term_set *terms)
{
    if (terms->count < 2)
        return;
    qsort(terms->items, terms->count, sizeof *terms->items, compare_terms);
    size_t kept = 1;
    for (size_t i = 1; i < terms->count; i++)
        if (compare_terms(&terms->items[kept - 1], &terms->items[i]) != 0)
            terms->items[kept++] = terms->items[i];
    terms->count = kept;
}

bool terms_has(const term_set *terms, stack__text key)
{
    return terms->count && bsearch(&(policy_term){.key = key}, terms->items, terms->count,
                                   sizeof *terms->items, compare_terms);
}

bool term_has_variable(stack__text text)
{
    return stack__text_find(text.data, text.length, "${", 2) != NULL;
}

bool budget_spend(size_t *steps, size_t cost)
{
    bool enough = cost < *steps;
    *steps = enough ? *steps - cost : 0;
    return enough;
}

static bool covers_character(char outer, char inner, term_syntax syntax)
{
    if (outer == '?' && syntax != SYNTAX_AZURE_ACTION)
        return inner != '*' && inner != ':' && (unsigned char)inner < 0x80;
    return outer == inner;
}

/* A star in `inner` is matched only by a star. One in `outer` passes a colon only at its very end,
 * since IAM matches the parts of an ARN one by one. */
static bool glob_covers(stack__text outer, stack__text inner, term_syntax syntax, size_t *steps)
{
    size_t at = 0, after_star = 0, swallowed_to = 0;
    for (size_t in = 0; in < inner.length;) {
        if (!budget_spend(steps, 1))
            return false;
        if (at < outer.length && outer.data[at] == '*') {
            if (++at == outer.length)
                return true;
            after_star = at;
            swallowed_to = in;
        } else if (at < outer.length && covers_character(outer.data[at], inner.data[in], syntax)) {
            at++;
            in++;
        } else if (after_star && inner.data[swallowed_to] != ':') {
            at = after_star;
            in = ++swallowed_to;
        } else {
            return false;
        }
    }
    while (at < outer.length && outer.data[at] == '*')
        at++;
    return at == outer.length;
}

static bool pattern_covers(stack__text outer, stack__text inner, term_syntax syntax, size_t *steps)
{
    if (term_has_variable(outer))
        return false;
    if (!term_has_variable(inner))
        return glob_covers(outer, inner, syntax, steps);
    /* A variable may stand for anything, so only a star after a common start is sure to match. */
    return outer.length && outer.length <= inner.length && outer.data[outer.length - 1] == '*' &&
           memcmp(outer.data, inner.data, outer.length - 1) == 0;
}

bool terms_cover(const term_set *terms, stack__text key, size_t *steps)
{
    if (terms_has(terms, key))
        return true;
    if (terms->syntax == SYNTAX_EXACT || terms->syntax == SYNTAX_ANY_CASE)
        return false;
    for (size_t i = 0; i < terms->count; i++) {
        stack__text pattern = terms->items[i].key;
        if (!budget_spend(steps, 1 + (pattern.length + key.length) / 8))
            return false;
        if (pattern_covers(pattern, key, terms->syntax, steps))
            return true;
    }
    return false;
}
