/* An IAM policy document as a set of rules, each for one action, resource and principal. However
 * its statements are split, merged, ordered or named, the set is the same. */
#ifndef STACK_STACKCTL_DIFF_POLICY_H
#define STACK_STACKCTL_DIFF_POLICY_H

#include "stackctl/diff/terms.h"
#include "util/base/json.h"

enum {
    AXIS_ACTION,
    AXIS_RESOURCE,
    AXIS_PRINCIPAL,
    AXIS_COUNT
};

/* One pattern, or all but several, as NotAction has it. It has no terms if the statement is silent
 * on it. Two with the same key and sense are the same. */
typedef struct policy_target {
    term_set terms;
    stack__text key;
    bool negated;
} policy_target;

/* One key under one operator of a Condition. */
typedef struct policy_clause {
    stack__text test;
    policy_term name;
    term_set values;
} policy_clause;

/* All of its clauses must hold. */
typedef struct policy_condition {
    policy_clause *clauses;
    size_t count;
    stack__text key;
    stack__json json;
} policy_condition;

typedef struct policy_rule {
    bool denies;
    const policy_target *targets[AXIS_COUNT];
    const policy_condition *condition;
} policy_rule;

/* A statement or a whole document that could not be made into rules. */
typedef struct policy_unread {
    stack__text text; /* Canonical, if it is JSON. */
    const char *kind, *reason;
} policy_unread;

/* Its arrays are in no order, and may have repeats. */
typedef struct policy_document {
    policy_rule *rules;
    size_t rule_count;
    policy_unread *unread;
    size_t unread_count;
    stack__text version; /* `data` is NULL if there is no readable document. */
} policy_document;

/* Empty text gives an empty policy. The size of the rules is taken from `steps`. */
void policy_read(job_context *job, policy_document *policy, stack__text text, size_t *steps);

#endif
