/* AWS's IAM resources, sorted into what each role, user, group or policy holds. */
#ifndef STACK_STACKCTL_CHANGES_ACCESS_AWS_H
#define STACK_STACKCTL_CHANGES_ACCESS_AWS_H

#include "stackctl/changes/access/resources.h"

typedef enum aws_part_kind {
    AWS_PART_SELF, /* The resource is the holder. */
    AWS_PART_GRANT,
    AWS_PART_TRUST,
    AWS_PART_UNKNOWN
} aws_part_kind;

typedef struct aws_holder {
    const char *key;   /* The same for all the parts of one holder. */
    const char *noun;  /* "role", "user", "group" or "policy". */
    const char *title; /* What to call it if it is no resource of this plan. */
} aws_holder;

typedef struct aws_part {
    aws_holder holder;
    aws_part_kind kind;
    const plan_resource *resource;
    size_t side, position;
    stack__source source;         /* Of a grant or a trust. */
    const char *attribute, *what; /* Of what is unknown. */
} aws_part;

typedef struct aws_parts {
    aws_part *items;
    size_t count;
} aws_parts;

/* Sorted by holder. */
aws_parts aws_read_parts(const plan_access *plan);

#endif
