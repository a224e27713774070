/* What the process was started with, and where its system keeps things. */
#ifndef STACK_UTIL_OS_ENVIRONMENT_H
#define STACK_UTIL_OS_ENVIRONMENT_H

#include "util/base/buffer.h"

/* What the name of a program's file ends in: ".exe" or nothing. */
extern const char stack__program_suffix[];

/* NULL if the variable is unset or blank. */
const char *stack__env_get(const char *name);
/* Every NAME=value, then NULL. The list itself is NULL when memory runs out. */
const char *const *stack__env_all(void);
/* Hides a variable from this process and its libraries, but leaves it in stack__env_all, for child
 * programs. Call it once, before any thread starts. If memory runs out, they lose it too. */
void stack__env_withhold(const char *name);
/* The most bytes that a child can be given in one argument or one NAME=value. */
size_t stack__env_string_limit(void);
/* Whether names that differ in the case of their letters mean one variable. */
extern const bool stack__env_ignores_case;

long stack__process_id(void);

/* The variable that names the user's folder. */
extern const char stack__env_home_variable[];
const char *stack__env_temporary_folder(void);
/* Appends the folder for the user's settings. False if that needs a home, and there is none. */
bool stack__env_settings_folder(stack__buffer *path);

/* What stands between the folders of a list such as PATH, as a string. */
extern const char stack__env_list_separator[];

/* Where the system's trusted certificates may be: a folder or NULL, and files in order up to a
 * NULL. A store (certificates.h) takes their place. */
extern const char *const stack__system_certificate_folder;
extern const char *const stack__system_certificate_files[];
/* Sentences, each after a space, on what this system's browsers trust and we may not. */
extern const char stack__system_certificate_advice[];

#endif
