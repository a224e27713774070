#include "plugin/engine/validation/environment.h"

#include "plugin/engine/validation/relations.h"
#include "plugin/rules/rules.h"
#include "plugin/value/codec.h"
#include "util/base/utf8.h"
#include "util/os/environment.h"

#include <string.h>

bool stack__settings_use_environment(const stack__entity *entity)
{
    for (size_t i = 0; i < entity->root.count; i++)
        if (entity->root.children[i].declared.environment)
            return true;
    return false;
}

/* The value of the first variable that is set, and its name. */
static const char *look_up(stack__arena *arena, const char *variables, const char **name)
{
    size_t length;
    for (const char *word; (word = stack__words_next(&variables, &length)) != NULL;) {
        const char *copy = stack__arena_copy(arena, word, length);
        const char *text = copy ? stack__env_get(copy) : NULL;
        if (text) {
            *name = copy;
            return text;
        }
    }
    return NULL;
}

static bool is_spelled(const char *text, const char *word)
{
    size_t length = strlen(text);
    text = stack__text_trim(text, &length);
    return length == strlen(word) && stack__text_equal_nocase(text, word, length);
}

/* Returns what is wrong with the text, or NULL. */
static const char *convert(stack__arena *arena, stack_tf_value *value, const char *text)
{
    stack_tf_kind kind = value->type->kind;
    size_t length = strlen(text);
    stack__json json;
    if (!stack__utf8_valid(text, length))
        return "must be valid UTF-8";
    if (kind == STACK_TF_STRING) {
        stack__value_hold_text(value, stack__arena_copy(arena, text, length), length);
    } else if (kind == STACK_TF_BOOL) {
        bool truth = is_spelled(text, "true") || is_spelled(text, "1");
        if (!truth && !is_spelled(text, "false") && !is_spelled(text, "0"))
            return "must be true, false, 1 or 0";
        stack__value_hold_bool(value, truth);
    } else if (!stack__json_parse(&json, text, length, NULL) || json.kind == STACK__JSON_NULL ||
               !stack__value_from_json(value, json, STACK__JSON_PLAIN)) {
        return kind == STACK_TF_NUMBER ? "must be a number, such as 30 or 0.5"
                                       : "must be JSON that fits the setting's type";
    }
    stack__rules_normalise_strings(arena, value);
    return NULL;
}

/* The most that the configuration sets of what cannot be set with this setting. */
static stack__presence presence_of_rivals(const stack_tf_call *call, size_t index)
{
    const stack__attribute *root = &call->entity->root;
    stack__presence most = STACK__PRESENCE_UNSET;
    for (size_t i = 0; root->rules && i < stack__value_count(call->config); i++) {
        stack__presence presence = stack__presence_of(root, call->config, i);
        if (presence > most && stack__relations_exclude(root->rules->relations, index, i))
            most = presence;
    }
    return most;
}

static void fill_in(stack__findings *findings, size_t index)
{
    stack_tf_call *call = findings->call;
    stack__arena *arena = &call->scope.arena;
    const stack__attribute *setting = &call->entity->root.children[index];
    stack_tf_value *value = call->self->children->at[index];
    /* What the user wrote counts for more than what happens to be in the environment. */
    stack__presence rival = presence_of_rivals(call, index);
    if (rival == STACK__PRESENCE_SET)
        return;
    const char *text = look_up(arena, setting->declared.environment, &findings->variables[index]);
    if (text ? rival == STACK__PRESENCE_UNKNOWN : !findings->is_final) {
        stack__value_reset(value, STACK__VALUE_UNKNOWN);
    } else if (text) {
        const char *reason = convert(arena, value, text);
        stack__findings_invalid(findings, value, reason);
        if (reason)
            stack__value_reset(value, STACK__VALUE_UNKNOWN);
    } else if (setting->rules && setting->rules->demanded) {
        stack__diagnose_plainly(call, value, "Missing required argument", "Set %s.",
                                stack__findings_label(findings, value));
        stack__value_reset(value, STACK__VALUE_UNKNOWN);
    }
}

void stack__settings_apply_environment(stack__findings *findings)
{
    stack_tf_call *call = findings->call;
    const stack__attribute *root = &call->entity->root;
    findings->variables =
        stack__arena_array(&call->scope.arena, root->count, sizeof *findings->variables);
    for (size_t i = 0; findings->variables && i < stack__value_count(call->self); i++)
        if (root->children[i].declared.environment &&
            call->self->children->at[i]->state == STACK__VALUE_NULL)
            fill_in(findings, i);
}
