/* Descriptors, signals and process groups. */
#include "unit.h"
#include "util/os/child.h"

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

START_TEST(the_root_can_be_the_directory)
{
    run_shell("pwd");
    assert_printed("/\n");
}
END_TEST

START_TEST(a_stopped_program_leaves_no_zombie)
{
    run_shell("yes");
    ck_assert_int_eq(result.end, STACK__CHILD_FLOODED);
}
END_TEST

START_TEST(only_the_standard_descriptors_are_inherited)
{
    ck_assert_int_eq(dup2(STDERR_FILENO, 7), 7);
    run_shell("ls /proc/$$/fd; readlink /proc/$$/fd/0; true");
    assert_printed("0\n1\n2\n/dev/null\n");
}
END_TEST

START_TEST(a_process_without_stdin_still_starts_programs)
{
    int saved = dup(STDIN_FILENO);
    close(STDIN_FILENO);
    request.input = "in";
    run_shell("cat");
    ck_assert(dup2(saved, STDIN_FILENO) == STDIN_FILENO && close(saved) == 0);
    assert_printed("in");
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

START_TEST(a_suspended_program_is_woken_to_handle_sigterm)
{
    request.timeout_ms = 1000;
    run_shell("trap 'printf tidy >&2; exit 0' TERM; kill -STOP $$");
    ck_assert_int_eq(result.end, STACK__CHILD_TIMED_OUT);
    ck_assert_uint_eq(result.err.length, 4);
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
    tcase_add_test(tests, the_root_can_be_the_directory);
    tcase_add_test(tests, a_stopped_program_leaves_no_zombie);
    tcase_add_test(tests, only_the_standard_descriptors_are_inherited);
    tcase_add_test(tests, a_process_without_stdin_still_starts_programs);
    tcase_add_test(tests, ignored_and_blocked_signals_are_not_inherited);
    tcase_add_test(tests, a_suspended_program_is_woken_to_handle_sigterm);
    tcase_add_loop_test(tests, an_attended_program_stays_in_our_group_and_gets_its_input, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
