#include "plugin/model/timeouts.h"

#include "plugin/model/declarations.h"
#include "util/base/duration.h"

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

static stack_tf_attribute *new_array(stack__model *model, size_t count)
{
    return stack__arena_array(&model->scope.arena, count + 1, sizeof(stack_tf_attribute));
}

static const stack_tf_attribute *declare_arguments(stack__model *model, const stack__entity *entity,
                                                   const char *path,
                                                   const stack_tf_timeouts *limits)
{
    const stack_tf_resource *resource = entity->kind == STACK__RESOURCE ? &entity->resource : NULL;
    const operation operations[OPERATIONS] = {
        {"create", "create", "creating", limits->create, resource && resource->create},
        {"read", "read", "reading", limits->read, !resource || resource->read},
        {"update", "update", "updating", limits->update, resource && resource->update},
        {"destroy", "delete", "destroying", limits->destroy, resource && resource->destroy},
    };
    stack_tf_attribute *arguments = new_array(model, OPERATIONS);
    size_t count = 0;
    for (const operation *it = operations; arguments && it < operations + OPERATIONS; it++) {
        if (!it->limit)
            continue;
        if (!it->has_handler)
            stack__model_error(model, path, "`timeouts.%s` needs a handler for `%s`", it->member,
                               it->member);
        if (!stack__duration_ms(it->limit, strlen(it->limit)))
            stack__model_error(model, path, "`timeouts.%s` must be " STACK__DURATION_WORDS,
                               it->member);
        arguments[count++] = (stack_tf_attribute){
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
    }
    return arguments;
}

const stack_tf_attribute *stack__timeouts_add(stack__model *model, const stack__entity *entity,
                                              const char *path,
                                              const stack_tf_attribute *attributes)
{
    const stack_tf_timeouts *limits = stack__timeouts_of(entity);
    if (!limits)
        return attributes;
    size_t count = stack__attributes_count(attributes);
    /* One that only lacks its name is a mistake to report, and not the end. */
    if (attributes && attributes[count].type)
        return attributes;
    const stack_tf_attribute block = {
        .name = STACK__TIMEOUTS_NAME,
        .type = "object",
        .flags = STACK_TF_BLOCK | STACK_TF_LOCAL,
        .description = "How long each operation may take before it is cancelled.",
        .attributes = declare_arguments(model, entity, path, limits),
    };
    stack_tf_attribute *extended = new_array(model, count + 1);
    if (!extended || !block.attributes)
        return attributes;
    if (attributes)
        memcpy(extended, attributes, count * sizeof *extended);
    extended[count] = block;
    return extended;
}
