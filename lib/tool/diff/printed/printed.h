/* Turning the formats of `stackctl config` that are not JSON into JSON. A NUL follows the text.
 * Errors call it "it", and quote none of it. */
#ifndef STACK_TOOL_DIFF_PRINTED_PRINTED_H
#define STACK_TOOL_DIFF_PRINTED_PRINTED_H

#include "tool/common/job.h"

#include <stack/stack.h>

/* Whether some line can only be of --format pairs. */
bool stack__is_pairs(stack__text text);
bool stack__pairs_to_json(stack__job *job, stack__text *json, stack__text text);

/* Whether it starts with an assignment, as --format tfvars does. */
bool stack__is_hcl(stack__text text);
bool stack__hcl_to_json(stack__job *job, stack__text *json, stack__text text);

bool stack__is_mock(stack__text text);
bool stack__mock_to_json(stack__job *job, stack__text *json, stack__text text);

/* Passes white space and HCL's comments. */
const char *stack__hcl_skip(const char *at);

/* ---- The env and powershell formats ---- */

typedef struct stack__variable {
    const char *name;
    stack__text value;
    size_t line;
} stack__variable;

/* In the order of the text. */
typedef struct stack__variables {
    stack__variable *items;
    size_t count;
} stack__variables;

bool stack__is_shell(stack__text text);
/* Runs nothing, and takes only the quoting that we print. */
bool stack__shell_read(stack__job *job, stack__variables *variables, stack__text text);

/* A variable's name keeps neither the case nor the punctuation of a key. The key is spelled as in
 * `other`, which may be NULL, and else in lower case. There is at least one variable. */
bool stack__variables_to_json(stack__job *job, stack__text *json, bool *omits_secrets,
                              const stack__variables *variables, const stack_config *other);

#endif
