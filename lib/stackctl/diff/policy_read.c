/* From a policy document to rules. Whatever is not plain IAM is set aside, and never guessed at. */
#include "stackctl/common/input.h"
#include "stackctl/diff/canonical.h"
#include "stackctl/diff/policy.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Of one document's rules, written out. IAM takes 10 KiB of inline policy for a role. */
    MAX_EXPANSION = 16 * 1024 * 1024,
    RULE_SIZE = 64
};

static const char too_large[] = "it is too large to rank";
static const char repeated_key[] = "it repeats a key";
static const char bad_value[] = "it has a value that IAM does not take";

typedef struct reader {
    job_context *job;
    policy_document *policy;
    size_t *steps, room;
    const char *problem; /* With the part in hand. */
} reader;

static bool give_up(reader *in, const char *problem)
{
    in->problem = problem;
    return false;
}

static stack__text text_of(reader *in, stack__json scalar)
{
    stack__text text = {scalar.text, scalar.length};
    if (scalar.kind == STACK__JSON_STRING && !memchr(text.data, '\\', text.length))
        return (stack__text){text.data + 1, text.length - 2};
    if (scalar.kind == STACK__JSON_STRING)
        text.data = stack__json_decode(&in->job->arena, scalar, &text.length);
    return text.data ? text : (stack__text){"", 0};
}

/* IAM's own keys have one spelling. */
static bool find_members(reader *in, stack__json *found, stack__json object,
                         const char *const *names, size_t count)
{
    memset(found, 0, count * sizeof *found);
    if (object.kind != STACK__JSON_OBJECT)
        return give_up(in, "it is not a JSON object");
    for (stack__json key, item = {0}; stack__json_next(object, &key, &item);) {
        size_t i = 0;
        while (i < count && !stack__json_is(key, names[i]))
            i++;
        if (i == count)
            return give_up(in, "it has a key that IAM does not define");
        if (found[i].kind != STACK__JSON_ABSENT)
            return give_up(in, repeated_key);
        found[i] = item;
    }
    return true;
}

static bool has_distinct_keys(reader *in, stack__json object)
{
    term_set keys = {.syntax = SYNTAX_ANY_CASE};
    if (object.kind != STACK__JSON_OBJECT)
        return give_up(in, bad_value);
    for (stack__json key, item = {0}; stack__json_next(object, &key, &item);)
        terms_add(in->job, &keys, text_of(in, key));
    size_t count = keys.count;
    terms_sort(&keys);
    return keys.count == count || give_up(in, repeated_key);
}

/* Steps through a list, or takes any other value as a list of one. */
static bool next_of(stack__json value, stack__json *item)
{
    if (value.kind == STACK__JSON_ARRAY)
        return stack__json_next(value, NULL, item);
    bool is_first = item->kind == STACK__JSON_ABSENT && value.kind != STACK__JSON_ABSENT;
    *item = value;
    return is_first;
}

/* A condition takes true for "true", and 5 for "5". */
static bool add_terms(reader *in, term_set *terms, stack__json value, bool takes_literals)
{
    size_t count = terms->count;
    for (stack__json item = {0}; next_of(value, &item);) {
        bool is_literal = item.kind >= STACK__JSON_FALSE && item.kind <= STACK__JSON_NUMBER;
        if (item.kind != STACK__JSON_STRING && !(is_literal && takes_literals))
            return give_up(in, bad_value);
        terms_add(in->job, terms, text_of(in, item));
    }
    return terms->count > count || give_up(in, "it has an empty list");
}

/* Each becomes "TYPE:NAME", where the type has no colon. */
static bool add_principals(reader *in, term_set *terms, stack__json value)
{
    static const char *const types[] = {"AWS", "Service", "Federated", "CanonicalUser"};
    stack__json found[STACK__COUNT(types)];
    if (stack__json_is(value, "*"))
        return add_terms(in, terms, value, false);
    if (value.kind != STACK__JSON_OBJECT)
        return give_up(in, bad_value);
    if (!find_members(in, found, value, types, STACK__COUNT(types)))
        return false;
    for (size_t type = 0; type < STACK__COUNT(types); type++) {
        term_set names = {0};
        if (found[type].kind != STACK__JSON_ABSENT && !add_terms(in, &names, found[type], false))
            return false;
        for (size_t i = 0; i < names.count; i++) {
            stack__buffer name = {0};
            stack__buffer_format(&name, "%s:", types[type]);
            stack__buffer_append(&name, names.items[i].text.data, names.items[i].text.length);
            terms_add(in->job, terms, job_take(in->job, &name));
        }
    }
    return terms->count > 0 || give_up(in, "it has an empty list");
}

/* With its length first, so that no two lists of parts make the same key. */
static void add_to_key(stack__buffer *key, stack__text part)
{
    stack__buffer_append(key, &part.length, sizeof part.length);
    stack__buffer_append(key, part.data, part.length);
}

static void add_terms_to_key(stack__buffer *key, const term_set *terms)
{
    stack__buffer_append(key, &terms->count, sizeof terms->count);
    for (size_t i = 0; i < terms->count; i++)
        add_to_key(key, terms->items[i].key);
}

typedef struct targets {
    policy_target *items;
    size_t count;
} targets;

/* `members` is such a pair as Action and NotAction. */
static bool read_targets(reader *in, targets *result, size_t axis, const stack__json members[2])
{
    static const term_syntax syntaxes[] = {SYNTAX_AWS_ACTION, SYNTAX_AWS_RESOURCE, SYNTAX_EXACT};
    term_set terms = {.syntax = syntaxes[axis]};
    bool negated = members[1].kind != STACK__JSON_ABSENT;
    if (negated && members[0].kind != STACK__JSON_ABSENT)
        return give_up(in, "it has both an element and its Not form");
    stack__json value = members[negated];
    if (value.kind != STACK__JSON_ABSENT &&
        !(axis == AXIS_PRINCIPAL ? add_principals(in, &terms, value)
                                 : add_terms(in, &terms, value, false)))
        return false;
    terms_sort(&terms);

    bool is_whole = negated || terms.count == 0;
    result->count = is_whole ? 1 : terms.count;
    result->items = stack__arena_array(&in->job->arena, result->count, sizeof *result->items);
    if (!result->items)
        return give_up(in, too_large);
    if (is_whole) {
        stack__buffer key = {0};
        if (negated)
            add_terms_to_key(&key, &terms);
        result->items[0] = (policy_target){
            terms, negated ? job_take(in->job, &key) : (stack__text){"", 0}, negated};
    }
    for (size_t i = 0; !is_whole && i < terms.count; i++)
        result->items[i] =
            (policy_target){{terms.syntax, &terms.items[i], 1}, terms.items[i].key, false};
    return true;
}

static int compare_clauses(const void *left, const void *right)
{
    const policy_clause *a = left, *b = right;
    int order = stack__text_order(a->test, b->test);
    return order ? order : stack__text_order(a->name.key, b->name.key);
}

static bool read_clauses(reader *in, policy_condition *condition, stack__text test,
                         stack__json keys)
{
    if (!has_distinct_keys(in, keys))
        return false;
    for (stack__json name, values = {0}; stack__json_next(keys, &name, &values);) {
        policy_clause clause = {test, term_make(in->job, text_of(in, name), SYNTAX_ANY_CASE), {0}};
        if (!add_terms(in, &clause.values, values, true))
            return false;
        terms_sort(&clause.values);
        condition->clauses = job_grow(in->job, condition->clauses, condition->count, sizeof clause);
        if (!condition->clauses)
            return give_up(in, too_large);
        condition->clauses[condition->count++] = clause;
    }
    return true;
}

static bool read_condition(reader *in, policy_condition *condition, stack__json json)
{
    *condition = (policy_condition){.key = {"", 0}, .json = json};
    if (json.kind != STACK__JSON_ABSENT && !has_distinct_keys(in, json))
        return false;
    for (stack__json test, keys = {0}; stack__json_next(json, &test, &keys);)
        if (!read_clauses(in, condition, text_of(in, test), keys))
            return false;
    if (condition->count == 0)
        return true;
    qsort(condition->clauses, condition->count, sizeof *condition->clauses, compare_clauses);
    stack__buffer key = {0};
    for (size_t i = 0; i < condition->count; i++) {
        add_to_key(&key, condition->clauses[i].test);
        add_to_key(&key, condition->clauses[i].name.key);
        add_terms_to_key(&key, &condition->clauses[i].values);
    }
    condition->key = job_take(in->job, &key);
    return true;
}

/* Adds a rule for each choice of targets, from this axis on. */
static bool add_rules(reader *in, policy_rule rule, const targets *axes, size_t axis, size_t size)
{
    if (axis < AXIS_COUNT) {
        for (size_t i = 0; i < axes[axis].count; i++) {
            rule.targets[axis] = &axes[axis].items[i];
            if (!add_rules(in, rule, axes, axis + 1, size + rule.targets[axis]->key.length))
                return false;
        }
        return true;
    }
    policy_document *policy = in->policy;
    policy_rule *rules = budget_spend(&in->room, size) && budget_spend(in->steps, size)
                             ? job_grow(in->job, policy->rules, policy->rule_count, sizeof rule)
                             : NULL;
    if (!rules)
        return give_up(in, too_large);
    rules[policy->rule_count++] = rule;
    policy->rules = rules;
    return true;
}

static bool read_statement(reader *in, stack__json statement)
{
    enum {
        EFFECT = 2 * AXIS_COUNT,
        CONDITION
    };
    static const char *const names[] = {"Action",      "NotAction", "Resource",
                                        "NotResource", "Principal", "NotPrincipal",
                                        "Effect",      "Condition", "Sid"};
    stack__json found[STACK__COUNT(names)];
    if (!find_members(in, found, statement, names, STACK__COUNT(names)))
        return false;
    policy_rule rule = {.denies = stack__json_is(found[EFFECT], "Deny")};
    if (!rule.denies && !stack__json_is(found[EFFECT], "Allow"))
        return give_up(in, "its Effect is neither Allow nor Deny");
    targets axes[AXIS_COUNT];
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        if (!read_targets(in, &axes[axis], axis, &found[2 * axis]))
            return false;
    if (axes[AXIS_ACTION].items[0].terms.count == 0)
        return give_up(in, "it has no Action");
    policy_condition *condition = stack__arena_alloc(&in->job->arena, sizeof *condition);
    if (!condition)
        return give_up(in, too_large);
    rule.condition = condition;
    if (!read_condition(in, condition, found[CONDITION]))
        return false;
    return add_rules(in, rule, axes, 0, RULE_SIZE + condition->key.length);
}

static void set_aside(reader *in, const char *kind, stack__text text)
{
    policy_document *policy = in->policy;
    policy_unread *unread = job_grow(in->job, policy->unread, policy->unread_count, sizeof *unread);
    if (!unread)
        return;
    unread[policy->unread_count++] = (policy_unread){text, kind, in->problem};
    policy->unread = unread;
}

static bool read_document(reader *in, stack__json document)
{
    static const char *const names[] = {"Version", "Statement", "Id"};
    stack__json found[STACK__COUNT(names)];
    if (!find_members(in, found, document, names, STACK__COUNT(names)))
        return false;
    if (found[0].kind != STACK__JSON_ABSENT && found[0].kind != STACK__JSON_STRING)
        return give_up(in, bad_value);
    /* IAM's default. */
    in->policy->version = found[0].kind ? text_of(in, found[0]) : (stack__text){"2008-10-17", 10};
    for (stack__json statement = {0}; next_of(found[1], &statement);) {
        if (read_statement(in, statement))
            continue;
        if (in->problem == too_large)
            return false;
        set_aside(in, "statement", canonical_json(in->job, statement, true));
    }
    return true;
}

void policy_read(job_context *job, policy_document *policy, stack__text text, size_t *steps)
{
    reader in = {job, policy, NULL, MAX_EXPANSION, "it is not JSON"};
    in.steps = steps;
    *policy = (policy_document){0};
    stack__json document;
    stack__buffer index = {0};
    bool is_json = stack__json_parse_with(&document, text.data, text.length,
                                          &(stack__json_options){.index = &index}, NULL);
    if (text.length && !(is_json && read_document(&in, document))) {
        *policy = (policy_document){0};
        set_aside(&in, "policy document", is_json ? canonical_json(job, document, true) : text);
    }
    job_keep_index(job, &index);
}
