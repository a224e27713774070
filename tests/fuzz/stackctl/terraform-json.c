/* Whatever Terraform's JSON holds, we write valid JSON or give a reason. */
#include "tool/controlplane/encoding.h"
#include "tool/tfjson/changes.h"
#include "tool/tfjson/payload.h"

#include <stdlib.h>

static void check_outcome(bool succeeded, stack__buffer *json, stack__buffer *problem)
{
    stack__json root;
    if (succeeded ? !stack__json_parse(&root, stack__buffer_text(json), json->length, NULL)
                  : problem->length == 0)
        abort();
    stack__buffer_free(json);
    stack__buffer_free(problem);
}

static void try_payload(const tf_document *document, bool is_delete, const char *resource,
                        const char *revealed)
{
    stack__buffer payload = {0}, withheld = {0}, problem = {0};
    tf_payload_options options = {is_delete, (const char *[]){resource, NULL},
                                  (const char *[]){revealed, NULL}};
    check_outcome(tf_payload(&payload, &withheld, document, &options, &problem), &payload,
                  &problem);
    stack__buffer_free(&withheld);
}

static void try_changes(const tf_document *document)
{
    stack__buffer json = {0}, problem = {0};
    tf_changes changes;
    bool succeeded = tf_changes_read(&changes, document, &problem);
    if (succeeded)
        tf_changes_write_json(&json, &changes);
    check_outcome(succeeded, &json, &problem);
    stack__arena_free(&changes.arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stack__buffer text = {0}, problem = {0};
    tf_document document;
    if (stack__buffer_append(&text, data, size) && stack__recode_to_utf8(&text) == 0 &&
        tf_read(&document, stack__buffer_text(&text), text.length, &problem)) {
        try_payload(&document, false, NULL, NULL);
        try_payload(&document, true, NULL, "s");
        try_payload(&document, false, "terraform_data.a", "terraform_data.a.input.l");
        try_changes(&document);
    }
    stack__buffer_free(&text);
    stack__buffer_free(&problem);
    return 0;
}
