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
    fault_effect effect;
    int64_t last_request; /* Of its route, counted from 1. */
} fault;

struct fault_list {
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

static bool parse_effect(job_context *job, fault_effect *effect, const char *text)
{
    static const char delay[] = "delay=";
    if (stack__text_has_prefix(text, delay)) {
        text += strlen(delay);
        effect->delay_ms = read_number(text, "ms", MAX_DELAY_MS) +
                           read_number(text, "s", MAX_DELAY_MS / 1000) * 1000;
        if (!effect->delay_ms)
            return JOB_MISUSE(job, "a delay is a whole number of s or ms, from 1ms to %ds",
                              MAX_DELAY_MS / 1000);
        return true;
    }
    effect->loses_answer = strcmp(text, "lost") == 0;
    effect->status = (unsigned)read_number(text, "", 599);
    if (!effect->loses_answer && effect->status < 400)
        return JOB_MISUSE(job, "the effect must be a status from 400 to 599, a delay such as "
                               "delay=2s, or lost");
    return true;
}

/* `taken` is how many of each route's requests the faults before this one are for. */
static bool parse_fault(job_context *job, fault *parsed, const char *text, int64_t *taken)
{
    string_list parts = {0};
    if (!strings_split(job, &parts, text, ':'))
        return false;
    if (parts.count != 2 && parts.count != 3)
        return JOB_MISUSE(job, "write it as ROUTE:EFFECT or ROUTE:EFFECT:N, as in report:503:2");
    *parsed = (fault){find_route(parts.items[0]), .last_request = INT64_MAX};
    if (parsed->route == STACK__COUNT(route_names))
        return JOB_MISUSE(job, "the route must be config, report or oidc");
    if (!parse_effect(job, &parsed->effect, parts.items[1]))
        return false;
    if (taken[parsed->route] == INT64_MAX)
        return JOB_MISUSE(job, "an earlier fault takes every request to this route; give that "
                               "one a number of requests");
    if (parts.count == 3) {
        int64_t requests = read_number(parts.items[2], "", MAX_REQUESTS);
        if (!requests)
            return JOB_MISUSE(job, "the number of requests must be from 1 to %d", MAX_REQUESTS);
        parsed->last_request = taken[parsed->route] + requests;
    }
    taken[parsed->route] = parsed->last_request;
    return true;
}

fault_list *faults_parse(job_context *job, const string_list *texts)
{
    fault_list *faults = stack__arena_alloc(&job->arena, sizeof *faults);
    fault *items = stack__arena_array(&job->arena, texts->count + 1, sizeof *items);
    if (!faults || !items)
        return NULL;
    *faults = (fault_list){.items = items, .count = texts->count};
    int64_t taken[STACK__COUNT(route_names)] = {0};
    for (size_t i = 0; i < texts->count; i++) {
        if (!parse_fault(job, &items[i], texts->items[i], taken)) {
            job_explain(job, "--fault number %zu", i + 1);
            return NULL;
        }
    }
    return faults;
}

fault_effect faults_next(fault_list *faults, const char *route)
{
    size_t index = find_route(route);
    int64_t request = ++faults->requests[index];
    for (size_t i = 0; i < faults->count; i++)
        if (faults->items[i].route == index && request <= faults->items[i].last_request)
            return faults->items[i].effect;
    return (fault_effect){0};
}
