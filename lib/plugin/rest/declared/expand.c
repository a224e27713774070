#include "plugin/rest/declared/expand.h"

#include "plugin/model/declarations.h"
#include "plugin/rest/path.h"

#include <string.h>

/* The provider's lists, with room for a data source and a list for each resource. */
typedef struct expansion {
    stack__arena *arena;
    const stack_tf_resource **resources;
    const stack_tf_data_source **data_sources;
    const stack_tf_list **lists;
} expansion;

static bool same_name(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

static const stack_tf_resource *with_handlers(stack__arena *arena,
                                              const stack_tf_resource *declared)
{
    const stack_rest_resource *rest = declared->rest;
    stack_tf_resource *resource = stack__arena_alloc(arena, sizeof *resource);
    if (!resource)
        return declared;
    *resource = *declared;
    if (!resource->create && rest->create)
        resource->create = stack_rest_create;
    if (!resource->read)
        resource->read = stack_rest_read;
    if (!resource->update && rest->update)
        resource->update = stack_rest_update;
    if (!resource->destroy && (rest->destroy || !rest->always_exists))
        resource->destroy = stack_rest_destroy;
    if (!resource->import_state && !resource->import_attribute)
        resource->import_state = stack_rest_import;
    return resource;
}

/* What a read can find, all computed but for the placeholders of `path`, which may be NULL. Returns
 * NULL if they nest too deep or memory runs out. */
static const stack_tf_attribute *
as_results(stack__arena *arena, const stack_tf_attribute *attributes, const char *path, int depth)
{
    size_t count = stack__attributes_count(attributes), kept = 0;
    stack_tf_attribute *results =
        depth <= STACK__MAX_NESTING ? stack__arena_array(arena, count + 1, sizeof *results) : NULL;
    for (size_t i = 0; results && i < count; i++) {
        const stack_tf_attribute *from = &attributes[i];
        bool is_argument = stack__rest_has_placeholder(path, from->name);
        if (!is_argument && from->flags & (STACK_TF_WRITE_ONLY | STACK_TF_LOCAL | STACK_TF_MASKED))
            continue;
        stack_tf_attribute *to = &results[kept++];
        *to = (stack_tf_attribute){
            .name = from->name,
            .type = from->type,
            .flags = (is_argument ? STACK_TF_REQUIRED : STACK_TF_COMPUTED) |
                     (from->flags & STACK_TF_SENSITIVE),
            .description = from->description,
        };
        if (from->attributes &&
            !(to->attributes = as_results(arena, from->attributes, NULL, depth + 1)))
            return NULL;
    }
    return results;
}

static void add_data_source(const expansion *in, const stack_tf_resource *resource)
{
    const stack_tf_data_source **place = in->data_sources;
    while (*place && !same_name((*place)->name, resource->name))
        place++;
    if (!*place && (!resource->rest->data_source || stack__rest_path_flaw(resource->rest->path)))
        return;
    stack_tf_data_source *source = stack__arena_alloc(in->arena, sizeof *source);
    if (!source)
        return;
    if (*place)
        *source = **place;
    else
        *source = (stack_tf_data_source){
            .name = resource->name,
            .description = resource->description,
            .attributes = as_results(in->arena, resource->attributes, resource->rest->path, 1),
            .deprecated = resource->deprecated,
        };
    if (!source->read)
        source->read = stack_rest_read;
    *place = source;
}

/* One for each placeholder, like the attribute of that name if there is one. */
static const stack_tf_attribute *as_filters(stack__arena *arena, const stack_tf_resource *resource)
{
    const char *path = resource->rest->list.path, *query = path + strcspn(path, "?");
    stack_tf_attribute *filters = stack__arena_array(arena, strlen(path), sizeof *filters);
    stack_tf_attribute *filter = filters;
    for (stack__text name; filters && stack__rest_next_placeholder(&path, &name); filter++) {
        *filter = (stack_tf_attribute){
            .name = stack__arena_copy(arena, name.data, name.length),
            .type = "string",
            .flags = name.data < query ? STACK_TF_REQUIRED : STACK_TF_OPTIONAL,
        };
        for (const stack_tf_attribute *like = resource->attributes; like && like->name; like++)
            if (same_name(like->name, filter->name)) {
                filter->type = like->type;
                filter->description = like->description;
            }
    }
    return filters;
}

static void add_list(const expansion *in, const stack_tf_resource *resource)
{
    const char *path = resource->rest->list.path;
    stack_tf_list *list = path ? stack__arena_alloc(in->arena, sizeof *list) : NULL;
    if (!list)
        return;
    const stack_tf_list **place = in->lists;
    while (*place && !same_name((*place)->name, resource->name))
        place++;
    if (*place)
        *list = **place;
    else
        *list = (stack_tf_list){
            .name = resource->name,
            .description = resource->description,
            .attributes = stack__rest_path_flaw(path) ? NULL : as_filters(in->arena, resource),
            .deprecated = resource->deprecated,
        };
    if (!list->find)
        list->find = stack_rest_find;
    *place = list;
}

void stack__rest_expand_resources(stack__model *model)
{
    stack_tf_provider *provider = &model->declared;
    size_t resources = 0, sources = 0, lists = 0;
    while (provider->resources && provider->resources[resources])
        resources++;
    while (provider->data_sources && provider->data_sources[sources])
        sources++;
    while (provider->lists && provider->lists[lists])
        lists++;

    stack__arena *arena = &model->scope.arena;
    const expansion in = {
        arena,
        stack__arena_array(arena, resources + 1, sizeof *in.resources),
        stack__arena_array(arena, resources + sources + 1, sizeof *in.data_sources),
        stack__arena_array(arena, resources + lists + 1, sizeof *in.lists),
    };
    if (!in.resources || !in.data_sources || !in.lists)
        return;
    for (size_t i = 0; i < sources; i++)
        in.data_sources[i] = provider->data_sources[i];
    for (size_t i = 0; i < lists; i++)
        in.lists[i] = provider->lists[i];
    for (size_t i = 0; i < resources; i++) {
        const stack_tf_resource *resource = provider->resources[i];
        in.resources[i] = resource->rest ? with_handlers(arena, resource) : resource;
        if (resource->rest) {
            add_data_source(&in, resource);
            add_list(&in, resource);
        }
    }
    provider->resources = in.resources;
    provider->data_sources = in.data_sources;
    provider->lists = in.lists;
}
