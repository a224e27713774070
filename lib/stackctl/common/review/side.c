/* Telling a saved config from Terraform's JSON, and from what cannot be reviewed. */
#include "stackctl/common/review/side.h"

#include "stack/review/configs/configs.h"
#include "stackctl/common/config.h"
#include "stackctl/common/input.h"
#include "stackctl/common/terraform/document.h"

#include <string.h>

#define NO_BASELINE                                                                             \
    "a plan, whose config may not have been applied; give `terraform show -json` with no plan " \
    "file"

/* Those with no known key of Terraform's get the error for a config. */
static bool may_be_of_terraform(stack__text text)
{
    static const char *const keys[] = {"\"format_version\"", "\"terraform_version\"", "\"@level\""};
    for (size_t i = 0; i < STACK__COUNT(keys); i++)
        if (stack__text_find(text.data, text.length, keys[i], strlen(keys[i])))
            return true;
    return false;
}

/* A data source is read during the plan, so the state that a plan starts from has what its apply
 * will use. That is not so if the read has to wait for the apply. */
static bool read_plan(job_context *job, review_side *side, stack__json plan)
{
    static const char *const lists[] = {"resource_changes", "deferred_changes"};
    if (stack__json_get(plan, "errored").kind == STACK__JSON_TRUE)
        return JOB_FAIL(job, "planning failed; mend that, and plan again");
    for (size_t i = 0; i < STACK__COUNT(lists); i++) {
        stack__json list = stack__json_get(plan, lists[i]);
        for (stack__json entry = {0}; stack__json_next(list, NULL, &entry);) {
            stack__json change = i ? stack__json_get(entry, "resource_change") : entry;
            if (stack__json_is(stack__json_get(change, "type"), "stack_config") &&
                stack__json_get(stack__json_get(change, "change"), "after").kind !=
                    STACK__JSON_NULL)
                return JOB_FAIL(job,
                                "its stack_config is read only during the apply, so the plan "
                                "does not show the config; remove the depends_on or the "
                                "unknown argument, or set the provider's approved_config_file");
        }
    }
    side->state = stack__json_get(plan, "prior_state");
    /* With no state at all, the error is the one for a state that has no config. */
    if (side->state.kind != STACK__JSON_OBJECT)
        side->state = plan;
    return true;
}

static bool read_terraform(job_context *job, review_side *side, size_t which, stack__text text)
{
    terraform_document document;
    if (!terraform_read(job, &document, text))
        return false;
    if (document.kind == TERRAFORM_PLAN && which == OLD)
        return JOB_FAIL(job, "it is " NO_BASELINE);
    if (document.kind == TERRAFORM_PLAN)
        return read_plan(job, side, document.root);
    if (document.kind != TERRAFORM_STATE)
        return JOB_FAIL(job, "it is from Terraform, but shows no state; give the output of "
                             "`terraform show -json`");
    side->state = document.root;
    return true;
}

/* Those formats lose keys' spellings, and can be cut off without a sign. */
static bool is_in_other_format(stack__text text)
{
    return config_find_assignment(text.data, "install_id") ||
           strstr(text.data, "mock_data \"stack_config\"");
}

/* For text that is no config. `reason` says why. */
static bool read_other(job_context *job, review_side *side, size_t which, stack__text text,
                       const char *reason)
{
    if (is_in_other_format(text))
        return JOB_FAIL(job,
                        "cannot use %s: a review reads only JSON; save the config again with "
                        "`stackctl config --format json`",
                        side->origin);
    if (!may_be_of_terraform(text))
        return JOB_FAIL(job, "%s: %s", side->origin, reason);
    if (!read_terraform(job, side, which, text))
        return job_explain(job, "cannot use %s", side->origin);
    return true;
}

bool side_read(job_context *job, review_side sides[2], size_t which, stack__text text,
               const char *origin)
{
    review_side *side = &sides[which];
    side->origin = origin;
    /* Tried first, so that a config is read only once. */
    job_context trial = {0};
    side->config = config_parse(&trial, text);
    bool ok = side->config || read_other(job, side, which, text, job_error(&trial));
    job_free(&trial);
    return ok;
}

bool side_read_file(job_context *job, review_side sides[2], size_t which, const char *path)
{
    stack__buffer bytes = {.limit = LARGE_FILE_LIMIT};
    int problem = input_load(&bytes, path);
    if (stack__text_has_prefix(stack__buffer_text(&bytes), "PK\3\4")) {
        stack__buffer_free(&bytes);
        return JOB_FAIL(job, "cannot use %s: it is %s", path,
                        which == OLD
                            ? NO_BASELINE
                            : "a saved plan; give the output of `terraform show -json PLAN`");
    }
    stack__text text;
    if (!input_take_text(job, &text, &bytes, problem, path))
        return false;
    return side_read(job, sides, which, text, path);
}

bool side_fetch(job_context *job, review_side *side, remote *plane)
{
    stack_error *error = NULL;
    if (!remote_result(job, stack_fetch_config(&side->config, remote_request(plane), &error),
                       &error))
        return false;
    return remote_check_install(job, plane, side->config);
}

stack_review *sides_review(job_context *job, const review_side sides[2],
                           const stack_review_options *options)
{
    stack__review_side known[2];
    for (size_t i = OLD; i <= NEW; i++)
        known[i] = (stack__review_side){sides[i].config, sides[i].omits_secrets,
                                        sides[i].is_from_terraform, sides[i].is_not_applied};
    stack_review *review;
    stack__failure failure = {0};
    if (stack__review_sides(&review, known, options, &failure) != STACK_OK)
        job_fail(job, JOB_FAILED, "%s", failure.message);
    return review;
}

void side_close(review_side *side)
{
    stack_config_free(side->config);
    side->config = NULL;
}
