#include "plugin/rules/rules.h"

#include "plugin/rules/describe.h"
#include "plugin/value/codec.h"
#include "plugin/value/compare.h"
#include "plugin/value/nfc.h"
#include "plugin/value/number.h"
#include "util/base/utf8.h"

#include <stdlib.h>
#include <string.h>

/* By its digits, since a double would lose a small fraction and an integer a large number. */
static bool is_whole(const char *number)
{
    const char *point = number + strcspn(number, ".eE"), *end = point + strcspn(point, "eE");
    long exponent = *end ? strtol(end + 1, NULL, 10) : 0;
    while (end > number && strchr("-0.", end[-1]))
        end--;
    /* Where the last digit that is not 0 stands: 1 for tenths, 0 for units, -1 for tens. */
    ptrdiff_t decimals = end - point - (end > point);
    return stack__number_is_finite(number) && (end == number || decimals <= exponent);
}

/* ---- Building ---- */

static bool need(const stack__declaration_checker *checker, bool kept, const char *rule)
{
    if (!kept)
        stack__declaration_error(checker, "%s", rule);
    return kept;
}

static bool is_bound(const char *text)
{
    return !text || stack__number_valid(text, strlen(text));
}

static bool check_range(const stack__declaration_checker *checker,
                        const stack_tf_attribute *declared, stack_tf_kind kind)
{
    const char *min = declared->min, *max = declared->max;
    return need(checker, kind == STACK_TF_NUMBER || (!min && !max),
                "`min` and `max` need a number, or a collection of numbers") &&
           need(checker, is_bound(min) && is_bound(max),
                "`min` and `max` must be numbers as JSON writes them, such as \"-0.5\"") &&
           need(checker, !min || !max || stack__number_compare(min, max) <= 0,
                "`min` is greater than `max`");
}

/* The bounds must be sound. Ones with a fraction may have no whole number between them. */
static bool check_whole(const stack__declaration_checker *checker,
                        const stack_tf_attribute *declared, stack_tf_kind kind)
{
    const char *min = declared->min, *max = declared->max;
    return !declared->whole || (need(checker, kind == STACK_TF_NUMBER,
                                     "`whole` needs a number, or a collection of numbers") &&
                                need(checker, (!min || is_whole(min)) && (!max || is_whole(max)),
                                     "with `whole`, `min` and `max` must be whole numbers too"));
}

static bool check_length(const stack__declaration_checker *checker,
                         const stack_tf_attribute *declared, stack_tf_kind kind)
{
    return need(checker,
                kind == STACK_TF_STRING || !stack__rule_is_declared(declared, STACK__RULE_LENGTH),
                "`min_length` and `max_length` need a string, or a collection of strings") &&
           need(checker, !declared->max_length || declared->min_length <= declared->max_length,
                "`min_length` is greater than `max_length`");
}

static bool build_pattern(stack__rules *rules, const stack__declaration_checker *checker,
                          stack_tf_kind kind)
{
    const char *words = rules->declared->pattern_words, *problem;
    if (!rules->declared->pattern)
        return need(checker, !words, "`pattern_words` needs a `pattern`");
    if (!need(checker, kind == STACK_TF_STRING,
              "`pattern` needs a string, or a collection of strings") ||
        !need(checker,
              !words || (!stack__text_is_blank(words) && stack__utf8_valid(words, strlen(words))),
              "`pattern_words` must be valid UTF-8, and not blank"))
        return false;
    rules->pattern =
        stack__pattern_compile(&checker->scope->arena, rules->declared->pattern, &problem);
    if (problem)
        stack__declaration_error(checker, "`pattern` is not a regular expression: %s", problem);
    return rules->pattern != NULL;
}

void stack__rules_normalise_strings(stack__arena *arena, stack_tf_value *value)
{
    if (value->state == STACK__VALUE_KNOWN && value->type->kind == STACK_TF_STRING) {
        stack__text text = stack__nfc_normalize(arena, value->text, value->length);
        stack__value_hold_text(value, text.data, text.length);
    }
    for (size_t i = 0; i < stack__value_count(value); i++)
        stack__rules_normalise_strings(arena, value->children->at[i]);
}

static bool build_allowed(stack__rules *rules, const stack__declaration_checker *checker,
                          const stack__type *type)
{
    const stack_tf_attribute *declared = rules->declared;
    stack__scope *scope = checker->scope;
    stack__json json;
    if (!declared->one_of_json)
        return need(checker, !declared->one_of || type->kind == STACK_TF_STRING,
                    "`one_of` needs a string, or a collection of strings");
    if (!need(checker, !declared->one_of, "has both `one_of` and `one_of_json`; keep one") ||
        !need(checker, !declared->attributes,
              "`one_of_json` cannot go with `attributes`; give the rule to those") ||
        !need(
            checker,
            stack__json_parse(&json, declared->one_of_json, strlen(declared->one_of_json), NULL) &&
                json.kind == STACK__JSON_ARRAY && stack__json_count(json),
            "`one_of_json` must be a JSON array of at least one value"))
        return false;

    const stack__type *list = stack__type_collection(&scope->arena, STACK_TF_LIST, type);
    stack_tf_value *allowed = list ? stack__value_new(scope, list) : NULL;
    if (!allowed || !stack__value_from_json(allowed, json, STACK__JSON_PLAIN)) {
        if (!scope->arena.failed)
            stack__declaration_error(checker, "`one_of_json` does not fit%s: a value %s",
                                     rules->depth ? " the elements" : "", scope->misfit_reason);
        return false;
    }
    for (size_t i = 0; i < allowed->length; i++)
        if (!need(checker, allowed->children->at[i]->state != STACK__VALUE_NULL,
                  "`one_of_json` holds null, which means that nothing is set; leave it out"))
            return false;
    stack__rules_normalise_strings(&scope->arena, allowed);
    rules->allowed = allowed;
    return true;
}

bool stack__rules_build(stack__rules *rules, const stack__declaration_checker *checker,
                        const stack_tf_attribute *declared, const stack__type *type)
{
    rules->declared = declared;
    for (; type->element; type = type->element)
        rules->depth++;
    bool sound =
        check_range(checker, declared, type->kind) && check_whole(checker, declared, type->kind);
    sound &= check_length(checker, declared, type->kind);
    sound &= build_pattern(rules, checker, type->kind);
    sound &= build_allowed(rules, checker, type);
    sound &= need(checker,
                  type->kind == STACK_TF_STRING ||
                      !(declared->flags & (STACK_TF_JSON | STACK_TF_IGNORE_CASE)),
                  "JSON and IGNORE_CASE need a string, or a collection of strings");
    return sound;
}

/* ---- Checking ---- */

static bool is_in_range(const stack_tf_attribute *declared, const char *number)
{
    return (!declared->whole || is_whole(number)) &&
           (!declared->min || stack__number_compare(number, declared->min) >= 0) &&
           (!declared->max || stack__number_compare(number, declared->max) <= 0);
}

static bool has_allowed_length(const stack_tf_attribute *declared, const stack_tf_value *value)
{
    size_t characters = 0;
    for (size_t i = 0; i < value->length; i++)
        characters += ((unsigned char)value->text[i] & 0xC0) != 0x80;
    return characters >= declared->min_length &&
           (!declared->max_length || characters <= declared->max_length);
}

static bool has_text(const stack__rules *rules, const stack_tf_value *value, const char *text,
                     size_t length)
{
    return value->length == length && (rules->declared->flags & STACK_TF_IGNORE_CASE
                                           ? stack__text_equal_nocase(value->text, text, length)
                                           : memcmp(value->text, text, length) == 0);
}

static bool is_among(const stack__rules *rules, const stack_tf_value *value,
                     const stack_tf_value *choices);

/* In a value of type "any", JSON cannot say which kind of sequence, or of keyed value, it means. */
static bool is_alike(const stack__rules *rules, const stack_tf_value *value,
                     const stack_tf_value *choice)
{
    stack_tf_kind kind = value->type->kind, other = choice->type->kind;
    if (value->state != STACK__VALUE_KNOWN || choice->state != STACK__VALUE_KNOWN)
        return value->state == choice->state;
    if (kind == STACK_TF_STRING && other == kind)
        return has_text(rules, value, choice->text, choice->length);
    if (stack__kind_is_primitive(kind) || stack__kind_is_primitive(other))
        return stack__value_equal(&stack__value_scope(value)->arena, value, choice);
    if (stack__kind_is_keyed(kind) != stack__kind_is_keyed(other) ||
        value->length != choice->length)
        return false;
    for (size_t i = 0; i < value->length; i++) {
        const stack_tf_value *child = value->children->at[i];
        const stack_tf_value *counterpart = stack__value_counterpart(choice, child);
        if (kind == STACK_TF_SET ? !is_among(rules, child, choice)
                                 : !counterpart || !is_alike(rules, child, counterpart))
            return false;
    }
    return true;
}

static bool is_among(const stack__rules *rules, const stack_tf_value *value,
                     const stack_tf_value *choices)
{
    for (size_t i = 0; i < choices->length; i++)
        if (is_alike(rules, value, choices->children->at[i]))
            return true;
    return false;
}

static const char *must(const stack__rules *rules, stack__rule rule, stack__arena *arena,
                        const char *opening)
{
    stack__buffer text = {0};
    stack__buffer_string(&text, opening);
    stack__describe_rule(&text, rules, rule);
    const char *reason = text.failed ? NULL : stack__arena_copy(arena, text.data, text.length);
    arena->failed |= text.failed;
    stack__buffer_free(&text);
    return reason;
}

static const char *judge_pattern(const stack__rules *rules, const stack_tf_value *value,
                                 stack__arena *arena)
{
    stack__pattern_result match = stack__pattern_match(rules->pattern, value->text, value->length);
    arena->failed |= match == STACK__PATTERN_OUT_OF_MEMORY;
    if (match == STACK__PATTERN_PAST_LIMITS)
        return must(rules, STACK__RULE_PATTERN, arena,
                    "takes too much work to check, so try a shorter value. It must ");
    return match == STACK__PATTERN_MISMATCHES ? must(rules, STACK__RULE_PATTERN, arena, "must ")
                                              : NULL;
}

static const char *judge_choice(const stack__rules *rules, const stack_tf_value *value,
                                stack__arena *arena)
{
    if (rules->allowed)
        return is_among(rules, value, rules->allowed)
                   ? NULL
                   : must(rules, STACK__RULE_CHOICE, arena, "must ");
    const char *words = rules->declared->one_of;
    size_t length;
    for (const char *word; (word = stack__words_next(&words, &length)) != NULL;)
        if (has_text(rules, value, word, length))
            return NULL;
    return stack__arena_format(arena, "must be one of: %s", rules->declared->one_of);
}

static const char *judge_json(const stack_tf_value *value, stack__arena *arena)
{
    stack__json json;
    stack__json_error error;
    if (stack__text_bom_length(value->text, value->length))
        return "must be JSON, but starts with a byte-order mark";
    if (stack__json_parse_with(&json, value->text, value->length,
                               &(stack__json_options){.max_depth = STACK__JSON_DEEPEST}, &error))
        return NULL;
    return stack__arena_format(arena,
                               "must be JSON, as jsonencode() writes it: %s at line %zu, "
                               "column %zu",
                               error.reason, error.line, error.column);
}

/* Why the value breaks the rule; NULL if it does not, or if the arena has failed. */
static const char *judge(const stack__rules *rules, stack__rule rule, const stack_tf_value *value)
{
    stack__arena *arena = &stack__value_scope(value)->arena;
    if (rule == STACK__RULE_PATTERN)
        return judge_pattern(rules, value, arena);
    if (rule == STACK__RULE_CHOICE)
        return judge_choice(rules, value, arena);
    if (rule == STACK__RULE_JSON)
        return judge_json(value, arena);
    bool kept = rule == STACK__RULE_RANGE ? is_in_range(rules->declared, value->text)
                                          : has_allowed_length(rules->declared, value);
    return kept ? NULL : must(rules, rule, arena, "must ");
}

static bool check_inside(const stack__rules *rules, const stack_tf_value *value, unsigned depth,
                         stack__rule_violation_handler *handler, void *context)
{
    for (size_t i = 0; depth && i < stack__value_count(value); i++)
        if (!check_inside(rules, value->children->at[i], depth - 1, handler, context))
            return false;
    if (depth || value->state != STACK__VALUE_KNOWN || stack__value_first_unknown(value))
        return true;
    for (stack__rule rule = 0; rule < STACK__RULE_COUNT; rule++) {
        const char *reason =
            stack__rule_is_declared(rules->declared, rule) ? judge(rules, rule, value) : NULL;
        if (reason && !handler(context, value, reason))
            return false;
    }
    return true;
}

void stack__rules_check(const stack__rules *rules, const stack_tf_value *value,
                        stack__rule_violation_handler *handler, void *context)
{
    if (rules && rules->declared)
        check_inside(rules, value, rules->depth, handler, context);
}
