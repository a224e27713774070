/* Running out of file descriptors. */
#ifndef STACK_UTIL_OS_DESCRIPTORS_H
#define STACK_UTIL_OS_DESCRIPTORS_H

#include <stdbool.h>

/* Whether an errno value says that the process or the system has none left. */
bool stack__descriptors_exhausted(int problem);

/* Returns 0 if `count` more can be open at once, and otherwise such a value. */
int stack__descriptors_check(int count);

/* Sentences that give the cause and the next step. */
extern const char stack__descriptors_advice[];

#endif
