#include "job_fixture.h"
#include "stackctl/common/files.h"
#include "stackctl/common/hcl.h"
#include "stackctl/common/names.h"
#include "util/os/platform.h"

#ifndef _WIN32
#include <regex.h>
#endif

/* Each list is separated by "|". */
static const struct {
    bool (*accepts)(const char *text);
    const char *good, *bad;
} rules[] = {
    {is_semantic_version, "0.0.0|10.20.30|1.0.0-rc.1|1.0.0-0|1.0.0-01a.-",
     "|1|1.0|1.0.0.0|01.0.0|v1.0.0|1.0.0-|1.0.0-01|1.0.0-a..b|1.0.0+b|1.0.0\n|1.0.0-a/b"},
    {is_provider_name, "a|google-beta|1password", "|-a|a-|a--b|a_b|A|a.b|é"},
    {is_host, "localhost|a.example.com:8443|127.0.0.1:1|[::1]:443",
     "|.|..|a..b|a.|a:|a:b|a/b|a b|a\"|[::1"},
    {is_platform, "linux_amd64|windows_386", "|linux|linux_|a_b_c|../a_b"},
    {is_protocol, "5.0|6.10", "|6|6.0.0|6.x"},
};

START_TEST(names_are_checked_whole)
{
    string_list good, bad;
    ck_assert(strings_split(&job, &good, rules[_i].good, '|'));
    ck_assert(strings_split(&job, &bad, rules[_i].bad, '|'));
    for (size_t i = 0; i < good.count; i++)
        ck_assert_msg(rules[_i].accepts(good.items[i]), "refused %s", good.items[i]);
    for (size_t i = 0; i < bad.count; i++)
        ck_assert_msg(!rules[_i].accepts(bad.items[i]), "accepted %s", bad.items[i]);
}
END_TEST

#define NUMBER "(0|[1-9][0-9]{0,8})"
#define PRERELEASE "(" NUMBER "|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
#define LABEL "[a-z0-9]([a-z0-9_-]*[a-z0-9])?"

static bool is_module_address(const char *text)
{
    return module_address_parse(&job, text) != NULL;
}

/* Stored registries hold names that these patterns let in. Windows has no regular expressions, so
 * a digest of each pattern's verdicts is kept too. */
static const struct {
    bool (*accepts)(const char *text);
    const char *pattern, *sample, *alphabet;
    uint32_t verdicts;
} grammars[] = {
    {is_semantic_version,
     "^" NUMBER "[.]" NUMBER "[.]" NUMBER "(-" PRERELEASE "([.]" PRERELEASE ")*)?$",
     "123456789.0.3-rc.1", "01.-aZ+", 2309621711},
    {is_provider_name, "^[a-z0-9]+(-[a-z0-9]+)*$", "ab-c1", "a0-_A", 2657012360},
    {is_host, "^(" LABEL "([.]" LABEL ")*|\\[[0-9a-f:.]+])(:[0-9]{1,5})?$", "a-b.c:12345",
     "a1.:-_[]", 4055353601},
    {is_host, "^(" LABEL "([.]" LABEL ")*|\\[[0-9a-f:.]+])(:[0-9]{1,5})?$", "[::1]:1", "ag1.:[]",
     4129564625},
    {is_platform, "^[a-z0-9]+_[a-z0-9]+$", "os_x1", "a1_-", 2754358237},
    {is_protocol, "^" NUMBER "[.]" NUMBER "$", "6.10", "01.x", 3556189302},
    {is_identifier, "^[A-Za-z0-9_][A-Za-z0-9_-]*$", "a_B", "aZ0_-.", 597817390},
    {is_module_address, "^(" LABEL "/){2}[a-z0-9]+$", "a_b/c-d/e1", "a1/_-.", 262353640},
};

START_TEST(names_follow_their_grammar)
{
#ifndef _WIN32
    regex_t grammar;
    ck_assert_int_eq(regcomp(&grammar, grammars[_i].pattern, REG_EXTENDED | REG_NOSUB), 0);
#endif
    uint32_t verdicts = 0;
    uint64_t seed = 8;
    int accepted = 0;
    for (int round = 0; round < 3000; round++) {
        const char *text = grammars[_i].sample, *alphabet = grammars[_i].alphabet;
        for (int edits = round % 4; edits > 0 && *text; edits--) {
            int at = (int)(test_random(&seed) % strlen(text)), kind = (int)(test_random(&seed) % 3);
            text = job_format(&job, "%.*s%.*s%s", at, text, kind != 0,
                              alphabet + test_random(&seed) % strlen(alphabet),
                              text + at + (kind != 1));
        }
        bool verdict = grammars[_i].accepts(text);
#ifndef _WIN32
        ck_assert_msg(verdict == (regexec(&grammar, text, 0, NULL, 0) == 0), "%s", text);
#endif
        accepted += verdict;
        verdicts = verdicts * 31 + verdict;
    }
    ck_assert(accepted > 800 && accepted < 2900);
    ck_assert_uint_eq(verdicts, grammars[_i].verdicts);
#ifndef _WIN32
    regfree(&grammar);
#endif
}
END_TEST

START_TEST(an_error_cannot_steer_a_terminal)
{
    ck_assert_ptr_null(version_parse(&job, "\x1b[2J"));
    ck_assert_int_eq(job.failure, JOB_MISUSED);
    ck_assert(stack__text_has_prefix(job_error(&job), "\"\xEF\xBF\xBD[2J\" is not a version"));
}
END_TEST

START_TEST(text_stays_text_in_hcl)
{
    static const char text[] = "a\"\\\n${b}%{c}\x1b";
    stack__buffer out = {0};
    hcl_quote(&out, text, sizeof text - 1, HCL_CLI_CONFIG);
    ck_assert_str_eq(job_take(&job, &out).data, "\"a\\\"\\\\\\n\\u0024{b}%{c}\\u001b\"");
    hcl_quote(&out, text, sizeof text - 1, HCL_MODULE);
    ck_assert_str_eq(job_take(&job, &out).data, "\"a\\\"\\\\\\n$${b}%%{c}\\u001b\"");
}
END_TEST

static const struct {
    const char *path, *parent, *windows_parent;
} paths[] = {
    {"a", ".", "."},         {"/a", "/", "/"},
    {"a/b/c", "a/b", "a/b"}, {"a\\b", ".", "a"},
    {"\\a", ".", "\\"},      {"C:/a", "C:", "C:/"},
    {"C:\\a", ".", "C:\\"},  {"C:\\", ".", "C:\\"},
    {"C:a", ".", "C:."},     {"\\\\host\\share\\a", ".", "\\\\host\\share"},
};

START_TEST(a_parent_folder_keeps_its_root)
{
    ck_assert_str_eq(parent_folder(&job, paths[_i].path),
                     stack__platform.has_drives ? paths[_i].windows_parent : paths[_i].parent);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("names");
    TCase *tests = case_with_job(suite);
    tcase_add_loop_test(tests, names_are_checked_whole, 0, sizeof rules / sizeof *rules);
    tcase_add_loop_test(tests, names_follow_their_grammar, 0, STACK__COUNT(grammars));
    tcase_add_test(tests, an_error_cannot_steer_a_terminal);
    tcase_add_test(tests, text_stays_text_in_hcl);
    tcase_add_loop_test(tests, a_parent_folder_keeps_its_root, 0, STACK__COUNT(paths));
    return suite;
}
