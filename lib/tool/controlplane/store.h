/* Reports and reported inputs, in one SQLite file. docs/control-plane.md has the format.
 * Threads may share a store. */
#ifndef STACK_TOOL_CONTROLPLANE_STORE_H
#define STACK_TOOL_CONTROLPLANE_STORE_H

#include "base/json.h"
#include "tool/common/job.h"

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
} stack__stored_report;

/* A file that is not ours, or is from a later release, is refused and left as it is. */
stack__store *stack__store_open(stack__job *job, const char *path, bool create);
void stack__store_close(stack__store *store);

/* Records the report and merges `inputs`, an object of strings or an absent value: both or
 * neither. They are on disk when it returns. */
bool stack__store_add(stack__job *job, stack__store *store, const stack__stored_report *report,
                      stack__json inputs);

/* Appends the last reported value of each input in `defaults`, or the default, as a JSON object. */
bool stack__store_write_inputs(stack__job *job, stack__store *store, stack__buffer *out,
                               const char *install_id, stack__json defaults);

/* The first report with an id above `after`, of one install or, for NULL, any. Its id is 0 if there
 * is none. No lock outlasts the call, so a slow reader never holds up the server. */
bool stack__store_next(stack__job *job, stack__store *store, stack__stored_report *report,
                       int64_t after, const char *install_id);

#endif
