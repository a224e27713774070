#include "stack/failure.h"

#include "util/base/utf8.h"
#include "util/os/problem.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct stack_error {
    int http_status;
    bool is_retryable;
    stack__buffer message, subject, headers;
};

#define NO_MEMORY_MESSAGE "Out of memory."
#define TRACE_HEADER "X-Nuon-Trace-ID"

/* Handed out when there is no room for another error. Never written to or freed. */
static stack_error no_memory;

stack_status stack__failure_set(stack__failure *failure, stack_status status, const char *subject,
                                const char *format, ...)
{
    *failure = (stack__failure){.status = status};
    snprintf(failure->subject, sizeof failure->subject, "%s", subject ? subject : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    return status;
}

stack_status stack__failure_no_memory(stack__failure *failure)
{
    return stack__failure_set(failure, STACK_ERROR_NO_MEMORY, NULL, NO_MEMORY_MESSAGE);
}

stack_status stack__failure_cancelled(stack__failure *failure)
{
    return stack__failure_set(failure, STACK_ERROR_CANCELLED, NULL, "The request was cancelled.");
}

stack_status stack__failure_file(stack__failure *failure, stack_status status, const char *subject,
                                 const char *path, int error_number)
{
    if (error_number == ENOMEM)
        return stack__failure_no_memory(failure);
    return stack__failure_set(failure, status, subject,
                              "Cannot read %s \"%.500s\": %s. Check the path and its permissions.",
                              subject, path, stack__problem_text(error_number));
}

stack_status stack__failure_json(stack__failure *failure, stack_status status, const char *subject,
                                 const char *what, const stack__json_error *problem)
{
    return stack__failure_set(failure, problem->too_deep ? STACK_ERROR_LIMIT : status, subject,
                              "%s is not valid JSON: %s (line %zu, column %zu).", what,
                              problem->reason, problem->line, problem->column);
}

void stack__failure_append(stack__failure *failure, const char *format, ...)
{
    size_t used = strlen(failure->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message + used, sizeof failure->message - used, format, arguments);
    va_end(arguments);
}

void stack__failure_keep_headers(stack__failure *failure, stack__arena *arena, stack__text headers)
{
    const char *copy =
        headers.length ? stack__arena_copy(arena, headers.data, headers.length) : NULL;
    failure->headers = (stack__text){copy, copy ? headers.length : 0};
}

static const char *find_header(stack__text headers, const char *name)
{
    for (size_t at = 0; at < headers.length;) {
        const char *each = headers.data + at, *value = each + strlen(each) + 1;
        if (stack__text_equal_nocase(each, name, strlen(name) + 1))
            return value;
        at = (size_t)(value - headers.data) + strlen(value) + 1;
    }
    return NULL;
}

void stack__failure_write_trace(stack__buffer *out, const stack__failure *failure)
{
    const char *id = find_header(failure->headers, TRACE_HEADER);
    if (id && *id)
        stack__buffer_format(out, " For a support case, quote " TRACE_HEADER ": %s.", id);
}

static stack_error *error_new(const stack__failure *failure)
{
    stack_error *error = calloc(1, sizeof *error);
    if (!error)
        return &no_memory;
    error->http_status = failure->http_status;
    error->is_retryable = failure->transient || failure->given_up;
    stack__utf8_append_printable(&error->message, failure->message, strlen(failure->message));
    stack__failure_write_trace(&error->message, failure);
    stack__utf8_append_printable(&error->subject, failure->subject, strlen(failure->subject));
    if (failure->headers.length > 0)
        stack__buffer_append(&error->headers, failure->headers.data, failure->headers.length);
    if (!error->message.failed && !error->subject.failed && !error->headers.failed)
        return error;
    stack_error_free(error);
    return &no_memory;
}

stack_status stack__failure_export(const stack__failure *failure, stack_error **error)
{
    if (!error)
        return failure->status;
    *error = failure->status == STACK_OK ? NULL : error_new(failure);
    return *error == &no_memory ? STACK_ERROR_NO_MEMORY : failure->status;
}

const char *stack_error_message(const stack_error *error)
{
    if (error == &no_memory)
        return NO_MEMORY_MESSAGE;
    return error ? stack__buffer_text(&error->message) : "";
}

int stack_error_http_status(const stack_error *error)
{
    return error ? error->http_status : 0;
}

bool stack_error_is_retryable(const stack_error *error)
{
    return error && error->is_retryable;
}

const char *stack_error_subject(const stack_error *error)
{
    return error && error->subject.length ? error->subject.data : NULL;
}

const char *stack_error_header(const stack_error *error, const char *name)
{
    return error && name
               ? find_header((stack__text){error->headers.data, error->headers.length}, name)
               : NULL;
}

void stack_error_free(stack_error *error)
{
    if (!error || error == &no_memory)
        return;
    stack__buffer_free(&error->message);
    stack__buffer_free(&error->subject);
    stack__buffer_free(&error->headers);
    free(error);
}

#define NAME(status) \
    case status:     \
        return #status

/* A switch, so that the compiler finds a status that has no name. */
const char *stack_status_name(stack_status status)
{
    switch (status) {
        NAME(STACK_OK);
        NAME(STACK_ERROR_INVALID);
        NAME(STACK_ERROR_AUTH);
        NAME(STACK_ERROR_NOT_FOUND);
        NAME(STACK_ERROR_REFUSED);
        NAME(STACK_ERROR_DNS);
        NAME(STACK_ERROR_NETWORK);
        NAME(STACK_ERROR_TLS);
        NAME(STACK_ERROR_TIMEOUT);
        NAME(STACK_ERROR_SERVER);
        NAME(STACK_ERROR_BAD_RESPONSE);
        NAME(STACK_ERROR_LIMIT);
        NAME(STACK_ERROR_CANCELLED);
        NAME(STACK_ERROR_NO_MEMORY);
        NAME(STACK_ERROR_STALE);
    }
    return "unknown status";
}
