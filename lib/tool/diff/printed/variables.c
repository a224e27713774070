/* A config from its variables. A name such as GCP_CUSTOM_ROLES_A_POLICIES_B_0 can be split in
 * several ways, so this follows the field table in the order in which they were printed. */
#include "base/json.h"
#include "tool/common/strings.h"
#include "tool/diff/printed/printed.h"
#include "tool/diff/printed/spellings.h"
#include "tool/formats/config_text.h"

#include <string.h>

#define FIRST_NAME "INSTALL_ID"

typedef struct reader {
    stack__job *job;
    const stack__variable *next, *end;
    stack__buffer name; /* Of the value in hand. */
    stack__buffer out;
    const char *cloud;
    /* The sensitive inputs of each side. Only their exact names keep their values from showing. */
    stack__spellings own_secrets, other_secrets;
    bool omits_secrets;
} reader;

static bool read_value(reader *in, const stack_field *field, const stack_value *other);

static bool refuse(const reader *in)
{
    if (in->next == in->end)
        return STACK__FAIL(in->job, "it is cut off; save the config again");
    return STACK__FAIL(in->job,
                       "line %zu is not what `stackctl config` prints in that place; save the "
                       "config again",
                       in->next->line);
}

/* What the next variable's name has after the name in hand, or NULL if it is not part of that. */
static const char *next_below(const reader *in)
{
    if (in->next == in->end || !stack__has_prefix(in->next->name, stack__buffer_text(&in->name)))
        return NULL;
    const char *rest = in->next->name + in->name.length;
    return *rest == '\0' || *rest == '_' ? rest : NULL;
}

static bool next_is_in_hand(const reader *in)
{
    const char *rest = next_below(in);
    return rest && !*rest;
}

static stack__text key_at(const stack_value *map, size_t index)
{
    stack__text key;
    key.data = stack_value_key_at(map, index, &key.length);
    return key;
}

static bool read_scalar(reader *in, const stack_field *field)
{
    if (!next_is_in_hand(in)) {
        /* It is withheld, or an older release did not have the field. */
        in->omits_secrets |= stack_field_is_sensitive(field);
        stack__emit(&in->out, "null");
        return in->next != in->end || refuse(in);
    }
    stack__text text = in->next->value;
    stack__json literal;
    if (stack_field_kind(field) == STACK_KIND_STRING)
        stack__emit_string(&in->out, text.data, text.length);
    else if (stack__json_parse(&literal, text.data, text.length, NULL))
        stack__emit_copy(&in->out, (stack__json){0}, literal);
    else
        return refuse(in);
    if (strcmp(stack_field_name(field), "cloud") == 0)
        in->cloud = text.data;
    in->next++;
    return true;
}

static bool read_object(reader *in, const stack_field *object, const stack_value *other)
{
    size_t parent_length = in->name.length;
    stack__emit(&in->out, "{");
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(object, i)); i++) {
        const char *name = stack_field_name(member);
        stack__buffer_string(&in->name, object == stack_field_root() ? "" : "_");
        stack__append_variable_name(&in->name, name);
        if (stack_field_kind(member) != STACK_KIND_OBJECT || next_below(in)) {
            stack__emit_key(&in->out, name, strlen(name));
            if (!read_value(in, member, stack_value_at(other, i)))
                return false;
        } else if (in->next == in->end && strcmp(name, in->cloud) == 0) {
            return refuse(in);
        }
        stack__buffer_truncate(&in->name, parent_length);
    }
    return stack__buffer_byte(&in->out, '}');
}

/* ---- Lists ---- */

static stack__text name_of(const stack_value *item)
{
    return stack__value_text(stack_value_get(item, "name"));
}

/* The other side's item with the name that the next variable gives. */
static const stack_value *namesake(const reader *in, const stack__spellings *items,
                                   const stack_value *at_same_index)
{
    if (stack__text_order(name_of(at_same_index), in->next->value) == 0)
        return at_same_index;
    const stack__spelling *found =
        stack__spellings_find(items, stack__stem_of(in->job, in->next->value));
    return found ? found->value : NULL;
}

static bool read_list(reader *in, const stack_field *element, const stack_value *other)
{
    bool of_objects = stack_field_kind(element) == STACK_KIND_OBJECT;
    stack__spellings items = {0};
    for (size_t i = 0; of_objects && i < stack_value_count(other); i++)
        stack__spellings_add(in->job, &items, name_of(stack_value_at(other, i)),
                             stack_value_at(other, i));
    stack__spellings_sort(&items);

    size_t parent_length = in->name.length;
    stack__emit(&in->out, "[");
    for (size_t i = 0; stack__buffer_format(&in->name, "_%zu", i) &&
                       (of_objects ? next_below(in) != NULL : next_is_in_hand(in));
         i++) {
        if (!read_value(in, element,
                        of_objects ? namesake(in, &items, stack_value_at(other, i)) : NULL))
            return false;
        stack__buffer_truncate(&in->name, parent_length);
    }
    stack__buffer_truncate(&in->name, parent_length);
    return stack__buffer_byte(&in->out, ']');
}

/* ---- Maps ---- */

/* How the name ends of a variable that every element has, and that none before it ends in. */
static const char *landmark_of(stack__job *job, const stack_field *element)
{
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(element, i)); i++) {
        const char *name = stack_field_name(member);
        if (stack_field_kind(member) == STACK_KIND_BOOL)
            return stack__stem_of(job, stack__text_from(name)).data;
    }
    return stack_field_kind(element) == STACK_KIND_LIST ? "_0" : "";
}

/* Looks ahead to the landmark, whose name shows where the next key ends. */
static const stack__variable *find_stem(const reader *in, stack__text *stem, const char *landmark)
{
    for (reader ahead = *in; (stem->data = next_below(&ahead)); ahead.next++) {
        if (stack__has_suffix(stem->data, landmark)) {
            stem->length = strlen(stem->data) - strlen(landmark);
            return ahead.next;
        }
    }
    return NULL;
}

static bool write_key(reader *in, const stack_field *map, stack__spelling *const found[3],
                      stack__text stem)
{
    const stack__spelling *best = NULL;
    for (size_t i = 0; i < 3; i++) {
        if (!found[i])
            continue;
        if (found[i]->is_ambiguous)
            return STACK__FAIL(in->job,
                               "line %zu could be about either of two names in %s that differ only "
                               "in case or punctuation; save the config with --format json",
                               in->next->line, stack_field_name(map));
        found[i]->is_used = true;
        best = best ? best : found[i];
    }
    if (best)
        return stack__emit_key(&in->out, best->key.data, best->key.length);
    const char *key =
        stack__job_lowercase(in->job, stack__job_copy(in->job, stem.data, stem.length));
    key += *key == '_';
    return stack__emit_key(&in->out, key, strlen(key));
}

/* An empty list sets no variable, and neither does a withheld input, so their keys are taken from
 * the other side. */
static void write_silent_entries(reader *in, const stack__spellings *others, bool is_inputs)
{
    for (size_t i = 0; i < others->count; i++) {
        const stack__spelling *entry = &others->items[i];
        bool is_silent = is_inputs ? stack__spellings_find(&in->own_secrets, entry->stem) != NULL
                                   : stack_value_kind(entry->value) == STACK_KIND_LIST &&
                                         !stack_value_count(entry->value);
        if (is_silent && !entry->is_used) {
            stack__emit_key(&in->out, entry->key.data, entry->key.length);
            stack__emit(&in->out, "null");
        }
    }
}

static bool read_map(reader *in, const stack_field *map, const stack_value *other)
{
    const stack_field *element = stack_field_element(map);
    bool is_inputs = strcmp(stack_field_name(map), "install_inputs") == 0;
    const char *landmark = landmark_of(in->job, element);
    stack__spellings others = {0};
    for (size_t i = 0; i < stack_value_count(other); i++)
        stack__spellings_add(in->job, &others, key_at(other, i), stack_value_at(other, i));
    stack__spellings_sort(&others);

    size_t parent_length = in->name.length;
    stack__emit(&in->out, "{");
    while (next_below(in)) {
        stack__text stem;
        const stack__variable *marked = find_stem(in, &stem, landmark);
        if (!marked) {
            while (next_below(in))
                in->next++;
            return refuse(in);
        }
        stack__spelling *const found[] = {
            is_inputs ? stack__spellings_find(&in->own_secrets, stem) : NULL,
            is_inputs ? stack__spellings_find(&in->other_secrets, stem) : NULL,
            stack__spellings_find(&others, stem)};
        if (!stack__buffer_append(&in->name, stem.data, stem.length) ||
            !write_key(in, map, found, stem) ||
            !read_value(in, element, found[2] ? found[2]->value : NULL))
            return false;
        if (in->next <= marked)
            return refuse(in);
        stack__buffer_truncate(&in->name, parent_length);
    }
    write_silent_entries(in, &others, is_inputs);
    return stack__buffer_byte(&in->out, '}');
}

/* ---- The whole ---- */

static bool read_value(reader *in, const stack_field *field, const stack_value *other)
{
    switch (stack_field_kind(field)) {
    case STACK_KIND_OBJECT:
        return read_object(in, field, other);
    case STACK_KIND_LIST:
        return read_list(in, stack_field_element(field), other);
    case STACK_KIND_MAP:
        return read_map(in, field, other);
    default:
        return read_scalar(in, field);
    }
}

static void gather_secrets(reader *in, const stack_config *other)
{
    const char *start =
        stack__job_format(in->job, "%sSENSITIVE_INPUT_NAMES_", stack__buffer_text(&in->name));
    for (const stack__variable *variable = in->next; variable != in->end; variable++)
        if (stack__has_prefix(variable->name, start))
            stack__spellings_add(in->job, &in->own_secrets, variable->value, NULL);
    const stack_value *names = stack_config_find(other, "sensitive_input_names");
    for (size_t i = 0; i < stack_value_count(names); i++)
        stack__spellings_add(in->job, &in->other_secrets,
                             stack__value_text(stack_value_at(names, i)), NULL);
    stack__spellings_sort(&in->own_secrets);
    stack__spellings_sort(&in->other_secrets);
}

static bool check_each_is_set_once(stack__job *job, const stack__variables *variables)
{
    stack__strings names = {0};
    for (size_t i = 0; i < variables->count; i++)
        stack__strings_add(job, &names, variables->items[i].name);
    stack__strings_sort(&names);
    for (size_t i = 1; i < names.count; i++)
        if (strcmp(names.items[i - 1], names.items[i]) == 0)
            return STACK__FAIL(job, "it sets a variable twice; save one config in each file");
    return true;
}

bool stack__variables_to_json(stack__job *job, stack__text *json, bool *omits_secrets,
                              const stack__variables *variables, const stack_config *other)
{
    reader in = {job, variables->items, variables->items + variables->count, .cloud = ""};
    if (!stack__has_suffix(in.next->name, FIRST_NAME))
        return refuse(&in);
    /* What comes before is the --env-prefix. */
    stack__buffer_append(&in.name, in.next->name, strlen(in.next->name) - strlen(FIRST_NAME));
    gather_secrets(&in, other);
    bool ok = check_each_is_set_once(job, variables) &&
              read_object(&in, stack_field_root(), stack_config_root(other)) &&
              (in.next == in.end || refuse(&in));
    for (size_t i = 0; i < in.own_secrets.count; i++)
        in.omits_secrets |= !in.own_secrets.items[i].is_used;
    *omits_secrets = in.omits_secrets;
    *json = stack__job_take(job, &in.out);
    job->arena.failed |= in.name.failed;
    stack__buffer_free(&in.name);
    return ok && !job->arena.failed;
}
