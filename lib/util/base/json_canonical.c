/* One spelling for JSON whose meaning we do not know. */
#include "util/base/json.h"

#include <stdlib.h>

/* A member or an item, written out. */
typedef struct piece {
    stack__buffer text;
    size_t key_length, position;
} piece;

/* Some readers take keys that differ only in case for one, so those keep their order too. */
static int compare_members(const void *left, const void *right)
{
    const piece *a = left, *b = right;
    for (size_t i = 0; i < a->key_length && i < b->key_length; i++)
        if (stack__ascii_lower(a->text.data[i]) != stack__ascii_lower(b->text.data[i]))
            return stack__ascii_lower(a->text.data[i]) - stack__ascii_lower(b->text.data[i]);
    return (a->position > b->position) - (a->position < b->position);
}

static int compare_items(const void *left, const void *right)
{
    const piece *a = left, *b = right;
    return stack__text_compare(a->text.data, a->text.length, b->text.data, b->text.length);
}

static void write_container(stack__buffer *out, stack__json value, bool lists_are_sets)
{
    bool is_object = value.kind == STACK__JSON_OBJECT;
    size_t count = stack__json_count(value);
    piece *pieces = calloc(count + 1, sizeof *pieces);
    if (!pieces) {
        out->failed = true;
        return;
    }
    stack__json key, item = {0};
    for (size_t i = 0; i < count && stack__json_next(value, &key, &item); i++) {
        if (is_object) {
            stack__json_write_canonical(&pieces[i].text, key, false);
            stack__buffer_byte(&pieces[i].text, ':');
        }
        pieces[i].key_length = pieces[i].text.length;
        pieces[i].position = i;
        stack__json_write_canonical(&pieces[i].text, item, lists_are_sets);
        out->failed |= pieces[i].text.failed;
    }
    if (!out->failed && (is_object || lists_are_sets))
        qsort(pieces, count, sizeof *pieces, is_object ? compare_members : compare_items);

    bool is_bare = lists_are_sets && !is_object && count == 1 && item.kind == STACK__JSON_STRING;
    stack__buffer_append(out, is_object ? "{" : "[", !is_bare);
    for (size_t i = 0; i < count; i++) {
        stack__buffer_append(out, ",", i > 0);
        stack__buffer_append(out, pieces[i].text.data, pieces[i].text.length);
        stack__buffer_free(&pieces[i].text);
    }
    stack__buffer_append(out, is_object ? "}" : "]", !is_bare);
    free(pieces);
}

void stack__json_write_canonical(stack__buffer *out, stack__json value, bool lists_are_sets)
{
    if (value.kind >= STACK__JSON_ARRAY) {
        write_container(out, value, lists_are_sets);
    } else if (value.kind == STACK__JSON_STRING) {
        stack__buffer decoded = {0};
        out->failed |= !stack__json_append_decoded(&decoded, value);
        stack__json_write_string(out, stack__buffer_text(&decoded), decoded.length);
        stack__buffer_free(&decoded);
    } else {
        stack__buffer_append(out, value.text, value.length);
    }
}
