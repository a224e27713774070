/* What Terraform cannot set up or see. The rest is in tests/e2e/script. */
#include "os/child.h"
#include "unit.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static stack__child_request request;
static stack__child_result result;

static void set_up(void)
{
    static const char *const environment[] = {"PATH=/nonexistent::/usr/bin:/bin", NULL};
    request = (stack__child_request){.environment = environment,
                                     .directory = "/",
                                     .timeout_ms = 60000,
                                     .cancel_fd = -1,
                                     .stdout_limit = 1000,
                                     .stderr_kept = 100};
}

static void tear_down(void)
{
    stack__buffer_free(&result.out);
    stack__buffer_free(&result.err);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
}

static void run_shell(const char *script)
{
    const char *const arguments[] = {"sh", "-c", script, NULL};
    stack__child_request complete = request;
    complete.arguments = arguments;
    stack__child_run(&result, &complete);
}

static void assert_printed(const char *expected)
{
    ck_assert_int_eq(result.end, STACK__CHILD_EXITED);
    ck_assert_uint_eq(result.out.length, strlen(expected));
    ck_assert_mem_eq(result.out.data, expected, result.out.length);
}

START_TEST(only_the_standard_descriptors_are_inherited)
{
    ck_assert_int_eq(dup2(STDERR_FILENO, 7), 7);
    run_shell("ls /proc/$$/fd; readlink /proc/$$/fd/0; true");
    assert_printed("0\n1\n2\n/dev/null\n");
}
END_TEST

START_TEST(ignored_and_blocked_signals_are_not_inherited)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGPIPE, SIG_IGN);
    run_shell("kill -PIPE $$");
    ck_assert_int_eq(result.end, STACK__CHILD_SIGNALLED);
    ck_assert_int_eq(result.code, SIGPIPE);
}
END_TEST

START_TEST(the_callers_directory_stays)
{
    char before[4096], after[4096];
    ck_assert_ptr_nonnull(getcwd(before, sizeof before));
    run_shell("pwd");
    assert_printed("/\n");
    ck_assert_str_eq(getcwd(after, sizeof after), before);
}
END_TEST

START_TEST(stdout_may_reach_its_limit_but_not_pass_it)
{
    run_shell(_i ? "head -c 1001 /dev/zero" : "head -c 1000 /dev/zero");
    ck_assert_int_eq(result.end, _i ? STACK__CHILD_FLOODED : STACK__CHILD_EXITED);
}
END_TEST

START_TEST(the_end_of_stderr_is_kept)
{
    run_shell("seq 100000 >&2; exit 3");
    ck_assert_int_eq(result.code, 3);
    ck_assert_uint_ge(result.err.length, request.stderr_kept);
    ck_assert_mem_eq(result.err.data + result.err.length - 13, "99999\n100000\n", 13);
}
END_TEST

START_TEST(a_program_that_closes_its_pipes_is_still_waited_for)
{
    run_shell("exec >&- 2>&-; sleep 0.2; exit 4");
    ck_assert_int_eq(result.end, STACK__CHILD_EXITED);
    ck_assert_int_eq(result.code, 4);
}
END_TEST

START_TEST(a_suspended_program_is_woken_to_handle_sigterm)
{
    request.timeout_ms = 1000;
    run_shell("trap 'printf tidy >&2; exit 0' TERM; kill -STOP $$");
    ck_assert_int_eq(result.end, STACK__CHILD_TIMED_OUT);
    ck_assert_uint_eq(result.err.length, 4);
}
END_TEST

START_TEST(a_missing_program_is_not_started)
{
    static const char *const arguments[] = {"no-such-program", NULL};
    request.arguments = arguments;
    stack__child_run(&result, &request);
    ck_assert_int_eq(result.end, STACK__CHILD_NOT_STARTED);
    ck_assert_int_eq(result.code, ENOENT);
}
END_TEST

START_TEST(an_attended_program_stays_in_our_group_and_gets_its_input)
{
    request.attended = _i;
    request.input = "in ";
    run_shell("cat; [ $(ps -o pgid= -p $$) = $(ps -o pgid= -p $PPID) ] && printf shared");
    assert_printed(_i ? "in shared" : "in ");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("child");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, only_the_standard_descriptors_are_inherited);
    tcase_add_test(tests, ignored_and_blocked_signals_are_not_inherited);
    tcase_add_test(tests, the_callers_directory_stays);
    tcase_add_loop_test(tests, stdout_may_reach_its_limit_but_not_pass_it, 0, 2);
    tcase_add_test(tests, the_end_of_stderr_is_kept);
    tcase_add_test(tests, a_program_that_closes_its_pipes_is_still_waited_for);
    tcase_add_test(tests, a_suspended_program_is_woken_to_handle_sigterm);
    tcase_add_test(tests, a_missing_program_is_not_started);
    tcase_add_loop_test(tests, an_attended_program_stays_in_our_group_and_gets_its_input, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
