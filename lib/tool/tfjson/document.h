/* What terraform and tofu print with -json. Nothing in formats/ does any I/O. */
#ifndef STACK_TOOL_TFJSON_DOCUMENT_H
#define STACK_TOOL_TFJSON_DOCUMENT_H

#include "base/json.h"

typedef enum tf_kind {
    TF_OUTPUTS, /* output -json */
    TF_STATE,   /* show -json */
    TF_PLAN,    /* show -json PLAN */
    TF_STREAM   /* plan -json, apply -json, destroy -json */
} tf_kind;

/* It borrows the text. Of several runs in one stream, only the last counts. */
typedef struct tf_document {
    tf_kind kind;
    stack__json root;     /* Of a stream, the "version" message that starts the run. */
    const char *end;      /* Of the text. */
    size_t skipped_lines; /* Lines of plain text, such as `2>&1` mixes in. */
    struct {
        stack__json error;           /* The first error's summary. */
        bool failed, planned;        /* Each: whether a message said so. */
        stack__json applied;         /* The counts that end an apply or a destroy. */
        stack__json applied_outputs; /* What followed them. */
    } run;
} tf_document;

/* False after appending the reason to `problem`, as for every `problem` in formats/. */
bool tf_read(tf_document *document, const char *text, size_t length, stack__buffer *problem);

/* Steps through a stream's run. Start with a zeroed `message`. */
bool tf_next_message(const tf_document *document, stack__json *message);

/* False if the stream's run reported an error. */
bool tf_check_run(const tf_document *document, stack__buffer *problem);

/* Appends a key or an index to a path, as in `tags.Name`, `tags["a b"]` and `list[0]`. */
void tf_path_append(stack__buffer *path, stack__json step);

/* Appends the reason and returns false. */
bool tf_problem(stack__buffer *problem, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
