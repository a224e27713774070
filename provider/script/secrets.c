#include "secrets.h"

#include "spelling.h"

#include <string.h>

#define REFERENCE_START "##SENSITIVE:"
#define REFERENCE_END "##"

enum {
    LONGEST_ESCAPE = 8 /* For one byte, in JSON inside JSON. */
};

static const stack_tf_value *secrets_of(stack_tf_call *call)
{
    return stack_tf_get(stack_tf_provider_config(call), "sensitive_environment");
}

/* A secret may straddle the start of what is shown. */
size_t secrets_mask_margin(stack_tf_call *call)
{
    const stack_tf_value *secrets = secrets_of(call);
    size_t longest = 0;
    for (size_t i = 0; i < stack_tf_length(secrets, NULL); i++) {
        size_t length = stack_tf_length(stack_tf_at(secrets, i), NULL);
        longest = length > longest ? length : longest;
    }
    return longest * LONGEST_ESCAPE;
}

/* Line by line, since a secret read from a file is often printed without its last newline. */
static void mark_secret(bool *hidden, const stack__buffer *output, const char *secret)
{
    const stack__text text = {output->data, output->length};
    for (size_t length = 0; *(secret += strspn(secret, "\r\n")); secret += length) {
        length = strcspn(secret, "\r\n");
        const stack__text line = {secret, length};
        for (stack__text found = spelling_find(text, 0, line); found.data;) {
            size_t start = (size_t)(found.data - text.data);
            memset(hidden + start, true, found.length);
            found = spelling_find(text, start + found.length, line);
        }
    }
}

const char *secrets_mask(stack_tf_call *call, const stack__buffer *output, size_t limit)
{
    static const char mask[] = "***";
    if (output->length == 0)
        return "";
    size_t start = output->length > limit ? output->length - limit : 0;
    bool *hidden = stack_tf_alloc(call, output->length * sizeof *hidden);
    char *shown = stack_tf_alloc(call, (output->length - start) * strlen(mask) + 1);
    if (!hidden || !shown)
        return "";

    const stack_tf_value *secrets = secrets_of(call);
    for (size_t i = 0; i < stack_tf_length(secrets, NULL); i++) {
        const char *secret = stack_tf_string(stack_tf_at(secrets, i), NULL);
        mark_secret(hidden, output, secret ? secret : "");
    }
    char *next = shown;
    for (size_t i = start; i < output->length; i++) {
        if (!hidden[i])
            *next++ = (char)(output->data[i] ? output->data[i] : ' ');
        else if (i == start || !hidden[i - 1])
            next = (char *)memcpy(next, mask, strlen(mask)) + strlen(mask);
    }
    return shown;
}

/* Without the white space around it, which a shell often drops. */
static stack__text value_of(const stack_tf_value *variable)
{
    size_t length = stack_tf_length(variable, NULL);
    const char *value = stack__text_trim(length ? stack_tf_string(variable, NULL) : "", &length);
    return (stack__text){value, length};
}

const char *secrets_find(stack_tf_call *call, stack__text result)
{
    const stack_tf_value *secrets = secrets_of(call);
    for (size_t i = 0; i < stack_tf_length(secrets, NULL); i++)
        if (spelling_reveals(result, value_of(stack_tf_at(secrets, i))))
            return stack_tf_key(stack_tf_at(secrets, i), NULL);
    return NULL;
}

static stack__text reference_to(stack_tf_call *call, const stack_tf_value *variable)
{
    const char *text =
        stack_tf_format(call, REFERENCE_START "%s" REFERENCE_END, stack_tf_key(variable, NULL));
    return (stack__text){text, text ? strlen(text) : 0};
}

/* With NULL for `output` it only measures. */
static size_t write_replaced(char *output, stack__text text, stack__text old, stack__text new)
{
    size_t length = 0;
    for (size_t at = 0; at < text.length;) {
        bool found =
            text.length - at >= old.length && memcmp(text.data + at, old.data, old.length) == 0;
        stack__text piece = found ? new : (stack__text){text.data + at, 1};
        if (output)
            memcpy(output + length, piece.data, piece.length);
        length += piece.length;
        at += found ? old.length : 1;
    }
    return length;
}

/* Gives `text` itself once the call has failed. */
static stack__text replace(stack_tf_call *call, stack__text text, stack__text old, stack__text new)
{
    if (!old.data || !new.data)
        return text;
    char *output = stack_tf_alloc(call, write_replaced(NULL, text, old, new) + 1);
    return output ? (stack__text){output, write_replaced(output, text, old, new)} : text;
}

static bool holds_reference(stack__text id)
{
    return stack__text_find(id.data, id.length, REFERENCE_START, strlen(REFERENCE_START)) != NULL;
}

stack__text secrets_hide_in_id(stack_tf_call *call, stack__text id)
{
    /* Text that only looks like a reference must never be filled with a secret. */
    if (holds_reference(id))
        return (stack__text){0};
    const stack_tf_value *secrets = secrets_of(call);
    stack__text hidden = id;
    for (size_t i = 0; i < stack_tf_length(secrets, NULL); i++) {
        const stack_tf_value *secret = stack_tf_at(secrets, i);
        if (spelling_reveals(hidden, value_of(secret)))
            hidden = replace(call, hidden, value_of(secret), reference_to(call, secret));
    }
    if (secrets_find(call, hidden))
        return (stack__text){0};
    if (stack__text_order(secrets_restore_in_id(call, hidden), id) != 0)
        return (stack__text){0};
    return hidden;
}

static stack__text restore_from(stack_tf_call *call, stack__text id, const stack_tf_value *map)
{
    for (size_t i = 0; i < stack_tf_length(map, NULL) && holds_reference(id); i++) {
        const stack_tf_value *variable = stack_tf_at(map, i);
        if (value_of(variable).length > 0)
            id = replace(call, id, reference_to(call, variable), value_of(variable));
    }
    return id;
}

stack__text secrets_restore_in_id(stack_tf_call *call, stack__text stored)
{
    stack__text id = restore_from(call, stored, secrets_of(call));
    /* The user may have found that the value is no secret. */
    id = restore_from(call, id, stack_tf_get(stack_tf_provider_config(call), "environment"));
    if (holds_reference(id))
        stack_tf_error(call, NULL, "The id needs a variable",
                       "The stored id has " REFERENCE_START "NAME" REFERENCE_END
                       " in place of a variable's value, and the provider block does not set that "
                       "variable. Set it to the value that it had when the object was created, or "
                       "delete the object yourself and run terraform state rm.");
    return id;
}
