/* Outputs that are set by name. */
#include "fixture.h"

#define CREATE "{\"request_type\":\"Create\","

static void use_request_without_payload(void)
{
    stack_request_free(request);
    request = stack_request_new(client);
    stack_request_set_install_id(request, "inl1");
}

static void assert_reports(const char *body)
{
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_str_eq(last_body(), body);
}

START_TEST(outputs_need_no_payload_and_are_in_every_report)
{
    server_on(plane, (reply){.status = 201});
    use_request_without_payload();
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("payload", "would erase them");
    stack_request_set_output(request, "b", "old");
    stack_request_set_output(request, "a\"", " \"x\",\n\\ ");
    stack_request_set_output(request, "b", "");
    assert_reports(CREATE "\"a\\\"\":\" \\\"x\\\",\\n\\\\ \",\"b\":\"\"}");
    stack_request_set_output(request, "b", "new");
    assert_reports(CREATE "\"a\\\"\":\" \\\"x\\\",\\n\\\\ \",\"b\":\"new\"}");
}
END_TEST

START_TEST(an_output_wins_over_the_payload_and_outlasts_it)
{
    server_on(plane, (reply){.status = 201});
    stack_request_set_output(request, "vpc", "mine");
    set_payload("{\"vpc\":1,\"\":2,\"\\u0076pc\":[3],\"VPC\":4,\"vpc\\u0000\":5}");
    assert_reports(CREATE "\"\":2,\"VPC\":4,\"vpc\\u0000\":5,\"vpc\":\"mine\"}");
    set_payload("{}");
    assert_reports(CREATE "\"vpc\":\"mine\"}");
}
END_TEST

START_TEST(a_bad_value_erases_nothing)
{
    server_on(plane, (reply){.status = 201});
    stack_request_set_output(request, "vpc", "good");
    stack_request_set_output(request, "vpc", _i ? "SECRET\xFF" : NULL);
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("output", "The output \"vpc\" is NULL or not UTF-8");
    ck_assert_int_eq(server_count(plane, ""), 0);
    ck_assert_int_eq(stack_phone_home(request, STACK_REPORT_DELETE, NULL), STACK_OK);
    ck_assert_str_eq(last_body(), "{\"request_type\":\"Delete\"}");
    stack_request_set_output(request, "vpc", "better");
    assert_reports(CREATE "\"vpc\":\"better\"}");
}
END_TEST

static const char *const bad_names[] = {
    NULL, "", "\xFF", "request_type", "phone_home_type", "inputs", "install_inputs"};

START_TEST(a_bad_name_sends_nothing)
{
    stack_request_set_output(NULL, bad_names[_i], "v");
    stack_request_set_output(request, bad_names[_i], "v");
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("output", _i < 3 ? "needs a name" : "has its own meaning");
    ck_assert_int_eq(server_count(plane, ""), 0);
}
END_TEST

START_TEST(an_error_hides_an_output_and_knows_its_name)
{
    stack_request_set_output(request, "account_id", "idSECRET");
    server_on(plane, (reply){.status = 403,
                             .body = "{\"error\":\"phone home account check failed: idSECRET\"}"});
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    assert_error("payload", "failed: [hidden]");
    assert_error("payload", "\"account_id\" is not the cloud account");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("outputs");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, outputs_need_no_payload_and_are_in_every_report);
    tcase_add_test(tests, an_output_wins_over_the_payload_and_outlasts_it);
    tcase_add_loop_test(tests, a_bad_value_erases_nothing, 0, 2);
    tcase_add_loop_test(tests, a_bad_name_sends_nothing, 0, COUNT(bad_names));
    tcase_add_test(tests, an_error_hides_an_output_and_knows_its_name);
    return suite;
}
