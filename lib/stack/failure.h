/* A failure on its way to the caller. It has a fixed size, so describing one cannot fail too. */
#ifndef STACK_FAILURE_H
#define STACK_FAILURE_H

#include "util/base/json.h"

#include <stack/stack.h>

enum {
    /* The most that a config or a payload may take. */
    STACK__MAX_DOCUMENT_MIB = 64,
    STACK__MAX_DOCUMENT = STACK__MAX_DOCUMENT_MIB * 1024 * 1024
};

/* A zeroed struct is no failure. Text that does not fit is cut. */
typedef struct stack__failure {
    stack_status status;
    int http_status;
    stack__text headers; /* Of that answer, in the call's arena: each name and value, and a NUL. */
    bool transient;      /* Another attempt may succeed. */
    bool given_up;       /* It was transient, but the call makes no more attempts. */
    bool out_of_time;    /* The call's deadline had a part in it. */
    int64_t retry_after_ms;
    char subject[256];
    char message[2048];
} stack__failure;

/* Each replaces what `failure` held and returns its status. `subject` may be NULL. */
stack_status stack__failure_set(stack__failure *failure, stack_status status, const char *subject,
                                const char *format, ...) STACK__PRINTF(4, 5);
stack_status stack__failure_no_memory(stack__failure *failure);
stack_status stack__failure_cancelled(stack__failure *failure);
stack_status stack__failure_file(stack__failure *failure, stack_status status, const char *subject,
                                 const char *path, int error_number);
/* `what` starts the sentence: "The payload". Deep nesting is a limit, whatever `status` says. */
stack_status stack__failure_json(stack__failure *failure, stack_status status, const char *subject,
                                 const char *what, const stack__json_error *problem);

/* Adds to the message. */
void stack__failure_append(stack__failure *failure, const char *format, ...) STACK__PRINTF(2, 3);

/* Gives `failure` a copy of `headers` in `arena`, or none if memory runs out. */
void stack__failure_keep_headers(stack__failure *failure, stack__arena *arena, stack__text headers);
/* Appends a sentence with the answer's trace id, after a space, if it has one. */
void stack__failure_write_trace(stack__buffer *out, const stack__failure *failure);

/* Ends a public call: sets `*error`, to NULL if nothing failed, and returns the status. */
stack_status stack__failure_export(const stack__failure *failure, stack_error **error);

#endif
