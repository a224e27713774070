/* A libcurl transfer, shared by the files that run it, read its answer and explain its failure. */
#ifndef STACK_UTIL_NET_TRANSFER_H
#define STACK_UTIL_NET_TRANSFER_H

#include "util/net/gzip.h"
#include "util/net/http.h"

typedef struct stack__transfer_state {
    stack__net_call *call;
    const stack__net_request *request;
    stack__net_answer *answer;
    CURL *easy;
    CURLcode result;
    long tunnel_status;              /* The proxy's answer to CONNECT. */
    bool has_more_trust, second_try; /* Some roots need a handshake of their own; this is it. */
    bool was_sent, resend_refused;
    int socket_problem; /* Why a socket could not be opened, or 0. */
    bool peer_lacks_tls;
    bool peer_wants_certificate; /* It asked for one, and has not shown that it is content. */
    int alert;                   /* The fatal TLS alert that the peer sent, or 0. */
    stack__buffer header_lines;  /* While it runs. */
    stack__gunzip *gunzip;       /* Likewise, if the body is compressed. */
    bool gzip_is_damaged;
    char detail[CURL_ERROR_SIZE];
} stack__transfer_state;

/* One request and its answer, whatever the status. */
bool stack__transfer_run(stack__net_answer *answer, stack__net_call *call,
                         const stack__net_request *request, int64_t deadline_ms);

/* libcurl's header and write callbacks, with the transfer as their context. */
size_t stack__transfer_take_header(char *line, size_t size, size_t count, void *context);
size_t stack__transfer_take_body(char *bytes, size_t size, size_t count, void *context);
/* Ends decompression, and changes `transfer->result` if the body was not whole. */
void stack__transfer_end_body(stack__transfer_state *transfer);

bool stack__transfer_expects(const stack__net_request *request, int status);
/* These two need `transfer->easy`. The second returns NULL unless a proxy wants credentials. */
bool stack__transfer_is_success(const stack__transfer_state *transfer);
const char *stack__transfer_advise_on_proxy_auth(const stack__transfer_state *transfer);

/* Whether the peer ended the handshake over the client certificate, and so read no request. */
bool stack__transfer_certificate_refused(const stack__transfer_state *transfer);
/* Fails the call with what `transfer->result` means. */
void stack__transfer_explain(const stack__transfer_state *transfer);

#endif
