/* msgpack-c's unpacker stops at 32 levels and allocates whatever a header claims, so reading
 * uses a cursor of its own. Writing uses the library. */
#include "plugin/value/codec.h"

#include "plugin/value/number.h"
#include "util/base/utf8.h"

#include <inttypes.h>
#include <string.h>

typedef enum token_kind {
    TOKEN_INVALID,
    TOKEN_NIL,
    TOKEN_BOOL,
    TOKEN_UNSIGNED,
    TOKEN_SIGNED,
    TOKEN_FLOAT32,
    TOKEN_FLOAT64,
    TOKEN_ARRAY,
    TOKEN_MAP,
    TOKEN_STRING, /* This one and the rest are followed by `number` bytes. */
    TOKEN_BINARY,
    TOKEN_EXTENSION
} token_kind;

typedef struct token {
    token_kind kind;
    uint64_t number; /* The value's bits, a count, or a length. */
    char *bytes;
} token;

typedef struct cursor {
    stack__arena *arena;
    uint8_t *at;
    size_t left;
    /* Each element takes a byte at least, so all the counts together cannot pass the length. */
    size_t elements_left;
} cursor;

static const char malformed[] = "is cut off, or is not the msgpack of its type";

/* Formats 0xC0 to 0xDF: the kind, and the width of the big-endian number after the first byte. */
static const struct format {
    token_kind kind;
    unsigned width, fixed;
} formats[32] = {
    {TOKEN_NIL, 0, 0},        {TOKEN_INVALID, 0, 0},   {TOKEN_BOOL, 0, 0},
    {TOKEN_BOOL, 0, 1},       {TOKEN_BINARY, 1, 0},    {TOKEN_BINARY, 2, 0},
    {TOKEN_BINARY, 4, 0},     {TOKEN_EXTENSION, 1, 0}, {TOKEN_EXTENSION, 2, 0},
    {TOKEN_EXTENSION, 4, 0},  {TOKEN_FLOAT32, 4, 0},   {TOKEN_FLOAT64, 8, 0},
    {TOKEN_UNSIGNED, 1, 0},   {TOKEN_UNSIGNED, 2, 0},  {TOKEN_UNSIGNED, 4, 0},
    {TOKEN_UNSIGNED, 8, 0},   {TOKEN_SIGNED, 1, 0},    {TOKEN_SIGNED, 2, 0},
    {TOKEN_SIGNED, 4, 0},     {TOKEN_SIGNED, 8, 0},    {TOKEN_EXTENSION, 0, 1},
    {TOKEN_EXTENSION, 0, 2},  {TOKEN_EXTENSION, 0, 4}, {TOKEN_EXTENSION, 0, 8},
    {TOKEN_EXTENSION, 0, 16}, {TOKEN_STRING, 1, 0},    {TOKEN_STRING, 2, 0},
    {TOKEN_STRING, 4, 0},     {TOKEN_ARRAY, 2, 0},     {TOKEN_ARRAY, 4, 0},
    {TOKEN_MAP, 2, 0},        {TOKEN_MAP, 4, 0},
};

static uint8_t *advance(cursor *in, uint64_t count)
{
    if (count > in->left)
        return NULL;
    in->at += count;
    in->left -= (size_t)count;
    return in->at - count;
}

static token read_head(cursor *in)
{
    const uint8_t *first = advance(in, 1);
    if (!first)
        return (token){0};
    if (*first < 0x80)
        return (token){.kind = TOKEN_UNSIGNED, .number = *first};
    if (*first < 0xA0)
        return (token){.kind = *first < 0x90 ? TOKEN_MAP : TOKEN_ARRAY, .number = *first & 0x0FU};
    if (*first < 0xC0)
        return (token){.kind = TOKEN_STRING, .number = *first & 0x1FU};
    if (*first >= 0xE0)
        return (token){.kind = TOKEN_SIGNED, .number = *first | ~UINT64_C(0xFF)};

    const struct format *format = &formats[*first - 0xC0];
    const uint8_t *digits = advance(in, format->width);
    if (!digits)
        return (token){0};
    token head = {.kind = format->kind, .number = format->fixed};
    if (head.kind == TOKEN_SIGNED && digits[0] >= 0x80)
        head.number = UINT64_MAX;
    for (unsigned i = 0; i < format->width; i++)
        head.number = head.number << 8 | digits[i];
    return head;
}

static token read_token(cursor *in)
{
    token next = read_head(in);
    if (next.kind >= TOKEN_STRING) {
        next.bytes = (char *)advance(in, next.number + (next.kind == TOKEN_EXTENSION));
        if (!next.bytes)
            return (token){0};
    } else if (next.kind == TOKEN_ARRAY || next.kind == TOKEN_MAP) {
        if (next.number > in->elements_left)
            return (token){0};
        in->elements_left -= (size_t)next.number;
    }
    return next;
}

/* Moves the text back over its header, which makes room for a NUL without new memory. NULL after
 * a misfit. */
static const char *take_string(const stack_tf_value *at, token string)
{
    size_t length = (size_t)string.number;
    if (string.kind != TOKEN_STRING || !stack__utf8_valid(string.bytes, length)) {
        stack__misfit(at, string.kind == TOKEN_STRING ? "holds text that is not valid UTF-8"
                                                      : malformed);
        return NULL;
    }
    char *text = memmove(string.bytes - 1, string.bytes, length);
    text[length] = '\0';
    return text;
}

static double float_of(token number)
{
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)number.number};
    const union {
        uint64_t bits;
        double value;
    } wide = {number.number};
    return number.kind == TOKEN_FLOAT32 ? (double)narrow.value : wide.value;
}

static bool read_number(cursor *in, stack_tf_value *value, token number)
{
    bool binary = number.kind == TOKEN_FLOAT32 || number.kind == TOKEN_FLOAT64;
    const char *text;
    if (number.kind == TOKEN_UNSIGNED) {
        text = stack__arena_format(in->arena, "%" PRIu64, number.number);
    } else if (number.kind == TOKEN_SIGNED) {
        text = stack__arena_format(in->arena, "%" PRId64, (int64_t)number.number);
    } else if (binary && !stack__double_is_nan(float_of(number))) {
        return stack__value_hold_double(in->arena, value, float_of(number));
    } else if (number.kind == TOKEN_STRING &&
               stack__number_valid(number.bytes, (size_t)number.number)) {
        text = take_string(value, number);
    } else {
        return stack__misfit(value, "is not a number");
    }
    return text && stack__value_hold_text(value, text, strlen(text));
}

static bool read_value(cursor *in, stack_tf_value *value);

/* The place for a container's next child. */
static stack_tf_value *read_slot(cursor *in, stack_tf_value *value, size_t position)
{
    stack_tf_kind kind = value->type->kind;
    if (kind == STACK_TF_TUPLE)
        return value->children->at[position];
    if (stack__kind_is_sequence(kind))
        return stack__value_push(in->arena, value, NULL, 0);

    token key = read_token(in);
    if (kind == STACK_TF_MAP) {
        const char *text = take_string(value, key);
        return text ? stack__value_push(in->arena, value, text, (size_t)key.number) : NULL;
    }
    stack_tf_value *member =
        key.kind == TOKEN_STRING ? stack__value_find(value, key.bytes, (size_t)key.number) : NULL;
    if (!member)
        stack__misfit(value, "has an attribute that its type lacks");
    return member;
}

static bool read_container(cursor *in, stack_tf_value *value, token head)
{
    const stack__type *type = value->type;
    if (head.kind != (stack__kind_is_keyed(type->kind) ? TOKEN_MAP : TOKEN_ARRAY) ||
        (!type->element && head.number != type->count))
        return stack__misfit(value, malformed);
    if (!stack__value_open(in->arena, value, (size_t)head.number))
        return false;
    for (size_t i = 0; i < head.number; i++) {
        stack_tf_value *child = read_slot(in, value, i);
        if (!child || !read_value(in, child))
            return false;
    }
    return type->kind != STACK_TF_MAP || stack__value_sort(in->arena, value);
}

/* A value of type "any" comes as [type, value]. */
static bool read_typed(cursor *in, stack_tf_value *value, token head)
{
    token text = head.kind == TOKEN_ARRAY && head.number == 2 ? read_token(in) : (token){0};
    stack__json json;
    if ((text.kind != TOKEN_BINARY && text.kind != TOKEN_STRING) ||
        !stack__json_parse(&json, text.bytes, (size_t)text.number, NULL))
        return stack__misfit(value, "comes with a type that is malformed or nested too deeply");
    const stack__type *type =
        stack__type_from_json(in->arena, json, stack__value_depth_left(value));
    if (!type)
        return stack__misfit(value, "comes with a type that is malformed or nested too deeply");
    value->type = type;
    return true;
}

static bool read_value(cursor *in, stack_tf_value *value)
{
    token head = read_token(in);
    if (value->dynamic) {
        value->type = stack__type_simple(STACK__TYPE_ANY);
        if (head.kind != TOKEN_NIL && head.kind != TOKEN_EXTENSION) {
            if (!read_typed(in, value, head))
                return false;
            head = read_token(in);
        }
    }
    /* Refinements of an unknown value are only hints, and a plan may drop them. */
    stack__value_reset(value,
                       head.kind == TOKEN_EXTENSION ? STACK__VALUE_UNKNOWN : STACK__VALUE_NULL);
    if (head.kind == TOKEN_NIL || head.kind == TOKEN_EXTENSION)
        return true;

    switch (value->type->kind) {
    case STACK_TF_STRING:
        return stack__value_hold_text(value, take_string(value, head), (size_t)head.number);
    case STACK_TF_NUMBER:
        return read_number(in, value, head);
    case STACK_TF_BOOL:
        stack__value_hold_bool(value, head.number != 0);
        return head.kind == TOKEN_BOOL || stack__misfit(value, malformed);
    case STACK__TYPE_ANY:
        return stack__misfit(value, malformed);
    default:
        return read_container(in, value, head);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): written through the cursor
bool stack__value_from_msgpack(stack_tf_value *value, uint8_t *bytes, size_t length)
{
    cursor in = {.arena = &stack__value_scope(value)->arena,
                 .at = bytes,
                 .left = length,
                 .elements_left = length};
    return read_value(&in, value) && (in.left == 0 || stack__misfit(value, malformed));
}
