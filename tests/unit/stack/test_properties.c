/* Random configs in the shape of the field table, with jansson as the independent judge. */
#include "fixture.h"

#include <jansson.h>
#include <stdlib.h>

static uint64_t seed;

static json_t *random_text(size_t shortest, bool with_nul)
{
    static const char *const pieces[] = {
        "a", "B", "7",  "_",  "-",  ".",        "[",
        "]", " ", "\"", "\\", "\n", "\xC3\xA9", "\xF0\x9F\x9A\x80"};
    stack__buffer text = {0};
    for (size_t i = shortest + test_random(&seed) % 4; i > 0; i--) {
        if (with_nul && test_random(&seed) % 16 == 0)
            stack__buffer_byte(&text, '\0');
        stack__buffer_string(&text, pieces[test_random(&seed) % COUNT(pieces)]);
    }
    json_t *string = json_stringn(stack__buffer_text(&text), text.length);
    stack__buffer_free(&text);
    return string;
}

static json_t *random_value(const stack_field *field);

static json_t *random_collection(const stack_field *field)
{
    bool is_list = stack_field_kind(field) == STACK_KIND_LIST;
    json_t *collection = is_list ? json_array() : json_object();
    /* Never an empty list, which a predefined role beside it would fill. */
    for (uint32_t i = is_list + test_random(&seed) % 5; i > 0; i--) {
        json_t *key = random_text(0, false), *item = random_value(stack_field_element(field));
        if (is_list)
            json_array_append_new(collection, item);
        else
            json_object_set_new(collection, json_string_value(key), item);
        json_decref(key);
    }
    return collection;
}

static json_t *random_value(const stack_field *field)
{
    stack_kind kind = stack_field_kind(field);
    if (kind == STACK_KIND_STRING)
        return random_text(0, true);
    if (kind == STACK_KIND_BOOL)
        return json_boolean(test_random(&seed) % 2);
    if (kind == STACK_KIND_INTEGER)
        return json_integer((int64_t)(int32_t)test_random(&seed) * INT32_MAX);
    if (kind != STACK_KIND_OBJECT)
        return random_collection(field);
    json_t *object = json_object();
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(field, i)); i++)
        json_object_set_new(object, stack_field_name(member), random_value(member));
    return object;
}

static bool path_leads_back(void *context, const char *path, const stack_value *value)
{
    *(bool *)context = stack_config_find(config, path) == value;
    return *(bool *)context;
}

START_TEST(a_config_survives_parsing_and_flattening)
{
    seed = 1 + (uint64_t)_i;
    json_t *expected = random_value(stack_field_root());
    json_t *wire = json_copy(expected);
    json_object_set(wire, "required_inputs", json_object_get(wire, "required_input_names"));
    json_object_set(wire, "sensitive_inputs", json_object_get(wire, "sensitive_input_names"));
    json_t *answer = json_pack("{s:o}", "config", wire);
    char *text = json_dumps(answer, _i % 2 ? JSON_ENSURE_ASCII | JSON_INDENT(1) : JSON_COMPACT);
    ck_assert_int_eq(stack_config_parse(&config, text, strlen(text), NULL), STACK_OK);

    char *flat;
    ck_assert_int_eq(stack_config_to_json(&flat, config, STACK_SHOW_SENSITIVE, NULL), STACK_OK);
    json_t *actual = json_loads(flat, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
    ck_assert(json_equal(actual, expected));
    bool all_found = false;
    ck_assert_int_eq(stack_config_pairs(config, path_leads_back, &all_found, NULL), STACK_OK);
    ck_assert(all_found);

    stack_string_free(flat);
    free(text);
    json_decref(actual);
    json_decref(answer);
    json_decref(expected);
}
END_TEST

/* Random names would seldom meet an input, so some inputs are named and bound on purpose. */
static json_t *random_answer_with_secrets(void)
{
    json_t *wire = random_value(stack_field_root()), *names = json_array(), *value, *stack;
    json_t *inputs = json_object_get(wire, "install_inputs");
    json_object_set_new(inputs, "key", json_string("SECRET"));
    const char *name;
    json_object_foreach(inputs, name, value) if (strcmp(name, "key") == 0 || test_random(&seed) % 2)
        json_array_append_new(names, json_string(name));
    stack = json_array_get(json_object_get(wire, "custom_stacks"), 0);
    json_object_set_new(json_object_get(stack, "parameters"), "p", json_string("SECRET"));
    json_object_set_new(json_object_get(stack, "input_parameters"), "p", json_string("key"));
    json_object_set_new(wire, "sensitive_inputs", names);
    json_object_set(wire, "required_inputs", json_object_get(wire, "required_input_names"));
    json_object_del(wire, "sensitive_input_names");
    json_object_del(wire, "required_input_names");
    json_object_del(wire, (const char *[]){"aws", "gcp", "azure"}[test_random(&seed) % 3]);
    return json_pack("{s:o}", "config", wire);
}

static const char *read_and_write(const char *json, unsigned flags)
{
    stack_config *read;
    char *written;
    ck_assert_int_eq(stack_config_parse(&read, json, strlen(json), NULL), STACK_OK);
    ck_assert_int_eq(stack_config_to_json(&written, read, flags, NULL), STACK_OK);
    const char *copy = format("%s", written);
    stack_string_free(written);
    stack_config_free(read);
    return copy;
}

START_TEST(our_own_output_reads_back_the_same)
{
    seed = 100 + (uint64_t)_i;
    json_t *answer = random_answer_with_secrets();
    char *text = json_dumps(answer, JSON_COMPACT);
    const char *shown = read_and_write(text, STACK_SHOW_SENSITIVE);
    const char *withheld = read_and_write(text, 0);
    free(text);
    json_decref(answer);
    ck_assert(strstr(shown, "SECRET") && !strstr(withheld, "SECRET"));

    const char *const forms[] = {shown, format("{\"config\":%s}", shown)};
    for (int i = 0; i < COUNT(forms); i++) {
        ck_assert(strcmp(read_and_write(forms[i], STACK_SHOW_SENSITIVE), shown) == 0);
        ck_assert(strcmp(read_and_write(forms[i], 0), withheld) == 0);
    }
    ck_assert(strcmp(read_and_write(withheld, 0), withheld) == 0);
    ck_assert(strcmp(read_and_write(withheld, STACK_SHOW_SENSITIVE), withheld) == 0);
}
END_TEST

START_TEST(only_our_whole_output_may_lack_the_wrapper)
{
    const char *bare = read_and_write(CONFIG, 0);
    server_on(plane, (reply){.body = bare});
    ck_assert_int_eq(fetch(), STACK_ERROR_BAD_RESPONSE);
    assert_error("config", "holds no config");
    const char *part = "{\"install_id\":\"a\",\"install_inputs\":{\"key\":\"SECRET\"}}";
    ck_assert_int_eq(stack_config_parse(&config, part, strlen(part), NULL),
                     STACK_ERROR_BAD_RESPONSE);
    assert_lacks(read_and_write("{\"config\":{\"install_inputs\":{\"key\":\"SECRET\"},"
                                "\"sensitive_input_names\":[\"key\"],\"sensitive_inputs\":[]}}",
                                0),
                 "SECRET");
}
END_TEST

START_TEST(a_large_map_is_sorted_and_the_last_duplicate_wins)
{
    enum {
        KEYS = 20000
    };
    static int latest[KEYS];
    seed = 42;
    stack__buffer json = {0};
    stack__buffer_string(&json, "{\"config\":{\"install_inputs\":{");
    for (int i = 1; i <= 5 * KEYS; i++) {
        uint32_t key = test_random(&seed) % KEYS;
        latest[key] = i;
        stack__buffer_format(&json, "%s\"%u\":\"%d\"", i > 1 ? "," : "", key, i);
    }
    stack__buffer_string(&json, "}}}");
    ck_assert_int_eq(stack_config_parse(&config, json.data, json.length, NULL), STACK_OK);
    stack__buffer_free(&json);

    const stack_value *inputs = stack_config_find(config, "install_inputs");
    size_t present = 0, wrong = 0;
    for (int key = 0; key < KEYS; key++) {
        const char *value = stack_value_string(stack_value_get(inputs, format("%d", key)), NULL);
        present += latest[key] != 0;
        wrong += (value ? strtol(value, NULL, 10) : 0) != latest[key];
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(stack_value_count(inputs), present);
}
END_TEST

START_TEST(a_payload_and_inputs_survive_a_report)
{
    seed = 7;
    server_on(plane, (reply){.status = 201});
    for (int round = 0; round < 30; round++) {
        use_generation_2(NULL);
        /* One level down, since an array directly under a key is joined. */
        json_t *expected = json_pack("{so}", "outputs", random_value(stack_field_root()));
        json_t *inputs = json_object();
        char *payload = json_dumps(expected, JSON_INDENT(round % 3));
        stack_request_set_payload(request, payload, strlen(payload));
        free(payload);
        for (int i = 0; i < 20; i++) {
            json_t *name = random_text(1, false), *value = random_text(0, true);
            stack_request_add_input(request, json_string_value(name), json_string_value(value),
                                    json_string_length(value));
            json_object_set_new(inputs, json_string_value(name), value);
            json_decref(name);
        }
        json_object_set_new(expected, "inputs", inputs);
        json_object_set_new(expected, "request_type", json_string("Create"));
        ck_assert_int_eq(report(), STACK_OK);
        json_t *actual = json_loads(server_request(plane, round).body,
                                    JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
        ck_assert(json_equal(actual, expected));
        json_decref(actual);
        json_decref(expected);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("properties");
    TCase *tests = add_fixture_case(suite);
    tcase_add_loop_test(tests, a_config_survives_parsing_and_flattening, 0, 40);
    tcase_add_loop_test(tests, our_own_output_reads_back_the_same, 0, 40);
    tcase_add_test(tests, only_our_whole_output_may_lack_the_wrapper);
    tcase_add_test(tests, a_large_map_is_sorted_and_the_last_duplicate_wins);
    tcase_add_test(tests, a_payload_and_inputs_survive_a_report);
    return suite;
}
