/* The install's inputs, as a report gives them. */
#ifndef STACK_REPORT_INPUTS_H
#define STACK_REPORT_INPUTS_H

#include "stack/failure.h"

typedef struct stack__input {
    struct stack__input *earlier;
    size_t position;
    stack__text name;
    stack__text value;    /* Its data is NULL if what was given is no text. */
    stack__json written;  /* The value as it stands in the payload, or absent. */
    bool is_acknowledged; /* Of one that was added. */
} stack__input;

/* In order of name, with each name once. */
typedef struct stack__inputs {
    stack__input *items;
    size_t count;
    bool replace_key; /* The body has these in place of the payload's key. */
} stack__inputs;

/* Those that were added to a request. A zeroed struct has none. */
typedef struct stack__added_inputs {
    stack__arena arena;
    stack__input *last;
    size_t compacted_size; /* Of the arena, when it last held no replaced value. */
} stack__added_inputs;

/* Each is false when memory runs out. `value.data` is NULL for a value that cannot be sent. */
bool stack__inputs_add(stack__added_inputs *added, stack__text name, stack__text value);
/* The result borrows from `added`, or from `object`, which may be of any kind. */
bool stack__inputs_from_added(stack__inputs *inputs, stack__arena *arena,
                              const stack__added_inputs *added);
bool stack__inputs_from_json(stack__inputs *inputs, stack__arena *arena, stack__json object);

void stack__inputs_acknowledge(stack__added_inputs *added);
void stack__inputs_clear(stack__added_inputs *added);

/* The input with this name, or NULL. */
stack__input *stack__inputs_find(const stack__inputs *inputs, stack__text name);

#endif
