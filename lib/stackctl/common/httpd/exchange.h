/* One request and its answer, apart from any socket. */
#ifndef STACK_STACKCTL_COMMON_HTTPD_EXCHANGE_H
#define STACK_STACKCTL_COMMON_HTTPD_EXCHANGE_H

#include "stackctl/common/strings.h"

#include <stdint.h>

typedef struct stack__exchange {
    stack__job job; /* Lasts until the answer has been sent. Its notes are the server's log. */

    const char *method;
    const char *path;        /* Still percent-encoded. */
    stack__strings segments; /* Decoded. There are none if one is empty or holds a NUL. */
    const char *bearer;      /* The token, or NULL. */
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
} stack__exchange;

/* Fills in `segments` and `bearer`. */
void stack__exchange_begin(stack__exchange *exchange);

/* NULL if the request has none. */
const char *stack__exchange_header(const stack__exchange *exchange, const char *name);
const char *stack__exchange_query(const stack__exchange *exchange, const char *name);

/* Whether the path fits a pattern such as "/v1/stacks/{install_id}/config". */
bool stack__exchange_matches(stack__exchange *exchange, const char *pattern);
/* The segment that stands for "{install_id}" in the pattern that matched, or NULL. */
const char *stack__exchange_argument(const stack__exchange *exchange, const char *placeholder);

void stack__exchange_answer(stack__exchange *exchange, unsigned status, const char *json);

/* Takes a time that says nothing about `secret`, which never matches if it is empty. */
bool stack__secrets_equal(const char *secret, const char *offered);

#endif
