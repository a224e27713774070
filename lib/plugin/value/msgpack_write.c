#include "plugin/value/codec.h"

#include "plugin/value/number.h"

#include <msgpack.h>

/* With no `bytes` it only measures, so that a reply needs a single allocation. */
typedef struct sink {
    stack__buffer *bytes;
    size_t length;
    bool failed;
} sink;

static int collect(void *context, const char *bytes, size_t length)
{
    sink *out = context;
    if (out->bytes)
        stack__buffer_append(out->bytes, bytes, length);
    out->length += length;
    return 0;
}

static void write_string(msgpack_packer *packer, const char *text, size_t length)
{
    msgpack_pack_str(packer, length);
    msgpack_pack_str_body(packer, text, length);
}

static void write_type(msgpack_packer *packer, const stack__type *type)
{
    stack__buffer json = {0};
    if (!stack__type_write_json(&json, type))
        ((sink *)packer->data)->failed = true;
    msgpack_pack_array(packer, 2);
    msgpack_pack_bin(packer, json.length);
    msgpack_pack_bin_body(packer, json.data, json.length);
    stack__buffer_free(&json);
}

static void write_number(msgpack_packer *packer, const stack_tf_value *value)
{
    int64_t whole;
    if (value->binary)
        msgpack_pack_double(packer, stack__value_double(value));
    else if (stack__number_to_int(value->text, &whole))
        msgpack_pack_int64(packer, whole);
    else
        write_string(packer, value->text, value->length);
}

static void write_value(msgpack_packer *packer, const stack_tf_value *value)
{
    stack_tf_kind kind = value->type->kind;
    if (value->dynamic && kind != STACK__TYPE_ANY)
        write_type(packer, value->type);

    if (value->state == STACK__VALUE_NULL) {
        msgpack_pack_nil(packer);
    } else if (value->state == STACK__VALUE_UNKNOWN) {
        msgpack_pack_ext(packer, 1, 0);
        msgpack_pack_ext_body(packer, "", 1);
    } else if (kind == STACK_TF_STRING) {
        write_string(packer, value->text, value->length);
    } else if (kind == STACK_TF_NUMBER) {
        write_number(packer, value);
    } else if (kind == STACK_TF_BOOL) {
        (value->length ? msgpack_pack_true : msgpack_pack_false)(packer);
    } else {
        (stack__kind_is_keyed(kind) ? msgpack_pack_map : msgpack_pack_array)(packer, value->length);
        for (size_t i = 0; i < value->length; i++) {
            const stack_tf_value *child = value->children->at[i];
            if (child->key)
                write_string(packer, child->key, child->place);
            write_value(packer, child);
        }
    }
}

static sink write_to(stack__buffer *bytes, const stack_tf_value *value)
{
    sink out = {.bytes = bytes};
    msgpack_packer packer;
    msgpack_packer_init(&packer, &out, collect);
    write_value(&packer, value);
    return out;
}

size_t stack__value_msgpack_size(const stack_tf_value *value)
{
    sink measured = write_to(NULL, value);
    stack__value_scope(value)->arena.failed |= measured.failed;
    return measured.length;
}

bool stack__value_append_msgpack(stack__buffer *out, const stack_tf_value *value)
{
    bool failed = write_to(out, value).failed;
    out->failed |= failed;
    return !out->failed;
}

uint8_t *stack__value_to_msgpack(const stack_tf_value *value, size_t *length)
{
    stack__arena *arena = &stack__value_scope(value)->arena;
    stack__buffer bytes = {0};
    char *copy = stack__value_append_msgpack(&bytes, value)
                     ? stack__arena_copy(arena, bytes.data, bytes.length)
                     : NULL;
    arena->failed |= !copy;
    *length = bytes.length;
    stack__buffer_free(&bytes);
    return (uint8_t *)copy;
}
