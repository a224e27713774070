/* What is sent, and where. */
#include "fixture.h"

#include <stdlib.h>

#define REPORT_PATH "/v1/stacks/inl1/phone-home"

static const char *head(int index)
{
    return server_request(plane, index).head;
}

START_TEST(generation_1_uses_the_id_and_no_token)
{
    server_on(plane, (reply){.body = CONFIG});
    use_generation_1(url_of(plane, "127.0.0.1", "/api//"));
    stack_client_set_api_token(client, TOKEN);
    stack_request_set_phone_home_id(request, "a/b?c#d SECRET");
    stack_request_set_install_id(request, "../\xC3\xA9");
    ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_str_eq(stack_config_string(config, "runner_id"), "run1");
    ck_assert_int_eq(report(), STACK_OK);
    assert_holds(head(0), "GET /api/v1/stack-runs/a%2Fb%3Fc%23d%20SECRET/config HTTP/1.1");
    assert_holds(head(1), "POST /api/v1/installs/..%2F%C3%A9/phone-home/a%2Fb%3Fc%23d%20SECRET ");
    ck_assert_int_eq(server_count(plane, "Authorization"), 0);
    assert_holds(logged.data, "/api/v1/stack-runs/{phone_home_id}/config answered 200");
}
END_TEST

START_TEST(generation_2_uses_the_token)
{
    server_on(plane, (reply){.body = CONFIG});
    use_generation_2(url_of(plane, "127.0.0.1", "/api/"));
    stack_request_set_user_agent(request, "tool/1.0");
    ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_int_eq(report(), STACK_OK);
    assert_holds(head(0), "GET /api/v1/stacks/inl1/config ");
    assert_holds(head(0), format("User-Agent: tool/1.0 libstack/%s\r\n", stack_version()));
    assert_holds(head(1), "POST /api" REPORT_PATH " ");
    assert_holds(head(1), "Content-Type: application/json\r\n");
    ck_assert_int_eq(server_count(plane, "Authorization: Bearer " TOKEN "\r\n"), 2);
}
END_TEST

START_TEST(a_password_in_the_url_is_basic_authentication)
{
    server_on(plane, (reply){.status = 400, .body = "bad p@SECRET"});
    use_generation_1(url_of(plane, "me:p%40SECRET@127.0.0.1", "/"));
    ck_assert_str_eq(stack_client_api_url(client), url_of(plane, "127.0.0.1", "/"));
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_holds(head(0), "Authorization: Basic bWU6cEBTRUNSRVQ=");
}
END_TEST

START_TEST(a_payload_goes_out_as_written)
{
    server_on(plane, (reply){.status = 202, .body = "not json"});
    set_payload("\xEF\xBB\xBF { \"n\": 12345678901234567890123, \"x\": {\"y\": [1.10, 1e999]},"
                "\"s\": \"\\u0000\\u00e9\", \"request\\u005ftype\": 1, \"phone_home_type\": 2,"
                "\"inputs\": {\"own\": \"1\"} }\n");
#define KEPT "\"n\":12345678901234567890123,\"x\":{\"y\": [1.10, 1e999]},\"s\":\"\\u0000\\u00e9\""
    ck_assert_int_eq(stack_phone_home(request, STACK_REPORT_UPDATE, NULL), STACK_OK);
    ck_assert_str_eq(server_request(plane, 0).body,
                     "{\"request_type\":\"Update\"," KEPT ",\"phone_home_type\":2,"
                     "\"inputs\":{\"own\": \"1\"}}");
    stack_request_set_phone_home_type(request, "");
    stack_request_add_input(request, "b", "old", 3);
    stack_request_add_input(request, "a", "\0\"", 2);
    stack_request_add_input(request, "b", "new", 3);
    ck_assert_int_eq(stack_phone_home(request, STACK_REPORT_DELETE, NULL), STACK_OK);
    ck_assert_str_eq(server_request(plane, 1).body,
                     "{\"request_type\":\"Delete\",\"phone_home_type\":\"\"," KEPT
                     ",\"inputs\":{\"a\":\"\\u0000\\\"\",\"b\":\"new\"}}");
}
END_TEST

static const char *const bad_payloads[][2] = {
    {"null", "but it is null"},
    {"[]", "but it is an array"},
    {" ", "ends too early"},
    {"{\"a\":SECRET}", "line 1, column 6"},
    {"{\"a\":\"\xFF\"}", "not valid UTF-8"},
};

START_TEST(a_bad_payload_is_not_sent)
{
    const char *json = bad_payloads[_i][0];
    ck_assert_int_eq(stack_payload_check(NULL, json, strlen(json), NULL), STACK_ERROR_INVALID);
    set_payload(json);
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("payload", bad_payloads[_i][1]);
    ck_assert_int_eq(server_connections(plane), 0);
}
END_TEST

START_TEST(the_payload_check_finds_inputs)
{
    bool has_inputs = false;
    ck_assert_int_eq(stack_payload_check(&has_inputs, "{\"inputs\":{}}", 13, NULL), STACK_OK);
    ck_assert(has_inputs);
    ck_assert_int_eq(stack_payload_check(&has_inputs, NULL, 0, NULL), STACK_OK);
    ck_assert(!has_inputs);
}
END_TEST

static const char *warning_for(const char *json)
{
    char *warning = NULL;
    ck_assert_int_eq(stack_payload_warning(&warning, json, strlen(json), NULL), STACK_OK);
    const char *copy = warning ? format("%s", warning) : NULL;
    stack_string_free(warning);
    return copy;
}

START_TEST(only_an_inputs_key_gives_a_warning)
{
    ck_assert_ptr_null(warning_for(""));
    ck_assert_ptr_null(warning_for("{\"a\":{\"inputs\":{}},\"c\":[1]}"));
    const char *warning = warning_for("{\"inputs\":{\"a\":\"SECRET\"}}");
    assert_holds(warning, "as new values for the install's inputs");
    assert_lacks(warning, "SECRET");

    char *none = NULL;
    ck_assert_int_eq(stack_payload_warning(&none, "[]", 2, NULL), STACK_ERROR_INVALID);
    ck_assert_int_eq(stack_payload_warning(NULL, "{}", 2, NULL), STACK_ERROR_INVALID);
}
END_TEST

START_TEST(a_report_has_a_size_limit)
{
    size_t size = 64 * 1024 * 1024 + 1;
    char *large = malloc(size);
    ck_assert_ptr_nonnull(large);
    memset(large, 'a', size);
    ck_assert_int_eq(stack_payload_check(NULL, large, size, NULL), STACK_ERROR_LIMIT);
    stack_request_add_input(request, "a", large, size);
    free(large);
    ck_assert_int_eq(report(), STACK_ERROR_LIMIT);
    assert_error("payload", "64 MiB");
}
END_TEST

static void assert_invalid_report(const char *subject, const char *part)
{
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error(subject, part);
    ck_assert_int_eq(server_connections(plane), 0);
    use_generation_2(NULL);
}

START_TEST(bad_requests_are_not_sent)
{
    stack_request_set_install_id(request, " ");
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_invalid_report("install_id", "not set");
    stack_request_set_phone_home_id(request, "..");
    assert_invalid_report("phone_home_id", "cannot be");
    stack_request_set_user_agent(request, "a\r\nX: 1");
    assert_invalid_report("user_agent", "line break");
    stack_request_add_input(request, "", "1", 1);
    assert_invalid_report("inputs", "needs a name");
    stack_request_add_input(request, "a", NULL, 0);
    assert_invalid_report("inputs", "needs a value");
    stack_request_set_install_id(request, format("%070000d", 1));
    assert_invalid_report("install_id", "64 KiB");
    stack_request_set_phone_home_id(request, PHONE_HOME_ID);
    stack_request_add_input(request, "a", "1", 1);
    assert_invalid_report("inputs", "Remove one");
    stack_request_set_phone_home_id(request, PHONE_HOME_ID);
    stack_request_set_phone_home_url(request, url_of(plane, "127.0.0.1", REPORT_PATH));
    assert_invalid_report("phone_home_url", "Remove one");
    ck_assert_int_eq(stack_phone_home(request, (stack_report)0, NULL), STACK_ERROR_INVALID);
}
END_TEST

static const char *const bad_report_urls[][3] = {
    {"127.0.0.1", "/v1/stacks/inl2/phone-home", "must end with " REPORT_PATH},
    {"127.0.0.1", "/v1/installs/inl1/phone-home/SECRET", "phone_home_id instead"},
    {"127.0.0.1", REPORT_PATH "//", "must end with"},
    {"127.0.0.1", "/other?" REPORT_PATH, "must end with"},
    {"me:SECRET@127.0.0.1", REPORT_PATH, "no user name"},
    {"a b", REPORT_PATH, "must be an http"},
};

START_TEST(a_phone_home_url_must_be_the_installs_route)
{
    const char *const *bad = bad_report_urls[_i];
    stack_request_set_phone_home_url(request, url_of(plane, bad[0], bad[1]));
    assert_invalid_report("phone_home_url", bad[2]);
}
END_TEST

START_TEST(the_own_origin_and_its_stack_host_need_no_confirmation)
{
    server_on(plane, (reply){.status = 201});
    use_generation_2(url_of(plane, "runner.plane.test", ""));
    stack_request_set_phone_home_url(request,
                                     url_of(plane, "RUNNER.plane.test", "/p" REPORT_PATH "/?a=1"));
    ck_assert_int_eq(report(), STACK_OK);
    assert_holds(head(0), "POST /p" REPORT_PATH "?a=1 ");
    stack_request_set_phone_home_url(request, url_of(plane, "stack.plane.test", REPORT_PATH));
    ck_assert_int_eq(report(), STACK_OK);
    assert_holds(head(1), "Host: stack.plane.test:");
    ck_assert_int_eq(server_count(plane, "GET"), 0);
}
END_TEST

static const char *config_naming(const char *url)
{
    return format("{\"config\":{\"phone_home_url\":\"%s\"}}", url);
}

START_TEST(another_origin_gets_the_token_only_while_the_config_names_it)
{
    const char *url = url_of(other, "127.0.0.1", REPORT_PATH);
    server_on(other, (reply){.status = 201});
    server_on(plane, (reply){.times = 1, .status = 500});
    server_on(plane, (reply){.times = 1, .body = config_naming(format("%s\\u0000", url))});
    server_on(plane, (reply){.times = 1, .body = config_naming(url)});
    server_on(plane, (reply){.body = CONFIG});
    stack_request_set_phone_home_url(request, url);
    ck_assert_int_eq(report(), STACK_ERROR_SERVER);
    assert_error(NULL, "read to confirm phone_home_url");
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    assert_error("phone_home_url", "does not give that URL");
    ck_assert_int_eq(server_connections(other), 0);

    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    ck_assert_int_eq(server_count(other, "Bearer " TOKEN), 1);
}
END_TEST

START_TEST(another_origin_needs_https_or_loopback)
{
    const char *url = url_of(other, "vendor.test", REPORT_PATH);
    server_on(plane, (reply){.body = config_naming(url)});
    stack_request_set_phone_home_url(request, url);
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    assert_error("phone_home_url", "does not use HTTPS");
    ck_assert_int_eq(server_connections(other), 0);
}
END_TEST

START_TEST(the_stack_host_is_tried_when_the_route_is_missing)
{
    server_on(plane, (reply){.when = "Host: stack.plane.test", .body = CONFIG});
    use_generation_2(url_of(plane, "runner.plane.test", "/api"));
    ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_int_eq(report(), STACK_OK);
    assert_holds(head(0), "Host: runner.plane.test");
    assert_holds(head(1), "GET /api/v1/stacks/inl1/config ");
    ck_assert_int_eq(server_count(plane, ""), 4);
}
END_TEST

START_TEST(the_stack_host_is_not_tried_otherwise)
{
    use_generation_1(url_of(plane, "runner.plane.test", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_NOT_FOUND);
    use_generation_2(url_of(plane, "runners.plane.test", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_NOT_FOUND);
    server_on(plane, (reply){.status = 404, .body = "{\"error\":\"install not found\"}"});
    use_generation_2(url_of(plane, "runner.plane.test", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_NOT_FOUND);
    ck_assert_int_eq(server_count(plane, ""), 3);
}
END_TEST

START_TEST(a_stack_host_that_does_not_exist_leaves_the_first_error)
{
    use_generation_2(url_of(plane, "runner.alone.test", ""));
    stack_client_set_max_retries(client, 4);
    ck_assert_int_eq(fetch(), STACK_ERROR_NOT_FOUND);
    assert_error("api_url", "runner.alone.test");
    assert_lacks(logged.data, "Retrying");
}
END_TEST

#define TURNED_AWAY                                      \
    "{\"error\":\"token api stack cannot call runner\"," \
    "\"description\":\"token is not allowed on this api\"}"

START_TEST(the_stack_host_is_tried_when_the_host_turns_the_token_away)
{
    server_on(plane, (reply){.when = "Host: stack.plane.test", .body = CONFIG});
    server_on(plane, (reply){.status = 403, .body = TURNED_AWAY});
    use_generation_2(url_of(plane, "runner.plane.test", "/api"));
    assert_fetches_with(TOKEN);
    ck_assert_int_eq(report(), STACK_OK);
    assert_holds(head(3), "POST /api" REPORT_PATH " ");
    ck_assert_int_eq(server_count(plane, "Host: stack.plane.test"), 2);
}
END_TEST

START_TEST(a_host_that_turns_the_token_away_is_blamed_and_not_the_token)
{
    server_on(plane, (reply){.when = "Host: stack.down.test", .status = 503});
    server_on(plane, (reply){.when = "Host: stack.bare.test", .status = 404});
    server_on(plane, (reply){.status = 403, .body = TURNED_AWAY});
    static const char *const hosts[][2] = {
        {"runner.alone.test", "was tried too, but its name does not resolve."},
        {"runner.bare.test", "was tried too, but lacks the route."},
        {"runner.plane.test", "takes no stack's token."},
        {"proxy.plane.test", "on this api. This host"},
    };
    for (int i = 0; i < COUNT(hosts); i++) {
        use_generation_2(url_of(plane, hosts[i][0], ""));
        ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
        assert_error("api_url", hosts[i][1]);
        assert_error("api_url", "a new one will not help");
    }
    use_generation_2(url_of(plane, "runner.down.test", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_SERVER);
    assert_error(NULL, "was tried because http://runner.down.test:");
}
END_TEST

START_TEST(another_403_stays_on_its_host)
{
    server_on(plane, (reply){.status = 403, .body = "{\"error\":\"forbidden\"}"});
    use_generation_2(url_of(plane, "runner.plane.test", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("api_token", "has not expired");
    ck_assert_int_eq(server_count(plane, ""), 1);
}
END_TEST

/* libcurl itself takes names in .localhost for loopback, so they need no HTTPS. */
START_TEST(a_named_hosts_stack_host_gets_the_token_only_if_it_is_api_url)
{
    const char *url = url_of(plane, "runner.vendor.localhost", REPORT_PATH);
    server_on(plane, (reply){.when = "GET ", .body = config_naming(url)});
    server_on(plane, (reply){.when = "Host: runner.", .status = 403, .body = TURNED_AWAY});
    server_on(plane, (reply){.status = 201});
    stack_request_set_phone_home_url(request, url);
    ck_assert_int_eq(report(), STACK_ERROR_AUTH);
    assert_error("phone_home_url", "a new one will not help");
    ck_assert_int_eq(server_count(plane, "Host: stack."), 0);

    use_generation_2(url_of(plane, "stack.vendor.localhost", ""));
    stack_request_set_phone_home_url(request, url);
    ck_assert_int_eq(report(), STACK_OK);
    assert_holds(head(4), "POST " REPORT_PATH " ");
    assert_holds(head(4), "Host: stack.vendor.localhost");
}
END_TEST

START_TEST(reads_reuse_a_connection_and_reports_do_not)
{
    server_on(plane, (reply){.when = "GET", .body = CONFIG});
    server_on(plane, (reply){.raw = ""});
    for (int i = 0; i < 3; i++)
        ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_int_eq(server_connections(plane), 1);
    ck_assert_int_eq(report(), STACK_ERROR_NETWORK);
    ck_assert_int_eq(server_count(plane, "POST"), 1);
    ck_assert_int_eq(server_connections(plane), 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("routes");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, generation_1_uses_the_id_and_no_token);
    tcase_add_test(tests, generation_2_uses_the_token);
    tcase_add_test(tests, a_password_in_the_url_is_basic_authentication);
    tcase_add_test(tests, a_payload_goes_out_as_written);
    tcase_add_loop_test(tests, a_bad_payload_is_not_sent, 0, COUNT(bad_payloads));
    tcase_add_test(tests, the_payload_check_finds_inputs);
    tcase_add_test(tests, only_an_inputs_key_gives_a_warning);
    tcase_add_test(tests, a_report_has_a_size_limit);
    tcase_add_test(tests, bad_requests_are_not_sent);
    tcase_add_loop_test(tests, a_phone_home_url_must_be_the_installs_route, 0,
                        COUNT(bad_report_urls));
    tcase_add_test(tests, the_own_origin_and_its_stack_host_need_no_confirmation);
    tcase_add_test(tests, another_origin_gets_the_token_only_while_the_config_names_it);
    tcase_add_test(tests, another_origin_needs_https_or_loopback);
    tcase_add_test(tests, the_stack_host_is_tried_when_the_route_is_missing);
    tcase_add_test(tests, the_stack_host_is_not_tried_otherwise);
    tcase_add_test(tests, a_stack_host_that_does_not_exist_leaves_the_first_error);
    tcase_add_test(tests, the_stack_host_is_tried_when_the_host_turns_the_token_away);
    tcase_add_test(tests, a_host_that_turns_the_token_away_is_blamed_and_not_the_token);
    tcase_add_test(tests, another_403_stays_on_its_host);
    tcase_add_test(tests, a_named_hosts_stack_host_gets_the_token_only_if_it_is_api_url);
    tcase_add_test(tests, reads_reuse_a_connection_and_reports_do_not);
    return suite;
}
