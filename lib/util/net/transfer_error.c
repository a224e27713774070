/* libcurl's failures as a class, a next step, and whether another attempt can help. */
#include "util/net/transfer.h"
#include "util/os/descriptors.h"
#include "util/os/environment.h"
#include "util/os/problem.h"

#include <string.h>

enum {
    TLS_INTERNAL_ERROR = 80, /* The one alert that another attempt may not get. */
    /* How many descriptors each step holds at once. */
    LOOKUP_DESCRIPTORS = 3,   /* A wake-up pair, and a file or the resolver's socket. */
    HANDSHAKE_DESCRIPTORS = 2 /* The socket and a certificate's file. */
};

typedef enum outlook {
    LASTING,
    PASSING
} outlook;

/* Fails the call with libcurl's words, and then the advice. */
STACK__PRINTF(5, 6)
static void diagnose(const stack__transfer_state *transfer, stack__net_status status,
                     outlook expected, const char *subject, const char *advice, ...)
{
    stack__net_call *call = transfer->call;
    const stack__url *proxy = &transfer->request->proxy;
    const char *cause = *transfer->detail ? transfer->detail : curl_easy_strerror(transfer->result);
    char detail[STACK__EXCERPT_SIZE];
    call->excerpt(call->context, detail, cause, strlen(cause));
    stack__net_fail(&call->failure, status, subject, "failed%s%.200s: %s. ",
                    proxy->host ? " through the proxy " : "", proxy->host ? proxy->origin : "",
                    detail);
    va_list arguments;
    va_start(arguments, advice);
    stack__net_vappend(&call->failure, advice, arguments);
    va_end(arguments);
    if (transfer->result == CURLE_PEER_FAILED_VERIFICATION)
        stack__net_append(&call->failure, "%s", stack__system_certificate_advice);
    call->failure.transient = expected == PASSING;
}

/* Whether the last TLS handshake was with the proxy, and not with the server behind it. */
static bool peer_is_proxy(const stack__transfer_state *transfer)
{
    const stack__url *proxy = &transfer->request->proxy;
    return proxy->host && stack__url_is_https(proxy) && transfer->tunnel_status / 100 != 2;
}

static bool handshake_refused(const stack__transfer_state *transfer)
{
    return transfer->alert && transfer->alert != TLS_INTERNAL_ERROR;
}

bool stack__transfer_certificate_refused(const stack__transfer_state *transfer)
{
    return handshake_refused(transfer) && transfer->peer_wants_certificate;
}

static void interpret_certificate_request(const stack__transfer_state *transfer)
{
    const stack__net_client *client = transfer->call->client;
    const stack__net_words *words = client->words;
    const char *setting =
        client->client_cert_pem.length ? "client_cert_pem" : words->client_cert_file;
    if (peer_is_proxy(transfer))
        diagnose(transfer, STACK__NET_TLS, LASTING, "proxy_url",
                 "The proxy wants a client certificate, and none is presented to a proxy: %s is "
                 "for %s. Ask its administrator to let this host through, or set %s to a local "
                 "proxy that presents one.",
                 words->client_cert_file ? words->client_cert_file : "a certificate", words->server,
                 words->proxy_url);
    else if (transfer->request->third_party)
        diagnose(transfer, STACK__NET_TLS, LASTING, NULL,
                 "The server wants a client certificate, and only %s is given one. Check the URL "
                 "and any proxy.",
                 words->server);
    else if (!setting)
        diagnose(transfer, STACK__NET_TLS, LASTING, NULL,
                 "The server wants a client certificate, and there is no setting for one. Set %s "
                 "to a local gateway that presents one.",
                 words->url);
    else if (stack__net_has_certificate(client))
        diagnose(transfer, STACK__NET_TLS, LASTING, setting,
                 "The server refused the client certificate. Check that it trusts the certificate "
                 "in %s, and that this has not expired.",
                 setting);
    else
        diagnose(transfer, STACK__NET_TLS, LASTING, setting,
                 "The server wants a client certificate. Set %s to one that it trusts.", setting);
}

static void interpret_broken_connection(const stack__transfer_state *transfer)
{
    const stack__net_words *words = transfer->call->client->words;
    const char *url = peer_is_proxy(transfer) ? "proxy_url" : words->url;
    stack__net_status status =
        transfer->result == CURLE_SSL_CONNECT_ERROR ? STACK__NET_TLS : STACK__NET_NETWORK;
    /* A reset can overtake the alert. But the certificate may have been optional, or accepted. */
    bool hung_up = transfer->peer_wants_certificate && !transfer->answer->status &&
                   transfer->tunnel_status < 300;
    if (transfer->peer_lacks_tls)
        diagnose(transfer, STACK__NET_TLS, LASTING, url,
                 "That port does not speak TLS; check the URL's scheme and port.");
    else if (stack__transfer_certificate_refused(transfer))
        interpret_certificate_request(transfer);
    else if (handshake_refused(transfer))
        diagnose(transfer, STACK__NET_TLS, LASTING, url,
                 "The TLS handshake was refused. Check the URL's host and port, and that TLS 1.2 "
                 "or later is offered there.");
    else if (hung_up && peer_is_proxy(transfer))
        diagnose(transfer, status, PASSING, url,
                 "The proxy asked for a client certificate and then hung up. None is presented to "
                 "a proxy; ask its administrator whether it needs one.");
    else if (hung_up)
        diagnose(transfer, status, PASSING, NULL,
                 "The server asked for a client certificate and then hung up. Check that it gets "
                 "one that it trusts, and check the network and any proxy.");
    else
        diagnose(transfer, status, PASSING, NULL, "Check %s, the network and any proxy.",
                 words->url);
}

static void interpret_untrusted(const stack__transfer_state *transfer)
{
    const stack__net_client *client = transfer->call->client;
    bool from_memory = client->ca_pem.length > 0;
    bool is_proxy = !from_memory && peer_is_proxy(transfer);
    const char *setting = from_memory ? "ca_pem" : client->words->ca_file;
    const char *finding = is_proxy ? "The proxy's certificate is not trusted for its host."
                                   : "The server's certificate is not trusted for this host.";
    if (from_memory || client->ca_file)
        diagnose(transfer, STACK__NET_TLS, LASTING, setting,
                 "%s Check that %s %sholds the certificate of the authority that issued it.",
                 finding, setting, is_proxy ? "also " : "");
    else
        diagnose(transfer, STACK__NET_TLS, LASTING, setting,
                 "%s If a private authority issued it, set %s to that authority's PEM certificate.",
                 finding, setting);
}

static void interpret_bad_roots(const stack__transfer_state *transfer)
{
    const stack__net_client *client = transfer->call->client;
    if (client->ca_pem.length)
        diagnose(transfer, STACK__NET_TLS, LASTING, "ca_pem",
                 "No trusted certificates could be loaded; ca_pem must hold whole PEM "
                 "certificates.");
    else
        diagnose(transfer, STACK__NET_TLS, LASTING, client->words->ca_file,
                 "No trusted certificates could be loaded; %s must name a PEM file.",
                 client->words->ca_file);
}

static void interpret_bad_certificate(const stack__transfer_state *transfer)
{
    const stack__net_client *client = transfer->call->client;
    if (client->client_cert_pem.length || client->client_key_pem.length)
        diagnose(transfer, STACK__NET_TLS, LASTING,
                 client->client_cert_pem.length ? "client_cert_pem" : "client_key_pem",
                 "Give a PEM client certificate and its own key, not encrypted.");
    else
        diagnose(transfer, STACK__NET_TLS, LASTING, "client_cert_file",
                 "client_cert_file and client_key_file must hold a PEM certificate and its own "
                 "key, not encrypted.");
}

/* Newer versions of libcurl call a key that cannot be loaded a bad argument. */
static CURLcode result_of(const stack__transfer_state *transfer)
{
    bool is_key = transfer->result == CURLE_BAD_FUNCTION_ARGUMENT && !transfer->was_sent &&
                  stack__net_has_certificate(transfer->call->client);
    return is_key ? CURLE_SSL_CERTPROBLEM : transfer->result;
}

static void interpret_result(const stack__transfer_state *transfer)
{
    const stack__net_words *words = transfer->call->client->words;
    switch (result_of(transfer)) {
    case CURLE_COULDNT_RESOLVE_HOST:
        diagnose(transfer, STACK__NET_DNS, PASSING, NULL, "Check the host's name in %s, and DNS.",
                 words->url);
        break;
    case CURLE_COULDNT_RESOLVE_PROXY:
        diagnose(transfer, STACK__NET_DNS, PASSING, "proxy_url",
                 "Check the proxy's name, and DNS.");
        break;
    case CURLE_OPERATION_TIMEDOUT:
        diagnose(transfer, STACK__NET_TIMEOUT, PASSING, NULL,
                 "Check the network and any proxy%s%s.", words->timeout ? ", or raise " : "",
                 words->timeout ? words->timeout : "");
        break;
    case CURLE_PEER_FAILED_VERIFICATION:
        interpret_untrusted(transfer);
        break;
    case CURLE_SSL_CACERT_BADFILE:
        interpret_bad_roots(transfer);
        break;
    case CURLE_SSL_CERTPROBLEM:
        interpret_bad_certificate(transfer);
        break;
    case CURLE_BAD_CONTENT_ENCODING:
        diagnose(transfer, STACK__NET_BAD_RESPONSE, LASTING, NULL,
                 "The answer could not be decompressed; check any proxy.");
        break;
    case CURLE_URL_MALFORMAT:
    case CURLE_UNSUPPORTED_PROTOCOL:
        diagnose(transfer, STACK__NET_NETWORK, LASTING, words->url,
                 "Check that the URL's scheme, host and port are those of an HTTP API.");
        break;
    default:
        interpret_broken_connection(transfer);
    }
}

static void interpret(const stack__transfer_state *transfer)
{
    long tunnel = transfer->tunnel_status;
    if (transfer->answer->proxy_advice)
        diagnose(transfer, STACK__NET_REFUSED, LASTING, "proxy_url", "%s",
                 transfer->answer->proxy_advice);
    else if (tunnel >= 400 && tunnel < 500 && tunnel != 408 && tunnel != 429)
        diagnose(transfer, STACK__NET_REFUSED, LASTING, "proxy_url",
                 "The proxy does not allow this host.");
    else
        interpret_result(transfer);
}

/* Returns an errno value if the step failed for want of a descriptor. libcurl does not say so, but
 * it has closed those of the step, so we can look whether there were enough. */
static int find_shortage(const stack__transfer_state *transfer)
{
    switch (result_of(transfer)) {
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

void stack__transfer_explain(const stack__transfer_state *transfer)
{
    stack__net_failure *failure = &transfer->call->failure;
    const stack__net_words *words = transfer->call->client->words;
    int shortage = find_shortage(transfer);
    if (transfer->result == CURLE_ABORTED_BY_CALLBACK) {
        stack__net_stop(failure, STACK__NET_CANCELLED);
    } else if (transfer->result == CURLE_FILESIZE_EXCEEDED || transfer->answer->body.too_large) {
        stack__net_fail(failure, STACK__NET_LIMIT, NULL,
                        "answered with more than %zu MiB, which is the limit. Check that %s is "
                        "%s's.",
                        transfer->request->limit >> 20, words->url, words->server);
    } else if (shortage) {
        stack__net_fail(failure, STACK__NET_LIMIT, NULL, "failed: %s. %s",
                        stack__problem_text(shortage), stack__descriptors_advice);
        failure->transient = true;
    } else if (transfer->result == CURLE_OUT_OF_MEMORY) {
        stack__net_stop(failure, STACK__NET_NO_MEMORY);
    } else {
        interpret(transfer);
    }
}
