/* What the process was started with, and where its system keeps things. */
#ifndef STACK_OS_ENVIRONMENT_H
#define STACK_OS_ENVIRONMENT_H

#include "base/buffer.h"

/* NULL if the variable is unset or blank. */
const char *stack__env(const char *name);
/* Every NAME=value, then NULL. */
const char *const *stack__env_all(void);
/* The most bytes that a child can be given in one argument or one NAME=value. */
size_t stack__env_string_limit(void);

long stack__process_id(void);

/* The variable that names the user's folder. */
extern const char stack__home_variable[];
const char *stack__temporary_folder(void);
/* Appends the folder for the user's settings. False if that needs a home, and there is none. */
bool stack__settings_folder(stack__buffer *path);

/* What stands between the folders of a list such as PATH, as a string. */
extern const char stack__list_separator[];

/* Where the system's trusted certificates may be: a folder, and files in order, up to a NULL. */
extern const char stack__system_certificate_folder[];
extern const char *const stack__system_certificate_files[];

/* Run `work` with this thread in the "C" locale, or in one whose text is UTF-8. */
void stack__in_plain_locale(void (*work)(void *context), void *context);
void stack__in_utf8_locale(void (*work)(void *context), void *context);

#endif
