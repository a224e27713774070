/* Takes the values of a call's SENSITIVE and WRITE_ONLY attributes out of text. Do it before the
 * text is cut or cleaned, since a part of a secret is not found. A secret of fewer than
 * STACK__SHORTEST_COPY bytes stays. If the search fails, a note stands for the whole text. */
#ifndef STACK_PLUGIN_ENGINE_SECRETS_H
#define STACK_PLUGIN_ENGINE_SECRETS_H

#include "plugin/engine/call.h"

/* The result is in the call's arena, and ends in a NUL. It is "" if memory runs out. */
const char *stack__secrets_hide(stack_tf_call *call, const char *text, size_t length);

/* Takes none of the call's memory, for lines that come without end. A NULL call has no secrets.
 * False, with `text` failed and empty, if memory runs out or had run out. */
bool stack__secrets_hide_in_buffer(const stack_tf_call *call, stack__buffer *text);

#endif
