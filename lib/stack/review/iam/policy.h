/* Policies as statements, and the search for a request that tells them apart. */
#ifndef STACK_REVIEW_IAM_POLICY_H
#define STACK_REVIEW_IAM_POLICY_H

#include "stack/review/iam/clause.h"
#include "util/base/json.h"
#include "util/base/texts.h"

/* It applies to a request if all of its clauses hold. */
typedef struct stack__statement {
    bool denies;
    stack__clause axes[STACK__AXIS_CONDITION];
    /* Sorted. In an Azure role, there is at most one: the actions that it leaves out. */
    const stack__clause *conditions;
    size_t condition_count;
    stack__json condition_json;
} stack__statement;

static inline size_t stack__statement_size(const stack__statement *statement)
{
    return STACK__AXIS_CONDITION + statement->condition_count;
}

static inline const stack__clause *stack__statement_at(const stack__statement *statement, size_t at)
{
    return at < STACK__AXIS_CONDITION ? &statement->axes[at]
                                      : &statement->conditions[at - STACK__AXIS_CONDITION];
}

/* Statements by how their actions start. A zeroed struct has none. */
typedef struct stack__statement_index {
    struct stack__statement_entry *entries;
    size_t count;
} stack__statement_index;

/* A statement or a whole document that is not plain IAM. */
typedef struct stack__unread {
    stack__text text; /* Canonical, if it is JSON. */
    const char *kind, *reason;
    size_t position; /* Among the statements. */
} stack__unread;

/* A zeroed struct is empty. */
typedef struct stack__policy {
    stack__statement *statements;
    size_t count;
    stack__statement_index allows, denies;
    stack__unread *unread;
    size_t unread_count;
    stack__text version; /* `data` is NULL if there is no readable document. */
} stack__policy;

/* ---- policy_read.c: each borrows its text, and leaves a lack of memory to show in `arena` ---- */

/* Reads an IAM policy document. Empty text gives an empty policy. */
void stack__policy_read(stack__iam *iam, stack__arena *arena, stack__policy *policy,
                        stack__text text);

/* Adds a statement about `actions` on every resource, unless they are among `exceptions`. */
void stack__policy_add_actions(stack__arena *arena, stack__policy *policy, bool denies,
                               stack__syntax syntax, stack__texts actions, stack__texts exceptions);

/* ---- principal.c ---- */

/* Makes the term for a principal that is written as "TYPE:NAME" or "*". */
bool stack__principal_compile(stack__arena *arena, stack__term *term, stack__text text);
/* The same for a name of the type AWS. */
bool stack__principal_of_aws(stack__arena *arena, stack__term *term, stack__text name);
/* What follows the type. */
stack__glob stack__principal_name(stack__glob principal);

/* ---- index.c ---- */

/* Call it once the last statement is added. */
void stack__policy_index(stack__arena *arena, stack__policy *policy);

/* Start with `index` and `action` set. */
typedef struct stack__index_walk {
    const stack__statement_index *index;
    stack__glob action;
    size_t depth, low, skipped; /* The last counts from the end. */
} stack__index_walk;

/* The next statement whose Action or NotAction takes the action, or NULL. One may come twice. */
const stack__statement *stack__index_next(stack__iam *iam, stack__index_walk *walk);

/* ---- search.c ---- */

typedef struct stack__request_part {
    stack__dimension dimension;
    stack__sample sample;
} stack__request_part;

/* What it has no part for is absent. */
typedef struct stack__iam_request {
    stack__request_part *parts;
    size_t count;
} stack__iam_request;

typedef struct stack__query {
    const stack__statement *within[2]; /* The second may be NULL. */
    const stack__statement_index *const *outside;
    size_t outside_count;
} stack__query;

/* Looks for a request to which the statements `within` apply, and none that is `outside`. The
 * result lasts until the next search. */
stack__answer stack__request_find(stack__iam *iam, stack__iam_request *found,
                                  const stack__query *query);

/* ---- variables.c ---- */

/* Gives the variables in a request values, and says whether it then still answers the query. */
bool stack__request_bind(stack__iam *iam, stack__iam_request *request, const stack__query *query);

#endif
