/* What a report's outcome says: success only if the control plane took it, and doubt as doubt. */
#include "fixture.h"

#define HTML "Content-Type: Text/HTML; charset=utf-8\r\n"
#define OK_HEAD "HTTP/1.1 200 OK\r\n"
#define DOUBT "may have arrived"

static const reply sign_in_pages[] = {
    {.body = "<!DOCTYPE html><title>Sign in</title>"},
    {.status = 203, .body = "\xEF\xBB\xBF\r\n <html>"},
    {.headers = HTML, .body = "Please <a href=\"/login\">sign in</a>"},
    {.raw = OK_HEAD "Content-Length: 900\r\n\r\n<html>"},
    {.raw = OK_HEAD HTML "Content-Length: 900\r\n\r\n"},
};

START_TEST(a_sign_in_page_acknowledges_nothing)
{
    server_on(plane, sign_in_pages[_i]);
    stack_client_set_max_retries(client, 4);
    ck_assert_int_eq(report(), STACK_ERROR_BAD_RESPONSE);
    assert_error(NULL, "with an HTML page");
    assert_lacks(stack_error_message(error), DOUBT);
    ck_assert_int_eq(server_count(plane, ""), 1);
}
END_TEST

START_TEST(a_large_sign_in_page_acknowledges_nothing)
{
    server_on(plane, (reply){.body = format("<html>%0200000d", 0)});
    use_generation_1(NULL);
    ck_assert_int_eq(report(), STACK_ERROR_BAD_RESPONSE);
}
END_TEST

static const reply acknowledgements[] = {
    {.status = 201, .body = "\"ok\""},
    {.status = 204},
    {.headers = HTML},
    {.headers = HTML, .body = "ok"},
    {.headers = HTML, .body = "{\"a\":\"<b>\"}"},
    {.raw = OK_HEAD "Content-Length: 900\r\n\r\n{", .silent = true},
};

START_TEST(any_other_2xx_is_an_acknowledgement)
{
    server_on(plane, acknowledgements[_i]);
    ck_assert_int_eq(report(), STACK_OK);
}
END_TEST

static const struct {
    reply answer;
    bool in_doubt;
} failures[] = {
    {{.raw = ""}, true},
    {{.raw = "HTTP/1.1 100 Continue\r\n\r\n"}, true},
    {{.status = 504, .body = "{\"error\":\"upstream timed out\"}"}, true},
    {{.status = 503, .body = "upstream reset"}, true},
    {{.status = 500, .body = "{\"error\":\"unable to record the run\"}"}, true},
    {{.status = 503, .body = "{\"error\":\"starting\"}"}, false},
    {{.status = 429}, false},
    {{.status = 400}, false},
};

START_TEST(a_report_without_an_answer_may_have_arrived)
{
    server_on(plane, failures[_i].answer);
    ck_assert_int_ne(report(), STACK_OK);
    ck_assert_int_eq(strstr(stack_error_message(error), DOUBT) != NULL, failures[_i].in_doubt);
    ck_assert_int_ne(fetch(), STACK_OK);
    assert_lacks(stack_error_message(error), DOUBT);
}
END_TEST

START_TEST(doubt_outlasts_the_attempt)
{
    server_on(plane, (reply){.times = 3, .raw = ""});
    server_on(plane, (reply){.times = 1, .status = 401});
    server_on(plane, (reply){.times = 1, .raw = ""});
    server_on(plane, (reply){.status = 201});
    stack_client_set_max_retries(client, 1);
    ck_assert_int_eq(report(), STACK_ERROR_NETWORK);
    assert_error(NULL, DOUBT " all the same: it was sent 2 times");
    ck_assert_int_eq(report(), STACK_ERROR_AUTH);
    assert_error("api_token", DOUBT " all the same: it was sent 1 time ");
    assert_lacks(logged.data, "more than once");
    ck_assert_int_eq(report(), STACK_OK);
    assert_holds(logged.data, DOUBT " more than once");
}
END_TEST

START_TEST(a_report_that_never_left_is_not_in_doubt)
{
    use_generation_2("http://missing.test");
    ck_assert_int_eq(report(), STACK_ERROR_DNS);
    assert_lacks(stack_error_message(error), DOUBT);

    server_on(plane, (reply){.raw = ""});
    use_generation_2("https://plane.test");
    stack_client_set_proxy_url(client, url_of(plane, "127.0.0.1", ""));
    ck_assert_int_eq(report(), STACK_ERROR_NETWORK);
    assert_lacks(stack_error_message(error), DOUBT);

    use_oidc();
    ck_assert_int_eq(report(), STACK_ERROR_NETWORK);
    assert_lacks(stack_error_message(error), DOUBT);
}
END_TEST

START_TEST(a_missing_stack_version_is_the_vendors_to_make)
{
    server_on(plane, (reply){.status = 404,
                             .body = "{\"error\":\"install stack version not found: no record\","
                                     "\"description\":\"not found\"}"});
    ck_assert_int_eq(report(), STACK_ERROR_NOT_FOUND);
    assert_error(NULL, "the vendor has made no stack version");
    assert_lacks(stack_error_message(error), "Check install_id");
}
END_TEST

#define WRONG_ACCOUNT "{\"description\":\"phone home account check failed\"}"
#define NOT_ALLOWED(error) \
    "{\"error\":\"" error "\",\"description\":\"token is not allowed on this api\"}"

static const struct {
    const char *answer, *payload;
    stack_status status;
    const char *subject, *said;
} forbidden[] = {
    {WRONG_ACCOUNT, "{\"project_id\":\"p\"}", STACK_ERROR_REFUSED, "payload",
     "the payload's \"project_id\" is not the cloud account"},
    {WRONG_ACCOUNT, "{\"account_id\":\"1\",\"subscription_id\":\"2\"}", STACK_ERROR_REFUSED,
     "payload", "\"account_id\" or \"subscription_id\" is not"},
    {WRONG_ACCOUNT, "{}", STACK_ERROR_REFUSED, "payload", "the payload names no cloud account"},
    {NOT_ALLOWED("token api ctl-api cannot call stack"), "{}", STACK_ERROR_AUTH, "api_token",
     "Ask the vendor for the stack's token"},
    {NOT_ALLOWED("token api stack cannot call runner"), "{}", STACK_ERROR_AUTH, "api_url",
     "a new one will not help"},
    {NOT_ALLOWED("no account"), "{}", STACK_ERROR_AUTH, NULL,
     "Check that this is the stack's token"},
};

START_TEST(a_403_names_its_real_cause)
{
    server_on(plane, (reply){.status = 403, .body = forbidden[_i].answer});
    set_payload(forbidden[_i].payload);
    ck_assert_int_eq(report(), forbidden[_i].status);
    assert_error(forbidden[_i].subject, forbidden[_i].said);
    assert_lacks(stack_error_message(error), "has not expired");
}
END_TEST

START_TEST(a_401_in_generation_1_may_be_the_account)
{
    server_on(plane, (reply){.times = 1, .status = 401, .body = WRONG_ACCOUNT});
    server_on(plane, (reply){.status = 401, .body = "{\"error\":\"authentication failed\"}"});
    use_generation_1(NULL);
    set_payload("{\"account_id\":\"1\"}");
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    assert_error("payload", "the payload's \"account_id\" is not the cloud account");
    ck_assert_int_eq(report(), STACK_ERROR_AUTH);
    assert_error("phone_home_id", "and that the payload's \"account_id\" is the cloud account");
}
END_TEST

START_TEST(a_slow_answer_is_waited_for_unless_a_timeout_is_set)
{
    server_on(plane, (reply){.status = 201, .delay_ms = 10500});
    stack_client_set_timeout_ms(client, 100);
    ck_assert_int_eq(report(), STACK_ERROR_TIMEOUT);

    server_on(other, (reply){.status = 201, .delay_ms = 10500});
    use_client(url_of(other, "127.0.0.1", ""));
    stack_client_set_api_token(client, TOKEN);
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_int_eq(server_count(other, "POST"), 1);
}
END_TEST

START_TEST(a_413_gives_the_reports_size)
{
    server_on(plane, (reply){.status = 413});
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    assert_error(NULL, format("has %d bytes", (int)strlen(server_request(plane, 0).body)));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("reports");
    TCase *tests = add_fixture_case(suite);
    tcase_add_loop_test(tests, a_sign_in_page_acknowledges_nothing, 0, COUNT(sign_in_pages));
    tcase_add_test(tests, a_large_sign_in_page_acknowledges_nothing);
    tcase_add_loop_test(tests, any_other_2xx_is_an_acknowledgement, 0, COUNT(acknowledgements));
    tcase_add_loop_test(tests, a_report_without_an_answer_may_have_arrived, 0, COUNT(failures));
    tcase_add_test(tests, doubt_outlasts_the_attempt);
    tcase_add_test(tests, a_report_that_never_left_is_not_in_doubt);
    tcase_add_test(tests, a_missing_stack_version_is_the_vendors_to_make);
    tcase_add_loop_test(tests, a_403_names_its_real_cause, 0, COUNT(forbidden));
    tcase_add_test(tests, a_401_in_generation_1_may_be_the_account);
    tcase_add_test(tests, a_slow_answer_is_waited_for_unless_a_timeout_is_set);
    tcase_add_test(tests, a_413_gives_the_reports_size);
    return suite;
}
