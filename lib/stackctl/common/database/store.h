/* Reports and reported inputs, in one SQLite file. docs/reference/formats.md has the format.
 * Threads may share a store. */
#ifndef STACK_STACKCTL_COMMON_DATABASE_STORE_H
#define STACK_STACKCTL_COMMON_DATABASE_STORE_H

#include "stackctl/common/strings.h"
#include "util/base/json.h"

typedef struct report_store report_store;

typedef struct stored_report {
    int64_t id;              /* The store sets this */
    const char *received_at; /* and this. */
    const char *install_id;
    int generation;
    const char *request_type;
    const char *user_agent;
    const char *body;
    size_t body_length;
    const char *error; /* Why the hosted control plane would fail after taking it; or NULL. */
} stored_report;

/* A file that is not ours, or is from a later release, is refused and left as it is. */
report_store *store_open(job_context *job, const char *path, bool create);
void store_close(report_store *store);

/* Records the report and merges `inputs`, an object of strings or an absent value: both or
 * neither. They are on disk when it returns. `in_file` is the inputs that the config's file has. */
bool store_add(job_context *job, report_store *store, const stored_report *report,
               stack__json inputs, stack__json in_file);

/* Appends the last reported value of each input of `in_file`, or else the file's, as a JSON object.
 * An input that has been edited in the file since it was reported has the file's value. */
bool store_write_inputs(job_context *job, report_store *store, stack__buffer *out,
                        const char *install_id, stack__json in_file);

/* A member that is NULL or 0 lets every report through. */
typedef struct report_filter {
    const char *install_id, *request_type;
    int64_t id;
} report_filter;

/* The first such report with an id above `after`. Its id is 0 if there is none. No lock outlasts
 * the call, so a slow reader never holds up the server. */
bool store_next(job_context *job, report_store *store, stored_report *report, int64_t after,
                const report_filter *filter);
/* Sets `after` so that store_next goes on to the last `count` such reports. */
bool store_skip_to_last(job_context *job, report_store *store, int64_t *after, int64_t count,
                        const report_filter *filter);

#endif
