/* Why a proxy did not let a request in, and what is left to try. */
#include "util/net/transfer.h"

#include <string.h>

enum {
    MAX_SCHEMES = 8,
    MAX_SCHEME_LENGTH = 32
};

#define GIVE_PASSWORD "Put the proxy's user name and password in its URL."
#define WRONG_PASSWORD \
    "The proxy refused the user name and password that its URL holds; check that they are right."
#define WAY_AROUND                                                                     \
    "Ask its administrator to let this host through, or set %s to a local proxy that " \
    "signs in for you."

static bool has_credentials(const stack__url *proxy)
{
    return proxy->user || proxy->password;
}

/* A challenge starts with its scheme's name, and a parameter's name is followed by "=". Both come
 * after commas (RFC 9110, section 11.6.1). */
static void add_schemes(stack__buffer *names, int *count, const char *challenges)
{
    for (const char *at = challenges; *at && *count < MAX_SCHEMES;) {
        at += strspn(at, ", \t");
        size_t length = strspn(at, STACK__LETTERS STACK__DIGITS "-_");
        bool is_parameter = at[length + strspn(at + length, " \t")] == '=';
        if (length > 0 && length <= MAX_SCHEME_LENGTH && !is_parameter)
            stack__buffer_format(names, "%s%.*s", (*count)++ ? " or " : "", (int)length, at);
        for (bool quoted = false; *at && (quoted || *at != ','); at++) {
            quoted ^= *at == '"';
            at += *at == '\\' && at[1];
        }
    }
}

/* NULL if the proxy takes Basic authentication, or names no scheme. */
static const char *advise_on_schemes(const stack__transfer_state *transfer)
{
    long offered = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_PROXYAUTH_AVAIL, &offered);
    if ((unsigned long)offered & CURLAUTH_BASIC)
        return NULL;
    stack__buffer names = {0};
    struct curl_header *header;
    int count = 0;
    for (size_t i = 0; i < MAX_SCHEMES; i++)
        if (curl_easy_header(transfer->easy, "Proxy-Authenticate", i, CURLH_HEADER | CURLH_CONNECT,
                             -1, &header) == CURLHE_OK)
            add_schemes(&names, &count, header->value);
    char shown[STACK__EXCERPT_SIZE];
    const stack__net_call *call = transfer->call;
    call->excerpt(call->context, shown, stack__buffer_text(&names), names.length);
    call->arena->failed |= names.failed;
    stack__buffer_free(&names);
    if (count == 0)
        return NULL;
    return stack__arena_format(
        call->arena, "The proxy wants %s authentication, and only Basic is supported. " WAY_AROUND,
        shown, call->client->words->proxy_url);
}

static const char *advise_on_407(const stack__transfer_state *transfer)
{
    const stack__url *proxy = &transfer->request->proxy;
    const char *unsupported = advise_on_schemes(transfer);
    if (unsupported)
        return unsupported;
    stack__arena *arena = transfer->call->arena;
    const char *setting = transfer->call->client->words->proxy_url;
    if (!proxy->host)
        return stack__arena_format(
            arena,
            "A proxy is in the way, though none is set for this host. Set %s, "
            "with the proxy's user name and password in it.",
            setting);
    if (transfer->tunnel_status / 100 == 2 || stack__text_has_prefix(proxy->scheme, "socks"))
        return stack__arena_format(
            arena,
            "That came from a second proxy, behind the one that is set, and no "
            "password can be sent to it. Set %s to that proxy, or ask its administrator.",
            setting);
    return has_credentials(proxy) ? WRONG_PASSWORD : GIVE_PASSWORD;
}

const char *stack__transfer_advise_on_proxy_auth(const stack__transfer_state *transfer)
{
    if (transfer->tunnel_status == 407 || transfer->answer->status == 407)
        return advise_on_407(transfer);
    long socks = CURLPX_OK;
    curl_easy_getinfo(transfer->easy, CURLINFO_PROXY_ERROR, &socks);
    if (socks != CURLPX_USER_REJECTED && socks != CURLPX_NO_AUTH)
        return NULL;
    if (!has_credentials(&transfer->request->proxy))
        return GIVE_PASSWORD;
    if (socks == CURLPX_USER_REJECTED)
        return WRONG_PASSWORD;
    return stack__arena_format(
        transfer->call->arena,
        "The proxy wants another kind of authentication than a password. " WAY_AROUND,
        transfer->call->client->words->proxy_url);
}
