/* The resources of a plan, each before and after, and what the files for the clouds share. */
#ifndef STACK_STACKCTL_CHANGES_ACCESS_RESOURCES_H
#define STACK_STACKCTL_CHANGES_ACCESS_RESOURCES_H

#include "stack/review/grants/grants.h"
#include "stackctl/common/input.h"
#include "stackctl/common/review/side.h"

/* A value, and the marks that the plan keeps beside it in trees of the same shape. */
typedef struct plan_value {
    stack__json json, unknown, sensitive;
} plan_value;

typedef struct plan_resource {
    const char *address, *type;
    stack__json entry;
    plan_value values[2]; /* `json` is absent on a side where there is no object. */
    bool is_data, is_changing, is_deferred;
} plan_resource;

typedef struct plan_access {
    job_context *job;
    stack__reviewer *reviewer;
    stack__json configuration;
    plan_resource *resources; /* Sorted by address. */
    size_t count;
} plan_access;

/* ---- resources.c ---- */

void plan_read_resources(plan_access *plan, stack__json root);
/* A list has no old side. */
bool plan_has(const plan_access *plan, const plan_resource *resource, size_t side);
/* Whether it is managed, not deferred, and of one of these types, separated by spaces. */
bool plan_is_type(const plan_resource *resource, const char *types);

plan_value plan_get(plan_value object, const char *name);
/* Start with a zeroed `item`. */
bool plan_next(plan_value list, plan_value *item);
/* These two look at all that is in the value. */
bool plan_is_unknown(plan_value value);
bool plan_is_sensitive(plan_value value);
/* Whether both are known, and are written alike. */
bool plan_is_same(plan_value a, plan_value b);
/* "" for what is not a known string. A NUL follows it. */
stack__text plan_text(const plan_access *plan, plan_value value);
/* The known strings of a list, sorted. */
stack__texts plan_strings(const plan_access *plan, plan_value list);
const char *plan_path(const plan_access *plan, const plan_resource *resource,
                      const char *attribute);

/* ---- references.c ---- */

/* The resource's block in `configuration`, or an absent value. */
stack__json plan_block(const plan_access *plan, const plan_resource *resource);
/* Whether the module may set it. An attribute that it does not set is only left to the provider. */
bool plan_may_set(const plan_access *plan, const plan_resource *resource, const char *attribute);
/* Words for a value that is not known yet, with what it refers to. */
const char *plan_symbol(const plan_access *plan, const plan_resource *resource,
                        const char *attribute);
/* A resource of this type that the attribute, or a block of that name, refers to; or NULL. */
const plan_resource *plan_referred(const plan_access *plan, const plan_resource *resource,
                                   const char *attribute, const char *type);

/* ---- unknown.c ---- */

/* Whether the user has named the resource, its type, or this attribute of it, which may be NULL. */
bool plan_ignores(const plan_access *plan, const plan_resource *resource, const char *attribute);
/* Adds a row for an attribute that is not known yet. */
void plan_add_unknown(const plan_access *plan, const plan_resource *resource, const char *attribute,
                      const char *kind);

/* ---- unread.c ---- */

/* Adds a row for each resource that can grant access, and that no other file here reads. */
void review_unread_resources(const plan_access *plan);

/* ---- aws.c, aws_document.c, gcp.c and azure.c ---- */

bool aws_reads(const plan_resource *resource);
bool gcp_reads(const plan_resource *resource);
bool azure_reads(const plan_resource *resource);
void review_aws(const plan_access *plan);
void review_gcp(const plan_access *plan);
void review_azure(const plan_access *plan);

/* The Allow statements of an aws_iam_policy_document that is yet to be read, as a policy. */
stack__text aws_partial_document(const plan_access *plan, const plan_resource *source);

/* ---- bindings.c: a role that a member has on a target, as on GCP and Azure ---- */

typedef struct role_binding {
    const plan_resource *resource;
    size_t side;
    stack__text member, role, target, condition; /* A NUL follows each. */
    bool is_role_unknown, is_rest_unknown;
    bool is_member_sensitive, is_rest_sensitive;
    bool is_outsider;     /* The member may be no identity of the account's own. */
    bool is_role_allowed; /* By the ceiling; or it is defined in this plan, and is judged there. */
} role_binding;

typedef struct role_bindings {
    role_binding *items;
    size_t count;
} role_bindings;

void bindings_add(const plan_access *plan, role_bindings *bindings, role_binding binding);
void review_bindings(const plan_access *plan, role_bindings bindings, stack__name_kind kind);

#endif
