#include "spelling.h"

#include "util/base/utf8.h"

#include <stdio.h>
#include <string.h>

enum {
    SHORTEST_WORD = 4,
    SHORTEST_ANYWHERE = 6,
    SHORTEST_KEY_LINE = 16,
};

/* Each take function steps over what it names and returns true, or leaves `rest` as it was. */
static bool take(stack__text *rest, const char *bytes, size_t length)
{
    if (rest->length < length || memcmp(rest->data, bytes, length) != 0)
        return false;
    *rest = (stack__text){rest->data + length, rest->length - length};
    return true;
}

static bool take_hex(stack__text *rest, const char *mark, int digits, uint32_t number)
{
    stack__text after = *rest;
    if (!take(&after, mark, 1) || after.length < (size_t)digits)
        return false;
    char hex[sizeof "ffffffff"];
    snprintf(hex, sizeof hex, "%0*x", digits, (unsigned)number);
    if (!stack__text_equal_nocase(after.data, hex, (size_t)digits))
        return false;
    *rest = (stack__text){after.data + digits, after.length - (size_t)digits};
    return true;
}

static bool take_backslashes(stack__text *rest)
{
    bool any = false;
    while (take(rest, "\\", 1))
        any = true;
    return any;
}

/* What follows the backslash in an escape for `code`. */
static bool take_escape(stack__text *rest, uint32_t code)
{
    static const char letters[' '] = {
        ['\b'] = 'b', ['\f'] = 'f', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    if (code < sizeof letters && letters[code] && take(rest, &letters[code], 1))
        return true;
    if (code < 0x10000)
        return take_hex(rest, "u", 4, code);

    uint32_t high = 0xD800 + ((code - 0x10000) >> 10), low = 0xDC00 + (code & 0x3FF);
    stack__text after = *rest;
    if (!take_hex(&after, "u", 4, high))
        return false;
    take_backslashes(&after);
    if (!take_hex(&after, "u", 4, low))
        return false;
    *rest = after;
    return true;
}

/* Whether `wanted` goes on with the very letters of an escape for `code`, as "\u005c" does. */
static bool looks_escaped(stack__text wanted, size_t at, uint32_t code)
{
    stack__text rest = {wanted.data + at, wanted.length - at};
    bool after_backslash = take_backslashes(&rest) || (at > 0 && wanted.data[at - 1] == '\\');
    return after_backslash && take_escape(&rest, code);
}

/* Each level of nesting doubles the backslashes, so their number is not compared. */
static bool take_json(stack__text *rest, stack__text wanted)
{
    stack__text after = *rest;
    bool in_backslashes = false; /* The text's last run of them may also start the next escape. */
    for (size_t at = 0, size = 0; at < wanted.length; at += size) {
        uint32_t code;
        size = stack__utf8_decode(&code, wanted.data + at, wanted.length - at);
        bool escaped = take_backslashes(&after) || in_backslashes;
        bool taken = escaped && !looks_escaped(wanted, at, code) && take_escape(&after, code);
        if (!taken)
            taken = code == '\\' ? escaped : take(&after, wanted.data + at, size);
        if (!taken)
            return false;
        in_backslashes = code == '\\';
    }
    *rest = after;
    return true;
}

static bool take_percent_encoded(stack__text *rest, stack__text wanted)
{
    stack__text after = *rest;
    for (size_t at = 0; at < wanted.length; at++) {
        if (take_hex(&after, "%", 2, (unsigned char)wanted.data[at]))
            continue;
        if (wanted.data[at] == ' ' && take(&after, "+", 1))
            continue;
        if (!take(&after, wanted.data + at, 1))
            return false;
    }
    *rest = after;
    return true;
}

stack__text spelling_find(stack__text text, size_t from, stack__text wanted)
{
    for (size_t at = from; at < text.length; at++) {
        char first = text.data[at];
        if (first != wanted.data[0] && first != '\\' && first != '%' && first != '+')
            continue;
        /* A run of backslashes is tried from its start only, which keeps the time linear in it. */
        if (first == '\\' && at > from && text.data[at - 1] == '\\')
            continue;
        stack__text rest = {text.data + at, text.length - at};
        if (take(&rest, wanted.data, wanted.length) || take_json(&rest, wanted) ||
            take_percent_encoded(&rest, wanted))
            return (stack__text){text.data + at, text.length - at - rest.length};
    }
    return (stack__text){0};
}

static bool is_letter_or_digit(char c)
{
    return c && strchr(STACK__LETTERS STACK__DIGITS, c);
}

/* Whether the text before `end` ends as \n, %3D and \u003d do. */
static bool ends_in_escape(const char *text, size_t end)
{
    if (end >= 2 && text[end - 2] == '\\')
        return true;
    if (end >= 3 && text[end - 3] == '%')
        return true;
    return end >= 6 && text[end - 6] == '\\' && text[end - 5] == 'u';
}

static bool is_word(stack__text text, size_t start, size_t end)
{
    if (end < text.length && is_letter_or_digit(text.data[end]))
        return false;
    return start == 0 || !is_letter_or_digit(text.data[start - 1]) ||
           ends_in_escape(text.data, start);
}

static bool holds(stack__text text, stack__text wanted, bool only_as_word)
{
    for (size_t from = 0;;) {
        stack__text found = spelling_find(text, from, wanted);
        if (!found.data)
            return false;
        size_t start = (size_t)(found.data - text.data);
        if (!only_as_word || is_word(text, start, start + found.length))
            return true;
        from = start + 1;
        while (from < text.length && text.data[from - 1] == '\\' && text.data[from] == '\\')
            from++;
    }
}

static stack__text trimmed(stack__text text)
{
    text.data = stack__text_trim(text.data, &text.length);
    return text;
}

static stack__text take_line(stack__text *rest)
{
    const char *end = memchr(rest->data, '\n', rest->length);
    stack__text line = {rest->data, end ? (size_t)(end - rest->data) + 1 : rest->length};
    *rest = (stack__text){rest->data + line.length, rest->length - line.length};
    return trimmed(line);
}

bool spelling_reveals(stack__text result, stack__text secret)
{
    secret = trimmed(secret);
    if (secret.length < SHORTEST_WORD)
        return secret.length > 0 && stack__text_order(trimmed(result), secret) == 0;

    bool all_found = true;
    for (stack__text rest = secret; rest.length > 0;) {
        stack__text line = take_line(&rest);
        if (line.length == 0)
            continue;
        if (!holds(result, line, secret.length < SHORTEST_ANYWHERE))
            all_found = false;
        else if (line.length >= SHORTEST_KEY_LINE && !memchr(line.data, ' ', line.length))
            return true;
    }
    return all_found;
}
