#include "stackctl/changes/changes.h"

#include "stackctl/changes/rows.h"

#include <stdlib.h>
#include <string.h>

static int compare_changes(const void *left, const void *right)
{
    const change_row *a = left, *b = right;
    int order = strcmp(a->address, b->address);
    order = order ? order : strcmp(a->deposed_key, b->deposed_key);
    order = order ? order : strcmp(a->trigger, b->trigger);
    return order ? order : strcmp(a->action, b->action);
}

bool changes_read(job_context *job, change_summary *changes, const terraform_document *document)
{
    *changes = (change_summary){0};
    if (document->kind != TERRAFORM_PLAN && document->kind != TERRAFORM_STREAM)
        return JOB_FAIL(job, "it is not a plan; give the output of `terraform show -json "
                             "PLAN` or `terraform plan -json`");
    if (!(document->kind == TERRAFORM_PLAN ? changes_read_plan(job, changes, document->root)
                                           : changes_read_stream(job, changes, document)))
        return false;
    for (size_t section = 0; section < CHANGES_SECTION_COUNT; section++) {
        change_row *items = changes->sections[section].items;
        size_t length = changes->sections[section].count;
        for (size_t i = 0; i < length; i++)
            if (!*items[i].address || !*items[i].action)
                return JOB_FAIL(job, "a change in it has no address or action");
        /* A stream's order differs from run to run. */
        if (length)
            qsort(items, length, sizeof *items, compare_changes);
    }
    return !job->arena.failed;
}

/* ---- Our JSON ---- */

static const char *or_null(const char *text)
{
    return *text ? text : NULL;
}

static json_t *change_json(changes_section section, const change_row *change)
{
    if (section == CHANGES_OUTPUTS)
        return json_pack("{ss,ss,sb}", "name", change->address, "action", change->action,
                         "sensitive", change->sensitive);
    if (section == CHANGES_ACTIONS)
        return json_pack("{ss,ss,ss?}", "address", change->address, "action", change->action,
                         "triggered_by", or_null(change->trigger));
    if (section == CHANGES_DEFERRED)
        return json_pack("{ss,ss,ss?}", "address", change->address, "action", change->action,
                         "reason", or_null(change->reason));
    if (section == CHANGES_DRIFT)
        return json_pack("{ss,ss,ss?}", "address", change->address, "action", change->action,
                         "previous_address", or_null(change->previous_address));
    return json_pack("{ss,ss,ss?,ss?,ss?,sb,sb,so}", "address", change->address, "action",
                     change->action, "previous_address", or_null(change->previous_address),
                     "reason", or_null(change->reason), "deposed_key", or_null(change->deposed_key),
                     "importing", change->importing, "create_before_destroy",
                     change->create_before_destroy, "replace_paths",
                     document_list(&change->replace_paths));
}

json_t *changes_json(const change_summary *changes)
{
    json_t *lists[CHANGES_SECTION_COUNT];
    for (changes_section section = 0; section < CHANGES_SECTION_COUNT; section++) {
        lists[section] = json_array();
        for (size_t i = 0; i < changes->sections[section].count; i++)
            lists[section] = document_push(
                lists[section], change_json(section, &changes->sections[section].items[i]));
    }
    json_t *summary = json_pack("{si,si,si,si,si,si,si}", "add", changes->counts.add, "change",
                                changes->counts.change, "remove", changes->counts.remove, "move",
                                changes->counts.move, "import", changes->counts.import, "forget",
                                changes->counts.forget, "invoke", changes->counts.invoke);
    return json_pack("{sb,sb,so,so,so,so,so,so,so}", "errored", changes->failure != NULL,
                     "complete", !changes->failure && !changes->notes.count, "summary", summary,
                     "resources", lists[CHANGES_RESOURCES], "actions", lists[CHANGES_ACTIONS],
                     "deferred", lists[CHANGES_DEFERRED], "drift", lists[CHANGES_DRIFT], "outputs",
                     lists[CHANGES_OUTPUTS], "notes", document_list(&changes->notes));
}
