/* A libcurl transfer, shared by the file that runs it and the one that explains its failure. */
#ifndef STACK_NET_TRANSFER_H
#define STACK_NET_TRANSFER_H

#include "stack/net/http.h"

typedef struct stack__transfer_state {
    stack__call *call;
    const stack__http_request *request;
    stack__http_answer *answer;
    stack__url proxy; /* Its host is NULL if there is none. */
    CURL *easy;
    CURLcode result;
    long tunnel_status;              /* The proxy's answer to CONNECT. */
    bool has_more_trust, second_try; /* Some roots need a handshake of their own; this is it. */
    bool peer_lacks_tls;
    int alert;                  /* The fatal TLS alert that the peer sent, or 0. */
    stack__buffer header_lines; /* While it runs. */
    char detail[CURL_ERROR_SIZE];
} stack__transfer_state;

/* libcurl's header callback, with the transfer as its context. */
size_t stack__transfer_take_header(char *line, size_t size, size_t count, void *context);

/* Fails the call with what `transfer->result` means. */
stack_status stack__transfer_explain(const stack__transfer_state *transfer);

#endif
