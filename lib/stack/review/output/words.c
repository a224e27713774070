/* The words of a row, for a terminal and for Markdown. Markdown has all of a config's text as code,
 * in which nothing is a link, a mention or HTML. */
#include "stack/review/output/lines.h"
#include "util/base/utf8.h"

enum {
    PIECE_SIZE = 64 * 1024
};

void stack__output_flush(stack__review_output *out, bool is_last)
{
    if (!out->take || out->text.failed || out->text.length < (is_last ? 1 : PIECE_SIZE))
        return;
    out->take((stack__text){out->text.data, out->text.length});
    stack__buffer_truncate(&out->text, 0);
}

/* ---- Text ---- */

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

static void write_escaped(stack__line line, stack__text text)
{
    size_t written = 0, at = 0;
    for (size_t size; at < text.length && (!line.limit || at < line.limit); at += size) {
        uint32_t code;
        size = stack__utf8_decode(&code, text.data + at, text.length - at);
        if (!needs_escape(code, line.is_markdown))
            continue;
        stack__buffer_append(line.out, text.data + written, at - written);
        stack__buffer_format(line.out, "\\u%04x", (unsigned)code);
        written = at + size;
    }
    stack__buffer_append(line.out, text.data + written, at - written);
    if (at < text.length)
        stack__buffer_format(line.out, "... and %zu more bytes", text.length - at);
}

static bool needs_quotes(stack__text text, bool is_markdown)
{
    if (!text.length || text.data[0] == ' ' || text.data[0] == '"' ||
        text.data[text.length - 1] == ' ' ||
        stack__text_find(text.data, text.length, " -> ", strlen(" -> ")) ||
        stack__text_find(text.data, text.length, ", ", strlen(", ")))
        return true;
    for (size_t at = 0; at < text.length;) {
        uint32_t code;
        at += stack__utf8_decode(&code, text.data + at, text.length - at);
        if (needs_escape(code, is_markdown))
            return true;
    }
    return false;
}

/* As it is if it can be seen whole, and else as a JSON string. */
static void write_bare_name(stack__line line, stack__text name)
{
    stack__buffer quoted = {0};
    if (needs_quotes(name, line.is_markdown) &&
        stack__json_write_string(&quoted, name.data, name.length))
        name = (stack__text){quoted.data, quoted.length};
    write_escaped(line, name);
    line.out->failed |= quoted.failed;
    stack__buffer_free(&quoted);
}

static void mark_code(stack__line line)
{
    stack__buffer_string(line.out, line.is_markdown ? "`" : "");
}

void stack__write_name(stack__line line, stack__text name)
{
    mark_code(line);
    write_bare_name(line, name);
    mark_code(line);
}

/* ---- Rows ---- */

stack__text stack__row_label(const stack__row *row)
{
    return stack__row_part(row, stack__text_from(stack__row_is_access(row) ? "effect" : "section"));
}

void stack__write_change(stack__buffer *out, const stack__row *row)
{
    stack__buffer_string(out, row->kind);
    if (row->effect != STACK__EFFECT_HELD && row->effect != STACK__EFFECT_OVER)
        stack__buffer_format(out, " %s", row->action);
}

/* Starts the next entry of a list that began at `start`. False if the rest is left out. */
static bool goes_on(stack__line line, size_t start, size_t index, size_t count)
{
    if (line.limit && line.out->length - start > line.limit) {
        stack__buffer_format(line.out, " and %zu more", count - index);
        return false;
    }
    stack__buffer_string(line.out, index ? ", " : "");
    return true;
}

static void write_items(stack__line line, const stack__row_group *group)
{
    size_t start = line.out->length;
    for (size_t i = 0; i < group->count && goes_on(line, start, i, group->count); i++) {
        const stack__row *row = group->runs[i].rows[0];
        if (row->wording)
            write_escaped(line, row->wording->item);
        else
            write_bare_name(line, row->after.data ? row->after : row->before);
    }
}

static void write_targets(stack__line line, const stack__row_run *run)
{
    stack__buffer_string(line.out, run->rows[run->count - 1]->wording->target.length ? " on " : "");
    size_t start = line.out->length;
    for (size_t i = 0; i < run->count && goes_on(line, start, i, run->count); i++)
        write_escaped(line, run->rows[i]->wording->target);
}

static void write_values(stack__line line, const stack__row *row)
{
    if (row->before.data)
        stack__write_name(line, row->before);
    if (row->before.data && row->after.data)
        stack__buffer_string(line.out, line.is_markdown ? " → " : " -> ");
    if (row->after.data)
        stack__write_name(line, row->after);
}

void stack__write_details(stack__line line, const stack__row_group *group)
{
    const stack__row *row = group->first;
    size_t start = line.out->length;
    if (row->wording || row->is_item) {
        mark_code(line);
        stack__buffer_string(line.out, row->wording ? row->wording->verb : "");
        write_items(line, group);
        if (row->wording) {
            write_targets(line, group->runs);
            write_escaped(line, row->wording->qualifier);
        }
        mark_code(line);
    } else {
        write_values(line, row);
    }
    if (row->remark)
        stack__buffer_format(line.out, "%s(%s)", line.out->length > start ? " " : "", row->remark);
}

static bool example_repeats_row(const stack__row *row)
{
    const stack__example *example = &row->example;
    if (example->count == 0 ||
        (example->count == 1 && example->parts[0].dimension.axis != STACK__AXIS_ACTION))
        return true;
    /* A name in a list of actions applies to every resource. */
    return row->is_item && row->after.data &&
           stack__text_order(example->parts[0].value, row->after) == 0 &&
           row->effect != STACK__EFFECT_OVER;
}

void stack__write_example(stack__line line, const stack__row *row)
{
    static const char *const joints[] = {"", " on ", " by ", " with "};
    if (example_repeats_row(row))
        return;
    stack__buffer_string(line.out, "for example ");
    mark_code(line);
    size_t start = line.out->length;
    for (size_t i = 0; i < row->example.count; i++) {
        const stack__example_part *part = &row->example.parts[i];
        if (line.limit && line.out->length - start > line.limit) {
            stack__buffer_string(line.out, " and more");
            break;
        }
        bool is_next_key = i > 0 && part[-1].dimension.axis == part->dimension.axis;
        stack__buffer_string(line.out, is_next_key ? ", " : joints[part->dimension.axis]);
        if (part->dimension.axis == STACK__AXIS_CONDITION) {
            write_bare_name(line, part->dimension.key);
            stack__buffer_byte(line.out, '=');
        }
        write_bare_name(line, part->value);
    }
    mark_code(line);
}

void stack__write_summary(stack__buffer *out, const stack_review *review)
{
    const size_t *counts = review->effects;
    size_t over = counts[STACK__EFFECT_OVER];
    if (over && over == stack_review_count(review)) {
        stack__buffer_format(out, "Over the ceiling: %zu.", over);
        return;
    }
    if (!review->compares)
        stack__buffer_format(out, "Held: %zu.", counts[STACK__EFFECT_HELD] + over);
    else if (stack_review_count(review) == 0)
        stack__buffer_string(out, "No changes.");
    else
        stack__buffer_format(out, "%s: %zu gained, %zu changed, %zu lost. Other changes: %zu.",
                             stack__review_has_new_access(review) ? "New access" : "No new access",
                             counts[STACK__EFFECT_GAINED], counts[STACK__EFFECT_CHANGED],
                             counts[STACK__EFFECT_LOST], counts[STACK__EFFECT_SAME]);
    if (over)
        stack__buffer_format(out, " Over the ceiling: %zu.", over);
    else if (review->has_ceiling)
        stack__buffer_string(out, " Nothing is over the ceiling.");
}
