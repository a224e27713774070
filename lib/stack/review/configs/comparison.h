/* What the parts of a comparison of configs share. */
#ifndef STACK_REVIEW_CONFIGS_COMPARISON_H
#define STACK_REVIEW_CONFIGS_COMPARISON_H

#include "stack/config/config.h"
#include "stack/review/configs/configs.h"
#include "stack/review/grants/grants.h"

typedef struct stack__comparison {
    stack__reviewer *reviewer;
    stack__review_side sides[2];
    bool is_fixture[2];
    stack__texts fed_inputs; /* Those that feed a template of the new side; sorted. */
    stack__redactor secrets; /* Of both sides; it has no placeholder until it is needed. */
    size_t uncompared;       /* Sensitive values that only one side holds. */
} stack__comparison;

/* A field's value on each side. A value is NULL where its parent is absent. */
typedef struct stack__field_pair {
    const stack_field *field;
    const stack_value *values[2];
} stack__field_pair;

/* ---- values.c ---- */

/* "" for NULL and for what is not a string. */
stack__text stack__value_text(const stack_value *value);
/* 0 only for two that are exactly the same. */
int stack__value_order(const stack_value *a, const stack_value *b);
/* As the control plane leaves it out. */
bool stack__value_is_empty(const stack_value *value);
/* Every string in a list, or in a map of lists, sorted. */
stack__texts stack__value_strings(stack__arena *arena, const stack_value *value);

/* Finds the next member of an object that differs. Start with `*index` at 0. */
bool stack__next_member(stack__field_pair *member, size_t *index, const stack__field_pair *object);

/* Steps through two maps together. Start with a zeroed struct. */
typedef struct stack__map_walk {
    size_t next[2];
    stack__text key;
    const stack_value *values[2]; /* NULL on the side that lacks the key. */
} stack__map_walk;
bool stack__map_walk_next(stack__map_walk *entries, const stack_value *const maps[2]);

/* Adds a key to the path in hand, and returns the length to go back to. */
size_t stack__path_enter(stack__comparison *self, stack__text key);
void stack__path_leave(stack__comparison *self, size_t length);

/* ---- field_rules.c ---- */

#define STACK__PRINCIPALS "nuon_support_iam_role_arns"

/* `names` has spaces between them. */
bool stack__field_is_named(const stack_field *field, const char *names);
bool stack__field_is_cloud(const stack_field *field);
/* Whether a cloud's field is compared by clouds.c, and not as a setting. */
bool stack__field_grants(const stack_field *field);
/* Whether a field of a role, without its prefix, is one that is compared here. */
bool stack__is_role_field(const char *name);
/* The operation whose role has a field of this name in a cloud's section, or NULL. */
const char *stack__operation_of(const char *name);

/* How to report a field that is compared as plain data. */
typedef struct stack__setting {
    stack__section section;
    const char *kind;
    const char *stake; /* Why a change counts as new access; NULL if it does not. */
    bool is_url;       /* A ceiling limits it. */
    bool is_hidden;    /* Its text is not shown. */
    bool is_excused;   /* It has been reviewed. */
} stack__setting;

/* For a field at the top of a config or of a cloud. One with no rule cannot be ranked. */
stack__setting stack__setting_for(const stack_field *field);

/* ---- settings.c ---- */

void stack__compare_setting(stack__comparison *self, const stack__field_pair *pair);

/* ---- clouds.c ---- */

void stack__compare_cloud(stack__comparison *self, const stack__field_pair *cloud);

/* ---- defaults.c ---- */

void stack__compare_defaults(stack__comparison *self, const stack__field_pair *cloud);
/* Adds notes, if a role gains anything in the rows from `first_row` on. */
void stack__note_aws_defaults(stack__comparison *self, const stack__field_pair *cloud,
                              size_t first_row);

/* ---- role_fields.c ---- */

/* One role on each side. An operation's fields lie in its cloud, behind a prefix. */
typedef struct stack__role_fields {
    const char *cloud, *prefix;
    const stack_value *parents[2];
} stack__role_fields;

void stack__compare_role_fields(stack__comparison *self, const stack__role_fields *role);

/* ---- withheld.c ---- */

bool stack__config_is_fixture(const stack_config *config);
/* A stack__review_secrets for a comparison. */
void stack__comparison_add_secrets(stack__redactor *secrets, void *comparison);
/* Whether two strings differ only because a side does not hold a secret. One may be NULL. With
 * `needs_gap`, only where stack__record_gaps tells of it, or it is harmless. */
bool stack__differ_by_secret(stack__comparison *self, const stack_value *const values[2],
                             bool needs_gap);
/* Adds a row for each field that carries access and has a secret taken out of it. */
void stack__record_gaps(stack__comparison *self);

#endif
