/* One of the two configs of a comparison, from whichever form it was saved in. */
#ifndef STACK_TOOL_DIFF_SIDE_H
#define STACK_TOOL_DIFF_SIDE_H

#include "base/json.h"
#include "tool/common/job.h"
#include "tool/diff/printed/printed.h"

#include <stack/stack.h>

/* A zeroed struct is empty. Close it whatever the result of reading it. */
typedef struct stack__side {
    const char *origin; /* What an error calls it. */
    stack_config *config;
    stack__text json;           /* What `config` was parsed from. */
    bool omits_secrets;         /* It lacks even the keys of its sensitive values. */
    stack__variables variables; /* If it is in the env or powershell format. */

    /* The rest is for a state. */
    stack__json state;   /* Until one of its configs is chosen. */
    bool is_not_applied; /* The state's last report was for another stack version. */
} stack__side;

/* Reads a file, or stack__standard_input. A state has no `config` until stack__state_choose. The
 * second takes text that lasts as long as the job, with a NUL after it. */
bool stack__side_read_file(stack__job *job, stack__side *side, const char *path);
bool stack__side_read(stack__job *job, stack__side *side, stack__text text, const char *origin);

/* Once both have a config, spells the keys in a side of variables as the other side does. */
bool stack__sides_match_keys(stack__job *job, stack__side sides[2]);

/* Takes JSON that stack_config_parse reads. */
bool stack__side_parse(stack__job *job, stack__side *side, stack__text json);

void stack__side_close(stack__side *side);

#endif
