/* Builds the model of a provider and of everything that it declares. */
#include "plugin/model/declarations.h"
#include "plugin/model/driver.h"
#include "plugin/model/marks.h"
#include "plugin/model/timeouts.h"
#include "util/base/utf8.h"

#include <string.h>

const char *stack__entity_kind_name(stack__entity_kind kind)
{
    static const char *const names[] = {"resource", "data source",  "ephemeral resource",
                                        "function", "action",       "list resource",
                                        "provider", "provider_meta"};
    return names[kind];
}

const stack__entity *stack__model_find(const stack__model *model, stack__entity_kind kind,
                                       const char *name)
{
    for (size_t i = 0; i < model->counts[kind]; i++)
        if (strcmp(model->entities[kind][i].name, name) == 0)
            return &model->entities[kind][i];
    return NULL;
}

const stack__attribute *stack__entity_parameter(const stack__entity *function, size_t position)
{
    for (size_t i = 0; i < function->root.count; i++)
        if (function->root.object->members[i].position == position)
            return &function->root.children[i];
    return NULL;
}

static void require(stack__model_site site, bool kept, const char *rule)
{
    if (!kept)
        stack__model_error(site.model, site.path, "%s", rule);
}

static void require_text(stack__model_site site, const char *text)
{
    require(site, !text || stack__utf8_valid(text, strlen(text)),
            "descriptions and other text must be valid UTF-8");
}

static stack__model_site build_root(stack__model *model, stack__entity *entity, const char *name,
                                    const void *context, stack_tf_attribute root)
{
    entity->name = name ? name : "";
    entity->context = context;
    entity->root.declared = root;
    const char *path = stack__arena_format(&model->scope.arena, "%s %s",
                                           stack__entity_kind_name(entity->kind), entity->name);
    stack__model_site site = {.model = model, .owner = entity->kind, .path = path ? path : ""};
    /* With no way to update, every change replaces. */
    if (entity->kind == STACK__RESOURCE && !entity->resource.update)
        site.inherited = STACK_TF_REPLACE;
    site.identity_may_change =
        entity->kind == STACK__RESOURCE && entity->resource.identity_may_change;
    entity->root.declared.attributes =
        stack__timeouts_add(model, entity, site.path, root.attributes);
    stack__attribute_build(site, &entity->root);
    stack__attribute_mark(&entity->root);
    require_text(site, root.description);
    require_text(site, root.deprecated);
    return site;
}

/* All declarations but a function's name these members alike. */
#define BUILD_ROOT(model, entity, declaration)                                \
    build_root(model, entity, (declaration).name, (declaration).context,      \
               (stack_tf_attribute){.attributes = (declaration).attributes,   \
                                    .description = (declaration).description, \
                                    .deprecated = (declaration).deprecated,   \
                                    .validate = (declaration).validate})

static const stack__type *build_identity(stack__arena *arena, const stack__attribute *root)
{
    stack__type *identity = stack__type_with_members(arena, STACK_TF_OBJECT, root->count);
    if (!identity)
        return NULL;
    identity->count = 0;
    for (size_t i = 0; i < root->count; i++)
        if (stack__attribute_has_flag(&root->children[i], STACK_TF_IDENTITY)) {
            identity->members[identity->count] = root->object->members[i];
            identity->members[identity->count++].fallback = NULL;
        }
    return identity->count ? identity : NULL;
}

static stack__model_site build_resource(stack__model *model, stack__entity *entity)
{
    const stack_tf_resource *resource = &entity->resource;
    stack__model_site site = BUILD_ROOT(model, entity, *resource);
    require(site, !resource->rest || stack__model_driver(model),
            "has a `rest`, so the provider needs one from STACK_REST_API");
    require(site, resource->create, "needs a `create` handler");
    require(site, !resource->upgrade || resource->version, "`upgrade` needs a `version` above 0");
    require(site, !resource->move || resource->moves_from, "`move` needs `moves_from`");
    if (!entity->root.type)
        return site;

    entity->identity = build_identity(&model->scope.arena, &entity->root);
    require(site, !resource->identity_version || entity->identity,
            "`identity_version` needs an IDENTITY attribute");
    const char *name = resource->import_attribute;
    const stack__type_field *member =
        name ? stack__type_member(entity->root.type, name, strlen(name)) : NULL;
    require(site, !name || (member && member->type->kind == STACK_TF_STRING),
            "`import_attribute` must name a top-level string attribute");
    return site;
}

static void build_result(stack__model_site site, stack__entity *entity)
{
    stack__attribute result = {0};
    require(site, entity->function.result, "needs a `result`");
    if (!entity->function.result)
        return;
    result.declared = (stack_tf_attribute){.name = "result",
                                           .type = entity->function.result->type,
                                           .attributes = entity->function.result->attributes};
    const char *path = stack__arena_format(&site.model->scope.arena, "%s.result", site.path);
    site.path = path ? path : site.path;
    site.depth = 1;
    stack__attribute_build(site, &result);
    entity->result = result.type;
}

static stack__model_site build_function(stack__model *model, stack__entity *entity)
{
    const stack_tf_function *function = &entity->function;
    stack__model_site site = build_root(model, entity, function->name, function->context,
                                        (stack_tf_attribute){.attributes = function->parameters,
                                                             .description = function->description,
                                                             .deprecated = function->deprecated});
    require(site, function->run, "needs a `run` handler");
    require_text(site, function->summary);
    build_result(site, entity);
    for (size_t i = 0; entity->root.type && i < entity->root.count; i++) {
        stack__attribute *parameter = &entity->root.children[i];
        if (stack__attribute_has_flag(parameter, STACK_TF_VARIADIC) &&
            entity->root.object->members[i].position + 1 != entity->root.count)
            stack__model_error(model, site.path, "the VARIADIC parameter \"%s\" must be the last",
                               parameter->declared.name);
    }
    return site;
}

static stack__model_site build_list(stack__model *model, stack__entity *entity)
{
    stack__model_site site = BUILD_ROOT(model, entity, entity->list);
    require(site, entity->list.find, "needs a `find` handler");
    const stack__entity *listed = stack__model_find(model, STACK__RESOURCE, entity->name);
    require(site, listed, "must have the name of one of the provider's resources");
    require(site, !listed || !listed->root.type || listed->identity,
            "needs its resource to have an IDENTITY attribute");
    entity->listed = listed;
    return site;
}

static void build_entity(stack__model *model, stack__entity *entity, const void *declaration)
{
    stack__model_site site;
    if (entity->kind == STACK__RESOURCE) {
        entity->resource = *(const stack_tf_resource *)declaration;
        site = build_resource(model, entity);
    } else if (entity->kind == STACK__DATA_SOURCE) {
        entity->data_source = *(const stack_tf_data_source *)declaration;
        site = BUILD_ROOT(model, entity, entity->data_source);
        require(site, entity->data_source.read, "needs a `read` handler");
    } else if (entity->kind == STACK__EPHEMERAL) {
        entity->ephemeral = *(const stack_tf_ephemeral *)declaration;
        site = BUILD_ROOT(model, entity, entity->ephemeral);
        require(site, entity->ephemeral.open, "needs an `open` handler");
    } else if (entity->kind == STACK__ACTION) {
        entity->action = *(const stack_tf_action *)declaration;
        site = BUILD_ROOT(model, entity, entity->action);
        require(site, entity->action.invoke, "needs an `invoke` handler");
    } else if (entity->kind == STACK__LIST) {
        entity->list = *(const stack_tf_list *)declaration;
        site = build_list(model, entity);
    } else {
        entity->function = *(const stack_tf_function *)declaration;
        site = build_function(model, entity);
    }
    require(site, stack__model_is_valid_name(entity->name),
            "needs a name of lower-case letters, digits and underscores");
    require(site, !stack__model_find(model, entity->kind, entity->name), "is declared twice");
}

static const void *declaration_at(const stack_tf_provider *provider, stack__entity_kind kind,
                                  size_t index)
{
    switch (kind) {
    case STACK__RESOURCE:
        return provider->resources ? provider->resources[index] : NULL;
    case STACK__DATA_SOURCE:
        return provider->data_sources ? provider->data_sources[index] : NULL;
    case STACK__EPHEMERAL:
        return provider->ephemerals ? provider->ephemerals[index] : NULL;
    case STACK__ACTION:
        return provider->actions ? provider->actions[index] : NULL;
    case STACK__LIST:
        return provider->lists ? provider->lists[index] : NULL;
    default:
        return provider->functions ? provider->functions[index] : NULL;
    }
}

static void build_entities(stack__model *model, stack__entity_kind kind)
{
    size_t count = 0;
    while (declaration_at(&model->declared, kind, count))
        count++;
    stack__entity *entities = stack__arena_array(&model->scope.arena, count, sizeof *entities);
    model->entities[kind] = entities;
    for (size_t i = 0; entities && i < count; i++) {
        entities[i].kind = kind;
        build_entity(model, &entities[i], declaration_at(&model->declared, kind, i));
        model->counts[kind]++;
    }
}

static bool is_address(const char *address)
{
    size_t parts = 0;
    for (const char *at = address; at; parts++) {
        size_t length =
            strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:");
        if (length == 0 || (at[length] && at[length] != '/'))
            return false;
        at = at[length] ? at + length + 1 : NULL;
    }
    return parts == 2 || parts == 3;
}

static bool is_sound(const stack__model *model)
{
    return !model->scope.arena.failed && !model->mistakes.failed && model->mistakes.length == 0;
}

bool stack__model_build(stack__model *model, const stack_tf_provider *provider)
{
    *model = (stack__model){.provider.kind = STACK__PROVIDER, .meta.kind = STACK__META};
    const stack_tf_provider *declared = &model->declared;
    if (provider)
        model->declared = *provider;

    bool addressed = is_address(declared->address);
    model->type_name = addressed ? strrchr(declared->address, '/') + 1 : "";
    const struct stack_rest_hooks *driver = stack__model_driver(model);
    if (driver)
        driver->expand(model);
    stack__model_site site = build_root(model, &model->provider, model->type_name, NULL,
                                        (stack_tf_attribute){.attributes = declared->attributes,
                                                             .description = declared->description,
                                                             .validate = declared->validate});
    require(site, addressed, "`address` must be NAMESPACE/TYPE or HOST/NAMESPACE/TYPE");
    require(site, !declared->rest || driver, "`rest.driver` must be &stack_rest_driver");
    build_root(model, &model->meta, model->type_name, NULL,
               (stack_tf_attribute){.attributes = declared->meta_attributes});
    for (stack__entity_kind kind = STACK__RESOURCE; kind <= STACK__LIST; kind++)
        build_entities(model, kind);
    if (driver && is_sound(model))
        driver->check(model);
    return is_sound(model);
}

void stack__model_free(stack__model *model)
{
    stack__arena_free(&model->scope.arena);
    stack__buffer_free(&model->mistakes);
}
