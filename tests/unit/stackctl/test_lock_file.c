#include "job_fixture.h"
#include "stackctl/common/constraints.h"
#include "stackctl/provider/install/lock_file.h"

#include <string.h>

#define PETS "registry.terraform.io/acme/pets"
#define OPEN(address) "provider \"" address "\" {\n"
#define VERSION(number) "  version = \"" number "\"\n"
#define HASH(name) "    \"" name "\",\n"
#define LIST(hashes) "  hashes = [\n" hashes "  ]\n"
#define ENTRY(version, hashes) OPEN(PETS) VERSION(version) LIST(hashes) "}\n"
#define BOUND(version, constraints, hashes) \
    OPEN(PETS) VERSION(version) "  constraints = \"" constraints "\"\n" LIST(hashes) "}\n"
#define NEW HASH("h1:b") HASH("h1:d")
#define OTHER(address) OPEN(address) VERSION("1.0.0") LIST(HASH("h1:stale")) "}\n"
#define EARLIER OTHER("example.test/acme/pets")
#define LATER OTHER(PETS "2")
#define MARK "\xEF\xBB\xBF"

static const struct {
    const char *before, *after;
} cases[] = {
    /* A missing entry. */
    {"", ENTRY("1.2.0", NEW)},
    {MARK, MARK ENTRY("1.2.0", NEW)},
    {"# No line end", "# No line end\n\n" ENTRY("1.2.0", NEW)},
    {"# Top\n\n" EARLIER "\n# Why\n" LATER,
     "# Top\n\n" EARLIER "\n" ENTRY("1.2.0", NEW) "\n# Why\n" LATER},
    {"/*\n\n" ENTRY("1.0.0", "") "*/\n", "/*\n\n" ENTRY("1.0.0", "") "*/\n\n" ENTRY("1.2.0", NEW)},
    /* The same version. */
    {EARLIER ENTRY("1.2.0", HASH("h1:a") HASH("h1:c") HASH("h1:stale") HASH("zh:0")) LATER,
     EARLIER ENTRY("1.2.0", HASH("h1:a") HASH("h1:b") HASH("h1:c") HASH("h1:d") HASH("zh:0"))
         LATER},
    {ENTRY("1.2.0", "    \"h1:stale\", # Mine\n    # }\n    \"h1:a\" // Hers\n"),
     ENTRY("1.2.0", "     # Mine\n    # }\n    \"h1:a\", // Hers\n" NEW)},
    {OPEN(PETS) "hashes=[\"h1:d\",\"h1:b\"]\nversion=\"1.2.0\"\n}",
     OPEN(PETS) "hashes=[\"h1:d\",\"h1:b\"]\nversion=\"1.2.0\"\n}"},
    {"provider \"" PETS "\" { version = \"1.2.0\" }",
     OPEN(PETS) " version = \"1.2.0\"\n" LIST(NEW) "}"},
    /* Another version. */
    {BOUND("1.0.0", "~> 1.0", HASH("h1:a") HASH("zh:0")), BOUND("1.2.0", "~> 1.0", NEW)},
    {OPEN(PETS) "  hashes = [\"h1:a\"]\n" VERSION("10.0.0") "}\n",
     OPEN(PETS) LIST(NEW) VERSION("1.2.0") "}\n"},
    {"# Top\n\n" BOUND("1.0.0", "1.0.0", HASH("h1:a")) "\n" LATER, "# Top\n\n" LATER},
};

static const char *changed(const char *text)
{
    const char *hashes[] = {"h1:d", "h1:b", "h1:d"}, *stale[] = {"h1:stale", "h1:b"};
    lock_change change = {PETS, "1.2.0", {hashes, 3}, {stale, 2}, .may_add = true};
    return lock_file_change(&job, (stack__text){text, strlen(text)}, "FILE", &change);
}

static const char *with_crlf(const char *text)
{
    string_list lines;
    ck_assert(strings_split(&job, &lines, text, '\n'));
    return strings_join(&job, &lines, "\r\n");
}

START_TEST(only_the_providers_entry_changes)
{
    const char *before = cases[_i].before, *after = cases[_i].after;
    ck_assert_str_eq(changed(before), after);
    if (strchr(before, '\n'))
        ck_assert_str_eq(changed(with_crlf(before)), with_crlf(after));
    if (strstr(after, "h1:b"))
        ck_assert_str_eq(changed(after), after);
}
END_TEST

static const struct {
    const char *text, *error;
} refusals[] = {
    {OPEN(PETS) LATER, "line 2 of FILE"},
    {"# Top\n<<<<<<< HEAD\n", "line 2 of FILE"},
    {"/* Open\n" LATER, "line 1 of FILE"},
    {OPEN(PETS) "version = \"1.2.0\n}\n", "line 2 of FILE"},
    {ENTRY("1.2.0", "\"h1:a\" \"h1:b\"\n"), "line 4 of FILE"},
    {OPEN(PETS) "}\n", "has no version"},
    {ENTRY("1.2.0", "") ENTRY("1.2.0", ""), "line 6 of FILE repeats"},
    {"# Top\rprovider", "CR alone"},
};

START_TEST(what_is_not_understood_is_refused)
{
    ck_assert_ptr_null(changed(refusals[_i].text));
    ck_assert_ptr_nonnull(strstr(job_error(&job), refusals[_i].error));
}
END_TEST

START_TEST(running_out_of_memory_never_gives_a_shorter_file)
{
    job.arena.failed = true;
    ck_assert_ptr_null(changed(LATER));
    ck_assert_str_eq(job_error(&job), "out of memory");
}
END_TEST

static const struct {
    const char *text, *hosts;
} keepers[] = {
    {"", TERRAFORM_HOST " " OPENTOFU_HOST},
    {LATER, TERRAFORM_HOST},
    {EARLIER OTHER(OPENTOFU_HOST "/a/b"), OPENTOFU_HOST},
    {"# This file is maintained automatically by \"tofu init\".\n" LATER, OPENTOFU_HOST},
};

START_TEST(the_file_tells_which_program_keeps_it)
{
    provider_address address;
    string_list hosts;
    const stack__text text = {keepers[_i].text, strlen(keepers[_i].text)};
    ck_assert(provider_address_parse(&job, &address, "acme/pets"));
    ck_assert(lock_file_hosts(&job, &hosts, text, "FILE", &address));
    ck_assert_str_eq(strings_join(&job, &hosts, " "), keepers[_i].hosts);
}
END_TEST

static const struct {
    const char *constraints, *allowed, *excluded;
} bounds[] = {
    {"", "0.0.1", "1.0.0-rc.1"},
    {"1.2.0", "1.2.0", "1.2.1"},
    {"1.2.0-rc.1", "1.2.0-rc.1", "1.2.0"},
    {">= 1.9.0, < 2.0.0", "1.10.0", "2.0.0"},
    {"> 1.0.0-rc.1", "1.0.0", "1.1.0-rc.1"},
    {"<= 1.2.0, != 1.1.0", "1.2.0", "1.1.0"},
    {"~> 1.2", "1.9.0", "2.0.0"},
    {"~> 1.2", "1.2.0", "1.1.9"},
    {"~> 1.2.3", "1.2.10", "1.3.0"},
};

START_TEST(constraints_select_as_in_terraform)
{
    ck_assert(constraints_allow(&job, bounds[_i].constraints, bounds[_i].allowed));
    ck_assert(!constraints_allow(&job, bounds[_i].constraints, bounds[_i].excluded));
    ck_assert(!constraints_allow(&job, "^1", bounds[_i].allowed));
}
END_TEST

START_TEST(versions_are_ordered_as_semantic_ones)
{
    static const char *const rising[] = {"0.9.0",    "0.10.0",     "1.0.0-7",     "1.0.0-a",
                                         "1.0.0-rc", "1.0.0-rc.2", "1.0.0-rc.10", "1.0.0-rc.b",
                                         "1.0.0",    "1.0.1-a",    "2.0.0"};
    for (size_t a = 0; a < STACK__COUNT(rising); a++)
        for (size_t b = 0; b < STACK__COUNT(rising); b++)
            ck_assert_msg(version_is_later(rising[a], rising[b]) == (a > b), "%s and %s", rising[a],
                          rising[b]);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lock_file");
    TCase *tests = case_with_job(suite);
    tcase_add_loop_test(tests, only_the_providers_entry_changes, 0, STACK__COUNT(cases));
    tcase_add_loop_test(tests, what_is_not_understood_is_refused, 0, STACK__COUNT(refusals));
    tcase_add_test(tests, running_out_of_memory_never_gives_a_shorter_file);
    tcase_add_loop_test(tests, the_file_tells_which_program_keeps_it, 0, STACK__COUNT(keepers));
    tcase_add_loop_test(tests, constraints_select_as_in_terraform, 0, STACK__COUNT(bounds));
    tcase_add_test(tests, versions_are_ordered_as_semantic_ones);
    return suite;
}
