#include "provider.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static void copy_value(stack_tf_value *target, const stack_value *source, bool with_secrets);

static void copy_children(stack_tf_value *target, const stack_value *source, bool with_secrets)
{
    bool is_list = stack_value_kind(source) == STACK_KIND_LIST;
    for (size_t i = 0; i < stack_value_count(source); i++) {
        const stack_value *child = stack_value_at(source, i);
        if (!with_secrets && stack_value_is_sensitive(child))
            continue;
        size_t length = 0;
        const char *key = stack_value_key_at(source, i, &length);
        copy_value(is_list ? stack_tf_append(target, NULL) : stack_tf_edit_key(target, key, length),
                   child, with_secrets);
    }
}

static void copy_value(stack_tf_value *target, const stack_value *source, bool with_secrets)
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
        copy_children(target, source, with_secrets);
        break;
    }
}

void copy_config(stack_tf_value *self, const stack_config *config, bool with_secrets)
{
    copy_children(self, stack_config_root(config), with_secrets);
}
