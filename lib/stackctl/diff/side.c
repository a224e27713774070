/* Telling a saved config from Terraform's JSON, and from what cannot be compared. */
#include "stackctl/diff/side.h"

#include "stackctl/common/config.h"
#include "stackctl/common/input.h"
#include "stackctl/common/terraform/document.h"

#include <string.h>

#define PLAN                                                                                    \
    "a plan, whose config may not have been applied; give `terraform show -json` with no plan " \
    "file"

bool stack__side_parse(stack__job *job, stack__side *side, stack__text json)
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
        if (stack__find(text.data, text.length, keys[i], strlen(keys[i])))
            return true;
    return false;
}

static bool read_state(stack__job *job, stack__side *side, stack__text text)
{
    stack__tf_document document;
    if (!stack__tf_read(job, &document, text))
        return false;
    if (document.kind == STACK__TF_PLAN)
        return STACK__FAIL(job, "it is " PLAN);
    if (document.kind != STACK__TF_STATE)
        return STACK__FAIL(job, "it is from Terraform, but shows no state; give the output of "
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
static bool read_other(stack__job *job, stack__side *side, stack__text text, const char *reason)
{
    if (is_in_other_format(text))
        return STACK__FAIL(job,
                           "cannot use %s: diff reads only JSON; save the config again with "
                           "`stackctl config --format json`",
                           side->origin);
    if (!may_be_of_terraform(text))
        return STACK__FAIL(job, "%s: %s", side->origin, reason);
    if (!read_state(job, side, text))
        return stack__job_explain(job, "cannot use %s", side->origin);
    return true;
}

bool stack__side_read(stack__job *job, stack__side *side, stack__text text, const char *origin)
{
    side->origin = origin;
    /* Tried first, so that a config is read only once. */
    stack__job trial = {0};
    bool ok = stack__side_parse(&trial, side, text);
    if (!ok)
        ok = read_other(job, side, text, stack__job_error(&trial));
    stack__job_free(&trial);
    return ok;
}

bool stack__side_read_file(stack__job *job, stack__side *side, const char *path)
{
    stack__buffer bytes = {.limit = STACK__LARGE_FILE_LIMIT};
    int problem = stack__input_load(&bytes, path);
    if (stack__has_prefix(stack__buffer_text(&bytes), "PK\3\4")) {
        stack__buffer_free(&bytes);
        return STACK__FAIL(job, "cannot use %s: it is " PLAN, path);
    }
    stack__text text;
    if (!stack__text_take(job, &text, &bytes, problem, path))
        return false;
    return stack__side_read(job, side, text, path);
}

void stack__side_close(stack__side *side)
{
    stack_config_free(side->config);
    side->config = NULL;
}
