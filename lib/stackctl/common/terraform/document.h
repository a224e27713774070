/* What terraform and tofu print with -json. */
#ifndef STACK_STACKCTL_COMMON_TERRAFORM_DOCUMENT_H
#define STACK_STACKCTL_COMMON_TERRAFORM_DOCUMENT_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

typedef enum terraform_kind {
    TERRAFORM_OUTPUTS, /* output -json */
    TERRAFORM_STATE,   /* show -json */
    TERRAFORM_PLAN,    /* show -json PLAN */
    TERRAFORM_STREAM   /* plan -json, apply -json, destroy -json */
} terraform_kind;

/* What a stream's messages say about one run. */
typedef struct terraform_run {
    stack__json start;            /* Its "version" message. */
    stack__json error;            /* The first error's summary. */
    stack__json planned, applied; /* The counts that end a plan, and an apply or a destroy. */
    stack__json applied_outputs;  /* What followed the second. */
    bool failed;
    bool lists_changes, began_applying;
    bool targeted, invoked; /* It was made with -target or -exclude; with -invoke. */
} terraform_run;

/* It borrows the text. */
typedef struct terraform_document {
    terraform_kind kind;
    stack__json root;          /* Of a stream, its first message. */
    const char *end;           /* Of the text. */
    size_t skipped_lines;      /* Lines of plain text, such as `2>&1` mixes in. */
    terraform_run run;         /* A stream's last. */
    size_t earlier_runs;       /* Not counting those that did nothing, such as `init`. */
    terraform_run earlier_run; /* The last of them. */
} terraform_document;

/* Reads a file, or standard_input. The second takes text, and its errors call that "it". */
bool terraform_read_file(job_context *job, terraform_document *document, const char *path);
bool terraform_read(job_context *job, terraform_document *document, stack__text text);

/* Steps from one of a stream's messages to the next. */
bool terraform_next_message(const terraform_document *document, stack__json *message);

/* One of a summary's counts; 0 if it has none of that name. */
int terraform_count(stack__json summary, const char *name);

/* Why the stream's run failed, or NULL. */
const char *terraform_run_failure(job_context *job, const terraform_document *document);

/* Appends a key or an index to a path, as in `tags.Name`, `tags["a b"]` and `list[0]`. */
void terraform_path_append(stack__buffer *path, stack__json step);

#endif
