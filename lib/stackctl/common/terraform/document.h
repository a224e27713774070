/* What terraform and tofu print with -json. */
#ifndef STACK_STACKCTL_COMMON_TERRAFORM_DOCUMENT_H
#define STACK_STACKCTL_COMMON_TERRAFORM_DOCUMENT_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

typedef enum stack__tf_kind {
    STACK__TF_OUTPUTS, /* output -json */
    STACK__TF_STATE,   /* show -json */
    STACK__TF_PLAN,    /* show -json PLAN */
    STACK__TF_STREAM   /* plan -json, apply -json, destroy -json */
} stack__tf_kind;

/* What a stream's messages say about one run. */
typedef struct stack__tf_run {
    stack__json start;            /* Its "version" message. */
    stack__json error;            /* The first error's summary. */
    stack__json planned, applied; /* The counts that end a plan, and an apply or a destroy. */
    stack__json applied_outputs;  /* What followed the second. */
    bool failed;
    bool lists_changes, began_applying;
    bool targeted, invoked; /* It was made with -target or -exclude; with -invoke. */
} stack__tf_run;

/* It borrows the text. */
typedef struct stack__tf_document {
    stack__tf_kind kind;
    stack__json root;          /* Of a stream, its first message. */
    const char *end;           /* Of the text. */
    size_t skipped_lines;      /* Lines of plain text, such as `2>&1` mixes in. */
    stack__tf_run run;         /* A stream's last. */
    size_t earlier_runs;       /* Not counting those that did nothing, such as `init`. */
    stack__tf_run earlier_run; /* The last of them. */
} stack__tf_document;

/* Reads a file, or stack__standard_input. The second takes text, and its errors call that "it". */
bool stack__tf_read_file(stack__job *job, stack__tf_document *document, const char *path);
bool stack__tf_read(stack__job *job, stack__tf_document *document, stack__text text);

/* Steps from one of a stream's messages to the next. */
bool stack__tf_next_message(const stack__tf_document *document, stack__json *message);

/* One of a summary's counts; 0 if it has none of that name. */
int stack__tf_count(stack__json summary, const char *name);

/* Why the stream's run failed, or NULL. */
const char *stack__tf_run_failure(stack__job *job, const stack__tf_document *document);

/* Appends a key or an index to a path, as in `tags.Name`, `tags["a b"]` and `list[0]`. */
void stack__tf_path_append(stack__buffer *path, stack__json step);

#endif
