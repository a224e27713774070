#include "plugin/model/timeouts.h"

#include "base/duration.h"
#include "plugin/model/declarations.h"

#include <string.h>

enum {
    OPERATIONS = 4
};

typedef struct operation {
    const char *member, *argument, *activity;
    const char *limit;
    bool has_handler;
} operation;

const stack_tf_timeouts *stack__timeouts_of(const stack__entity *entity)
{
    const stack_tf_timeouts *found = NULL;
    if (entity->kind == STACK__RESOURCE)
        found = &entity->resource.timeouts;
    else if (entity->kind == STACK__DATA_SOURCE)
        found = &entity->data_source.timeouts;
    return found && (found->create || found->read || found->update || found->destroy) ? found
                                                                                      : NULL;
}

static void check_duration(stack_tf_call *call, const stack_tf_value *value)
{
    (void)call;
    stack__scope *scope = stack__value_scope(value);
    if (!stack__duration_ms(value->text, value->length))
        scope->invalid(scope, value, "must be " STACK__DURATION_WORDS);
}

/* The model reads arrays of attributes in the layout of the provider's header. */
static char *new_array(stack__model *model, size_t count)
{
    return stack__arena_array(&model->scope.arena, count + 1,
                              stack__layout_of(model->revision)->attribute_stride);
}

static void store(const stack__model *model, char *array, size_t index,
                  const stack_tf_attribute *attribute)
{
    const stack__layout *layout = stack__layout_of(model->revision);
    memcpy(array + index * layout->attribute_stride, attribute, layout->attribute);
}

static const void *declare_arguments(stack__model *model, const stack__entity *entity,
                                     const char *path, const stack_tf_timeouts *limits)
{
    const stack_tf_resource *resource = entity->kind == STACK__RESOURCE ? &entity->resource : NULL;
    const operation operations[OPERATIONS] = {
        {"create", "create", "creating", limits->create, resource && resource->create},
        {"read", "read", "reading", limits->read, !resource || resource->read},
        {"update", "update", "updating", limits->update, resource && resource->update},
        {"destroy", "delete", "destroying", limits->destroy, resource && resource->destroy},
    };
    char *arguments = new_array(model, OPERATIONS);
    size_t count = 0;
    for (const operation *it = operations; arguments && it < operations + OPERATIONS; it++) {
        if (!it->limit)
            continue;
        if (!it->has_handler)
            stack__mistake(model, path, "`timeouts.%s` needs a handler for `%s`", it->member,
                           it->member);
        if (!stack__duration_ms(it->limit, strlen(it->limit)))
            stack__mistake(model, path, "`timeouts.%s` must be " STACK__DURATION_WORDS, it->member);
        const stack_tf_attribute argument = {
            .name = it->argument,
            .type = "string",
            .flags = STACK_TF_OPTIONAL,
            .description = stack__arena_format(
                &model->scope.arena,
                "How long %s may take, with the units `ms`, `s`, `m` and `h`, such as `1h30m`. "
                "The default is `%s`.",
                it->activity, it->limit),
            .validate = check_duration,
        };
        store(model, arguments, count++, &argument);
    }
    return arguments;
}

const stack_tf_attribute *stack__add_timeouts(stack__model *model, const stack__entity *entity,
                                              const char *path,
                                              const stack_tf_attribute *attributes)
{
    const stack_tf_timeouts *limits = stack__timeouts_of(entity);
    if (!limits)
        return attributes;
    size_t stride = stack__layout_of(model->revision)->attribute_stride, count = 0;
    for (; attributes; count++) {
        const stack_tf_attribute *next = (const void *)((const char *)attributes + count * stride);
        /* One that only lacks its name is a mistake to report, and not the end. */
        if (!next->name && next->type)
            return attributes;
        if (!next->name)
            break;
    }
    const stack_tf_attribute block = {
        .name = STACK__TIMEOUTS_NAME,
        .type = "object",
        .flags = STACK_TF_BLOCK | STACK_TF_LOCAL,
        .description = "How long each operation may take before it is cancelled.",
        .attributes = declare_arguments(model, entity, path, limits),
    };
    void *extended = new_array(model, count + 1);
    if (!extended || !block.attributes)
        return attributes;
    if (count)
        memcpy(extended, attributes, count * stride);
    store(model, extended, count, &block);
    return extended;
}
