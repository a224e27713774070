#ifndef STACK_UTIL_OS_WIN32_PROGRAM_H
#define STACK_UTIL_OS_WIN32_PROGRAM_H

/* Gives the console its code page back. An ordinary exit does this by itself. */
void stack__program_restore_console(void);

#endif
