/* Visiting the keys of a config's text that the field table lacks, even where it does not parse. */
#include "stack/config/unknown.h"
#include "stack/config/fields.h"
#include "util/base/path.h"

#include <string.h>

typedef struct search {
    stack_unknown_key_callback *visit;
    void *context;
    stack__buffer path, key;
    bool is_our_output;
} search;

static bool search_value(search *self, const stack_field *field, stack__json json);

static bool step_to_key(search *self, stack__json key)
{
    stack__buffer_truncate(&self->key, 0);
    if (!stack__json_append_decoded(&self->key, key))
        return false;
    stack__path_key(&self->path, stack__buffer_text(&self->key), self->key.length,
                    STACK__PATH_NAMES);
    return !self->path.failed;
}

static bool search_member(search *self, const stack_field *object, stack__json key,
                          stack__json value)
{
    const stack_field *member = stack__field_for_key(object, key);
    bool is_ours = self->is_our_output && object == stack_field_root() &&
                   stack__json_is(key, STACK__UNKNOWN_KEYS);
    if (is_ours)
        return true;
    if (!member)
        return step_to_key(self, key) &&
               self->visit(self->context, self->path.data, stack__buffer_text(&self->key), object,
                           value.text, value.length);
    stack__path_key(&self->path, member->name, strlen(member->name), STACK__PATH_NAMES);
    return search_value(self, member, value);
}

static bool holds_objects(const stack_field *field)
{
    while (field && field->kind != STACK_KIND_OBJECT)
        field = stack_field_element(field);
    return field != NULL;
}

/* False ends the search. It goes no deeper than the field table does. */
static bool search_value(search *self, const stack_field *field, stack__json json)
{
    bool is_list = field->kind == STACK_KIND_LIST;
    if (!holds_objects(field) || json.kind != (is_list ? STACK__JSON_ARRAY : STACK__JSON_OBJECT))
        return true;
    size_t parent_length = self->path.length, index = 0;
    bool more = true;
    for (stack__json key = {0}, item = {0};
         more && stack__json_next(json, is_list ? NULL : &key, &item); index++) {
        if (is_list)
            stack__path_index(&self->path, index);
        if (field->kind == STACK_KIND_OBJECT)
            more = search_member(self, field, key, item);
        else
            more = (is_list || step_to_key(self, key)) && search_value(self, field->children, item);
        stack__buffer_truncate(&self->path, parent_length);
    }
    return more;
}

static void search_config(search *self, stack__json config, stack__failure *failure)
{
    self->is_our_output = stack__config_is_our_output(config);
    if (config.kind == STACK__JSON_OBJECT)
        search_value(self, stack_field_root(), config);
    else
        stack__failure_set(
            failure, STACK_ERROR_BAD_RESPONSE, "config",
            "The config must be an object, but it is %s; expected {\"config\": {...}}.",
            stack__json_kind_name(config.kind));
}

stack_status stack_config_unknown_keys(const char *json, size_t length,
                                       stack_unknown_key_callback *visit, void *context,
                                       stack_error **error)
{
    stack__failure failure = {0};
    stack__config_document parts = {0};
    stack__buffer index = {0};
    search self = {.visit = visit, .context = context};
    if (!visit)
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL, "The callback is NULL.");
    else if (stack__config_unwrap(&parts, &index, json, json ? length : 0, STACK__CONFIG_SAVED,
                                  &failure) == STACK_OK)
        search_config(&self, parts.inner, &failure);
    if (self.path.failed || self.key.failed || (index.failed && !index.too_large))
        stack__failure_no_memory(&failure);
    stack__buffer_free(&self.path);
    stack__buffer_free(&self.key);
    stack__buffer_free(&index);
    return stack__failure_export(&failure, error);
}
