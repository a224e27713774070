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
    void (*handle)(stack__visit *visit);
} routes[] = {
    {"config", 1, "GET", "/v1/stack-runs/{phone_home_id}/config", stack__route_config},
    {"report", 1, "POST", "/v1/installs/{install_id}/phone-home/{phone_home_id}",
     stack__route_report},
    {"config", 2, "GET", "/v1/stacks/{install_id}/config", stack__route_config},
    {"report", 2, "POST", "/v1/stacks/{install_id}/phone-home", stack__route_report},
    {"oidc", 2, "POST", "/v1/oidc/token", stack__route_oidc},
};

static const char *describe_answer(stack__exchange *http)
{
    if (http->delay_ms)
        return stack__job_format(&http->job, "; --fault delays the answer by %" PRId64 " ms",
                                 http->delay_ms);
    return http->loses_answer ? "; --fault loses the answer" : "";
}

/* These two return the rest of the log's line. Nothing that the client sent is in it: any part of a
 * mistaken path could be a secret. */
static const char *take_route(stack__exchange *http, const stack__plane *plane,
                              const struct route *route)
{
    stack__job *job = &http->job;
    stack__visit visit = {
        job, http, plane,
        .ids = {.install_id = stack__exchange_argument(http, "{install_id}"),
                .phone_home_id = stack__exchange_argument(http, "{phone_home_id}")}};
    stack__mishap mishap = stack__faults_next(plane->faults, route->name);
    http->delay_ms = mishap.delay_ms;
    http->loses_answer = mishap.loses_answer;
    if (mishap.status)
        stack__visit_refuse(&visit, mishap.status, "refused by --fault",
                            "stackctl serve was told to give this status, by --fault");
    else if (http->body.too_large)
        stack__visit_refuse(&visit, 413, "request too large",
                            stack__job_format(job, "the body is over %d MiB", MAX_REQUEST_MIB));
    else if (!http->body.failed)
        route->handle(&visit);
    if (!http->status || job->arena.failed)
        stack__exchange_answer(http, 500, "{\"error\":\"out of memory\"}");
    const char *install_id = visit.install.ids.install_id;
    return stack__job_format(job, "%s %s%s%s%s%s%s", route->method, route->pattern,
                             install_id ? " " : "", install_id ? install_id : "",
                             visit.refusal ? ": " : "", visit.refusal ? visit.refusal : "",
                             describe_answer(http));
}

/* `route` is NULL unless it has been turned off. */
static const char *lack_route(stack__exchange *http, const struct route *route)
{
    stack__exchange_answer(http, 404, "404 page not found");
    http->content_type = "text/plain";
    return route ? stack__job_format(&http->job, "%s %s: no such route with --no-generation-1",
                                     route->method, route->pattern)
                 : "no such route";
}

static const struct route *find_route(stack__exchange *http)
{
    for (const struct route *route = routes; route < routes + STACK__COUNT(routes); route++)
        if (strcmp(route->method, http->method) == 0 &&
            stack__exchange_matches(http, route->pattern))
            return route;
    return NULL;
}

static void handle(stack__exchange *http, void *context)
{
    const stack__plane *plane = context;
    const struct route *route = find_route(http);
    bool is_served = route && !(route->generation == 1 && plane->no_generation_1);
    const char *outcome = is_served ? take_route(http, plane, route) : lack_route(http, route);
    http->header = "X-Nuon-Trace-ID";
    http->header_value = stack__random_id(&http->job);
    stack__job_note(&http->job, "%u %s (trace %s)", http->status, outcome,
                    http->header_value ? http->header_value : "unknown");
}

bool stack__plane_start(stack__job *job, stack__plane *plane)
{
    const char *url = plane->public_url;
    if (url && !stack__has_prefix(url, "http://") && !stack__has_prefix(url, "https://"))
        return STACK__MISUSE(job, "--public-url must start with http:// or https://");
    plane->httpd.body_limit = (size_t)MAX_REQUEST_MIB << 20;
    plane->httpd.handle = handle;
    plane->httpd.context = plane;
    if (!stack__httpd_prepare(job, &plane->httpd))
        return false;
    if (!stack__token_list_check(job, &plane->api_tokens))
        return false;
    if (!stack__token_list_check(job, &plane->oidc_tokens))
        return false;
    if (!(plane->installs = stack__installs_open(job, plane->configs_folder)))
        return false;
    if (!(plane->store = stack__store_open(job, plane->database, true)))
        return stack__job_explain(job, "cannot use the database %s", plane->database);
    plane->issuer = stack__issuer_new();
    return (plane->issuer || STACK__EXHAUST(job)) && stack__httpd_start(job, &plane->httpd);
}

void stack__plane_stop(stack__plane *plane)
{
    stack__httpd_stop(&plane->httpd);
    stack__issuer_free(plane->issuer);
    stack__store_close(plane->store);
    stack__installs_close(plane->installs);
}
