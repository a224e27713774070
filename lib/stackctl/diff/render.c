#include "stackctl/diff/render.h"

#include "util/base/utf8.h"

#include <string.h>

static const char *const sections[] = {"access",   "inputs", "secrets", "runner",
                                       "versions", "stacks", "install"};
static const char *const effects[] = {"changed", "gained", "lost", "same"};
_Static_assert(STACK__COUNT(sections) == DIFF_SECTION_COUNT &&
                   STACK__COUNT(effects) == ACCESS_EFFECT_COUNT,
               "name each section and effect");

/* ---- Cells ---- */

/* Those that are not seen, or that would end a line. */
static bool is_invisible(uint32_t code)
{
    return code < ' ' || stack__utf8_steers_terminal(code) || code == 0xA0 || code == 0xAD ||
           (code >= 0x200B && code <= 0x200F) || code == 0x2028 || code == 0x2029 ||
           code == 0x2060 || code == 0xFEFF;
}

/* These two would end a code span or a cell. */
static bool needs_escape(uint32_t code, bool is_markdown)
{
    return is_invisible(code) || (is_markdown && (code == '`' || code == '|'));
}

/* As it is if it can be seen whole, and else as a JSON string. Markdown has it as code, in which
 * nothing is a link, a mention or HTML. */
static void write_text(stack__buffer *out, stack__text text, bool is_markdown)
{
    uint32_t code;
    bool is_quoted = !text.length || text.data[0] == ' ' || text.data[0] == '"' ||
                     text.data[text.length - 1] == ' ' ||
                     stack__text_find(text.data, text.length, " -> ", strlen(" -> "));
    for (size_t at = 0; at < text.length && !is_quoted;) {
        at += stack__utf8_decode(&code, text.data + at, text.length - at);
        is_quoted = needs_escape(code, is_markdown);
    }
    stack__buffer quoted = {0};
    if (is_quoted && stack__json_write_string(&quoted, text.data, text.length))
        text = (stack__text){quoted.data, quoted.length};
    stack__buffer_append(out, "`", is_markdown);
    size_t written = 0;
    for (size_t at = 0, size; is_quoted && at < text.length; at += size) {
        size = stack__utf8_decode(&code, text.data + at, text.length - at);
        if (!needs_escape(code, is_markdown))
            continue;
        stack__buffer_append(out, text.data + written, at - written);
        stack__buffer_format(out, "\\u%04x", (unsigned)code);
        written = at + size;
    }
    stack__buffer_append(out, text.data + written, text.length - written);
    stack__buffer_append(out, "`", is_markdown);
    out->failed |= quoted.failed;
    stack__buffer_free(&quoted);
}

static void write_details(stack__buffer *out, const diff_change *change, bool is_markdown)
{
    bool has_value = change->before.data || change->after.data;
    if (change->before.data)
        write_text(out, change->before, is_markdown);
    if (change->before.data && change->after.data)
        stack__buffer_string(out, is_markdown ? " → " : " -> ");
    if (change->after.data)
        write_text(out, change->after, is_markdown);
    if (change->remark)
        stack__buffer_format(out, has_value ? " (%s)" : "(%s)", change->remark);
}

static void write_cell(stack__buffer *out, const diff_change *change, size_t column,
                       bool is_markdown)
{
    if (column == 0) {
        stack__buffer_string(out, change->section == DIFF_ACCESS ? effects[change->effect]
                                                                 : sections[change->section]);
    } else if (column == 1) {
        /* The kind names a role's field, unless it is one that has no rule. */
        const char *where =
            change->role && strcmp(change->kind, "setting") != 0 ? change->role : change->path;
        write_text(out, stack__text_from(where), is_markdown);
    } else if (column == 2) {
        stack__buffer_string(out, change->kind);
        stack__buffer_byte(out, ' ');
        stack__buffer_string(out, change->action);
    } else {
        write_details(out, change, is_markdown);
    }
}

void diff_cell(stack__buffer *out, const diff_change *change, size_t column)
{
    write_cell(out, change, column, false);
}

const char *diff_summary(job_context *job, const config_diff *diff)
{
    if (diff->count == 0)
        return "No changes.";
    const size_t *counts = diff->effects;
    return job_format(job, "%s: %zu gained, %zu changed, %zu lost. Other changes: %zu.",
                      diff_grants_access(diff) ? "New access" : "No new access",
                      counts[ACCESS_GAINED], counts[ACCESS_UNRANKED], counts[ACCESS_LOST],
                      counts[ACCESS_UNCHANGED]);
}

/* ---- Markdown ---- */

stack__text diff_markdown(job_context *job, const config_diff *diff)
{
    stack__buffer out = {0};
    stack__buffer_format(&out, "**%s**\n", diff_summary(job, diff));
    for (size_t i = 0; i < diff->count; i++) {
        const diff_change *change = &diff->changes[i];
        bool is_access = change->section == DIFF_ACCESS;
        if (i == 0 || is_access != (change[-1].section == DIFF_ACCESS))
            stack__buffer_format(&out, "\n| %s | Where | Change | Details |\n|---|---|---|---|\n",
                                 is_access ? "Access" : "Section");
        for (size_t column = 0; column < DIFF_COLUMNS; column++) {
            stack__buffer_string(&out, "| ");
            write_cell(&out, change, column, true);
            stack__buffer_byte(&out, ' ');
        }
        stack__buffer_string(&out, "|\n");
    }
    for (size_t i = 0; i < diff->notes.count; i++)
        stack__buffer_format(&out, "\n%s\n", diff->notes.items[i]);
    return job_take(job, &out);
}

/* ---- JSON ---- */

static void emit_key(stack__buffer *out, const char *name)
{
    stack__json_emit_key(out, name, strlen(name));
}

static void emit_or_null(stack__buffer *out, const char *name, stack__text text)
{
    emit_key(out, name);
    if (text.data)
        stack__json_emit_string(out, text.data, text.length);
    else
        stack__json_emit(out, "null");
}

static void emit_change(stack__buffer *out, const diff_change *change)
{
    const char *const names[] = {"section", "effect", "role", "path", "kind", "action", "remark"};
    const char *const texts[] = {sections[change->section],
                                 change->section == DIFF_ACCESS ? effects[change->effect] : NULL,
                                 change->role,
                                 change->path,
                                 change->kind,
                                 change->action,
                                 change->remark};
    stack__json_emit(out, "{");
    for (size_t i = 0; i < STACK__COUNT(names); i++)
        emit_or_null(out, names[i], (stack__text){texts[i], texts[i] ? strlen(texts[i]) : 0});
    emit_or_null(out, "old", change->before);
    emit_or_null(out, "new", change->after);
    stack__buffer_byte(out, '}');
}

stack__text diff_json(job_context *job, const config_diff *diff)
{
    stack__buffer out = {0};
    stack__json_emit(&out, "{\"new_access\":%s", diff_grants_access(diff) ? "true" : "false");
    stack__json_emit(&out,
                     "\"summary\":{\"gained\":%zu,\"changed\":%zu,\"lost\":%zu,\"other\":%zu}",
                     diff->effects[ACCESS_GAINED], diff->effects[ACCESS_UNRANKED],
                     diff->effects[ACCESS_LOST], diff->effects[ACCESS_UNCHANGED]);
    stack__json_emit(&out, "\"changes\":[");
    for (size_t i = 0; i < diff->count; i++)
        emit_change(&out, &diff->changes[i]);
    stack__buffer_string(&out, "],\"notes\":[");
    for (size_t i = 0; i < diff->notes.count; i++)
        stack__json_emit_string(&out, diff->notes.items[i], strlen(diff->notes.items[i]));
    stack__buffer_string(&out, "]}");
    return job_take(job, &out);
}
