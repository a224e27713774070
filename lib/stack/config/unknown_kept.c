#include "stack/config/fields.h"
#include "stack/config/unknown.h"
#include "util/base/path.h"
#include "util/base/sha256.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    WORD_DIGITS = 8,
    /* A long name stands in the path of each key below it, so the config's size is no bound. */
    MAX_KEPT_MIB = 256
};

bool stack__config_is_our_output(stack__json config)
{
    return stack__json_get(config, "sensitive_input_names").kind == STACK__JSON_ARRAY;
}

static stack_status add(stack_config *config, stack__unknown_key key, stack__failure *failure)
{
    config->unknown_size += sizeof key + key.path.length + key.value.length;
    if (config->unknown_size >> 20 >= MAX_KEPT_MIB)
        return stack__failure_set(failure, STACK_ERROR_LIMIT, NULL,
                                  "The config's unknown keys take more than %d MiB with their "
                                  "paths, which is the limit.",
                                  MAX_KEPT_MIB);
    stack__unknown_key *keys =
        stack__arena_grow(&config->arena, config->unknown, config->unknown_count, sizeof key);
    if (config->arena.failed)
        return stack__failure_no_memory(failure);
    key.position = config->unknown_count;
    keys[config->unknown_count++] = key;
    config->unknown = keys;
    return STACK_OK;
}

stack_status stack__unknown_keep(stack_config *config, const stack__config_place *at,
                                 stack__json object, const char *except, stack__failure *failure)
{
    stack__arena *arena = &config->arena;
    for (stack__json key, value = {0}; stack__json_next(object, &key, &value);) {
        if (value.kind == STACK__JSON_NULL || stack__field_for_key(at->field, key) ||
            (except && stack__json_is(key, except)))
            continue;
        stack__buffer path = {0}, name = {0};
        stack__place_write_path(&path, at);
        arena->failed |= !stack__json_append_decoded(&name, key);
        stack__path_key(&path, stack__buffer_text(&name), name.length, STACK__PATH_NAMES);
        stack__buffer_free(&name);
        stack__unknown_key kept = {.path = stack__arena_take(arena, &path)};
        kept.value =
            (stack__text){stack__arena_copy(arena, value.text, value.length), value.length};
        if (add(config, kept, failure) != STACK_OK)
            return failure->status;
    }
    return STACK_OK;
}

static stack_status damaged(stack__failure *failure)
{
    return stack__failure_set(failure, STACK_ERROR_BAD_RESPONSE, STACK__UNKNOWN_KEYS,
                              "The config's " STACK__UNKNOWN_KEYS " must give a digest for each "
                              "path. Save the config again.");
}

stack_status stack__unknown_load(stack_config *config, stack__json saved, stack__failure *failure)
{
    if (saved.kind > STACK__JSON_NULL && saved.kind != STACK__JSON_OBJECT)
        return damaged(failure);
    for (stack__json path, digest = {0}; stack__json_next(saved, &path, &digest);) {
        stack__unknown_key kept = {.is_digest = true};
        kept.path.data = stack__json_decode(&config->arena, path, &kept.path.length);
        kept.value.data = stack__json_decode(&config->arena, digest, &kept.value.length);
        if (kept.value.data && kept.value.length != STACK__DIGEST_SIZE - 1)
            return damaged(failure);
        if (add(config, kept, failure) != STACK_OK)
            return failure->status;
    }
    return STACK_OK;
}

static int compare_keys(const void *left, const void *right)
{
    const stack__unknown_key *a = left, *b = right;
    int order = stack__text_order(a->path, b->path);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

void stack__unknown_sort(stack_config *config)
{
    stack__unknown_key *keys = config->unknown;
    size_t count = config->unknown_count;
    if (count < 2)
        return;
    qsort(keys, count, sizeof *keys, compare_keys);
    config->unknown_count = 0;
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || stack__text_order(keys[i].path, keys[i + 1].path) != 0)
            keys[config->unknown_count++] = keys[i];
}

bool stack__unknown_digest(char digest[STACK__DIGEST_SIZE], const stack__unknown_key *key)
{
    if (key->is_digest) {
        memcpy(digest, key->value.data, STACK__DIGEST_SIZE);
        return true;
    }
    stack__json value;
    stack__buffer text = {0};
    stack__buffer_append(&text, key->path.data, key->path.length + 1);
    if (stack__json_parse(&value, key->value.data, key->value.length, NULL))
        stack__json_write_canonical(&text, value, false);
    stack__sha256_context hash;
    stack__sha256_start(&hash);
    stack__sha256_add(&hash, stack__buffer_text(&text), text.length);
    stack__sha256_finish(&hash);
    for (size_t i = 0; i < STACK__SHA256_WORDS; i++)
        snprintf(digest + i * WORD_DIGITS, WORD_DIGITS + 1, "%08" PRIx32, hash.state[i]);
    bool ok = !text.failed;
    stack__buffer_free(&text);
    return ok;
}

void stack__unknown_write(stack__buffer *out, const stack_config *config)
{
    if (config->unknown_count == 0)
        return;
    stack__json_emit(out, "\"" STACK__UNKNOWN_KEYS "\":{");
    for (size_t i = 0; i < config->unknown_count; i++) {
        char digest[STACK__DIGEST_SIZE];
        const stack__unknown_key *key = &config->unknown[i];
        out->failed |= !stack__unknown_digest(digest, key);
        stack__json_emit_key(out, key->path.data, key->path.length);
        stack__json_emit_string(out, digest, STACK__DIGEST_SIZE - 1);
    }
    stack__buffer_byte(out, '}');
}
