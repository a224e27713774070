#include "base/json.h"

#include <string.h>

typedef struct scanner {
    const char *at, *end;
    const char *reason;
    bool too_deep;
} scanner;

static bool is_space(int c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static bool is_digit(int c)
{
    return c >= '0' && c <= '9';
}

static int hex_value(int c)
{
    if (is_digit(c))
        return c - '0';
    c |= 0x20;
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

static int peek(const scanner *in)
{
    return in->at < in->end ? (unsigned char)*in->at : -1;
}

static bool take(scanner *in, int expected)
{
    if (peek(in) != expected)
        return false;
    in->at++;
    return true;
}

static void skip_space(scanner *in)
{
    while (is_space(peek(in)))
        in->at++;
}

static bool refuse(scanner *in, const char *reason)
{
    in->reason = reason;
    return false;
}

static bool scan_escape(scanner *in)
{
    if (take(in, 'u')) {
        for (int i = 0; i < 4; i++, in->at++)
            if (hex_value(peek(in)) < 0)
                return refuse(in, "\\u needs four hexadecimal digits");
        return true;
    }
    if (peek(in) <= 0 || !strchr("\"\\/bfnrt", peek(in)))
        return refuse(in, "unknown escape in a string");
    in->at++;
    return true;
}

static bool scan_string(scanner *in)
{
    if (!take(in, '"'))
        return refuse(in, "expected a key in double quotes");
    for (;;) {
        const char *at = in->at;
        while (at < in->end && (unsigned char)*at >= ' ' && *at != '"' && *at != '\\')
            at++;
        in->at = at;
        if (take(in, '"'))
            return true;
        if (!take(in, '\\'))
            return refuse(in, "a control character in a string must be escaped");
        if (!scan_escape(in))
            return false;
    }
}

static bool scan_digits(scanner *in)
{
    if (!is_digit(peek(in)))
        return refuse(in, "expected a digit");
    while (is_digit(peek(in)))
        in->at++;
    return true;
}

static bool scan_number(scanner *in)
{
    take(in, '-');
    if (!take(in, '0') && !scan_digits(in))
        return false;
    if (take(in, '.') && !scan_digits(in))
        return false;
    if (!take(in, 'e') && !take(in, 'E'))
        return true;
    if (!take(in, '+'))
        take(in, '-');
    return scan_digits(in);
}

static bool scan_word(scanner *in, const char *word)
{
    while (*word)
        if (!take(in, *word++))
            return refuse(in, "expected a value");
    return true;
}

static stack__json_kind kind_starting_with(int c)
{
    switch (c) {
    case '{':
        return STACK__JSON_OBJECT;
    case '[':
        return STACK__JSON_ARRAY;
    case '"':
        return STACK__JSON_STRING;
    case 't':
        return STACK__JSON_TRUE;
    case 'f':
        return STACK__JSON_FALSE;
    case 'n':
        return STACK__JSON_NULL;
    default:
        return c == '-' || is_digit(c) ? STACK__JSON_NUMBER : STACK__JSON_ABSENT;
    }
}

static bool scan_value(scanner *in, int depth);

static bool scan_container(scanner *in, bool is_object, int depth)
{
    if (depth == STACK__JSON_MAX_DEPTH) {
        in->too_deep = true;
        return refuse(in, "nested more than 256 levels deep");
    }
    int closer = is_object ? '}' : ']';
    in->at++;
    skip_space(in);
    if (take(in, closer))
        return true;
    do {
        skip_space(in);
        if (is_object) {
            if (!scan_string(in))
                return false;
            skip_space(in);
            if (!take(in, ':'))
                return refuse(in, "expected ':' after a key");
            skip_space(in);
        }
        if (!scan_value(in, depth + 1))
            return false;
        skip_space(in);
    } while (take(in, ','));
    return take(in, closer) ||
           refuse(in, is_object ? "expected ',' or '}'" : "expected ',' or ']'");
}

static bool scan_value(scanner *in, int depth)
{
    switch (kind_starting_with(peek(in))) {
    case STACK__JSON_OBJECT:
        return scan_container(in, true, depth);
    case STACK__JSON_ARRAY:
        return scan_container(in, false, depth);
    case STACK__JSON_STRING:
        return scan_string(in);
    case STACK__JSON_NUMBER:
        return scan_number(in);
    case STACK__JSON_TRUE:
        return scan_word(in, "true");
    case STACK__JSON_FALSE:
        return scan_word(in, "false");
    default:
        return scan_word(in, "null");
    }
}

static bool slice_value(scanner *in, stack__json *value)
{
    skip_space(in);
    stack__json found = {.kind = kind_starting_with(peek(in)), .text = in->at};
    if (!scan_value(in, 0))
        return false;
    found.length = (size_t)(in->at - found.text);
    *value = found;
    return true;
}

static void describe(stack__json_error *error, const scanner *in, const char *text)
{
    *error = (stack__json_error){.reason = in->reason,
                                 .offset = (size_t)(in->at - text),
                                 .line = 1,
                                 .column = 1,
                                 .too_deep = in->too_deep,
                                 .cut_off = in->at == in->end};
    if (error->cut_off)
        error->reason = "the text ends too early";
    else if (in->end - text >= 2 && (!memcmp(text, "\xFF\xFE", 2) || !memcmp(text, "\xFE\xFF", 2)))
        error->reason = "the text is UTF-16; save it as UTF-8";
    for (; text < in->at; text++) {
        error->line += *text == '\n';
        error->column = *text == '\n' ? 1 : error->column + 1;
    }
}

static bool parse(stack__json *root, const char *text, size_t length, bool whole,
                  stack__json_error *error)
{
    if (length == 0)
        text = "";
    scanner in = {.at = text, .end = text + length};
    if (length >= 3 && !memcmp(text, "\xEF\xBB\xBF", 3))
        in.at += 3;
    if (slice_value(&in, root)) {
        skip_space(&in);
        if (!whole || in.at == in.end)
            return true;
        refuse(&in, "more text follows the value");
    }
    *root = (stack__json){0};
    if (error)
        describe(error, &in, text);
    return false;
}

bool stack__json_parse(stack__json *root, const char *text, size_t length, stack__json_error *error)
{
    return parse(root, text, length, true, error);
}

bool stack__json_parse_first(stack__json *root, const char *text, size_t length,
                             stack__json_error *error)
{
    return parse(root, text, length, false, error);
}

bool stack__json_next(stack__json container, stack__json *key, stack__json *item)
{
    if (container.kind != STACK__JSON_ARRAY && container.kind != STACK__JSON_OBJECT)
        return false;
    scanner in = {.at = item->text ? item->text + item->length : container.text + 1,
                  .end = container.text + container.length - 1};
    skip_space(&in);
    if (in.at == in.end)
        return false;
    take(&in, ',');
    stack__json name = {0};
    if (container.kind == STACK__JSON_OBJECT) {
        slice_value(&in, &name);
        skip_space(&in);
        take(&in, ':');
    }
    if (key)
        *key = name;
    return slice_value(&in, item);
}

size_t stack__json_count(stack__json container)
{
    size_t count = 0;
    for (stack__json item = {0}; stack__json_next(container, NULL, &item);)
        count++;
    return count;
}

stack__json stack__json_get(stack__json object, const char *name)
{
    stack__json found = {0};
    for (stack__json key, item = {0}; stack__json_next(object, &key, &item);)
        if (stack__json_is(key, name))
            found = item;
    return found;
}

bool stack__json_integer(stack__json number, int64_t *result)
{
    if (number.kind != STACK__JSON_NUMBER)
        return false;
    bool negative = number.text[0] == '-';
    int64_t value = 0;
    for (size_t i = negative; i < number.length; i++) {
        int digit = number.text[i] - '0';
        if (!is_digit(number.text[i]) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, negative ? -digit : digit, &value))
            return false;
    }
    *result = value;
    return true;
}

const char *stack__json_kind_name(stack__json_kind kind)
{
    static const char *const names[] = {"nothing",  "null",     "a boolean", "a boolean",
                                        "a number", "a string", "an array",  "an object"};
    return names[kind];
}
