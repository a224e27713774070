/* Putting one request on the wire with libcurl. */
#include "util/net/transfer.h"

#include "util/net/header.h"
#include "util/os/clock.h"
#include "util/os/descriptors.h"
#include "util/os/socket.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_RETRY_AFTER_SECONDS = 60,
    /* RFC 8446, sections 4, 5.1 and 6. */
    TLS_CLIENT_HELLO = 1,
    TLS_NEW_SESSION_TICKET = 4,
    TLS_CERTIFICATE_REQUEST = 13,
    TLS_HEADER_SIZE = 5,
    TLS_LAST_CONTENT_TYPE = 24,
    TLS_ALERT_SIZE = 2,
    TLS_FATAL = 2
};

/* Keeps the first failure, so that a transfer never runs with a safeguard missing. */
#define SET(transfer, option, value) \
    note_result(transfer, curl_easy_setopt((transfer)->easy, option, value))

static void note_result(stack__transfer_state *transfer, CURLcode result)
{
    if (transfer->result == CURLE_OK)
        transfer->result = result;
}

static long get_number(CURL *easy, CURLINFO what)
{
    long number = 0;
    curl_easy_getinfo(easy, what, &number);
    return number;
}

static curl_off_t get_large_number(CURL *easy, CURLINFO what)
{
    curl_off_t number = 0;
    curl_easy_getinfo(easy, what, &number);
    return number;
}

/* libcurl would now send the request for the second time. */
static bool refuses_resend(stack__transfer_state *transfer)
{
    transfer->resend_refused =
        transfer->was_sent && transfer->request->sending != STACK__NET_MAY_RESEND;
    return transfer->resend_refused;
}

/* Runs when a connection is ready, before each sending of the request. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libcurl's. */
static int before_sending(void *context, char *peer, char *local, int peer_port, int local_port)
{
    (void)peer, (void)local, (void)peer_port, (void)local_port;
    stack__transfer_state *transfer = context;
    if (refuses_resend(transfer))
        return CURL_PREREQFUNC_ABORT;
    transfer->was_sent = true;
    return CURL_PREREQFUNC_OK;
}

/* libcurl's own sockets would be inherited by the host program's children. */
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address)
{
    (void)purpose;
    if (refuses_resend(context))
        return CURL_SOCKET_BAD;
    int fd = stack__socket_open(address->family, address->socktype, address->protocol);
    if (fd < 0 && stack__descriptors_exhausted(errno))
        ((stack__transfer_state *)context)->socket_problem = errno;
    return (curl_socket_t)fd;
}

static bool is_head(const stack__net_request *request)
{
    return !strcmp(request->method, "HEAD");
}

static void set_basics(stack__transfer_state *transfer, int64_t deadline_ms)
{
    int64_t left = deadline_ms - stack__clock_now_ms();
    SET(transfer, CURLOPT_TIMEOUT_MS, (long)(left > 0 ? left : 1));
    SET(transfer, CURLOPT_CONNECTTIMEOUT_MS, (long)transfer->request->connect_timeout_ms);
    /* Leaves a stuck name lookup to end by itself instead of waiting for it. The shared library
     * is linked so that it is never unloaded from under that thread. */
    SET(transfer, CURLOPT_QUICK_EXIT, 1L);
    /* From 8.16, a failed lookup is cached too, and no retry would reach the resolver. */
    SET(transfer, CURLOPT_DNS_CACHE_TIMEOUT, 0L);
    SET(transfer, CURLOPT_NOSIGNAL, 1L);
    SET(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
    /* Over HTTP/2, libcurl resends a refused stream by itself. */
    SET(transfer, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    if (!is_head(transfer->request))
        SET(transfer, CURLOPT_MAXFILESIZE_LARGE, (curl_off_t)transfer->request->limit);
    SET(transfer, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    SET(transfer, CURLOPT_OPENSOCKETDATA, transfer);
    SET(transfer, CURLOPT_PREREQFUNCTION, before_sending);
    SET(transfer, CURLOPT_PREREQDATA, transfer);
    SET(transfer, CURLOPT_WRITEFUNCTION, stack__transfer_take_body);
    SET(transfer, CURLOPT_WRITEDATA, transfer);
    SET(transfer, CURLOPT_HEADERFUNCTION, stack__transfer_take_header);
    SET(transfer, CURLOPT_HEADERDATA, transfer);
    SET(transfer, CURLOPT_ERRORBUFFER, transfer->detail);
}

static void set_message(stack__transfer_state *transfer)
{
    const stack__net_request *request = transfer->request;
    const stack__url *url = &request->url;
    stack__arena *arena = transfer->call->arena;
    SET(transfer, CURLOPT_URL,
        stack__arena_format(arena, "%s%s%s", url->origin, url->path, url->query));
    SET(transfer, CURLOPT_PATH_AS_IS, 1L);
    SET(transfer, CURLOPT_NOBODY, (long)is_head(request));
    SET(transfer, CURLOPT_CUSTOMREQUEST, request->method);
    SET(transfer, CURLOPT_USERAGENT, request->user_agent);
    if (url->user) {
        SET(transfer, CURLOPT_USERNAME, url->user);
        SET(transfer, CURLOPT_PASSWORD, url->password);
    }
    struct curl_slist *headers = request->headers;
    stack__header_add(arena, &headers, "Accept-Encoding", "gzip");
    if (request->body.data) {
        stack__header_add(arena, &headers, "Expect", "");
        SET(transfer, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.length);
        SET(transfer, CURLOPT_POSTFIELDS, request->body.data);
    }
    if (request->sending == STACK__NET_ONCE_ALONE) {
        SET(transfer, CURLOPT_FRESH_CONNECT, 1L);
        SET(transfer, CURLOPT_FORBID_REUSE, 1L);
    }
    SET(transfer, CURLOPT_HTTPHEADER, headers);
    /* A proxy's CONNECT carries none of them. */
    SET(transfer, CURLOPT_HEADEROPT, (long)CURLHEADER_SEPARATE);
}

static void set_proxy(stack__transfer_state *transfer)
{
    const stack__url *proxy = &transfer->request->proxy;
    /* Empty text, unlike none, keeps libcurl from reading the environment. */
    SET(transfer, CURLOPT_NOPROXY, "");
    if (!proxy->host) {
        SET(transfer, CURLOPT_PROXY, "");
        return;
    }
    /* As in Go, a SOCKS proxy resolves names itself. */
    const char *scheme = !strcmp(proxy->scheme, "socks5") ? "socks5h" : proxy->scheme;
    SET(transfer, CURLOPT_PROXY,
        stack__arena_format(transfer->call->arena, "%s://%s:%d", scheme, proxy->host, proxy->port));
    if (!proxy->user && !proxy->password)
        return;
    /* libcurl unescapes these. Whether it does so for the two separate options varies. */
    stack__arena *arena = transfer->call->arena;
    const char *user = stack__url_escape(arena, proxy->user ? proxy->user : "");
    const char *password = stack__url_escape(arena, proxy->password ? proxy->password : "");
    if (user && password)
        SET(transfer, CURLOPT_PROXYUSERPWD, stack__arena_format(arena, "%s:%s", user, password));
}

/* Lent and not copied, so that libcurl frees no unwiped copy of a key. */
static void set_blob(stack__transfer_state *transfer, CURLoption option, const stack__buffer *pem)
{
    SET(transfer, option, (&(struct curl_blob){pem->data, pem->length, CURL_BLOB_NOCOPY}));
}

typedef struct trust_options {
    CURLoption file, folders, blob, flags;
} trust_options;

static void set_trust(stack__transfer_state *transfer, const stack__trust *trust, trust_options to)
{
    bool has_files = trust->file || trust->folders.length || trust->pem.length;
    if (trust->store.pem.length && (!has_files || transfer->second_try)) {
        SET(transfer, to.flags,
            trust->store.has_intermediates ? (long)CURLSSLOPT_NO_PARTIALCHAIN : 0L);
        curl_easy_setopt(transfer->easy, to.folders, NULL);
        set_blob(transfer, to.blob, &trust->store.pem);
        return;
    }
    if (!has_files)
        return;
    SET(transfer, to.file, trust->file);
    /* A TLS library that knows no folders has no default one to turn off. */
    CURLcode result = curl_easy_setopt(transfer->easy, to.folders, trust->folders.data);
    note_result(transfer, trust->folders.length ? result : CURLE_OK);
    transfer->has_more_trust =
        trust->store.pem.length || (trust->folders.length && trust->pem.length);
    if (trust->pem.length && !transfer->second_try)
        set_blob(transfer, to.blob, &trust->pem);
}

/* libcurl has one code for a handshake that broke and one that was refused, and under TLS 1.3 a
 * refused client certificate shows only in the first read. The peer's records tell them apart. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libcurl's. */
static int watch_tls(CURL *easy, curl_infotype type, char *bytes, size_t length, void *context)
{
    (void)easy;
    stack__transfer_state *transfer = context;
    if (type == CURLINFO_SSL_DATA_IN && length == TLS_HEADER_SIZE)
        transfer->peer_lacks_tls = (unsigned char)bytes[0] > TLS_LAST_CONTENT_TYPE;
    else if (type == CURLINFO_SSL_DATA_IN && length == TLS_ALERT_SIZE && bytes[0] == TLS_FATAL)
        transfer->alert = (unsigned char)bytes[1];
    if (length <= TLS_HEADER_SIZE)
        return 0;
    /* A ticket shows that the peer is content, and a hello starts another handshake. */
    if (type == CURLINFO_SSL_DATA_IN && bytes[0] == TLS_CERTIFICATE_REQUEST)
        transfer->peer_wants_certificate = true;
    else if ((type == CURLINFO_SSL_DATA_IN && bytes[0] == TLS_NEW_SESSION_TICKET) ||
             (type == CURLINFO_SSL_DATA_OUT && bytes[0] == TLS_CLIENT_HELLO))
        transfer->peer_wants_certificate = false;
    return 0;
}

static bool uses_tls_to_proxy(const stack__transfer_state *transfer)
{
    return transfer->request->proxy.host && stack__url_is_https(&transfer->request->proxy);
}

static void set_client_certificate(stack__transfer_state *transfer, const stack__net_client *client)
{
    SET(transfer, CURLOPT_SSLCERT, client->client_cert_file);
    SET(transfer, CURLOPT_SSLKEY, client->client_key_file);
    if (client->client_cert_pem.length)
        set_blob(transfer, CURLOPT_SSLCERT_BLOB, &client->client_cert_pem);
    if (client->client_key_pem.length)
        set_blob(transfer, CURLOPT_SSLKEY_BLOB, &client->client_key_pem);
    /* Otherwise OpenSSL asks the terminal for the passphrase of an encrypted key. */
    SET(transfer, CURLOPT_KEYPASSWD, "");
}

static void set_tls(stack__transfer_state *transfer)
{
    stack__net_client *client = transfer->call->client;
    bool own = !transfer->request->third_party;
    const stack__trust pinned = {.file = client->ca_file, .pem = client->ca_pem};
    bool is_pinned = own && (client->ca_file || client->ca_pem.length);
    const stack__trust *trust = is_pinned ? &pinned : stack__net_trust(client);
    if (!trust) {
        note_result(transfer, CURLE_OUT_OF_MEMORY);
        return;
    }
    SET(transfer, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    set_trust(
        transfer, trust,
        (trust_options){CURLOPT_CAINFO, CURLOPT_CAPATH, CURLOPT_CAINFO_BLOB, CURLOPT_SSL_OPTIONS});
    if (uses_tls_to_proxy(transfer))
        set_trust(transfer, trust,
                  (trust_options){CURLOPT_PROXY_CAINFO, CURLOPT_PROXY_CAPATH,
                                  CURLOPT_PROXY_CAINFO_BLOB, CURLOPT_PROXY_SSL_OPTIONS});
    /* With a callback, being verbose prints nothing. */
    SET(transfer, CURLOPT_DEBUGFUNCTION, watch_tls);
    SET(transfer, CURLOPT_DEBUGDATA, transfer);
    SET(transfer, CURLOPT_VERBOSE, 1L);
    if (own && stack__net_has_certificate(client))
        set_client_certificate(transfer, client);
}

static void keep_headers(stack__transfer_state *transfer)
{
    stack__arena *arena = transfer->call->arena;
    stack__buffer *lines = &transfer->header_lines;
    /* Without an answer, they are those of a proxy's reply to CONNECT. */
    if (transfer->answer->status == 0)
        stack__buffer_truncate(lines, 0);
    const char *copy = stack__arena_copy(arena, stack__buffer_text(lines), lines->length);
    transfer->answer->header_lines = (stack__text){copy, copy ? lines->length : 0};
    arena->failed |= lines->failed;
    stack__buffer_free(lines);
}

static void read_answer(stack__transfer_state *transfer)
{
    stack__net_answer *answer = transfer->answer;
    CURL *easy = transfer->easy;
    transfer->tunnel_status = get_number(easy, CURLINFO_HTTP_CONNECTCODE);
    answer->status = (int)get_number(easy, CURLINFO_RESPONSE_CODE);
    answer->has_length = get_large_number(easy, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T) >= 0;
    curl_off_t seconds = get_large_number(easy, CURLINFO_RETRY_AFTER);
    if (seconds > 0)
        answer->retry_after_ms =
            1000 * (seconds < MAX_RETRY_AFTER_SECONDS ? seconds : MAX_RETRY_AFTER_SECONDS);
    char *location = NULL;
    if (curl_easy_getinfo(easy, CURLINFO_REDIRECT_URL, &location) == CURLE_OK && location)
        answer->location = stack__arena_copy(transfer->call->arena, location, strlen(location));
    char *type = NULL;
    curl_easy_getinfo(easy, CURLINFO_CONTENT_TYPE, &type);
    answer->labelled_html = type && stack__text_has_prefix_nocase(type, "text/html");
    answer->proxy_advice = stack__transfer_advise_on_proxy_auth(transfer);
    stack__transfer_end_body(transfer);
    answer->unfinished = transfer->result != CURLE_OK;
    /* Under TLS 1.3 the request is written before the server refuses the handshake. */
    answer->was_sent = transfer->was_sent && !stack__transfer_certificate_refused(transfer);
    answer->lost = answer->status < 200 && !transfer->alert &&
                   get_large_number(easy, CURLINFO_SIZE_UPLOAD_T) > 0;

    /* Where only the status matters, trouble after it changes nothing. Above all, a report that
     * was acknowledged is not sent again. Part of an error body could end in part of a secret. */
    bool success = stack__transfer_is_success(transfer);
    bool needs_body = success && transfer->request->limit > 0;
    if (answer->body.failed && !answer->body.too_large) {
        transfer->result = CURLE_OUT_OF_MEMORY;
    } else if (transfer->result != CURLE_OK && answer->status >= 200 && !needs_body) {
        if (!answer->body.too_large && !success)
            stack__buffer_truncate(&answer->body, 0);
        transfer->result = CURLE_OK;
    } else if (transfer->result == CURLE_OK && answer->status < 200) {
        transfer->result = CURLE_WEIRD_SERVER_REPLY;
    }
}

static void run(stack__transfer_state *transfer, int64_t deadline_ms)
{
    stack__net_call *call = transfer->call;
    transfer->easy = stack__pool_new_handle(&call->client->pool);
    transfer->result = transfer->easy ? CURLE_OK : CURLE_OUT_OF_MEMORY;
    if (!transfer->easy)
        return;
    set_basics(transfer, deadline_ms);
    set_message(transfer);
    set_proxy(transfer);
    if (stack__url_is_https(&transfer->request->url) || uses_tls_to_proxy(transfer))
        set_tls(transfer);
    if (transfer->result == CURLE_OK && !call->arena->failed) {
        transfer->result =
            stack__pool_perform(&call->client->pool, transfer->easy, call->cancel_fd);
        if (transfer->resend_refused) {
            transfer->result = CURLE_GOT_NOTHING;
            snprintf(transfer->detail, sizeof transfer->detail,
                     "the connection closed with no answer");
        }
        read_answer(transfer);
        keep_headers(transfer);
    }
    if (call->arena->failed)
        transfer->result = CURLE_OUT_OF_MEMORY;
    curl_easy_cleanup(transfer->easy);
}

bool stack__transfer_run(stack__net_answer *answer, stack__net_call *call,
                         const stack__net_request *request, int64_t deadline_ms)
{
    stack__transfer_state transfer = {.call = call, .request = request, .answer = answer};
    stack__net_answer_clear(answer);
    run(&transfer, deadline_ms);
    /* OpenSSL does not look in the folders for a name that the PEM text has, though its key may
     * differ, and the system's store has its own rule for where a chain may end. A handshake
     * that failed has sent nothing, so this is safe for a POST too. */
    if (transfer.result == CURLE_PEER_FAILED_VERIFICATION && transfer.has_more_trust) {
        stack__transfer_state again = transfer;
        again.second_try = true;
        stack__net_answer_clear(answer);
        run(&again, deadline_ms);
        if (again.result != CURLE_PEER_FAILED_VERIFICATION)
            transfer = again;
    }
    if (transfer.result != CURLE_OK)
        stack__transfer_explain(&transfer);
    return transfer.result == CURLE_OK;
}
