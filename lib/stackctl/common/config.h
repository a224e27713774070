/* What the commands that read a config share. */
#ifndef STACK_STACKCTL_COMMON_CONFIG_H
#define STACK_STACKCTL_COMMON_CONFIG_H

#include "stackctl/common/job.h"
#include "util/base/json.h"

#include <stack/stack.h>

/* The caller frees the result, which is NULL after an error. */
stack_config *config_parse(job_context *job, stack__text json);

/* For text in the tfvars, pairs, env or powershell format, which nothing reads back: where the
 * value of a top-level field starts, or NULL if no line sets it. */
const char *config_find_assignment(const char *text, const char *field);

/* The field of an object's member with this key, or of a collection's elements; NULL if unknown. */
const stack_field *config_child_field(const stack_field *parent, stack__json key);

struct stack__redactor;
/* Readies an empty redactor. `config` is what `json` gave, or NULL if it did not parse. */
void config_gather_secrets(struct stack__redactor *secrets, const stack_config *config,
                           stack__text json);
/* Frees a redactor, and fails the job if it may have missed a secret. */
bool config_finish_redacting(job_context *job, struct stack__redactor *secrets);

/* "" for NULL and for what is not a string. */
static inline stack__text config_value_text(const stack_value *value)
{
    stack__text text;
    text.data = stack_value_string(value, &text.length);
    return text.data ? text : (stack__text){"", 0};
}

#endif
