#include "config.h"

#include <stdlib.h>
#include <string.h>

struct place {
    int64_t order;
    size_t declared;
};

static stack__text config_text(const stack_tf_value *value, const char *name)
{
    return (stack__text){stack_tf_string(value, name), stack_tf_length(value, name)};
}

/* State from releases up to 2.2.0 has no defaults: it holds nothing, or "", in their place. */
static stack__text text_or(const stack_tf_value *value, const char *name, const char *fallback)
{
    stack__text text = config_text(value, name);
    return text.length ? text : stack__text_from(fallback);
}

bool config_switch(const stack_tf_value *config, const char *name)
{
    return stack_tf_is_null(config, name) || stack_tf_bool(config, name);
}

static int compare_places(const void *left, const void *right)
{
    const struct place *a = left, *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->declared > b->declared) - (a->declared < b->declared);
}

enum encoding config_encoding(const stack_tf_value *block)
{
    const char *name = stack_tf_string(block, "transfer_encoding");
    if (!name)
        return ENCODING_UNSET;
    return strcmp(name, "base64") == 0 ? ENCODING_BASE64 : ENCODING_7BIT;
}

bool config_has_size(const stack_tf_value *config)
{
    return stack_tf_kind_of(config, "max_size") == STACK_TF_NUMBER &&
           stack_tf_is_known(config, "part") && stack_tf_is_known(config, "boundary") &&
           stack_tf_is_known(config, "gzip");
}

static struct part read_part(const stack_tf_value *blocks, size_t index)
{
    const stack_tf_value *block = stack_tf_at(blocks, index);
    enum encoding asked = config_encoding(block);
    return (struct part){
        .content = config_text(block, "content"),
        .content_type = text_or(block, "content_type", DEFAULT_CONTENT_TYPE),
        .filename = config_text(block, "filename"),
        .merge_type = config_text(block, "merge_type"),
        .block = index,
        .asked = asked,
        .base64 = asked == ENCODING_BASE64,
    };
}

bool config_document(struct document *document, stack_tf_call *call, const stack_tf_value *config)
{
    const stack_tf_value *blocks = stack_tf_get(config, "part");
    size_t count = stack_tf_length(blocks, NULL);
    struct place *places = stack_tf_alloc(call, count * sizeof *places);
    struct part *parts = stack_tf_alloc(call, count * sizeof *parts);
    if (!places || !parts)
        return false;

    for (size_t i = 0; i < count; i++)
        places[i] = (struct place){stack_tf_int(stack_tf_at(blocks, i), "order"), i};
    qsort(places, count, sizeof *places, compare_places);
    for (size_t i = 0; i < count; i++)
        parts[i] = read_part(blocks, places[i].declared);
    *document = (struct document){text_or(config, "boundary", DEFAULT_BOUNDARY), parts, count};
    return !stack_tf_failed(call);
}
