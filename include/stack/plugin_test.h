/* libstack-plugin-test: test a provider's handlers without Terraform.
 *
 * A test stands for one Terraform folder: a provider block and a state. Each step calls the
 * handlers as a Terraform command would, on the caller's thread, and checks what they return as
 * Terraform does. Its pkg-config flags bring in libstack-plugin too.
 *
 * Addresses   "TYPE" or "TYPE.NAME" is a resource, and "data.TYPE" or "data.TYPE.NAME" is a data
 *             source. Each address has its own state.
 * JSON        A configuration is an object of arguments and blocks. In place of any of its values,
 *             {"(known after apply)": VALUE} is unknown in a plan and VALUE in the apply.
 * Restarts    As under Terraform, the provider is configured anew for each plan and each apply,
 *             and its data is released after it.
 * Memory      Values belong to the test and last until the end of the next step. Misreading one,
 *             such as by a misspelt name, adds a message and fails the next step.
 * Threads     One thread at a time may use a test. Every function accepts a NULL test, and
 *             fails. */
#ifndef STACK_PLUGIN_TEST_H
#define STACK_PLUGIN_TEST_H

#include <stack/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Tests ---- */

/* A provider, its settings and its state. */
typedef struct stack_tf_test stack_tf_test;

/* A test with an empty provider block and no state; NULL if memory runs out. The declarations must
 * outlast it. If they have mistakes, every step fails and names them. */
stack_tf_test *stack_tf_test_new(const stack_tf_provider *provider);
/* Forgets the state, and destroys none of its objects. */
void stack_tf_test_free(stack_tf_test *test);

/* ---- Steps ---- */

/* What a plan or an apply comes to. */
typedef enum stack_tf_test_outcome {
    STACK_TF_TEST_FAILED = 0,
    STACK_TF_TEST_NO_CHANGE = 1,
    STACK_TF_TEST_CREATE = 2,
    STACK_TF_TEST_UPDATE = 3,
    STACK_TF_TEST_REPLACE = 4,
    STACK_TF_TEST_DESTROY = 5
} stack_tf_test_outcome;

/* Sets the provider block for the steps that follow, and says whether it passes validation and
 * `configure`. */
bool stack_tf_test_configure(stack_tf_test *test, const char *config);
/* Validates a resource's or data source's configuration, with no provider data. */
bool stack_tf_test_validate(stack_tf_test *test, const char *address, const char *config);
/* Validates, refreshes and plans a resource, and stores nothing. A NULL `config` plans to destroy
 * it. */
stack_tf_test_outcome stack_tf_test_plan(stack_tf_test *test, const char *address,
                                         const char *config);
/* Plans, applies the plan and stores the result. Then it plans again, and fails unless that plan is
 * empty. A NULL `config` destroys the resource. */
stack_tf_test_outcome stack_tf_test_apply(stack_tf_test *test, const char *address,
                                          const char *config);
/* Reads a data source from `config`, or refreshes a resource, for which `config` is NULL. It stores
 * the result. */
bool stack_tf_test_read(stack_tf_test *test, const char *address, const char *config);
/* Imports an object to an address that has no state, by `id` or else by `identity`, which is a JSON
 * object. Unless `config` is NULL, it then fails if the plan for that is not empty. */
bool stack_tf_test_import(stack_tf_test *test, const char *address, const char *id,
                          const char *identity, const char *config);
/* Imports in the same way, but plans as if the import had found the configured values of the
 * `ignored` attributes, such as a password that the API never returns. Spaces separate their names,
 * and "user.password" is one in each nested object, unless those form a set. */
bool stack_tf_test_import_ignoring(stack_tf_test *test, const char *address, const char *id,
                                   const char *identity, const char *config, const char *ignored);
/* Gives a resource the state that a release with schema `version` stored, and upgrades it. `stored`
 * is the JSON of its `attributes` in a state file. Unless `config` is NULL, it then fails if the
 * plan for that is not empty. */
bool stack_tf_test_upgrade(stack_tf_test *test, const char *address, unsigned version,
                           const char *stored, const char *config);
/* Calls a provider function with `arguments`, which is a JSON array. Returns its result, or NULL if
 * it fails. */
const stack_tf_value *stack_tf_test_call(stack_tf_test *test, const char *function,
                                         const char *arguments);

/* ---- Results ---- */

/* The errors and warnings of the latest step, each starting a line with "Error: " or "Warning: ";
 * "" if there are none. The text lasts until the test is next used. */
const char *stack_tf_test_messages(const stack_tf_test *test);
/* The stored object, for stack_tf_get and its like; NULL if there is none. */
const stack_tf_value *stack_tf_test_state(stack_tf_test *test, const char *address);
/* The object that the latest step planned, as a user would have seen it before the apply; NULL if
 * it planned none. */
const stack_tf_value *stack_tf_test_planned(const stack_tf_test *test);

#ifdef __cplusplus
}
#endif

#endif
