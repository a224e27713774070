/* What terraform and tofu print with -json. */
#ifndef STACK_TOOL_TFJSON_DOCUMENT_H
#define STACK_TOOL_TFJSON_DOCUMENT_H

#include "base/json.h"
#include "tool/common/job.h"

typedef enum stack__tf_kind {
    STACK__TF_OUTPUTS, /* output -json */
    STACK__TF_STATE,   /* show -json */
    STACK__TF_PLAN,    /* show -json PLAN */
    STACK__TF_STREAM   /* plan -json, apply -json, destroy -json */
} stack__tf_kind;

/* It borrows the text. Of several runs in one stream, only the last counts. */
typedef struct stack__tf_document {
    stack__tf_kind kind;
    stack__json root;     /* Of a stream, the "version" message that starts the run. */
    const char *end;      /* Of the text. */
    size_t skipped_lines; /* Lines of plain text, such as `2>&1` mixes in. */
    struct {
        stack__json error;           /* The first error's summary. */
        bool failed, planned;        /* Each: whether a message said so. */
        stack__json applied;         /* The counts that end an apply or a destroy. */
        stack__json applied_outputs; /* What followed them. */
    } run;
} stack__tf_document;

/* Reads a file, or stack__standard_input. The second takes text, and its errors call that "it". */
bool stack__tf_read_file(stack__job *job, stack__tf_document *document, const char *path);
bool stack__tf_read(stack__job *job, stack__tf_document *document, stack__text text);

/* Whether text that was given as a payload is something that Terraform printed. */
bool stack__tf_is_document(stack__text text);

/* Steps through a stream's run. Start with a zeroed `message`. */
bool stack__tf_next_message(const stack__tf_document *document, stack__json *message);

/* Why the stream's run failed, or NULL. */
const char *stack__tf_run_failure(stack__job *job, const stack__tf_document *document);

/* Appends a key or an index to a path, as in `tags.Name`, `tags["a b"]` and `list[0]`. */
void stack__tf_path_append(stack__buffer *path, stack__json step);

#endif
