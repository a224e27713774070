#include "stackctl/common/terraform/recognize.h"

#include "stackctl/common/input.h"
#include "stackctl/common/terraform/document.h"

typedef enum finding {
    NOTHING,
    STATE_FILE,
    PRINTED
} finding;

/* The members that give Terraform's objects away. No single one does: a payload of the user's own
 * may well have a format_version. */
static const struct shape {
    finding finding;
    struct {
        const char *name;
        stack__json_kind kind; /* ABSENT for any. */
    } members[3];
} shapes[] = {
    {STATE_FILE, {{"lineage", STACK__JSON_STRING}, {"serial", STACK__JSON_NUMBER}}},
    {STATE_FILE,
     {{"version", STACK__JSON_NUMBER},
      {"terraform_version", STACK__JSON_STRING},
      {"resources", STACK__JSON_ARRAY}}},
    /* .terraform/terraform.tfstate, with the backend's credentials. */
    {STATE_FILE,
     {{"type", STACK__JSON_STRING}, {"config", STACK__JSON_OBJECT}, {"hash", STACK__JSON_NUMBER}}},
    {STATE_FILE, {{"attributes", STACK__JSON_OBJECT}, {"sensitive_attributes", STACK__JSON_ARRAY}}},
    {PRINTED,
     {{"format_version", STACK__JSON_STRING},
      {"terraform_version", STACK__JSON_STRING},
      {"values", STACK__JSON_OBJECT}}},
    {PRINTED, {{"format_version", STACK__JSON_STRING}, {"planned_values", STACK__JSON_OBJECT}}},
    /* Parts of those: a resource, a planned change and a sensitive output. */
    {PRINTED, {{"values", STACK__JSON_OBJECT}, {"sensitive_values", STACK__JSON_ABSENT}}},
    {PRINTED, {{"actions", STACK__JSON_ARRAY}, {"after_sensitive", STACK__JSON_ABSENT}}},
    {PRINTED,
     {{"sensitive", STACK__JSON_TRUE},
      {"type", STACK__JSON_ABSENT},
      {"value", STACK__JSON_ABSENT}}},
};

static bool has_shape(stack__json object, const struct shape *shape)
{
    for (size_t i = 0; i < STACK__COUNT(shape->members) && shape->members[i].name; i++) {
        stack__json_kind found = stack__json_get(object, shape->members[i].name).kind;
        stack__json_kind wanted = shape->members[i].kind;
        if (found == STACK__JSON_ABSENT || (wanted != STACK__JSON_ABSENT && found != wanted))
            return false;
    }
    return true;
}

static finding classify(stack__json value)
{
    for (size_t i = 0; i < STACK__COUNT(shapes) && value.kind == STACK__JSON_OBJECT; i++)
        if (has_shape(value, &shapes[i]))
            return shapes[i].finding;
    return NOTHING;
}

bool terraform_is_own_object(stack__json value)
{
    return classify(value) != NOTHING;
}

static finding search(stack__json value)
{
    finding found = classify(value);
    for (stack__json item = {0}; !found && stack__json_next(value, NULL, &item);)
        found = search(item);
    return found;
}

/* Also what has no secret in it today, such as a stream, or outputs of which none is sensitive. */
static bool is_whole_document(job_context *trial, stack__text text)
{
    terraform_document document;
    return terraform_read(trial, &document, text) && document.kind != TERRAFORM_STATE &&
           stack__json_count(document.root) > 0;
}

bool terraform_refuse_own_json(job_context *job, stack__text text, stack__json root,
                               const char *source)
{
    job_context trial = {0};
    finding found = search(root);
    if (!found && is_whole_document(&trial, text))
        found = PRINTED;
    /* What could not be looked at is not let through. */
    bool exhausted = trial.arena.failed;
    job_free(&trial);
    if (exhausted)
        return JOB_NO_MEMORY(job);
    if (found == STATE_FILE)
        return JOB_FAIL(job,
                        "%s is or holds a Terraform state file, which has sensitive values in "
                        "clear; give the output of `terraform show -json` to --from-terraform",
                        source);
    if (found)
        return JOB_FAIL(job,
                        "%s is or holds Terraform's own JSON, which has sensitive values in clear; "
                        "give it to --from-terraform, as Terraform printed it",
                        source);
    return true;
}
