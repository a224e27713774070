/* release.json: what the registry knows about one version of a provider. */
#ifndef STACK_TOOL_REGISTRY_RECORD_H
#define STACK_TOOL_REGISTRY_RECORD_H

#include "tool/common/job.h"

#include <jansson.h>

typedef struct stack__record_package {
    const char *os, *arch, *file_name, *sha256, *h1;
} stack__record_package;

typedef struct stack__record {
    stack__strings protocols, mirror_hosts;
    stack__record_package *packages;
    size_t package_count;
} stack__record;

bool stack__record_add_package(stack__job *job, stack__record *record,
                               const stack__record_package *package);
bool stack__record_save(stack__job *job, const char *path, const stack__record *record);

/* Hosts and file names are checked, since they become paths. */
bool stack__record_parse(stack__job *job, stack__record *record, stack__text text,
                         const char *origin);

/* The network mirror's VERSION.json. `urls` has one entry for each package. */
json_t *stack__record_mirror_listing(stack__job *job, const stack__record *record,
                                     const stack__strings *urls);

/* These two give NULL when memory runs out. The second takes both references. */
json_t *stack__json_strings(const stack__strings *list);
json_t *stack__json_push(json_t *array, json_t *item);

#endif
