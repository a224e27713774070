#include "plugin/rules/describe.h"

#include "plugin/value/codec.h"
#include "util/base/utf8.h"

#include <string.h>

/* A Markdown code span needs more backticks around it than any run inside it has. */
static void code(stack__buffer *out, const char *text, size_t length)
{
    size_t longest = 0;
    for (size_t i = 0, run = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    const char *padding = longest ? " " : "";
    for (size_t i = 0; i <= longest; i++)
        stack__buffer_byte(out, '`');
    stack__buffer_string(out, padding);
    stack__utf8_append_printable(out, text, length);
    stack__buffer_string(out, padding);
    for (size_t i = 0; i <= longest; i++)
        stack__buffer_byte(out, '`');
}

void stack__describe_separator(stack__buffer *out, size_t index, size_t count, const char *last)
{
    if (index > 0)
        stack__buffer_string(out, index + 1 == count ? last : ", ");
}

static void list_words(stack__buffer *out, const char *words)
{
    size_t count = 0, length;
    for (const char *rest = words; stack__words_next(&rest, &length);)
        count++;
    for (size_t i = 0; i < count; i++) {
        const char *word = stack__words_next(&words, &length);
        stack__describe_separator(out, i, count, " or ");
        code(out, word, length);
    }
}

static void list_values(stack__buffer *out, const stack_tf_value *values)
{
    for (size_t i = 0; i < values->length; i++) {
        stack__buffer json = {0};
        out->failed |= !stack__value_to_json(&json, values->children->at[i]);
        stack__describe_separator(out, i, values->length, " or ");
        code(out, stack__buffer_text(&json), json.length);
        stack__buffer_free(&json);
    }
}

static void describe_count(stack__buffer *out, unsigned least, unsigned most, const char *noun)
{
    unsigned last = most ? most : least;
    if (least && most && least != most)
        stack__buffer_format(out, "%u to ", least);
    else
        stack__buffer_string(out, least == most ? "exactly " : most ? "at most " : "at least ");
    stack__buffer_format(out, "%u %s%s", last, noun, last == 1 ? "" : "s");
}

static void describe_range(stack__buffer *out, const stack_tf_attribute *declared)
{
    const char *min = declared->min, *max = declared->max;
    stack__buffer_string(out, declared->whole ? "be a whole number" : "be");
    if (min && max)
        stack__buffer_format(out, " between %s and %s", min, max);
    else if (min || max)
        stack__buffer_format(out, "%s at %s %s", declared->whole ? " of" : "",
                             min ? "least" : "most", min ? min : max);
}

static void describe_length(stack__buffer *out, unsigned least, unsigned most)
{
    bool any_text = least == 1 && !most;
    stack__buffer_string(out, any_text ? "not be empty" : "have ");
    if (!any_text)
        describe_count(out, least, most, "character");
}

static void describe_pattern(stack__buffer *out, const char *pattern, const char *words)
{
    stack__buffer_string(out, words ? "be " : "match, as a whole, the regular expression ");
    if (words)
        stack__buffer_string(out, words);
    else
        code(out, pattern, strlen(pattern));
}

static void describe_choice(stack__buffer *out, const stack__rules *rules)
{
    stack__buffer_string(out, "be ");
    if (rules->allowed)
        list_values(out, rules->allowed);
    else
        list_words(out, rules->declared->one_of);
    if (rules->declared->flags & STACK_TF_IGNORE_CASE)
        stack__buffer_string(out, ", in upper or lower case");
}

void stack__describe_rule(stack__buffer *out, const stack__rules *rules, stack__rule rule)
{
    const stack_tf_attribute *declared = rules->declared;
    if (rule == STACK__RULE_RANGE)
        describe_range(out, declared);
    else if (rule == STACK__RULE_LENGTH)
        describe_length(out, declared->min_length, declared->max_length);
    else if (rule == STACK__RULE_PATTERN)
        describe_pattern(out, declared->pattern, declared->pattern_words);
    else if (rule == STACK__RULE_CHOICE)
        describe_choice(out, rules);
    else
        stack__buffer_string(out, "be JSON");
}

/* From here on, each sentence follows a space. */

static void describe_values(stack__buffer *out, const stack_tf_attribute *declared,
                            const stack__rules *rules)
{
    if (declared->min_items || declared->max_items) {
        stack__buffer_string(out, declared->max_items ? " Takes " : " Needs ");
        describe_count(out, declared->min_items, declared->max_items,
                       declared->flags & STACK_TF_BLOCK ? "block" : "element");
        stack__buffer_byte(out, '.');
    }
    for (stack__rule rule = 0; rules && rules->declared && rule < STACK__RULE_COUNT; rule++) {
        if (!stack__rule_is_declared(declared, rule))
            continue;
        stack__buffer_string(out, rules->depth ? " Each element must " : " Must ");
        stack__describe_rule(out, rules, rule);
        stack__buffer_byte(out, '.');
    }
}

static void describe_pairs(stack__buffer *out, const stack__relation *list,
                           const stack__type *object, size_t index, stack__relation_kind kind)
{
    size_t count = 0, written = 0;
    for (int pass = 0; pass < 2; pass++) {
        for (const stack__relation *pair = list; pair; pair = pair->next) {
            if (pair->kind != kind || !stack__relation_has(pair, index) ||
                (kind == STACK__RELATION_REQUIREMENT && pair->members[0] != index))
                continue;
            if (pass == 0) {
                count++;
                continue;
            }
            if (!written)
                stack__buffer_string(out, kind == STACK__RELATION_CONFLICT ? " Conflicts with "
                                                                           : " Requires ");
            stack__describe_separator(out, written++, count, " and ");
            stack__buffer_format(out, "`%s`%s",
                                 object->members[pair->members[pair->members[0] == index]].name,
                                 written == count ? "." : "");
        }
    }
}

static void describe_groups(stack__buffer *out, const stack__relation *list,
                            const stack__type *object, size_t index)
{
    for (const stack__relation *group = list; group; group = group->next) {
        if (group->kind < STACK__RELATION_EXACTLY_ONE || !stack__relation_has(group, index))
            continue;
        stack__buffer_format(out, " %s one of ",
                             group->kind == STACK__RELATION_EXACTLY_ONE ? "Exactly" : "At least");
        for (size_t i = 0; i < group->count; i++) {
            stack__describe_separator(out, i, group->count, " and ");
            stack__buffer_format(out, "`%s`", object->members[group->members[i]].name);
        }
        stack__buffer_string(out, " must be set.");
    }
}

static void describe_environment(stack__buffer *out, const char *variables, bool demanded)
{
    stack__buffer_string(out, demanded ? " Must be set, here or in the environment variable "
                                       : " Can also be set in the environment variable ");
    list_words(out, variables);
    stack__buffer_byte(out, '.');
}

/* A description of several lines may end in a list or in code. */
static const char *joint_after(const char *text, size_t length)
{
    if (length == 0)
        return "";
    if (memchr(text, '\n', length))
        return "\n\n";
    return strchr(".!?", text[length - 1]) ? " " : ". ";
}

const char *stack__describe_attribute(stack__arena *arena, const stack_tf_attribute *declared,
                                      const stack__rules *rules, const stack__relation *relations,
                                      const stack__type *object, size_t index)
{
    stack__buffer added = {0};
    describe_values(&added, declared, rules);
    describe_pairs(&added, relations, object, index, STACK__RELATION_CONFLICT);
    describe_pairs(&added, relations, object, index, STACK__RELATION_REQUIREMENT);
    describe_groups(&added, relations, object, index);
    if (declared->environment)
        describe_environment(&added, declared->environment, rules && rules->demanded);

    const char *description = declared->description;
    arena->failed |= added.failed;
    if (added.length) {
        size_t length = description ? strlen(description) : 0;
        const char *text = description ? stack__text_trim(description, &length) : "";
        description = stack__arena_format(arena, "%.*s%s%s", (int)length, text,
                                          joint_after(text, length), added.data + 1);
    }
    stack__buffer_free(&added);
    return description;
}
