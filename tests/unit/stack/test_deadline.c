/* A deadline for a whole call, and which errors are worth another try. Each attempt here may take
 * ten minutes, so a wait that the deadline does not end hangs its test. */
#include "fixture.h"
#include "job.h"
#include "util/os/socket.h"
#include "util/os/wait.h"

#include <stdio.h>

static void assert_expired(stack_status status)
{
    ck_assert_int_eq(status, STACK_ERROR_TIMEOUT);
    assert_error("deadline_ms", "The deadline of ");
    ck_assert(stack_error_is_retryable(error));
}

START_TEST(a_deadline_ends_a_read_and_starts_anew_for_the_next)
{
    stack_client_set_max_retries(client, 100);
    server_on(plane, (reply){.when = "/inl1/", .silent = true});
    server_on(plane, (reply){.body = CONFIG});
    stack_request_set_deadline_ms(request, 2000);
    assert_expired(fetch());
    assert_error("deadline_ms", "2000 ms passed during GET http://127.0.0.1:");
    assert_lacks(stack__buffer_text(&logged), "Retrying");
    stack_request_set_install_id(request, "inl2");
    ck_assert_int_eq(fetch(), STACK_OK);
}
END_TEST

START_TEST(a_report_that_is_cut_short_may_have_arrived)
{
    server_on(plane, (reply){.silent = true});
    stack_request_set_deadline_ms(request, 2000);
    assert_expired(report());
    assert_error("deadline_ms", "may have arrived all the same");
}
END_TEST

START_TEST(a_deadline_ends_each_step_before_the_request)
{
    server_on(plane, (reply){.silent = true});
    server_on(other, (reply){.silent = true});
    if (_i == 0) {
        use_generation_1("http://stuck.test");
    } else if (_i == 1) {
        use_oidc();
    } else if (_i == 2) {
        stack_request_set_stack_version_id(request, "v1");
    } else {
        test_set_variable("NUON_ORG_ID", "org1");
        test_set_variable("ACTIONS_ID_TOKEN_REQUEST_URL", url_of(other, "127.0.0.1", "/id"));
        test_set_variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "githubSECRET");
        stack_client_set_api_token(client, NULL);
        stack_client_use_environment(client);
    }
    stack_request_set_deadline_ms(request, 100);
    assert_expired(report());
    assert_lacks(stack_error_message(error), "may have arrived");
    ck_assert_int_eq(server_count(plane, "phone-home"), 0);
}
END_TEST

START_TEST(with_no_time_nothing_is_sent)
{
    server_on(plane, (reply){.body = CONFIG});
    stack_request_set_deadline_ms(request, _i ? INT64_MIN : 0);
    assert_expired(report());
    ck_assert_int_eq(server_connections(plane), 0);
    stack_request_set_deadline_ms(request, INT64_MAX - _i);
    ck_assert_int_eq(fetch(), STACK_OK);
}
END_TEST

START_TEST(a_pause_past_the_deadline_is_not_waited_for)
{
    stack_client_set_max_retries(client, 100);
    server_on(plane, (reply){.times = 1, .status = 503});
    server_on(plane, (reply){.status = 429, .headers = "Retry-After: 60\r\n"});
    stack_request_set_deadline_ms(request, 59000);
    ck_assert_int_eq(fetch(), STACK_ERROR_SERVER);
    assert_error(NULL, "answered 429. The deadline left no time for another attempt.");
    ck_assert_str_eq(stack_error_header(error, "Retry-After"), "60");
    ck_assert(stack_error_is_retryable(error));
    ck_assert_int_eq(server_count(plane, ""), 2);
}
END_TEST

static stack_status supply_late(void *context, char *token, size_t size, const char *refused,
                                int cancel_fd, const char **reason)
{
    (void)context, (void)refused, (void)reason;
    stack__wait_readable(cancel_fd, 100);
    snprintf(token, size, TOKEN);
    return STACK_OK;
}

START_TEST(the_time_of_a_token_callback_counts)
{
    stack_client_set_api_token(client, NULL);
    stack_client_set_api_token_callback(client, supply_late, NULL);
    stack_request_set_deadline_ms(request, 20);
    assert_expired(fetch());
    ck_assert_int_eq(server_connections(plane), 0);
}
END_TEST

START_TEST(a_deadline_ends_the_wait_for_another_calls_exchange)
{
    use_oidc();
    server_on(plane, (reply){.silent = true});
    job first;
    job_start(&first, "inl1", false);
    server_wait_for(plane, "/oidc/", 1);
    stack_request_set_deadline_ms(request, 100);
    assert_expired(fetch());
    assert_error("deadline_ms", "another call was exchanging");
    assert_cancels(&first);
}
END_TEST

static void join_the_exchange(void *context)
{
    server_wait_for(plane, "/oidc/", 1);
    job_start(context, "inl1", false);
}

START_TEST(one_calls_deadline_does_not_fail_another)
{
    use_oidc();
    server_on(plane, (reply){.times = 1, .silent = true});
    server_on(plane, (reply){.when = "/oidc/", .body = GRANT(TOKEN)});
    server_on(plane, (reply){.body = CONFIG});
    job patient;
    stack__thread *starter = stack__thread_start(join_the_exchange, &patient, TEST_STACK_SIZE);
    stack_request_set_deadline_ms(request, 2000);
    assert_expired(fetch());
    stack__thread_join(starter);
    ck_assert_int_eq(job_finish(&patient), STACK_OK);
}
END_TEST

/* ---- Another try ---- */

static const struct {
    reply answer;
    bool is_retryable;
} outcomes[] = {
    {{.status = 408}, true},  {{.status = 429}, true},     {{.status = 500}, true},
    {{.status = 503}, true},  {{.raw = ""}, true},         {{.status = 400}, false},
    {{.status = 401}, false}, {{.status = 403}, false},    {{.status = 404}, false},
    {{.status = 302}, false}, {{.body = "<html>"}, false},
};

START_TEST(an_answer_is_judged_alike_for_a_read_a_report_and_an_exchange)
{
    server_on(plane, outcomes[_i].answer);
    ck_assert_int_ne(fetch(), STACK_OK);
    ck_assert_int_eq(stack_error_is_retryable(error), outcomes[_i].is_retryable);
    ck_assert_int_ne(report(), STACK_OK);
    ck_assert_int_eq(stack_error_is_retryable(error), outcomes[_i].is_retryable);
    use_oidc();
    ck_assert_int_ne(fetch(), STACK_OK);
    ck_assert_int_eq(stack_error_is_retryable(error), outcomes[_i].is_retryable);
}
END_TEST

START_TEST(a_name_that_does_not_resolve_is_worth_another_try)
{
    use_generation_2("http://missing.test");
    ck_assert_int_eq(fetch(), STACK_ERROR_DNS);
    ck_assert(stack_error_is_retryable(error));

    use_generation_2(url_of(plane, "runner.alone.test", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_NOT_FOUND);
    ck_assert(stack_error_is_retryable(error));
    use_generation_2(url_of(plane, "runner.plane.test", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_NOT_FOUND);
    ck_assert(!stack_error_is_retryable(error));
}
END_TEST

START_TEST(what_would_fail_again_is_not)
{
    ck_assert(!stack_error_is_retryable(NULL));
    server_on(plane, (reply){.body = "{\"config\":{\"stack_version_id\":\"v2\"}}"});
    stack_request_set_stack_version_id(request, "v1");
    ck_assert_int_eq(report(), STACK_ERROR_STALE);
    ck_assert(!stack_error_is_retryable(error));

    int cancel[2];
    ck_assert(test_open_pair(cancel));
    ck_assert_int_eq(stack__socket_send(cancel[1], "", 1), 1);
    stack_request_set_cancel_fd(request, cancel[0]);
    stack__wait_readable(cancel[0], 60000);
    ck_assert_int_eq(fetch(), STACK_ERROR_CANCELLED);
    ck_assert(!stack_error_is_retryable(error));
    stack__socket_close(cancel[0]);
    stack__socket_close(cancel[1]);

    stack_request_set_install_id(request, "..");
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    ck_assert(!stack_error_is_retryable(error));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("deadline");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, a_deadline_ends_a_read_and_starts_anew_for_the_next);
    tcase_add_test(tests, a_report_that_is_cut_short_may_have_arrived);
    tcase_add_loop_test(tests, a_deadline_ends_each_step_before_the_request, 0, 4);
    tcase_add_loop_test(tests, with_no_time_nothing_is_sent, 0, 2);
    tcase_add_test(tests, a_pause_past_the_deadline_is_not_waited_for);
    tcase_add_test(tests, the_time_of_a_token_callback_counts);
    tcase_add_test(tests, a_deadline_ends_the_wait_for_another_calls_exchange);
    tcase_add_test(tests, one_calls_deadline_does_not_fail_another);
    tcase_add_loop_test(tests, an_answer_is_judged_alike_for_a_read_a_report_and_an_exchange, 0,
                        COUNT(outcomes));
    tcase_add_test(tests, a_name_that_does_not_resolve_is_worth_another_try);
    tcase_add_test(tests, what_would_fail_again_is_not);
    return suite;
}
