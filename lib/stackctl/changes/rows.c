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

const char *stack__tf_member(stack__job *job, stack__json object, const char *name)
{
    return stack__job_decode(job, stack__json_get(object, name));
}

bool stack__tf_is_any(stack__json string, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (stack__json_is(string, words[i]))
            return true;
    return false;
}

stack__tf_change stack__tf_new_row(const char *address)
{
    return (stack__tf_change){
        .address = address, .previous_address = "", .reason = "", .deposed_key = "", .trigger = ""};
}

/* OpenTofu lists each ephemeral resource, though opening one changes nothing. */
static bool opens_ephemeral(const stack__tf_change *change)
{
    return is(change->action, "open") && (stack__has_prefix(change->address, "ephemeral.") ||
                                          strstr(change->address, ".ephemeral."));
}

void stack__tf_add_row(stack__job *job, stack__tf_changes *changes, stack__tf_section section,
                       stack__tf_change change)
{
    if (opens_ephemeral(&change))
        return;
    if (is(change.previous_address, change.address))
        change.previous_address = "";
    if (is(change.action, "no-op") && section != STACK__TF_DEFERRED) {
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
}

bool stack__tf_has_rows(const stack__tf_changes *changes)
{
    for (size_t section = 0; section < STACK__TF_SECTION_COUNT; section++)
        if (changes->sections[section].count)
            return true;
    return false;
}

void stack__tf_count_rows(stack__tf_changes *changes)
{
    memset(&changes->counts, 0, sizeof changes->counts);
    for (size_t i = 0; i < changes->sections[STACK__TF_RESOURCES].count; i++) {
        const stack__tf_change *change = &changes->sections[STACK__TF_RESOURCES].items[i];
        bool replaces = is(change->action, "replace");
        changes->counts.add += replaces || strstr(change->action, "create");
        changes->counts.change += strstr(change->action, "update") != NULL;
        changes->counts.remove += replaces || strstr(change->action, "delete");
        changes->counts.forget += strstr(change->action, "forget") != NULL;
        changes->counts.move += *change->previous_address != '\0';
        changes->counts.import += change->importing;
    }
    changes->counts.invoke = (int)changes->sections[STACK__TF_ACTIONS].count;
}

void stack__tf_note_unknown(stack__job *job, stack__tf_changes *changes, const char *subject,
                            stack__json name)
{
    if (changes->notes.count >= MAX_UNKNOWN_NAMES)
        return;
    const char *text = stack__job_decode(job, name);
    if (stack__has_control(text))
        text = "?";
    const char *note = stack__job_format(
        job, "%s that this stackctl does not know, and that may hold changes: %s.", subject,
        stack__job_printable(job, text, stack__length_within(text, MAX_UNKNOWN_NAME_LENGTH)));
    if (!stack__strings_has(&changes->notes, note))
        stack__strings_add(job, &changes->notes, note);
}
