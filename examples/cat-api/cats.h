#ifndef CATS_H
#define CATS_H

#include <stack/plugin.h>

extern const stack_tf_resource cat_resource;
extern const stack_tf_list cat_list;

/* Calls /cats, or /cats/ID, and returns the reply's JSON. `id` and `body` may be NULL.
 * Returns NULL after adding an error, or without one if the API says that the cat is gone. */
const char *cats_request(stack_tf_call *call, const char *method, const char *id, const char *body);

#endif
