#ifndef TESTS_JOB_FIXTURE_H
#define TESTS_JOB_FIXTURE_H

#include "stackctl/common/job.h"
#include "unit.h"

static job_context job;

static inline void free_job(void)
{
    job_free(&job);
}

/* The one case of a new suite; each of its tests gets a fresh `job`. */
static inline TCase *case_with_job(Suite *suite)
{
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, NULL, free_job);
    tcase_set_timeout(tests, 120);
    suite_add_tcase(suite, tests);
    return tests;
}

#endif
