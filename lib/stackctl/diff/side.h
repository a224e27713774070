/* One of the two configs of a comparison, from its own JSON or from a state. */
#ifndef STACK_STACKCTL_DIFF_SIDE_H
#define STACK_STACKCTL_DIFF_SIDE_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

#include <stack/stack.h>

#include <stack/stack.h>

/* The places in a pair of sides, or of their values. */
enum {
    OLD,
    NEW
};

/* A zeroed struct is empty. Close it whatever the result of reading it. */
typedef struct diff_side {
    const char *origin; /* What an error calls it. */
    stack_config *config;
    stack__text json;   /* What `config` was parsed from. */
    bool omits_secrets; /* It lacks even the keys of its sensitive values. */

    /* The rest is for a state. */
    stack__json state;   /* Until one of its configs is chosen. */
    bool is_not_applied; /* The state's last report was for another stack version. */
} diff_side;

/* Reads a file, or standard_input. A state has no `config` until state_choose. The
 * second takes text that lasts as long as the job, with a NUL after it. */
bool side_read_file(job_context *job, diff_side *side, const char *path);
bool side_read(job_context *job, diff_side *side, stack__text text, const char *origin);

/* Takes JSON that stack_config_parse reads. */
bool side_parse(job_context *job, diff_side *side, stack__text json);

void side_close(diff_side *side);

#endif
