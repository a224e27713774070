/* The rules of a .terraformignore, which are not quite those of a .gitignore. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_IGNORE_H
#define STACK_STACKCTL_COMMON_PACKAGE_IGNORE_H

#include "stackctl/common/strings.h"

#define STACK__IGNORE_FILE ".terraformignore"

/* A zeroed struct ignores nothing. */
typedef struct stack__ignore_rules {
    struct stack__ignore_rule *items;
    size_t count;
} stack__ignore_rules;

typedef enum stack__ignore_verdict {
    STACK__NOT_IGNORED,
    STACK__IGNORED,     /* Of a folder: and so is all that it holds. */
    STACK__KEPT_BY_NAME /* A file that a "!" rule names without a wildcard. */
} stack__ignore_verdict;

/* Reads the folder's file, if it has one. Fails for a rule that cannot be followed. */
bool stack__ignore_read(stack__job *job, stack__ignore_rules *rules, const char *folder);

/* `path` is relative to that folder, with slashes. */
stack__ignore_verdict stack__ignore_judge(stack__job *job, const stack__ignore_rules *rules,
                                          const char *path, bool is_folder);

#endif
