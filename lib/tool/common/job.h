/* One piece of tooling work: the memory that it uses, its first error and its warnings. */
#ifndef STACK_TOOL_COMMON_JOB_H
#define STACK_TOOL_COMMON_JOB_H

#include "base/arena.h"
#include "base/buffer.h"

/* A zeroed struct is ready for use. Every string and array that this room returns lasts until
 * stack__job_free, and a function that returns false or NULL has set the job's error. */
typedef struct stack__job {
    stack__arena arena;
    const char *error;
    bool misuse;    /* The error is in what the user asked for. */
    bool skip_sync; /* What it writes can be made again, so need not wait for the disk. */
    void (*warn)(const char *message); /* May be NULL. */
} stack__job;

/* Bytes that are followed by a NUL and may hold more. */
typedef struct stack__text {
    const char *data;
    size_t length;
} stack__text;

typedef struct stack__strings {
    const char **items;
    size_t count;
} stack__strings;

/* Each keeps only the first error. The second appends the text of `errno`. */
void stack__job_set_error(stack__job *job, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void stack__job_set_errno(stack__job *job, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void stack__job_set_misuse(stack__job *job, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For `return STACK__FAIL(job, ...)`. Macros, so that static analysis sees the result. */
#define STACK__FAIL(...) (stack__job_set_error(__VA_ARGS__), false)
#define STACK__FAIL_ERRNO(...) (stack__job_set_errno(__VA_ARGS__), false)
#define STACK__MISUSE(...) (stack__job_set_misuse(__VA_ARGS__), false)

/* Fails the job for lack of memory. */
void stack__job_exhaust(stack__job *job);

/* NULL while all is well. */
const char *stack__job_error(const stack__job *job);

void stack__job_warn(stack__job *job, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Never NULL. Once memory has run out these give "" for good, a path that no file has, so a
 * caller need not check each one. */
const char *stack__job_format(stack__job *job, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
const char *stack__job_copy(stack__job *job, const char *text, size_t length);
const char *stack__job_path(stack__job *job, const char *folder, const char *name);

/* Moves the contents into the job, and frees the buffer. */
stack__text stack__job_take(stack__job *job, stack__buffer *buffer);

/* An array with room for one more element: `items`, which is NULL or came from here, or a copy. */
void *stack__job_grow(stack__job *job, void *items, size_t count, size_t size);

void stack__job_free(stack__job *job);

bool stack__strings_add(stack__job *job, stack__strings *list, const char *text);
void stack__strings_sort(stack__strings *list);

/* Splits at every `separator`; empty pieces are kept. */
bool stack__strings_split(stack__job *job, stack__strings *pieces, const char *text,
                          char separator);

bool stack__has_prefix(const char *text, const char *prefix);
bool stack__has_suffix(const char *text, const char *suffix);

/* Without a byte-order mark, and without white space at either end. */
const char *stack__job_trim(stack__job *job, const char *text);
const char *stack__job_lowercase(stack__job *job, const char *text);

#endif
