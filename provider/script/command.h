/* Runs one of a resource's commands, and reports its failure. */
#ifndef SCRIPT_COMMAND_H
#define SCRIPT_COMMAND_H

#include "arguments.h"
#include "output.h"

struct command {
    const char *name; /* The attribute that holds it. */
    struct placeholder placeholders[PLACEHOLDER_ROOM];
    bool has_output;
    const char *if_not_started; /* Advice to end an error with, or NULL. */
    const char *if_failed;
};

/* A command that has succeeded. It lasts as long as the call. */
struct run {
    const struct command *command;
    const stack_tf_value *list;
    stack__text output;
    const char *stderr_note; /* A paragraph to end a diagnostic with; "" if stderr was blank. */
};

/* Takes the list, `working_dir` and `timeout` from `self`, and what the placeholders stand for
 * from `values`. False once the call has failed. */
bool command_run(struct run *run, stack_tf_call *call, const struct command *command,
                 const stack_tf_value *self, const stack_tf_value *values);

/* Moves the contents into the call's memory, and frees the buffer. Empty once the call has failed.
 */
stack__text command_keep(stack_tf_call *call, stack__buffer *buffer);

/* Fails the call. `problem` goes on from "The read command (sh) ", and ends in a full stop. */
void command_reject_output(stack_tf_call *call, const struct run *run, const char *problem);

#endif
