/* The test library plays Terraform's part. What returns false or NULL here has added an error to
 * the test's messages, or run out of memory. */
#ifndef STACK_PLUGIN_TESTING_TESTING_H
#define STACK_PLUGIN_TESTING_TESTING_H

#include "plugin/engine/call.h"

#include <stack/plugin_test.h>

/* Owns the values of one step. */
typedef struct stack__test_scope {
    stack__scope scope;
    stack_tf_test *test;
} stack__test_scope;

struct stack_tf_test {
    stack__model model;
    bool model_is_sound;
    stack__buffer settings;  /* The provider block's JSON. */
    stack__session *session; /* The running provider, during a step. */
    struct stack__test_entry *entries;

    /* They take turns, so that one step's values can be the next step's arguments. */
    stack__test_scope scopes[2];
    stack__scope *scope;
    const stack_tf_value *planned;
    stack__buffer messages;
    bool misread;
};

/* What Terraform holds of one object. A NULL value is no object. */
typedef struct stack__test_instance {
    const stack_tf_value *value, *identity;
    stack__text private_data;
    bool tainted;
} stack__test_instance;

/* A resource, data source or function call in the test's module. */
typedef struct stack__test_block {
    stack_tf_test *test;
    const char *address;
    const stack__entity *entity;
    /* As a plan sees it, and as the apply does. NULL once it is taken out of the module. */
    const stack_tf_value *config, *final_config;
    const char *ignored; /* As given to stack_tf_test_import_ignoring, or NULL. */
} stack__test_block;

/* ---- messages.c ---- */

bool stack__test_fail(stack_tf_test *test, const char *summary, const char *format, ...)
    STACK__PRINTF(3, 4);
/* Adds the call's diagnostics, and says whether it succeeded. */
bool stack__test_collect_diagnostics(stack_tf_test *test, stack_tf_call *call);
/* A value's path in backquotes, and the value itself unless it may be secret. The second takes a
 * part of one of the block's objects, or NULL. */
const char *stack__test_path(stack_tf_test *test, const stack_tf_value *value);
const char *stack__test_show(const stack__test_block *block, const stack_tf_value *value);

/* ---- transfer.c ---- */

/* The bytes belong to the value's scope. No value is no bytes. */
stack__text stack__test_pack(const stack_tf_value *value);
/* NULL for no bytes and for a null value, too. */
stack_tf_value *stack__test_unpack(stack__scope *scope, const stack__type *type, stack__text bytes);
/* Changes a value as Terraform does to all that it reads. The second is for a result of the engine,
 * which it copies to `scope`; that is NULL for null. */
void stack__test_normalise(stack__arena *arena, stack_tf_value *value);
const stack_tf_value *stack__test_take(stack__scope *scope, const stack__type *type,
                                       stack_tf_value *result);

/* ---- config.c ---- */

/* With `final`, a value that is known after apply is known. */
const stack_tf_value *stack__test_read_config(stack_tf_test *test, const stack__attribute *root,
                                              const char *json, bool final);

/* A function's arguments as one object, by the names of its parameters. */
const stack_tf_value *stack__test_read_arguments(stack_tf_test *test, const stack__entity *function,
                                                 const char *json);

/* ---- ignored.c ---- */

/* Whether each of the block's `ignored` names an attribute. */
bool stack__test_check_ignored(const stack__test_block *block);
/* A copy of `prior` in which those attributes are as the configuration has them. */
const stack_tf_value *stack__test_excuse(const stack__test_block *block,
                                         const stack_tf_value *prior);

/* ---- state.c ---- */

stack__test_instance stack__test_load(const stack__test_block *block);
bool stack__test_store(const stack__test_block *block, stack__test_instance instance);
void stack__test_forget_all(stack_tf_test *test);

/* ---- calls.c: one request each, but for the first two ---- */

typedef enum stack__test_phase {
    STACK__TEST_VALIDATING, /* The provider is not configured. */
    STACK__TEST_PLANNING,
    STACK__TEST_APPLYING
} stack__test_phase;

bool stack__test_restart(stack_tf_test *test, stack__test_phase phase);
void stack__test_stop(stack_tf_test *test);

bool stack__test_call_validate(const stack__test_block *block, const stack_tf_value *config);
bool stack__test_call_read_data(const stack__test_block *block, stack__test_instance *result);
/* Does nothing if there is no object. */
bool stack__test_call_read(const stack__test_block *block, stack__test_instance *instance);
bool stack__test_call_import(const stack__test_block *block, const char *id,
                             stack__test_instance *instance);
bool stack__test_call_upgrade(const stack__test_block *block, unsigned version, const char *stored,
                              stack__test_instance *result);
/* With the block's `config` as the arguments. A null result is a value too. */
const stack_tf_value *stack__test_call_function(const stack__test_block *block);
/* These turn `instance` from the prior object into the planned one, and into the new one. */
bool stack__test_call_plan(const stack__test_block *block, const stack_tf_value *config,
                           stack__test_instance *instance, bool *replaces);
bool stack__test_call_apply(const stack__test_block *block, stack__test_instance planned,
                            stack__test_instance *instance);

/* ---- checks.c ---- */

typedef struct stack__test_mismatch {
    const stack_tf_value *before, *after; /* Both are NULL if there is none. */
} stack__test_mismatch;

/* The first place where `after` is not what `before` may turn out to be. */
stack__test_mismatch stack__test_difference(stack__arena *arena, const stack_tf_value *before,
                                            const stack_tf_value *after);
/* Whether a plan keeps to the configuration. */
bool stack__test_check_plan(const stack__test_block *block, const stack_tf_value *prior,
                            const stack_tf_value *config, const stack_tf_value *planned);

/* ---- change.c ---- */

stack_tf_test_outcome stack__test_plan(const stack__test_block *block);
stack_tf_test_outcome stack__test_apply(const stack__test_block *block);
bool stack__test_expect_empty_plan(const stack__test_block *block);

#endif
