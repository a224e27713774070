/* What the files that compare one role share. */
#ifndef STACK_REVIEW_GRANTS_HOLDINGS_H
#define STACK_REVIEW_GRANTS_HOLDINGS_H

#include "stack/review/grants/grants.h"

/* A source, and its statements. */
typedef struct stack__holding {
    const stack__source *source;
    const stack__policy *policy; /* NULL for a managed policy that cannot be opened. */
} stack__holding;

typedef struct stack__index_list {
    const stack__statement_index **items;
    size_t count;
} stack__index_list;

typedef struct stack__role_side {
    stack__holding *holdings;
    size_t count;
    stack__index_list allows, denies;
    /* What makes a rule that only this side has matter less: the other side's Allow and its own
     * Deny; and for a dormant one, what a module that reads no document finds on the other side. */
    stack__index_list covers_allow, covers_dormant;
} stack__role_side;

typedef struct stack__role_pair {
    stack__reviewer *reviewer;
    stack__role_kind kind;
    stack__role_side sides[2];
    bool hides_examples;              /* One could draw on a source that is sensitive. */
    const stack__policy *ceiling;     /* NULL if there is none. */
    stack__index_list ceiling_allows; /* With the managed policies that it lists. */
    stack__index_list covers_ceiling; /* Those, and the new side's Deny. */
} stack__role_pair;

/* ---- managed.c ---- */

/* NULL unless it can be read whole. `document` may be empty. */
const stack__policy *stack__managed_open(stack__reviewer *self, stack__text arn,
                                         stack__text document);
void stack__review_managed(stack__role_pair *pair);

/* ---- rules.c ---- */

/* Adds a row for each rule that only one side has. A rule is a statement with one action, one
 * resource and one principal, so the rules are the same however statements are split or merged. */
void stack__review_rules(stack__role_pair *pair);

/* ---- verdict.c ---- */

/* The effect, risk, remark and example for a statement that only this side has. */
stack__row stack__verdict(stack__role_pair *pair, size_t side, const stack__statement *statement,
                          bool is_dormant);

/* ---- wording.c ---- */

/* Writes a rule out whole, and returns the length up to the end of its action. */
size_t stack__rule_write(stack__buffer *out, const stack__statement *rule, bool is_sensitive);
/* A clause of actions, resources or principals. A long list is shown by how it differs from its
 * like on the other side. */
void stack__clause_write_brief(stack__buffer *out, stack__role_pair *pair, size_t side,
                               const stack__clause *clause);
void stack__conditions_write_brief(stack__buffer *out, stack__role_pair *pair, size_t side,
                                   const stack__statement *statement);

#endif
