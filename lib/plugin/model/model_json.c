/* The schemas in the shape of `terraform providers schema -json`, with defaults and more. */
#include "plugin/model/model.h"
#include "plugin/value/codec.h"

#include <string.h>

static void key(stack__buffer *out, const char *name)
{
    stack__json_emit_key(out, name, strlen(name));
}

static void open_object(stack__buffer *out, const char *name)
{
    key(out, name);
    stack__buffer_byte(out, '{');
}

static void close_object(stack__buffer *out)
{
    stack__buffer_byte(out, '}');
}

/* These two leave out what is false or 0. */
static void flag(stack__buffer *out, const char *name, bool value)
{
    if (value)
        stack__json_emit(out, "\"%s\":true", name);
}

static void bound(stack__buffer *out, const char *name, unsigned value)
{
    if (value)
        stack__json_emit(out, "\"%s\":%u", name, value);
}

static void type(stack__buffer *out, const char *name, const stack__type *value)
{
    key(out, name);
    stack__type_write_json(out, value);
}

static void write_notes(stack__buffer *out, const stack_tf_attribute *declared)
{
    stack__json_emit_text(out, "description", declared->description);
    stack__json_emit_text(out, "description_kind", "markdown");
    flag(out, "deprecated", declared->deprecated);
    stack__json_emit_text(out, "deprecation_message", declared->deprecated);
}

static void write_nesting(stack__buffer *out, const stack__attribute *attribute)
{
    const char *lone = stack__attribute_has_flag(attribute, STACK_TF_GROUP) ? "group" : "single";
    stack__json_emit_text(out, "nesting_mode",
                          attribute->type->element ? stack__kind_name(attribute->type->kind)
                                                   : lone);
    bound(out, "min_items", attribute->declared.min_items);
    bound(out, "max_items", attribute->declared.max_items);
}

static void write_children(stack__buffer *out, const stack__attribute *parent, bool blocks);

static void write_attribute(stack__buffer *out, const stack__attribute *attribute)
{
    if (attribute->object) {
        open_object(out, "nested_type");
        write_children(out, attribute, false);
        write_nesting(out, attribute);
        close_object(out);
    } else {
        type(out, "type", attribute->type);
    }
    write_notes(out, &attribute->declared);
    flag(out, "required", stack__attribute_has_flag(attribute, STACK_TF_REQUIRED));
    flag(out, "optional", stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL));
    flag(out, "computed", stack__attribute_has_flag(attribute, STACK_TF_COMPUTED));
    flag(out, "sensitive", stack__attribute_has_flag(attribute, STACK_TF_SENSITIVE));
    flag(out, "write_only", stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY));
    if (attribute->fallback) {
        key(out, "default");
        stack__value_to_json(out, attribute->fallback);
    }
}

static void write_block(stack__buffer *out, const stack__attribute *block)
{
    open_object(out, "block");
    write_children(out, block, false);
    write_children(out, block, true);
    write_notes(out, &block->declared);
    close_object(out);
}

static void write_children(stack__buffer *out, const stack__attribute *parent, bool blocks)
{
    bool opened = false;
    for (size_t i = 0; i < parent->count; i++) {
        const stack__attribute *child = &parent->children[i];
        if (stack__attribute_has_flag(child, STACK_TF_BLOCK) != blocks)
            continue;
        if (!opened)
            open_object(out, blocks ? "block_types" : "attributes");
        opened = true;
        open_object(out, child->declared.name);
        if (blocks) {
            write_nesting(out, child);
            write_block(out, child);
        } else {
            write_attribute(out, child);
        }
        close_object(out);
    }
    if (opened)
        close_object(out);
}

static void write_schema(stack__buffer *out, const char *name, const stack__entity *entity)
{
    open_object(out, name);
    if (entity->kind != STACK__ACTION)
        stack__buffer_format(out, "\"version\":%u",
                             entity->kind == STACK__RESOURCE ? entity->resource.version : 0);
    write_block(out, &entity->root);
    close_object(out);
}

static void write_parameter(stack__buffer *out, const stack__attribute *parameter)
{
    stack__json_emit(out, "{");
    stack__json_emit_text(out, "name", parameter->declared.name);
    stack__json_emit_text(out, "description", parameter->declared.description);
    flag(out, "is_nullable", stack__attribute_has_flag(parameter, STACK_TF_OPTIONAL));
    type(out, "type",
         stack__attribute_has_flag(parameter, STACK_TF_VARIADIC) ? parameter->type->element
                                                                 : parameter->type);
    close_object(out);
}

static void write_function(stack__buffer *out, const stack__entity *entity)
{
    open_object(out, entity->name);
    stack__json_emit_text(out, "description", entity->function.description);
    stack__json_emit_text(out, "summary", entity->function.summary);
    stack__json_emit_text(out, "deprecation_message", entity->function.deprecated);
    type(out, "return_type", entity->result);
    key(out, "parameters");
    stack__buffer_byte(out, '[');
    const stack__attribute *parameter;
    for (size_t i = 0; (parameter = stack__entity_parameter(entity, i)) != NULL; i++) {
        if (stack__attribute_has_flag(parameter, STACK_TF_VARIADIC))
            break;
        write_parameter(out, parameter);
    }
    stack__buffer_byte(out, ']');
    if (parameter) {
        key(out, "variadic_parameter");
        write_parameter(out, parameter);
    }
    close_object(out);
}

static void write_identity(stack__buffer *out, const stack__entity *entity)
{
    open_object(out, entity->name);
    stack__buffer_format(out, "\"version\":%u", entity->resource.identity_version);
    open_object(out, "attributes");
    for (size_t i = 0; i < entity->root.count; i++) {
        const stack__attribute *attribute = &entity->root.children[i];
        if (!stack__attribute_has_flag(attribute, STACK_TF_IDENTITY))
            continue;
        open_object(out, attribute->declared.name);
        type(out, "type", attribute->type);
        stack__json_emit_text(out, "description", attribute->declared.description);
        flag(out, "required_for_import", !stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL));
        flag(out, "optional_for_import", stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL));
        close_object(out);
    }
    stack__buffer_string(out, "}}");
}

bool stack__model_write_json(stack__buffer *out, const stack__model *model)
{
    static const char *const sections[] = {
        "resource_schemas", "data_source_schemas", "ephemeral_resource_schemas",
        "functions",        "action_schemas",      "list_resource_schemas"};
    stack__buffer_string(out, "{\"format_version\":\"1.0\",\"provider_schemas\":{");
    open_object(out, model->declared.address);
    write_schema(out, "provider", &model->provider);
    if (model->meta.root.count)
        write_schema(out, "provider_meta", &model->meta);
    for (stack__entity_kind kind = STACK__RESOURCE; kind <= STACK__LIST; kind++) {
        if (kind >= STACK__ACTION && !model->counts[kind])
            continue;
        open_object(out, sections[kind]);
        for (size_t i = 0; i < model->counts[kind]; i++) {
            const stack__entity *entity = &model->entities[kind][i];
            if (kind == STACK__FUNCTION)
                write_function(out, entity);
            else
                write_schema(out, entity->name, entity);
        }
        close_object(out);
    }
    open_object(out, "resource_identity_schemas");
    for (size_t i = 0; i < model->counts[STACK__RESOURCE]; i++)
        if (model->entities[STACK__RESOURCE][i].identity)
            write_identity(out, &model->entities[STACK__RESOURCE][i]);
    return stack__buffer_string(out, "}}}}");
}
