/* One HTTP request to the Cat API. */
#include "cats.h"

#include <curl/curl.h>
#include <string.h>

enum {
    MAX_REPLY_BYTES = 128 * 1024,
    TIMEOUT_SECONDS = 30
};

typedef struct reply {
    long status;
    size_t length;
    char text[MAX_REPLY_BYTES + 1];
} reply;

static size_t collect(const char *bytes, size_t size, size_t count, void *destination)
{
    reply *out = destination;
    if (size * count > MAX_REPLY_BYTES - out->length)
        return 0;
    memcpy(out->text + out->length, bytes, size * count);
    out->length += size * count;
    return size * count;
}

/* libcurl calls this about once a second, and gives up when it returns true. */
static int check_cancelled(void *call, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                           curl_off_t sent)
{
    (void)to_get, (void)got, (void)to_send, (void)sent;
    return stack_tf_cancelled(call, 0);
}

static const char *url_of(stack_tf_call *call, const char *id)
{
    const char *base = stack_tf_string(stack_tf_provider_config(call), "url");
    if (!id)
        return stack_tf_format(call, "%s/cats", base);
    char *escaped = curl_easy_escape(NULL, id, 0);
    const char *url = escaped ? stack_tf_format(call, "%s/cats/%s", base, escaped) : NULL;
    curl_free(escaped);
    return url;
}

static CURLcode transfer(stack_tf_call *call, const char *method, const char *url, const char *body,
                         reply *out)
{
    CURL *curl = curl_easy_init();
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");
    CURLcode result = CURLE_OUT_OF_MEMORY;
    if (curl && headers && url) {
        curl_easy_setopt(curl, CURLOPT_URL, url);
        curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L); /* The id ".." is only an id. */
        curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
        curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
        curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(curl, CURLOPT_XOAUTH2_BEARER,
                         stack_tf_string(stack_tf_provider_config(call), "token"));
        if (body)
            curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body);
        curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
        curl_easy_setopt(curl, CURLOPT_WRITEDATA, out);
        curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, check_cancelled);
        curl_easy_setopt(curl, CURLOPT_XFERINFODATA, call);
        curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
        curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L); /* Handlers run on several threads. */
        curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)TIMEOUT_SECONDS);
        result = curl_easy_perform(curl);
        curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &out->status);
    }
    curl_slist_free_all(headers);
    curl_easy_cleanup(curl);
    return result;
}

const char *cats_request(stack_tf_call *call, const char *method, const char *id, const char *body)
{
    const char *url = url_of(call, id);
    reply *answer = stack_tf_alloc(call, sizeof *answer);
    if (stack_tf_failed(call))
        return NULL;

    CURLcode result = transfer(call, method, url, body, answer);
    stack_tf_log(call, STACK_TF_LOG_DEBUG, "%s %s: %ld", method, url, answer->status);
    if (result != CURLE_OK)
        stack_tf_error(call, NULL, "No answer from the Cat API", "%s %s: %s.", method, url,
                       curl_easy_strerror(result));
    else if (answer->status / 100 == 2)
        return answer->text;
    /* A wrong URL gives 404 too, and must not make Terraform forget every cat. */
    else if (answer->status != 404 || !strstr(answer->text, "\"no_such_cat\""))
        stack_tf_error(call, NULL, "The Cat API refused", "%s %s gave %ld: %.500s", method, url,
                       answer->status, answer->text);
    return NULL;
}
