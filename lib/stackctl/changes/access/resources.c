#include "stackctl/changes/access/resources.h"

#include <stdlib.h>

/* ---- Values ---- */

static stack__json mark_of(stack__json marks, const char *name)
{
    return marks.kind == STACK__JSON_TRUE ? marks : stack__json_get(marks, name);
}

plan_value plan_get(plan_value object, const char *name)
{
    return (plan_value){stack__json_get(object.json, name), mark_of(object.unknown, name),
                        mark_of(object.sensitive, name)};
}

static void next_mark(stack__json marks, stack__json *mark)
{
    if (marks.kind == STACK__JSON_TRUE)
        *mark = marks;
    else if (!stack__json_next(marks, NULL, mark))
        *mark = (stack__json){0};
}

bool plan_next(plan_value list, plan_value *item)
{
    next_mark(list.unknown, &item->unknown);
    next_mark(list.sensitive, &item->sensitive);
    return stack__json_next(list.json, NULL, &item->json);
}

static bool has_mark(stack__json marks)
{
    for (stack__json key, mark = {0}; stack__json_next(marks, &key, &mark);)
        if (has_mark(mark))
            return true;
    return marks.kind == STACK__JSON_TRUE;
}

bool plan_is_unknown(plan_value value)
{
    return has_mark(value.unknown);
}

bool plan_is_sensitive(plan_value value)
{
    return has_mark(value.sensitive);
}

bool plan_is_same(plan_value a, plan_value b)
{
    if (plan_is_unknown(a) || plan_is_unknown(b) || a.json.length != b.json.length)
        return false;
    return a.json.length == 0 || memcmp(a.json.text, b.json.text, a.json.length) == 0;
}

stack__text plan_text(const plan_access *plan, plan_value value)
{
    stack__text text;
    text.data = stack__json_decode(&plan->job->arena, value.json, &text.length);
    return text.data ? text : (stack__text){"", 0};
}

stack__texts plan_strings(const plan_access *plan, plan_value list)
{
    stack__texts texts = {0};
    for (plan_value item = {0}; plan_next(list, &item);)
        if (item.json.kind == STACK__JSON_STRING)
            stack__texts_add(&plan->job->arena, &texts, plan_text(plan, item));
    stack__texts_sort(&texts);
    return texts;
}

/* ---- Resources ---- */

const char *plan_path(const plan_access *plan, const plan_resource *resource, const char *attribute)
{
    return job_format(plan->job, "%s.%s", resource->address, attribute);
}

bool plan_has(const plan_access *plan, const plan_resource *resource, size_t side)
{
    if (side == OLD && plan->reviewer->is_listing)
        return false;
    return resource->values[side].json.kind == STACK__JSON_OBJECT ||
           resource->values[side].unknown.kind == STACK__JSON_TRUE;
}

bool plan_is_type(const plan_resource *resource, const char *types)
{
    return !resource->is_data && !resource->is_deferred &&
           stack__words_have(types, resource->type, strlen(resource->type));
}

static bool is_only_action(stack__json change, const char *name)
{
    stack__json actions = stack__json_get(change, "actions"), first = {0};
    return stack__json_count(actions) == 1 && stack__json_next(actions, NULL, &first) &&
           stack__json_is(first, name);
}

static void add_resource(plan_access *plan, stack__json entry, bool is_deferred)
{
    stack__json change = stack__json_get(entry, "change");
    plan_resource resource = {
        .address = job_decode(plan->job, stack__json_get(entry, "address")),
        .type = job_decode(plan->job, stack__json_get(entry, "type")),
        .entry = entry,
        .values = {{stack__json_get(change, "before"),
                    {0},
                    stack__json_get(change, "before_sensitive")},
                   {stack__json_get(change, "after"), stack__json_get(change, "after_unknown"),
                    stack__json_get(change, "after_sensitive")}},
        .is_data = stack__json_is(stack__json_get(entry, "mode"), "data"),
        .is_changing = !is_only_action(change, "no-op"),
        .is_deferred = is_deferred,
    };
    /* An object that is forgotten stays in the cloud as it is. */
    if (is_only_action(change, "forget")) {
        resource.values[NEW] = resource.values[OLD];
        resource.is_changing = false;
    }
    bool has_object = resource.values[OLD].json.kind == STACK__JSON_OBJECT ||
                      resource.values[NEW].json.kind == STACK__JSON_OBJECT;
    if (!*resource.type || (!has_object && resource.is_changing && !is_deferred &&
                            !resource.is_data && !is_only_action(change, "delete")))
        job_fail(
            plan->job, JOB_FAILED,
            "the plan has a change with no type or no values; give Terraform's output unchanged");
    plan_resource *resources = job_grow(plan->job, plan->resources, plan->count, sizeof resource);
    if (!resources)
        return;
    resources[plan->count++] = resource;
    plan->resources = resources;
}

static int compare_resources(const void *left, const void *right)
{
    const plan_resource *a = left, *b = right;
    int order = strcmp(a->address, b->address);
    return order ? order : (a->entry.text > b->entry.text) - (a->entry.text < b->entry.text);
}

void plan_read_resources(plan_access *plan, stack__json root)
{
    plan->configuration = stack__json_get(root, "configuration");
    stack__json changes = stack__json_get(root, "resource_changes");
    for (stack__json entry = {0}; stack__json_next(changes, NULL, &entry);)
        add_resource(plan, entry, false);
    stack__json deferred = stack__json_get(root, "deferred_changes");
    for (stack__json entry = {0}; stack__json_next(deferred, NULL, &entry);)
        add_resource(plan, stack__json_get(entry, "resource_change"), true);
    if (plan->count)
        qsort(plan->resources, plan->count, sizeof *plan->resources, compare_resources);
}
