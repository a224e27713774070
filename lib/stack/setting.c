#include "stack/setting.h"

#include "util/base/wipe.h"

#include <stdlib.h>
#include <string.h>

bool stack_setting_is_blank(const char *text)
{
    return stack__text_is_blank(text);
}

static char *trimmed_copy(const char *name, const char *value, stack__failure *failure)
{
    size_t length = strlen(value);
    value = stack__text_trim(value, &length);
    if (length > STACK__MAX_SETTING) {
        stack__failure_set(failure, STACK_ERROR_INVALID, name,
                           "%s is longer than the limit of %d KiB.", name,
                           STACK__MAX_SETTING / 1024);
        return NULL;
    }
    char *copy = calloc(1, length + 1);
    if (!copy) {
        stack__failure_no_memory(failure);
        return NULL;
    }
    return memcpy(copy, value, length);
}

void stack__setting_store_text(char **setting, const char *name, const char *value,
                               stack__failure *first_failure)
{
    stack__failure failure = {0};
    char *copy = stack__text_is_blank(value) ? NULL : trimmed_copy(name, value, &failure);
    stack__wipe_free_string(*setting);
    *setting = copy;
    stack__failure_keep_first(first_failure, &failure);
}

void stack__setting_store_pem(stack__buffer *setting, const char *name, stack__text pem,
                              stack__failure *first_failure)
{
    static const char start[] = "-----BEGIN ";
    stack__failure failure = {0};
    stack__buffer_free(setting);
    if (!pem.data)
        return;
    if (pem.length > (size_t)STACK__MAX_PEM_MIB << 20)
        stack__failure_set(&failure, STACK_ERROR_INVALID, name,
                           "%s is longer than the limit of %d MiB.", name, STACK__MAX_PEM_MIB);
    else if (!stack__text_find(pem.data, pem.length, start, strlen(start)))
        stack__failure_set(
            &failure, STACK_ERROR_INVALID, name,
            "%s holds no PEM text, which starts with -----BEGIN. Give the text itself, and "
            "not a path or DER.",
            name);
    else if (!stack__buffer_append(setting, pem.data, pem.length))
        stack__failure_no_memory(&failure);
    stack__failure_keep_first(first_failure, &failure);
}

void stack__failure_keep_first(stack__failure *first_failure, const stack__failure *failure)
{
    if (first_failure->status == STACK_OK)
        *first_failure = *failure;
}
