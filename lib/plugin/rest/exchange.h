/* What the files that make a client, send a request and explain its failure share. */
#ifndef STACK_PLUGIN_REST_EXCHANGE_H
#define STACK_PLUGIN_REST_EXCHANGE_H

#include "plugin/rest/client.h"
#include "util/base/texts.h"
#include "util/net/header.h"
#include "util/net/http.h"

/* It lies in the configuration's arena. Calls change only `net`, under its lock. */
typedef struct stack__rest_client {
    stack__net_client net;
    stack__net_words words;
    stack__url base, proxy;
    const char *user_agent;
    struct curl_slist *headers; /* With the credentials. */
    stack__texts secrets;
    bool has_credentials;
    const char *advice_on_401; /* Sentences, each after a space. */
    int64_t timeout_ms, connect_timeout_ms;
    int64_t max_retries, max_retries_when_busy;
} stack__rest_client;

typedef struct stack__rest_reply_header {
    const char *name, *value;
} stack__rest_reply_header;

/* A request and its reply, in the call's arena. */
typedef struct stack__rest_exchange {
    stack_rest_reply reply; /* First, so that a reply leads to the rest. */
    stack_tf_call *call;
    stack__rest_client *client;
    const char *shown;    /* The method and the URL, for messages. */
    stack__texts secrets; /* In the request's own headers. */
    stack__net_request request;
    stack__net_answer answer;
    stack__rest_reply_header *headers;
    size_t header_count;
} stack__rest_exchange;

static inline const stack__rest_exchange *stack__rest_exchange_of(const stack_rest_reply *reply)
{
    return (const stack__rest_exchange *)(const void *)reply;
}

/* ---- settings.c ---- */

/* NULL if the provider has no such setting. */
const stack_tf_value *stack__rest_setting(const stack_tf_value *config, const char *name);
/* Its text without the white space around it; NULL if it is blank, and after an error. */
char *stack__rest_setting_text(stack_tf_call *call, const stack_tf_value *config, const char *name);
/* What messages call it: its name, and its variable if it has one. */
const char *stack__rest_setting_label(stack_tf_call *call, const char *name);
/* Fails the call with the label, and after it `reason`. */
void stack__rest_refuse_setting(stack_tf_call *call, const stack_tf_value *config, const char *name,
                                const char *reason);

/* ---- headers.c ---- */

/* What is wrong with a header, in words that follow "a header" and quote nothing; or NULL. */
const char *stack__rest_header_flaw(stack__text name, stack__text value);
/* Likewise for a line such as "If-Match: 7". */
const char *stack__rest_line_flaw(const char *line);
bool stack__rest_has_header(const struct curl_slist *list, stack__text name);
/* Adds a header with no flaw, unless the list has one of that name. */
void stack__rest_offer_header(stack__arena *arena, struct curl_slist **list, stack__text name,
                              stack__text value);
void stack__rest_offer_line(stack__arena *arena, struct curl_slist **list, const char *line);

/* ---- credentials.c ---- */

/* Gives the client the headers and the secrets of `token`, `username`, `password`, `headers` and
 * its proxy. */
void stack__rest_read_credentials(stack_tf_call *call, stack__rest_client *client,
                                  const stack_tf_value *config);

/* ---- errors.c ---- */

/* Notes a header's value, which may be a credential after the name of its scheme. */
void stack__rest_add_header_secret(stack__arena *arena, stack__texts *secrets, stack__text value);
/* The network layer's view of the exchange, which logs and quotes without secrets. */
stack__net_call stack__rest_net_call(stack__rest_exchange *exchange);
/* Fails the call with the method, the URL, the failure's message and `advice`, which is sentences
 * that each follow a space. */
void stack__rest_fail(const stack__rest_exchange *exchange, const stack__net_failure *failure,
                      const char *summary, const char *advice);

/* ---- reply.c ---- */

/* Moves the answer into the call's arena; NULL when memory runs out. */
const stack_rest_reply *stack__rest_make_reply(stack__rest_exchange *exchange);

#endif
