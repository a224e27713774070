/* A script's stdout, with jansson as a second opinion. */
#include "output.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void require(bool condition)
{
    if (!condition)
        abort();
}

static void check_field(struct output_field field)
{
    size_t length = output_unescape(NULL, field.escaped);
    char *decoded = malloc(length ? length : 1);
    require(output_unescape(decoded, field.escaped) == length);
    require(output_valid_utf8((struct text){decoded, length}) == length);
    require((length == 0) == (field.escaped.length == 0));

    json_t *peer = length ? json_loadb(field.escaped.bytes - 1, field.escaped.length + 2,
                                       JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL)
                          : NULL;
    if (peer)
        require(json_string_length(peer) == length &&
                memcmp(json_string_value(peer), decoded, length) == 0);
    json_decref(peer);
    free(decoded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text output = {(const char *)data, size};
    struct output_object object = output_parse(output);
    require(object.offset <= size && output_valid_utf8(output) <= size);
    check_field(object.id);
    check_field(object.resource);

    /* jansson is the stricter of the two, save that it skips a NUL after a number or a word. */
    json_t *peer = json_loadb(output.bytes, size, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (peer && !memchr(data, 0, size))
        require(object.shape ==
                (json_is_object(peer) || json_is_null(peer) ? OUTPUT_OBJECT : OUTPUT_NOT_OBJECT));
    json_decref(peer);
    return 0;
}
