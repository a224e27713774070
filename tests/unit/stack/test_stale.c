/* Stamps that are made from an earlier report or a version, and when the config is read. */
#include "fixture.h"

/* Reports are written as their payload's "inputs" object; NULL is no previous report. */
static const struct {
    const char *previous, *current, *server;
    const char *sent; /* NULL if it is refused. */
    int reads;
} input_cases[] = {
    {"{\"a\":\"1\"}", "{\"a\":\"1\"}", "{\"a\":\"1\",\"other\":\"x\"}", "{\"a\":\"1\"}", 1},
    {"{\"a\":\"1\"}", "{\"a\":\"1\"}", "{\"a\":\"SECRET\"}", NULL, 1},
    {"{\"a\":\"1\"}", "{\"a\":\"1\"}", "{\"a\":\"\"}", NULL, 1},
    {"{\"a\":\"1\"}", "{\"a\":\"0\",\"\\u0061\":\"1\"}", "{\"a\":\"1\\u0000\"}", NULL, 1},
    /* The report changes it, adds it or drops it. */
    {"{\"a\":\"1\"}", "{\"a\":\"2\"}", "{\"a\":\"1\"}", "{\"a\":\"2\"}", 1},
    {"{\"a\":\"1\"}", "{\"a\":\"2\"}", "{\"a\":\"2\"}", "{\"a\":\"2\"}", 1},
    {"{\"a\":\"1\"}", "{\"a\":\"2\"}", "{\"a\":\"3\"}", NULL, 1},
    {"{\"a\":\"1\"}", "{\"a\":\"\"}", "{\"a\":\"1\"}", "{\"a\":\"\"}", 1},
    {"{\"a\":\"\"}", "{\"a\":\"2\"}", "{\"a\":\"default\"}", "{\"a\":\"2\"}", 1},
    {"{\"b\":\"1\"}", "{\"a\":\"1\"}", "{\"a\":\"3\",\"b\":\"3\"}", "{\"a\":\"1\"}", 0},
    {NULL, "{\"a\":\"1\"}", "{\"a\":\"3\"}", "{\"a\":\"1\"}", 0},
    /* The control plane judges a name that it lacks, and a value that is no string. */
    {"{\"a\":\"1\"}", "{\"a\":\"1\"}", "{}", "{\"a\":\"1\"}", 1},
    {"{\"a\":\"\"}", "{\"a\":\"\",\"b\":1}", "{\"a\":\"3\"}", "{\"b\":1}", 1},
    /* A default and a change look the same, and both are left alone. */
    {"{\"a\":\"\",\"b\":\"\"}", "{\"a\":\"\",\"b\":\"\"}", "{\"a\":\"3\",\"b\":\"\"}",
     "{\"b\":\"\"}", 1},
};

static void set_inputs(stack_request *target, const char *inputs)
{
    const char *payload = format("{\"inputs\":%s}", inputs);
    stack_request_set_payload(target, payload, strlen(payload));
}

static stack_request *new_previous(void)
{
    stack_request *previous = stack_request_new(client);
    stack_request_set_install_id(previous, "inl1");
    return previous;
}

static void follow(stack_request *previous)
{
    stack_request_set_previous_report(request, previous);
    stack_request_free(previous);
}

static void serve(const char *fields)
{
    server_on(plane, (reply){.when = "GET", .body = format("{\"config\":{%s}}", fields)});
    server_on(plane, (reply){.status = 201});
}

START_TEST(a_repeated_input_must_still_hold)
{
    serve(format("\"install_inputs\":%s", input_cases[_i].server));
    set_inputs(request, input_cases[_i].current);
    if (input_cases[_i].previous) {
        stack_request *previous = new_previous();
        set_inputs(previous, input_cases[_i].previous);
        follow(previous);
    }
    const char *sent = input_cases[_i].sent;
    ck_assert_int_eq(report(), sent ? STACK_OK : STACK_ERROR_STALE);
    ck_assert_int_eq(server_count(plane, "GET"), input_cases[_i].reads);
    ck_assert_int_eq(server_count(plane, "POST"), sent != NULL);
    if (sent)
        ck_assert_str_eq(last_body(), format("{\"request_type\":\"Create\",\"inputs\":%s}", sent));
    else
        assert_error("inputs", "undo a change made on the control plane to \"a\". ");
}
END_TEST

START_TEST(added_inputs_count_and_five_are_named)
{
    stack_request *previous = new_previous();
    stack__buffer current = {0};
    for (int i = 0; i < 7; i++) {
        stack_request_add_input(previous, format("n%d", i), "old", 3);
        stack_request_add_input(request, format("n%d", i), "old", 3);
        stack__buffer_format(&current, "%s\"n%d\":\"new\"", i ? "," : "", i);
    }
    follow(previous);
    serve(format("\"install_inputs\":{%s}", current.data));
    stack__buffer_free(&current);
    ck_assert_int_eq(report(), STACK_ERROR_STALE);
    assert_error("inputs", "\"n0\", \"n1\", \"n2\", \"n3\", \"n4\" and 2 more. ");
    assert_error("inputs", "Make the report again");
}
END_TEST

START_TEST(a_previous_report_that_set_nothing_here_is_no_baseline)
{
    serve("\"install_inputs\":{\"a\":\"2\"}");
    set_inputs(request, "{\"a\":\"1\"}");
    stack_request *previous = new_previous();
    set_inputs(previous, "{\"a\":\"1\"}");
    if (_i == 0)
        stack_request_set_install_id(previous, "inl2");
    else if (_i == 1)
        stack_request_set_phone_home_id(previous, PHONE_HOME_ID);
    else
        stack_request_set_payload(previous, "null", 4);
    follow(previous);
    ck_assert_int_eq(report(), STACK_OK);
}
END_TEST

static const struct {
    const char *planned, *newest;
    stack_status status;
} version_cases[] = {
    {"isv1", "isv1", STACK_OK},
    {"isv1", "isv2", STACK_ERROR_STALE},
    {"", "isv1", STACK_ERROR_STALE},
    {"isv1", "", STACK_ERROR_STALE},
    {"", "", STACK_OK},
    {NULL, "isv1", STACK_OK},
};

START_TEST(the_version_must_be_the_newest)
{
    serve(format("\"stack_version_id\":\"%s\"", version_cases[_i].newest));
    stack_request_set_stack_version_id(request, version_cases[_i].planned);
    ck_assert_int_eq(report(), version_cases[_i].status);
    ck_assert_int_eq(server_count(plane, "POST"), error == NULL);
    if (error)
        assert_error("stack_version_id", "Apply the newest");
}
END_TEST

START_TEST(nothing_is_read_when_it_is_off_for_a_delete_or_in_generation_1)
{
    serve("\"stack_version_id\":\"isv2\"");
    stack_request_set_stack_version_id(request, "isv1");
    if (_i == 0)
        stack_client_set_refuse_stale_reports(client, false);
    if (_i == 1)
        stack_request_set_phone_home_id(request, PHONE_HOME_ID);
    ck_assert_int_eq(
        stack_phone_home(request, _i == 2 ? STACK_REPORT_DELETE : STACK_REPORT_UPDATE, NULL),
        STACK_OK);
    ck_assert_int_eq(server_count(plane, "GET"), 0);
}
END_TEST

START_TEST(a_failed_read_sends_no_report)
{
    server_on(plane, (reply){.when = "GET", .status = 500});
    serve("");
    stack_request_set_stack_version_id(request, "isv1");
    ck_assert_int_eq(report(), STACK_ERROR_SERVER);
    assert_error(NULL, "to check that the report is up to date, so the report was not sent");
    ck_assert_int_eq(server_count(plane, "POST"), 0);
}
END_TEST

START_TEST(a_token_that_may_not_read_still_reports)
{
    static const int statuses[] = {401, 403, 404};
    server_on(plane, (reply){.when = "GET", .status = statuses[_i], .body = "{\"error\":\"no\"}"});
    serve("");
    stack_request_set_stack_version_id(request, "isv1");
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_int_eq(server_count(plane, "POST"), 1);
    assert_holds(logged.data, "so the report is not checked");
}
END_TEST

START_TEST(a_failed_sign_in_is_not_tried_twice)
{
    server_on(plane, (reply){.status = 401});
    use_oidc();
    stack_request_set_stack_version_id(request, "isv1");
    ck_assert_int_eq(report(), STACK_ERROR_AUTH);
    ck_assert_int_eq(server_count(plane, ""), 1);
}
END_TEST

START_TEST(a_previous_report_counts_once_it_is_sent)
{
    serve("\"install_inputs\":{\"a\":\"theirs\"}");
    stack_request *previous = new_previous();
    stack_request_set_payload(previous, "{}", 2);
    stack_request_add_input(previous, "a", "1", 1);
    ck_assert_int_eq(stack_phone_home(previous, STACK_REPORT_CREATE, NULL), STACK_OK);
    follow(previous);
    stack_request_add_input(request, "a", "1", 1);
    ck_assert_int_eq(report(), STACK_ERROR_STALE);
}
END_TEST

START_TEST(one_read_also_confirms_a_vendors_url)
{
    const char *url = url_of(other, "127.0.0.1", "/v1/stacks/inl1/phone-home");
    serve(format("\"stack_version_id\":\"isv1\",\"phone_home_url\":\"%s\"", url));
    server_on(other, (reply){.status = 201});
    stack_request_set_phone_home_url(request, url);
    stack_request_set_stack_version_id(request, "isv1");
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_int_eq(server_count(plane, ""), 1);
    ck_assert_int_eq(server_count(other, "POST"), 1);
}
END_TEST

static const struct {
    const char *text;
    stack_status status;
} variable_cases[] = {{"1", STACK_ERROR_STALE}, {" True\n", STACK_ERROR_STALE},
                      {"0", STACK_OK},          {"false", STACK_OK},
                      {"", STACK_ERROR_STALE},  {"yes", STACK_ERROR_INVALID}};

START_TEST(the_variable_decides_unless_the_setter_has_spoken)
{
    server_on(plane, (reply){.body = CONFIG});
    test_set_variable("NUON_REFUSE_STALE_REPORTS", variable_cases[_i].text);
    stack_client_use_environment(client);
    stack_request_set_stack_version_id(request, "isv1");
    ck_assert_int_eq(report(), variable_cases[_i].status);

    use_generation_2(NULL);
    stack_client_set_refuse_stale_reports(client, false);
    stack_client_use_environment(client);
    stack_request_set_stack_version_id(request, "isv1");
    ck_assert_int_eq(report(), STACK_OK);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stale");
    TCase *tests = add_fixture_case(suite);
    tcase_add_loop_test(tests, a_repeated_input_must_still_hold, 0, COUNT(input_cases));
    tcase_add_test(tests, added_inputs_count_and_five_are_named);
    tcase_add_loop_test(tests, a_previous_report_that_set_nothing_here_is_no_baseline, 0, 3);
    tcase_add_loop_test(tests, the_version_must_be_the_newest, 0, COUNT(version_cases));
    tcase_add_loop_test(tests, nothing_is_read_when_it_is_off_for_a_delete_or_in_generation_1, 0,
                        3);
    tcase_add_test(tests, a_failed_read_sends_no_report);
    tcase_add_loop_test(tests, a_token_that_may_not_read_still_reports, 0, 3);
    tcase_add_test(tests, a_failed_sign_in_is_not_tried_twice);
    tcase_add_test(tests, a_previous_report_counts_once_it_is_sent);
    tcase_add_test(tests, one_read_also_confirms_a_vendors_url);
    tcase_add_loop_test(tests, the_variable_decides_unless_the_setter_has_spoken, 0,
                        COUNT(variable_cases));
    return suite;
}
