/* Whatever Terraform's JSON holds, we write valid JSON or give a reason. */
#include "stackctl/changes/changes.h"
#include "stackctl/common/input.h"
#include "stackctl/common/terraform/recognize.h"
#include "stackctl/phone_home/payload.h"

#include <stdlib.h>

static void check_outcome(stack__job *job, bool succeeded, stack__text json)
{
    stack__json root;
    if (succeeded ? !stack__json_parse(&root, json.data, json.length, NULL)
                  : !stack__job_error(job))
        abort();
    stack__job_free(job);
}

static void try_payload(const stack__tf_document *document, bool is_delete, const char *resource,
                        const char *revealed)
{
    stack__job job = {0};
    stack__text payload;
    stack__tf_payload_options options = {
        is_delete, {&resource, resource != NULL}, {&revealed, revealed != NULL}};
    bool succeeded = stack__tf_payload(&job, &payload, document, &options);
    check_outcome(&job, succeeded, payload);
}

static void try_changes(const stack__tf_document *document)
{
    stack__job job = {0};
    stack__text json = {0};
    stack__tf_changes changes;
    bool succeeded = stack__tf_changes_read(&job, &changes, document);
    if (succeeded)
        json = stack__document_dump(&job, stack__tf_changes_json(&changes), 0);
    check_outcome(&job, succeeded, json);
}

static void try_as_payload(stack__text text)
{
    stack__job job = {0};
    stack__json object;
    stack__json_parse(&object, text.data, text.length, NULL);
    if (!stack__tf_refuse_own_json(&job, text, object, "it") && !stack__job_error(&job))
        abort();
    stack__job_free(&job);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stack__job job = {0};
    stack__buffer bytes = {0};
    stack__text text;
    stack__tf_document document;
    stack__buffer_append(&bytes, data, size);
    bool is_text = stack__text_take(&job, &text, &bytes, 0, "it");
    if (is_text)
        try_as_payload(text);
    if (is_text && stack__tf_read(&job, &document, text)) {
        try_payload(&document, false, NULL, NULL);
        try_payload(&document, true, NULL, "s");
        try_payload(&document, false, "terraform_data.a", "terraform_data.a.input.l");
        try_changes(&document);
    }
    stack__job_free(&job);
    return 0;
}
