/* A review for a program, written a row at a time. docs/reference/formats.md gives the format. */
#include "stack/review/output/lines.h"

static void emit_or_null(stack__buffer *out, stack__text key, stack__text text)
{
    stack__json_emit_key(out, key.data, key.length);
    if (text.data)
        stack__json_emit_string(out, text.data, text.length);
    else
        stack__json_emit(out, "null");
}

static void emit_example(stack__buffer *out, stack__example example)
{
    static const char *const axes[] = {"action", "resource", "principal"};
    const stack__example_part *part = example.parts, *end = part + example.count;
    stack__json_emit(out, "\"example\":{");
    for (stack__axis axis = 0; axis < STACK__AXIS_CONDITION; axis++) {
        bool has = part < end && part->dimension.axis == axis;
        emit_or_null(out, stack__text_from(axes[axis]), has ? part++->value : (stack__text){0});
    }
    stack__json_emit(out, "\"context\":{");
    while (part < end) {
        stack__text key = part->dimension.key;
        stack__json_emit_key(out, key.data, key.length);
        stack__json_emit(out, "[");
        for (; part < end && stack__text_order(part->dimension.key, key) == 0; part++)
            stack__json_emit_string(out, part->value.data, part->value.length);
        stack__buffer_byte(out, ']');
    }
    stack__buffer_string(out, "}}");
}

static void emit_row(stack__buffer *out, const stack__row *row)
{
    const char *keys = STACK__ROW_KEYS;
    stack__json_emit(out, "{");
    for (stack__text key; (key.data = stack__words_next(&keys, &key.length));)
        emit_or_null(out, key, stack__row_part(row, key));
    if (row->example.count)
        emit_example(out, row->example);
    else
        stack__json_emit(out, "\"example\":null");
    stack__buffer_byte(out, '}');
}

/* Appends the object or array in `compact`, indented from this margin, and empties that. */
static void add_value(stack__buffer *out, stack__buffer *compact, const char *margin)
{
    stack__buffer indented = {0};
    if (!compact->failed)
        stack__json_write(&indented,
                          (stack__json){.kind = STACK__JSON_OBJECT,
                                        .text = compact->data,
                                        .length = compact->length},
                          2);
    for (const char *line = stack__buffer_text(&indented); *line;) {
        size_t length = strcspn(line, "\n");
        stack__json_append_printable(out, line, length);
        line += length;
        if (*line == '\n') {
            stack__buffer_byte(out, *line++);
            stack__buffer_string(out, margin);
        }
    }
    out->failed |= compact->failed || indented.failed;
    stack__buffer_free(&indented);
    stack__buffer_truncate(compact, 0);
}

static void write_verdict(stack__buffer *out, stack__buffer *value, const stack_review *review)
{
    const size_t *counts = review->effects;
    stack__buffer_format(out, "{\n  \"new_access\": %s,\n",
                         stack__review_has_new_access(review) ? "true" : "false");
    if (review->has_ceiling)
        stack__buffer_format(out, "  \"over_ceiling\": %s,\n",
                             counts[STACK__EFFECT_OVER] ? "true" : "false");
    stack__json_emit(value, "{\"gained\":%zu,\"changed\":%zu,\"lost\":%zu,\"other\":%zu",
                     counts[STACK__EFFECT_GAINED], counts[STACK__EFFECT_CHANGED],
                     counts[STACK__EFFECT_LOST], counts[STACK__EFFECT_SAME]);
    if (!review->compares)
        stack__json_emit(value, "\"held\":%zu", counts[STACK__EFFECT_HELD]);
    if (review->has_ceiling)
        stack__json_emit(value, "\"over\":%zu", counts[STACK__EFFECT_OVER]);
    stack__buffer_byte(value, '}');
    stack__buffer_string(out, "  \"summary\": ");
    add_value(out, value, "  ");
}

void stack__write_json(stack__review_output *out, const stack_review *review)
{
    stack__buffer value = {0};
    write_verdict(&out->text, &value, review);
    stack__buffer_string(&out->text, ",\n  \"changes\": [");
    size_t count = stack_review_count(review);
    for (size_t i = 0; i < count; i++) {
        stack__buffer_string(&out->text, i ? ",\n    " : "\n    ");
        emit_row(&value, &stack__review_rows(review)[i]);
        add_value(&out->text, &value, "    ");
        stack__output_flush(out, false);
    }
    stack__buffer_string(&out->text, count ? "\n  ],\n  \"notes\": " : "],\n  \"notes\": ");
    stack__json_emit(&value, "[");
    for (size_t i = 0; i < review->note_count; i++)
        stack__json_emit_string(&value, review->notes[i], strlen(review->notes[i]));
    stack__buffer_byte(&value, ']');
    add_value(&out->text, &value, "  ");
    stack__buffer_string(&out->text, "\n}\n");
    stack__buffer_free(&value);
}
