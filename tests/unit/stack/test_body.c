/* What a report's body holds, also when a request is used again. */
#include "fixture.h"
#include "stack/request.h"

#define CREATE "{\"request_type\":\"Create\""

static void assert_sends(const char *members)
{
    char *body;
    server_on(plane, (reply){.status = 201});
    ck_assert_int_eq(stack_report_body(&body, request, STACK_REPORT_CREATE, NULL), STACK_OK);
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_str_eq(last_body(), format(CREATE "%s%s}", *members ? "," : "", members));
    ck_assert_str_eq(body, last_body());
    stack_string_free(body);
}

static const struct {
    const char *written, *sent;
} lists[] = {
    {"[ \"a\", \"b\" ]", "\"a,b\""},
    {"[]", "\"\""},
    {"[12345678901234567890,1.50,true,false,\"\"]", "\"12345678901234567890,1.50,true,false,\""},
    {"[\"q\\\"\\u00e9\",\"\\\\u002c\"]", "\"q\\\"\\u00e9,\\\\u002c\""},
    {"{\"inner\":[\"a,b\",null]}", "{\"inner\":[\"a,b\",null]}"},
};

START_TEST(a_list_under_a_key_is_joined)
{
    set_payload(format("{\"k\":%s}", lists[_i].written));
    assert_sends(format("\"k\":%s", lists[_i].sent));
}
END_TEST

static const char *const bad_lists[] = {"[\"SECRET,b\"]", "[\"a\\u002Cb\"]", "[null]", "[[]]",
                                        "[1,{}]"};

START_TEST(any_other_array_stops_all_but_a_delete)
{
    const char *payload = format("{\"good\":[1],\"bad\\u001b\":%s}", bad_lists[_i]);
    ck_assert_int_eq(stack_payload_check(NULL, payload, strlen(payload), NULL),
                     STACK_ERROR_INVALID);
    set_payload(payload);
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("payload", "cannot store under \"bad\\u001b\". It keeps a list as text");
    ck_assert_int_eq(server_count(plane, ""), 0);
    server_on(plane, (reply){.status = 201});
    ck_assert_int_eq(stack_phone_home(request, STACK_REPORT_DELETE, NULL), STACK_OK);
}
END_TEST

START_TEST(five_bad_arrays_are_named_and_long_keys_are_cut)
{
    set_payload(format("{\"%099d\xC3\xA9\":[[]],\"b\":[[]],\"c\":[[]],\"d\":[[]],\"e\":[[]],"
                       "\"f\":[[]],\"g\":[[]]}",
                       0));
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("payload", "00...\", \"b\", \"c\", \"d\", \"e\" and 2 more. ");
}
END_TEST

START_TEST(only_a_delete_can_do_without_a_payload)
{
    stack_request_free(request);
    request = stack_request_new(client);
    stack_request_set_install_id(request, "inl1");
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("payload", "would erase them");
    server_on(plane, (reply){.status = 201});
    ck_assert_int_eq(stack_phone_home(request, STACK_REPORT_DELETE, NULL), STACK_OK);
    set_payload("");
    assert_sends("");
}
END_TEST

START_TEST(an_input_is_sent_until_it_is_acknowledged)
{
    server_on(plane, (reply){.times = 1, .status = 400});
    server_on(plane, (reply){.status = 201});
    stack_request_add_input(request, "a", "1", 1);
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    ck_assert_int_eq(stack_phone_home(request, STACK_REPORT_DELETE, NULL), STACK_OK);
    assert_sends("\"inputs\":{\"a\":\"1\"}");
    assert_sends("");
    for (int i = 0; i < 1000; i++)
        stack_request_add_input(request, "b", "2", 1);
    assert_sends("\"inputs\":{\"b\":\"2\"}");
    stack_request_add_input(request, "a", "1", 1);
    assert_sends("\"inputs\":{\"a\":\"1\"}");
}
END_TEST

START_TEST(so_are_the_payloads_inputs_unless_they_are_an_output)
{
    set_payload("{\"inputs\":{\"a\":\"1\"},\"k\":1}");
    assert_sends("\"inputs\":{\"a\":\"1\"},\"k\":1");
    assert_sends("\"k\":1");
    use_generation_1(NULL);
    set_payload("{\"inputs\":{\"a\":\"1\"}}");
    assert_sends("\"inputs\":{\"a\":\"1\"}");
    assert_sends("\"inputs\":{\"a\":\"1\"}");
}
END_TEST

START_TEST(a_copy_in_install_inputs_does_not_undo_an_input)
{
    stack_client_set_refuse_stale_reports(client, false);
    set_payload("{\"install_inputs\":{\"b\":2,\"a\":\"old\"}}");
    stack_request_add_input(request, "a", "new", 3);
    assert_sends("\"install_inputs\":{\"a\":\"new\",\"b\":2},\"inputs\":{\"a\":\"new\"}");
    assert_sends("\"install_inputs\":{\"a\":\"new\",\"b\":2}");
}
END_TEST

START_TEST(a_withheld_input_does_not_overwrite_the_real_one)
{
    set_payload("{\"install_inputs\":{\"key\":null,\"a\":\"1\"},\"inputs\":{\"key\":null}}");
    assert_sends("\"install_inputs\":{\"a\":\"1\"}");
    set_payload("{\"install_inputs\":{\"dsn\":\"password=" STACK_WITHHELD "\"}}");
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("inputs", "\"dsn\" has (withheld) in place of a secret");
    set_payload("{}");
    stack_request_add_input(request, "key", STACK_WITHHELD, strlen(STACK_WITHHELD));
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("inputs", "\"key\" has (withheld) in place of a secret");
}
END_TEST

START_TEST(replaced_values_are_not_kept)
{
    const char *value = format("%01000d", 0);
    for (int i = 0; i < 10000; i++)
        stack_request_add_input(request, "a", value, strlen(value));
    ck_assert_uint_lt(request->inputs.arena.size, 64UL * 1024);
}
END_TEST

START_TEST(a_bad_payload_or_value_can_be_replaced)
{
    set_payload("[");
    stack_request_add_input(request, "a", "\xFF", 1);
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("payload", "The payload is not valid JSON");
    set_payload("{\"k\":1}");
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("inputs", "\"a\" needs a value in UTF-8");
    stack_request_add_input(request, "a", "1", 1);
    assert_sends("\"k\":1,\"inputs\":{\"a\":\"1\"}");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("body");
    TCase *tests = add_fixture_case(suite);
    tcase_add_loop_test(tests, a_list_under_a_key_is_joined, 0, COUNT(lists));
    tcase_add_loop_test(tests, any_other_array_stops_all_but_a_delete, 0, COUNT(bad_lists));
    tcase_add_test(tests, five_bad_arrays_are_named_and_long_keys_are_cut);
    tcase_add_test(tests, only_a_delete_can_do_without_a_payload);
    tcase_add_test(tests, an_input_is_sent_until_it_is_acknowledged);
    tcase_add_test(tests, so_are_the_payloads_inputs_unless_they_are_an_output);
    tcase_add_test(tests, a_copy_in_install_inputs_does_not_undo_an_input);
    tcase_add_test(tests, a_withheld_input_does_not_overwrite_the_real_one);
    tcase_add_test(tests, replaced_values_are_not_kept);
    tcase_add_test(tests, a_bad_payload_or_value_can_be_replaced);
    return suite;
}
