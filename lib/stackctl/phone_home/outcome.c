#include "stackctl/phone_home/outcome.h"

#include "stackctl/common/input.h"
#include "stackctl/common/strings.h"

#include <string.h>

static void add_address(job_context *job, name_set *set, stack__json detail)
{
    const char *address =
        job_decode(job, stack__json_get(stack__json_get(detail, "resource"), "addr"));
    name_set_add(job, set, address, strlen(address));
}

/* Whether a resource that the run found or planned for is still in the state. */
static bool has_survivor(job_context *job, const terraform_document *document)
{
    name_set found = {0}, gone = {0};
    for (stack__json message = document->run.start; terraform_next_message(document, &message);) {
        stack__json type = stack__json_get(message, "type");
        if (stack__json_is(type, "refresh_complete")) {
            /* One that turned out to be gone already has no id. */
            stack__json hook = stack__json_get(message, "hook");
            if (stack__json_get(hook, "id_key").kind == STACK__JSON_STRING)
                add_address(job, &found, hook);
        } else if (stack__json_is(type, "planned_change")) {
            stack__json change = stack__json_get(message, "change");
            stack__json action = stack__json_get(change, "action");
            if (stack__json_is(action, "delete") || stack__json_is(action, "remove"))
                add_address(job, &gone, change);
            else if (!stack__json_is(action, "read") && !stack__json_is(action, "open"))
                add_address(job, &found, change);
        }
    }
    name_set_sort(&gone);
    for (size_t i = 0; i < found.count; i++)
        if (!name_set_has(&gone, found.names[i].data, found.names[i].length))
            return true;
    return false;
}

/* An apply drops null outputs. -refresh-only keeps one for each value that it could not know. */
static bool has_unknown_output(stack__json outputs)
{
    for (stack__json output = {0}; stack__json_next(outputs, NULL, &output);)
        if (stack__json_is(stack__json_get(output, "type"), "dynamic") &&
            stack__json_get(output, "value").kind == STACK__JSON_NULL)
            return true;
    return false;
}

/* `apply -destroy` and the apply of a saved destroy plan both call themselves an apply, so only
 * what is left tells them from any other. */
static bool check_apply(job_context *job, const terraform_document *document, bool is_delete)
{
    const terraform_run *run = &document->run;
    if (run->applied_outputs.kind != STACK__JSON_OBJECT)
        return JOB_FAIL(job, "it is cut off before the apply's outputs");
    bool built = terraform_count(run->applied, "add") || terraform_count(run->applied, "change") ||
                 terraform_count(run->applied, "import");
    if (!built && !run->lists_changes && has_unknown_output(run->applied_outputs))
        return JOB_FAIL(job, "it is a -refresh-only run, and some outputs come from resources "
                             "that do not exist yet; report a full apply");
    if (built || stack__json_count(run->applied_outputs) > 0 || has_survivor(job, document))
        return !is_delete || JOB_FAIL(job, "it is an apply that leaves the stack in place; "
                                           "report it as create or update");
    if (!run->planned.kind && !run->lists_changes && !terraform_count(run->applied, "remove"))
        return JOB_FAIL(job, "it applies a saved plan that changes no resource and leaves no "
                             "output, so it does not show whether the stack exists; report "
                             "without --from-terraform");
    if (!is_delete)
        return JOB_FAIL(job, "it shows no output or resource left, like a destroy; report it as "
                             "delete, or without --from-terraform if the stack is still in place");
    return true;
}

bool outcome_check(job_context *job, const terraform_document *document, bool is_delete)
{
    const terraform_run *run = &document->run;
    /* A retry, or another module of the same stack: nothing in a stream tells which. */
    if (document->earlier_runs > 1 || document->earlier_run.applied.kind ||
        document->earlier_run.failed)
        JOB_WARN(job, "this JSON holds the streams of %zu runs, and only the last counts",
                 document->earlier_runs + 1);
    if (run->failed)
        return JOB_FAIL(job, "%s", terraform_run_failure(job, document));
    if (run->applied.kind == STACK__JSON_ABSENT)
        return JOB_FAIL(job, "no apply finishes in it: it is cut off, or is only a plan");
    bool is_destroy = stack__json_is(stack__json_get(run->applied, "operation"), "destroy");
    if (run->targeted || run->invoked)
        return JOB_FAIL(job,
                        "the run used %s, so it covers only part of the stack; report a run "
                        "without that option, or, if the stack is complete and in place, "
                        "report `terraform output -json` as update",
                        run->invoked ? "-invoke" : "-target or -exclude");
    if (is_destroy)
        return is_delete || JOB_FAIL(job, "it is a destroy; report it as delete");
    return check_apply(job, document, is_delete);
}
