/* Makes one allocation fail, in a test that is linked with --wrap=malloc,--wrap=calloc. */
#ifndef TESTS_PLUGIN_FAILING_H
#define TESTS_PLUGIN_FAILING_H

/* The one that finds this at 0 fails. It is negative once that has happened. */
extern long allocations_left;

#endif
