/* Trees of Terraform values. Each node knows its parent, and so its path and its scope. */
#ifndef STACK_PLUGIN_VALUE_VALUE_H
#define STACK_PLUGIN_VALUE_VALUE_H

#include "plugin/value/type.h"

/* The most bytes in a string or key, and the most children of a value. */
#define STACK__VALUE_MAX_LENGTH ((1U << 28) - 1)

/* What a public setter has replaced a value with. */
typedef enum stack__refill {
    STACK__REFILL_WITH_COPY,
    STACK__REFILL_WITH_JSON,
    STACK__REFILL_WITH_MISFIT, /* JSON, of which the parts that did not fit are unknown. */
    STACK__REFILL_WITHOUT_TEXT /* NULL in place of JSON, which has made it null. */
} stack__refill;

/* Owns trees, and hears of what goes wrong in them. */
typedef struct stack__scope {
    stack__arena arena;
    /* Told by the public accessors of an author's mistake, and of a user's. `reason` completes
     * "The value at PATH ...". */
    void (*misused)(struct stack__scope *scope, const stack_tf_value *at, const char *reason);
    void (*invalid)(struct stack__scope *scope, const stack_tf_value *at, const char *reason);
    /* If set, told after a public setter has replaced all of `value`. `old` is what it was, and
     * has the nodes that were inside it. */
    void (*refilled)(struct stack__scope *scope, stack_tf_value *value, stack_tf_value *old,
                     stack__refill how);
    /* Where and why the latest stack__misfit happened. */
    const stack_tf_value *misfit_at;
    const char *misfit_reason;
    bool holds_infinity; /* Spares the search for one. */
} stack__scope;

typedef enum stack__value_state {
    STACK__VALUE_NULL,
    STACK__VALUE_UNKNOWN,
    STACK__VALUE_KNOWN
} stack__value_state;

typedef struct stack__value_children {
    size_t capacity;
    stack_tf_value *at[];
} stack__value_children;

/* 40 bytes: a large map has one for each key. Text is never changed, so copies share it. */
struct stack_tf_value {
    const stack__type *type;
    stack_tf_value *parent;
    const char *key; /* In a map or object. */
    union {
        const char *text; /* A string or number. */
        stack__value_children *children;
    };
    uint32_t length;      /* Bytes, children, or a bool's truth; 0 unless known. */
    unsigned place : 28;  /* The key's length, or else the position among its siblings. */
    unsigned state : 2;   /* A stack__value_state. */
    unsigned dynamic : 1; /* Declared "any", so `type` is that of the present value. */
    unsigned binary : 1;  /* A number sent as a float64, which follows its text's NUL. */
};

/* A null value that is the root of a new tree; NULL when memory runs out. */
stack_tf_value *stack__value_new(stack__scope *scope, const stack__type *type);
/* A new tree with a copy of `source`. */
stack_tf_value *stack__value_clone(stack__scope *scope, const stack_tf_value *source);

const stack_tf_value *stack__value_root(const stack_tf_value *value);
stack__scope *stack__value_scope(const stack_tf_value *value);
/* How many levels may still be nested inside `value`. */
int stack__value_depth_left(const stack_tf_value *value);
/* Such as rule[0].tags["a"]; "" for a root, and when memory runs out. */
const char *stack__value_path(stack__arena *arena, const stack_tf_value *value);

/* The number of children; 0 for NULL and for anything that is not a known container. */
static inline size_t stack__value_count(const stack_tf_value *value)
{
    return value && value->type->kind >= STACK_TF_LIST ? value->length : 0;
}

/* A known map's or object's child, or NULL. */
stack_tf_value *stack__value_find(const stack_tf_value *value, const char *key, size_t length);
/* The child of `other`, which may be NULL, with the key or position of `child`; or NULL. */
stack_tf_value *stack__value_counterpart(const stack_tf_value *other, const stack_tf_value *child);
/* What stands in `tree` where `value` stands in its own, or NULL. */
const stack_tf_value *stack__value_same_place(const stack_tf_value *tree,
                                              const stack_tf_value *value);
/* The first value that is unknown, in or under `value`; or NULL. */
const stack_tf_value *stack__value_first_unknown(const stack_tf_value *value);
/* The double that is nearest to a known number. */
double stack__value_double(const stack_tf_value *value);

/* Building. What returns false or NULL has recorded a misfit, or run out of memory. */
bool stack__misfit(const stack_tf_value *at, const char *reason);
void stack__value_reset(stack_tf_value *value, stack__value_state state);
/* `text` must last as long as the tree. NULL text counts as out of memory. */
bool stack__value_hold_text(stack_tf_value *value, const char *text, size_t length);
/* A number that Terraform gets as a float64; not NaN. */
bool stack__value_hold_double(stack__arena *arena, stack_tf_value *value, double number);
void stack__value_hold_bool(stack_tf_value *value, bool truth);
/* An object or tuple of nulls, or an empty collection with room for `capacity` elements. */
bool stack__value_open(stack__arena *arena, stack_tf_value *value, size_t capacity);
/* Gives an open collection room for `capacity` elements in all. */
bool stack__value_reserve(stack__arena *arena, stack_tf_value *value, size_t capacity);
/* A null element at the end of an open collection. A map may need stack__value_sort after. */
stack_tf_value *stack__value_push(stack__arena *arena, stack_tf_value *value, const char *key,
                                  size_t length);
/* Sorts a map. Of elements with one key the last stays. */
bool stack__value_sort(stack__arena *arena, stack_tf_value *map);
/* The element of an open, sorted map with a key, added if need be. The key is copied. */
stack_tf_value *stack__value_insert(stack__arena *arena, stack_tf_value *map, const char *key,
                                    size_t length);
/* Lets an object or tuple in "any" take more children. False if its type is not its own to change.
 */
bool stack__value_let_grow(stack_tf_value *value);
/* Gives a growing value, and those in it, the type that its children make. */
bool stack__value_fix_type(stack__arena *arena, stack_tf_value *value);
/* A value that reads as a child of the null or unknown `parent`, without being one. */
stack_tf_value *stack__value_phantom(stack__arena *arena, const stack_tf_value *parent,
                                     const stack__type *type, const char *key, size_t length);

/* Moves what `source` holds into `target`, nodes and all. */
void stack__value_take_over(stack_tf_value *target, const stack_tf_value *source);
/* Makes `node` the child at `index`, with what that holds, so that pointers to it stay good. */
void stack__value_reuse_node(stack_tf_value *parent, size_t index, stack_tf_value *node);

/* A deep copy. Sequences fit each other, as do maps and objects; a NULL source is null. The
 * source's text and types must last as long as the target. */
bool stack__value_assign(stack__arena *arena, stack_tf_value *target, const stack_tf_value *source);

#endif
