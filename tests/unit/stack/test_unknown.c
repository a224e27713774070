/* What a newer server sends: the answer as it came, and the keys that the field table lacks. */
#include "fixture.h"

static stack__buffer seen;

static bool note(void *left, const char *path, const char *key, const stack_field *object,
                 const char *json, size_t length)
{
    stack__buffer_format(&seen, "%s|%s|%s|%.*s\n", path, key,
                         stack_field_name(stack_field_member(object, 0)), (int)length, json);
    return !left || --*(int *)left > 0;
}

static const char *unknown_in(const char *json, int *left)
{
    ck_assert_int_eq(stack_config_unknown_keys(json, strlen(json), note, left, NULL), STACK_OK);
    const char *lines = format("%s", stack__buffer_text(&seen));
    stack__buffer_free(&seen);
    return lines;
}

static const struct {
    const char *config, *found;
} cases[] = {
    {"{}", ""},
    {"{\"a\":{\"b\": 1},\"cloud\":\"gcp\",\"c\":null}",
     "a|a|install_id|{\"b\": 1}\nc|c|install_id|null\n"},
    {"{\"CLOUD\":\"\",\"cl\\u006fud\":\"\",\"required_inputs\":[],\"required_input_names\":[]}",
     ""},
    {"{\"install_inputs\":{\"any\":\"\"},\"gcp\":{\"provision_policies\":{\"any\":[]}}}", ""},
    {"{\"AWS\":{\"custom_roles\":{\"a.b\":{\"enabld\":true}},\"zone\":1}}",
     "aws.custom_roles[\"a.b\"].enabld|enabld|permissions|true\naws.zone|zone|region|1\n"},
    {"{\"custom_stacks\":[{},null,{\"x\\ny\":[]}]}", "custom_stacks[2][\"x\\ny\"]|x\ny|name|[]\n"},
    {"{\"\":0}", "[\"\"]||install_id|0\n"},
    /* A wrong type is the parser's to report, and hides no other key. */
    {"{\"gcp\":[{\"a\":1}],\"cloud\":{\"b\":1},\"custom_stacks\":{\"c\":{\"d\":1}},\"e\":1}",
     "e|e|install_id|1\n"},
};

START_TEST(unknown_keys_are_found_with_their_places)
{
    ck_assert_str_eq(unknown_in(format("{\"beside\":1,\"config\":%s}", cases[_i].config), NULL),
                     cases[_i].found);
}
END_TEST

START_TEST(the_callback_can_stop)
{
    ck_assert_str_eq(unknown_in("{\"config\":{\"gcp\":{\"a\":1,\"b\":2},\"c\":3}}", &(int){1}),
                     "gcp.a|a|project_id|1\n");
}
END_TEST

START_TEST(our_own_output_has_no_unknown_key)
{
    static const char answer[] = "{\"config\":{\"gcp\":{\"custom_roles\":{\"r\":{}}},\"aws\":{},"
                                 "\"azure\":{},\"secrets\":{\"s\":{}},\"custom_stacks\":[{}]}}";
    char *json;
    ck_assert_int_eq(stack_config_parse(&config, answer, strlen(answer), NULL), STACK_OK);
    ck_assert_int_eq(stack_config_to_json(&json, config, 0, NULL), STACK_OK);
    ck_assert_str_eq(unknown_in(json, NULL), "");
    stack_string_free(json);
}
END_TEST

START_TEST(what_is_no_config_is_an_error)
{
    static const char *const texts[][2] = {{"", "is empty"},
                                           {"{\"config\":", "not valid JSON"},
                                           {"{\"a\":1}", "holds no config"},
                                           {"{\"config\":[]}", "must be an object"}};
    const char *text = texts[_i][0];
    ck_assert_int_eq(stack_config_unknown_keys(text, strlen(text), note, NULL, &error),
                     STACK_ERROR_BAD_RESPONSE);
    assert_holds(stack_error_message(error), texts[_i][1]);
    ck_assert_int_eq(stack_config_unknown_keys(CONFIG, strlen(CONFIG), NULL, NULL, NULL),
                     STACK_ERROR_INVALID);
}
END_TEST

START_TEST(wire_names_are_the_servers)
{
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(stack_field_root(), i)); i++)
        if (strcmp(stack_field_name(member), stack_field_wire_name(member)) != 0)
            stack__buffer_format(&seen, "%s ", stack_field_wire_name(member));
    ck_assert_str_eq(stack__buffer_text(&seen), "required_inputs sensitive_inputs ");
    stack__buffer_free(&seen);
    ck_assert_str_eq(stack_field_wire_name(NULL), "");
}
END_TEST

START_TEST(the_answer_is_kept_only_on_request)
{
    static const char answer[] = " {\"config\": {\"new\": 1.50}, \"more\": \"\\u003c\"}\n";
    size_t length = 1;
    server_on(plane, (reply){.body = answer});
    ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_ptr_null(stack_config_answer(config, &length));
    ck_assert_uint_eq(length, 0);

    stack_request_set_keep_answer(request, true);
    ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_str_eq(stack_config_answer(config, &length), answer);
    ck_assert_uint_eq(length, strlen(answer));
    ck_assert_ptr_null(stack_config_answer(NULL, NULL));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("unknown");
    TCase *tests = add_fixture_case(suite);
    tcase_add_loop_test(tests, unknown_keys_are_found_with_their_places, 0, COUNT(cases));
    tcase_add_test(tests, the_callback_can_stop);
    tcase_add_test(tests, our_own_output_has_no_unknown_key);
    tcase_add_loop_test(tests, what_is_no_config_is_an_error, 0, 4);
    tcase_add_test(tests, wire_names_are_the_servers);
    tcase_add_test(tests, the_answer_is_kept_only_on_request);
    return suite;
}
