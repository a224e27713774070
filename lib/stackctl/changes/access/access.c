#include "stackctl/changes/access/access.h"

#include "stack/config/redact.h"
#include "stackctl/changes/access/resources.h"
#include "stackctl/common/review/state.h"

typedef struct plan_work {
    plan_access plan;
    string_list notes;
    config_list configs;
} plan_work;

static void run_pass(stack__reviewer *reviewer, void *context)
{
    plan_work *work = context;
    work->plan.reviewer = reviewer;
    if (work->plan.count) {
        review_aws(&work->plan);
        review_gcp(&work->plan);
        review_azure(&work->plan);
        review_unread_resources(&work->plan);
    }
    for (size_t i = 0; i < work->notes.count; i++)
        stack__review_note(reviewer, stack__review_format(reviewer, "%s", work->notes.items[i]));
}

/* Terraform marks no input of a stack_config as sensitive, so it marks no copy of one either. */
static void add_secrets(stack__redactor *secrets, void *context)
{
    const plan_work *work = context;
    for (size_t i = 0; i < work->configs.count; i++)
        stack__redactor_add_config(secrets, work->configs.items[i]);
}

stack_review *plan_review_access(job_context *job, stack__json plan, string_list notes,
                                 const stack_review_options *options)
{
    plan_work work = {.plan.job = job, .notes = notes};
    plan_read_resources(&work.plan, plan);
    work.configs = state_read_configs(job, stack__json_get(plan, "prior_state"));
    stack_review *review = NULL;
    stack__failure failure = {0};
    const stack__review_plan steps = {options, true, run_pass, add_secrets, &work};
    if (!job_error(job) && stack__review_run(&review, &steps, &failure) != STACK_OK)
        job_fail(job, JOB_FAILED, "%s", failure.message);
    for (size_t i = 0; i < work.configs.count; i++)
        stack_config_free(work.configs.items[i]);
    if (!job_error(job))
        return review;
    stack_review_free(review);
    return NULL;
}
