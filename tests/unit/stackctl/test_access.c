#include "job_fixture.h"
#include "stackctl/registry/serve/access.h"

#include <stdio.h>

static const registry_access guard = {.token = "secret", .key = {1, 2, 3}};

START_TEST(a_link_opens_one_path_until_it_expires)
{
    char expires[32], signature[80];
    ck_assert_int_eq(sscanf(access_query(&job, &guard, "a/b", 1000),
                            "?expires=%31[0-9]&signature=%79s", expires, signature),
                     2);
    const int64_t last = 1000 + LINK_SECONDS;
    ck_assert(access_accepts_link(&job, &guard, "a/b", expires, signature, last));
    ck_assert(!access_accepts_link(&job, &guard, "a/b", expires, signature, last + 1));
    ck_assert(!access_accepts_link(&job, &guard, "a/c", expires, signature, 1000));
    ck_assert(!access_accepts_link(&job, &guard, "a/b", "99999", signature, 1000));
    ck_assert(!access_accepts_link(&job, &guard, "a/b", expires, "", 1000));
    ck_assert(!access_accepts_link(&job, &guard, "a/b", expires, NULL, 1000));

    const registry_access restarted = {.token = "secret", .key = {4, 5, 6}};
    ck_assert(!access_accepts_link(&job, &restarted, "a/b", expires, signature, 1000));
}
END_TEST

START_TEST(only_the_bearer_of_the_token_is_let_in)
{
    ck_assert(access_accepts_token(&guard, "secret"));
    const char *const refused[] = {NULL, "", "secre", "secretsecret", "Secret"};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        ck_assert(!access_accepts_token(&guard, refused[i]));
}
END_TEST

START_TEST(running_out_of_memory_lets_nobody_in)
{
    job.arena.failed = true;
    ck_assert(!access_accepts_token(&guard, "wrong"));
    ck_assert(!access_accepts_link(&job, &guard, "a/b", "99999", "", 1000));
}
END_TEST

START_TEST(without_a_token_links_are_plain)
{
    const registry_access open = {0};
    ck_assert(access_accepts_token(&open, NULL));
    ck_assert_str_eq(access_query(&job, &open, "a/b", 1000), "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("access");
    TCase *tests = case_with_job(suite);
    tcase_add_test(tests, a_link_opens_one_path_until_it_expires);
    tcase_add_test(tests, only_the_bearer_of_the_token_is_let_in);
    tcase_add_test(tests, running_out_of_memory_lets_nobody_in);
    tcase_add_test(tests, without_a_token_links_are_plain);
    return suite;
}
