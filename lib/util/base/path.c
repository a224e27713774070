#include "util/base/path.h"

#include "util/base/json.h"

#include <string.h>

void stack__path_key(stack__buffer *path, const char *key, size_t length, stack__path_style style)
{
    bool is_word = length > 0 && strspn(key, STACK__LETTERS STACK__DIGITS "_-") == length;
    if (is_word && (style == STACK__PATH_WORDS ||
                    (style == STACK__PATH_NAMES && !strchr(STACK__DIGITS "-", *key)))) {
        stack__buffer_string(path, path->length ? "." : "");
        stack__buffer_append(path, key, length);
    } else {
        stack__buffer_byte(path, '[');
        stack__json_write_string(path, key, length);
        stack__buffer_byte(path, ']');
    }
}

void stack__path_index(stack__buffer *path, size_t index)
{
    stack__buffer_format(path, "[%zu]", index);
}
