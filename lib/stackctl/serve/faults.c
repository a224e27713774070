#include "stackctl/serve/faults.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REQUESTS = 1000000,
    MAX_DELAY_MS = 3600 * 1000
};

static const char *const route_names[] = {"config", "report", "oidc"};

typedef struct fault {
    size_t route;
    stack__mishap mishap;
    int64_t last_request; /* Of its route, counted from 1. */
} fault;

struct stack__faults {
    fault *items;
    size_t count;
    _Atomic int64_t requests[STACK__COUNT(route_names)];
};

static size_t find_route(const char *name)
{
    size_t route = 0;
    while (route < STACK__COUNT(route_names) && strcmp(route_names[route], name) != 0)
        route++;
    return route;
}

/* 0 unless `text` is a number up to `most`, and then `unit`. */
static int64_t read_number(const char *text, const char *unit, int64_t most)
{
    if (strcmp(text + strspn(text, STACK__DIGITS), unit) != 0)
        return 0;
    long long number = strtoll(text, NULL, 10);
    return number <= most ? number : 0;
}

static bool parse_effect(stack__job *job, stack__mishap *mishap, const char *text)
{
    static const char delay[] = "delay=";
    if (stack__has_prefix(text, delay)) {
        text += strlen(delay);
        mishap->delay_ms = read_number(text, "ms", MAX_DELAY_MS) +
                           read_number(text, "s", MAX_DELAY_MS / 1000) * 1000;
        if (!mishap->delay_ms)
            return STACK__MISUSE(job, "a delay is a whole number of s or ms, from 1ms to %ds",
                                 MAX_DELAY_MS / 1000);
        return true;
    }
    mishap->loses_answer = strcmp(text, "lost") == 0;
    mishap->status = (unsigned)read_number(text, "", 599);
    if (!mishap->loses_answer && mishap->status < 400)
        return STACK__MISUSE(job, "the effect must be a status from 400 to 599, a delay such as "
                                  "delay=2s, or lost");
    return true;
}

/* `taken` is how many of each route's requests the faults before this one are for. */
static bool parse_fault(stack__job *job, fault *parsed, const char *text, int64_t *taken)
{
    stack__strings parts = {0};
    if (!stack__strings_split(job, &parts, text, ':'))
        return false;
    if (parts.count != 2 && parts.count != 3)
        return STACK__MISUSE(job, "write it as ROUTE:EFFECT or ROUTE:EFFECT:N, as in report:503:2");
    *parsed = (fault){find_route(parts.items[0]), .last_request = INT64_MAX};
    if (parsed->route == STACK__COUNT(route_names))
        return STACK__MISUSE(job, "the route must be config, report or oidc");
    if (!parse_effect(job, &parsed->mishap, parts.items[1]))
        return false;
    if (taken[parsed->route] == INT64_MAX)
        return STACK__MISUSE(job, "an earlier fault takes every request to this route; give that "
                                  "one a number of requests");
    if (parts.count == 3) {
        int64_t requests = read_number(parts.items[2], "", MAX_REQUESTS);
        if (!requests)
            return STACK__MISUSE(job, "the number of requests must be from 1 to %d", MAX_REQUESTS);
        parsed->last_request = taken[parsed->route] + requests;
    }
    taken[parsed->route] = parsed->last_request;
    return true;
}

stack__faults *stack__faults_parse(stack__job *job, const stack__strings *texts)
{
    stack__faults *faults = stack__arena_alloc(&job->arena, sizeof *faults);
    fault *items = stack__arena_array(&job->arena, texts->count + 1, sizeof *items);
    if (!faults || !items)
        return NULL;
    *faults = (stack__faults){.items = items, .count = texts->count};
    int64_t taken[STACK__COUNT(route_names)] = {0};
    for (size_t i = 0; i < texts->count; i++) {
        if (!parse_fault(job, &items[i], texts->items[i], taken)) {
            stack__job_explain(job, "--fault number %zu", i + 1);
            return NULL;
        }
    }
    return faults;
}

stack__mishap stack__faults_next(stack__faults *faults, const char *route)
{
    size_t index = find_route(route);
    int64_t request = ++faults->requests[index];
    for (size_t i = 0; i < faults->count; i++)
        if (faults->items[i].route == index && request <= faults->items[i].last_request)
            return faults->items[i].mishap;
    return (stack__mishap){0};
}
