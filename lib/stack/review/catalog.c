/* The managed policies in the output of `aws iam get-account-authorization-details`. */
#include "stack/review/options.h"

#include <stdio.h>
#include <stdlib.h>

static stack_status refuse(stack__failure *failure, const char *path, const char *problem)
{
    return stack__failure_set(failure, STACK_ERROR_INVALID, path,
                              "The catalog's %s %s. Save it with `aws iam "
                              "get-account-authorization-details --output json`.",
                              path, problem);
}

static stack_status refuse_policy(stack__failure *failure, size_t index, const char *member,
                                  const char *problem)
{
    char path[64];
    snprintf(path, sizeof path, "Policies[%zu].%s", index, member);
    return refuse(failure, path, problem);
}

/* Absent unless exactly one version is the default. */
static stack__json default_document(stack__json policy)
{
    stack__json versions = stack__json_get(policy, "PolicyVersionList"), document = {0};
    size_t count = 0;
    for (stack__json version = {0}; stack__json_next(versions, NULL, &version);) {
        if (stack__json_get(version, "IsDefaultVersion").kind == STACK__JSON_TRUE) {
            document = stack__json_get(version, "Document");
            count++;
        }
    }
    return count == 1 ? document : (stack__json){0};
}

static stack_status read_policy(stack_review_options *options, stack__json policy,
                                stack__failure *failure)
{
    size_t index = options->catalog_count;
    stack__json arn = stack__json_get(policy, "Arn"), document = default_document(policy);
    if (arn.kind != STACK__JSON_STRING)
        return refuse_policy(failure, index, "Arn", "must be a string");
    if (!stack__json_get(document, "Statement").kind)
        return refuse_policy(failure, index, "PolicyVersionList",
                             "must have one default version, whose Document has a Statement");
    stack__catalog_entry *entry = &options->catalog[options->catalog_count++];
    stack__buffer text = {0};
    stack__json_write(&text, document, 0);
    entry->document = stack__arena_take(&options->arena, &text);
    entry->arn.data = stack__json_decode(&options->arena, arn, &entry->arn.length);
    return options->arena.failed ? stack__failure_no_memory(failure) : STACK_OK;
}

static int compare_entries(const void *left, const void *right)
{
    const stack__catalog_entry *a = left, *b = right;
    return stack__text_order(a->arn, b->arn);
}

static stack_status read_policies(stack_review_options *options, stack__json policies,
                                  stack__failure *failure)
{
    if (policies.kind != STACK__JSON_ARRAY)
        return refuse(failure, "Policies", "must be a list");
    stack__catalog_entry *entries =
        stack__arena_array(&options->arena, stack__json_count(policies) + 1, sizeof *entries);
    if (!entries)
        return stack__failure_no_memory(failure);
    options->catalog = entries;
    options->catalog_count = 0;
    for (stack__json policy = {0}; stack__json_next(policies, NULL, &policy);)
        if (read_policy(options, policy, failure) != STACK_OK)
            return failure->status;
    qsort(entries, options->catalog_count, sizeof *entries, compare_entries);
    for (size_t i = 1; i < options->catalog_count; i++)
        if (compare_entries(&entries[i - 1], &entries[i]) == 0 &&
            stack__text_order(entries[i - 1].document, entries[i].document) != 0)
            return refuse(failure, "Policies", "has two documents for one ARN");
    return STACK_OK;
}

stack_status stack__catalog_read(stack_review_options *options, stack__text json,
                                 stack__failure *failure)
{
    stack__json root;
    stack__json_error problem;
    stack__buffer index = {0};
    if (stack__json_parse_with(&root, json.data, json.length,
                               &(stack__json_options){.index = &index}, &problem))
        read_policies(options, stack__json_get(root, "Policies"), failure);
    else
        stack__failure_json(failure, STACK_ERROR_INVALID, "catalog", "The catalog", &problem);
    options->arena.failed |= index.failed && !index.too_large;
    stack__buffer_free(&index);
    return failure->status;
}

const stack__catalog_entry *stack__catalog_find(const stack_review_options *options,
                                                stack__text arn)
{
    if (options->catalog_count == 0)
        return NULL;
    return bsearch(&(stack__catalog_entry){.arn = arn}, options->catalog, options->catalog_count,
                   sizeof *options->catalog, compare_entries);
}
