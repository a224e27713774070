#include "stackctl/changes/changes.h"

#include "stackctl/changes/rows.h"

#include <stdlib.h>
#include <string.h>

static int compare_changes(const void *left, const void *right)
{
    const stack__tf_change *a = left, *b = right;
    int order = strcmp(a->address, b->address);
    order = order ? order : strcmp(a->deposed_key, b->deposed_key);
    order = order ? order : strcmp(a->trigger, b->trigger);
    return order ? order : strcmp(a->action, b->action);
}

bool stack__tf_changes_read(stack__job *job, stack__tf_changes *changes,
                            const stack__tf_document *document)
{
    *changes = (stack__tf_changes){0};
    if (document->kind != STACK__TF_PLAN && document->kind != STACK__TF_STREAM)
        return STACK__FAIL(job, "it is not a plan; give the output of `terraform show -json "
                                "PLAN` or `terraform plan -json`");
    if (!(document->kind == STACK__TF_PLAN ? stack__tf_read_plan(job, changes, document->root)
                                           : stack__tf_read_stream(job, changes, document)))
        return false;
    for (size_t section = 0; section < STACK__TF_SECTION_COUNT; section++) {
        stack__tf_change *items = changes->sections[section].items;
        size_t length = changes->sections[section].count;
        for (size_t i = 0; i < length; i++)
            if (!*items[i].address || !*items[i].action)
                return STACK__FAIL(job, "a change in it has no address or action");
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

static json_t *change_json(stack__tf_section section, const stack__tf_change *change)
{
    if (section == STACK__TF_OUTPUT_CHANGES)
        return json_pack("{ss,ss,sb}", "name", change->address, "action", change->action,
                         "sensitive", change->sensitive);
    if (section == STACK__TF_ACTIONS)
        return json_pack("{ss,ss,ss?}", "address", change->address, "action", change->action,
                         "triggered_by", or_null(change->trigger));
    if (section == STACK__TF_DEFERRED)
        return json_pack("{ss,ss,ss?}", "address", change->address, "action", change->action,
                         "reason", or_null(change->reason));
    if (section == STACK__TF_DRIFT)
        return json_pack("{ss,ss,ss?}", "address", change->address, "action", change->action,
                         "previous_address", or_null(change->previous_address));
    return json_pack("{ss,ss,ss?,ss?,ss?,sb,sb,so}", "address", change->address, "action",
                     change->action, "previous_address", or_null(change->previous_address),
                     "reason", or_null(change->reason), "deposed_key", or_null(change->deposed_key),
                     "importing", change->importing, "create_before_destroy",
                     change->create_before_destroy, "replace_paths",
                     stack__document_list(&change->replace_paths));
}

json_t *stack__tf_changes_json(const stack__tf_changes *changes)
{
    json_t *lists[STACK__TF_SECTION_COUNT];
    for (stack__tf_section section = 0; section < STACK__TF_SECTION_COUNT; section++) {
        lists[section] = json_array();
        for (size_t i = 0; i < changes->sections[section].count; i++)
            lists[section] = stack__document_push(
                lists[section], change_json(section, &changes->sections[section].items[i]));
    }
    json_t *summary = json_pack("{si,si,si,si,si,si,si}", "add", changes->counts.add, "change",
                                changes->counts.change, "remove", changes->counts.remove, "move",
                                changes->counts.move, "import", changes->counts.import, "forget",
                                changes->counts.forget, "invoke", changes->counts.invoke);
    return json_pack("{sb,sb,so,so,so,so,so,so,so}", "errored", changes->failure != NULL,
                     "complete", !changes->failure && !changes->notes.count, "summary", summary,
                     "resources", lists[STACK__TF_RESOURCES], "actions", lists[STACK__TF_ACTIONS],
                     "deferred", lists[STACK__TF_DEFERRED], "drift", lists[STACK__TF_DRIFT],
                     "outputs", lists[STACK__TF_OUTPUT_CHANGES], "notes",
                     stack__document_list(&changes->notes));
}
