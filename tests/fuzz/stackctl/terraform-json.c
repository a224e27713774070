/* Whatever Terraform's JSON holds, we write valid JSON or give a reason. */
#include "stackctl/changes/changes.h"
#include "stackctl/common/input.h"
#include "stackctl/common/terraform/recognize.h"
#include "stackctl/phone_home/payload.h"

#include <stdlib.h>

static void check_outcome(job_context *job, bool succeeded, stack__text json)
{
    stack__json root;
    if (succeeded ? !stack__json_parse(&root, json.data, json.length, NULL) : !job_error(job))
        abort();
    job_free(job);
}

static void try_payload(const terraform_document *document, bool is_delete, const char *resource,
                        const char *revealed)
{
    job_context job = {0};
    stack__text payload;
    payload_options options = {
        is_delete, {&resource, resource != NULL}, {&revealed, revealed != NULL}};
    bool succeeded = payload_build(&job, &payload, document, &options);
    check_outcome(&job, succeeded, payload);
}

static void try_changes(const terraform_document *document)
{
    job_context job = {0};
    stack__text json = {0};
    change_summary changes;
    bool succeeded = changes_read(&job, &changes, document);
    if (succeeded)
        json = document_dump(&job, changes_json(&changes), 0);
    check_outcome(&job, succeeded, json);
}

static void try_as_payload(stack__text text)
{
    job_context job = {0};
    stack__json object;
    stack__json_parse(&object, text.data, text.length, NULL);
    if (!terraform_refuse_own_json(&job, text, object, "it") && !job_error(&job))
        abort();
    job_free(&job);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    job_context job = {0};
    stack__buffer bytes = {0};
    stack__text text;
    terraform_document document;
    stack__buffer_append(&bytes, data, size);
    bool is_text = input_take_text(&job, &text, &bytes, 0, "it");
    if (is_text)
        try_as_payload(text);
    if (is_text && terraform_read(&job, &document, text)) {
        try_payload(&document, false, NULL, NULL);
        try_payload(&document, true, NULL, "s");
        try_payload(&document, false, "terraform_data.a", "terraform_data.a.input.l");
        try_changes(&document);
    }
    job_free(&job);
    return 0;
}
