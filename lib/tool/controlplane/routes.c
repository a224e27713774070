#include "tool/controlplane/exchange.h"

#include <microhttpd.h>
#include <string.h>

typedef struct route {
    const char *method, *pattern;
    void (*handle)(stack__exchange *exchange);
} route;

static const route routes[] = {
    {"GET", "/v1/stack-runs/{phone_home_id}/config", stack__route_config},
    {"POST", "/v1/installs/{install_id}/phone-home/{phone_home_id}", stack__route_report},
    {"GET", "/v1/stacks/{install_id}/config", stack__route_config},
    {"POST", "/v1/stacks/{install_id}/phone-home", stack__route_report},
    {"POST", "/v1/oidc/token", stack__route_oidc},
};

/* NULL for a segment that no id can equal. */
static const char *decode_segment(stack__arena *arena, const char *segment, size_t length)
{
    char *id = stack__arena_copy(arena, segment, length);
    if (!id)
        return NULL;
    length = MHD_http_unescape(id);
    return length > 0 && length == strlen(id) ? id : NULL;
}

/* The path is split before it is decoded, so an id may hold a slash. */
static bool match(stack__exchange *exchange, const char *pattern, const char *path)
{
    exchange->install_id = exchange->phone_home_id = NULL;
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        size_t length = strcspn(path, "/");
        const char **id = pattern[1] == 'i' ? &exchange->install_id : &exchange->phone_home_id;
        if (!(*id = decode_segment(&exchange->arena, path, length)))
            return false;
        path += length;
        pattern += strcspn(pattern, "/");
    }
    return *path == '\0';
}

static const route *find_route(stack__exchange *exchange)
{
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        if (strcmp(routes[i].method, exchange->request->method) == 0 &&
            match(exchange, routes[i].pattern, exchange->request->path))
            return &routes[i];
    return NULL;
}

/* Nothing that the client sent is logged: any part of a mistaken path could be a secret. */
static void log_exchange(const stack__exchange *exchange, const route *taken)
{
    stack__buffer line = {0};
    stack__buffer_format(&line, "%u ", exchange->answer->status);
    if (taken)
        stack__buffer_format(&line, "%s %s", taken->method, taken->pattern);
    else
        stack__buffer_string(&line, "no such route");
    if (exchange->install.file)
        stack__buffer_format(&line, " %s", exchange->install.install_id);
    if (exchange->refusal)
        stack__buffer_format(&line, ": %s", exchange->refusal);
    exchange->plane->log(stack__buffer_text(&line));
    stack__buffer_free(&line);
}

void stack__plane_handle(stack__plane_answer *answer, const stack__plane *plane,
                         const stack__plane_request *request)
{
    *answer = (stack__plane_answer){.content_type = "application/json"};
    stack__exchange exchange = {.plane = plane, .request = request, .answer = answer};
    const route *taken = find_route(&exchange);
    if (!taken) {
        *answer = (stack__plane_answer){.status = 404, .content_type = "text/plain"};
        stack__buffer_string(&answer->body, "404 page not found");
    } else if (request->body->too_large) {
        stack__exchange_refuse(&exchange, 413, "request too large", "the body is over %d MiB",
                               STACK__MAX_REQUEST_MIB);
    } else if (!request->body->failed) {
        taken->handle(&exchange);
    }
    if (!answer->status || answer->body.failed || exchange.arena.failed)
        stack__exchange_refuse(&exchange, 500, "out of memory", "the server is out of memory");
    log_exchange(&exchange, taken);
    stack__install_free(&exchange.install);
    stack__arena_free(&exchange.arena);
}
