/* The public functions: what each step starts and ends with. */
#include "plugin/testing/testing.h"

#include <stdlib.h>
#include <string.h>

#define STEP_MEMORY_LIMIT ((size_t)1 << 30)

static const char misuse[] = "Mistake in the test";
static const char out_of_memory[] =
    "Error: Out of memory: The step ran out of memory, or reached its limit of 1 GiB.\n";

static void report_misread(stack__scope *scope, const stack_tf_value *at, const char *reason)
{
    stack_tf_test *test = ((stack__test_scope *)scope)->test;
    stack__test_fail(test, misuse, "%s %s.", stack__test_path(test, at), reason);
    test->misread = true;
}

stack_tf_test *stack_tf_test_new(const stack_tf_provider *provider)
{
    stack_tf_test *test = calloc(1, sizeof *test);
    if (!test)
        return NULL;
    for (size_t i = 0; i < STACK__COUNT(test->scopes); i++)
        test->scopes[i] = (stack__test_scope){.scope = {.arena.limit = STEP_MEMORY_LIMIT,
                                                        .misused = report_misread,
                                                        .invalid = report_misread},
                                              .test = test};
    test->scope = &test->scopes[0].scope;
    test->model_is_sound = stack__model_build(&test->model, provider);
    if (stack__buffer_string(&test->settings, "{}") &&
        (test->model_is_sound || test->model.mistakes.length))
        return test;
    stack_tf_test_free(test);
    return NULL;
}

void stack_tf_test_free(stack_tf_test *test)
{
    if (!test)
        return;
    stack__test_forget_all(test);
    for (size_t i = 0; i < STACK__COUNT(test->scopes); i++)
        stack__arena_free(&test->scopes[i].scope.arena);
    stack__buffer_free(&test->messages);
    stack__buffer_free(&test->settings);
    stack__model_free(&test->model);
    free(test);
}

static stack__scope *other_scope(stack_tf_test *test)
{
    return &test->scopes[test->scope == &test->scopes[0].scope].scope;
}

static bool check_model(stack_tf_test *test)
{
    const stack__buffer *mistakes = &test->model.mistakes;
    if (!test->model_is_sound)
        return stack__test_fail(test, "The provider cannot start", "%.*s",
                                (int)mistakes->length - 1, mistakes->data);
    return true;
}

static bool begin(stack_tf_test *test)
{
    if (!test)
        return false;
    bool misread = test->misread;
    test->scope = other_scope(test);
    test->planned = NULL;
    test->misread = false;
    if (!misread)
        stack__buffer_free(&test->messages);
    return !misread && check_model(test);
}

static bool finish(stack_tf_test *test, bool succeeded)
{
    if (!test)
        return false;
    stack__test_stop(test);
    stack__arena_free(&other_scope(test)->arena);
    test->messages.failed |= test->scope->arena.failed;
    return succeeded && !test->messages.failed;
}

static bool find_block(stack__test_block *block, stack_tf_test *test, const char *address)
{
    *block = (stack__test_block){.test = test, .address = address ? address : ""};
    const char *type = block->address;
    stack__entity_kind kind = STACK__RESOURCE;
    if (stack__text_has_prefix(type, "data.")) {
        kind = STACK__DATA_SOURCE;
        type += strlen("data.");
    }
    type = stack__arena_copy(&test->scope->arena, type, strcspn(type, "."));
    block->entity = type ? stack__model_find(&test->model, kind, type) : NULL;
    if (type && !block->entity)
        stack__test_fail(test, misuse,
                         "The provider has no %s named \"%s\". An address is TYPE[.NAME] for a "
                         "resource, or data.TYPE[.NAME].",
                         stack__entity_kind_name(kind), type);
    return block->entity != NULL;
}

static bool read_config(stack__test_block *block, const char *json)
{
    const stack__attribute *root = &block->entity->root;
    block->config = stack__test_read_config(block->test, root, json, false);
    if (block->config)
        block->final_config = stack__test_read_config(block->test, root, json, true);
    return block->final_config != NULL;
}

static bool find_resource(stack__test_block *block, stack_tf_test *test, const char *address,
                          const char *json)
{
    if (!find_block(block, test, address))
        return false;
    if (block->entity->kind != STACK__RESOURCE)
        return stack__test_fail(test, misuse, "%s is a data source; use stack_tf_test_read.",
                                address);
    return !json || read_config(block, json);
}

static bool configure(stack_tf_test *test, const char *config)
{
    stack__buffer settings = {0};
    if (!stack__buffer_string(&settings, config ? config : "null")) {
        test->scope->arena.failed = true;
        return false;
    }
    stack__buffer_free(&test->settings);
    test->settings = settings;
    return stack__test_restart(test, STACK__TEST_APPLYING);
}

bool stack_tf_test_configure(stack_tf_test *test, const char *config)
{
    return finish(test, begin(test) && configure(test, config));
}

static bool validate(stack__test_block *block, const char *config)
{
    if (!read_config(block, config))
        return false;
    if (!stack__test_restart(block->test, STACK__TEST_VALIDATING))
        return false;
    return stack__test_call_validate(block, block->config);
}

bool stack_tf_test_validate(stack_tf_test *test, const char *address, const char *config)
{
    stack__test_block block;
    return finish(test,
                  begin(test) && find_block(&block, test, address) && validate(&block, config));
}

static stack_tf_test_outcome run_change(stack_tf_test *test, const char *address,
                                        const char *config,
                                        stack_tf_test_outcome (*run)(const stack__test_block *))
{
    stack__test_block block;
    stack_tf_test_outcome outcome = STACK_TF_TEST_FAILED;
    if (begin(test) && find_resource(&block, test, address, config))
        outcome = run(&block);
    return finish(test, outcome) ? outcome : STACK_TF_TEST_FAILED;
}

stack_tf_test_outcome stack_tf_test_plan(stack_tf_test *test, const char *address,
                                         const char *config)
{
    return run_change(test, address, config, stack__test_plan);
}

stack_tf_test_outcome stack_tf_test_apply(stack_tf_test *test, const char *address,
                                          const char *config)
{
    return run_change(test, address, config, stack__test_apply);
}

static bool read_data(stack__test_block *block, const char *config)
{
    stack__test_instance result = {0};
    if (!validate(block, config))
        return false;
    if (!stack__test_restart(block->test, STACK__TEST_APPLYING))
        return false;
    if (!stack__test_call_validate(block, block->final_config))
        return false;
    if (!stack__test_call_read_data(block, &result))
        return false;
    return stack__test_store(block, result);
}

static bool refresh(const stack__test_block *block, const char *config)
{
    stack__test_instance instance = stack__test_load(block);
    if (config)
        return stack__test_fail(block->test, misuse,
                                "A refresh takes no configuration; pass NULL. A data source's "
                                "address starts with \"data.\".");
    if (!instance.value)
        return stack__test_fail(block->test, misuse,
                                "%s has no state to refresh; apply or import it first.",
                                block->address);
    if (!stack__test_restart(block->test, STACK__TEST_APPLYING))
        return false;
    if (!stack__test_call_read(block, &instance))
        return false;
    return stack__test_store(block, instance);
}

bool stack_tf_test_read(stack_tf_test *test, const char *address, const char *config)
{
    stack__test_block block;
    return finish(test, begin(test) && find_block(&block, test, address) &&
                            (block.entity->kind == STACK__RESOURCE ? refresh(&block, config)
                                                                   : read_data(&block, config)));
}

static const stack_tf_value *read_identity(const stack__test_block *block, const char *json)
{
    const stack__attribute plain = {.type = block->entity->identity};
    if (plain.type)
        return stack__test_read_config(block->test, &plain, json, true);
    stack__test_fail(block->test, misuse, "%s has no identity; import it by id.",
                     block->entity->name);
    return NULL;
}

static bool import(stack__test_block *block, const char *id, const char *identity,
                   const char *ignored)
{
    stack_tf_test *test = block->test;
    stack__test_instance instance = {0};
    block->ignored = ignored;
    if (!stack__test_check_ignored(block))
        return false;
    if (!id == !identity)
        return stack__test_fail(test, misuse, "An import takes either an id or an identity.");
    if (stack__test_load(block).value)
        return stack__test_fail(test, "Resource already managed by Terraform",
                                "%s has state. Import to another name, such as %s.imported.",
                                block->address, block->entity->name);
    if (identity && !(instance.identity = read_identity(block, identity)))
        return false;
    if (!stack__test_restart(test, STACK__TEST_APPLYING))
        return false;
    if (!stack__test_call_import(block, id, &instance))
        return false;
    if (!stack__test_call_read(block, &instance))
        return false;
    if (!instance.value)
        return stack__test_fail(test, "Cannot import non-existent remote object",
                                "The provider finds no object for %s.", block->address);
    if (!stack__test_store(block, instance))
        return false;
    return !block->config || stack__test_expect_empty_plan(block);
}

bool stack_tf_test_import(stack_tf_test *test, const char *address, const char *id,
                          const char *identity, const char *config)
{
    return stack_tf_test_import_ignoring(test, address, id, identity, config, NULL);
}

bool stack_tf_test_import_ignoring(stack_tf_test *test, const char *address, const char *id,
                                   const char *identity, const char *config, const char *ignored)
{
    stack__test_block block;
    return finish(test, begin(test) && find_resource(&block, test, address, config) &&
                            import(&block, id, identity, ignored));
}

static bool upgrade(const stack__test_block *block, unsigned version, const char *stored)
{
    stack__test_instance instance = {0};
    if (stack__text_is_blank(stored))
        return stack__test_fail(block->test, misuse,
                                "An upgrade takes the stored attributes, as a JSON object.");
    if (!stack__test_restart(block->test, STACK__TEST_APPLYING))
        return false;
    if (!stack__test_call_upgrade(block, version, stored, &instance))
        return false;
    if (!stack__test_store(block, instance))
        return false;
    return !block->config || stack__test_expect_empty_plan(block);
}

bool stack_tf_test_upgrade(stack_tf_test *test, const char *address, unsigned version,
                           const char *stored, const char *config)
{
    stack__test_block block;
    return finish(test, begin(test) && find_resource(&block, test, address, config) &&
                            upgrade(&block, version, stored));
}

static const stack_tf_value *call_function(stack_tf_test *test, const char *name,
                                           const char *arguments)
{
    stack__test_block block = {.test = test,
                               .entity = stack__model_find(&test->model, STACK__FUNCTION, name)};
    if (!block.entity) {
        stack__test_fail(test, misuse,
                         "The provider has no function named \"%s\". Give the name without "
                         "\"provider::TYPE::\".",
                         name);
        return NULL;
    }
    block.config = stack__test_read_arguments(test, block.entity, arguments);
    if (!block.config || !stack__test_restart(test, STACK__TEST_VALIDATING))
        return NULL;
    return stack__test_call_function(&block);
}

const stack_tf_value *stack_tf_test_call(stack_tf_test *test, const char *function,
                                         const char *arguments)
{
    const stack_tf_value *result =
        begin(test) ? call_function(test, function ? function : "", arguments) : NULL;
    return finish(test, result != NULL) ? result : NULL;
}

const char *stack_tf_test_messages(const stack_tf_test *test)
{
    return !test || test->messages.failed ? out_of_memory : stack__buffer_text(&test->messages);
}

const stack_tf_value *stack_tf_test_state(stack_tf_test *test, const char *address)
{
    if (!test)
        return NULL;
    stack__test_block block;
    bool found = check_model(test) && find_block(&block, test, address);
    const stack_tf_value *value = found ? stack__test_load(&block).value : NULL;
    test->messages.failed |= test->scope->arena.failed;
    test->misread |= !found || test->scope->arena.failed;
    return value;
}

const stack_tf_value *stack_tf_test_planned(const stack_tf_test *test)
{
    return test ? test->planned : NULL;
}
