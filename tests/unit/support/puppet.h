/* Given arguments, a test program acts as a child for its own tests, the same on every system.
 * The arguments are steps, which it takes in turn:
 *
 *   say TEXT, warn TEXT    prints TEXT on stdout, or on stderr
 *   out COUNT, err COUNT   prints so many bytes there
 *   flood                  prints without end
 *   echo                   copies stdin to stdout
 *   arguments ...          prints each of the remaining arguments in brackets
 *   variable NAME          prints its value, or "unset"
 *   inherited NUMBER       prints whether it has that descriptor or handle: "yes" or "no"
 *   directory              prints the working directory
 *   lock PATH              takes that file's lock, or exits with the errno value
 *   create PATH            creates an empty file
 *   close                  closes stdout and stderr
 *   sleep MILLISECONDS
 *   outlive MILLISECONDS   waits for the reader of stdout to go, or else exits with 1
 *   exit STATUS
 *   spawn COUNT ...        leaves the next COUNT arguments to a child of its own
 */
#ifndef TESTS_SUPPORT_PUPPET_H
#define TESTS_SUPPORT_PUPPET_H

/* This program's absolute path. */
extern const char *test_program;

#define PUPPET(...) ((const char *const[]){test_program, __VA_ARGS__, NULL})

/* `arguments` are main's. Returns the exit status. */
int puppet_act(char **arguments);

#endif
