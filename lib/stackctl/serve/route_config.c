/* Serves a stored config as it is, but for the report URL, reported inputs and the runner's token.
 * It knows nothing of libstack's table of fields, so that it can catch a mistake there. */
#include "stackctl/serve/request.h"

#include <curl/curl.h>
#include <string.h>

/* A report URL on the origin that the client used is one that it will trust with its token. */
static const char *base_url(const api_request *request)
{
    const http_server *httpd = &request->plane->httpd;
    const char *url = request->plane->public_url, *host = exchange_header(request->http, "Host");
    if (!url && host && *host && stack__text_has_only(host, STACK__LETTERS STACK__DIGITS ".-_:[]"))
        url = job_format(request->job, "%s://%s", httpd->cert_pem ? "https" : "http", host);
    size_t length = strlen(url = url ? url : httpd->url);
    while (length && url[length - 1] == '/')
        length--;
    return job_copy(request->job, url, length);
}

static const char *escape(job_context *job, const char *id)
{
    char *escaped = curl_easy_escape(NULL, id, 0);
    job->arena.failed |= !escaped;
    const char *copy = escaped ? job_format(job, "%s", escaped) : "";
    curl_free(escaped);
    return copy;
}

static const char *report_url(const api_request *request)
{
    job_context *job = request->job;
    const char *install_id = escape(job, request->install.ids.install_id);
    if (!request->ids.phone_home_id)
        return job_format(job, "%s/v1/stacks/%s/phone-home", base_url(request), install_id);
    return job_format(job, "%s/v1/installs/%s/phone-home/%s", base_url(request), install_id,
                      escape(job, request->ids.phone_home_id));
}

static bool write_inputs(api_request *request, stack__buffer *out, stack__json in_file)
{
    job_context *job = request->job;
    if (store_write_inputs(job, request->plane->store, out, request->install.ids.install_id,
                           in_file))
        return true;
    job_explain(job, "cannot read reported inputs");
    return respond_error(request, 500, "database error", job_error(job));
}

/* Only a runner on GCP is given its token in the config. */
static bool write_with_new_token(api_request *request, stack__buffer *out, stack__json gcp)
{
    const char *token = random_id(request->job);
    stack__buffer_byte(out, '{');
    stack__json_emit_text(out, "runner_api_token", token);
    for (stack__json key, value = {0}; stack__json_next(gcp, &key, &value);)
        if (!stack__json_is_nocase(key, "runner_api_token"))
            stack__json_emit_copy(out, key, value);
    stack__buffer_byte(out, '}');
    if (!token)
        return respond_error(request, 500, "internal error", job_error(request->job));
    return true;
}

static bool write_member(api_request *request, stack__buffer *out, stack__json key,
                         stack__json value)
{
    const control_plane *plane = request->plane;
    if (!plane->keep_phone_home_url && stack__json_is_nocase(key, "phone_home_url"))
        return true;
    stack__json_emit_copy(out, key, (stack__json){0});
    bool is_object = value.kind == STACK__JSON_OBJECT;
    if (is_object && !plane->ignore_reported_inputs && stack__json_is(key, "install_inputs"))
        return write_inputs(request, out, value);
    if (is_object && plane->rotate_runner_token && stack__json_is_nocase(key, "gcp"))
        return write_with_new_token(request, out, value);
    stack__buffer_append(out, value.text, value.length);
    return true;
}

void route_config(api_request *request)
{
    if (!(request->ids.phone_home_id || request_authorize(request)) ||
        !request_find_install(request))
        return;
    stack__buffer out = {0};
    stack__json_emit(&out, "{\"config\":{");
    if (!request->plane->keep_phone_home_url)
        stack__json_emit_text(&out, "phone_home_url", report_url(request));
    bool ok = true;
    for (stack__json key, value = {0};
         ok && stack__json_next(request->install.config, &key, &value);)
        ok = write_member(request, &out, key, value);
    stack__buffer_string(&out, "}}");
    const char *answer = job_take(request->job, &out).data;
    if (ok)
        exchange_answer(request->http, 200, answer);
}
