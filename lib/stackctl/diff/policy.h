/* An IAM policy document as a set of rules, each for one action, resource and principal. However
 * its statements are split, merged, ordered or named, the set is the same. */
#ifndef STACK_STACKCTL_DIFF_POLICY_H
#define STACK_STACKCTL_DIFF_POLICY_H

#include "stackctl/diff/terms.h"
#include "util/base/json.h"

enum {
    STACK__ACTION,
    STACK__RESOURCE,
    STACK__PRINCIPAL,
    STACK__AXIS_COUNT
};

/* One pattern, or all but several, as NotAction has it. It has no terms if the statement is silent
 * on it. Two with the same key and sense are the same. */
typedef struct stack__target {
    stack__terms terms;
    stack__text key;
    bool negated;
} stack__target;

/* One key under one operator of a Condition. */
typedef struct stack__clause {
    stack__text test;
    stack__term name;
    stack__terms values;
} stack__clause;

/* All of its clauses must hold. */
typedef struct stack__condition {
    stack__clause *clauses;
    size_t count;
    stack__text key;
    stack__json json;
} stack__condition;

typedef struct stack__policy_rule {
    bool denies;
    const stack__target *targets[STACK__AXIS_COUNT];
    const stack__condition *condition;
} stack__policy_rule;

/* A statement or a whole document that could not be made into rules. */
typedef struct stack__unread {
    stack__text text; /* Canonical, if it is JSON. */
    const char *kind, *reason;
} stack__unread;

/* Its arrays are in no order, and may have repeats. */
typedef struct stack__policy {
    stack__policy_rule *rules;
    size_t rule_count;
    stack__unread *unread;
    size_t unread_count;
    stack__text version; /* `data` is NULL if there is no readable document. */
} stack__policy;

/* Empty text gives an empty policy. The size of the rules is taken from `steps`. */
void stack__policy_read(stack__job *job, stack__policy *policy, stack__text text, size_t *steps);

#endif
