/* From the config route's answer to a tree in the shape of the field table. */
#include "stack/config/config.h"
#include "stack/config/fields.h"
#include "stack/config/unknown.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Three bytes of JSON can stand for a whole object of defaults, so size alone is no bound. */
    MAX_VALUES = 8000000
};

typedef struct parser {
    stack_config *config;
    stack__arena *arena;
    stack__failure *failure;
    size_t values;
    bool is_our_output; /* There, null stands for text that was withheld. */
} parser;

static bool read_value(parser *in, const stack__config_place *at, stack__json json);

static bool out_of_memory(parser *in)
{
    stack__failure_no_memory(in->failure);
    return false;
}

static bool wrong_type(parser *in, const stack__config_place *at, const stack_field *field,
                       stack__json json)
{
    static const char *const expected[] = {
        [STACK_KIND_STRING] = "a string",        [STACK_KIND_BOOL] = "a boolean",
        [STACK_KIND_INTEGER] = "a whole number", [STACK_KIND_LIST] = "an array",
        [STACK_KIND_MAP] = "an object",          [STACK_KIND_OBJECT] = "an object",
    };
    const char *found = field->kind == STACK_KIND_INTEGER && json.kind == STACK__JSON_NUMBER
                            ? "written with a point or an exponent, or does not fit in 64 bits"
                            : stack__json_kind_name(json.kind);
    stack__buffer path = {0};
    stack__place_write_path(&path, at);
    const char *name = path.length ? path.data : "config";
    if (path.failed)
        out_of_memory(in);
    else
        stack__failure_set(
            in->failure, STACK_ERROR_BAD_RESPONSE, name,
            "The config field %.500s must be %s, but it is %s. Correct the config at its "
            "source, or check for a newer release of this software.",
            name, expected[field->kind], found);
    stack__buffer_free(&path);
    return false;
}

static bool make_children(parser *in, stack_value *parent, size_t count)
{
    in->values += count;
    if (in->values > MAX_VALUES) {
        stack__failure_set(in->failure, STACK_ERROR_LIMIT, NULL,
                           "The config holds more than %d values, which is the limit.", MAX_VALUES);
        return false;
    }
    parent->length = (uint32_t)count;
    parent->children = count ? stack__arena_array(in->arena, count, sizeof(stack_value)) : NULL;
    return count == 0 || parent->children || out_of_memory(in);
}

/* Copies the usual string itself, since passing on a value that was just read stalls the processor.
 * NULL when memory runs out. */
static STACK__ALWAYS_INLINE const char *decode(parser *in, const stack__json *string,
                                               size_t *length)
{
    *length = string->length > strlen("\"\"") ? string->length - strlen("\"\"") : 0;
    if (*length == 0)
        return "";
    return string->verbatim ? stack__arena_copy(in->arena, string->text + 1, *length)
                            : stack__json_decode(in->arena, *string, length);
}

static bool read_string(parser *in, stack_value *value, stack__json json)
{
    size_t length;
    value->text = decode(in, &json, &length);
    value->length = (uint32_t)length;
    return value->text || out_of_memory(in);
}

static bool read_list(parser *in, const stack__config_place *at, const stack_field *field,
                      stack__json json)
{
    size_t count = stack__json_count(json);
    if (!make_children(in, at->value, count))
        return false;
    stack__json item = {0};
    for (size_t i = 0; i < count && stack__json_next(json, NULL, &item); i++)
        if (!read_value(in, &(stack__config_place){at, field->children, &at->value->children[i], i},
                        item))
            return false;
    return true;
}

/* Of entries with one key only the last is read, so until the map is sorted each holds its value's
 * kind and place in the source. A string is decoded at once, while it is in the cache. */
static void park(parser *in, stack_value *entry, const stack__json *key, const stack__json *item)
{
    size_t key_length, length = item->length;
    const char *name = decode(in, key, &key_length);
    const char *text = item->kind == STACK__JSON_STRING ? decode(in, item, &length) : item->text;
    *entry = (stack_value){.key = name,
                           .key_length = key_length & STACK__LENGTH_MASK,
                           .kind = item->kind & 7U,
                           .text = text,
                           .length = (uint32_t)length};
}

static bool read_parked(parser *in, const stack__config_place *at)
{
    stack_value *entry = at->value;
    stack__json_kind kind = (stack__json_kind)entry->kind;
    if (kind != STACK__JSON_STRING || at->field->kind != STACK_KIND_STRING)
        return read_value(
            in, at, (stack__json){.kind = kind, .text = entry->text, .length = entry->length});
    entry->kind = STACK_KIND_STRING;
    entry->sensitive = at->field->sensitive;
    return true;
}

static bool read_map(parser *in, const stack__config_place *at, const stack_field *field,
                     stack__json json)
{
    stack_value *map = at->value;
    if (!make_children(in, map, stack__json_count(json)))
        return false;
    stack__json key, item = {0};
    for (size_t i = 0; i < map->length && stack__json_next(json, &key, &item); i++)
        park(in, &map->children[i], &key, &item);
    if (in->arena->failed || !stack__value_sort_distinct(map))
        return out_of_memory(in);
    for (size_t i = 0; i < map->length; i++)
        if (!read_parked(in, &(stack__config_place){at, field->children, &map->children[i], 0}))
            return false;
    return true;
}

/* Older servers send one predefined role, and a module that reads only the list must see it. */
static bool widen(parser *in, stack_value *list, const stack_value *single)
{
    if (list->length > 0 || single->length == 0)
        return true;
    if (!make_children(in, list, 1))
        return false;
    list->children[0] =
        (stack_value){.kind = STACK_KIND_STRING, .text = single->text, .length = single->length};
    return true;
}

static bool says_nothing(stack__json json)
{
    return json.kind == STACK__JSON_ABSENT ||
           (json.kind == STACK__JSON_ARRAY && stack__json_count(json) == 0);
}

/* A member with a wire name is also found under its own, which is what our output has. Returns
 * how many keys are unknown. */
static size_t find_members(stack__json *found, const stack_field *field, stack__json json)
{
    const char *names[2 * STACK__MAX_MEMBERS] = {0};
    size_t count = field->member_count;
    for (size_t i = 0; i < field->member_count; i++) {
        names[i] = field->children[i].name;
        if (field->children[i].wire_name)
            names[count++] = field->children[i].wire_name;
    }
    size_t unknown = stack__json_match(found, json, names, count);
    for (size_t i = 0, wire = field->member_count; wire < count; i++)
        if (field->children[i].wire_name && !says_nothing(found[wire++]))
            found[i] = found[wire - 1];
    return unknown;
}

static bool read_object(parser *in, const stack__config_place *at, const stack_field *field,
                        stack__json json)
{
    stack__json found[2 * STACK__MAX_MEMBERS];
    const char *ours = in->is_our_output && !at->parent ? STACK__UNKNOWN_KEYS : NULL;
    if (find_members(found, field, json) > 0 &&
        stack__unknown_keep(in->config, at, json, ours, in->failure) != STACK_OK)
        return false;
    if (!make_children(in, at->value, field->member_count))
        return false;
    for (size_t i = 0; i < field->member_count; i++) {
        const stack_field *member = &field->children[i];
        stack_value *child = &at->value->children[i];
        child->key = member->name;
        child->key_length = strlen(member->name) & STACK__LENGTH_MASK;
        /* Matching passes over null. */
        if (in->is_our_output && !found[i].kind && (member->sensitive || member->may_be_sensitive))
            found[i] = stack__json_get(json, member->name);
        if (!read_value(in, &(stack__config_place){at, member, child, i}, found[i]) ||
            (member->widens_previous && !widen(in, child, child - 1)))
            return false;
    }
    return true;
}

static bool read_value(parser *in, const stack__config_place *at, stack__json json)
{
    const stack_field *field = at->field;
    bool is_withheld = in->is_our_output && json.kind == STACK__JSON_NULL;
    bool absent = json.kind == STACK__JSON_ABSENT || json.kind == STACK__JSON_NULL;
    if (absent)
        json = (stack__json){0};
    stack_value *value = at->value;
    value->kind = (absent && field->optional ? STACK_KIND_NULL : field->kind) & 7U;
    value->sensitive = field->sensitive && field->kind == STACK_KIND_STRING;
    value->number = 0;
    value->length = 0;

    switch ((stack_kind)value->kind) {
    case STACK_KIND_NULL:
        return true;
    case STACK_KIND_STRING:
        if (is_withheld) {
            value->text = stack__config_withheld_text;
            return true;
        }
        if (absent || json.kind == STACK__JSON_STRING)
            return read_string(in, value, json);
        break;
    case STACK_KIND_BOOL:
        value->number = json.kind == STACK__JSON_TRUE;
        if (absent || json.kind == STACK__JSON_TRUE || json.kind == STACK__JSON_FALSE)
            return true;
        break;
    case STACK_KIND_INTEGER:
        if (absent || stack__json_integer(json, &value->number))
            return true;
        break;
    case STACK_KIND_LIST:
        if (absent || json.kind == STACK__JSON_ARRAY)
            return read_list(in, at, field, json);
        break;
    case STACK_KIND_MAP:
        if (absent || json.kind == STACK__JSON_OBJECT)
            return read_map(in, at, field, json);
        break;
    case STACK_KIND_OBJECT:
        if (absent || json.kind == STACK__JSON_OBJECT)
            return read_object(in, at, field, json);
        break;
    }
    return wrong_type(in, at, field, json);
}

stack_status stack__config_unwrap(stack__config_document *parts, stack__buffer *index,
                                  const char *json, size_t length, stack__config_source source,
                                  stack__failure *failure)
{
    if (length > STACK__MAX_DOCUMENT)
        return stack__failure_set(failure, STACK_ERROR_LIMIT, NULL,
                                  "The config is larger than %d MiB, which is the limit.",
                                  STACK__MAX_DOCUMENT_MIB);
    if (length == 0)
        return stack__failure_set(failure, STACK_ERROR_BAD_RESPONSE, NULL,
                                  "The config is empty; expected {\"config\": {...}}.");
    stack__json document;
    stack__json_error problem;
    if (!stack__json_parse_with(&document, json, length, &(stack__json_options){.index = index},
                                &problem))
        return stack__failure_json(failure, STACK_ERROR_BAD_RESPONSE, NULL, "The config", &problem);
    /* Any object would pass for a config of defaults, so our own is known by two of its keys. */
    stack__json found[5];
    stack__json_match(found, document,
                      (const char *[]){"config", "install_id", "sensitive_input_names",
                                       "phone_home_id", STACK__UNKNOWN_KEYS},
                      STACK__COUNT(found));
    bool is_saved = source == STACK__CONFIG_SAVED;
    bool is_our_output = found[1].kind == STACK__JSON_STRING && found[2].kind == STACK__JSON_ARRAY;
    parts->inner =
        found[0].kind == STACK__JSON_ABSENT && is_saved && is_our_output ? document : found[0];
    parts->phone_home_id = found[3];
    parts->unknown_keys = is_saved ? found[4] : (stack__json){0};
    if (parts->inner.kind == STACK__JSON_ABSENT)
        return stack__failure_set(failure, STACK_ERROR_BAD_RESPONSE, "config",
                                  "The JSON holds no config; expected {\"config\": {...}}%s.",
                                  is_saved ? ", or all of the JSON that stackctl config prints"
                                           : "");
    return STACK_OK;
}

static bool read_document(parser *in, stack__config_document parts)
{
    stack_config *config = in->config;
    stack_value id = {0};
    if (parts.phone_home_id.kind == STACK__JSON_STRING &&
        !read_string(in, &id, parts.phone_home_id))
        return false;
    config->phone_home_id = (stack__text){id.text, id.length};
    /* Our output may have been put in a wrapper. */
    if (in->is_our_output && !parts.unknown_keys.kind)
        parts.unknown_keys = stack__json_get(parts.inner, STACK__UNKNOWN_KEYS);
    if (stack__unknown_load(config, parts.unknown_keys, in->failure) != STACK_OK)
        return false;
    return read_value(in,
                      &(stack__config_place){.field = stack_field_root(), .value = &config->root},
                      parts.inner);
}

static stack_status build(stack_config **config, stack__config_document parts,
                          stack__config_source source, stack__failure *failure)
{
    stack_config *parsed = calloc(1, sizeof *parsed);
    if (!parsed)
        return stack__failure_no_memory(failure);
    parser in = {.config = parsed, .arena = &parsed->arena, .failure = failure};
    in.is_our_output = source == STACK__CONFIG_SAVED && stack__config_is_our_output(parts.inner);
    if (!read_document(&in, parts)) {
        stack_config_free(parsed);
        return failure->status;
    }
    stack__unknown_sort(parsed);
    stack__config_mark_sensitive(parsed);
    *config = parsed;
    return STACK_OK;
}

stack_status stack__config_parse(stack_config **config, const char *json, size_t length,
                                 stack__config_source source, stack__failure *failure)
{
    *config = NULL;
    stack__config_document parts = {0};
    stack__buffer index = {0};
    stack_status status = stack__config_unwrap(&parts, &index, json, length, source, failure);
    if (status == STACK_OK)
        status = index.failed && !index.too_large ? stack__failure_no_memory(failure)
                                                  : build(config, parts, source, failure);
    stack__buffer_free(&index);
    return status;
}

stack_status stack_config_parse(stack_config **config, const char *json, size_t length,
                                stack_error **error)
{
    stack__failure failure = {0};
    if (config)
        stack__config_parse(config, json, json ? length : 0, STACK__CONFIG_SAVED, &failure);
    else
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "The config out-parameter is NULL.");
    return stack__failure_export(&failure, error);
}

void stack_config_free(stack_config *config)
{
    if (!config)
        return;
    stack__arena_free(&config->arena);
    stack__buffer_free(&config->answer);
    free(config);
}
