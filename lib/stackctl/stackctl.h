/* The two programs that this folder holds. Each returns the exit status. */
#ifndef STACK_STACKCTL_STACKCTL_H
#define STACK_STACKCTL_STACKCTL_H

int stackctl_main(int argc, char **argv);
int credentials_main(int argc, char **argv);

#endif
