#include "job_fixture.h"
#include "tool/release/lock_file.h"

#define ENTRY(address, hash, end) \
    "provider \"" address "\" {" end "  hashes = [" end "    \"" hash "\"," end "  ]" end "}" end
#define STALE(end) ENTRY("registry.terraform.io/acme/pets", "h1:old", end)
#define OTHER ENTRY("registry.terraform.io/acme/pets2", "h1:old", "\n")

static const struct {
    const char *before, *after; /* NULL where nothing changes. */
} cases[] = {
    {"# Header\n\n" STALE("\n") "\n" OTHER, "# Header\n\n" OTHER},
    {"# Header\r\n" STALE("\r\n") "\r\n", "# Header\r\n"},
    {STALE("\n") ENTRY("registry.opentofu.org/Acme/pets", "h1:old", "\n") OTHER, OTHER},
    {"provider\t\"registry.terraform.io/acme/pets\" {\n} # No newline", ""},
    {ENTRY("registry.terraform.io/acme/pets", "h1:new", "\n"), NULL},
    {ENTRY("example.test/acme/pets", "h1:old", "\n"), NULL},
    {"provider \"registry.terraform.io/acme/pets\" {\n" OTHER, NULL},
    {"# " STALE("\n# "), NULL},
    {"", NULL},
};

START_TEST(only_stale_entries_of_the_provider_go)
{
    stack__provider_address address;
    ck_assert(stack__provider_address_parse(&job, &address, "acme/pets"));
    ck_assert_str_eq(stack__lock_file_without_stale(&job, cases[_i].before, &address, "h1:new"),
                     cases[_i].after ? cases[_i].after : cases[_i].before);
}
END_TEST

START_TEST(running_out_of_memory_never_gives_a_shorter_file)
{
    stack__provider_address address;
    ck_assert(stack__provider_address_parse(&job, &address, "acme/pets"));
    job.arena.failed = true;
    ck_assert_ptr_null(stack__lock_file_without_stale(&job, OTHER, &address, "h1:new"));
    ck_assert_str_eq(stack__job_error(&job), "out of memory");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("lock_file");
    TCase *tests = case_with_job(suite);
    tcase_add_loop_test(tests, only_stale_entries_of_the_provider_go, 0,
                        sizeof cases / sizeof *cases);
    tcase_add_test(tests, running_out_of_memory_never_gives_a_shorter_file);
    return suite;
}
