/* Comparing what one role holds on each side, wherever that was read from. */
#ifndef STACK_REVIEW_GRANTS_GRANTS_H
#define STACK_REVIEW_GRANTS_GRANTS_H

#include "stack/review/review.h"

/* ---- roles.c: what has wildcards, conditions or a Deny, and is compared as a whole ---- */

typedef enum stack__source_kind {
    STACK__SOURCE_ACTIONS,
    STACK__SOURCE_DOCUMENT,
    STACK__SOURCE_MANAGED
} stack__source_kind;

/* One thing that a role holds. */
typedef struct stack__source {
    stack__source_kind kind;
    const char *path;
    stack__text arn;      /* Of a managed policy. */
    stack__text document; /* For a managed policy, it may be left to the catalog. */
    stack__texts actions, exceptions;
    bool is_dormant;   /* Nuon's module ignores it, though another module may not. */
    bool is_sensitive; /* Only its actions are shown. */
    bool is_partial;   /* STACK__NOT_KNOWN stands in its document for what is yet to come. */
} stack__source;

typedef struct stack__role {
    stack__source *sources;
    size_t count;
} stack__role;

typedef enum stack__role_kind {
    STACK__ROLE_AWS,
    STACK__ROLE_AWS_TRUST, /* Who may take a role. */
    STACK__ROLE_AZURE,
    STACK__ROLE_AZURE_DATA
} stack__role_kind;

void stack__role_add(stack__arena *arena, stack__role *role, stack__source source);
void stack__review_role(stack__reviewer *self, stack__role_kind kind, const stack__role sides[2]);

/* ---- names.c: what is granted by its name alone ---- */

typedef enum stack__name_kind {
    STACK__NAME_AWS_PRINCIPAL,
    STACK__NAME_GCP_PERMISSION,
    STACK__NAME_GCP_ROLE,
    STACK__NAME_AZURE_ROLE
} stack__name_kind;

/* The lists are sorted, and each array has both sides. */
typedef struct stack__name_lists {
    stack__name_kind kind;
    const stack__texts *names;
    const stack__texts *held;     /* What each side grants, if that is more than the list. */
    const stack__texts *reported; /* A field whose changes need no second row; may be NULL. */
} stack__name_lists;

void stack__review_names(stack__reviewer *self, stack__name_lists lists);
/* The row for a name that only this side has, less its action and its value. */
stack__row stack__name_row(stack__reviewer *self, stack__name_kind kind, size_t side,
                           stack__text name);
/* Whether holding `outer` gives all that `inner` does. */
bool stack__name_covers(stack__reviewer *self, stack__name_kind kind, stack__text outer,
                        stack__text inner);

static inline bool stack__is_only_in(const stack__texts lists[2], size_t side, stack__text name)
{
    return stack__texts_have(lists[side], name) && !stack__texts_have(lists[!side], name);
}

/* ---- azure_roles.c ---- */

typedef struct stack__azure_role {
    const char *id, *name;
    stack__risk risk;
    bool has_data_actions;
} stack__azure_role;

/* One of Azure's common roles, by its name, its GUID, or an id that ends in that; else NULL. */
const stack__azure_role *stack__azure_role_find(stack__text text);
/* Whether two names, GUIDs or ids are of one role. */
bool stack__is_same_azure_role(stack__text a, stack__text b);
/* Azure ignores case. */
bool stack__is_same_azure_name(stack__text a, stack__text b);

/* ---- within.c: whether the ceiling in hand allows something. Each is false without one. ---- */

bool stack__ceiling_allows_name(stack__reviewer *self, stack__name_kind kind, stack__text name);
/* For a term that stack__principal_compile made. */
bool stack__ceiling_trusts(stack__reviewer *self, const stack__term *principal);
bool stack__ceiling_allows_url(stack__reviewer *self, stack__text url);

/* ---- risk.c ---- */

/* The actions that lead to more privilege, up to one whose `text.data` is NULL; NULL if memory runs
 * out. */
const stack__term *stack__risky_actions(stack__reviewer *self, bool on_azure);
stack__risk stack__risk_of_managed_policy(stack__text name);
stack__risk stack__risk_of_gcp(stack__text permission_or_role);

#endif
