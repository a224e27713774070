#include "provider.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_LISTED_GAPS = 10
};

void *allocate_for_good(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory) {
        fputs("terraform-provider-stack: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static const char *kind_name(const stack_field *field)
{
    static const char *const names[] = {
        [STACK_KIND_STRING] = "string", [STACK_KIND_BOOL] = "bool", [STACK_KIND_INTEGER] = "number",
        [STACK_KIND_LIST] = "list",     [STACK_KIND_MAP] = "map",   [STACK_KIND_OBJECT] = "object",
    };
    return names[stack_field_kind(field)];
}

/* A field's type in Terraform's notation, such as "map(list(string))". */
static const char *type_of(const stack_field *field)
{
    if (!stack_field_element(field))
        return kind_name(field);

    size_t size = 1, depth = 0;
    for (const stack_field *level = field; level; level = stack_field_element(level))
        size += strlen(kind_name(level)) + strlen("()");
    char *type = allocate_for_good(size, 1), *end = type;
    for (; stack_field_element(field); field = stack_field_element(field), depth++)
        end += sprintf(end, "%s(", kind_name(field));
    memset(end + sprintf(end, "%s", kind_name(field)), ')', depth);
    return type;
}

static bool is_declared(const stack_tf_attribute *attributes, const char *name)
{
    for (; attributes->name; attributes++)
        if (strcmp(attributes->name, name) == 0)
            return true;
    return false;
}

static const stack_tf_attribute *attributes_of(const stack_field *object,
                                               const stack_tf_attribute *arguments);

static stack_tf_attribute attribute_of(const stack_field *field)
{
    static const stack_tf_attribute no_arguments[] = {{0}};
    const stack_field *item = stack_field_element(field) ? stack_field_element(field) : field;
    bool nested = stack_field_kind(item) == STACK_KIND_OBJECT;
    return (stack_tf_attribute){
        .name = stack_field_name(field),
        .type = type_of(field),
        .flags = STACK_TF_COMPUTED | (stack_field_is_sensitive(field) ? STACK_TF_SENSITIVE : 0),
        .description = stack_field_description(field),
        .attributes = nested ? attributes_of(item, no_arguments) : NULL,
    };
}

static const stack_tf_attribute *attributes_of(const stack_field *object,
                                               const stack_tf_attribute *arguments)
{
    size_t count = 0, members = 0;
    while (arguments[count].name)
        count++;
    while (stack_field_member(object, members))
        members++;

    stack_tf_attribute *attributes = allocate_for_good(count + members + 1, sizeof *attributes);
    memcpy(attributes, arguments, count * sizeof *attributes);
    for (size_t i = 0; i < members; i++) {
        const stack_field *member = stack_field_member(object, i);
        if (!is_declared(arguments, stack_field_name(member)))
            attributes[count++] = attribute_of(member);
    }
    return attributes;
}

const stack_tf_attribute *config_attributes(const stack_tf_attribute *arguments)
{
    return attributes_of(stack_field_root(), arguments);
}

static void copy_value(stack_tf_value *target, const stack_value *source,
                       const stack_value *inputs);

/* Modules report their inputs back, so one with a gap in it would overwrite the real value. */
static bool is_left_out(const stack_value *value, const char *key, bool is_input)
{
    if (is_input)
        return stack_value_is_withheld(value) || strstr(key, STACK_WITHHELD);
    return stack_value_is_sensitive(value) && stack_value_is_withheld(value);
}

/* `inputs` is the config's map of them, or NULL if nothing is withheld. */
static void copy_children(stack_tf_value *target, const stack_value *source,
                          const stack_value *inputs)
{
    bool is_list = stack_value_kind(source) == STACK_KIND_LIST;
    for (size_t i = 0; i < stack_value_count(source); i++) {
        const stack_value *child = stack_value_at(source, i);
        size_t length = 0;
        const char *key = stack_value_key_at(source, i, &length);
        if (inputs && is_left_out(child, key, source == inputs))
            continue;
        copy_value(is_list ? stack_tf_append(target, NULL) : stack_tf_edit_key(target, key, length),
                   child, inputs);
    }
}

static void copy_value(stack_tf_value *target, const stack_value *source, const stack_value *inputs)
{
    size_t length = 0;
    const char *text = stack_value_string(source, &length);
    switch (stack_value_kind(source)) {
    case STACK_KIND_NULL:
        stack_tf_set_null(target, NULL);
        break;
    case STACK_KIND_STRING:
        stack_tf_set_text(target, NULL, text, length);
        break;
    case STACK_KIND_BOOL:
        stack_tf_set_bool(target, NULL, stack_value_bool(source));
        break;
    case STACK_KIND_INTEGER:
        stack_tf_set_int(target, NULL, stack_value_integer(source));
        break;
    case STACK_KIND_LIST:
    case STACK_KIND_MAP:
    case STACK_KIND_OBJECT:
        stack_tf_set_empty(target, NULL);
        stack_tf_reserve(target, NULL, stack_value_count(source));
        copy_children(target, source, inputs);
        break;
    }
}

void copy_config(stack_tf_value *self, const stack_config *config, bool is_whole)
{
    copy_children(self, stack_config_root(config),
                  is_whole ? NULL : stack_config_find(config, "install_inputs"));
}

typedef struct gaps {
    stack_tf_call *call;
    const char *paths;
    size_t count;
} gaps;

static bool list_gap(void *context, const char *path, const stack_value *value)
{
    gaps *found = context;
    if (stack_value_is_sensitive(value) ||
        (!stack_value_is_withheld(value) && !strstr(path, STACK_WITHHELD)))
        return true;
    found->paths = found->count < MAX_LISTED_GAPS
                       ? stack_tf_format(found->call, "%s\n  %.300s", found->paths, path)
                       : stack_tf_format(found->call, "%s\n  and more", found->paths);
    return ++found->count <= MAX_LISTED_GAPS;
}

/* The module's author cannot know from the schema which text holds a copy of a secret. */
static stack_status warn_of_gaps(stack_tf_call *call, const stack_tf_value *self,
                                 const stack_config *config, stack_error **error)
{
    gaps found = {call, "", 0};
    stack_status status = stack_config_pairs(config, list_gap, &found, error);
    if (found.count)
        stack_tf_warning(call, stack_tf_get(self, "include_secrets"), "Secrets withheld from text",
                         "These values hold a secret. Those that are inputs are left out, and the "
                         "others have " STACK_WITHHELD " in its place:\n%s\n\nIf the module needs "
                         "one, take it from the ephemeral stack_config. If the secret is an input "
                         "of generation 1 that need not be hidden, name it in keep_inputs.",
                         found.paths);
    return status;
}

stack_status withhold_secrets(stack_tf_call *call, const stack_tf_value *self,
                              stack_config **config, stack_error **error)
{
    const stack_tf_value *kept = stack_tf_get(self, "keep_inputs");
    size_t count = stack_tf_length(kept, NULL);
    const char **names = stack_tf_alloc(call, (count + 1) * sizeof *names);
    for (size_t i = 0; names && i < count; i++)
        names[i] = stack_tf_string(stack_tf_at(kept, i), NULL);
    stack_config *whole = *config;
    stack_status status = stack_config_redact(config, whole, names, count, error);
    stack_config_free(whole);
    return status == STACK_OK ? warn_of_gaps(call, self, *config, error) : status;
}
