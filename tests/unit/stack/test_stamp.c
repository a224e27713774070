/* A config's stamp: its stored form, and the reports that it stops. */
#include "fixture.h"

/* The hashes are from Python's hashlib. */
#define STAMP_HEAD \
    "{\"stamp\":1,\"install_id\":\"inl1\",\"stack_version_id\":\"isv1\",\"inputs\":\""
#define ENTRY_OF_A "53ccd63aba3a0a12"
#define ENTRY_OF_KEY "5feeaab659a9be69"

static const char *config_with(const char *inputs)
{
    return format("{\"config\":{\"install_id\":\"inl1\",\"stack_version_id\":\"isv1\","
                  "\"sensitive_inputs\":[\"key\"],\"install_inputs\":%s}}",
                  inputs);
}

static const char *stamp_of(const char *inputs, unsigned flags)
{
    const char *json = config_with(inputs);
    stack_config *parsed;
    char *stamp;
    ck_assert_int_eq(stack_config_parse(&parsed, json, strlen(json), NULL), STACK_OK);
    ck_assert_int_eq(stack_config_stamp(&stamp, parsed, flags, NULL), STACK_OK);
    const char *copy = format("%s", stamp);
    stack_string_free(stamp);
    stack_config_free(parsed);
    return copy;
}

/* The control plane has these inputs at its next read. */
static void serve(const char *inputs)
{
    server_on(plane, (reply){.when = "GET", .times = 1, .body = config_with(inputs)});
    if (server_count(plane, "") == 0)
        server_on(plane, (reply){.when = "POST", .status = 201});
}

START_TEST(the_stored_form_is_fixed_and_covers_secrets_only_when_asked)
{
    static const char inputs[] = "{\"key\":\"SECRET\",\"a\":\"1\"}";
    ck_assert_str_eq(stamp_of(inputs, 0), STAMP_HEAD ENTRY_OF_A "\"}");
    ck_assert_str_eq(stamp_of("{\"key\":\"SECRET\",\"copy\":\"key=SECRET\"}", 0), STAMP_HEAD "\"}");
    ck_assert_str_eq(stamp_of(inputs, STACK_STAMP_SENSITIVE),
                     STAMP_HEAD ENTRY_OF_A ENTRY_OF_KEY "\"}");
}
END_TEST

static const char *const payload_forms[] = {
    "{\"inputs\":{\"a\":\"%s\"}}", "{\"install_inputs\":{\"a\":\"%s\"}}",
    "{\"install_inputs\":\"{\\\"a\\\":\\\"%s\\\"}\"}",
    "{\"inputs\":{\"a\":\"%s\"},\"install_inputs\":{\"a\":null}}"};

/* Every way that three values can be equal or differ, in each place that sets an input. */
START_TEST(an_input_must_match_the_stamp_or_the_report)
{
    static const char *const values[] = {"", "1", "2"};
    for (int i = 0; i < 27; i++) {
        const char *planned = values[i % 3], *reported = values[i / 3 % 3], *now = values[i / 9];
        const char *form = payload_forms[_i], *place = strstr(form, "%s");
        stack_request_set_stamp(request, stamp_of(format("{\"a\":\"%s\"}", planned), 0));
        set_payload(format("%.*s%s%s", (int)(place - form), form, reported, place + 2));
        serve(format("{\"a\":\"%s\"}", now));
        bool is_stale = now != planned && now != reported;
        int posts = server_count(plane, "POST");
        ck_assert_int_eq(report(), is_stale ? STACK_ERROR_STALE : STACK_OK);
        ck_assert_int_eq(server_count(plane, "POST"), posts + !is_stale);
        if (is_stale)
            assert_error("inputs", "control plane to \"a\". ");
    }
}
END_TEST

START_TEST(names_with_one_hash_are_both_compared)
{
    static const char form[] = "{\"n22790\":\"%s\",\"n28426\":\"%s\"}";
    const char *stamp = stamp_of(format(form, "1", "2"), 0);
    const char *entries = stamp + strlen(STAMP_HEAD);
    ck_assert_mem_eq(entries, entries + 16, 8);
    for (int i = 0; i < 3; i++) {
        stack_request_set_stamp(request, stamp);
        set_payload(format("{\"inputs\":%s}", format(form, "new", "new")));
        serve(format(form, i == 1 ? "2" : "1", i == 2 ? "1" : "2"));
        ck_assert_int_eq(report(), i == 0 ? STACK_OK : STACK_ERROR_STALE);
    }
}
END_TEST

START_TEST(generation_1_compares_install_inputs_and_no_version)
{
    use_generation_1(NULL);
    stack_request_set_stamp(request, stamp_of("{\"a\":\"1\"}", 0));
    stack_request_set_stack_version_id(request, "isv0");
    set_payload("{\"inputs\":{\"a\":\"1\"}}");
    serve("{\"a\":\"2\"}");
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_int_eq(server_count(plane, "GET"), 0);
    set_payload("{\"install_inputs\":{\"a\":\"1\"}}");
    ck_assert_int_eq(report(), STACK_ERROR_STALE);
}
END_TEST

START_TEST(the_stamp_follows_what_the_request_reports)
{
    stack_request_set_stamp(request, stamp_of("{\"a\":\"1\"}", 0));
    for (int i = 1; i < 4; i++) {
        serve(format("{\"a\":\"%d\"}", i));
        stack_request_add_input(request, "a", format("%d", i + 1), 1);
        ck_assert_int_eq(report(), STACK_OK);
    }
    serve("{\"a\":\"1\"}");
    stack_request_add_input(request, "a", "9", 1);
    ck_assert_int_eq(report(), STACK_ERROR_STALE);
}
END_TEST

START_TEST(a_payload_that_is_sent_again_puts_no_input_back)
{
    set_payload("{\"install_inputs\":{\"a\":\"1\",\"b\":\"\"}}");
    serve("{\"a\":\"1\",\"b\":\"default\"}");
    serve("{\"a\":\"theirs\"}");
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_int_eq(server_count(plane, "GET"), 0);
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_str_eq(last_body(), "{\"request_type\":\"Create\",\"install_inputs\":{\"a\":\"1\"}}");
    ck_assert_int_eq(report(), STACK_ERROR_STALE);
    set_payload("{\"install_inputs\":{\"a\":\"mine\"}}");
    ck_assert_int_eq(report(), STACK_OK);
}
END_TEST

static const struct {
    const char *text, *said;
} bad_stamps[] = {
    {"", "is damaged"},
    {STAMP_HEAD ENTRY_OF_A, "is damaged"},
    {STAMP_HEAD "abc\"}", "is damaged"},
    {STAMP_HEAD "0123456789abcdef0123456789abcdeg\"}", "is damaged"},
    {"{\"stamp\":1,\"inputs\":\"\"}", "is damaged"},
    {"{\"stamp\":2}", "a later release"},
    {"{\"stamp\":1,\"install_id\":\"inl2\",\"stack_version_id\":\"isv1\",\"inputs\":\"\"}",
     "is of install inl2"},
};

START_TEST(a_bad_stamp_stops_the_report_until_it_is_replaced)
{
    serve("{}");
    stack_request_set_stamp(request, bad_stamps[_i].text);
    ck_assert_int_eq(report(), STACK_ERROR_INVALID);
    assert_error("stamp", bad_stamps[_i].said);
    ck_assert_int_eq(server_count(plane, ""), 0);
    stack_request_set_stamp(request, STAMP_HEAD "\"}"
                                                "\r\n");
    ck_assert_int_eq(report(), STACK_OK);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("stamp");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, the_stored_form_is_fixed_and_covers_secrets_only_when_asked);
    tcase_add_loop_test(tests, an_input_must_match_the_stamp_or_the_report, 0,
                        COUNT(payload_forms));
    tcase_add_test(tests, names_with_one_hash_are_both_compared);
    tcase_add_test(tests, generation_1_compares_install_inputs_and_no_version);
    tcase_add_test(tests, the_stamp_follows_what_the_request_reports);
    tcase_add_test(tests, a_payload_that_is_sent_again_puts_no_input_back);
    tcase_add_loop_test(tests, a_bad_stamp_stops_the_report_until_it_is_replaced, 0,
                        COUNT(bad_stamps));
    return suite;
}
