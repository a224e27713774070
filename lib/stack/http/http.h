/* One attempt at one of libstack's requests. */
#ifndef STACK_HTTP_HTTP_H
#define STACK_HTTP_HTTP_H

#include "stack/call.h"
#include "util/net/http.h"

typedef struct stack__http_request {
    stack__url url;
    const char *shown_path;    /* The path as messages give it, with no secret. */
    const char *token;         /* The bearer token, or NULL. */
    const stack__buffer *body; /* JSON to POST; NULL to GET. */
    size_t limit;              /* On the body of a 2xx answer; 0 if only its start is wanted. */
    bool is_report;            /* Its answer is waited for longer. */
    bool third_party;          /* Not the control plane: its TLS settings are not imposed. */
} stack__http_request;

/* Succeeds with a 2xx answer, after following the redirects that are safe. */
stack_status stack__http_send(stack__net_answer *answer, stack__call *call,
                              const stack__http_request *request);

/* Fails the call with a message that starts with the method and URL, and goes on with `format`. */
stack_status stack__http_fail(stack__call *call, const stack__http_request *request,
                              stack_status status, const char *subject, const char *format, ...)
    STACK__PRINTF(5, 6);

/* Gives the call's failure the status and the headers of `answer`. Returns that failure. */
stack_status stack__http_attribute(stack__call *call, const stack__net_answer *answer);

/* Whether the body is the control plane's own error, and not a router's or a proxy's. */
bool stack__http_has_error_body(const stack__net_answer *answer);
/* Whether that error holds `words`. The control plane has no codes to tell its errors apart. */
bool stack__http_error_says(const stack__net_answer *answer, const char *words);

#endif
