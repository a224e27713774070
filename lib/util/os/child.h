/* Runs one program to its end, without a shell. Safe on many threads at once. */
#ifndef STACK_UTIL_OS_CHILD_H
#define STACK_UTIL_OS_CHILD_H

#include "util/base/buffer.h"

#include <stdint.h>

enum {
    /* Between asking a program to stop and killing it. Windows has no way to ask. */
    STACK__CHILD_GRACE_MS = 5000,
    /* How long something that it left running may keep the pipes open after it has exited. */
    STACK__CHILD_LINGER_MS = 2000,
};

/* On Windows no argument of a batch file may hold one of these, and neither may foreign text that
 * goes to cmd.exe in any way. Foreign text may not hold a parenthesis either. */
#define STACK__CMD_SYNTAX "\"%!^&|<>\r\n"

typedef struct stack__child_request {
    const char *const *arguments; /* Ends with NULL. */
    /* Texts in the arguments that their author did not write. NULL, or ends with NULL. */
    const char *const *foreign;
    const char *const *environment; /* Ends with NULL; NULL for ours. Its PATH is searched. */
    const char *directory;          /* NULL for ours. */
    const char *input;              /* Its stdin, up to 4 KiB on Linux and 512 bytes anywhere. */
    /* It shares our terminal: Ctrl-C reaches it, and without `input` it has our stdin. Otherwise
     * it is stopped with all that it has started, and without `input` its stdin is empty. */
    bool attended;
    bool in_our_place; /* It keeps what we inherited. For stack__child_run_in_place alone. */
    int64_t timeout_ms;
    int cancel_fd;       /* Stops the program when it becomes readable; -1 for none. */
    size_t stdout_limit; /* More stops the program. With 0, stdout is thrown away. */
    size_t stderr_kept;  /* At least this much of the end of stderr is kept. */
} stack__child_request;

typedef enum stack__child_end {
    STACK__CHILD_NOT_STARTED, /* `code` is an errno value. */
    STACK__CHILD_UNSAFE,      /* Not started, since cmd.exe could take an argument for a command. */
    STACK__CHILD_EXITED,      /* `code` is the exit status. */
    STACK__CHILD_SIGNALLED,   /* `code` is the signal. */
    STACK__CHILD_LOST,        /* It could not be followed any longer; `code` is an errno value. */
    STACK__CHILD_TIMED_OUT,
    STACK__CHILD_CANCELLED,
    STACK__CHILD_FLOODED, /* It passed stdout_limit. */
} stack__child_end;

typedef struct stack__child_result {
    stack__child_end end;
    int code;
    /* Why a file that is there was not started, and what to do. "" if `code` says it all. */
    char reason[256];
    stack__buffer out, err; /* The caller frees both, whatever the end. */
} stack__child_result;

/* The program is gone when this returns. */
void stack__child_run(stack__child_result *result, const stack__child_request *request);

/* Runs a program as if it had been started instead of us, for as long as it takes. It has our
 * terminal, streams and inherited descriptors, and each signal that asks us to end reaches it once
 * and leaves us running. On Windows it is ended if we are. It is cancelled only if such a signal
 * came first. For a program, which owns its process and has called stack__signals_prepare_program.
 * `result` holds no output. */
void stack__child_run_in_place(stack__child_result *result, const char *const *arguments,
                               const char *const *environment);

const char *stack__signal_name(int number);

#endif
