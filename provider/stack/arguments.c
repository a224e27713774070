#include "provider.h"

#include <string.h>

bool is_set(const stack_tf_value *object, const char *name)
{
    stack_tf_kind kind = stack_tf_kind_of(object, name);
    return kind != STACK_TF_NULL && kind != STACK_TF_UNKNOWN;
}

void validate_text(stack_tf_call *call, const stack_tf_value *value)
{
    if (strlen(stack_tf_string(value, NULL)) != stack_tf_length(value, NULL))
        stack_tf_error(call, value, "Invalid character",
                       "%s holds a NUL character (\\u0000). Remove it.", stack_tf_key(value, NULL));
}

void validate_id(stack_tf_call *call, const stack_tf_value *value)
{
    const char *text = stack_tf_string(value, NULL);
    if (stack_setting_is_blank(text) && strlen(text) == stack_tf_length(value, NULL))
        stack_tf_error(call, value, "Blank argument",
                       "%s must not be blank. Check the variable or attribute that supplies it.",
                       stack_tf_key(value, NULL));
    else
        validate_text(call, value);
}

/* An argument is named after libstack's setting, or is its write-only form. */
static bool gives_setting(const char *argument, const char *setting)
{
    size_t length = strlen(setting);
    return strncmp(argument, setting, length) == 0 &&
           (argument[length] == '\0' || strcmp(argument + length, "_wo") == 0);
}

const stack_tf_value *argument_at_fault(const stack_tf_value *object, stack_status status,
                                        const stack_error *error)
{
    const char *setting = stack_error_subject(error);
    /* The subject of a bad response is a field of the answer, which may share an argument's name.
     */
    if (!setting || status == STACK_ERROR_BAD_RESPONSE)
        return NULL;
    for (size_t i = 0; i < stack_tf_length(object, NULL); i++) {
        const stack_tf_value *argument = stack_tf_at(object, i);
        if (is_set(argument, NULL) && gives_setting(stack_tf_key(argument, NULL), setting))
            return argument;
    }
    return NULL;
}
