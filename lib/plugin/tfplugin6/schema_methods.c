/* Describing the provider to Terraform. */
#include "plugin/tfplugin6/wire.h"

static Stack__Wire__Nesting nesting_of(const stack__attribute *attribute)
{
    switch (attribute->type->kind) {
    case STACK_TF_LIST:
        return STACK__WIRE__NESTING__LIST;
    case STACK_TF_SET:
        return STACK__WIRE__NESTING__SET;
    case STACK_TF_MAP:
        return STACK__WIRE__NESTING__MAP;
    default:
        return stack__attribute_has_flag(attribute, STACK_TF_GROUP) ? STACK__WIRE__NESTING__GROUP
                                                                    : STACK__WIRE__NESTING__SINGLE;
    }
}

static Stack__Wire__Attribute **write_attributes(stack_tf_call *call,
                                                 const stack__attribute *parent, size_t *count);

static Stack__Wire__Attribute *write_attribute(stack_tf_call *call,
                                               const stack__attribute *attribute)
{
    Stack__Wire__Attribute *out = STACK__WIRE_NEW(call, attribute);
    if (!out)
        return NULL;
    out->name = stack__wire_text(attribute->declared.name);
    out->description = stack__wire_text(attribute->declared.description);
    out->markup = STACK__WIRE__MARKUP__MARKDOWN;
    out->required = stack__attribute_has_flag(attribute, STACK_TF_REQUIRED);
    out->optional = stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL);
    out->computed = stack__attribute_has_flag(attribute, STACK_TF_COMPUTED);
    out->sensitive = stack__attribute_has_flag(attribute, STACK_TF_SENSITIVE);
    out->write_only = stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY);
    out->deprecated = attribute->declared.deprecated != NULL;
    out->deprecation = stack__wire_text(attribute->declared.deprecated);
    if (!attribute->object) {
        out->type = stack__wire_type(call, attribute->type);
    } else if ((out->nested_type = STACK__WIRE_NEW(call, nested_type)) != NULL) {
        out->nested_type->nesting = nesting_of(attribute);
        out->nested_type->attributes =
            write_attributes(call, attribute, &out->nested_type->n_attributes);
    }
    return out;
}

static Stack__Wire__Attribute **write_attributes(stack_tf_call *call,
                                                 const stack__attribute *parent, size_t *count)
{
    Stack__Wire__Attribute **list = stack__wire_list(call, parent->count);
    for (size_t i = 0; list && i < parent->count; i++)
        if (!stack__attribute_has_flag(&parent->children[i], STACK_TF_BLOCK))
            list[(*count)++] = write_attribute(call, &parent->children[i]);
    return list;
}

static Stack__Wire__Block *write_block(stack_tf_call *call, const stack__attribute *block)
{
    Stack__Wire__Block *out = STACK__WIRE_NEW(call, block);
    if (!out || !(out->blocks = stack__wire_list(call, block->count)))
        return NULL;
    out->description = stack__wire_text(block->declared.description);
    out->markup = STACK__WIRE__MARKUP__MARKDOWN;
    out->deprecated = block->declared.deprecated != NULL;
    out->deprecation = stack__wire_text(block->declared.deprecated);
    out->attributes = write_attributes(call, block, &out->n_attributes);
    for (size_t i = 0; i < block->count; i++) {
        const stack__attribute *child = &block->children[i];
        Stack__Wire__NestedBlock *nested = stack__attribute_has_flag(child, STACK_TF_BLOCK)
                                               ? STACK__WIRE_NEW(call, nested_block)
                                               : NULL;
        if (!nested)
            continue;
        nested->name = stack__wire_text(child->declared.name);
        nested->nesting = nesting_of(child);
        nested->block = write_block(call, child);
        out->blocks[out->n_blocks++] = nested;
    }
    return out;
}

static Stack__Wire__Schema *write_schema(stack_tf_call *call, const stack__entity *entity)
{
    Stack__Wire__Schema *out = STACK__WIRE_NEW(call, schema);
    if (out) {
        out->version = entity->kind == STACK__RESOURCE ? entity->resource.version : 0;
        out->block = write_block(call, &entity->root);
    }
    return out;
}

static Stack__Wire__Parameter *write_parameter(stack_tf_call *call,
                                               const stack__attribute *parameter)
{
    Stack__Wire__Parameter *out = STACK__WIRE_NEW(call, parameter);
    if (!out)
        return NULL;
    out->name = stack__wire_text(parameter->declared.name);
    out->type = stack__wire_type(call, stack__attribute_has_flag(parameter, STACK_TF_VARIADIC)
                                           ? parameter->type->element
                                           : parameter->type);
    out->allow_null = stack__attribute_has_flag(parameter, STACK_TF_OPTIONAL);
    out->description = stack__wire_text(parameter->declared.description);
    out->markup = STACK__WIRE__MARKUP__MARKDOWN;
    return out;
}

static Stack__Wire__Function *write_function(stack_tf_call *call, const stack__entity *entity)
{
    Stack__Wire__Function *out = STACK__WIRE_NEW(call, function);
    if (!out || !(out->result = STACK__WIRE_NEW(call, result)) ||
        !(out->parameters = stack__wire_list(call, entity->root.count)))
        return NULL;
    out->result->type = stack__wire_type(call, entity->result);
    out->summary = stack__wire_text(entity->function.summary);
    out->description = stack__wire_text(entity->function.description);
    out->markup = STACK__WIRE__MARKUP__MARKDOWN;
    out->deprecation = stack__wire_text(entity->function.deprecated);
    for (size_t i = 0; i < entity->root.count; i++) {
        const stack__attribute *parameter = stack__entity_parameter(entity, i);
        if (stack__attribute_has_flag(parameter, STACK_TF_VARIADIC))
            out->variadic = write_parameter(call, parameter);
        else
            out->parameters[out->n_parameters++] = write_parameter(call, parameter);
    }
    return out;
}

static Stack__Wire__IdentitySchema *write_identity(stack_tf_call *call, const stack__entity *entity)
{
    Stack__Wire__IdentitySchema *out = STACK__WIRE_NEW(call, identity_schema);
    if (!out || !(out->attributes = stack__wire_list(call, entity->identity->count)))
        return NULL;
    out->version = entity->resource.identity_version;
    for (size_t i = 0; i < entity->root.count; i++) {
        const stack__attribute *attribute = &entity->root.children[i];
        Stack__Wire__IdentityAttribute *part =
            stack__attribute_has_flag(attribute, STACK_TF_IDENTITY)
                ? STACK__WIRE_NEW(call, identity_attribute)
                : NULL;
        if (!part)
            continue;
        part->name = stack__wire_text(attribute->declared.name);
        part->type = stack__wire_type(call, attribute->type);
        part->optional_for_import = stack__attribute_has_flag(attribute, STACK_TF_OPTIONAL);
        part->required_for_import = !part->optional_for_import;
        part->description = stack__wire_text(attribute->declared.description);
        out->attributes[out->n_attributes++] = part;
    }
    return out;
}

/* Gives the message that stands for an entity in a list, or NULL to leave it out. */
typedef void *entry_writer(stack_tf_call *call, const stack__entity *entity);

static void *name_entry(stack_tf_call *call, const stack__entity *entity)
{
    Stack__Wire__Name *out = STACK__WIRE_NEW(call, name);
    if (out)
        out->name = stack__wire_text(entity->name);
    return out;
}

static void *schema_entry(stack_tf_call *call, const stack__entity *entity)
{
    Stack__Wire__NamedSchema *out = STACK__WIRE_NEW(call, named_schema);
    if (out) {
        out->name = stack__wire_text(entity->name);
        out->schema = write_schema(call, entity);
    }
    return out;
}

static void *action_entry(stack_tf_call *call, const stack__entity *entity)
{
    Stack__Wire__NamedAction *out = STACK__WIRE_NEW(call, named_action);
    if (out && (out->action = STACK__WIRE_NEW(call, action)) != NULL) {
        out->name = stack__wire_text(entity->name);
        out->action->schema = write_schema(call, entity);
    }
    return out;
}

static void *function_entry(stack_tf_call *call, const stack__entity *entity)
{
    Stack__Wire__NamedFunction *out = STACK__WIRE_NEW(call, named_function);
    if (out) {
        out->name = stack__wire_text(entity->name);
        out->function = write_function(call, entity);
    }
    return out;
}

static void *identity_entry(stack_tf_call *call, const stack__entity *entity)
{
    Stack__Wire__NamedIdentitySchema *out =
        entity->identity ? STACK__WIRE_NEW(call, named_identity_schema) : NULL;
    if (out) {
        out->name = stack__wire_text(entity->name);
        out->schema = write_identity(call, entity);
    }
    return out;
}

static void *write_list(stack_tf_call *call, stack__entity_kind kind, entry_writer *write,
                        size_t *count)
{
    const stack__model *model = call->session->model;
    void **list = stack__wire_list(call, model->counts[kind]);
    for (size_t i = 0; list && i < model->counts[kind]; i++)
        if ((list[*count] = write(call, &model->entities[kind][i])) != NULL)
            ++*count;
    return list;
}

static Stack__Wire__ServerCapabilities *write_capabilities(stack_tf_call *call)
{
    Stack__Wire__ServerCapabilities *out = STACK__WIRE_NEW(call, server_capabilities);
    if (out)
        out->schema_optional = out->move_state = out->generate_config = true;
    return out;
}

void stack__tfplugin6_get_metadata(stack_tf_call *call, const void *request, void *reply)
{
    Stack__Wire__MetadataReply *out = reply;
    (void)request;
    out->capabilities = write_capabilities(call);
    out->resources = write_list(call, STACK__RESOURCE, name_entry, &out->n_resources);
    out->data_sources = write_list(call, STACK__DATA_SOURCE, name_entry, &out->n_data_sources);
    out->ephemerals = write_list(call, STACK__EPHEMERAL, name_entry, &out->n_ephemerals);
    out->functions = write_list(call, STACK__FUNCTION, name_entry, &out->n_functions);
    out->actions = write_list(call, STACK__ACTION, name_entry, &out->n_actions);
    out->lists = write_list(call, STACK__LIST, name_entry, &out->n_lists);
}

void stack__tfplugin6_get_schema(stack_tf_call *call, const void *request, void *reply)
{
    const stack__model *model = call->session->model;
    Stack__Wire__SchemaReply *out = reply;
    (void)request;
    out->capabilities = write_capabilities(call);
    out->provider = write_schema(call, &model->provider);
    if (model->meta.root.count)
        out->provider_meta = write_schema(call, &model->meta);
    out->resources = write_list(call, STACK__RESOURCE, schema_entry, &out->n_resources);
    out->data_sources = write_list(call, STACK__DATA_SOURCE, schema_entry, &out->n_data_sources);
    out->ephemerals = write_list(call, STACK__EPHEMERAL, schema_entry, &out->n_ephemerals);
    out->actions = write_list(call, STACK__ACTION, action_entry, &out->n_actions);
    out->lists = write_list(call, STACK__LIST, schema_entry, &out->n_lists);
    out->functions = write_list(call, STACK__FUNCTION, function_entry, &out->n_functions);
}

void stack__tfplugin6_get_functions(stack_tf_call *call, const void *request, void *reply)
{
    Stack__Wire__FunctionsReply *out = reply;
    (void)request;
    out->functions = write_list(call, STACK__FUNCTION, function_entry, &out->n_functions);
}

void stack__tfplugin6_get_identity_schemas(stack_tf_call *call, const void *request, void *reply)
{
    Stack__Wire__IdentitySchemasReply *out = reply;
    (void)request;
    out->schemas = write_list(call, STACK__RESOURCE, identity_entry, &out->n_schemas);
}
