#include "stackctl/serve/request.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_REQUEST_MIB = 16
};

static const struct route {
    const char *name; /* For faults. */
    int generation;
    const char *method, *pattern;
    void (*handle)(api_request *request);
} routes[] = {
    {"config", 1, "GET", "/v1/stack-runs/{phone_home_id}/config", route_config},
    {"report", 1, "POST", "/v1/installs/{install_id}/phone-home/{phone_home_id}", route_report},
    {"config", 2, "GET", "/v1/stacks/{install_id}/config", route_config},
    {"report", 2, "POST", "/v1/stacks/{install_id}/phone-home", route_report},
    {"oidc", 2, "POST", "/v1/oidc/token", route_oidc},
};

static const char *describe_answer(http_exchange *http)
{
    if (http->delay_ms)
        return job_format(&http->job, "; --fault delays the answer by %" PRId64 " ms",
                          http->delay_ms);
    return http->loses_answer ? "; --fault loses the answer" : "";
}

/* These two return the rest of the log's line. Nothing that the client sent is in it: any part of a
 * mistaken path could be a secret. */
static const char *take_route(http_exchange *http, const control_plane *plane,
                              const struct route *route)
{
    job_context *job = &http->job;
    api_request request = {job, http, plane,
                           .ids = {.install_id = exchange_argument(http, "{install_id}"),
                                   .phone_home_id = exchange_argument(http, "{phone_home_id}")}};
    fault_effect effect = faults_next(plane->faults, route->name);
    http->delay_ms = effect.delay_ms;
    http->loses_answer = effect.loses_answer;
    if (effect.status)
        respond_error(&request, effect.status, "refused by --fault",
                      "stackctl serve was told to give this status, by --fault");
    else if (http->body.too_large)
        respond_error(&request, 413, "request too large",
                      job_format(job, "the body is over %d MiB", MAX_REQUEST_MIB));
    else if (!http->body.failed)
        route->handle(&request);
    if (!http->status || job->arena.failed)
        exchange_answer(http, 500, "{\"error\":\"out of memory\"}");
    const char *install_id = request.install.ids.install_id;
    return job_format(job, "%s %s%s%s%s%s%s", route->method, route->pattern, install_id ? " " : "",
                      install_id ? install_id : "", request.refusal ? ": " : "",
                      request.refusal ? request.refusal : "", describe_answer(http));
}

/* `route` is NULL unless it has been turned off. */
static const char *lack_route(http_exchange *http, const struct route *route)
{
    exchange_answer(http, 404, "404 page not found");
    http->content_type = "text/plain";
    return route ? job_format(&http->job, "%s %s: no such route with --no-generation-1",
                              route->method, route->pattern)
                 : "no such route";
}

static const struct route *find_route(http_exchange *http)
{
    for (const struct route *route = routes; route < routes + STACK__COUNT(routes); route++)
        if (strcmp(route->method, http->method) == 0 && exchange_matches(http, route->pattern))
            return route;
    return NULL;
}

static void handle(http_exchange *http, void *context)
{
    const control_plane *plane = context;
    const struct route *route = find_route(http);
    bool is_served = route && !(route->generation == 1 && plane->no_generation_1);
    const char *outcome = is_served ? take_route(http, plane, route) : lack_route(http, route);
    http->header = "X-Nuon-Trace-ID";
    http->header_value = random_id(&http->job);
    job_note(&http->job, "%u %s (trace %s)", http->status, outcome,
             http->header_value ? http->header_value : "unknown");
}

bool plane_start(job_context *job, control_plane *plane)
{
    const char *url = plane->public_url;
    if (url && !stack__text_has_prefix(url, "http://") && !stack__text_has_prefix(url, "https://"))
        return JOB_MISUSE(job, "--public-url must start with http:// or https://");
    plane->httpd.body_limit = (size_t)MAX_REQUEST_MIB << 20;
    plane->httpd.handle = handle;
    plane->httpd.context = plane;
    if (!httpd_prepare(job, &plane->httpd))
        return false;
    if (!token_list_check(job, &plane->api_tokens))
        return false;
    if (!token_list_check(job, &plane->oidc_tokens))
        return false;
    if (!(plane->installs = installs_open(job, plane->configs_folder)))
        return false;
    if (!(plane->store = store_open(job, plane->database, true)))
        return job_explain(job, "cannot use the database %s", plane->database);
    plane->issuer = issuer_new();
    if (!plane->issuer)
        return JOB_NO_MEMORY(job);
    return httpd_start(job, &plane->httpd);
}

void plane_stop(control_plane *plane)
{
    httpd_stop(&plane->httpd);
    issuer_free(plane->issuer);
    store_close(plane->store);
    installs_close(plane->installs);
}
