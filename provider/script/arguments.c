/* Arguments may be secret: messages give their place and size, never their text. */
#include "arguments.h"

#include "util/base/text.h"
#include "util/os/environment.h"

#include <string.h>

struct expansion {
    stack_tf_call *call;
    const stack_tf_value *list;
    const struct placeholder *placeholders;
    const stack_tf_value *values;
};

static bool holds_nul(const stack_tf_value *value, const char *name)
{
    const char *text = stack_tf_string(value, name);
    return text && strlen(text) != stack_tf_length(value, name);
}

void arguments_validate(stack_tf_call *call, const stack_tf_value *list)
{
    const char *name = stack_tf_key(list, NULL);
    for (size_t i = 0; i < stack_tf_length(list, NULL); i++) {
        const stack_tf_value *argument = stack_tf_at(list, i);
        const char *text = stack_tf_string(argument, NULL);
        if (stack_tf_is_null(argument, NULL))
            stack_tf_error(
                call, argument, "Null argument",
                "%s[%zu] is null. Use \"\" for an empty argument, or compact() to drop it.", name,
                i);
        else if (i == 0 && text && !*text)
            stack_tf_error(call, argument, "Empty program name",
                           "%s[0] is the program to run, and cannot be empty.", name);
    }
}

static const struct placeholder *placeholder_at(const struct expansion *expansion, const char *text)
{
    for (const struct placeholder *one = expansion->placeholders; one->mark; one++)
        if (stack__text_has_prefix(text, one->mark))
            return one;
    return NULL;
}

/* One pass, so that a value which looks like a placeholder stays as it is. With NULL for `output`
 * it only measures. */
static size_t substitute(char *output, const struct expansion *expansion, const char *text)
{
    size_t length = 0;
    while (*text) {
        const struct placeholder *found = placeholder_at(expansion, text);
        const char *piece = found ? stack_tf_string(expansion->values, found->attribute) : text;
        size_t size = found ? stack_tf_length(expansion->values, found->attribute) : 1;
        if (output && piece)
            memcpy(output + length, piece, size);
        length += size;
        text += found ? strlen(found->mark) : 1;
    }
    return length;
}

/* Whether the system can pass the argument, once it has grown to `length`. */
static bool check_expanded(const struct expansion *expansion, size_t index, const char *text,
                           size_t length)
{
    stack_tf_call *call = expansion->call;
    const char *name = stack_tf_key(expansion->list, NULL), *cause = "";
    size_t largest = 0;
    for (const struct placeholder *one = expansion->placeholders; one->mark; one++) {
        if (!strstr(text, one->mark))
            continue;
        size_t size = stack_tf_length(expansion->values, one->attribute);
        if (holds_nul(expansion->values, one->attribute)) {
            stack_tf_error(call, expansion->list, "NUL in an argument",
                           "%s in %s[%zu] stands for %zu bytes that hold a NUL, and an argument "
                           "can hold none. Have the scripts encode %s, for example as base64.",
                           one->mark, name, index, size, one->attribute);
            return false;
        }
        if (size > largest) {
            largest = size;
            cause = stack_tf_format(call, " %s in it stands for %zu bytes.", one->mark, size);
        }
    }
    if (length <= stack__env_string_limit())
        return true;
    stack_tf_error(call, expansion->list, "Argument too long",
                   "%s[%zu] is %zu bytes, and the system's limit for one argument is %zu.%s Pass a "
                   "digest or the name of a file instead.",
                   name, index, length, stack__env_string_limit(), cause ? cause : "");
    return false;
}

static const char *expand(const struct expansion *expansion, size_t index)
{
    /* The original's state may hold null for "". */
    const char *text = stack_tf_string(stack_tf_at(expansion->list, index), NULL);
    if (!text)
        return "";
    size_t length = substitute(NULL, expansion, text);
    if (!check_expanded(expansion, index, text, length))
        return NULL;
    char *argument = stack_tf_alloc(expansion->call, length + 1);
    if (argument)
        substitute(argument, expansion, text);
    return argument;
}

const char *const *arguments_expand(stack_tf_call *call, const stack_tf_value *list,
                                    const struct placeholder *placeholders,
                                    const stack_tf_value *values)
{
    const struct expansion expansion = {call, list, placeholders, values};
    size_t count = stack_tf_length(list, NULL);
    if (count == 0) {
        /* Validation rules this out, but the original stored such lists. */
        stack_tf_error(call, list, "Empty command",
                       "The state holds an empty %s. Set it, and apply with -refresh=false.",
                       stack_tf_key(list, NULL));
        return NULL;
    }
    const char **arguments = stack_tf_alloc(call, (count + 1) * sizeof *arguments);
    for (size_t i = 0; arguments && i < count; i++)
        arguments[i] = expand(&expansion, i);
    return stack_tf_failed(call) ? NULL : arguments;
}

static bool is_used(const stack_tf_value *list, const struct placeholder *placeholder)
{
    for (size_t i = 0; i < stack_tf_length(list, NULL); i++) {
        const char *text = stack_tf_string(stack_tf_at(list, i), NULL);
        if (text && strstr(text, placeholder->mark))
            return true;
    }
    return false;
}

const char *const *arguments_foreign(stack_tf_call *call, const stack_tf_value *list,
                                     const struct placeholder *placeholders,
                                     const stack_tf_value *values)
{
    const char **texts = stack_tf_alloc(call, PLACEHOLDER_ROOM * sizeof *texts), **next = texts;
    for (const struct placeholder *one = placeholders; texts && one->mark; one++)
        if (is_used(list, one) && (*next = stack_tf_string(values, one->attribute)))
            next++;
    return texts;
}
