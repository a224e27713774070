/* Reports and reported inputs, in one SQLite file. docs/control-plane.md has the format.
 * Threads may share a store. */
#ifndef STACK_STACKCTL_COMMON_DATABASE_STORE_H
#define STACK_STACKCTL_COMMON_DATABASE_STORE_H

#include "stackctl/common/strings.h"
#include "util/base/json.h"

typedef struct stack__store stack__store;

typedef struct stack__stored_report {
    int64_t id;              /* The store sets this */
    const char *received_at; /* and this. */
    const char *install_id;
    int generation;
    const char *request_type;
    const char *user_agent;
    const char *body;
    size_t body_length;
    const char *error; /* Why the hosted control plane would fail after taking it; or NULL. */
} stack__stored_report;

/* A file that is not ours, or is from a later release, is refused and left as it is. */
stack__store *stack__store_open(stack__job *job, const char *path, bool create);
void stack__store_close(stack__store *store);

/* Records the report and merges `inputs`, an object of strings or an absent value: both or
 * neither. They are on disk when it returns. `in_file` is the inputs that the config's file has. */
bool stack__store_add(stack__job *job, stack__store *store, const stack__stored_report *report,
                      stack__json inputs, stack__json in_file);

/* Appends the last reported value of each input of `in_file`, or else the file's, as a JSON object.
 * An input that has been edited in the file since it was reported has the file's value. */
bool stack__store_write_inputs(stack__job *job, stack__store *store, stack__buffer *out,
                               const char *install_id, stack__json in_file);

/* A member that is NULL or 0 lets every report through. */
typedef struct stack__report_filter {
    const char *install_id, *request_type;
    int64_t id;
} stack__report_filter;

/* The first such report with an id above `after`. Its id is 0 if there is none. No lock outlasts
 * the call, so a slow reader never holds up the server. */
bool stack__store_next(stack__job *job, stack__store *store, stack__stored_report *report,
                       int64_t after, const stack__report_filter *filter);
/* Sets `after` so that stack__store_next goes on to the last `count` such reports. */
bool stack__store_skip_to_last(stack__job *job, stack__store *store, int64_t *after, int64_t count,
                               const stack__report_filter *filter);

#endif
