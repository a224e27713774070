#include "job_fixture.h"
#include "stackctl/common/process.h"
#include "support/puppet.h"

#define PROCESS(...)                                                                           \
    {                                                                                          \
        .arguments = PUPPET(__VA_ARGS__), .seconds = 100, .output_limit = 1 << 20, .input = "" \
    }

static void assert_failure(const char *reason)
{
    const char *message = job_error(&job);
    ck_assert_msg(stack__text_has_prefix(message, test_program), "%s", message);
    ck_assert_str_eq(message + strlen(test_program), reason);
}

START_TEST(arguments_and_input_arrive_as_they_are)
{
    process_call process = PROCESS("echo", "say", "$(a) *", "warn", " oops \n", "exit", "3");
    process.input = "in ";
    ck_assert(process_run(&job, &process));
    ck_assert(!process.succeeded);
    ck_assert_str_eq(process.output.data, "in $(a) *");
    ck_assert_str_eq(process.errors, "oops");
}
END_TEST

START_TEST(both_streams_are_read_as_they_fill)
{
    process_call process = PROCESS("err", "300000", "out", "300000");
    ck_assert(process_run(&job, &process));
    ck_assert(process.succeeded);
    ck_assert_uint_eq(process.output.length, 300000);
}
END_TEST

START_TEST(a_program_that_hangs_is_ended)
{
    process_call process = PROCESS("sleep", "1000000");
    process.seconds = 1;
    ck_assert(!process_run(&job, &process));
    assert_failure(" did not finish within 1 s");
}
END_TEST

START_TEST(a_program_that_prints_without_end_is_ended)
{
    process_call process = PROCESS("flood");
    ck_assert(!process_run(&job, &process));
    assert_failure(" printed more than 1048576 bytes");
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
