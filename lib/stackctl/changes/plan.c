/* The changes in the output of `show -json PLAN`. */
#include "stackctl/changes/rows.h"
#include "stackctl/common/input.h"

#include <string.h>

static void read_actions(job_context *job, change_row *change, stack__json actions)
{
    stack__buffer joined = {0};
    for (stack__json action = {0}; stack__json_next(actions, NULL, &action);) {
        stack__buffer_string(&joined, joined.length ? "+" : "");
        stack__json_append_decoded(&joined, action);
    }
    change->action = stack__arena_take(&job->arena, &joined).data;
    change->create_before_destroy = strcmp(change->action, "create+delete") == 0;
    if (change->create_before_destroy || strcmp(change->action, "delete+create") == 0)
        change->action = "replace";
}

static void read_replace_paths(job_context *job, change_row *change, stack__json paths)
{
    for (stack__json steps = {0}; stack__json_next(paths, NULL, &steps);) {
        stack__buffer path = {0};
        for (stack__json step = {0}; stack__json_next(steps, NULL, &step);)
            terraform_path_append(&path, step);
        strings_add(job, &change->replace_paths, job_take(job, &path).data);
    }
}

static void read_detail(job_context *job, change_row *change, stack__json detail)
{
    static const char *const names[] = {"importing", "actions", "replace_paths"};
    stack__json found[STACK__COUNT(names)];
    stack__json_match(found, detail, names, STACK__COUNT(names));
    change->importing = found[0].kind == STACK__JSON_OBJECT;
    read_actions(job, change, found[1]);
    read_replace_paths(job, change, found[2]);
}

/* A plan has thousands of these, so each object is read in one pass. */
static change_row read_resource(job_context *job, stack__json entry)
{
    static const char *const names[] = {"address", "previous_address", "action_reason", "deposed",
                                        "change"};
    stack__json found[STACK__COUNT(names)];
    stack__json_match(found, entry, names, STACK__COUNT(names));
    change_row change = changes_new_row(job_decode(job, found[0]));
    change.previous_address = job_decode(job, found[1]);
    change.reason = job_decode(job, found[2]);
    change.deposed_key = job_decode(job, found[3]);
    read_detail(job, &change, found[4]);
    return change;
}

static change_row read_invocation(job_context *job, stack__json entry)
{
    change_row change = changes_new_row(changes_member(job, entry, "address"));
    change.action = "invoke";
    change.trigger = changes_member(job, stack__json_get(entry, "lifecycle_action_trigger"),
                                    "triggering_resource_address");
    return change;
}

static const struct change_list {
    const char *name;
    changes_section section;
    change_row (*read)(job_context *job, stack__json entry);
    const char *inner; /* A deferred entry has a reason, and the change under this name. */
} lists[] = {
    {"resource_changes", CHANGES_RESOURCES, read_resource, NULL},
    {"resource_drift", CHANGES_DRIFT, read_resource, NULL},
    {"action_invocations", CHANGES_ACTIONS, read_invocation, NULL},
    {"deferred_changes", CHANGES_DEFERRED, read_resource, "resource_change"},
    {"deferred_action_invocations", CHANGES_DEFERRED, read_invocation, "action_invocation"},
};

static const char *const parts_without_changes[] = {
    "variables", "planned_values",      "prior_state",       "configuration",
    "checks",    "relevant_attributes", "condition_results",
};

static void read_list(job_context *job, change_summary *changes, const struct change_list *list,
                      stack__json entries)
{
    for (stack__json entry = {0}; stack__json_next(entries, NULL, &entry);) {
        change_row change =
            list->read(job, list->inner ? stack__json_get(entry, list->inner) : entry);
        if (list->inner)
            change.reason = changes_member(job, entry, "reason");
        changes_add_row(job, changes, list->section, change);
    }
}

static void read_outputs(job_context *job, change_summary *changes, stack__json outputs)
{
    for (stack__json name = {0}, detail = {0}; stack__json_next(outputs, &name, &detail);) {
        change_row change = changes_new_row(job_decode(job, name));
        read_actions(job, &change, stack__json_get(detail, "actions"));
        change.sensitive = stack__json_get(detail, "before_sensitive").kind == STACK__JSON_TRUE ||
                           stack__json_get(detail, "after_sensitive").kind == STACK__JSON_TRUE;
        changes_add_row(job, changes, CHANGES_OUTPUTS, change);
    }
}

static bool check_kind(job_context *job, const char *name, stack__json part, stack__json_kind kind)
{
    if (part.kind != kind && part.kind != STACK__JSON_NULL)
        return JOB_FAIL(job, "its %s is %s, not %s; give Terraform's output unchanged", name,
                        stack__json_kind_name(part.kind), stack__json_kind_name(kind));
    return true;
}

static bool read_part(job_context *job, change_summary *changes, stack__json name, stack__json part)
{
    for (size_t i = 0; i < STACK__COUNT(lists); i++) {
        if (stack__json_is(name, lists[i].name)) {
            read_list(job, changes, &lists[i], part);
            return check_kind(job, lists[i].name, part, STACK__JSON_ARRAY);
        }
    }
    if (stack__json_is(name, "output_changes")) {
        read_outputs(job, changes, part);
        return check_kind(job, "output_changes", part, STACK__JSON_OBJECT);
    }
    if (!changes_is_any(name, parts_without_changes, STACK__COUNT(parts_without_changes)) &&
        stack__json_count(part) > 0)
        changes_note_unknown(job, changes, "The plan has a part", name);
    return true;
}

/* Older releases lack these flags. */
static bool is_absent_or(stack__json plan, const char *name, stack__json_kind usual)
{
    stack__json_kind kind = stack__json_get(plan, name).kind;
    return kind == STACK__JSON_ABSENT || kind == usual;
}

bool changes_read_plan(job_context *job, change_summary *changes, stack__json plan)
{
    for (stack__json name = {0}, part = {0}; stack__json_next(plan, &name, &part);)
        if (!read_part(job, changes, name, part))
            return false;
    changes_count_rows(changes);
    if (!is_absent_or(plan, "errored", STACK__JSON_FALSE))
        changes->failure = "planning failed";
    else if (!is_absent_or(plan, "complete", STACK__JSON_TRUE) ||
             changes->sections[CHANGES_DEFERRED].count)
        strings_add(job, &changes->notes,
                    "The plan is incomplete: it was made with -target, or defers changes. "
                    "Another plan is needed after it.");
    if (!changes_have_rows(changes) && !is_absent_or(plan, "applyable", STACK__JSON_FALSE))
        strings_add(job, &changes->notes,
                    "Terraform says that the plan has something to apply, but lists "
                    "nothing. See `terraform show PLAN`.");
    return true;
}
