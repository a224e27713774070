/* A script's stdout, with jansson as a second opinion. */
#include "output.h"
#include "spelling.h"
#include "util/base/utf8.h"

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

static void check_field(stack__json field)
{
    stack__buffer decoded = {0};
    require(stack__json_append_decoded(&decoded, field));
    require(stack__utf8_valid(decoded.data, decoded.length));
    require((decoded.length == 0) == (field.kind != STACK__JSON_STRING || field.length == 2));

    json_t *peer = decoded.length ? json_loadb(field.text, field.length,
                                               JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL)
                                  : NULL;
    if (peer)
        require(json_string_length(peer) == decoded.length &&
                memcmp(json_string_value(peer), decoded.data, decoded.length) == 0);
    json_decref(peer);
    stack__buffer_free(&decoded);
}

/* Whatever the text, it is found as a secret in the JSON that jansson makes of it. */
static void check_spelling(stack__text secret)
{
    json_t *string = secret.length ? json_stringn(secret.data, secret.length) : NULL;
    char *json = json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_ESCAPE_SLASH);
    if (json)
        require(spelling_find((stack__text){json, strlen(json)}, 0, secret).data != NULL);
    free(json);
    json_decref(string);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stack__text output = {(const char *)data, size};
    struct output_object object = output_parse(output);
    require(object.offset <= size && stack__utf8_span(output.data, size) <= size);
    check_field(object.id);
    check_field(object.resource);
    check_spelling(output);

    /* jansson is the stricter of the two, save that it skips a NUL after a number or a word. */
    json_t *peer = json_loadb(output.data, size, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    bool is_object = object.shape == OUTPUT_OBJECT || object.shape == OUTPUT_OTHER_KEYS;
    if (peer && !memchr(data, 0, size))
        require(json_is_object(peer) || json_is_null(peer) ? is_object
                                                           : object.shape == OUTPUT_NOT_OBJECT);
    json_decref(peer);
    return 0;
}
