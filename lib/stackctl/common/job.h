/* One piece of a tool's work: the memory that it uses, its first error and what it has to say.
 * This is the only way in which lib/tool and its programs report anything. */
#ifndef STACK_STACKCTL_COMMON_JOB_H
#define STACK_STACKCTL_COMMON_JOB_H

#include "util/base/arena.h"
#include "util/base/buffer.h"
#include "util/base/text.h"

typedef enum stack__failure {
    STACK__FAILED,
    STACK__MISUSED, /* The error is in what the user asked for. */
    STACK__REFUSED,
    STACK__UNREACHABLE,
    STACK__DIFFERENT, /* A comparison found what it was told to fail on. */
    STACK__INTERRUPTED
} stack__failure;

/* A zeroed struct is ready for use. Every string and array that lib/tool returns lasts until
 * stack__job_free, and a function that returns false or NULL has set the job's error. */
typedef struct stack__job {
    stack__arena arena;
    struct stack__taken *taken;
    const char *error;
    stack__failure failure;
    bool skip_sync; /* What it writes can be made again, so need not wait for the disk. */
    bool is_log;    /* Each note is to be one line, whatever it quotes. */
    void (*say)(const char *line); /* Gets its notes and warnings; may be NULL. */
} stack__job;

/* Only the first error is kept. Messages come out safe to print. */
void stack__job_fail(stack__job *job, stack__failure failure, const char *format, ...)
    STACK__PRINTF(3, 4);
/* True if `problem`, an errno value, is 0. Otherwise its text follows the message. */
bool stack__job_check(stack__job *job, int problem, const char *format, ...) STACK__PRINTF(3, 4);
/* Puts this, and a colon, before the error. Returns false. */
bool stack__job_explain(stack__job *job, const char *format, ...) STACK__PRINTF(2, 3);

/* For `return STACK__FAIL(job, ...)`. Macros, so that static analysis sees the result. */
#define STACK__FAIL(job, ...) (stack__job_fail(job, STACK__FAILED, __VA_ARGS__), false)
#define STACK__MISUSE(job, ...) (stack__job_fail(job, STACK__MISUSED, __VA_ARGS__), false)
#define STACK__EXHAUST(job) ((job)->arena.failed = true, false)

/* NULL while all is well. */
const char *stack__job_error(const stack__job *job);

void stack__job_note(stack__job *job, const char *format, ...) STACK__PRINTF(2, 3);
#define STACK__WARN(job, ...) stack__job_note(job, "warning: " __VA_ARGS__)

/* Never NULL. Once memory has run out these give "" for good, a path that no file has, so a
 * caller need not check each one. */
const char *stack__job_format(stack__job *job, const char *format, ...) STACK__PRINTF(2, 3);
const char *stack__job_copy(stack__job *job, const char *text, size_t length);
const char *stack__job_path(stack__job *job, const char *folder, const char *name);
const char *stack__job_trim(stack__job *job, const char *text);
const char *stack__job_lowercase(stack__job *job, const char *text);
const char *stack__job_printable(stack__job *job, const char *text, size_t length);
/* The same JSON value, as stack__json_append_printable writes it. */
stack__text stack__job_printable_json(stack__job *job, stack__text json);

/* Makes the contents the job's, and leaves the buffer empty. A NUL follows the result. */
stack__text stack__job_take(stack__job *job, stack__buffer *buffer);

/* An array with room for one more element: `items`, which is NULL or came from here, or a copy. */
void *stack__job_grow(stack__job *job, void *items, size_t count, size_t size);

/* Leaves a job that can be used again. */
void stack__job_free(stack__job *job);

#endif
