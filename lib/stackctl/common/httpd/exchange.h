/* One request and its answer, apart from any socket. */
#ifndef STACK_STACKCTL_COMMON_HTTPD_EXCHANGE_H
#define STACK_STACKCTL_COMMON_HTTPD_EXCHANGE_H

#include "stackctl/common/strings.h"

#include <stdint.h>

typedef struct http_exchange {
    job_context job; /* Lasts until the answer has been sent. Its notes are the server's log. */

    const char *method;
    const char *path;     /* Still percent-encoded. */
    string_list segments; /* Decoded. There are none if one is empty or holds a NUL. */
    const char *bearer;   /* The token, or NULL. */
    stack__buffer body;
    struct MHD_Connection *connection;
    const char *pattern; /* Of the route that matched. */

    unsigned status;
    const char *content_type; /* NULL with no body. */
    stack__text answer;
    int file; /* If not -1, this is the body, and is closed once it has been sent. */
    const char *header, *header_value;
    int64_t delay_ms;  /* The answer waits this long, or until the server stops. */
    bool loses_answer; /* The connection is closed instead. */
} http_exchange;

/* Fills in `segments` and `bearer`. */
void exchange_begin(http_exchange *exchange);

/* NULL if the request has none. */
const char *exchange_header(const http_exchange *exchange, const char *name);
const char *exchange_query(const http_exchange *exchange, const char *name);

/* Whether the path fits a pattern such as "/v1/stacks/{install_id}/config". */
bool exchange_matches(http_exchange *exchange, const char *pattern);
/* The segment that stands for "{install_id}" in the pattern that matched, or NULL. */
const char *exchange_argument(const http_exchange *exchange, const char *placeholder);

void exchange_answer(http_exchange *exchange, unsigned status, const char *json);

/* Takes a time that says nothing about `secret`, which never matches if it is empty. */
bool secrets_equal(const char *secret, const char *offered);

#endif
