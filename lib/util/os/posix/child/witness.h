/* The system does not say whether a signal was sent to us alone or to our whole process group. So
 * an idle shell stands in the group as a witness, and tells of each signal that comes to it. A copy
 * of this process would not do, since `pkill stackctl` would reach it too. */
#ifndef STACK_UTIL_OS_POSIX_CHILD_WITNESS_H
#define STACK_UTIL_OS_POSIX_CHILD_WITNESS_H

#include "util/os/common/native.h"

enum {
    STACK__WITNESSED_SIGNALS = 6
};

extern const int stack__witnessed_signals[STACK__WITNESSED_SIGNALS];

typedef struct stack__witness {
    stack__native_process spawned;
    int input, output; /* Both are -1 if there is no witness. Listen when `output` is readable. */
    unsigned unanswered;
    int64_t saw_ms[STACK__WITNESSED_SIGNALS]; /* When it last told of each; INT64_MIN for never. */
} stack__witness;

/* None of the signals may be ignored at this moment, and SIGPIPE must not end the process. */
void stack__witness_start(stack__witness *witness);
void stack__witness_stop(stack__witness *witness);

/* Takes in what it has told so far. */
void stack__witness_listen(stack__witness *witness);
/* Waits, for up to two seconds, until it has told of every signal that has come to it. */
void stack__witness_ask(stack__witness *witness);

#endif
