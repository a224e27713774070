/* What changes from one config to another, and whether that grants access. */
#ifndef STACK_STACKCTL_DIFF_DIFF_H
#define STACK_STACKCTL_DIFF_DIFF_H

#include "stackctl/common/strings.h"
#include "stackctl/diff/side.h"

/* In the order in which they are shown. */
typedef enum stack__diff_section {
    STACK__DIFF_ACCESS,
    STACK__DIFF_INPUTS,
    STACK__DIFF_SECRETS,
    STACK__DIFF_RUNNER,
    STACK__DIFF_VERSIONS,
    STACK__DIFF_STACKS,
    STACK__DIFF_INSTALL,
    STACK__DIFF_SECTION_COUNT
} stack__diff_section;

/* On access, in the order in which they are shown. The first two count as new access. */
typedef enum stack__effect {
    STACK__UNRANKED,
    STACK__GAINED,
    STACK__LOST,
    STACK__NO_EFFECT,
    STACK__EFFECT_COUNT
} stack__effect;

/* A zeroed struct is a change to access that cannot be ranked. No text in it holds a secret. */
typedef struct stack__change {
    stack__diff_section section;
    stack__effect effect;
    const char *action; /* "added", "removed", "changed", "enabled" or "disabled". */
    const char *kind;   /* "permission", "statement" and so on. */
    const char *path;
    const char *role;          /* NULL if it is not about one. */
    stack__text before, after; /* `data` is NULL where there is no value to show. */
    const char *remark;        /* Our own words, or NULL. */
} stack__change;

typedef struct stack__diff {
    stack__change *changes; /* By section, then by effect. */
    size_t count;
    size_t gaps; /* The changes that stand for withheld text, which even equal sides have. */
    size_t effects[STACK__EFFECT_COUNT];
    stack__strings notes; /* Our own sentences, on what the changes leave out. */
} stack__diff;

/* `ignored_keys` names unknown keys, by their path or its last step. The result is the job's, and
 * outlasts the sides. */
bool stack__diff_compare(stack__job *job, stack__diff *diff, const stack__side *before,
                         const stack__side *after, stack__strings ignored_keys);

static inline bool stack__diff_grants_access(const stack__diff *diff)
{
    return diff->effects[STACK__GAINED] || diff->effects[STACK__UNRANKED];
}

#endif
