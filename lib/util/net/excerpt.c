#include "util/net/excerpt.h"

#include "util/base/utf8.h"

#include <stdio.h>
#include <string.h>

#define HIDDEN "[hidden]"

enum {
    /* Leaves space to finish a placeholder, and for the dots. */
    ROOM = STACK__EXCERPT_SIZE - sizeof HIDDEN - (sizeof "..." - 1)
};

void stack__excerpt_start(stack__redactor *secrets, stack__text source)
{
    *secrets = (stack__redactor){.placeholder = HIDDEN, .is_loose = true};
    stack__redactor_expect(secrets, source);
}

/* The length of the characters that start within the room. */
static size_t length_to_show(stack__text text)
{
    size_t shown = 0;
    while (shown < text.length && shown < ROOM) {
        size_t size = stack__utf8_sequence(text.data + shown, text.length - shown);
        shown += size ? size : 1;
    }
    return shown;
}

/* The length of the placeholder or the character that starts `text`; 0 if it is ill-formed. */
static size_t length_of_piece(const char *text, size_t length)
{
    bool is_placeholder = length >= strlen(HIDDEN) && !memcmp(text, HIDDEN, strlen(HIDDEN));
    return is_placeholder ? strlen(HIDDEN) : stack__utf8_sequence(text, length);
}

static void write_line(char out[STACK__EXCERPT_SIZE], stack__text safe, bool is_cut)
{
    size_t at = 0;
    while (at < safe.length && at < ROOM) {
        size_t size = length_of_piece(safe.data + at, safe.length - at);
        if (size == 0 || (unsigned char)safe.data[at] < ' ') {
            out[at++] = size ? ' ' : '?';
        } else {
            memcpy(out + at, safe.data + at, size);
            at += size;
        }
    }
    snprintf(out + at, sizeof "...", "%s", is_cut || at < safe.length ? "..." : "");
}

void stack__excerpt_quote(char out[STACK__EXCERPT_SIZE], stack__arena *arena,
                          stack__redactor *secrets, stack__text text)
{
    text.data = stack__text_trim(text.data, &text.length);
    size_t shown = length_to_show(text);
    stack__text safe = stack__redactor_apply_start(secrets, text, shown);
    arena->failed |= stack__redactor_failed(secrets) && !secrets->is_over_limit;
    out[0] = '\0';
    if (!arena->failed && !secrets->is_over_limit)
        write_line(out, safe, shown < text.length);
}
