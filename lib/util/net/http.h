/* One attempt at an HTTP request. */
#ifndef STACK_UTIL_NET_HTTP_H
#define STACK_UTIL_NET_HTTP_H

#include "util/net/client.h"
#include "util/net/excerpt.h"

/* If a reused connection closes without an answer, libcurl sends the request again by itself. */
typedef enum stack__net_sending {
    STACK__NET_MAY_RESEND,
    STACK__NET_ONCE,      /* On any connection, so one that was about to close fails it. */
    STACK__NET_ONCE_ALONE /* On a connection of its own. */
} stack__net_sending;

typedef struct stack__net_request {
    const char *method;
    stack__url url;   /* Its path is sent as it is, and its user as Basic authentication. */
    stack__url proxy; /* From stack__net_proxy. */
    const char *user_agent;
    struct curl_slist *headers;
    stack__text body; /* Its data is NULL if there is none. */
    stack__net_sending sending;
    int64_t timeout_ms, connect_timeout_ms;
    const char *expected; /* Statuses, with spaces between, that succeed whatever their body. */
    size_t limit; /* On the body of an answer that succeeds; 0 if only its start is wanted. */
    bool follows_see_other; /* A 303 turns any method into a GET. */
    bool is_anonymous;      /* It carries no credential, so it may cross a network in clear. */
    bool third_party;       /* Not for the client's server, whose TLS settings are not imposed. */
} stack__net_request;

/* Start with a zeroed struct, and free the body. */
typedef struct stack__net_answer {
    int status;
    stack__buffer body; /* Only the start of it, unless the status is 2xx or expected. */
    bool has_length;    /* It came with a Content-Length. */
    bool labelled_html; /* By its Content-Type. */
    bool unfinished;    /* The body was not read to its end. */
    bool was_sent;      /* Some of the request may have reached the server. */
    bool lost;          /* The request's body went out, and no status came back. */
    int64_t retry_after_ms;
    const char *location;     /* Absolute; in the call's arena. */
    stack__text header_lines; /* There too, each after a line feed. */
    const char *proxy_advice; /* If a proxy wants credentials: why, and what to do. */
} stack__net_answer;

/* Whoever sends a request. Only they know their secrets, and their server's errors. */
typedef struct stack__net_call {
    stack__net_client *client;
    stack__arena *arena; /* Its `failed` stands for any allocation that had no way to report. */
    int cancel_fd;
    void *context;
    /* The start of text that someone else wrote, on one line and with no secret. */
    void (*excerpt)(void *context, char out[STACK__EXCERPT_SIZE], const char *text, size_t length);
    /* Likewise for the message in an error that is JSON; "" if it has none. */
    void (*quote_json)(void *context, char out[STACK__EXCERPT_SIZE], const stack__buffer *body);
    /* Told of each answer, a redirect too, and of the time since the attempt began. */
    void (*answered)(void *context, int status, int milliseconds);
    stack__net_failure failure;
} stack__net_call;

/* Succeeds with a 2xx or an expected answer, after following the redirects that are safe. It leaves
 * `request` as it was last sent. */
bool stack__net_send(stack__net_answer *answer, stack__net_call *call, stack__net_request *request);

void stack__net_answer_clear(stack__net_answer *answer);
/* Fails the call with the answer's status, and with what the body says unless that is 2xx. */
void stack__net_reject(stack__net_call *call, const stack__net_answer *answer);

#endif
