/* Telling a saved config from Terraform's JSON, and from what cannot be compared. */
#include "stackctl/diff/side.h"

#include "stackctl/common/config.h"
#include "stackctl/common/input.h"
#include "stackctl/common/terraform/document.h"

#include <string.h>

#define PLAN                                                                                    \
    "a plan, whose config may not have been applied; give `terraform show -json` with no plan " \
    "file"

bool side_parse(job_context *job, diff_side *side, stack__text json)
{
    side->json = json;
    side->config = config_parse(job, json);
    return side->config != NULL;
}

/* Those with no known key of Terraform's get the error for a config. */
static bool may_be_of_terraform(stack__text text)
{
    static const char *const keys[] = {"\"format_version\"", "\"terraform_version\"", "\"@level\""};
    for (size_t i = 0; i < STACK__COUNT(keys); i++)
        if (stack__text_find(text.data, text.length, keys[i], strlen(keys[i])))
            return true;
    return false;
}

static bool read_state(job_context *job, diff_side *side, stack__text text)
{
    terraform_document document;
    if (!terraform_read(job, &document, text))
        return false;
    if (document.kind == TERRAFORM_PLAN)
        return JOB_FAIL(job, "it is " PLAN);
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
static bool read_other(job_context *job, diff_side *side, stack__text text, const char *reason)
{
    if (is_in_other_format(text))
        return JOB_FAIL(job,
                        "cannot use %s: diff reads only JSON; save the config again with "
                        "`stackctl config --format json`",
                        side->origin);
    if (!may_be_of_terraform(text))
        return JOB_FAIL(job, "%s: %s", side->origin, reason);
    if (!read_state(job, side, text))
        return job_explain(job, "cannot use %s", side->origin);
    return true;
}

bool side_read(job_context *job, diff_side *side, stack__text text, const char *origin)
{
    side->origin = origin;
    /* Tried first, so that a config is read only once. */
    job_context trial = {0};
    bool ok = side_parse(&trial, side, text);
    if (!ok)
        ok = read_other(job, side, text, job_error(&trial));
    job_free(&trial);
    return ok;
}

bool side_read_file(job_context *job, diff_side *side, const char *path)
{
    stack__buffer bytes = {.limit = LARGE_FILE_LIMIT};
    int problem = input_load(&bytes, path);
    if (stack__text_has_prefix(stack__buffer_text(&bytes), "PK\3\4")) {
        stack__buffer_free(&bytes);
        return JOB_FAIL(job, "cannot use %s: it is " PLAN, path);
    }
    stack__text text;
    if (!input_take_text(job, &text, &bytes, problem, path))
        return false;
    return side_read(job, side, text, path);
}

void side_close(diff_side *side)
{
    stack_config_free(side->config);
    side->config = NULL;
}
