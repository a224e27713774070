/* Reads what a script printed. */
#ifndef SCRIPT_OUTPUT_H
#define SCRIPT_OUTPUT_H

#include <stddef.h>

enum {
    OUTPUT_MAX_DEPTH = 10000
};

/* May hold NUL. */
struct text {
    const char *bytes;
    size_t length;
};

enum output_shape {
    OUTPUT_OBJECT, /* Also for null, which is an object with no keys. */
    OUTPUT_BLANK,
    OUTPUT_NOT_JSON,
    OUTPUT_NOT_OBJECT,
    OUTPUT_TOO_DEEP,
};

struct output_field {
    struct text escaped;    /* Between the quotes; empty for a missing or null value. */
    const char *wrong_type; /* Such as "a number", if the value is not a string. */
};

/* The result object of `create` and `read`. It points into the output. */
struct output_object {
    enum output_shape shape;
    size_t offset; /* Of the byte at fault. */
    struct output_field id, resource;
};

/* Accepts what the original's decoder, Go's encoding/json, accepts, after an optional byte-order
 * mark. JSON libraries for C refuse some of that: invalid UTF-8, lone surrogates, huge numbers. */
struct output_object output_parse(struct text output);

/* Decodes an output_field's text to valid UTF-8 and returns its length. With NULL it measures. */
size_t output_unescape(char *decoded, struct text escaped);

/* How many bytes from the start are valid UTF-8. */
size_t output_valid_utf8(struct text output);

#endif
