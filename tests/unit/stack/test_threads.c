/* Many threads on one client, and cancellation. The waits that must be ended are so long that a
 * busy machine cannot be mistaken for one. */
#include "fixture.h"
#include "os/clock.h"
#include "os/wait.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MANY = 50
};

typedef struct job {
    pthread_t thread;
    const char *install_id;
    int cancel[2];
    bool reports;
    stack_status status;
} job;

static void *work(void *context)
{
    job *self = context;
    stack_request *own = stack_request_new(client);
    stack_request_set_install_id(own, self->install_id);
    stack_request_set_cancel_fd(own, self->cancel[0]);
    stack_config *read = NULL;
    self->status = stack_fetch_config(&read, own, NULL);
    if (self->status == STACK_OK && strcmp(stack_config_string(read, "runner_id"), "run1") != 0)
        self->status = STACK_ERROR_BAD_RESPONSE;
    if (self->status == STACK_OK && self->reports)
        self->status = stack_phone_home(own, STACK_REPORT_UPDATE, NULL);
    stack_config_free(read);
    stack_request_free(own);
    return NULL;
}

static void start(job *self, const char *install_id, bool reports)
{
    *self = (job){.install_id = install_id, .reports = reports};
    ck_assert_int_eq(pipe(self->cancel), 0);
    ck_assert_int_eq(pthread_create(&self->thread, NULL, work, self), 0);
}

static stack_status finish(job *self)
{
    pthread_join(self->thread, NULL);
    close(self->cancel[0]);
    close(self->cancel[1]);
    return self->status;
}

static void assert_cancels(job *self)
{
    ck_assert_int_eq(write(self->cancel[1], "", 1), 1);
    ck_assert_int_eq(finish(self), STACK_ERROR_CANCELLED);
}

static void assert_all_end_with(stack_status status)
{
    job jobs[MANY];
    for (int i = 0; i < MANY; i++)
        start(&jobs[i], "inl1", true);
    for (int i = 0; i < MANY; i++)
        ck_assert_int_eq(finish(&jobs[i]), status);
}

START_TEST(fifty_calls_overlap_and_share_one_exchange)
{
    server_on(plane, (reply){.when = "/oidc/", .delay_ms = 100, .body = GRANT("api")});
    server_on(plane, (reply){.when = "GET", .gather = MANY, .body = CONFIG});
    server_on(plane, (reply){.when = "POST", .gather = MANY, .status = 201});
    use_oidc();
    assert_all_end_with(STACK_OK);
    assert_all_end_with(STACK_OK);
    ck_assert_int_eq(server_count(plane, "/oidc/"), 1);
    ck_assert_int_eq(server_count(plane, "/phone-home"), 2 * MANY);
}
END_TEST

START_TEST(waiting_calls_share_a_failed_exchange)
{
    server_on(plane, (reply){.delay_ms = 1000, .status = 401});
    use_oidc();
    assert_all_end_with(STACK_ERROR_AUTH);
    ck_assert_int_lt(server_count(plane, "/oidc/"), MANY / 2);
}
END_TEST

START_TEST(a_revoked_token_is_replaced_once_for_all)
{
    server_on(plane, (reply){.when = "/oidc/", .times = 1, .body = GRANT("old")});
    server_on(plane, (reply){.when = "/oidc/", .body = GRANT("new")});
    server_on(plane, (reply){.when = "Bearer old", .times = 1, .body = CONFIG});
    server_on(plane, (reply){.when = "Bearer old", .gather = MANY, .status = 401});
    server_on(plane, (reply){.body = CONFIG});
    use_oidc();
    ck_assert_int_eq(fetch(), STACK_OK);
    assert_all_end_with(STACK_OK);
    ck_assert_int_eq(server_count(plane, "/oidc/"), 2);
}
END_TEST

START_TEST(cancelling_one_call_leaves_the_others)
{
    server_on(plane, (reply){.when = "/slow/", .silent = true});
    server_on(plane, (reply){.when = "/kept/", .gather = 2, .body = CONFIG});
    job driver, follower, kept;
    start(&driver, "slow", false);
    server_wait_for(plane, "/slow/", 1);
    start(&follower, "slow", false);
    start(&kept, "kept", false);
    server_wait_for(plane, "GET", 3);
    assert_cancels(&follower);
    assert_cancels(&driver);
    stack_request_set_install_id(request, "kept");
    ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_int_eq(finish(&kept), STACK_OK);
}
END_TEST

START_TEST(cancelling_an_exchange_passes_it_on)
{
    server_on(plane, (reply){.when = "/oidc/", .times = 1, .silent = true});
    server_on(plane, (reply){.when = "/oidc/", .body = GRANT("api")});
    server_on(plane, (reply){.body = CONFIG});
    use_oidc();
    job exchanger, waiter, heir;
    start(&exchanger, "inl1", false);
    server_wait_for(plane, "/oidc/", 1);
    start(&waiter, "inl1", false);
    start(&heir, "inl1", false);
    stack__wait_readable(-1, 100);
    assert_cancels(&waiter);
    assert_cancels(&exchanger);
    ck_assert_int_eq(finish(&heir), STACK_OK);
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
    start(&reader, "inl1", false);
    int writer = open(path, O_WRONLY); /* Returns once the reader has opened it. */
    start(&waiter, "inl1", false);
    start(&heir, "inl1", false);
    stack__wait_readable(-1, 100);
    assert_cancels(&waiter);
    ck_assert_int_eq(write(writer, "piped\n", 6), 6);
    close(writer);
    ck_assert_int_eq(finish(&reader), STACK_OK);
    ck_assert_int_eq(finish(&heir), STACK_OK);
}
END_TEST

static void hang_up_on_retry(void *fd, stack_log_level level, const char *message)
{
    if (level == STACK_LOG_WARNING && strstr(message, "Retrying in 60000 ms"))
        close(*(int *)fd);
}

START_TEST(retry_after_is_bounded_and_its_wait_can_be_cancelled)
{
    server_on(plane, (reply){.status = 503, .headers = "Retry-After: 999999999999\r\n"});
    int cancel[2];
    ck_assert_int_eq(pipe(cancel), 0);
    stack_client_set_max_retries(client, 4);
    stack_client_set_log(client, hang_up_on_retry, &cancel[1]);
    stack_request_set_cancel_fd(request, cancel[0]);
    int64_t started = stack__now_ms();
    ck_assert_int_eq(fetch(), STACK_ERROR_CANCELLED);
    ck_assert_int_lt(stack__now_ms() - started, 50000);
    ck_assert_int_eq(report(), STACK_ERROR_CANCELLED);
    ck_assert_int_eq(server_count(plane, ""), 1);
    close(cancel[0]);
}
END_TEST

START_TEST(a_stuck_name_lookup_can_be_cancelled)
{
    use_generation_2("http://stuck.test");
    int before = stuck_lookups;
    job stuck;
    start(&stuck, "inl1", false);
    while (stuck_lookups == before)
        stack__wait_readable(-1, 5);
    assert_cancels(&stuck);
}
END_TEST

START_TEST(the_host_process_is_left_as_it_was)
{
    server_on(plane, (reply){.body = CONFIG});
    ck_assert_int_eq(fetch(), STACK_OK);
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    ck_assert(!sigismember(&blocked, SIGPIPE));

    int sockets = 0;
    for (int fd = 3; fd < 64; fd++) {
        int family;
        if (getsockopt(fd, SOL_SOCKET, SO_DOMAIN, &family, &(socklen_t){sizeof family}) != 0 ||
            family != AF_INET)
            continue;
        ck_assert(fcntl(fd, F_GETFD) & FD_CLOEXEC);
        sockets++;
    }
    /* Two listeners, and both ends of the connection that is kept for the next read. */
    ck_assert_int_eq(sockets, 4);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("threads");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, fifty_calls_overlap_and_share_one_exchange);
    tcase_add_test(tests, waiting_calls_share_a_failed_exchange);
    tcase_add_test(tests, a_revoked_token_is_replaced_once_for_all);
    tcase_add_test(tests, cancelling_one_call_leaves_the_others);
    tcase_add_test(tests, cancelling_an_exchange_passes_it_on);
    tcase_add_test(tests, a_call_is_cancelled_while_another_waits_on_a_token_pipe);
    tcase_add_test(tests, retry_after_is_bounded_and_its_wait_can_be_cancelled);
    tcase_add_test(tests, a_stuck_name_lookup_can_be_cancelled);
    tcase_add_test(tests, the_host_process_is_left_as_it_was);
    return suite;
}
