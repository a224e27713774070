/* The protocol's requests, made straight to the engine. */
#include "plugin/testing/testing.h"

#include "plugin/engine/engine.h"
#include "plugin/engine/shape.h"
#include "plugin/value/compare.h"

/* A null value for NULL. */
static stack_tf_value *give(stack_tf_call *call, const stack__type *type,
                            const stack_tf_value *value)
{
    stack__text bytes = stack__test_pack(value);
    call->scope.arena.failed |= value && !bytes.length;
    stack_tf_value *copy = stack__test_unpack(&call->scope, type, bytes);
    return copy ? copy : stack__value_new(&call->scope, type);
}

/* False if memory has run out. End the call either way. */
static bool start(stack_tf_call *call, const stack__test_block *block, const stack_tf_value *config,
                  const stack__test_instance *prior)
{
    const stack__entity *entity = block->entity;
    stack__call_start(call, block->test->session);
    call->entity = entity;
    call->write_only_allowed = true;
    call->scope.arena.failed = block->test->scope->arena.failed;
    call->config = give(call, entity->root.type, config);
    if (prior) {
        call->prior = give(call, entity->root.type, prior->value);
        call->identity = prior->identity ? give(call, entity->identity, prior->identity) : NULL;
        stack_tf_set_private(call, prior->private_data.data, prior->private_data.length);
    }
    return !stack_tf_failed(call);
}

static bool end(stack_tf_call *call, stack_tf_test *test, stack__test_instance *result)
{
    if (result && !call->scope.arena.failed) {
        size_t length;
        const char *bytes = stack_tf_private(call, &length);
        result->value = stack__test_take(test->scope, call->entity->root.type, call->self);
        result->identity = stack__test_take(test->scope, call->entity->identity, call->identity);
        bytes = stack__arena_copy(&test->scope->arena, bytes, length);
        result->private_data = (stack__text){bytes, bytes ? length : 0};
    }
    bool succeeded = stack__test_collect_diagnostics(test, call);
    stack__call_end(call);
    return succeeded;
}

static bool call_with_config(const stack__test_block *block, const stack_tf_value *config,
                             void (*operation)(stack_tf_call *call), stack__test_instance *result)
{
    stack_tf_call call;
    if (start(&call, block, config, NULL))
        operation(&call);
    return end(&call, block->test, result);
}

void stack__test_stop(stack_tf_test *test)
{
    stack__session_free(test->session);
    test->session = NULL;
}

bool stack__test_restart(stack_tf_test *test, stack__test_phase phase)
{
    stack__test_stop(test);
    test->session = stack__session_new(&test->model);
    test->scope->arena.failed |= !test->session;
    if (!test->session || phase == STACK__TEST_VALIDATING)
        return test->session != NULL;
    const stack__test_block block = {.test = test, .entity = &test->model.provider};
    const stack_tf_value *config =
        stack__test_read_config(test, &block.entity->root, stack__buffer_text(&test->settings),
                                phase == STACK__TEST_APPLYING);
    return config && stack__test_call_validate(&block, config) &&
           call_with_config(&block, config, stack__engine_configure, NULL);
}

bool stack__test_call_validate(const stack__test_block *block, const stack_tf_value *config)
{
    return call_with_config(block, config, stack__engine_validate, NULL);
}

bool stack__test_call_read_data(const stack__test_block *block, stack__test_instance *result)
{
    return call_with_config(block, block->final_config, stack__engine_read_data_source, result);
}

bool stack__test_call_read(const stack__test_block *block, stack__test_instance *instance)
{
    if (!instance->value)
        return true;
    stack_tf_call call;
    if (start(&call, block, NULL, instance))
        stack__resource_read(&call);
    return end(&call, block->test, instance);
}

bool stack__test_call_import(const stack__test_block *block, const char *id,
                             stack__test_instance *instance)
{
    stack_tf_call call;
    if (start(&call, block, NULL, instance)) {
        call.prior = NULL;
        call.import_id = id ? id : "";
        stack__resource_import(&call);
    }
    return end(&call, block->test, instance);
}

bool stack__test_call_upgrade(const stack__test_block *block, unsigned version, const char *stored,
                              stack__test_instance *result)
{
    stack_tf_call call;
    if (start(&call, block, NULL, NULL)) {
        call.prior_type = block->entity->name;
        call.prior_version = version;
        stack__resource_upgrade(&call, stored, strlen(stored));
    }
    return end(&call, block->test, stack_tf_failed(&call) ? NULL : result);
}

const stack_tf_value *stack__test_call_function(const stack__test_block *block)
{
    stack__scope *scope = block->test->scope;
    const stack_tf_value *result = NULL;
    stack_tf_call call;
    if (start(&call, block, block->config, NULL))
        stack__function_call(&call);
    if (!stack_tf_failed(&call)) {
        result = stack__test_take(scope, block->entity->result, call.self);
        result = result ? result : stack__value_new(scope, block->entity->result);
    }
    return end(&call, block->test, NULL) ? result : NULL;
}

/* Terraform drops a reason to replace whose value does not change, unless it is write-only. A path
 * stops at a set. */
static bool is_changed(stack_tf_call *call, const stack_tf_value *at, const stack_tf_value *prior,
                       const stack_tf_value *planned)
{
    const stack__attribute *attribute = stack__shape_attribute_of(call, at);
    if (attribute && stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY))
        return true;
    for (const stack_tf_value *outer = at; outer; outer = outer->parent)
        if (outer->type->kind == STACK_TF_SET)
            at = outer;
    return !stack__value_equal(&call->scope.arena, stack__value_same_place(prior, at),
                               stack__value_same_place(planned, at));
}

bool stack__test_call_plan(const stack__test_block *block, const stack_tf_value *config,
                           stack__test_instance *instance, bool *replaces)
{
    stack_tf_call call;
    if (start(&call, block, config, instance))
        stack__resource_plan(&call);
    *replaces = false;
    if (call.replacements && !stack_tf_failed(&call)) {
        const stack_tf_value *planned =
            stack__test_take(block->test->scope, call.entity->root.type, call.self);
        for (const stack__replacement *next = call.replacements; next; next = next->next)
            *replaces |= is_changed(&call, next->at, instance->value, planned);
    }
    return end(&call, block->test, stack_tf_failed(&call) ? NULL : instance);
}

bool stack__test_call_apply(const stack__test_block *block, stack__test_instance planned,
                            stack__test_instance *instance)
{
    stack__test_instance given = planned;
    given.value = instance->value;
    stack_tf_call call;
    start(&call, block, planned.value ? block->final_config : NULL, &given);
    call.self = give(&call, block->entity->root.type, planned.value);
    if (!stack_tf_failed(&call))
        stack__resource_apply(&call);
    return end(&call, block->test, instance);
}
