#include "tool/tfjson/changes.h"

#include "tool/common/input.h"

#include <stdlib.h>
#include <string.h>

/* A stream's words, then a plan's, which are the ones that we print. */
static const char *const synonyms[][2] = {
    {"noop", "no-op"},
    {"remove", "forget"},
    {"tainted", "replace_because_tainted"},
    {"cannot_update", "replace_because_cannot_update"},
    {"requested", "replace_by_request"},
    {"replace_triggered_by", "replace_by_triggers"},
};

static bool is(const char *text, const char *wanted)
{
    return strcmp(text, wanted) == 0;
}

static const char *member_text(stack__job *job, stack__json object, const char *name)
{
    return stack__job_decode(job, stack__json_get(object, name));
}

static const char *stream_word(stack__job *job, stack__json object, const char *name)
{
    const char *word = member_text(job, object, name);
    for (size_t i = 0; i < STACK__COUNT(synonyms); i++)
        if (is(word, synonyms[i][0]))
            return synonyms[i][1];
    return word;
}

static stack__tf_change new_change(const char *address)
{
    return (stack__tf_change){
        .address = address, .previous_address = "", .reason = "", .deposed_key = ""};
}

static void count(stack__tf_changes *changes, const stack__tf_change *change)
{
    bool replaces = is(change->action, "replace");
    changes->counts.add += replaces || strstr(change->action, "create");
    changes->counts.change += is(change->action, "update");
    changes->counts.remove += replaces || is(change->action, "delete");
    changes->counts.forget += strstr(change->action, "forget") != NULL;
    changes->counts.move += *change->previous_address != '\0';
    changes->counts.import += change->importing;
}

static void add(stack__job *job, stack__tf_changes *changes, stack__tf_section section,
                stack__tf_change change)
{
    if (is(change.previous_address, change.address))
        change.previous_address = "";
    if (is(change.action, "no-op")) {
        if (!change.importing && !*change.previous_address)
            return;
        change.action = change.importing ? "import" : "move";
    }
    size_t *listed = &changes->sections[section].count;
    stack__tf_change *items =
        stack__job_grow(job, changes->sections[section].items, *listed, sizeof *items);
    if (!items)
        return;
    items[(*listed)++] = change;
    changes->sections[section].items = items;
    if (section == STACK__TF_RESOURCES)
        count(changes, &change);
}

/* ---- show -json PLAN ---- */

static void read_actions(stack__job *job, stack__tf_change *change, stack__json detail)
{
    stack__buffer joined = {0};
    stack__json actions = stack__json_get(detail, "actions");
    for (stack__json action = {0}; stack__json_next(actions, NULL, &action);) {
        stack__buffer_string(&joined, joined.length ? "+" : "");
        stack__json_append_decoded(&joined, action);
    }
    change->action = stack__job_take(job, &joined).data;
    change->create_before_destroy = is(change->action, "create+delete");
    if (change->create_before_destroy || is(change->action, "delete+create"))
        change->action = "replace";
}

static void read_replace_paths(stack__job *job, stack__tf_change *change, stack__json paths)
{
    for (stack__json steps = {0}; stack__json_next(paths, NULL, &steps);) {
        stack__buffer path = {0};
        for (stack__json step = {0}; stack__json_next(steps, NULL, &step);)
            stack__tf_path_append(&path, step);
        stack__strings_add(job, &change->replace_paths, stack__job_take(job, &path).data);
    }
}

static void read_planned_resources(stack__job *job, stack__tf_changes *changes,
                                   stack__tf_section section, stack__json list)
{
    for (stack__json entry = {0}; stack__json_next(list, NULL, &entry);) {
        stack__json detail = stack__json_get(entry, "change");
        stack__tf_change change = new_change(member_text(job, entry, "address"));
        change.previous_address = member_text(job, entry, "previous_address");
        change.reason = member_text(job, entry, "action_reason");
        change.deposed_key = member_text(job, entry, "deposed");
        change.importing = stack__json_get(detail, "importing").kind == STACK__JSON_OBJECT;
        read_actions(job, &change, detail);
        read_replace_paths(job, &change, stack__json_get(detail, "replace_paths"));
        add(job, changes, section, change);
    }
}

static void read_plan(stack__job *job, stack__tf_changes *changes, stack__json plan)
{
    read_planned_resources(job, changes, STACK__TF_RESOURCES,
                           stack__json_get(plan, "resource_changes"));
    read_planned_resources(job, changes, STACK__TF_DRIFT, stack__json_get(plan, "resource_drift"));
    stack__json outputs = stack__json_get(plan, "output_changes");
    for (stack__json name = {0}, detail = {0}; stack__json_next(outputs, &name, &detail);) {
        stack__tf_change change = new_change(stack__job_decode(job, name));
        read_actions(job, &change, detail);
        change.sensitive = stack__json_get(detail, "before_sensitive").kind == STACK__JSON_TRUE ||
                           stack__json_get(detail, "after_sensitive").kind == STACK__JSON_TRUE;
        add(job, changes, STACK__TF_OUTPUT_CHANGES, change);
    }
    if (stack__json_get(plan, "errored").kind == STACK__JSON_TRUE)
        changes->failure = "planning failed";
}

/* ---- plan -json, apply -json ---- */

static void read_streamed_resource(stack__job *job, stack__tf_changes *changes,
                                   stack__tf_section section, stack__json detail)
{
    stack__tf_change change =
        new_change(member_text(job, stack__json_get(detail, "resource"), "addr"));
    change.previous_address =
        member_text(job, stack__json_get(detail, "previous_resource"), "addr");
    change.action = stream_word(job, detail, "action");
    change.reason = stream_word(job, detail, "reason");
    change.importing = stack__json_get(detail, "importing").kind == STACK__JSON_OBJECT;
    add(job, changes, section, change);
}

static void read_streamed_outputs(stack__job *job, stack__tf_changes *changes, stack__json outputs)
{
    for (stack__json name = {0}, detail = {0}; stack__json_next(outputs, &name, &detail);) {
        stack__tf_change change = new_change(stack__job_decode(job, name));
        change.action = stream_word(job, detail, "action");
        change.sensitive = stack__json_get(detail, "sensitive").kind == STACK__JSON_TRUE;
        if (*change.action) /* Those that end an apply have values instead. */
            add(job, changes, STACK__TF_OUTPUT_CHANGES, change);
    }
}

static bool read_stream(stack__job *job, stack__tf_changes *changes,
                        const stack__tf_document *document)
{
    changes->failure = stack__tf_run_failure(job, document);
    if (!changes->failure && !document->run.planned && !document->run.applied.kind)
        return STACK__FAIL(job, "it is cut off before the summary of changes");
    for (stack__json message = {0}; stack__tf_next_message(document, &message);) {
        stack__json type = stack__json_get(message, "type");
        if (stack__json_is(type, "planned_change"))
            read_streamed_resource(job, changes, STACK__TF_RESOURCES,
                                   stack__json_get(message, "change"));
        else if (stack__json_is(type, "resource_drift"))
            read_streamed_resource(job, changes, STACK__TF_DRIFT,
                                   stack__json_get(message, "change"));
        else if (stack__json_is(type, "outputs"))
            read_streamed_outputs(job, changes, stack__json_get(message, "outputs"));
    }
    return true;
}

static int compare_changes(const void *left, const void *right)
{
    const stack__tf_change *a = left, *b = right;
    int order = strcmp(a->address, b->address);
    order = order ? order : strcmp(a->deposed_key, b->deposed_key);
    return order ? order : strcmp(a->action, b->action);
}

bool stack__tf_changes_read(stack__job *job, stack__tf_changes *changes,
                            const stack__tf_document *document)
{
    *changes = (stack__tf_changes){0};
    if (document->kind == STACK__TF_PLAN)
        read_plan(job, changes, document->root);
    else if (document->kind != STACK__TF_STREAM)
        return STACK__FAIL(job, "it is not a plan; give the output of `terraform show -json "
                                "PLAN` or `terraform plan -json`");
    else if (!read_stream(job, changes, document))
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
    return json_pack("{sb,s{si,si,si,si,si,si},so,so,so}", "errored", changes->failure != NULL,
                     "summary", "add", changes->counts.add, "change", changes->counts.change,
                     "remove", changes->counts.remove, "move", changes->counts.move, "import",
                     changes->counts.import, "forget", changes->counts.forget, "resources",
                     lists[STACK__TF_RESOURCES], "drift", lists[STACK__TF_DRIFT], "outputs",
                     lists[STACK__TF_OUTPUT_CHANGES]);
}
