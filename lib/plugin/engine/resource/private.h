/* Private data in a replacement.
 *
 * Terraform hands the private data of the plan to create to both halves of a replacement: the
 * destroy and the create. So that plan carries the old object's data and the new one's together. */
#ifndef STACK_PLUGIN_ENGINE_RESOURCE_PRIVATE_H
#define STACK_PLUGIN_ENGINE_RESOURCE_PRIVATE_H

#include "plugin/engine/call.h"

/* Puts the old object's data beside the call's. */
void stack__private_join(stack_tf_call *call, const char *old_data, size_t old_length);
/* Leaves the call with the data of the old object or of the new one. */
void stack__private_split(stack_tf_call *call, bool want_old);

/* An import cannot read LOCAL attributes or the form of empty ones, so until the first update the
 * private data of a resource that they could replace starts with a mark. The first function takes
 * it off, for the author's handlers, and says whether it was there. The second puts it on. */
bool stack__private_take_import_mark(stack_tf_call *call);
void stack__private_mark_import(stack_tf_call *call);

/* Likewise between an import by id and the refresh that follows it, which may correct the id. That
 * refresh takes this mark off for good, so it is never stored. It stands before the other. */
bool stack__private_take_unread_mark(stack_tf_call *call);
void stack__private_mark_unread(stack_tf_call *call);

#endif
