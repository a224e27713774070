/* Runs one program to its end, in a process group of its own. Safe on many threads at once. */
#ifndef SCRIPT_PROCESS_H
#define SCRIPT_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Between SIGTERM and SIGKILL. */
    PROCESS_GRACE_MS = 5000,
    /* How long a background child may keep the pipes open after the program has exited. */
    PROCESS_LINGER_MS = 2000,
};

struct process_request {
    const char *const *arguments;   /* Ends with NULL. */
    const char *const *environment; /* Ends with NULL. Its PATH is searched for the program. */
    const char *directory;
    int64_t timeout_ms;
    int cancel_fd;       /* Stops the program when it becomes readable; -1 for none. */
    size_t stdout_limit; /* More stops the program. With 0, stdout is thrown away. */
    size_t stderr_kept;  /* At least this much of the end of stderr is kept. Not 0. */
};

enum process_end {
    PROCESS_NOT_STARTED, /* `code` is an errno value. */
    PROCESS_EXITED,      /* `code` is the exit status. */
    PROCESS_SIGNALLED,   /* `code` is the signal. */
    PROCESS_LOST,        /* It could not be watched any longer; `code` is an errno value. */
    PROCESS_TIMED_OUT,
    PROCESS_CANCELLED,
    PROCESS_FLOODED, /* It passed stdout_limit. */
};

struct process_output {
    char *bytes;
    size_t length;
};

struct process_result {
    enum process_end end;
    int code;
    struct process_output out, err;
};

/* The program has been reaped when this returns. Always release the result. */
void process_run(struct process_result *result, const struct process_request *request);
void process_release(struct process_result *result);

#endif
