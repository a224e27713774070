/* Telling the forms of a saved config apart. */
#include "tool/diff/side.h"

#include "tool/common/input.h"
#include "tool/tfjson/document.h"

#include <string.h>

#define PLAN                                                                                    \
    "a plan, whose config may not have been applied; give `terraform show -json` with no plan " \
    "file"

bool stack__side_parse(stack__job *job, stack__side *side, stack__text json)
{
    stack_error *error = NULL;
    side->json = json;
    if (stack_config_parse(&side->config, json.data, json.length, &error) != STACK_OK)
        stack__job_fail(job, STACK__FAILED, "%s", stack_error_message(error));
    stack_error_free(error);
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

/* A cut at the end of a line leaves these formats well-formed, and the clouds come last. */
static bool check_ending(stack__job *job, stack__text json)
{
    static const char *const clouds[] = {"gcp", "aws", "azure"};
    stack__json root;
    if (!stack__parse_json_object(job, &root, json, "a value"))
        return false;
    for (size_t i = 0; i < STACK__COUNT(clouds); i++) {
        stack__json cloud = stack__json_get(root, clouds[i]);
        if (cloud.kind != STACK__JSON_NULL && !stack__json_get(cloud, "custom_roles").kind)
            return STACK__FAIL(job,
                               "it lacks all or part of %s, so it is cut off or is not what "
                               "`stackctl config` printed; save the config again",
                               clouds[i]);
    }
    return true;
}

static bool read_variables(stack__job *job, stack__side *side, const stack_config *other)
{
    stack__text json;
    stack__side_close(side);
    if (!stack__variables_to_json(job, &json, &side->omits_secrets, &side->variables, other) ||
        !stack__side_parse(job, side, json))
        return false;
    /* In generation 1 nothing else need show that the inputs were left out. */
    side->omits_secrets |=
        stack_value_is_withheld(stack_config_find(side->config, "phone_home_url"));
    return true;
}

static bool read_printed(stack__job *job, stack__side *side, stack__text text)
{
    stack__text json;
    if (stack__is_shell(text))
        return stack__shell_read(job, &side->variables, text) && read_variables(job, side, NULL);
    if (stack__is_mock(text))
        return stack__mock_to_json(job, &json, text) && stack__side_parse(job, side, json);
    return (stack__is_pairs(text) ? stack__pairs_to_json : stack__hcl_to_json)(job, &json, text) &&
           check_ending(job, json) && stack__side_parse(job, side, json);
}

static bool is_printed(stack__text text)
{
    return *stack__hcl_skip(text.data) != '{' && (stack__is_shell(text) || stack__is_mock(text) ||
                                                  stack__is_pairs(text) || stack__is_hcl(text));
}

bool stack__side_read(stack__job *job, stack__side *side, stack__text text, const char *origin)
{
    side->origin = origin;
    if (is_printed(text))
        return read_printed(job, side, text) || stack__job_explain(job, "cannot use %s", origin);

    /* Tried first, so that a config is read only once. */
    stack__job trial = {0};
    bool ok = stack__side_parse(&trial, side, text);
    if (!ok && may_be_of_terraform(text))
        ok = read_state(job, side, text) || stack__job_explain(job, "cannot use %s", origin);
    else if (!ok)
        stack__job_fail(job, STACK__FAILED, "%s: %s", origin, stack__job_error(&trial));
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
    return stack__text_take(job, &text, &bytes, problem, path) &&
           stack__side_read(job, side, text, path);
}

bool stack__sides_match_keys(stack__job *job, stack__side sides[2])
{
    for (size_t i = 0; i < 2; i++)
        if (sides[i].variables.count && !read_variables(job, &sides[i], sides[!i].config))
            return stack__job_explain(job, "cannot use %s", sides[i].origin);
    return true;
}

void stack__side_close(stack__side *side)
{
    stack_config_free(side->config);
    side->config = NULL;
}
