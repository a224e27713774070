/* Reads what a script printed. */
#ifndef SCRIPT_OUTPUT_H
#define SCRIPT_OUTPUT_H

#include "util/base/json.h"

enum output_shape {
    OUTPUT_OBJECT,     /* Also for null, which is an object with no keys. */
    OUTPUT_OTHER_KEYS, /* An object with keys, but neither `id` nor `resource`. */
    OUTPUT_BLANK,
    OUTPUT_NOT_JSON,
    OUTPUT_NOT_OBJECT,
    OUTPUT_TOO_DEEP,
};

/* The result object of `create` and `read`. It points into the output. */
struct output_object {
    enum output_shape shape;
    size_t offset;            /* Of the byte at fault. */
    stack__json id, resource; /* Absent where they are missing or null. */
};

/* Accepts what the original's decoder, Go's encoding/json, accepts, after an optional byte-order
 * mark. JSON libraries for C refuse some of that: invalid UTF-8, lone surrogates, huge numbers. */
struct output_object output_parse(stack__text output);

#endif
