#include "unit.h"
#include "util/os/thread.h"

static void do_nothing(void *context)
{
    (void)context;
}

START_TEST(a_thread_whose_stack_cannot_be_mapped_is_null)
{
    ck_assert_ptr_null(stack__thread_start(do_nothing, NULL, SIZE_MAX / 4));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("thread");
    TCase *tests = tcase_create("thread");
    tcase_add_test(tests, a_thread_whose_stack_cannot_be_mapped_is_null);
    suite_add_tcase(suite, tests);
    return suite;
}
