#include "stackctl/provider/install/lock_file.h"

#include "stackctl/common/constraints.h"
#include "stackctl/provider/install/lock_syntax.h"

#include <string.h>

#define INDENT "  "

/* Copies the old text to `out`, with changes on the way. */
typedef struct editor {
    stack__job *job;
    const char *at, *line_end;
    stack__buffer out;
} editor;

static const char *string_of(stack__job *job, stack__text text)
{
    return text.data ? stack__job_copy(job, text.data, text.length) : "";
}

static void copy_to(editor *edit, const char *place)
{
    stack__buffer_append(&edit->out, edit->at, (size_t)(place - edit->at));
    edit->at = place;
}

/* Drops the spaces that end the output, and tells whether a line starts there. */
static bool back_up(editor *edit)
{
    const char *text = stack__buffer_text(&edit->out);
    size_t length = edit->out.length;
    while (length && strchr(" \t", text[length - 1]))
        length--;
    stack__buffer_truncate(&edit->out, length);
    return length == stack__mark_length(text, length) || text[length - 1] == '\n';
}

static void start_line(editor *edit)
{
    if (!back_up(edit))
        stack__buffer_string(&edit->out, edit->line_end);
}

/* Past the end of the line, if only spaces come before that; else NULL. */
static const char *past_blank(const char *at)
{
    at += strspn(at, " \t\r");
    return *at == '\n' ? at + 1 : NULL;
}

/* Skips to `end`, and leaves no empty line where the skipped text was alone on its own. */
static void cut_to(editor *edit, const char *end)
{
    edit->at = past_blank(end) && back_up(edit) ? past_blank(end) : end;
}

static void write_hash_lines(editor *edit, const stack__strings *hashes, size_t first)
{
    for (size_t i = first; i < hashes->count; i++)
        stack__buffer_format(&edit->out, INDENT INDENT "\"%s\",%s", hashes->items[i],
                             edit->line_end);
}

static void write_list(editor *edit, const stack__strings *hashes)
{
    stack__buffer_format(&edit->out, INDENT "hashes = [%s", edit->line_end);
    write_hash_lines(edit, hashes, 0);
    stack__buffer_format(&edit->out, INDENT "]%s", edit->line_end);
}

/* Sorted and without repeats, as Terraform writes them. */
static stack__strings missing_hashes(stack__job *job, const stack__strings *wanted,
                                     const stack__strings *present)
{
    stack__strings missing = {0};
    for (size_t i = 0; i < wanted->count; i++)
        if (!stack__strings_has(present, wanted->items[i]) &&
            !stack__strings_has(&missing, wanted->items[i]))
            stack__strings_add(job, &missing, wanted->items[i]);
    stack__strings_sort(&missing);
    return missing;
}

static void edit_list(editor *edit, const stack__lock_entry *entry, const stack__strings *kept,
                      const stack__strings *added)
{
    size_t next = 0;
    for (size_t i = 0; i < entry->list_count; i += 2) {
        const char *hash = string_of(edit->job, entry->list[i]);
        const char *end = entry->list[i].data + entry->list[i].length + 1;
        const char *comma = i + 1 < entry->list_count ? entry->list[i + 1].data : NULL;
        copy_to(edit, entry->list[i].data - 1);
        if (!stack__strings_has(kept, hash)) {
            edit->at = end;
            copy_to(edit, comma ? comma : end);
            cut_to(edit, edit->at + !!comma);
            continue;
        }
        for (; next < added->count && strcmp(added->items[next], hash) < 0; next++)
            stack__buffer_format(&edit->out, "\"%s\",%s" INDENT INDENT, added->items[next],
                                 edit->line_end);
        copy_to(edit, end);
        if (!comma && next < added->count)
            stack__buffer_byte(&edit->out, ',');
    }
    if (next == added->count)
        return;
    copy_to(edit, entry->list_close);
    start_line(edit);
    write_hash_lines(edit, added, next);
    stack__buffer_string(&edit->out, INDENT);
}

static void edit_version(editor *edit, const stack__lock_entry *entry, const char *version)
{
    copy_to(edit, entry->version.data);
    stack__buffer_string(&edit->out, version);
    edit->at += entry->version.length;
}

static void edit_entry(editor *edit, const stack__lock_entry *entry,
                       const stack__lock_change *change, bool same_version)
{
    stack__strings kept = {0};
    for (size_t i = 0; i < entry->list_count; i += 2) {
        const char *hash = string_of(edit->job, entry->list[i]);
        if (stack__strings_has(&change->hashes, hash) ||
            (same_version && !stack__strings_has(&change->stale, hash)))
            stack__strings_add(edit->job, &kept, hash);
    }
    const stack__strings added = missing_hashes(edit->job, &change->hashes, &kept);
    if (!entry->list_open) {
        /* A block on one line can hold only one setting. */
        copy_to(edit, entry->open + 1);
        if (!memchr(entry->open, '\n', (size_t)(entry->version.data - entry->open)))
            start_line(edit);
        edit_version(edit, entry, change->version);
        copy_to(edit, entry->close);
        start_line(edit);
        write_list(edit, &added);
    } else if (entry->version.data < entry->list_open) {
        edit_version(edit, entry, change->version);
        edit_list(edit, entry, &kept, &added);
    } else {
        edit_list(edit, entry, &kept, &added);
        edit_version(edit, entry, change->version);
    }
}

static void change_entry(editor *edit, const stack__lock_entry *entry, stack__lock_change *change)
{
    stack__job *job = edit->job;
    bool same_version = strcmp(string_of(job, entry->version), change->version) == 0;
    if (same_version ||
        stack__constraints_allow(job, string_of(job, entry->constraints), change->version)) {
        edit_entry(edit, entry, change, same_version);
        return;
    }
    /* Only `init` can tell whether the module still has these constraints. */
    copy_to(edit, entry->start);
    cut_to(edit, entry->close + 1);
    if (edit->at[-1] == '\n' && past_blank(edit->at))
        edit->at = past_blank(edit->at);
    change->dropped = true;
}

/* Before `next`, or if that is NULL at the end. */
static void add_entry(editor *edit, const stack__lock_entry *next, const stack__lock_change *change)
{
    const char *end = edit->line_end;
    copy_to(edit, next ? next->lead : edit->at + strlen(edit->at));
    start_line(edit);
    const char *before = stack__buffer_text(&edit->out);
    if (!stack__is_blank(before) && !stack__has_suffix(before, "\n\n") &&
        !stack__has_suffix(before, "\n\r\n"))
        stack__buffer_string(&edit->out, end);
    stack__buffer_format(&edit->out, "provider \"%s\" {%s" INDENT "version = \"%s\"%s",
                         change->address, end, change->version, end);
    const stack__strings hashes = missing_hashes(edit->job, &change->hashes, &(stack__strings){0});
    write_list(edit, &hashes);
    stack__buffer_format(&edit->out, "}%s%s", end, next ? end : "");
}

const char *stack__lock_file_change(stack__job *job, stack__text text, const char *origin,
                                    stack__lock_change *change)
{
    stack__lock_entries entries;
    if (!stack__lock_parse(job, &entries, text, origin))
        return NULL;
    const stack__lock_entry *found = NULL, *next = NULL;
    for (size_t i = 0; i < entries.count; i++) {
        const stack__lock_entry *entry = &entries.items[i];
        int order =
            strcmp(stack__job_lowercase(job, string_of(job, entry->address)), change->address);
        if (order == 0 && (found || !entry->version.data)) {
            stack__job_fail(job, STACK__FAILED, "the entry at line %zu of %s %s; delete it",
                            stack__line_number(text.data, entry->start), origin,
                            found ? "repeats an earlier one" : "has no version");
            return NULL;
        }
        if (order == 0)
            found = entry;
        else if (order > 0 && !next)
            next = entry;
    }
    editor edit = {job, text.data, strstr(text.data, "\r\n") ? "\r\n" : "\n", {0}};
    if (found)
        change_entry(&edit, found, change);
    else if (change->may_add)
        add_entry(&edit, next, change);
    copy_to(&edit, text.data + text.length);
    const char *result = stack__job_take(job, &edit.out).data;
    return job->arena.failed ? NULL : result;
}

static bool has_entry_under(const stack__lock_entries *entries, const char *prefix)
{
    for (size_t i = 0; i < entries->count; i++)
        if (stack__has_prefix(entries->items[i].address.data, prefix))
            return true;
    return false;
}

bool stack__lock_file_hosts(stack__job *job, stack__strings *hosts, stack__text text,
                            const char *origin, const stack__provider_address *address)
{
    stack__lock_entries entries;
    if (!stack__lock_parse(job, &entries, text, origin))
        return false;
    *hosts = address->hosts;
    if (hosts->count == 1)
        return true;
    bool terraform = strstr(text.data, "maintained automatically by \"terraform init\"");
    bool tofu = strstr(text.data, "maintained automatically by \"tofu init\"");
    if (terraform == tofu) {
        terraform = has_entry_under(&entries, STACK__TERRAFORM_HOST "/");
        tofu = has_entry_under(&entries, STACK__OPENTOFU_HOST "/");
    }
    if (terraform == tofu)
        return true;
    *hosts = (stack__strings){0};
    return stack__strings_add(job, hosts, tofu ? STACK__OPENTOFU_HOST : STACK__TERRAFORM_HOST);
}
