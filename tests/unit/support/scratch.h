/* A fixture: a new working directory for each test, with a space and an accent in its name. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include "unit.h"

/* The one case of a new suite, with that fixture. */
TCase *case_in_scratch(Suite *suite);

/* Creates or replaces a file. */
void write_file(const char *path, const char *content);
void assert_file_holds(const char *path, const char *content);

#endif
