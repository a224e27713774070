/* Values for tests, in one scope that records what is reported to it. */
#ifndef TESTS_TREES_H
#define TESTS_TREES_H

#include "plugin/value/codec.h"
#include "unit.h"

extern stack__scope test_scope;

/* A Check fixture. */
void trees_setup(void);
void trees_teardown(void);

/* "PATH REASON" of the latest report, which it forgets; "" if there was none. */
const char *take_report(void);

stack_tf_value *null_of(const char *type);
stack_tf_value *tree_of(const char *type, const char *json);

/* A suite of one case with that fixture. */
Suite *trees_suite(const char *name, const TTest *const *tests, size_t count);

#endif
