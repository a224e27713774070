/* Runs the handlers on a real database, without Terraform. */
#include "provider.h"

#include <check.h>
#include <stack/plugin_test.h>
#include <stdio.h>
#include <string.h>

#define NOTES(columns) "{\"name\": \"notes\", \"column\": [" columns "]}"
#define KEY "{\"name\": \"key\"}"
#define BODY "{\"name\": \"body\"}"
#define EXPECT(condition) \
    ck_assert_msg(condition, "%s\n%s", #condition, stack_tf_test_messages(test))

static stack_tf_test *test;

static void start(void)
{
    remove("test.db");
    test = stack_tf_test_new(&provider);
    EXPECT(stack_tf_test_configure(test, "{\"path\": \"test.db\"}"));
    EXPECT(stack_tf_test_apply(test, "sqlite_table", NOTES(KEY ", " BODY)) == STACK_TF_TEST_CREATE);
}

static void end(void)
{
    stack_tf_test_free(test);
}

START_TEST(only_a_new_last_column_keeps_the_table)
{
    const char *longer = NOTES(KEY ", " BODY ", {\"name\": \"author\"}");
    EXPECT(stack_tf_test_plan(test, "sqlite_table", longer) == STACK_TF_TEST_UPDATE);
    EXPECT(stack_tf_length(stack_tf_test_planned(test), "column") == 3);
    EXPECT(stack_tf_test_plan(test, "sqlite_table", NOTES(BODY ", " KEY)) == STACK_TF_TEST_REPLACE);
    EXPECT(strstr(stack_tf_test_messages(test), "rows will be lost") != NULL);
}
END_TEST

START_TEST(a_query_sees_a_document)
{
    EXPECT(stack_tf_test_apply(test, "sqlite_document",
                               "{\"table\": \"notes\", \"key\": \"a\", \"body\": \"[ 4, 2 ]\"}"));
    EXPECT(stack_tf_test_read(test, "data.sqlite_query",
                              "{\"sql\": \"SELECT body ->> 1 AS last FROM notes\"}"));
    const stack_tf_value *query = stack_tf_test_state(test, "data.sqlite_query");
    EXPECT(stack_tf_int(stack_tf_at(stack_tf_get(query, "rows"), 0), "last") == 2);
}
END_TEST

int main(void)
{
    TCase *cases = tcase_create("handlers");
    tcase_add_checked_fixture(cases, start, end);
    tcase_add_test(cases, only_a_new_last_column_keeps_the_table);
    tcase_add_test(cases, a_query_sees_a_document);

    Suite *suite = suite_create("sqlite");
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
