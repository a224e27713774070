/* Reading a file whole. `origin` is what an error calls it. */
#ifndef STACK_STACKCTL_COMMON_INPUT_H
#define STACK_STACKCTL_COMMON_INPUT_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

enum {
    /* For sums, keys, lock files, examples, pages and the like. */
    SMALL_FILE_LIMIT = 16 * 1024 * 1024,
    /* For Terraform's JSON, schemas, configs and payloads. */
    LARGE_FILE_LIMIT = 256 * 1024 * 1024
};

/* This very pointer stands for standard input wherever this header takes a path. */
extern const char standard_input[];

bool input_read_bytes(job_context *job, stack__text *bytes, const char *path, size_t limit);

/* A text file, as util/base/encoding.h decodes it. */
bool input_read_text(job_context *job, stack__text *text, const char *path, size_t limit);
/* The same in two steps, for a caller that looks at the bytes first or gets them in another way.
 * `problem` is the errno value of the first step, and the second leaves `bytes` empty. */
int input_load(stack__buffer *bytes, const char *path);
bool input_take_text(job_context *job, stack__text *text, stack__buffer *bytes, int problem,
                     const char *origin);

/* A small text file, with LF line ends. */
const char *input_read_lines(job_context *job, const char *path);

/* For JSON that others write, and that must be read exactly. The result has an index. */
bool input_parse_object(job_context *job, stack__json *root, stack__text text, const char *origin);
/* The same, but any other text gives an absent value and no error. */
stack__json input_try_object(job_context *job, stack__text text);
/* Makes a document's index the job's. False when memory runs out. */
bool job_keep_index(job_context *job, stack__buffer *index);
/* A string's text, or "". */
const char *job_decode(job_context *job, stack__json string);

#endif
