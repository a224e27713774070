#ifndef TESTS_OS_CHILD_FIXTURE_H
#define TESTS_OS_CHILD_FIXTURE_H

#include "support/puppet.h"
#include "support/scratch.h"
#include "util/os/child.h"

static stack__child_request request;
static stack__child_result result;

static inline void reset_request(void)
{
    request = (stack__child_request){
        .timeout_ms = TEST_PATIENCE_MS, .cancel_fd = -1, .stdout_limit = 1000, .stderr_kept = 100};
}

static inline void free_result(void)
{
    stack__buffer_free(&result.out);
    stack__buffer_free(&result.err);
}

/* The one case of a new suite; each of its tests gets a scratch folder and a fresh `request`. */
static inline TCase *case_with_child(Suite *suite)
{
    TCase *tests = case_in_scratch(suite);
    tcase_add_checked_fixture(tests, reset_request, free_result);
    return tests;
}

static inline void run(const char *const *arguments)
{
    stack__child_request complete = request;
    complete.arguments = arguments;
    free_result();
    stack__child_run(&result, &complete);
}

#define assert_exited(status)                              \
    do {                                                   \
        ck_assert_int_eq(result.end, STACK__CHILD_EXITED); \
        ck_assert_int_eq(result.code, status);             \
    } while (0)

#define assert_printed(expected)                                     \
    do {                                                             \
        assert_exited(0);                                            \
        ck_assert_str_eq(stack__buffer_text(&result.out), expected); \
    } while (0)

#endif
