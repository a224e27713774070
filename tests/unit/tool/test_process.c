#include "job_fixture.h"
#include "tool/release/process.h"

#define PROCESS(...)                                                                               \
    {                                                                                              \
        .arguments = (const char *[]){__VA_ARGS__, NULL}, .seconds = 100, .output_limit = 1 << 20, \
        .input = ""                                                                                \
    }

START_TEST(arguments_and_input_arrive_as_they_are)
{
    stack__process process =
        PROCESS("sh", "-c", "cat; printf %s \"$0\"; echo ' oops ' >&2; exit 3", "$(a) *");
    process.input = "in ";
    ck_assert(stack__process_run(&job, &process));
    ck_assert(!process.succeeded);
    ck_assert_str_eq(process.output.data, "in $(a) *");
    ck_assert_str_eq(process.errors, "oops");
}
END_TEST

START_TEST(both_streams_are_read_as_they_fill)
{
    stack__process process =
        PROCESS("sh", "-c", "head -c 300000 /dev/zero >&2; head -c 300000 /dev/zero");
    ck_assert(stack__process_run(&job, &process));
    ck_assert(process.succeeded);
    ck_assert_uint_eq(process.output.length, 300000);
}
END_TEST

START_TEST(a_program_that_hangs_is_ended)
{
    stack__process process = PROCESS("sleep", "1000");
    process.seconds = 1;
    ck_assert(!stack__process_run(&job, &process));
    ck_assert_str_eq(stack__job_error(&job), "sleep did not finish within 1 s");
}
END_TEST

START_TEST(a_program_that_prints_without_end_is_ended)
{
    stack__process process = PROCESS("yes");
    ck_assert(!stack__process_run(&job, &process));
    ck_assert_str_eq(stack__job_error(&job), "yes printed more than 1048576 bytes");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("process");
    TCase *tests = case_with_job(suite);
    tcase_add_test(tests, arguments_and_input_arrive_as_they_are);
    tcase_add_test(tests, both_streams_are_read_as_they_fill);
    tcase_add_test(tests, a_program_that_hangs_is_ended);
    tcase_add_test(tests, a_program_that_prints_without_end_is_ended);
    return suite;
}
