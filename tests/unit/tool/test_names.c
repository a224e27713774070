#include "job_fixture.h"
#include "tool/common/names.h"

/* Each list is separated by "|". */
static const struct {
    bool (*accepts)(const char *text);
    const char *good, *bad;
} rules[] = {
    {stack__is_version, "0.0.0|10.20.30|1.0.0-rc.1|1.0.0-0|1.0.0-01a.-",
     "|1|1.0|1.0.0.0|01.0.0|v1.0.0|1.0.0-|1.0.0-01|1.0.0-a..b|1.0.0+b|1.0.0\n|1.0.0-a/b"},
    {stack__is_provider_name, "a|google-beta|1password", "|-a|a-|a--b|a_b|A|a.b|é"},
    {stack__is_host, "localhost|a.example.com:8443|127.0.0.1:1|[::1]:443",
     "|.|..|a..b|a.|a:|a:b|a/b|a b|a\"|[::1"},
    {stack__is_platform, "linux_amd64|windows_386", "|linux|linux_|a_b_c|../a_b"},
    {stack__is_protocol, "5.0|6.10", "|6|6.0.0|6.x"},
};

START_TEST(names_are_checked_whole)
{
    stack__strings good, bad;
    ck_assert(stack__strings_split(&job, &good, rules[_i].good, '|'));
    ck_assert(stack__strings_split(&job, &bad, rules[_i].bad, '|'));
    for (size_t i = 0; i < good.count; i++)
        ck_assert_msg(rules[_i].accepts(good.items[i]), "refused %s", good.items[i]);
    for (size_t i = 0; i < bad.count; i++)
        ck_assert_msg(!rules[_i].accepts(bad.items[i]), "accepted %s", bad.items[i]);
}
END_TEST

START_TEST(an_error_cannot_steer_a_terminal)
{
    ck_assert_ptr_null(stack__version_parse(&job, "\x1b[2J"));
    ck_assert(job.misuse);
    ck_assert(stack__has_prefix(stack__job_error(&job), "\"\xEF\xBF\xBD[2J\" is not a version"));
}
END_TEST

START_TEST(text_stays_text_in_hcl)
{
    ck_assert_str_eq(stack__hcl_quote(&job, "a\"\\\n${b}"), "\"a\\\"\\\\\\u000a\\u0024{b}\"");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("names");
    TCase *tests = case_with_job(suite);
    tcase_add_loop_test(tests, names_are_checked_whole, 0, sizeof rules / sizeof *rules);
    tcase_add_test(tests, an_error_cannot_steer_a_terminal);
    tcase_add_test(tests, text_stays_text_in_hcl);
    return suite;
}
