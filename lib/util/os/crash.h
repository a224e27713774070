/* The line that a crash prints. stack__signals_catch turns it on. */
#ifndef STACK_UTIL_OS_CRASH_H
#define STACK_UTIL_OS_CRASH_H

/* Says what this thread is doing, in pieces of text that end with NULL and last until the next
 * label. NULL is no label. Returns the label before. From its first label on, a thread has room to
 * report that its stack has overflowed. */
const char *const *stack__crash_label(const char *const *label);

#endif
