/* What each system's crash.c shares with its signals.c. */
#ifndef STACK_UTIL_OS_COMMON_CRASH_H
#define STACK_UTIL_OS_COMMON_CRASH_H

#include "util/os/crash.h"
#include "util/os/signals.h"

enum {
    /* Between the line and the end. A busy Terraform that sees the end first never shows the line.
     */
    STACK__CRASH_PAUSE_MS = 250
};

typedef struct stack__crash_line {
    char text[1024];
    size_t length;
} stack__crash_line;

/* Labels count from here on. */
void stack__crash_prepare(void);

/* A signal handler may call these two: they neither allocate nor lock. */
const char *const *stack__crash_current_label(void);
/* "NOTICE with CAUSE in LABEL. ADVICE" and a line end, cut to fit. */
void stack__crash_describe(stack__crash_line *line, const stack__signal_plan *plan,
                           const char *cause);

#endif
