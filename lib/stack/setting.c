#include "stack/setting.h"

#include "base/wipe.h"

#include <stdlib.h>
#include <string.h>

static bool is_space(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

const char *stack__trim(const char *text, size_t *length)
{
    const char *end = text + *length;
    if (*length >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3))
        text += 3;
    while (text < end && is_space(*text))
        text++;
    while (text < end && is_space(end[-1]))
        end--;
    *length = (size_t)(end - text);
    return text;
}

bool stack__is_blank(const char *text)
{
    if (!text)
        return true;
    size_t length = strlen(text);
    stack__trim(text, &length);
    return length == 0;
}

bool stack__has_control(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '\x7F')
            return true;
    return false;
}

bool stack__ends_with(const char *text, const char *suffix)
{
    size_t length = strlen(text), wanted = strlen(suffix);
    return length >= wanted && !strcmp(text + length - wanted, suffix);
}

char stack__lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

bool stack__equal_nocase(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (stack__lower(a[i]) != stack__lower(b[i]))
            return false;
    return true;
}

static char *trimmed_copy(const char *name, const char *value, stack__fault *fault)
{
    size_t length = strlen(value);
    value = stack__trim(value, &length);
    if (length > STACK__MAX_SETTING) {
        stack__fail(fault, STACK_ERROR_INVALID, name, "%s is longer than the limit of %d KiB.",
                    name, STACK__MAX_SETTING / 1024);
        return NULL;
    }
    char *copy = calloc(1, length + 1);
    if (!copy) {
        stack__fail_memory(fault);
        return NULL;
    }
    return memcpy(copy, value, length);
}

void stack__set_text(char **setting, const char *name, const char *value, stack__fault *first_fault)
{
    stack__fault fault = {0};
    char *copy = stack__is_blank(value) ? NULL : trimmed_copy(name, value, &fault);
    stack__wipe_free_string(*setting);
    *setting = copy;
    stack__remember(first_fault, &fault);
}

void stack__remember(stack__fault *first_fault, const stack__fault *fault)
{
    if (first_fault->status == STACK_OK)
        *first_fault = *fault;
}
