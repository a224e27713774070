/* What tests/e2e/stackctl cannot reach quickly through HTTP. */
#include "stackctl/common/digest.h"
#include "stackctl/serve/auth.h"
#include "unit.h"

#include <stdio.h>
#include <string.h>

START_TEST(issued_tokens_end_with_time_and_with_age)
{
    token_issuer *issuer = issuer_new();
    char first[ISSUED_TOKEN_SIZE], later[ISSUED_TOKEN_SIZE];
    char org_id[ORG_ID_SIZE + 1] = "";
    ck_assert(issuer_issue(issuer, first, "one", 1000));
    for (int i = 1; i < MAX_ISSUED_TOKENS; i++)
        ck_assert(issuer_issue(issuer, later, "two", 1000));
    ck_assert(!issuer_check(issuer, org_id, first, 1000));
    ck_assert(issuer_check(issuer, org_id, first, 999));
    ck_assert_str_eq(org_id, "one");

    ck_assert(issuer_issue(issuer, later, "two", 1000));
    ck_assert(!issuer_check(issuer, org_id, first, 0));
    ck_assert(issuer_check(issuer, org_id, later, 0));
    memset(org_id, 'o', ORG_ID_SIZE);
    ck_assert(!issuer_issue(issuer, later, org_id, 1000));
    issuer_free(issuer);
}
END_TEST

static bool spend(token_issuer *issuer, int number)
{
    char sha256[SHA256_HEX_LENGTH + 1];
    snprintf(sha256, sizeof sha256, "%-64d", number);
    return issuer_spend(issuer, sha256);
}

START_TEST(only_the_oldest_spent_token_is_forgotten)
{
    token_issuer *issuer = issuer_new();
    for (int i = 0; i < MAX_ISSUED_TOKENS; i++)
        ck_assert(spend(issuer, i));
    ck_assert(!spend(issuer, 0));
    ck_assert(spend(issuer, MAX_ISSUED_TOKENS));
    ck_assert(!spend(issuer, 1));
    ck_assert(spend(issuer, 0));
    issuer_free(issuer);
}
END_TEST

static bool is_listed(const char *text, const char *token)
{
    job_context job = {0};
    bool found;
    ck_assert(token_list_has(&job, &(token_list){.text = text}, token, &found));
    job_free(&job);
    return found;
}

START_TEST(an_empty_token_never_matches)
{
    ck_assert(!is_listed(NULL, ""));
    ck_assert(!is_listed(" \n\t\n", ""));
    ck_assert(is_listed("a\n b ", "b"));
}
END_TEST

START_TEST(a_token_file_that_cannot_be_read_is_an_error)
{
    job_context job = {0};
    bool found;
    const token_list list = {TEST_DATA "/absent", "b"};
    ck_assert(!token_list_has(&job, &list, "b", &found) && !found);
    ck_assert_ptr_nonnull(strstr(job_error(&job), "cannot use the token file"));
    job_free(&job);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("controlplane");
    TCase *tests = tcase_create("controlplane");
    tcase_add_test(tests, issued_tokens_end_with_time_and_with_age);
    tcase_add_test(tests, only_the_oldest_spent_token_is_forgotten);
    tcase_add_test(tests, an_empty_token_never_matches);
    tcase_add_test(tests, a_token_file_that_cannot_be_read_is_an_error);
    suite_add_tcase(suite, tests);
    return suite;
}
