/* The rules of a .terraformignore, which are not quite those of a .gitignore. */
#ifndef STACK_STACKCTL_COMMON_PACKAGE_IGNORE_H
#define STACK_STACKCTL_COMMON_PACKAGE_IGNORE_H

#include "stackctl/common/strings.h"

#define IGNORE_FILE ".terraformignore"

/* A zeroed struct ignores nothing. */
typedef struct ignore_rules {
    struct ignore_rule *items;
    size_t count;
} ignore_rules;

typedef enum ignore_verdict {
    IGNORE_NO_MATCH,
    IGNORE_LEAVE_OUT, /* Of a folder: and so is all that it holds. */
    IGNORE_KEEP       /* A file that a "!" rule names without a wildcard. */
} ignore_verdict;

/* Reads the folder's file, if it has one. Fails for a rule that cannot be followed. */
bool ignore_read(job_context *job, ignore_rules *rules, const char *folder);

/* `path` is relative to that folder, with slashes. */
ignore_verdict ignore_judge(job_context *job, const ignore_rules *rules, const char *path,
                            bool is_folder);

#endif
