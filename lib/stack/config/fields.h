#ifndef STACK_CONFIG_FIELDS_H
#define STACK_CONFIG_FIELDS_H

#include "util/base/json.h"

#include <stack/stack.h>

enum {
    STACK__MAX_MEMBERS = 32
};

struct stack_field {
    const char *name;
    const char *description;
    const char *wire_name;       /* The key in the server's answer, where it is not `name`. */
    const stack_field *children; /* An object's members, or a collection's one element. */
    size_t member_count;
    stack_kind kind;
    bool sensitive;
    bool may_be_sensitive; /* Text that is a secret in some configs. */
    bool optional;         /* An object that is null when absent. */
    bool widens_previous;  /* A list that, when empty, holds the text of the member before it. */
};

/* An object's member under either of its names, whatever the case; or NULL. */
const stack_field *stack__field_for_key(const stack_field *object, stack__json key);

#endif
