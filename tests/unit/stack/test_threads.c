/* Many threads on one client, and cancellation. The waits that must be ended are so long that a
 * busy machine cannot be mistaken for one. */
#include "fixture.h"
#include "job.h"
#include "util/os/clock.h"
#include "util/os/socket.h"
#include "util/os/wait.h"

enum {
    MANY = 50
};

static void assert_all_end_with(stack_status status)
{
    job jobs[MANY];
    for (int i = 0; i < MANY; i++)
        job_start(&jobs[i], "inl1", true);
    for (int i = 0; i < MANY; i++)
        ck_assert_int_eq(job_finish(&jobs[i]), status);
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
    job_start(&driver, "slow", false);
    server_wait_for(plane, "/slow/", 1);
    job_start(&follower, "slow", false);
    job_start(&kept, "kept", false);
    server_wait_for(plane, "GET", 3);
    assert_cancels(&follower);
    assert_cancels(&driver);
    stack_request_set_install_id(request, "kept");
    ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_int_eq(job_finish(&kept), STACK_OK);
}
END_TEST

START_TEST(cancelling_an_exchange_passes_it_on)
{
    server_on(plane, (reply){.when = "/oidc/", .times = 1, .silent = true});
    server_on(plane, (reply){.when = "/oidc/", .body = GRANT("api")});
    server_on(plane, (reply){.body = CONFIG});
    use_oidc();
    job exchanger, waiter, heir;
    job_start(&exchanger, "inl1", false);
    server_wait_for(plane, "/oidc/", 1);
    job_start(&waiter, "inl1", false);
    job_start(&heir, "inl1", false);
    stack__wait_readable(-1, 100);
    assert_cancels(&waiter);
    assert_cancels(&exchanger);
    ck_assert_int_eq(job_finish(&heir), STACK_OK);
}
END_TEST

static void hang_up_on_retry(void *fd, stack_log_level level, const char *message)
{
    if (level == STACK_LOG_WARNING && strstr(message, "Retrying in 60000 ms"))
        stack__socket_close(*(int *)fd);
}

START_TEST(retry_after_is_bounded_and_its_wait_can_be_cancelled)
{
    server_on(plane, (reply){.status = 503, .headers = "Retry-After: 999999999999\r\n"});
    int cancel[2];
    ck_assert(test_open_pair(cancel));
    stack_client_set_max_retries(client, 4);
    stack_client_set_log(client, hang_up_on_retry, &cancel[1]);
    stack_request_set_cancel_fd(request, cancel[0]);
    int64_t started = stack__clock_now_ms();
    ck_assert_int_eq(fetch(), STACK_ERROR_CANCELLED);
    ck_assert_int_lt(stack__clock_now_ms() - started, 50000);
    ck_assert_int_eq(report(), STACK_ERROR_CANCELLED);
    ck_assert_int_eq(server_count(plane, ""), 1);
    stack__socket_close(cancel[0]);
}
END_TEST

START_TEST(a_stuck_name_lookup_can_be_cancelled)
{
    use_generation_2("http://stuck.test");
    int before = stuck_lookups;
    job stuck;
    job_start(&stuck, "inl1", false);
    while (stuck_lookups == before)
        stack__wait_readable(-1, 5);
    assert_cancels(&stuck);
}
END_TEST

START_TEST(no_child_inherits_a_connection)
{
    server_on(plane, (reply){.body = CONFIG});
    ck_assert_int_eq(fetch(), STACK_OK);
    test_socket found[256];
    unsigned first = (unsigned)server_port(plane), second = (unsigned)server_port(other);
    int sockets = 0;
    for (size_t i = test_list_sockets(found, COUNT(found)); i-- > 0;) {
        /* On Windows, events and libcurl's own wake-up are sockets too. */
        if (test_on_windows && found[i].port != first && found[i].port != second &&
            found[i].peer_port != first)
            continue;
        ck_assert(!test_is_inheritable(found[i].fd));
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
    tcase_add_test(tests, retry_after_is_bounded_and_its_wait_can_be_cancelled);
    tcase_add_test(tests, a_stuck_name_lookup_can_be_cancelled);
    tcase_add_test(tests, no_child_inherits_a_connection);
    return suite;
}
