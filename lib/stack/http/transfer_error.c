/* libcurl's failures as a class, a next step, and whether another attempt can help. */
#include "stack/http/transfer.h"
#include "util/os/descriptors.h"
#include "util/os/environment.h"
#include "util/os/problem.h"

#include <stdio.h>
#include <string.h>

enum {
    TLS_INTERNAL_ERROR = 80, /* The one alert that another attempt may not get. */
    /* How many descriptors each step holds at once. */
    LOOKUP_DESCRIPTORS = 3,   /* A wake-up pair, and a file or the resolver's socket. */
    HANDSHAKE_DESCRIPTORS = 2 /* The socket and a certificate's file. */
};

typedef struct diagnosis {
    stack_status status;
    bool transient;
    const char *subject;
    const char *advice;
} diagnosis;

stack_status stack__http_fail(stack__call *call, const stack__http_request *request,
                              stack_status status, const char *subject, const char *format, ...)
{
    char rest[sizeof call->failure.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(rest, sizeof rest, format, arguments);
    va_end(arguments);
    return stack__failure_set(&call->failure, status, subject, "%s %.200s%.200s %s",
                              request->body ? "POST" : "GET", request->url.origin,
                              request->shown_path, rest);
}

/* Whether the last TLS handshake was with the proxy, and not with the server behind it. */
static bool peer_is_proxy(const stack__transfer_state *transfer)
{
    return transfer->proxy.host && stack__url_is_https(&transfer->proxy) &&
           transfer->tunnel_status / 100 != 2;
}

static diagnosis interpret_certificate_request(const stack__transfer_state *transfer)
{
    const stack_client *client = transfer->call->client;
    if (peer_is_proxy(transfer))
        return (diagnosis){
            STACK_ERROR_TLS, false, "proxy_url",
            "The proxy wants a client certificate, and none is presented to a proxy: "
            "client_cert_file is for the control plane. Ask its administrator to let "
            "this host through, or set proxy_url to a local proxy that presents one."};
    if (transfer->request->third_party)
        return (diagnosis){STACK_ERROR_TLS, false, NULL,
                           "The server wants a client certificate, and only the control plane is "
                           "given one. Check the URL and any proxy."};
    if (client->client_cert_pem.length)
        return (diagnosis){STACK_ERROR_TLS, false, "client_cert_pem",
                           "The server refused the client certificate. Check that it trusts the "
                           "certificate in client_cert_pem, and that this has not expired."};
    if (client->client_cert_file)
        return (diagnosis){STACK_ERROR_TLS, false, "client_cert_file",
                           "The server refused the client certificate. Check that it trusts the "
                           "certificate in client_cert_file, and that this has not expired."};
    return (diagnosis){STACK_ERROR_TLS, false, "client_cert_file",
                       "The server wants a client certificate. Set client_cert_file to one that it "
                       "trusts."};
}

static diagnosis interpret_broken_connection(const stack__transfer_state *transfer)
{
    const char *url = peer_is_proxy(transfer) ? "proxy_url" : "api_url";
    if (transfer->peer_lacks_tls)
        return (diagnosis){STACK_ERROR_TLS, false, url,
                           "That port does not speak TLS; check the URL's scheme and port."};
    bool refused = transfer->alert && transfer->alert != TLS_INTERNAL_ERROR;
    if (refused && transfer->peer_wants_certificate)
        return interpret_certificate_request(transfer);
    if (refused)
        return (diagnosis){STACK_ERROR_TLS, false, url,
                           "The TLS handshake was refused. Check the URL's host and port, and that "
                           "TLS 1.2 or later is offered there."};
    stack_status status =
        transfer->result == CURLE_SSL_CONNECT_ERROR ? STACK_ERROR_TLS : STACK_ERROR_NETWORK;
    /* A reset can overtake the alert. But the certificate may have been optional, or accepted. */
    bool hung_up = transfer->peer_wants_certificate && !transfer->answer->status &&
                   transfer->tunnel_status < 300;
    if (hung_up && peer_is_proxy(transfer))
        return (diagnosis){status, true, url,
                           "The proxy asked for a client certificate and then hung up. None is "
                           "presented to a proxy; ask its administrator whether it needs one."};
    if (hung_up)
        return (diagnosis){status, true, NULL,
                           "The server asked for a client certificate and then hung up. Check that "
                           "it gets one that it trusts, and check the network and any proxy."};
    return (diagnosis){status, true, NULL, "Check api_url, the network and any proxy."};
}

static diagnosis interpret_untrusted(const stack__transfer_state *transfer)
{
    bool is_proxy = peer_is_proxy(transfer);
    if (transfer->call->client->ca_file && is_proxy)
        return (diagnosis){
            STACK_ERROR_TLS, false, "ca_file",
            "The proxy's certificate is not trusted for its host. Check that ca_file "
            "also holds the certificate of the authority that issued it."};
    if (transfer->call->client->ca_file)
        return (diagnosis){STACK_ERROR_TLS, false, "ca_file",
                           "The server's certificate is not trusted for this host. Check that "
                           "ca_file holds the certificate of the authority that issued it."};
    if (is_proxy)
        return (diagnosis){STACK_ERROR_TLS, false, "ca_file",
                           "The proxy's certificate is not trusted for its host. If a private "
                           "authority issued it, set ca_file to that authority's PEM certificate."};
    return (diagnosis){STACK_ERROR_TLS, false, "ca_file",
                       "The server's certificate is not trusted for this host. If a private "
                       "authority issued it, set ca_file to that authority's PEM certificate."};
}

/* For certificates that came from memory, where advice about files would mislead. */
static bool interpret_pem(diagnosis *found, const stack__transfer_state *transfer)
{
    const stack_client *client = transfer->call->client;
    CURLcode result = transfer->result;
    if (client->ca_pem.length && result == CURLE_PEER_FAILED_VERIFICATION)
        *found = (diagnosis){STACK_ERROR_TLS, false, "ca_pem",
                             "The server's certificate is not trusted for this host. Check that "
                             "ca_pem holds the certificate of the authority that issued it."};
    else if (client->ca_pem.length && result == CURLE_SSL_CACERT_BADFILE)
        *found = (diagnosis){STACK_ERROR_TLS, false, "ca_pem",
                             "No trusted certificates could be loaded; ca_pem must hold whole PEM "
                             "certificates."};
    else if ((client->client_cert_pem.length || client->client_key_pem.length) &&
             result == CURLE_SSL_CERTPROBLEM)
        *found = (diagnosis){STACK_ERROR_TLS, false,
                             client->client_cert_pem.length ? "client_cert_pem" : "client_key_pem",
                             "Give a PEM client certificate and its own key, not encrypted."};
    else
        return false;
    return true;
}

static diagnosis interpret(const stack__transfer_state *transfer)
{
    if (transfer->answer->proxy_advice)
        return (diagnosis){STACK_ERROR_REFUSED, false, "proxy_url", transfer->answer->proxy_advice};
    long tunnel = transfer->tunnel_status;
    if (tunnel >= 400 && tunnel < 500 && tunnel != 408 && tunnel != 429)
        return (diagnosis){STACK_ERROR_REFUSED, false, "proxy_url",
                           "The proxy does not allow this host."};
    diagnosis found;
    if (interpret_pem(&found, transfer))
        return found;
    switch (transfer->result) {
    case CURLE_COULDNT_RESOLVE_HOST:
        return (diagnosis){STACK_ERROR_DNS, true, NULL,
                           "Check the host's name in api_url, and DNS."};
    case CURLE_COULDNT_RESOLVE_PROXY:
        return (diagnosis){STACK_ERROR_DNS, true, "proxy_url", "Check the proxy's name, and DNS."};
    case CURLE_OPERATION_TIMEDOUT:
        return (diagnosis){STACK_ERROR_TIMEOUT, true, NULL,
                           "Check the network and any proxy, or raise the timeout."};
    case CURLE_PEER_FAILED_VERIFICATION:
        return interpret_untrusted(transfer);
    case CURLE_SSL_CACERT_BADFILE:
        return (diagnosis){
            STACK_ERROR_TLS, false, "ca_file",
            "No trusted certificates could be loaded; ca_file must name a PEM file."};
    case CURLE_SSL_CERTPROBLEM:
        return (diagnosis){STACK_ERROR_TLS, false, "client_cert_file",
                           "client_cert_file and client_key_file must hold a PEM certificate and "
                           "its own key, not encrypted."};
    case CURLE_BAD_CONTENT_ENCODING:
        return (diagnosis){STACK_ERROR_BAD_RESPONSE, false, NULL,
                           "The answer could not be decompressed; check any proxy."};
    case CURLE_URL_MALFORMAT:
    case CURLE_UNSUPPORTED_PROTOCOL:
        return (diagnosis){STACK_ERROR_NETWORK, false, "api_url",
                           "Check that the URL's scheme, host and port are those of an HTTP API."};
    default:
        return interpret_broken_connection(transfer);
    }
}

/* Returns an errno value if the step failed for want of a descriptor. libcurl does not say so, but
 * it has closed those of the step, so we can look whether there were enough. */
static int find_shortage(const stack__transfer_state *transfer)
{
    switch (transfer->result) {
    case CURLE_COULDNT_CONNECT:
        return transfer->socket_problem;
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
        return stack__descriptors_check(LOOKUP_DESCRIPTORS);
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_CERTPROBLEM:
        return stack__descriptors_check(HANDSHAKE_DESCRIPTORS);
    case CURLE_OUT_OF_MEMORY:
        return stack__descriptors_check(STACK__POOL_DESCRIPTORS);
    default:
        return 0;
    }
}

static stack_status explain(const stack__transfer_state *transfer)
{
    stack__call *call = transfer->call;
    const stack__buffer *body = &transfer->answer->body;
    if (transfer->result == CURLE_ABORTED_BY_CALLBACK)
        return stack__failure_cancelled(&call->failure);
    if (transfer->result == CURLE_FILESIZE_EXCEEDED || body->too_large)
        return stack__http_fail(call, transfer->request, STACK_ERROR_LIMIT, NULL,
                                "answered with more than %zu MiB, which is the limit. Check that "
                                "api_url is the control plane's.",
                                transfer->request->limit >> 20);
    int shortage = find_shortage(transfer);
    if (shortage) {
        stack__http_fail(call, transfer->request, STACK_ERROR_LIMIT, NULL, "failed: %s. %s",
                         stack__problem_text(shortage), stack__descriptors_advice);
        call->failure.transient = true;
        return STACK_ERROR_LIMIT;
    }
    if (transfer->result == CURLE_OUT_OF_MEMORY)
        return stack__failure_no_memory(&call->failure);

    diagnosis found = interpret(transfer);
    const char *cause = *transfer->detail ? transfer->detail : curl_easy_strerror(transfer->result);
    char detail[STACK__EXCERPT_SIZE];
    stack__excerpt_write(detail, call, cause, strlen(cause));
    const char *proxy = transfer->proxy.host ? transfer->proxy.origin : "";
    stack__http_fail(
        call, transfer->request, found.status, found.subject, "failed%s%.200s: %s. %s%s",
        *proxy ? " through the proxy " : "", proxy, detail, found.advice,
        transfer->result == CURLE_PEER_FAILED_VERIFICATION ? stack__system_certificate_advice : "");
    call->failure.transient = found.transient;
    return found.status;
}

stack_status stack__transfer_explain(const stack__transfer_state *transfer)
{
    explain(transfer);
    return stack__http_attribute(transfer->call, transfer->answer);
}
