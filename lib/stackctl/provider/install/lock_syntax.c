#include "stackctl/provider/install/lock_syntax.h"

#include <string.h>

#define WORD_CHARACTERS STACK__LETTERS STACK__DIGITS "_-"

/* Punctuation is its own kind. */
enum {
    END = '\0',
    STRING = '"',
    WORD = 'w',
    BAD = '?'
};

typedef struct scanner {
    job_context *job;
    const char *at;
    /* The current token. */
    char kind;
    stack__text text;
    const char *lead;
} scanner;

static void skip_space_and_comments(scanner *in)
{
    in->lead = NULL;
    for (const char *end;;) {
        size_t space = strspn(in->at, " \t\r\n");
        if (stack__text_line_number(in->at, in->at + space) > 2)
            in->lead = in->at + space;
        in->at += space;
        if (*in->at == '#' || stack__text_has_prefix(in->at, "//"))
            in->at += strcspn(in->at, "\n");
        else if (stack__text_has_prefix(in->at, "/*") && (end = strstr(in->at + 2, "*/")))
            in->at = end + 2;
        else
            return;
    }
}

static void advance(scanner *in)
{
    skip_space_and_comments(in);
    const char *start = in->at;
    size_t length = strspn(start, WORD_CHARACTERS);
    in->kind = (char)(length ? WORD : strchr("{}[]=,\"", *start) ? *start : BAD);
    if (in->kind == STRING) {
        /* Nothing that a lock file records needs an escape. */
        length = strcspn(++start, "\"\\\n");
        in->kind = start[length] == '"' ? STRING : BAD;
    } else if (!length && in->kind != END) {
        length = 1;
    }
    in->text = (stack__text){start, length};
    in->at = start + length + (in->kind == STRING);
}

/* Moves past a token of this kind. `text` may be NULL. */
static bool take(scanner *in, char kind, stack__text *text)
{
    if (in->kind != kind)
        return false;
    if (text)
        *text = in->text;
    advance(in);
    return true;
}

static bool is_word(stack__text text, const char *word)
{
    return stack__text_compare(text.data, text.length, word, strlen(word)) == 0;
}

static bool read_list(scanner *in, lock_entry *entry)
{
    entry->list_open = in->text.data;
    if (!take(in, '[', NULL))
        return false;
    while (in->kind == (entry->list_count % 2 ? ',' : STRING)) {
        entry->list = job_grow(in->job, entry->list, entry->list_count, sizeof *entry->list);
        if (!entry->list)
            return false;
        take(in, in->kind, &entry->list[entry->list_count++]);
    }
    entry->list_close = in->text.data;
    return take(in, ']', NULL);
}

static bool read_setting(scanner *in, lock_entry *entry, stack__text name)
{
    if (!take(in, '=', NULL))
        return false;
    if (is_word(name, "hashes"))
        return !entry->list_open && read_list(in, entry);
    /* What a later Terraform may add is kept, as long as it has one of these two shapes. */
    lock_entry ignored = {0};
    if (in->kind == '[')
        return read_list(in, &ignored);
    return take(in, STRING,
                is_word(name, "version")       ? &entry->version
                : is_word(name, "constraints") ? &entry->constraints
                                               : NULL);
}

static bool read_block(scanner *in, lock_entries *entries)
{
    lock_entry entry = {.lead = in->lead ? in->lead : in->text.data, .start = in->text.data};
    stack__text kind, name;
    if (!take(in, WORD, &kind) || !take(in, STRING, &entry.address))
        return false;
    entry.open = in->text.data;
    if (!take(in, '{', NULL))
        return false;
    while (take(in, WORD, &name))
        if (!read_setting(in, &entry, name))
            return false;
    entry.close = in->text.data;
    if (!take(in, '}', NULL))
        return false;
    if (!is_word(kind, "provider"))
        return true;
    entries->items = job_grow(in->job, entries->items, entries->count, sizeof entry);
    if (entries->items)
        entries->items[entries->count++] = entry;
    return entries->items;
}

bool lock_parse(job_context *job, lock_entries *entries, stack__text text, const char *origin)
{
    *entries = (lock_entries){0};
    if (strlen(text.data) != text.length)
        return JOB_FAIL(job, "%s is not UTF-8 text, so Terraform refuses it; save it as UTF-8",
                        origin);
    /* Terraform would take all of it for one comment. */
    if (strchr(text.data, '\r') && !strchr(text.data, '\n'))
        return JOB_FAIL(job, "the lines of %s end in CR alone; save it with LF or CRLF", origin);
    scanner in = {.job = job, .at = text.data + stack__text_bom_length(text.data, text.length)};
    advance(&in);
    while (in.kind != END)
        if (!read_block(&in, entries))
            return JOB_FAIL(job,
                            "cannot understand line %zu of %s; repair the file, or delete it "
                            "and run `terraform init`",
                            stack__text_line_number(text.data, in.text.data), origin);
    return true;
}
