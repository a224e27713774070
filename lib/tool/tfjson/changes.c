#include "tool/tfjson/changes.h"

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

/* The arena remembers a failure, so "" can stand in until the end. */
static const char *text_of(tf_changes *changes, stack__json string)
{
    const char *text = stack__json_decode(&changes->arena, string, NULL);
    return text ? text : "";
}

static const char *member_text(tf_changes *changes, stack__json object, const char *name)
{
    return text_of(changes, stack__json_get(object, name));
}

static const char *stream_word(tf_changes *changes, stack__json object, const char *name)
{
    const char *word = member_text(changes, object, name);
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++)
        if (is(word, synonyms[i][0]))
            return synonyms[i][1];
    return word;
}

static const char *keep(tf_changes *changes, stack__buffer *text)
{
    const char *kept = stack__arena_copy(&changes->arena, stack__buffer_text(text), text->length);
    changes->arena.failed |= text->failed;
    stack__buffer_free(text);
    return kept ? kept : "";
}

static tf_change new_change(const char *address)
{
    static const char *no_paths[] = {NULL};
    return (tf_change){.address = address,
                       .previous_address = "",
                       .reason = "",
                       .deposed_key = "",
                       .replace_paths = no_paths};
}

static void count(tf_changes *changes, const tf_change *change)
{
    bool replaces = is(change->action, "replace");
    changes->counts.add += replaces || strstr(change->action, "create");
    changes->counts.change += is(change->action, "update");
    changes->counts.remove += replaces || is(change->action, "delete");
    changes->counts.forget += strstr(change->action, "forget") != NULL;
    changes->counts.move += *change->previous_address != '\0';
    changes->counts.import += change->importing;
}

static void add(tf_changes *changes, tf_section section, tf_change change)
{
    if (is(change.previous_address, change.address))
        change.previous_address = "";
    if (is(change.action, "no-op")) {
        if (!change.importing && !*change.previous_address)
            return;
        change.action = change.importing ? "import" : "move";
    }
    tf_change *kept = stack__arena_alloc(&changes->arena, sizeof *kept);
    if (!kept)
        return;
    *kept = change;
    kept->next = changes->first[section];
    changes->first[section] = kept;
    if (section == TF_RESOURCES)
        count(changes, kept);
}

/* ---- show -json PLAN ---- */

static void read_actions(tf_changes *changes, tf_change *change, stack__json detail)
{
    stack__buffer joined = {0};
    stack__json actions = stack__json_get(detail, "actions");
    for (stack__json action = {0}; stack__json_next(actions, NULL, &action);) {
        stack__buffer_string(&joined, joined.length ? "+" : "");
        stack__json_append_decoded(&joined, action);
    }
    change->action = keep(changes, &joined);
    change->create_before_destroy = is(change->action, "create+delete");
    if (change->create_before_destroy || is(change->action, "delete+create"))
        change->action = "replace";
}

static void read_replace_paths(tf_changes *changes, tf_change *change, stack__json paths)
{
    const char **next =
        stack__arena_array(&changes->arena, stack__json_count(paths) + 1, sizeof *next);
    if (!next)
        return;
    change->replace_paths = next;
    for (stack__json steps = {0}; stack__json_next(paths, NULL, &steps);) {
        stack__buffer path = {0};
        for (stack__json step = {0}; stack__json_next(steps, NULL, &step);)
            tf_path_append(&path, step);
        *next++ = keep(changes, &path);
    }
}

static void read_planned_resources(tf_changes *changes, tf_section section, stack__json list)
{
    for (stack__json entry = {0}; stack__json_next(list, NULL, &entry);) {
        stack__json detail = stack__json_get(entry, "change");
        tf_change change = new_change(member_text(changes, entry, "address"));
        change.previous_address = member_text(changes, entry, "previous_address");
        change.reason = member_text(changes, entry, "action_reason");
        change.deposed_key = member_text(changes, entry, "deposed");
        change.importing = stack__json_get(detail, "importing").kind == STACK__JSON_OBJECT;
        read_actions(changes, &change, detail);
        read_replace_paths(changes, &change, stack__json_get(detail, "replace_paths"));
        add(changes, section, change);
    }
}

static void read_plan(tf_changes *changes, stack__json plan, stack__buffer *problem)
{
    read_planned_resources(changes, TF_RESOURCES, stack__json_get(plan, "resource_changes"));
    read_planned_resources(changes, TF_DRIFT, stack__json_get(plan, "resource_drift"));
    stack__json outputs = stack__json_get(plan, "output_changes");
    for (stack__json name = {0}, detail = {0}; stack__json_next(outputs, &name, &detail);) {
        tf_change change = new_change(text_of(changes, name));
        read_actions(changes, &change, detail);
        change.sensitive = stack__json_get(detail, "before_sensitive").kind == STACK__JSON_TRUE ||
                           stack__json_get(detail, "after_sensitive").kind == STACK__JSON_TRUE;
        add(changes, TF_OUTPUT_CHANGES, change);
    }
    changes->errored = stack__json_get(plan, "errored").kind == STACK__JSON_TRUE;
    if (changes->errored)
        tf_problem(problem, "planning failed");
}

/* ---- plan -json, apply -json ---- */

static void read_streamed_resource(tf_changes *changes, tf_section section, stack__json detail)
{
    tf_change change =
        new_change(member_text(changes, stack__json_get(detail, "resource"), "addr"));
    change.previous_address =
        member_text(changes, stack__json_get(detail, "previous_resource"), "addr");
    change.action = stream_word(changes, detail, "action");
    change.reason = stream_word(changes, detail, "reason");
    change.importing = stack__json_get(detail, "importing").kind == STACK__JSON_OBJECT;
    add(changes, section, change);
}

static void read_streamed_outputs(tf_changes *changes, stack__json outputs)
{
    for (stack__json name = {0}, detail = {0}; stack__json_next(outputs, &name, &detail);) {
        tf_change change = new_change(text_of(changes, name));
        change.action = stream_word(changes, detail, "action");
        change.sensitive = stack__json_get(detail, "sensitive").kind == STACK__JSON_TRUE;
        if (*change.action) /* Those that end an apply have values instead. */
            add(changes, TF_OUTPUT_CHANGES, change);
    }
}

static bool read_stream(tf_changes *changes, const tf_document *document, stack__buffer *problem)
{
    changes->errored = !tf_check_run(document, problem);
    if (!changes->errored && !document->run.planned && !document->run.applied.kind)
        return tf_problem(problem, "it is cut off before the summary of changes");
    for (stack__json message = {0}; tf_next_message(document, &message);) {
        stack__json type = stack__json_get(message, "type");
        if (stack__json_is(type, "planned_change"))
            read_streamed_resource(changes, TF_RESOURCES, stack__json_get(message, "change"));
        else if (stack__json_is(type, "resource_drift"))
            read_streamed_resource(changes, TF_DRIFT, stack__json_get(message, "change"));
        else if (stack__json_is(type, "outputs"))
            read_streamed_outputs(changes, stack__json_get(message, "outputs"));
    }
    return true;
}

static int compare_changes(const void *left, const void *right)
{
    const tf_change *a = *(tf_change *const *)left, *b = *(tf_change *const *)right;
    int order = strcmp(a->address, b->address);
    order = order ? order : strcmp(a->deposed_key, b->deposed_key);
    return order ? order : strcmp(a->action, b->action);
}

/* A stream's order differs from run to run. */
static void sort_list(stack__arena *arena, tf_change **list)
{
    size_t length = 0;
    for (const tf_change *change = *list; change; change = change->next)
        length++;
    tf_change **sorted = length ? stack__arena_array(arena, length, sizeof *sorted) : NULL;
    if (!sorted)
        return;
    tf_change **slot = sorted;
    for (tf_change *change = *list; change; change = change->next)
        *slot++ = change;
    qsort(sorted, length, sizeof *sorted, compare_changes);
    for (size_t i = 0; i < length; i++) {
        *list = sorted[i];
        list = &sorted[i]->next;
    }
    *list = NULL;
}

static bool is_well_formed(const tf_changes *changes)
{
    for (size_t section = 0; section < TF_SECTION_COUNT; section++)
        for (const tf_change *change = changes->first[section]; change; change = change->next)
            if (!*change->address || !*change->action)
                return false;
    return true;
}

bool tf_changes_read(tf_changes *changes, const tf_document *document, stack__buffer *problem)
{
    *changes = (tf_changes){0};
    if (document->kind == TF_PLAN)
        read_plan(changes, document->root, problem);
    else if (document->kind != TF_STREAM)
        return tf_problem(problem, "it is not a plan; give the output of `terraform show -json "
                                   "PLAN` or `terraform plan -json`");
    else if (!read_stream(changes, document, problem))
        return false;
    for (size_t section = 0; section < TF_SECTION_COUNT; section++)
        sort_list(&changes->arena, &changes->first[section]);
    if (!changes->arena.failed && is_well_formed(changes))
        return true;
    stack__buffer_free(problem);
    return tf_problem(problem, changes->arena.failed ? "out of memory"
                                                     : "a change in it has no address or action");
}

/* ---- Our JSON ---- */

static void write_member(stack__buffer *out, const char *before, const char *name, const char *text)
{
    stack__buffer_format(out, "%s\"%s\":", before, name);
    if (*text)
        stack__json_write_string(out, text, strlen(text));
    else
        stack__buffer_string(out, "null");
}

static const char *truth(bool value)
{
    return value ? "true" : "false";
}

static void write_change(stack__buffer *out, tf_section section, const tf_change *change)
{
    write_member(out, "{", section == TF_OUTPUT_CHANGES ? "name" : "address", change->address);
    write_member(out, ",", "action", change->action);
    if (section == TF_OUTPUT_CHANGES)
        stack__buffer_format(out, ",\"sensitive\":%s", truth(change->sensitive));
    else
        write_member(out, ",", "previous_address", change->previous_address);
    if (section == TF_RESOURCES) {
        write_member(out, ",", "reason", change->reason);
        write_member(out, ",", "deposed_key", change->deposed_key);
        stack__buffer_format(out,
                             ",\"importing\":%s,\"create_before_destroy\":%s,\"replace_paths\":[",
                             truth(change->importing), truth(change->create_before_destroy));
        for (const char **path = change->replace_paths; *path; path++) {
            stack__buffer_string(out, path == change->replace_paths ? "" : ",");
            stack__json_write_string(out, *path, strlen(*path));
        }
        stack__buffer_byte(out, ']');
    }
    stack__buffer_byte(out, '}');
}

void tf_changes_write_json(stack__buffer *out, const tf_changes *changes)
{
    static const char *const names[TF_SECTION_COUNT] = {"resources", "drift", "outputs"};
    stack__buffer_format(out,
                         "{\"errored\":%s,\"summary\":{\"add\":%zu,\"change\":%zu,\"remove\":%zu,"
                         "\"move\":%zu,\"import\":%zu,\"forget\":%zu}",
                         truth(changes->errored), changes->counts.add, changes->counts.change,
                         changes->counts.remove, changes->counts.move, changes->counts.import,
                         changes->counts.forget);
    for (tf_section section = 0; section < TF_SECTION_COUNT; section++) {
        stack__buffer_format(out, ",\"%s\":[", names[section]);
        for (const tf_change *change = changes->first[section]; change; change = change->next) {
            write_change(out, section, change);
            stack__buffer_string(out, change->next ? "," : "");
        }
        stack__buffer_byte(out, ']');
    }
    stack__buffer_byte(out, '}');
}
