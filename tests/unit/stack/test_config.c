#include "fixture.h"
#include "util/base/text.h"
#include "util/os/file.h"

#include <jansson.h>
#include <stdlib.h>

static stack_status parse_bytes(const char *json, size_t length)
{
    stack_config_free(config);
    stack_error_free(error);
    return stack_config_parse(&config, json, length, &error);
}

static stack_status parse(const char *members)
{
    const char *json = format("{\"config\":{%s}}", members);
    return parse_bytes(json, strlen(json));
}

static json_t *flatten(unsigned flags)
{
    char *text;
    ck_assert_int_eq(stack_config_to_json(&text, config, flags, NULL), STACK_OK);
    json_t *flat = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    ck_assert_ptr_nonnull(flat);
    stack_string_free(text);
    return flat;
}

/* Generation 1's expectations lack the fields that came later. */
static void assert_contains(json_t *actual, json_t *expected, const char *name)
{
    if (!json_is_object(expected) || json_object_size(expected) == 0) {
        ck_assert_msg(json_equal(actual, expected), "%s differs", name);
        return;
    }
    const char *key;
    json_t *member;
    json_object_foreach(expected, key, member)
        assert_contains(json_object_get(actual, key), member, key);
}

static const char *const cases[] = {"gen1-aws", "gen1-gcp",   "gen1-minimal",
                                    "gen2-aws", "gen2-azure", "gen2-gcp"};

START_TEST(cases_flatten_as_expected)
{
    stack__buffer answer = {0};
    ck_assert_int_eq(stack__fs_read(&answer, format(TEST_DATA "/config/%s.json", cases[_i])), 0);
    ck_assert_int_eq(parse_bytes(answer.data, answer.length), STACK_OK);
    stack__buffer_free(&answer);
    json_t *expected = json_load_file(format(TEST_DATA "/config/%s.flat.json", cases[_i]), 0, NULL);
    json_t *actual = flatten(STACK_SHOW_SENSITIVE);
    assert_contains(actual, expected, cases[_i]);
    if (strstr(cases[_i], "gen2")) {
        json_object_del(actual, "install_id");
        json_object_del(actual, "unknown_keys");
        ck_assert(json_equal(actual, expected));
    }
    json_decref(actual);
    json_decref(expected);
}
END_TEST

START_TEST(nulls_count_as_absent)
{
    ck_assert_int_eq(parse("\"cloud\":null,\"aws\":null,\"secrets\":{\"a\":null},"
                           "\"auto_generate_secrets\":[null],\"custom_stacks\":[null],"
                           "\"gcp\":{\"provision_policies\":{\"p\":null}}"),
                     STACK_OK);
    ck_assert_str_eq(stack_config_string(config, "cloud"), "");
    ck_assert_str_eq(stack_config_string(config, "secrets.a.value"), "");
    ck_assert_str_eq(stack_config_string(config, "auto_generate_secrets[0]"), "");
    ck_assert_ptr_nonnull(stack_config_find(config, "aws"));
    ck_assert_int_eq(stack_value_kind(stack_config_find(config, "aws")), STACK_KIND_NULL);
    ck_assert_int_eq(stack_value_kind(stack_config_find(config, "custom_stacks[0].index")),
                     STACK_KIND_INTEGER);
    ck_assert_int_eq(stack_value_kind(stack_config_find(config, "gcp.provision_policies.p")),
                     STACK_KIND_LIST);
}
END_TEST

START_TEST(decodes_as_go_does)
{
    static const char json[] =
        "\xEF\xBB\xBF{\"Config\":{\"new\":[1e999,123456789012345678901234567890,{\"\\u0000\":1}],"
        "\"cloud\":\"first\",\"CLOUD\":\"a\\u0000\\ud800\xFF\",\"required_inputs\":[\"b\",\"a\"],"
        "\"install_inputs\":{\"b\":\"1\",\"a\":\"2\",\"B\":\"3\",\"b\":\"4\"}}}";
    ck_assert_int_eq(parse_bytes(json, sizeof json - 1), STACK_OK);
    size_t length;
    const char *cloud = stack_value_string(stack_config_find(config, "cloud"), &length);
    ck_assert_uint_eq(length, 8);
    ck_assert_mem_eq(cloud, "a\0\xEF\xBF\xBD\xEF\xBF\xBD", 9);
    ck_assert_str_eq(stack_config_string(config, "required_input_names[0]"), "b");
    const stack_value *inputs = stack_value_get(stack_config_root(config), "install_inputs");
    ck_assert_uint_eq(stack_value_count(inputs), 3);
    ck_assert_str_eq(stack_value_key_at(inputs, 0, &length), "B");
    ck_assert_str_eq(stack_value_string(stack_value_at(inputs, 2), NULL), "4");
}
END_TEST

START_TEST(a_single_predefined_role_becomes_a_list)
{
    ck_assert_int_eq(parse("\"gcp\":{\"provision_predefined_role\":\"one\",\"custom_roles\":{\"r\":"
                           "{\"predefined_role\":\"b\",\"predefined_roles\":[\"a\",\"b\"]}}}"),
                     STACK_OK);
    ck_assert_str_eq(stack_config_string(config, "gcp.provision_predefined_roles[0]"), "one");
    ck_assert_str_eq(stack_config_string(config, "gcp.custom_roles.r.predefined_roles[0]"), "a");
    ck_assert_ptr_null(stack_config_find(config, "gcp.maintenance_predefined_roles[0]"));
}
END_TEST

static const struct {
    const char *members, *path, *message;
} wrong_types[] = {
    {"\"cloud\":1", "cloud", "must be a string, but it is a number"},
    {"\"gcp\":[]", "gcp", "must be an object, but it is an array"},
    {"\"secrets\":\"SECRET\"", "secrets", "must be an object, but it is a string"},
    {"\"secrets\":{\"a.b\":{\"required\":\"yes\"}}", "secrets[\"a.b\"].required", "a boolean"},
    {"\"auto_generate_secrets\":{}", "auto_generate_secrets", "must be an array"},
    {"\"custom_stacks\":[{},{\"index\":1.0}]", "custom_stacks[1].index", "with a point"},
    {"\"custom_stacks\":[{\"index\":9223372036854775808}]", "custom_stacks[0].index", "64 bits"},
};

START_TEST(a_wrong_type_names_its_path)
{
    ck_assert_int_eq(parse(wrong_types[_i].members), STACK_ERROR_BAD_RESPONSE);
    ck_assert_ptr_null(config);
    assert_error(wrong_types[_i].path, wrong_types[_i].message);
    assert_holds(stack_error_message(error), wrong_types[_i].path);
    assert_lacks(stack_error_message(error), "SECRET");
}
END_TEST

static const char *const not_configs[][2] = {
    {"", "is empty"},
    {"{}", "holds no config"},
    {"[]", "holds no config"},
    {"{\"config\":null}", "holds no config"},
    {"{\"config\":7}", "config must be an object"},
    {"{\"config\":\n{]}", "line 2, column 2"},
};

START_TEST(other_documents_are_refused)
{
    ck_assert_int_eq(parse_bytes(not_configs[_i][0], strlen(not_configs[_i][0])),
                     STACK_ERROR_BAD_RESPONSE);
    assert_holds(stack_error_message(error), not_configs[_i][1]);
}
END_TEST

START_TEST(size_depth_and_count_are_limited)
{
    size_t size = 64 * 1024 * 1024 + 1;
    char *json = malloc(size);
    ck_assert_ptr_nonnull(json);
    memset(json, '[', size);
    ck_assert_int_eq(parse_bytes(json, size), STACK_ERROR_LIMIT);
    assert_error(NULL, "64 MiB");
    ck_assert_int_eq(parse_bytes(json, size - 1), STACK_ERROR_LIMIT);
    assert_error(NULL, "256 levels");

    char *end = json + sprintf(json, "{\"config\":{\"custom_stacks\":[0");
    for (int i = 0; i < 8000000; i++, end += 2)
        memcpy(end, ",0", 2);
    end += sprintf(end, "]}}");
    ck_assert_int_eq(parse_bytes(json, (size_t)(end - json)), STACK_ERROR_LIMIT);
    assert_error(NULL, "8000000 values");
    free(json);
}
END_TEST

static bool list_sensitive(void *list, const char *path, const stack_value *value)
{
    return !stack_value_is_sensitive(value) || stack__buffer_format(list, "%s ", path);
}

START_TEST(sensitive_text_is_marked_and_withheld)
{
    ck_assert_int_eq(
        parse("\"phone_home_url\":\"https://a.test/v1/installs/i/phone-home/SECRET\","
              "\"install_inputs\":{\"key\":\"SECRET\",\"open\":\"1\"},"
              "\"sensitive_inputs\":[\"key\",\"gone\"],\"secrets\":{\"s\":{\"value\":\"SECRET\"}},"
              "\"custom_stacks\":[{\"parameters\":{\"p\":\"SECRET\",\"q\":\"1\"},"
              "\"input_parameters\":{\"p\":\"key\",\"q\":\"open\",\"r\":\"key\"}}],"
              "\"gcp\":{\"runner_api_token\":\"SECRET\"}"),
        STACK_OK);
    stack__buffer list = {0};
    ck_assert_int_eq(stack_config_pairs(config, list_sensitive, &list, NULL), STACK_OK);
    ck_assert_str_eq(list.data, "phone_home_url install_inputs.key secrets.s.value "
                                "custom_stacks[0].parameters.p gcp.runner_api_token ");
    stack__buffer_free(&list);

    char *json;
    ck_assert_int_eq(stack_config_to_json(&json, config, 0, NULL), STACK_OK);
    assert_lacks(json, "SECRET");
    assert_holds(json, "\"install_inputs\":{\"key\":null,\"open\":\"1\"}");
    stack_string_free(json);

    ck_assert_int_eq(parse("\"phone_home_url\":\"https://a.test/v1/stacks/i/phone-home/\""), 0);
    ck_assert(!stack_value_is_sensitive(stack_config_find(config, "phone_home_url")));
}
END_TEST

START_TEST(a_redacted_config_stands_alone_and_holds_no_secret)
{
    ck_assert_int_eq(parse("\"install_inputs\":{\"key\":\"SECRET\",\"dsn\":\"password=SECRET\","
                           "\"open\":\"1\"},\"cloud\":\"x-SECRET\""),
                     STACK_OK);
    ck_assert(stack_value_is_sensitive(stack_config_find(config, "install_inputs.open")));
    ck_assert(!stack_value_is_withheld(stack_config_root(config)));
    char *json;
    ck_assert_int_eq(stack_config_to_json(&json, config, 0, NULL), STACK_OK);
    assert_lacks(json, "SECRET");
    assert_holds(json, "{\"dsn\":null,\"key\":null,\"open\":null}");
    stack_string_free(json);

    stack_config *safe;
    const char *const kept[] = {"dsn", "open", "absent"};
    ck_assert_int_eq(stack_config_redact(&safe, config, kept, 3, &error), STACK_ERROR_INVALID);
    assert_error("keep_inputs", "has none of that name");
    ck_assert_ptr_null(safe);
    ck_assert_int_eq(stack_config_redact(&safe, config, NULL, 1, NULL), STACK_ERROR_INVALID);
    ck_assert_int_eq(stack_config_redact(&safe, config, kept, 2, NULL), STACK_OK);
    stack_config_free(config);
    config = safe;
    ck_assert_str_eq(stack_config_string(config, "install_inputs.key"), "");
    ck_assert(stack_value_is_withheld(stack_config_find(config, "install_inputs.key")));
    ck_assert(stack_value_is_withheld(stack_config_find(config, "cloud")));
    ck_assert(!stack_value_is_withheld(stack_config_find(config, "install_inputs.open")));
    ck_assert_int_eq(stack_config_to_json(&json, config, STACK_SHOW_SENSITIVE, NULL), STACK_OK);
    assert_holds(json, "{\"dsn\":\"password=(withheld)\",\"key\":null,\"open\":\"1\"}");
    stack_string_free(json);
}
END_TEST

static bool stop_at_third(void *count, const char *path, const stack_value *value)
{
    return path && value && ++*(int *)count < 3;
}

START_TEST(paths_and_accessors)
{
    ck_assert_int_eq(parse("\"install_inputs\":{\"a.b\":\"dot\",\"\":\"none\",\"q\\\"\":\"quote\"},"
                           "\"custom_stacks\":[{\"index\":-7}],"
                           "\"secrets\":{\"s\":{\"required\":true}}"),
                     STACK_OK);
    ck_assert_str_eq(stack_config_string(config, "install_inputs[\"a.b\"]"), "dot");
    ck_assert_str_eq(stack_config_string(config, "[\"install_inputs\"][\"\"]"), "none");
    ck_assert_str_eq(stack_config_string(config, "install_inputs[\"q\\\"\"]"), "quote");
    ck_assert_int_eq(stack_value_integer(stack_config_find(config, "custom_stacks[0].index")), -7);
    ck_assert(stack_value_bool(stack_config_find(config, "secrets.s.required")));
    ck_assert_ptr_eq(stack_config_find(config, ""), stack_config_root(config));
    const char *const nowhere[] = {"nothing",
                                   ".cloud",
                                   "cloud.",
                                   "cloud.x",
                                   "gcp.region",
                                   "install_inputs.a.b",
                                   "install_inputs[0]",
                                   "custom_stacks[1]",
                                   "custom_stacks[-1]",
                                   "custom_stacks[0",
                                   "custom_stacks[",
                                   "custom_stacks[0]name",
                                   "custom_stacks.0",
                                   NULL};
    for (int i = 0; i < COUNT(nowhere); i++)
        ck_assert_ptr_null(stack_config_find(config, nowhere[i]));

    int count = 0;
    ck_assert_int_eq(stack_config_pairs(config, stop_at_third, &count, NULL), STACK_OK);
    ck_assert_int_eq(count, 3);
}
END_TEST

START_TEST(null_and_the_wrong_kind_are_harmless)
{
    ck_assert_int_eq(parse("\"cloud\":\"gcp\""), STACK_OK);
    const stack_value *values[] = {NULL, stack_config_find(config, "cloud")};
    size_t length = 1;
    for (int i = 0; i < COUNT(values); i++) {
        ck_assert(!stack_value_bool(values[i]) && !stack_value_integer(values[i]));
        ck_assert(!stack_value_count(values[i]) && !stack_value_at(values[i], 0));
        ck_assert(!stack_value_key_at(values[i], 0, &length) && length == 0);
        ck_assert(!stack_value_get(values[i], "a") && !stack_value_is_sensitive(values[i]));
    }
    ck_assert_ptr_null(stack_value_string(stack_config_root(config), NULL));
    ck_assert(!stack_config_root(NULL) && !stack_config_string(NULL, "cloud"));
    ck_assert(!*stack_error_message(NULL) && !stack_error_subject(NULL));
    char *json;
    ck_assert_int_eq(stack_config_to_json(&json, NULL, 0, NULL), STACK_ERROR_INVALID);
    ck_assert_int_eq(stack_config_to_json(&json, config, 2, NULL), STACK_ERROR_INVALID);
    ck_assert_ptr_null(json);
    ck_assert_int_eq(stack_config_pairs(config, NULL, NULL, NULL), STACK_ERROR_INVALID);
    ck_assert_int_eq(stack_config_parse(NULL, "", 0, NULL), STACK_ERROR_INVALID);
    ck_assert_int_eq(stack_fetch_config(NULL, request, NULL), STACK_ERROR_INVALID);
}
END_TEST

static void check_members(const stack_field *field, stack__buffer *sensitive)
{
    while (stack_field_element(field))
        field = stack_field_element(field);
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(field, i)); i++) {
        const char *text = stack_field_description(member);
        ck_assert_msg(*text && text[strlen(text) - 1] == '.', "%s", stack_field_name(member));
        if (stack_field_is_sensitive(member))
            stack__buffer_format(sensitive, "%s ", stack_field_name(member));
        check_members(member, sensitive);
    }
}

START_TEST(fields_are_described_and_keep_the_go_providers_sensitivity)
{
    stack__buffer sensitive = {0};
    check_members(stack_field_root(), &sensitive);
    ck_assert_str_eq(sensitive.data, "secrets value runner_api_token ");
    stack__buffer_free(&sensitive);
}
END_TEST

/* Keys from few letters, so that many repeat, extend one another or differ only in a NUL. */
START_TEST(a_map_in_any_order_is_sorted_and_the_last_of_a_key_wins)
{
    static const int shared_bytes[] = {0, 5, 8, 21, 60, 70};
    static const char *const letters[] = {"a", "b", "\\u0000", "\xC3\xA9"};
    uint64_t seed = 9;
    json_t *expected = json_object();
    stack__buffer json = {0}, written = {0};
    stack__buffer_string(&json, "{\"config\":{\"install_inputs\":{");
    for (int i = 0; i < 3000; i++) {
        stack__buffer_format(&written, "\"%.*d", shared_bytes[_i], 0);
        for (uint32_t left = test_random(&seed) % 12; left > 0; left--)
            stack__buffer_string(&written, letters[test_random(&seed) % COUNT(letters)]);
        stack__buffer_byte(&written, '"');
        stack__buffer_format(&json, "%s%s:\"%d\"", i ? "," : "", written.data, i);
        json_t *key = json_loads(written.data, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
        json_object_setn_new(expected, json_string_value(key), json_string_length(key),
                             json_sprintf("%d", i));
        json_decref(key);
        stack__buffer_free(&written);
    }
    stack__buffer_string(&json, "}}}");
    ck_assert_int_eq(parse_bytes(json.data, json.length), STACK_OK);

    const stack_value *inputs = stack_config_find(config, "install_inputs");
    ck_assert_uint_eq(stack_value_count(inputs), json_object_size(expected));
    ck_assert_uint_lt(stack_value_count(inputs), 2500);
    stack__text previous = {0};
    for (size_t i = 0; i < stack_value_count(inputs); i++) {
        stack__text key;
        key.data = stack_value_key_at(inputs, i, &key.length);
        ck_assert(i == 0 || stack__text_order(previous, key) < 0);
        ck_assert_str_eq(stack_value_string(stack_value_at(inputs, i), NULL),
                         json_string_value(json_object_getn(expected, key.data, key.length)));
        previous = key;
    }
    json_decref(expected);
    stack__buffer_free(&json);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("config");
    TCase *tests = add_fixture_case(suite);
    tcase_add_loop_test(tests, cases_flatten_as_expected, 0, COUNT(cases));
    tcase_add_loop_test(tests, a_map_in_any_order_is_sorted_and_the_last_of_a_key_wins, 0, 6);
    tcase_add_test(tests, nulls_count_as_absent);
    tcase_add_test(tests, decodes_as_go_does);
    tcase_add_test(tests, a_single_predefined_role_becomes_a_list);
    tcase_add_loop_test(tests, a_wrong_type_names_its_path, 0, COUNT(wrong_types));
    tcase_add_loop_test(tests, other_documents_are_refused, 0, COUNT(not_configs));
    tcase_add_test(tests, size_depth_and_count_are_limited);
    tcase_add_test(tests, sensitive_text_is_marked_and_withheld);
    tcase_add_test(tests, a_redacted_config_stands_alone_and_holds_no_secret);
    tcase_add_test(tests, paths_and_accessors);
    tcase_add_test(tests, null_and_the_wrong_kind_are_harmless);
    tcase_add_test(tests, fields_are_described_and_keep_the_go_providers_sensitivity);
    return suite;
}
