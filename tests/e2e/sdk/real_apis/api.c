#include "real_apis.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REPLY = 64 * 1024
};

static void close_file(void *file)
{
    fclose(file);
}

void journal(const char *what, const char *about)
{
    FILE *file = fopen("journal.log", "a");
    if (!file)
        abort();
    fprintf(file, "%s %s\n", what, about);
    fclose(file);
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The attribute's name says what the API does to its text. */
static const char *spell(stack_tf_call *call, const char *name, const char *json)
{
    size_t length = strlen(json);
    if (starts_with(name, "doc") && json[1] != ' ')
        return stack_tf_format(call, "\" %s", json + 1);
    if (starts_with(name, "host") && json[length - 2] != '.')
        return stack_tf_format(call, "%.*s.\"", (int)length - 1, json);
    char *upper = stack_tf_alloc(call, length + 1);
    for (size_t i = 0; i < length; i++)
        upper[i] = (char)toupper((unsigned char)json[i]);
    return starts_with(name, "name") ? upper : json;
}

static const char *reply_to(stack_tf_call *call, const char *name, const stack_tf_value *value)
{
    stack_tf_kind kind = stack_tf_kind_of(value, NULL);
    if (kind == STACK_TF_UNKNOWN)
        return stack_tf_format(call, "\"run %s\"", getenv("RUN") ? getenv("RUN") : "1");
    if (kind < STACK_TF_LIST)
        return kind == STACK_TF_STRING ? spell(call, name, stack_tf_json(value, NULL))
                                       : stack_tf_json(value, NULL);
    const char *items = "";
    for (size_t i = 0, count = stack_tf_length(value, NULL); i < count; i++) {
        const stack_tf_value *child = stack_tf_at(value, kind == STACK_TF_SET ? count - 1 - i : i);
        const char *key = stack_tf_key(child, NULL);
        if (key && (starts_with(key, "local") || starts_with(key, "timeouts")))
            continue;
        items = stack_tf_format(call, "%s%s%s%s", items, *items ? "," : "",
                                key ? stack_tf_format(call, "\"%s\":", key) : "",
                                reply_to(call, key && kind == STACK_TF_OBJECT ? key : name, child));
    }
    return stack_tf_format(call, kind >= STACK_TF_MAP ? "{%s}" : "[%s]", items);
}

static const char *path_of(stack_tf_call *call, const stack_tf_value *self)
{
    return stack_tf_format(call, "%s.json", stack_tf_string(self, "id"));
}

void echo(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_json(self, NULL, reply_to(call, "", self));
}

void save_object(stack_tf_call *call, stack_tf_value *self)
{
    journal(stack_tf_is_null(stack_tf_prior(call), NULL) ? "create" : "update",
            stack_tf_string(self, "id"));
    FILE *file = stack_tf_own(call, fopen(path_of(call, self), "w"), close_file);
    if (!file)
        abort();
    fputs(reply_to(call, "", self), file);
    echo(call, self);
}

void read_object(stack_tf_call *call, stack_tf_value *self)
{
    FILE *file = stack_tf_own(call, fopen(path_of(call, self), "r"), close_file);
    char *reply = stack_tf_alloc(call, MAX_REPLY + 1);
    stack_tf_set_json(self, NULL, file && fread(reply, 1, MAX_REPLY, file) ? reply : "null");
}

void destroy_object(stack_tf_call *call, stack_tf_value *self)
{
    journal("destroy", stack_tf_string(self, "id"));
    remove(path_of(call, self));
}
