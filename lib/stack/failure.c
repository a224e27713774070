#include "stack/failure.h"

#include "util/base/utf8.h"
#include "util/os/problem.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct stack_error {
    int http_status;
    stack__buffer message, subject, headers;
};

#define NO_MEMORY_MESSAGE "Out of memory."
#define TRACE_HEADER "X-Nuon-Trace-ID"

/* Handed out when there is no room for another error. Never written to or freed. */
static stack_error no_memory;

stack_status stack__fail(stack__fault *fault, stack_status status, const char *subject,
                         const char *format, ...)
{
    *fault = (stack__fault){.status = status};
    snprintf(fault->subject, sizeof fault->subject, "%s", subject ? subject : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    return status;
}

stack_status stack__fail_memory(stack__fault *fault)
{
    return stack__fail(fault, STACK_ERROR_NO_MEMORY, NULL, NO_MEMORY_MESSAGE);
}

stack_status stack__fail_cancelled(stack__fault *fault)
{
    return stack__fail(fault, STACK_ERROR_CANCELLED, NULL, "The request was cancelled.");
}

stack_status stack__fail_file(stack__fault *fault, stack_status status, const char *subject,
                              const char *path, int error_number)
{
    if (error_number == ENOMEM)
        return stack__fail_memory(fault);
    return stack__fail(fault, status, subject,
                       "Cannot read %s \"%.500s\": %s. Check the path and its permissions.",
                       subject, path, stack__problem_text(error_number));
}

stack_status stack__fail_json(stack__fault *fault, stack_status status, const char *subject,
                              const char *what, const stack__json_error *problem)
{
    return stack__fail(fault, problem->too_deep ? STACK_ERROR_LIMIT : status, subject,
                       "%s is not valid JSON: %s (line %zu, column %zu).", what, problem->reason,
                       problem->line, problem->column);
}

void stack__fault_append(stack__fault *fault, const char *format, ...)
{
    size_t used = strlen(fault->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message + used, sizeof fault->message - used, format, arguments);
    va_end(arguments);
}

void stack__fault_keep_headers(stack__fault *fault, stack__arena *arena, stack__text headers)
{
    const char *copy =
        headers.length ? stack__arena_copy(arena, headers.data, headers.length) : NULL;
    fault->headers = (stack__text){copy, copy ? headers.length : 0};
}

static const char *find_header(stack__text headers, const char *name)
{
    for (size_t at = 0; at < headers.length;) {
        const char *each = headers.data + at, *value = each + strlen(each) + 1;
        if (stack__equal_nocase(each, name, strlen(name) + 1))
            return value;
        at = (size_t)(value - headers.data) + strlen(value) + 1;
    }
    return NULL;
}

void stack__fault_write_trace(stack__buffer *out, const stack__fault *fault)
{
    const char *id = find_header(fault->headers, TRACE_HEADER);
    if (id && *id)
        stack__buffer_format(out, " For a support case, quote " TRACE_HEADER ": %s.", id);
}

static stack_error *error_new(const stack__fault *fault)
{
    stack_error *error = calloc(1, sizeof *error);
    if (!error)
        return &no_memory;
    error->http_status = fault->http_status;
    stack__utf8_append_printable(&error->message, fault->message, strlen(fault->message));
    stack__fault_write_trace(&error->message, fault);
    stack__utf8_append_printable(&error->subject, fault->subject, strlen(fault->subject));
    if (fault->headers.length > 0)
        stack__buffer_append(&error->headers, fault->headers.data, fault->headers.length);
    if (!error->message.failed && !error->subject.failed && !error->headers.failed)
        return error;
    stack_error_free(error);
    return &no_memory;
}

stack_status stack__fault_export(const stack__fault *fault, stack_error **error)
{
    if (!error)
        return fault->status;
    *error = fault->status == STACK_OK ? NULL : error_new(fault);
    return *error == &no_memory ? STACK_ERROR_NO_MEMORY : fault->status;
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
