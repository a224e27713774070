/* JSON as slices of the text it came from.
 *
 * jansson refuses a whole document for one integer past 64 bits or one NUL in a key, rounds
 * decimals, and does not survive a failed allocation. Text that users and servers write is read
 * here instead, and any value can be passed on byte for byte. */
#ifndef STACK_UTIL_BASE_JSON_H
#define STACK_UTIL_BASE_JSON_H

#include "util/base/arena.h"
#include "util/base/buffer.h"
#include "util/base/text.h"

#include <stdint.h>

enum {
    STACK__JSON_MAX_DEPTH = 256,
    STACK__JSON_DEEPEST = 10000
};

typedef enum stack__json_kind {
    STACK__JSON_ABSENT, /* A zeroed value: what a failed lookup gives. */
    STACK__JSON_NULL,
    STACK__JSON_FALSE,
    STACK__JSON_TRUE,
    STACK__JSON_NUMBER,
    STACK__JSON_STRING,
    STACK__JSON_ARRAY,
    STACK__JSON_OBJECT
} stack__json_kind;

/* One value of a checked document, quotes and brackets included. It borrows the text. */
typedef struct stack__json {
    stack__json_kind kind;
    bool verbatim; /* A string that is known to be ASCII with no escape, and needs no decoding. */
    const char *text;
    size_t length;
    const struct stack__json_extent *extent; /* NULL unless the document has an index. */
} stack__json;

/* An index has one of these for each array and object, in the order in which they open. A value's
 * own is that of the first one that opens at or after it. */
typedef struct stack__json_extent {
    uint32_t length, items, nested;
} stack__json_extent;

/* A zeroed struct gives the defaults. */
typedef struct stack__json_options {
    unsigned max_depth; /* STACK__JSON_MAX_DEPTH, or up to STACK__JSON_DEEPEST. */
    bool first_only;    /* More may follow the value, from root->text + root->length on. */
    /* An empty buffer that outlasts the values. With it, stepping over a container does not read
     * it again. If it fails the values have no index, and are only slower. */
    stack__buffer *index;
} stack__json_options;

typedef struct stack__json_error {
    const char *reason; /* Static; never quotes the input. */
    size_t offset, line, column;
    bool too_deep;
    bool cut_off; /* The text ended inside a value, or held none. */
} stack__json_error;

/* Checks that `text` is exactly one value, after an optional byte-order mark. `error` may be
 * NULL. */
bool stack__json_parse(stack__json *root, const char *text, size_t length,
                       stack__json_error *error);
bool stack__json_parse_with(stack__json *root, const char *text, size_t length,
                            const stack__json_options *options, stack__json_error *error);

/* Steps through an array or object; false at the end, and for any other kind. Start with a
 * zeroed `item`. `key` may be NULL. Duplicate keys all appear. */
bool stack__json_next(stack__json container, stack__json *key, stack__json *item);
size_t stack__json_count(stack__json container);

/* The last member with this name, or an absent value. Reads the whole object. */
stack__json stack__json_get(stack__json object, const char *name);

/* Finds several members in one pass, as Go fills a struct: a name matches whatever its case, null
 * is no value, and the last one wins. `found` has a place for each name. Returns how many
 * members have a value and none of the names. */
size_t stack__json_match(stack__json *found, stack__json object, const char *const *names,
                         size_t count);

/* Whether `value` is a string that decodes to `text`; the second ignores ASCII case. */
bool stack__json_is(stack__json value, const char *text);
bool stack__json_is_nocase(stack__json value, const char *text);

/* Decode a string. It may hold NUL; ill-formed UTF-8 and lone surrogates become U+FFFD, as in Go.
 * The second returns NULL when memory runs out; `length` may be NULL. Other kinds give "". */
bool stack__json_append_decoded(stack__buffer *out, stack__json string);
char *stack__json_decode(stack__arena *arena, stack__json string, size_t *length);

/* False unless `number` is written as an integer that fits. */
bool stack__json_integer(stack__json number, int64_t *result);

/* "a string", "an object" and so on, for messages. */
const char *stack__json_kind_name(stack__json_kind kind);

/* Appends `text` as a quoted string; ill-formed UTF-8 becomes U+FFFD. */
bool stack__json_write_string(stack__buffer *out, const char *text, size_t length);

/* Appends `value` with its strings and numbers as written: on one line if `indent` is 0. */
bool stack__json_write(stack__buffer *out, stack__json value, unsigned indent);

/* Appends `value` without spaces or needless escapes, and with sorted keys; repeated keys keep
 * their order. With `lists_are_sets`, as in an IAM policy, lists are sorted and a list of one
 * string is the string. */
void stack__json_write_canonical(stack__buffer *out, stack__json value, bool lists_are_sets);

/* Appends JSON text with the same meaning that is safe to print: characters that steer a terminal
 * are escaped, and ill-formed UTF-8 becomes U+FFFD. Not for what is sent or stored. */
bool stack__json_append_printable(stack__buffer *out, const char *json, size_t length);

/* Emitting builds a document in a buffer that holds nothing else, for text that must pass through
 * exactly, stream or be wiped. These place the commas; close a container by appending its bracket.
 * The first takes an opening bracket, a number, true, false or null. */
bool stack__json_emit(stack__buffer *out, const char *format, ...) STACK__PRINTF(2, 3);
bool stack__json_emit_string(stack__buffer *out, const char *text, size_t length);
bool stack__json_emit_key(stack__buffer *out, const char *name, size_t length);
/* A key and a string; nothing if `text` is NULL. */
bool stack__json_emit_text(stack__buffer *out, const char *name, const char *text);
/* Copies a key and a value as they were written. Either may be absent. */
bool stack__json_emit_copy(stack__buffer *out, stack__json key, stack__json value);

#endif
