#include "stack/setting.h"

#include "base/wipe.h"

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

void stack__remember(stack__fault *first_fault, const stack__fault *fault)
{
    if (first_fault->status == STACK_OK)
        *first_fault = *fault;
}
