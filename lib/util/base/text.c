#include "util/base/text.h"

#include <string.h>

static const char mark[] = "\xEF\xBB\xBF";
enum {
    MARK_LENGTH = sizeof mark - 1
};

size_t stack__text_bom_length(const char *text, size_t length)
{
    return length >= MARK_LENGTH && !memcmp(text, mark, MARK_LENGTH) ? MARK_LENGTH : 0;
}

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

const char *stack__text_trim(const char *text, size_t *length)
{
    const char *end = text + *length;
    while (text < end && (is_space(*text) || stack__text_bom_length(text, (size_t)(end - text))))
        text += is_space(*text) ? 1 : MARK_LENGTH;
    while (text < end &&
           (is_space(end[-1]) ||
            (end - text >= MARK_LENGTH && stack__text_bom_length(end - MARK_LENGTH, MARK_LENGTH))))
        end -= is_space(end[-1]) ? 1 : MARK_LENGTH;
    *length = (size_t)(end - text);
    return text;
}

bool stack__text_is_blank(const char *text)
{
    size_t length = text ? strlen(text) : 0;
    stack__text_trim(text ? text : "", &length);
    return length == 0;
}

bool stack__text_has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool stack__text_has_prefix_nocase(const char *text, const char *prefix)
{
    return stack__text_equal_nocase(text, prefix, strlen(prefix));
}

bool stack__text_has_suffix(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && strcmp(text + length - wanted, suffix) == 0;
}

bool stack__text_has_only(const char *text, const char *allowed)
{
    return text[strspn(text, allowed)] == '\0';
}

bool stack__text_has_control(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7F')
            return true;
    return false;
}

char stack__ascii_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

char stack__ascii_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c & ~0x20 : c);
}

bool stack__text_equal_nocase(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (stack__ascii_lower(a[i]) != stack__ascii_lower(b[i]))
            return false;
    return true;
}

int stack__text_compare(const char *a, size_t a_length, const char *b, size_t b_length)
{
    int order = memcmp(a, b, a_length < b_length ? a_length : b_length);
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

const char *stack__text_find(const char *text, size_t length, const char *wanted,
                             size_t wanted_length)
{
    for (const char *at = text; (size_t)(at - text) + wanted_length <= length; at++) {
        at = memchr(at, *wanted, length - wanted_length - (size_t)(at - text) + 1);
        if (!at || memcmp(at, wanted, wanted_length) == 0)
            return at;
    }
    return NULL;
}

size_t stack__text_length_within(const char *text, size_t limit)
{
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    while (length > 0 && limit - length < 3 && (text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

size_t stack__text_line_number(const char *text, const char *at)
{
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

const char *stack__words_next(const char **list, size_t *length)
{
    if (!*list)
        return NULL;
    const char *word = *list + strspn(*list, " ");
    *length = strcspn(word, " ");
    *list = word + *length;
    return *length ? word : NULL;
}

bool stack__words_have(const char *list, const char *word, size_t length)
{
    size_t size;
    for (const char *next; (next = stack__words_next(&list, &size)) != NULL;)
        if (size == length && memcmp(next, word, length) == 0)
            return true;
    return false;
}
