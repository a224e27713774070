/* Checking a document: one pass, with no recursion. */
#include "util/base/json_lex.h"

enum {
    LARGEST_INDEX = 64 * 1024 * 1024
};

typedef struct scanner {
    const char *at, *end;
    const char *reason;
    bool too_deep;
    unsigned depth, max_depth;
    char *closers;        /* The bracket that each open container waits for. */
    stack__buffer *index; /* NULL once it has failed. */
    uint32_t innermost;   /* The extent of the container that is open. */
} scanner;

static bool is_digit(int c)
{
    return c >= '0' && c <= '9';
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
    for (int c; (c = peek(in)) <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t');)
        in->at++;
}

static bool refuse(scanner *in, const char *reason)
{
    in->reason = reason;
    return false;
}

static bool scan_escape(scanner *in)
{
    switch (peek(in)) {
    case '"':
    case '\\':
    case '/':
    case 'b':
    case 'f':
    case 'n':
    case 'r':
    case 't':
        in->at++;
        return true;
    case 'u':
        for (int left = 4; in->at++, left > 0; left--)
            if (peek(in) <= 0 || !strchr(STACK__DIGITS "abcdefABCDEF", peek(in)))
                return refuse(in, "\\u needs four hexadecimal digits");
        return true;
    default:
        return refuse(in, "unknown escape in a string");
    }
}

static bool scan_string(scanner *in)
{
    if (!take(in, '"'))
        return refuse(in, "expected a key in double quotes");
    for (bool verbatim = true;;) {
        in->at = stack__json_next_stop(in->at, in->end, &verbatim);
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

static bool scan_scalar(scanner *in, stack__json_kind kind)
{
    if (kind == STACK__JSON_STRING)
        return scan_string(in);
    if (kind == STACK__JSON_NUMBER)
        return scan_number(in);
    return scan_word(in, kind == STACK__JSON_TRUE    ? "true"
                         : kind == STACK__JSON_FALSE ? "false"
                                                     : "null");
}

static bool scan_key(scanner *in)
{
    if (!scan_string(in))
        return false;
    skip_space(in);
    if (!take(in, ':'))
        return refuse(in, "expected ':' after a key");
    skip_space(in);
    return true;
}

static stack__json_extent *extents(const scanner *in)
{
    return (stack__json_extent *)(void *)in->index->data;
}

/* Until it closes, a container's extent holds the bytes that were left, and its parent. */
static void open_extent(scanner *in)
{
    stack__buffer *index = in->index;
    size_t size = sizeof(stack__json_extent);
    if (index->capacity - index->length <= size && !stack__buffer_reserve(index, size)) {
        in->index = NULL;
        return;
    }
    uint32_t opened = (uint32_t)(index->length / size);
    extents(in)[opened] =
        (stack__json_extent){.length = (uint32_t)(in->end - in->at), .nested = in->innermost};
    index->length += size;
    index->data[index->length] = '\0';
    in->innermost = opened;
}

static bool open_container(scanner *in)
{
    if (in->depth == in->max_depth) {
        in->too_deep = true;
        return refuse(in, in->depth == STACK__JSON_MAX_DEPTH ? "nested more than 256 levels deep"
                                                             : "nested too deeply");
    }
    if (in->index)
        open_extent(in);
    in->closers[in->depth++] = *in->at++ == '{' ? '}' : ']';
    return true;
}

static bool take_closer(scanner *in)
{
    skip_space(in);
    if (!take(in, in->closers[in->depth - 1]))
        return false;
    in->depth--;
    if (in->index) {
        stack__json_extent *closed = &extents(in)[in->innermost];
        uint32_t parent = closed->nested;
        closed->length -= (uint32_t)(in->end - in->at);
        closed->nested = (uint32_t)(in->index->length / sizeof *closed - 1 - in->innermost);
        in->innermost = parent;
    }
    return true;
}

static bool scan_value(scanner *in)
{
    for (;;) {
        if (in->depth > 0 && in->index)
            extents(in)[in->innermost].items++;
        if (in->depth > 0 && in->closers[in->depth - 1] == '}' && !scan_key(in))
            return false;
        stack__json_kind kind = stack__json_kind_at(peek(in));
        bool opens = kind >= STACK__JSON_ARRAY;
        if (opens ? !open_container(in) : !scan_scalar(in, kind))
            return false;
        if (opens && !take_closer(in))
            continue;
        while (in->depth > 0 && take_closer(in))
            continue;
        if (in->depth == 0)
            return true;
        if (!take(in, ','))
            return refuse(in, in->closers[in->depth - 1] == '}' ? "expected ',' or '}'"
                                                                : "expected ',' or ']'");
        skip_space(in);
    }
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

static stack__buffer *prepare_index(stack__buffer *index, size_t length)
{
    if (!index || length >= UINT32_MAX)
        return NULL;
    index->limit = LARGEST_INDEX;
    /* Enough for most documents. Growing copies and wipes, while unused pages cost nothing. */
    size_t likely = length / 4 < LARGEST_INDEX ? length / 4 : LARGEST_INDEX;
    return stack__buffer_reserve(index, likely) ? index : NULL;
}

/* With every step inlined, the scanner stays in registers. */
STACK__INLINE_CALLS bool stack__json_parse_with(stack__json *root, const char *text, size_t length,
                                                const stack__json_options *options,
                                                stack__json_error *error)
{
    if (length == 0)
        text = "";
    char closers[STACK__JSON_DEEPEST];
    scanner in = {.at = text + stack__text_bom_length(text, length),
                  .end = text + length,
                  .max_depth = options->max_depth ? options->max_depth : STACK__JSON_MAX_DEPTH,
                  .closers = closers,
                  .index = prepare_index(options->index, length)};

    skip_space(&in);
    *root = (stack__json){.kind = stack__json_kind_at(peek(&in)), .text = in.at};
    if (scan_value(&in)) {
        root->length = (size_t)(in.at - root->text);
        root->extent = in.index && in.index->length ? extents(&in) : NULL;
        skip_space(&in);
        if (options->first_only || in.at == in.end)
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
    return stack__json_parse_with(root, text, length, &(stack__json_options){0}, error);
}
