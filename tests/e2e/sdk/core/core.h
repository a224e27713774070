/* terraform-provider-core uses every feature of the SDK, a topic in each file. */
#ifndef CORE_H
#define CORE_H

#include <stack/plugin.h>

#define OPTIONAL_COMPUTED (STACK_TF_OPTIONAL | STACK_TF_COMPUTED)
#define COMPUTED_KEEP (STACK_TF_COMPUTED | STACK_TF_KEEP)

extern const stack_tf_resource types_resource, nested_resource, tagged_resource, layered_resource,
    planned_resource, fixed_resource, checked_resource, retired_resource, file_resource,
    pair_resource, faulty_resource, slow_resource, mistake_resource, versioned_resource,
    reshaped_resource;
extern const stack_tf_data_source echo_source, numbers_source, context_source, checked_source,
    mistake_source;
extern const stack_tf_ephemeral lease_ephemeral;
extern const stack_tf_function join_function, divide_function, same_function, rebuild_function,
    split_function, forgetful_function;

/* Appends a line to journal.log, where the tests see what the handlers saw. */
void journal(const char *format, ...) STACK_TF_PRINTF(1, 2);

/* Whether a string attribute is set to `text`. */
bool is(const stack_tf_value *value, const char *name, const char *text);

/* Sets each unknown string to "NAME@RUN": the nearest `name` attribute, and $CORE_RUN. A test
 * can thus tell which object a computed value was made for, and when. */
void stamp_unknowns(stack_tf_call *call, stack_tf_value *self);

/* Copies a known value piece by piece, through the typed readers and writers. */
void rebuild(stack_tf_value *target, const stack_tf_value *source);

#endif
