/* The text of a stamp is stored, so it must stay readable; docs/reference/formats.md gives its
 * format. */
#include "stack/report/stamp.h"

#include "stack/config/config.h"
#include "stack/config/redact.h"
#include "util/base/sha256.h"
#include "util/base/wipe.h"

#include <stdlib.h>
#include <string.h>

enum {
    FORMAT = 1,
    HASH_DIGITS = 8, /* Enough to notice a change, and little for the state to hold. */
    ENTRY_DIGITS = 2 * HASH_DIGITS,
    EMPTIED = 0 /* In place of a value's hash. */
};

typedef struct stack__stamp_entry {
    uint32_t name, value;
} entry;

static const char hex_digits[] = "0123456789abcdef";

/* ---- Hashes ---- */

/* Of the install's id, a NUL and the name; then, unless `value` is NULL, a NUL and the value. */
static uint32_t hash_of(const char *install_id, stack__text name, const stack__text *value)
{
    stack__sha256_context hash;
    stack__sha256_start(&hash);
    stack__sha256_add(&hash, install_id, strlen(install_id) + 1);
    stack__sha256_add(&hash, name.data, name.length);
    if (value) {
        stack__sha256_add(&hash, "", 1);
        stack__sha256_add(&hash, value->data, value->length);
    }
    stack__sha256_finish(&hash);
    return hash.state[0];
}

static uint32_t hash_of_reported(const stack__stamp *stamp, const stack__input *input)
{
    return input->value.length ? hash_of(stamp->install_id, input->name, &input->value) : EMPTIED;
}

static int compare_names(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    return (a->name > b->name) - (a->name < b->name);
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = compare_names(a, b);
    return order ? order : (a->value > b->value) - (a->value < b->value);
}

static entry *find(const stack__stamp *stamp, stack__text name)
{
    if (stamp->count == 0)
        return NULL;
    const entry key = {.name = hash_of(stamp->install_id, name, NULL)};
    return bsearch(&key, stamp->entries, stamp->count, sizeof key, compare_names);
}

/* Two names may have one hash, so this looks at all of their entries. */
static bool holds(const stack__stamp *stamp, entry wanted)
{
    return bsearch(&wanted, stamp->entries, stamp->count, sizeof wanted, compare_entries) != NULL;
}

bool stack__stamp_has(const stack__stamp *stamp, stack__text name)
{
    return find(stamp, name) != NULL;
}

stack__stamp_match stack__stamp_compare(const stack__stamp *stamp, stack__text name,
                                        stack__text value)
{
    const entry *found = find(stamp, name);
    if (!found)
        return STACK__STAMP_LACKS;
    if (holds(stamp, (entry){found->name, hash_of(stamp->install_id, name, &value)}))
        return STACK__STAMP_SAME;
    return holds(stamp, (entry){found->name, EMPTIED}) ? STACK__STAMP_EMPTIED
                                                       : STACK__STAMP_DIFFERENT;
}

/* ---- Writing ---- */

static void write_hash(stack__buffer *out, uint32_t hash)
{
    char digits[HASH_DIGITS];
    for (size_t i = HASH_DIGITS; i-- > 0; hash >>= 4)
        digits[i] = hex_digits[hash & 0xF];
    stack__buffer_append(out, digits, sizeof digits);
}

/* The inputs are those that `shown` has whole. */
static void write_stamp(stack__buffer *out, const stack_config *config, const stack_config *shown)
{
    const char *install_id = stack_config_string(config, "install_id");
    const stack_value *inputs = stack_config_find(shown, "install_inputs");
    stack__json_emit(out, "{\"stamp\":%d", FORMAT);
    stack__json_emit_text(out, "install_id", install_id);
    stack__json_emit_text(out, "stack_version_id", stack_config_string(config, "stack_version_id"));
    stack__json_emit(out, "\"inputs\":\"");
    stack__buffer_reserve(out, stack_value_count(inputs) * ENTRY_DIGITS + strlen("\"}"));
    for (size_t i = 0; i < stack_value_count(inputs); i++) {
        const stack_value *input = stack_value_at(inputs, i);
        if (stack_value_is_withheld(input))
            continue;
        stack__text name, value;
        name.data = stack_value_key_at(inputs, i, &name.length);
        value.data = stack_value_string(input, &value.length);
        write_hash(out, hash_of(install_id, name, NULL));
        write_hash(out, hash_of(install_id, name, &value));
    }
    stack__buffer_string(out, "\"}");
}

/* An input that is not sensitive itself may hold a copy of one that is. */
static void write_redacted_stamp(stack__buffer *out, const stack_config *config,
                                 stack__failure *failure)
{
    stack_config *safe;
    if (stack__config_withhold(&safe, config, NULL, 0, failure) == STACK_OK)
        write_stamp(out, config, safe);
    stack_config_free(safe);
}

stack_status stack_config_stamp(char **stamp, const stack_config *config, unsigned flags,
                                stack_error **error)
{
    stack__failure failure = {0};
    stack__buffer out = {0};
    if (!stamp || !config)
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "The config or the out-parameter is NULL.");
    else if (flags & ~STACK_STAMP_SENSITIVE)
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "This release of libstack does not know the flags %#x.", flags);
    else if ((flags & STACK_STAMP_SENSITIVE) || config->is_redacted)
        write_stamp(&out, config, config);
    else
        write_redacted_stamp(&out, config, &failure);
    if (out.failed) {
        stack__failure_no_memory(&failure);
        stack__buffer_free(&out);
    }
    if (stamp)
        *stamp = out.data;
    return stack__failure_export(&failure, error);
}

/* ---- Reading ---- */

static uint32_t read_hash(const char *digits)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < HASH_DIGITS; i++)
        hash = hash << 4 | (uint32_t)(strchr(hex_digits, digits[i]) - hex_digits);
    return hash;
}

static bool is_entries(stack__json inputs)
{
    return inputs.kind == STACK__JSON_STRING && (inputs.length - 2) % ENTRY_DIGITS == 0 &&
           strspn(inputs.text + 1, hex_digits) == inputs.length - 2;
}

static bool read_entries(stack__stamp *stamp, stack__json inputs)
{
    size_t count = (inputs.length - 2) / ENTRY_DIGITS;
    if (count == 0)
        return true;
    stamp->entries = calloc(count, sizeof *stamp->entries);
    if (!stamp->entries)
        return false;
    for (const char *at = inputs.text + 1; stamp->count < count; at += ENTRY_DIGITS)
        stamp->entries[stamp->count++] = (entry){read_hash(at), read_hash(at + HASH_DIGITS)};
    qsort(stamp->entries, count, sizeof *stamp->entries, compare_entries);
    return true;
}

static bool read_string(char **out, stack__json string)
{
    stack__buffer text = {0};
    if (!stack__buffer_string(&text, "") || !stack__json_append_decoded(&text, string)) {
        stack__buffer_free(&text);
        return false;
    }
    *out = text.data;
    return true;
}

stack_status stack__stamp_parse(stack__stamp *stamp, const char *text, stack__failure *failure)
{
    stack__json root = {0};
    int64_t format = 0;
    if (stack__json_parse(&root, text, strlen(text), NULL))
        stack__json_integer(stack__json_get(root, "stamp"), &format);
    if (format > FORMAT)
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "stamp",
            "The stamp was made by a later release of libstack. Read the config "
            "again, and use its stamp.");
    stack__json install_id = stack__json_get(root, "install_id");
    stack__json version = stack__json_get(root, "stack_version_id");
    stack__json inputs = stack__json_get(root, "inputs");
    if (format != FORMAT || install_id.kind != STACK__JSON_STRING ||
        version.kind != STACK__JSON_STRING || !is_entries(inputs))
        return stack__failure_set(
            failure, STACK_ERROR_INVALID, "stamp",
            "The stamp is damaged. Give the whole text that stack_config_stamp "
            "wrote, or read the config again.");
    stamp->has_version = stamp->is_from_config = true;
    if (read_string(&stamp->install_id, install_id) && read_string(&stamp->version, version) &&
        read_entries(stamp, inputs))
        return STACK_OK;
    stack__stamp_free(stamp);
    return stack__failure_no_memory(failure);
}

/* ---- Reported inputs ---- */

bool stack__stamp_add_reported(stack__stamp *stamp, const char *install_id,
                               const stack__inputs *inputs)
{
    if (inputs->count == 0)
        return true;
    if (!stamp->install_id) {
        stack__buffer copy = {0};
        if (!stack__buffer_string(&copy, install_id))
            return false;
        stamp->install_id = copy.data;
    }
    entry *entries = calloc(stamp->count + inputs->count, sizeof *entries);
    if (!entries)
        return false;
    if (stamp->count)
        memcpy(entries, stamp->entries, stamp->count * sizeof *entries);
    free(stamp->entries);
    stamp->entries = entries;
    size_t count = stamp->count;
    for (size_t i = 0; i < inputs->count; i++) {
        const stack__input *input = &inputs->items[i];
        if (input->value.data && !find(stamp, input->name))
            entries[count++] =
                (entry){hash_of(install_id, input->name, NULL), hash_of_reported(stamp, input)};
    }
    stamp->count = count;
    qsort(entries, count, sizeof *entries, compare_entries);
    return true;
}

void stack__stamp_follow(stack__stamp *stamp, const stack__inputs *inputs)
{
    for (size_t i = 0; i < inputs->count; i++) {
        entry *found = inputs->items[i].value.data ? find(stamp, inputs->items[i].name) : NULL;
        if (found)
            found->value = hash_of_reported(stamp, &inputs->items[i]);
    }
    if (stamp->count)
        qsort(stamp->entries, stamp->count, sizeof *stamp->entries, compare_entries);
}

void stack__stamp_clear_inputs(stack__stamp *stamp)
{
    stack__wipe_free_string(stamp->install_id);
    free(stamp->entries);
    *stamp = (stack__stamp){.has_version = stamp->has_version, .version = stamp->version};
}

void stack__stamp_free(stack__stamp *stamp)
{
    stack__stamp_clear_inputs(stamp);
    stack__wipe_free_string(stamp->version);
    *stamp = (stack__stamp){0};
}
