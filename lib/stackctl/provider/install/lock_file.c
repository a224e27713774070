#include "stackctl/provider/install/lock_file.h"

#include "stackctl/common/constraints.h"
#include "stackctl/provider/install/lock_syntax.h"

#include <string.h>

#define INDENT "  "

/* Copies the old text to `out`, with changes on the way. */
typedef struct editor {
    job_context *job;
    const char *at, *line_end;
    stack__buffer out;
} editor;

static const char *string_of(job_context *job, stack__text text)
{
    return text.data ? job_copy(job, text.data, text.length) : "";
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
    return length == stack__text_bom_length(text, length) || text[length - 1] == '\n';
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

static void write_hash_lines(editor *edit, const string_list *hashes, size_t first)
{
    for (size_t i = first; i < hashes->count; i++)
        stack__buffer_format(&edit->out, INDENT INDENT "\"%s\",%s", hashes->items[i],
                             edit->line_end);
}

static void write_list(editor *edit, const string_list *hashes)
{
    stack__buffer_format(&edit->out, INDENT "hashes = [%s", edit->line_end);
    write_hash_lines(edit, hashes, 0);
    stack__buffer_format(&edit->out, INDENT "]%s", edit->line_end);
}

/* Sorted and without repeats, as Terraform writes them. */
static string_list missing_hashes(job_context *job, const string_list *wanted,
                                  const string_list *present)
{
    string_list missing = {0};
    for (size_t i = 0; i < wanted->count; i++)
        if (!strings_has(present, wanted->items[i]) && !strings_has(&missing, wanted->items[i]))
            strings_add(job, &missing, wanted->items[i]);
    strings_sort(&missing);
    return missing;
}

static void edit_list(editor *edit, const lock_entry *entry, const string_list *kept,
                      const string_list *added)
{
    size_t next = 0;
    for (size_t i = 0; i < entry->list_count; i += 2) {
        const char *hash = string_of(edit->job, entry->list[i]);
        const char *end = entry->list[i].data + entry->list[i].length + 1;
        const char *comma = i + 1 < entry->list_count ? entry->list[i + 1].data : NULL;
        copy_to(edit, entry->list[i].data - 1);
        if (!strings_has(kept, hash)) {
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

static void edit_version(editor *edit, const lock_entry *entry, const char *version)
{
    copy_to(edit, entry->version.data);
    stack__buffer_string(&edit->out, version);
    edit->at += entry->version.length;
}

static void edit_entry(editor *edit, const lock_entry *entry, const lock_change *change,
                       bool same_version)
{
    string_list kept = {0};
    for (size_t i = 0; i < entry->list_count; i += 2) {
        const char *hash = string_of(edit->job, entry->list[i]);
        if (strings_has(&change->hashes, hash) ||
            (same_version && !strings_has(&change->stale, hash)))
            strings_add(edit->job, &kept, hash);
    }
    const string_list added = missing_hashes(edit->job, &change->hashes, &kept);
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

static void change_entry(editor *edit, const lock_entry *entry, lock_change *change)
{
    job_context *job = edit->job;
    bool same_version = strcmp(string_of(job, entry->version), change->version) == 0;
    if (same_version ||
        constraints_allow(job, string_of(job, entry->constraints), change->version)) {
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
static void add_entry(editor *edit, const lock_entry *next, const lock_change *change)
{
    const char *end = edit->line_end;
    copy_to(edit, next ? next->lead : edit->at + strlen(edit->at));
    start_line(edit);
    const char *before = stack__buffer_text(&edit->out);
    if (!stack__text_is_blank(before) && !stack__text_has_suffix(before, "\n\n") &&
        !stack__text_has_suffix(before, "\n\r\n"))
        stack__buffer_string(&edit->out, end);
    stack__buffer_format(&edit->out, "provider \"%s\" {%s" INDENT "version = \"%s\"%s",
                         change->address, end, change->version, end);
    const string_list hashes = missing_hashes(edit->job, &change->hashes, &(string_list){0});
    write_list(edit, &hashes);
    stack__buffer_format(&edit->out, "}%s%s", end, next ? end : "");
}

const char *lock_file_change(job_context *job, stack__text text, const char *origin,
                             lock_change *change)
{
    lock_entries entries;
    if (!lock_parse(job, &entries, text, origin))
        return NULL;
    const lock_entry *found = NULL, *next = NULL;
    for (size_t i = 0; i < entries.count; i++) {
        const lock_entry *entry = &entries.items[i];
        int order = strcmp(job_lowercase(job, string_of(job, entry->address)), change->address);
        if (order == 0 && (found || !entry->version.data)) {
            job_fail(job, JOB_FAILED, "the entry at line %zu of %s %s; delete it",
                     stack__text_line_number(text.data, entry->start), origin,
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
    const char *result = job_take(job, &edit.out).data;
    return job->arena.failed ? NULL : result;
}

static bool has_entry_under(const lock_entries *entries, const char *prefix)
{
    for (size_t i = 0; i < entries->count; i++)
        if (stack__text_has_prefix(entries->items[i].address.data, prefix))
            return true;
    return false;
}

bool lock_file_hosts(job_context *job, string_list *hosts, stack__text text, const char *origin,
                     const provider_address *address)
{
    lock_entries entries;
    if (!lock_parse(job, &entries, text, origin))
        return false;
    *hosts = address->hosts;
    if (hosts->count == 1)
        return true;
    bool terraform = strstr(text.data, "maintained automatically by \"terraform init\"");
    bool tofu = strstr(text.data, "maintained automatically by \"tofu init\"");
    if (terraform == tofu) {
        terraform = has_entry_under(&entries, TERRAFORM_HOST "/");
        tofu = has_entry_under(&entries, OPENTOFU_HOST "/");
    }
    if (terraform == tofu)
        return true;
    *hosts = (string_list){0};
    return strings_add(job, hosts, tofu ? OPENTOFU_HOST : TERRAFORM_HOST);
}
