#include "util/net/excerpt.h"

#include "util/base/json.h"
#include "util/base/utf8.h"

#include <stdio.h>
#include <string.h>

#define HIDDEN "[hidden]"

void stack__mask_start(stack__mask *over, const char *text, size_t length)
{
    text = stack__text_trim(text, &length);
    *over = (stack__mask){.text = text, .length = length};
}

static bool is_letter_at(const stack__mask *over, size_t at)
{
    return at < over->length && stack__ascii_lower(over->text[at]) >= 'a' &&
           stack__ascii_lower(over->text[at]) <= 'z';
}

/* A stand-in token such as "t" also turns up inside ordinary words. */
static bool is_chance_match(const stack__mask *over, size_t at, size_t length)
{
    return length < STACK__SHORTEST_HIDDEN_VALUE &&
           ((at > 0 && is_letter_at(over, at - 1)) || is_letter_at(over, at + length));
}

void stack__mask_cover(stack__mask *over, const char *secret, size_t length)
{
    for (size_t at = 0; at < sizeof over->hidden && at + length <= over->length; at++) {
        if (!stack__text_equal_nocase(over->text + at, secret, length) ||
            is_chance_match(over, at, length))
            continue;
        for (size_t i = at; i < at + length && i < sizeof over->hidden; i++)
            over->hidden[i] = true;
    }
}

void stack__mask_cover_both_forms(stack__mask *over, const char *secret, size_t length)
{
    stack__mask_cover(over, secret, length);
    stack__buffer_truncate(&over->scratch, 0);
    if (length <= over->length && stack__json_write_string(&over->scratch, secret, length))
        stack__mask_cover(over, over->scratch.data + 1, over->scratch.length - 2);
}

bool stack__mask_finish(stack__mask *over, char out[STACK__EXCERPT_SIZE])
{
    bool failed = over->scratch.failed;
    stack__buffer_free(&over->scratch);
    out[0] = '\0';
    if (failed)
        return false;

    const char *text = over->text;
    const size_t length = over->length;
    const size_t room = STACK__EXCERPT_SIZE - sizeof HIDDEN - strlen("...");
    size_t at = 0, used = 0;
    while (at < length && at < room && used < room) {
        size_t size = stack__utf8_sequence(text + at, length - at);
        if (over->hidden[at]) {
            if (at == 0 || !over->hidden[at - 1])
                used += (size_t)snprintf(out + used, sizeof HIDDEN, HIDDEN);
            at++;
        } else if (size == 0 || (unsigned char)text[at] < ' ') {
            out[used++] = size ? ' ' : '?';
            at++;
        } else {
            memcpy(out + used, text + at, size);
            used += size;
            at += size;
        }
    }
    snprintf(out + used, sizeof "...", "%s", at < length ? "..." : "");
    return true;
}
