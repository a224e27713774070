#include "stackctl/changes/rows.h"

#include "stackctl/common/input.h"

#include <string.h>

enum {
    MAX_UNKNOWN_NAMES = 10,
    MAX_UNKNOWN_NAME_LENGTH = 100
};

static bool is(const char *text, const char *wanted)
{
    return strcmp(text, wanted) == 0;
}

const char *changes_member(job_context *job, stack__json object, const char *name)
{
    return job_decode(job, stack__json_get(object, name));
}

bool changes_is_any(stack__json string, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (stack__json_is(string, words[i]))
            return true;
    return false;
}

change_row changes_new_row(const char *address)
{
    return (change_row){
        .address = address, .previous_address = "", .reason = "", .deposed_key = "", .trigger = ""};
}

/* OpenTofu lists each ephemeral resource, though opening one changes nothing. */
static bool opens_ephemeral(const change_row *change)
{
    return is(change->action, "open") && (stack__text_has_prefix(change->address, "ephemeral.") ||
                                          strstr(change->address, ".ephemeral."));
}

void changes_add_row(job_context *job, change_summary *changes, changes_section section,
                     change_row change)
{
    if (opens_ephemeral(&change))
        return;
    if (is(change.previous_address, change.address))
        change.previous_address = "";
    if (is(change.action, "no-op") && section != CHANGES_DEFERRED) {
        if (!change.importing && !*change.previous_address)
            return;
        change.action = change.importing ? "import" : "move";
    }
    size_t *listed = &changes->sections[section].count;
    change_row *items = job_grow(job, changes->sections[section].items, *listed, sizeof *items);
    if (!items)
        return;
    items[(*listed)++] = change;
    changes->sections[section].items = items;
}

bool changes_have_rows(const change_summary *changes)
{
    for (size_t section = 0; section < CHANGES_SECTION_COUNT; section++)
        if (changes->sections[section].count)
            return true;
    return false;
}

void changes_count_rows(change_summary *changes)
{
    memset(&changes->counts, 0, sizeof changes->counts);
    for (size_t i = 0; i < changes->sections[CHANGES_RESOURCES].count; i++) {
        const change_row *change = &changes->sections[CHANGES_RESOURCES].items[i];
        bool replaces = is(change->action, "replace");
        changes->counts.add += replaces || strstr(change->action, "create");
        changes->counts.change += strstr(change->action, "update") != NULL;
        changes->counts.remove += replaces || strstr(change->action, "delete");
        changes->counts.forget += strstr(change->action, "forget") != NULL;
        changes->counts.move += *change->previous_address != '\0';
        changes->counts.import += change->importing;
    }
    changes->counts.invoke = (int)changes->sections[CHANGES_ACTIONS].count;
}

void changes_note_unknown(job_context *job, change_summary *changes, const char *subject,
                          stack__json name)
{
    if (changes->notes.count >= MAX_UNKNOWN_NAMES)
        return;
    const char *text = job_decode(job, name);
    if (stack__text_has_control(text))
        text = "?";
    const char *note = job_format(
        job, "%s that this stackctl does not know, and that may hold changes: %s.", subject,
        job_printable(job, text, stack__text_length_within(text, MAX_UNKNOWN_NAME_LENGTH)));
    if (!strings_has(&changes->notes, note))
        strings_add(job, &changes->notes, note);
}
