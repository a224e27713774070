/* What changes from one config to another, and whether that grants access. */
#ifndef STACK_STACKCTL_DIFF_DIFF_H
#define STACK_STACKCTL_DIFF_DIFF_H

#include "stackctl/common/strings.h"
#include "stackctl/diff/side.h"

/* In the order in which they are shown. */
typedef enum diff_section {
    DIFF_ACCESS,
    DIFF_INPUTS,
    DIFF_SECRETS,
    DIFF_RUNNER,
    DIFF_VERSIONS,
    DIFF_STACKS,
    DIFF_INSTALL,
    DIFF_SECTION_COUNT
} diff_section;

/* On access, in the order in which they are shown. The first two count as new access. */
typedef enum access_effect {
    ACCESS_UNRANKED,
    ACCESS_GAINED,
    ACCESS_LOST,
    ACCESS_UNCHANGED,
    ACCESS_EFFECT_COUNT
} access_effect;

/* A zeroed struct is a change to access that cannot be ranked. No text in it holds a secret. */
typedef struct diff_change {
    diff_section section;
    access_effect effect;
    const char *action; /* "added", "removed", "changed", "enabled" or "disabled". */
    const char *kind;   /* "permission", "statement" and so on. */
    const char *path;
    const char *role;          /* NULL if it is not about one. */
    stack__text before, after; /* `data` is NULL where there is no value to show. */
    const char *remark;        /* Our own words, or NULL. */
} diff_change;

typedef struct config_diff {
    diff_change *changes; /* By section, then by effect. */
    size_t count;
    size_t gaps; /* The changes that stand for withheld text, which even equal sides have. */
    size_t effects[ACCESS_EFFECT_COUNT];
    string_list notes; /* Our own sentences, on what the changes leave out. */
} config_diff;

/* `ignored_keys` names unknown keys, by their path or its last step. The result is the job's, and
 * outlasts the sides. */
bool diff_compare(job_context *job, config_diff *diff, const diff_side *before,
                  const diff_side *after, string_list ignored_keys);

static inline bool diff_grants_access(const config_diff *diff)
{
    return diff->effects[ACCESS_GAINED] || diff->effects[ACCESS_UNRANKED];
}

#endif
