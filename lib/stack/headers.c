/* The headers that a caller adds to a request. */
#include "stack/request.h"
#include "util/base/wipe.h"
#include "util/net/header.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATOR ": "

enum {
    MAX_VALUE = 8 * 1024
};

static bool is_ours(stack__text name)
{
    return stack__header_is_reserved(name) || stack__header_is(name, "Accept") ||
           stack__header_is(name, "Authorization") || stack__header_is(name, "User-Agent") ||
           stack__text_has_prefix_nocase(name.data, "Content-");
}

static stack_status check_header(stack__failure *failure, const char *name, stack__text value)
{
    /* A bad name is not quoted, since it may be a whole line with a secret in it. */
    if (!name || !stack__header_is_name(stack__text_from(name)))
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "header",
            "A header's name must be 1 to %d letters, digits or dashes, such as "
            "X-Request-ID. Give its value apart, with no colon.",
            STACK__MAX_HEADER_NAME);
    if (is_ours(stack__text_from(name)))
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "header",
            "The header %s is libstack's own and cannot be set. Tokens, the user "
            "agent and the proxy have setters; for the rest, use another name.",
            name);
    if (value.length > MAX_VALUE || !stack__header_is_value(value))
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "header",
            "The value of the header %s must be one line of printable ASCII, of at "
            "most %d KiB. Encode anything else, for example as base64.",
            name, MAX_VALUE / 1024);
    return STACK_OK;
}

static void remove_header(stack_request *request, const char *name)
{
    size_t kept = 0, length = strlen(name);
    for (size_t i = 0; i < request->header_count; i++) {
        char *line = request->headers[i];
        if (stack__text_equal_nocase(line, name, length) && line[length] == ':')
            stack__wipe_free_string(line);
        else
            request->headers[kept++] = line;
    }
    request->header_count = kept;
}

static void append_header(stack_request *request, const char *name, stack__text value)
{
    if (request->header_count == STACK__MAX_HEADERS) {
        stack__failure_set(&request->failure, STACK_ERROR_LIMIT, "header",
                           "A request takes at most %d extra headers. Set fewer.",
                           STACK__MAX_HEADERS);
        return;
    }
    size_t size = strlen(name) + strlen(SEPARATOR) + value.length + 1;
    char *line = malloc(size);
    if (!line) {
        stack__failure_no_memory(&request->failure);
        return;
    }
    snprintf(line, size, "%s" SEPARATOR "%.*s", name, (int)value.length, value.data);
    request->headers[request->header_count++] = line;
}

void stack_request_set_header(stack_request *request, const char *name, const char *value)
{
    if (!request || request->failure.status != STACK_OK)
        return;
    stack__text trimmed = {.length = value ? strlen(value) : 0};
    trimmed.data = stack__text_trim(value ? value : "", &trimmed.length);
    if (check_header(&request->failure, name, trimmed) != STACK_OK)
        return;
    remove_header(request, name);
    if (trimmed.length > 0)
        append_header(request, name, trimmed);
}

const char *stack__request_header_value(const char *line)
{
    return line + strcspn(line, ":") + strlen(SEPARATOR);
}
