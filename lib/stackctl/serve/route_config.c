/* Serves a stored config as it is, but for the report URL, reported inputs and the runner's token.
 * It knows nothing of libstack's table of fields, so that it can catch a mistake there. */
#include "stackctl/serve/request.h"

#include <curl/curl.h>
#include <string.h>

/* A report URL on the origin that the client used is one that it will trust with its token. */
static const char *base_url(const stack__visit *visit)
{
    const stack__httpd *httpd = &visit->plane->httpd;
    const char *url = visit->plane->public_url, *host = stack__exchange_header(visit->http, "Host");
    if (!url && host && *host && stack__has_only(host, STACK__LETTERS STACK__DIGITS ".-_:[]"))
        url = stack__job_format(visit->job, "%s://%s", httpd->cert_pem ? "https" : "http", host);
    size_t length = strlen(url = url ? url : httpd->url);
    while (length && url[length - 1] == '/')
        length--;
    return stack__job_copy(visit->job, url, length);
}

static const char *escape(stack__job *job, const char *id)
{
    char *escaped = curl_easy_escape(NULL, id, 0);
    job->arena.failed |= !escaped;
    const char *copy = escaped ? stack__job_format(job, "%s", escaped) : "";
    curl_free(escaped);
    return copy;
}

static const char *report_url(const stack__visit *visit)
{
    stack__job *job = visit->job;
    const char *install_id = escape(job, visit->install.ids.install_id);
    if (!visit->ids.phone_home_id)
        return stack__job_format(job, "%s/v1/stacks/%s/phone-home", base_url(visit), install_id);
    return stack__job_format(job, "%s/v1/installs/%s/phone-home/%s", base_url(visit), install_id,
                             escape(job, visit->ids.phone_home_id));
}

static bool write_inputs(stack__visit *visit, stack__buffer *out, stack__json in_file)
{
    stack__job *job = visit->job;
    if (stack__store_write_inputs(job, visit->plane->store, out, visit->install.ids.install_id,
                                  in_file))
        return true;
    stack__job_explain(job, "cannot read reported inputs");
    return stack__visit_refuse(visit, 500, "database error", stack__job_error(job));
}

/* Only a runner on GCP is given its token in the config. */
static bool write_with_new_token(stack__visit *visit, stack__buffer *out, stack__json gcp)
{
    const char *token = stack__random_id(visit->job);
    stack__buffer_byte(out, '{');
    stack__emit_text(out, "runner_api_token", token);
    for (stack__json key, value = {0}; stack__json_next(gcp, &key, &value);)
        if (!stack__json_is_nocase(key, "runner_api_token"))
            stack__emit_copy(out, key, value);
    stack__buffer_byte(out, '}');
    if (!token)
        return stack__visit_refuse(visit, 500, "internal error", stack__job_error(visit->job));
    return true;
}

static bool write_member(stack__visit *visit, stack__buffer *out, stack__json key,
                         stack__json value)
{
    const stack__plane *plane = visit->plane;
    if (!plane->keep_phone_home_url && stack__json_is_nocase(key, "phone_home_url"))
        return true;
    stack__emit_copy(out, key, (stack__json){0});
    bool is_object = value.kind == STACK__JSON_OBJECT;
    if (is_object && !plane->ignore_reported_inputs && stack__json_is(key, "install_inputs"))
        return write_inputs(visit, out, value);
    if (is_object && plane->rotate_runner_token && stack__json_is_nocase(key, "gcp"))
        return write_with_new_token(visit, out, value);
    stack__buffer_append(out, value.text, value.length);
    return true;
}

void stack__route_config(stack__visit *visit)
{
    if (!(visit->ids.phone_home_id || stack__visit_authorize(visit)) ||
        !stack__visit_find_install(visit))
        return;
    stack__buffer out = {0};
    stack__emit(&out, "{\"config\":{");
    if (!visit->plane->keep_phone_home_url)
        stack__emit_text(&out, "phone_home_url", report_url(visit));
    bool ok = true;
    for (stack__json key, value = {0}; ok && stack__json_next(visit->install.config, &key, &value);)
        ok = write_member(visit, &out, key, value);
    stack__buffer_string(&out, "}}");
    const char *answer = stack__job_take(visit->job, &out).data;
    if (ok)
        stack__exchange_answer(visit->http, 200, answer);
}
