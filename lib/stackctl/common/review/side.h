/* One of the two configs of a review: from its own JSON, a state, a plan or a control plane. */
#ifndef STACK_STACKCTL_COMMON_REVIEW_SIDE_H
#define STACK_STACKCTL_COMMON_REVIEW_SIDE_H

#include "stackctl/common/remote.h"
#include "util/base/json.h"

/* The places in a pair of sides, or of their values. */
enum {
    OLD,
    NEW
};

/* A zeroed struct is empty. Close it whatever the result of reading it. */
typedef struct review_side {
    const char *origin; /* What an error calls it. */
    stack_config *config;

    /* The rest is for a state, or for the one that a plan starts from. */
    stack__json state; /* Until one of its configs is chosen. */
    bool is_from_terraform;
    bool omits_secrets;  /* It lacks even the keys of its sensitive values. */
    bool is_not_applied; /* The state's last report was for another stack version. */
} review_side;

/* Reads a file, or standard_input, into `sides[which]`. A state has no `config` until state_choose.
 * The second takes text that lasts as long as the job, with a NUL after it. */
bool side_read_file(job_context *job, review_side sides[2], size_t which, const char *path);
bool side_read(job_context *job, review_side sides[2], size_t which, stack__text text,
               const char *origin);
bool side_fetch(job_context *job, review_side *side, remote *plane);

/* The old side may be empty, and `options` NULL. The caller frees the result, which is NULL after
 * an error. */
stack_review *sides_review(job_context *job, const review_side sides[2],
                           const stack_review_options *options);

void side_close(review_side *side);

#endif
