/* A config is a tree of values in one arena. */
#ifndef STACK_CONFIG_CONFIG_H
#define STACK_CONFIG_CONFIG_H

#include "stack/failure.h"

enum {
    STACK__LENGTH_MASK = (1 << 28) - 1
};

/* 24 bytes, since a config can hold hundreds of thousands. Decoding at most triples the size of
 * text, so the lengths in a document of STACK__MAX_DOCUMENT fit in 28 bits. */
struct stack_value {
    union {
        const char *text;
        stack_value *children;
        int64_t number; /* Booleans too. */
    };
    const char *key; /* NULL in a list. */
    uint32_t length; /* Bytes of text, or children. */
    unsigned key_length : 28;
    unsigned kind : 3;
    unsigned sensitive : 1;
};

/* A key that the field table lacks. A NUL follows both texts. */
typedef struct stack__unknown_key {
    stack__text path;
    stack__text value; /* JSON, which may be a secret, or else its digest. */
    bool is_digest;
    size_t position;
} stack__unknown_key;

struct stack_config {
    stack__arena arena;
    stack_value root;
    stack__buffer answer;      /* Empty unless the request asked to keep it. */
    stack__text phone_home_id; /* A file for the local control plane has it beside the config. */
    bool is_redacted;
    stack__unknown_key *unknown; /* Sorted by path. */
    size_t unknown_count, unknown_size;
};

/* A sensitive value with this very text, which is empty, has been withheld. */
extern const char stack__config_withheld_text[];

static inline bool stack__value_lacks_secret(const stack_value *value)
{
    return value->sensitive && value->text == stack__config_withheld_text;
}

/* Whether STACK_WITHHELD stands in the text, which may be NULL. */
bool stack__text_has_gap(const char *text, size_t length);

/* A value, and the way to it. */
typedef struct stack__config_place {
    const struct stack__config_place *parent;
    const stack_field *field;
    stack_value *value;
    size_t index;
} stack__config_place;

typedef enum stack__config_source {
    STACK__CONFIG_ANSWERED, /* By a server: only {"config": {...}}. */
    STACK__CONFIG_SAVED     /* That, or what stack_config_to_json wrote. */
} stack__config_source;

/* A config, and what a file may have beside it. */
typedef struct stack__config_document {
    stack__json inner, phone_home_id, unknown_keys;
} stack__config_document;

/* Checks the text and finds the config in it. `index` is an empty buffer that outlasts that. */
stack_status stack__config_unwrap(stack__config_document *parts, stack__buffer *index,
                                  const char *json, size_t length, stack__config_source source,
                                  stack__failure *failure);

stack_status stack__config_parse(stack_config **config, const char *json, size_t length,
                                 stack__config_source source, stack__failure *failure);

/* Marks the text that is secret because of what the config holds, and not because of its field. */
void stack__config_mark_sensitive(stack_config *config);

/* Takes that mark off these inputs, and off the parameters that are bound to them. */
stack_status stack__config_keep_inputs(stack_config *config, const char *const *names, size_t count,
                                       stack__failure *failure);

/* Sorts a map's entries by key, and keeps the order of equal ones. False if memory runs out. */
bool stack__value_sort_entries(stack_value *entries, size_t count);
/* The same, but of entries with one key only the last stays. */
bool stack__value_sort_distinct(stack_value *map);

/* The child of a map or object; `key` may hold NUL. */
stack_value *stack__value_child(const stack_value *parent, const char *key, size_t length);

/* Appends the step from a value to its child, the one at `index`. */
void stack__value_step(stack__buffer *path, const stack_value *child, size_t index);
void stack__place_write_path(stack__buffer *path, const stack__config_place *at);

#endif
