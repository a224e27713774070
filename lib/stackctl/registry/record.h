/* release.json: what the registry knows about one version of a provider. */
#ifndef STACK_STACKCTL_REGISTRY_RECORD_H
#define STACK_STACKCTL_REGISTRY_RECORD_H

#include "stackctl/common/document.h"

typedef struct record_package {
    const char *os, *arch, *file_name, *sha256, *h1;
} record_package;

typedef struct version_record {
    string_list protocols, mirror_hosts;
    record_package *packages;
    size_t package_count;
} version_record;

bool record_add_package(job_context *job, version_record *record, const record_package *package);
bool record_save(job_context *job, const char *path, const version_record *record);

/* Takes the reference to `document`, which is NULL if it could not be read. Hosts and file names
 * are checked, since they become paths. */
bool record_take(job_context *job, version_record *record, json_t *document, const char *origin);

/* Reads the one in a version's folder. */
bool record_read(job_context *job, version_record *record, const char *folder);

/* The network mirror's VERSION.json. `urls` has one entry for each package. */
json_t *record_mirror_listing(job_context *job, const version_record *record,
                              const string_list *urls);

#endif
