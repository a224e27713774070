/* One test on one part of a request: a statement's actions, resources or principals, or one key
 * under one operator of its Condition. */
#ifndef STACK_REVIEW_IAM_CLAUSE_H
#define STACK_REVIEW_IAM_CLAUSE_H

#include "stack/review/iam/glob.h"

typedef enum stack__axis {
    STACK__AXIS_ACTION,
    STACK__AXIS_RESOURCE,
    STACK__AXIS_PRINCIPAL,
    STACK__AXIS_CONDITION /* Each key is a dimension of its own. */
} stack__axis;

/* The parts of a request vary independently, and this names one. */
typedef struct stack__dimension {
    stack__axis axis;
    stack__text key; /* In any case. */
} stack__dimension;

typedef enum stack__clause_type {
    STACK__CLAUSE_TEXT,
    STACK__CLAUSE_BOOL,
    STACK__CLAUSE_NUMBER,
    STACK__CLAUSE_DATE,
    STACK__CLAUSE_ADDRESS,
    STACK__CLAUSE_NULL,   /* Its terms say whether the key is absent. */
    STACK__CLAUSE_SILENT, /* The statement lacks this element, and so must the request. */
    STACK__CLAUSE_OPAQUE  /* We know only that it is the same as itself. */
} stack__clause_type;

typedef enum stack__quantifier {
    STACK__FOR_ONE_VALUE,
    STACK__FOR_ANY_VALUE,
    STACK__FOR_ALL_VALUES
} stack__quantifier;

/* Where a number or a date must lie, seen from a term. */
enum {
    STACK__BELOW = 1,
    STACK__AT = 2,
    STACK__ABOVE = 4
};

typedef struct stack__clause {
    stack__dimension dimension;
    stack__text test; /* The operator as it is written; empty outside a Condition. */
    stack__clause_type type;
    stack__quantifier quantifier;
    unsigned relation;
    bool is_negated, if_exists;
    const stack__term *terms; /* Sorted, with no repeats. */
    size_t count;
} stack__clause;

/* What a request has in one dimension. With no items, it is absent. */
typedef struct stack__sample {
    const stack__glob *items;
    size_t count;
    bool is_unsure; /* There may be a fitting value, but none is at hand. */
} stack__sample;

typedef struct stack__demand {
    const stack__clause *clause;
    bool holds;
} stack__demand;

int stack__dimension_order(stack__dimension a, stack__dimension b);
int stack__clause_order(const stack__clause *a, const stack__clause *b);

/* STACK__ANSWER_FOUND if it holds, and STACK__ANSWER_NONE if it does not. */
stack__answer stack__clause_test(stack__iam *iam, const stack__clause *clause,
                                 stack__sample sample);

/* Looks for a sample that meets every demand. They are all on one dimension. */
stack__answer stack__sample_find(stack__iam *iam, stack__sample *found,
                                 const stack__demand *demands, size_t count);

/* ---- operators.c ---- */

/* Sets what the clause's `test` says, and returns the syntax of its values. */
stack__syntax stack__operator_read(stack__clause *clause);

/* ---- ranges.c: for booleans, numbers, dates and addresses ---- */

/* The first is for a policy's term, and the second for a request's value. */
bool stack__range_is_valid(stack__clause_type type, stack__text text);
bool stack__range_has_type(stack__clause_type type, stack__glob value);
/* Whether one of the clause's terms takes the value, negated or not. */
bool stack__range_matches(stack__iam *iam, const stack__clause *clause, stack__glob value);
/* Looks for one value that each clause of this type matches if its demand `holds`, and else does
 * not. It passes over clauses of other types. */
stack__answer stack__range_find(stack__iam *iam, stack__glob *found, stack__clause_type type,
                                const stack__demand *demands, size_t count);

#endif
