/* Tokens from FIFOs, and signal masks, which Windows lacks. */
#include "fixture.h"
#include "job.h"
#include "util/os/wait.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

START_TEST(a_pipe_is_read_once_and_not_waited_for_forever)
{
    server_on(plane, (reply){.when = "/config", .body = CONFIG});
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    stack_client_set_api_token(client, NULL);
    stack_client_set_api_token_file(client, format("/dev/fd/%d", ends[0]));
    stack_client_set_timeout_ms(client, 20);
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("api_token_file", "timed out");

    stack_client_set_timeout_ms(client, 600 * 1000);
    stack_request_set_deadline_ms(request, 20);
    ck_assert_int_eq(fetch(), STACK_ERROR_TIMEOUT);
    assert_error("deadline_ms", "while api_token_file was being read");

    stack_request_set_deadline_ms(request, INT64_MAX);
    ck_assert_int_eq(write(ends[1], "piped\n", 6), 6);
    close(ends[1]);
    assert_fetches_with("piped");
    assert_fetches_with("piped");
    close(ends[0]);
}
END_TEST

START_TEST(a_call_is_cancelled_while_another_waits_on_a_token_pipe)
{
    server_on(plane, (reply){.when = "Bearer piped", .body = CONFIG});
    const char *path = temporary_file("");
    ck_assert(unlink(path) == 0 && mkfifo(path, 0600) == 0);
    stack_client_set_api_token(client, NULL);
    stack_client_set_api_token_file(client, path);
    stack_client_set_timeout_ms(client, 3600 * 1000);
    job reader, waiter, heir;
    job_start(&reader, "inl1", false);
    int writer = open(path, O_WRONLY); /* Returns once the reader has opened it. */
    job_start(&waiter, "inl1", false);
    job_start(&heir, "inl1", false);
    stack__wait_readable(-1, 100);
    assert_cancels(&waiter);
    ck_assert_int_eq(write(writer, "piped\n", 6), 6);
    close(writer);
    ck_assert_int_eq(job_finish(&reader), STACK_OK);
    ck_assert_int_eq(job_finish(&heir), STACK_OK);
}
END_TEST

START_TEST(the_signal_mask_is_left_as_it_was)
{
    server_on(plane, (reply){.body = CONFIG});
    ck_assert_int_eq(fetch(), STACK_OK);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    ck_assert(!sigismember(&blocked, SIGPIPE));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("posix");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, a_pipe_is_read_once_and_not_waited_for_forever);
    tcase_add_test(tests, a_call_is_cancelled_while_another_waits_on_a_token_pipe);
    tcase_add_test(tests, the_signal_mask_is_left_as_it_was);
    return suite;
}
