#include "core.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void journal(const char *format, ...)
{
    FILE *file = fopen("journal.log", "a");
    if (!file)
        abort();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fputc('\n', file);
    fclose(file);
}

bool is(const stack_tf_value *value, const char *name, const char *text)
{
    const char *found = stack_tf_string(value, name);
    return found && strcmp(found, text) == 0;
}

static void stamp(stack_tf_call *call, stack_tf_value *value, const char *owner)
{
    const char *run = getenv("CORE_RUN");
    if (stack_tf_kind_of(value, NULL) == STACK_TF_UNKNOWN)
        stack_tf_set_string(value, NULL, stack_tf_format(call, "%s@%s", owner, run ? run : "1"));
    if (stack_tf_is_known(value, NULL))
        return;
    size_t count = stack_tf_length(value, NULL);
    for (size_t i = 0; i < count; i++) {
        const char *key = stack_tf_key(stack_tf_at(value, i), NULL);
        if (key && strcmp(key, "name") == 0 && !stack_tf_is_null(value, key))
            owner = stack_tf_string(value, key);
    }
    for (size_t i = 0; i < count; i++)
        stamp(call, stack_tf_edit_at(value, i), owner);
}

void stamp_unknowns(stack_tf_call *call, stack_tf_value *self)
{
    stamp(call, self, "");
}
