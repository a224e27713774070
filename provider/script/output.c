#include "output.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

enum {
    REPLACEMENT_CHARACTER = 0xfffd,
    UNICODE_ESCAPE_LENGTH = 6
};

static const char escape_letters[] = "\"\\/bfnrt", escape_meanings[] = "\"\\/\b\f\n\r\t";
static const char digits[] = "0123456789";

/* On failure `at` is left on the byte at fault. */
struct scanner {
    const char *at, *end;
    bool too_deep;
};

static bool take(struct scanner *scanner, char wanted)
{
    bool found = scanner->at < scanner->end && *scanner->at == wanted;
    scanner->at += found;
    return found;
}

static bool take_one_of(struct scanner *scanner, const char *set)
{
    bool found = scanner->at < scanner->end && *scanner->at && strchr(set, *scanner->at);
    scanner->at += found;
    return found;
}

static bool take_run_of(struct scanner *scanner, const char *set)
{
    const char *start = scanner->at;
    while (take_one_of(scanner, set))
        continue;
    return scanner->at > start;
}

static bool take_word(struct scanner *scanner, const char *word)
{
    size_t length = strlen(word);
    bool found =
        (size_t)(scanner->end - scanner->at) >= length && memcmp(scanner->at, word, length) == 0;
    scanner->at += found ? length : 0;
    return found;
}

static void skip_space(struct scanner *scanner)
{
    take_run_of(scanner, " \t\r\n");
}

static bool take_mark(struct scanner *scanner, char mark)
{
    skip_space(scanner);
    return take(scanner, mark);
}

static bool take_number(struct scanner *scanner)
{
    take(scanner, '-');
    if (!take(scanner, '0') && !take_run_of(scanner, digits))
        return false;
    if (take(scanner, '.') && !take_run_of(scanner, digits))
        return false;
    if (!take_one_of(scanner, "eE"))
        return true;
    take_one_of(scanner, "+-");
    return take_run_of(scanner, digits);
}

static bool take_escape(struct scanner *scanner)
{
    if (!take(scanner, 'u'))
        return take_one_of(scanner, escape_letters);
    for (int i = 0; i < 4; i++)
        if (!take_one_of(scanner, "0123456789abcdefABCDEF"))
            return false;
    return true;
}

/* What follows the opening quote. */
static bool take_string_rest(struct scanner *scanner)
{
    while (!take(scanner, '"')) {
        if (scanner->at == scanner->end || (unsigned char)*scanner->at < ' ')
            return false;
        if (*scanner->at++ == '\\' && !take_escape(scanner))
            return false;
    }
    return true;
}

static bool take_scalar(struct scanner *scanner)
{
    if (take(scanner, '"'))
        return take_string_rest(scanner);
    return take_word(scanner, "true") || take_word(scanner, "false") ||
           take_word(scanner, "null") || take_number(scanner);
}

static bool take_key(struct scanner *scanner, struct text *key)
{
    if (!take_mark(scanner, '"'))
        return false;
    key->bytes = scanner->at;
    if (!take_string_rest(scanner))
        return false;
    key->length = (size_t)(scanner->at - 1 - key->bytes);
    return take_mark(scanner, ':');
}

/* Any value, without recursion. The result object counts as one level. */
static bool take_value(struct scanner *scanner)
{
    char closers[OUTPUT_MAX_DEPTH - 1];
    size_t depth = 0;
    for (;;) {
        struct text key;
        if (depth > 0 && closers[depth - 1] == '}' && !take_key(scanner, &key))
            return false;
        skip_space(scanner);
        if (take_one_of(scanner, "{[")) {
            scanner->too_deep = depth == sizeof closers;
            if (scanner->too_deep)
                return false;
            closers[depth++] = scanner->at[-1] == '{' ? '}' : ']';
            if (!take_mark(scanner, closers[depth - 1]))
                continue;
            depth--;
        } else if (!take_scalar(scanner)) {
            return false;
        }
        while (depth > 0 && take_mark(scanner, closers[depth - 1]))
            depth--;
        if (depth == 0)
            return true;
        if (!take_mark(scanner, ','))
            return false;
    }
}

static bool key_is(struct text key, const char *name)
{
    char decoded[sizeof "resource"];
    size_t length = strlen(name);
    return output_unescape(NULL, key) == length && output_unescape(decoded, key) &&
           strncasecmp(decoded, name, length) == 0;
}

/* As in Go, null does not erase an earlier duplicate. */
static void store(struct output_field *field, const char *start, const char *end)
{
    if (*start == '"')
        *field = (struct output_field){.escaped = {start + 1, (size_t)(end - start) - 2}};
    else if (*start == '{' || *start == '[')
        *field = (struct output_field){.wrong_type = *start == '{' ? "an object" : "an array"};
    else if (*start == 't' || *start == 'f')
        *field = (struct output_field){.wrong_type = "a boolean"};
    else if (*start != 'n')
        *field = (struct output_field){.wrong_type = "a number"};
}

/* What follows the opening brace. */
static bool take_members(struct scanner *scanner, struct output_object *object)
{
    if (take_mark(scanner, '}'))
        return true;
    do {
        struct text key;
        if (!take_key(scanner, &key))
            return false;
        skip_space(scanner);
        const char *value = scanner->at;
        if (!take_value(scanner))
            return false;
        if (key_is(key, "id"))
            store(&object->id, value, scanner->at);
        else if (key_is(key, "resource"))
            store(&object->resource, value, scanner->at);
    } while (take_mark(scanner, ','));
    return take_mark(scanner, '}');
}

struct output_object output_parse(struct text output)
{
    struct scanner scanner = {.at = output.bytes, .end = output.bytes + output.length};
    take_word(&scanner, "\xef\xbb\xbf");
    skip_space(&scanner);
    if (scanner.at == scanner.end)
        return (struct output_object){.shape = OUTPUT_BLANK};

    struct output_object object = {.shape = OUTPUT_OBJECT};
    bool valid = true;
    if (take(&scanner, '{')) {
        valid = take_members(&scanner, &object);
    } else if (!take_word(&scanner, "null")) {
        object.shape = OUTPUT_NOT_OBJECT;
        valid = take_value(&scanner);
    }
    if (valid)
        skip_space(&scanner);
    if (valid && scanner.at == scanner.end)
        return object;
    return (struct output_object){.shape = scanner.too_deep ? OUTPUT_TOO_DEEP : OUTPUT_NOT_JSON,
                                  .offset = (size_t)(scanner.at - output.bytes)};
}

/* The value of the \uXXXX that starts the text, or -1. */
static int32_t escaped_unit(const char *at, size_t left)
{
    if (left < UNICODE_ESCAPE_LENGTH || at[0] != '\\' || at[1] != 'u')
        return -1;
    const char hex[] = {at[2], at[3], at[4], at[5], '\0'};
    return (int32_t)strtol(hex, NULL, 16);
}

/* Returns the bytes that the first character takes, or 0 if it is not valid UTF-8. */
static size_t decode_utf8(int32_t *character, const char *at, size_t left)
{
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)at, (utf8proc_ssize_t)left, character);
    return size > 0 ? (size_t)size : 0;
}

/* Returns the bytes that the first character of a JSON string takes. */
static size_t decode_character(int32_t *character, const char *at, size_t left)
{
    if (*at != '\\') {
        size_t size = decode_utf8(character, at, left);
        if (!size)
            *character = REPLACEMENT_CHARACTER;
        return size ? size : 1;
    }
    int32_t high = escaped_unit(at, left);
    if (high < 0) {
        *character = (unsigned char)escape_meanings[strchr(escape_letters, at[1]) - escape_letters];
        return 2;
    }
    int32_t low = escaped_unit(at + UNICODE_ESCAPE_LENGTH, left - UNICODE_ESCAPE_LENGTH);
    if (high >= 0xd800 && high < 0xdc00 && low >= 0xdc00 && low < 0xe000) {
        *character = 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
        return 2 * UNICODE_ESCAPE_LENGTH;
    }
    *character = utf8proc_codepoint_valid(high) ? high : REPLACEMENT_CHARACTER;
    return UNICODE_ESCAPE_LENGTH;
}

size_t output_unescape(char *decoded, struct text escaped)
{
    size_t length = 0;
    for (size_t done = 0; done < escaped.length;) {
        int32_t character = 0;
        done += decode_character(&character, escaped.bytes + done, escaped.length - done);
        utf8proc_uint8_t unused[4];
        length += (size_t)utf8proc_encode_char(
            character, decoded ? (utf8proc_uint8_t *)decoded + length : unused);
    }
    return length;
}

size_t output_valid_utf8(struct text output)
{
    size_t done = 0;
    for (size_t size = 1; size && done < output.length; done += size) {
        int32_t character = 0;
        size = decode_utf8(&character, output.bytes + done, output.length - done);
    }
    return done;
}
