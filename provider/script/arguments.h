/* A command's list, and the placeholders in it. */
#ifndef SCRIPT_ARGUMENTS_H
#define SCRIPT_ARGUMENTS_H

#include <stack/plugin.h>

enum {
    PLACEHOLDER_ROOM = 4 /* For one command, with the empty one that ends them. */
};

/* Arrays of placeholders end with {0}. */
struct placeholder {
    const char *mark;      /* "##ID##" */
    const char *attribute; /* The string that takes its place. */
};

/* Checks as much of the list as is known. */
void arguments_validate(stack_tf_call *call, const stack_tf_value *list);

/* The argument vector, with the attributes of `values` in place of the placeholders; NULL once
 * the call has failed. */
const char *const *arguments_expand(stack_tf_call *call, const stack_tf_value *list,
                                    const struct placeholder *placeholders,
                                    const stack_tf_value *values);

/* What the placeholders that `list` uses stand for, then NULL; NULL once the call has failed. */
const char *const *arguments_foreign(stack_tf_call *call, const stack_tf_value *list,
                                     const struct placeholder *placeholders,
                                     const stack_tf_value *values);

#endif
