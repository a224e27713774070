/* One piece of a command's work: the memory that it uses, its first error and what it has to say.
 * This is the only way in which stackctl reports anything. */
#ifndef STACK_STACKCTL_COMMON_JOB_H
#define STACK_STACKCTL_COMMON_JOB_H

#include "util/base/arena.h"
#include "util/base/buffer.h"
#include "util/base/text.h"

typedef enum job_failure {
    JOB_FAILED,
    JOB_MISUSED, /* The error is in what the user asked for. */
    JOB_REFUSED,
    JOB_UNREACHABLE,
    JOB_DIFFERENT, /* A comparison found what it was told to fail on. */
    JOB_INTERRUPTED
} job_failure;

/* A zeroed struct is ready for use. Every string and array that a job's function returns lasts
 * until job_free, and a function that returns false or NULL has set the job's error. */
typedef struct job_context {
    stack__arena arena;
    struct job_buffer *taken;
    const char *error;
    job_failure failure;
    bool skip_sync; /* What it writes can be made again, so need not wait for the disk. */
    bool is_log;    /* Each note is to be one line, whatever it quotes. */
    void (*say)(const char *line); /* Gets its notes and warnings; may be NULL. */
} job_context;

/* Only the first error is kept. Messages come out safe to print. */
void job_fail(job_context *job, job_failure failure, const char *format, ...) STACK__PRINTF(3, 4);
/* True if `problem`, an errno value, is 0. Otherwise its text follows the message. */
bool job_check(job_context *job, int problem, const char *format, ...) STACK__PRINTF(3, 4);
/* Puts this, and a colon, before the error. Returns false. */
bool job_explain(job_context *job, const char *format, ...) STACK__PRINTF(2, 3);

/* For `return JOB_FAIL(job, ...)`. Macros, so that static analysis sees the result. */
#define JOB_FAIL(job, ...) (job_fail(job, JOB_FAILED, __VA_ARGS__), false)
#define JOB_MISUSE(job, ...) (job_fail(job, JOB_MISUSED, __VA_ARGS__), false)
#define JOB_NO_MEMORY(job) ((job)->arena.failed = true, false)

/* NULL while all is well. */
const char *job_error(const job_context *job);

void job_note(job_context *job, const char *format, ...) STACK__PRINTF(2, 3);
#define JOB_WARN(job, ...) job_note(job, "warning: " __VA_ARGS__)

/* Never NULL. Once memory has run out these give "" for good, a path that no file has, so a
 * caller need not check each one. */
const char *job_format(job_context *job, const char *format, ...) STACK__PRINTF(2, 3);
const char *job_copy(job_context *job, const char *text, size_t length);
const char *job_path(job_context *job, const char *folder, const char *name);
const char *job_trim(job_context *job, const char *text);
const char *job_lowercase(job_context *job, const char *text);
const char *job_printable(job_context *job, const char *text, size_t length);
/* The same JSON value, as stack__json_append_printable writes it. */
stack__text job_printable_json(job_context *job, stack__text json);

/* Makes the contents the job's, and leaves the buffer empty. A NUL follows the result. */
stack__text job_take(job_context *job, stack__buffer *buffer);

/* An array with room for one more element: `items`, which is NULL or came from here, or a copy. */
void *job_grow(job_context *job, void *items, size_t count, size_t size);

/* Leaves a job that can be used again. */
void job_free(job_context *job);

#endif
