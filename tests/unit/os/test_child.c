/* What Terraform cannot set up or see. The rest is in tests/e2e/script. */
#include "child_fixture.h"
#include "support/system.h"
#include "util/base/text.h"
#include "util/os/clock.h"
#include "util/os/environment.h"
#include "util/os/file.h"
#include "util/os/folder.h"
#include "util/os/thread.h"
#include "util/os/wait.h"

#include <errno.h>
#include <string.h>

START_TEST(arguments_arrive_intact)
{
    const char *const *arguments =
        PUPPET("arguments", "", "a b", " ", "a\tb", "a\nb", "\"", "\"a b\"", "a\"\"b", "'a'", "\\",
               "a\\\\b", "a b\\", "a b\\\\", "\\\"", "a\\\\\" b", "%PATH%", "a&b|c>d^", "$HOME",
               "*", "日本", "é \xF0\x9F\x9A\x80", "");
    stack__buffer expected = {0};
    for (const char *const *each = arguments + 2; *each; each++)
        stack__buffer_format(&expected, "[%s]", *each);
    run(arguments);
    assert_printed(expected.data);
    stack__buffer_free(&expected);
}
END_TEST

START_TEST(the_environment_is_ours_or_the_one_given)
{
    test_set_variable("OURS", "é");
    run(PUPPET("variable", "OURS"));
    assert_printed("é");
    request.environment = (const char *const[]){"Z=last", "日本=é=日 \"本\"", "A=first", NULL};
    run(PUPPET("variable", "A", "variable", "日本", "variable", "Z", "variable", "OURS"));
    assert_printed("firsté=日 \"本\"lastunset");
    request.environment = (const char *const[]){NULL};
    run(PUPPET("variable", "OURS"));
    assert_printed("unset");
    test_set_variable("OURS", NULL);
}
END_TEST

START_TEST(the_directory_is_the_childs_alone)
{
    stack__buffer theirs = {0}, before = {0}, after = {0};
    request.directory = "日 本";
    ck_assert_int_eq(stack__dir_make(request.directory, 0700), 0);
    ck_assert_int_eq(stack__path_resolve(&theirs, request.directory), 0);
    ck_assert_int_eq(stack__path_resolve(&before, "."), 0);
    run(PUPPET("directory", "create", "mark"));
    assert_printed(theirs.data);
    ck_assert(stack__fs_exists("日 本/mark"));
    ck_assert_int_eq(stack__path_resolve(&after, "."), 0);
    ck_assert_str_eq(after.data, before.data);
    stack__buffer_free(&theirs);
    stack__buffer_free(&before);
    stack__buffer_free(&after);
}
END_TEST

START_TEST(input_arrives_as_it_is_and_then_ends)
{
    run(PUPPET("echo", "say", "end"));
    assert_printed("end");
    request.attended = _i;
    request.input = "é\n\r\n\x1A after";
    run(PUPPET("echo"));
    assert_printed(request.input);
}
END_TEST

START_TEST(stdout_may_reach_its_limit_but_not_pass_it)
{
    run(PUPPET("out", "1000"));
    assert_exited(0);
    ck_assert_uint_eq(result.out.length, 1000);
    run(PUPPET("out", "1001"));
    ck_assert_int_eq(result.end, STACK__CHILD_FLOODED);
    run(PUPPET("flood"));
    ck_assert_int_eq(result.end, STACK__CHILD_FLOODED);
    request.stdout_limit = 0;
    run(PUPPET("out", "300000"));
    assert_printed("");
}
END_TEST

START_TEST(the_end_of_stderr_is_kept)
{
    run(PUPPET("err", "600000", "warn", "99999\n100000\n", "exit", "3"));
    assert_exited(3);
    ck_assert_uint_ge(result.err.length, request.stderr_kept);
    ck_assert_uint_lt(result.err.length, 300000);
    ck_assert_mem_eq(result.err.data + result.err.length - 13, "99999\n100000\n", 13);
}
END_TEST

START_TEST(a_program_that_closes_its_pipes_is_still_waited_for)
{
    run(PUPPET("close", "sleep", "200", "exit", "4"));
    assert_exited(4);
}
END_TEST

START_TEST(what_is_missing_is_not_started)
{
    run((const char *const[]){"no-such-program", NULL});
    ck_assert_int_eq(result.end, STACK__CHILD_NOT_STARTED);
    ck_assert_int_eq(result.code, ENOENT);
    request.directory = "no-such-folder";
    run(PUPPET("say", "started"));
    ck_assert_int_eq(result.end, STACK__CHILD_NOT_STARTED);
    /* Windows has one code for any directory that it cannot use. */
    ck_assert(result.code == ENOENT || (test_on_windows && result.code == ENOTDIR));
}
END_TEST

START_TEST(a_bare_name_is_looked_for_in_the_childs_path)
{
    const char *name = stack__path_base(test_program);
    stack__buffer path = {0};
    stack__buffer_format(&path, "PATH=/nonexistent%s%.*s", stack__env_list_separator,
                         (int)(name - 1 - test_program), test_program);
    request.environment = (const char *const[]){path.data, NULL};
    run((const char *const[]){name, "say", "found", NULL});
    assert_printed("found");
    request.environment = (const char *const[]){"PATH=/nonexistent", NULL};
    run((const char *const[]){name, "say", "found", NULL});
    ck_assert_int_eq(result.end, STACK__CHILD_NOT_STARTED);
    stack__buffer_free(&path);
}
END_TEST

/* The grandchild holds a lock for as long as it lives, and says when it has taken it. */
static void run_family(void)
{
    run(PUPPET("spawn", "6", "lock", "alive", "create", "ready", "sleep", "100000", "sleep",
               "100000"));
}

static void assert_grandchild_ends(void)
{
    int fd, problem;
    int64_t deadline = stack__clock_now_ms() + TEST_PATIENCE_MS / 2;
    ck_assert(stack__fs_exists("ready"));
    while ((problem = stack__fs_try_lock(&fd, "alive", 0600)) && stack__clock_now_ms() < deadline)
        stack__wait_readable(-1, 10);
    ck_assert_int_eq(problem, 0);
    stack__fs_close(fd);
}

START_TEST(a_timeout_stops_a_grandchild_too)
{
    /* On a busy machine, the time may be up before there is a grandchild. */
    for (request.timeout_ms = 500; !stack__fs_exists("ready"); request.timeout_ms *= 2) {
        ck_assert_int_lt(request.timeout_ms, TEST_PATIENCE_MS);
        run_family();
        ck_assert_int_eq(result.end, STACK__CHILD_TIMED_OUT);
    }
    assert_grandchild_ends();
}
END_TEST

static bool await_ready(void)
{
    int64_t deadline = stack__clock_now_ms() + TEST_PATIENCE_MS / 2;
    while (!stack__fs_exists("ready") && stack__clock_now_ms() < deadline)
        stack__wait_readable(-1, 10);
    return stack__fs_exists("ready");
}

static void cancel_when_ready(void *cancel)
{
    await_ready();
    stack__event_raise(cancel);
}

START_TEST(cancelling_stops_a_grandchild_too)
{
    stack__event cancel;
    ck_assert(stack__event_open(&cancel));
    request.cancel_fd = cancel.fd;
    stack__thread *canceller = stack__thread_start(cancel_when_ready, &cancel, TEST_STACK_SIZE);
    ck_assert_ptr_nonnull(canceller);
    run_family();
    stack__thread_join(canceller);
    stack__event_close(&cancel);
    ck_assert_int_eq(result.end, STACK__CHILD_CANCELLED);
    assert_grandchild_ends();
}
END_TEST

START_TEST(a_program_hears_when_its_reader_goes_and_no_sooner)
{
    run(PUPPET("say", "a", "outlive", "1200"));
    assert_exited(1);
    /* The pipe is closed under what the child has left running. */
    run(PUPPET("spawn", "4", "outlive", "30000", "create", "ready"));
    assert_exited(0);
    ck_assert(await_ready());
}
END_TEST

typedef struct errand {
    char input[2];
    stack__thread *thread;
    stack__child_result result;
} errand;

static void run_errand(void *context)
{
    errand *self = context;
    stack__child_request own = request;
    own.arguments = PUPPET("echo");
    own.input = self->input;
    stack__child_run(&self->result, &own);
}

START_TEST(children_of_many_threads_keep_to_their_own_pipes)
{
    errand errands[8] = {0};
    for (size_t i = 0; i < STACK__COUNT(errands); i++) {
        errands[i].input[0] = STACK__DIGITS[i];
        errands[i].thread = stack__thread_start(run_errand, &errands[i], TEST_STACK_SIZE);
        ck_assert_ptr_nonnull(errands[i].thread);
    }
    for (size_t i = 0; i < STACK__COUNT(errands); i++)
        stack__thread_join(errands[i].thread);
    for (size_t i = 0; i < STACK__COUNT(errands); i++) {
        free_result();
        result = errands[i].result;
        assert_printed(errands[i].input);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("child");
    TCase *tests = case_with_child(suite);
    tcase_add_test(tests, arguments_arrive_intact);
    tcase_add_test(tests, the_environment_is_ours_or_the_one_given);
    tcase_add_test(tests, the_directory_is_the_childs_alone);
    tcase_add_loop_test(tests, input_arrives_as_it_is_and_then_ends, 0, 2);
    tcase_add_test(tests, stdout_may_reach_its_limit_but_not_pass_it);
    tcase_add_test(tests, the_end_of_stderr_is_kept);
    tcase_add_test(tests, a_program_that_closes_its_pipes_is_still_waited_for);
    tcase_add_test(tests, what_is_missing_is_not_started);
    tcase_add_test(tests, a_bare_name_is_looked_for_in_the_childs_path);
    tcase_add_test(tests, a_timeout_stops_a_grandchild_too);
    tcase_add_test(tests, cancelling_stops_a_grandchild_too);
    tcase_add_test(tests, a_program_hears_when_its_reader_goes_and_no_sooner);
    tcase_add_test(tests, children_of_many_threads_keep_to_their_own_pipes);
    return suite;
}
