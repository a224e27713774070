#include "stack/setting.h"

#include "util/base/wipe.h"

#include <stdlib.h>
#include <string.h>

bool stack_setting_is_blank(const char *text)
{
    return stack__is_blank(text);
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

void stack__set_pem(stack__buffer *setting, const char *name, stack__text pem,
                    stack__fault *first_fault)
{
    static const char start[] = "-----BEGIN ";
    stack__fault fault = {0};
    stack__buffer_free(setting);
    if (!pem.data)
        return;
    if (pem.length > (size_t)STACK__MAX_PEM_MIB << 20)
        stack__fail(&fault, STACK_ERROR_INVALID, name, "%s is longer than the limit of %d MiB.",
                    name, STACK__MAX_PEM_MIB);
    else if (!stack__find(pem.data, pem.length, start, strlen(start)))
        stack__fail(&fault, STACK_ERROR_INVALID, name,
                    "%s holds no PEM text, which starts with -----BEGIN. Give the text itself, and "
                    "not a path or DER.",
                    name);
    else if (!stack__buffer_append(setting, pem.data, pem.length))
        stack__fail_memory(&fault);
    stack__remember(first_fault, &fault);
}

void stack__remember(stack__fault *first_fault, const stack__fault *fault)
{
    if (first_fault->status == STACK_OK)
        *first_fault = *fault;
}
