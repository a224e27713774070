/* The headers of an answer, for the failure that they belong to. */
#include "stack/http/http.h"
#include "util/base/utf8.h"
#include "util/net/header.h"

#include <string.h>

enum {
    MAX_HEADERS = 100
};

static void add_header(stack__buffer *out, stack__call *call, stack__redactor *secrets,
                       stack__text name, stack__text given)
{
    /* A cookie is a credential, and one that the call cannot know to hide. */
    if (name.length == 0 || memchr(name.data, '\0', name.length) ||
        stack__header_is(name, "Set-Cookie"))
        return;
    char value[STACK__EXCERPT_SIZE];
    stack__excerpt_quote(value, &call->arena, secrets, given);
    stack__buffer_append(out, name.data, name.length);
    stack__buffer_byte(out, '\0');
    stack__utf8_append_printable(out, value, strlen(value));
    stack__buffer_byte(out, '\0');
}

stack_status stack__http_attribute(stack__call *call, const stack__net_answer *answer)
{
    stack__buffer pairs = {0};
    stack__text lines = answer->header_lines, name, value;
    stack__redactor secrets;
    stack__excerpt_gather(&secrets, call, lines);
    for (int count = 0; count < MAX_HEADERS && stack__header_next(&lines, &name, &value); count++)
        add_header(&pairs, call, &secrets, name, value);
    stack__redactor_free(&secrets);
    call->arena.failed |= pairs.failed;
    call->failure.http_status = answer->status;
    stack__failure_keep_headers(&call->failure, &call->arena,
                                (stack__text){pairs.data, pairs.failed ? 0 : pairs.length});
    stack__buffer_free(&pairs);
    return call->failure.status;
}
