#include "trees.h"

stack__scope test_scope;
static const char *report;

static void record(stack__scope *scope, const stack_tf_value *at, const char *reason)
{
    report =
        stack__arena_format(&scope->arena, "%s %s", stack__value_path(&scope->arena, at), reason);
}

void trees_setup(void)
{
    test_scope = (stack__scope){.misused = record, .invalid = record};
    report = "";
}

void trees_teardown(void)
{
    stack__arena_free(&test_scope.arena);
}

const char *take_report(void)
{
    const char *latest = report;
    report = "";
    return latest;
}

stack_tf_value *null_of(const char *type)
{
    const stack__type *parsed = stack__type_parse(&test_scope.arena, type);
    ck_assert_msg(parsed, "bad type %s", type);
    return stack__value_new(&test_scope, parsed);
}

stack_tf_value *tree_of(const char *type, const char *json)
{
    stack_tf_value *value = null_of(type);
    stack_tf_set_json(value, NULL, json);
    ck_assert_str_eq(report, "");
    return value;
}

Suite *trees_suite(const char *name, const TTest *const *tests, size_t count)
{
    Suite *suite = suite_create(name);
    TCase *all = tcase_create(name);
    tcase_add_checked_fixture(all, trees_setup, trees_teardown);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(all, tests[i]);
    suite_add_tcase(suite, all);
    return suite;
}
