/* Text handling that ignores the host program's locale. */
#ifndef STACK_SETTING_H
#define STACK_SETTING_H

#include "stack/fault.h"

enum {
    /* The most that a setting or a token file may take. */
    STACK__MAX_SETTING = 64 * 1024
};

/* Narrows `text` to what lies between a byte-order mark or white space and white space. */
const char *stack__trim(const char *text, size_t *length);
bool stack__is_blank(const char *text);

bool stack__has_control(const char *text);
bool stack__ends_with(const char *text, const char *suffix);
char stack__lower(char c);
bool stack__equal_nocase(const char *a, const char *b, size_t length);

/* Stores a trimmed copy of `value`, or NULL if it is blank, and wipes the old one. `first_fault`
 * is written only if it holds no failure yet. */
void stack__set_text(char **setting, const char *name, const char *value,
                     stack__fault *first_fault);

/* Copies `fault` unless `first_fault` already holds a failure. */
void stack__remember(stack__fault *first_fault, const stack__fault *fault);

#endif
