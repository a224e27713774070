/* What a failure's number means. */
#ifndef STACK_UTIL_OS_PROBLEM_H
#define STACK_UTIL_OS_PROBLEM_H

/* Takes what errno held, or what a function of this folder returned. Unlike strerror, it knows
 * Windows's own reasons. */
const char *stack__problem_text(int problem);

#endif
