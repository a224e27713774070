/* A provider for an API that behaves as real ones do: it spells values in its own way, leaves some
 * out of its replies, and takes its time. Its objects are the files ID.json. */
#ifndef REAL_APIS_H
#define REAL_APIS_H

#include <stack/plugin.h>

/* A line in journal.log. */
void journal(const char *what, const char *about);

/* Fills `self` from what the API makes of it. The second also stores that. */
void echo(stack_tf_call *call, stack_tf_value *self);
void save_object(stack_tf_call *call, stack_tf_value *self);
void read_object(stack_tf_call *call, stack_tf_value *self);
void destroy_object(stack_tf_call *call, stack_tf_value *self);

extern const stack_tf_resource spelt_resource, named_resource, local_resource, fixed_resource,
    slow_resource;
extern const stack_tf_data_source spelt_data_source, slow_data_source, pieces_data_source;

#endif
