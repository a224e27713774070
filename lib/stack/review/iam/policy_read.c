/* From a policy document to statements. Whatever is not plain IAM is set aside, and never guessed
 * at. */
#include "stack/review/iam/policy.h"

#include <stdlib.h>

enum {
    /* Of one document's rules, written out. IAM takes 10 KiB of inline policy for a role. */
    MAX_EXPANSION = 16 * 1024 * 1024,
    RULE_SIZE = 64
};

static const char too_large[] = "it is too large to rank";
static const char repeated_key[] = "it repeats a key";
static const char bad_value[] = "it has a value that IAM does not take";
static const char empty_list[] = "it has an empty list";

typedef struct reader {
    stack__arena *arena;
    stack__iam *variables; /* NULL in the version of the language that has none. */
    stack__policy *policy;
    size_t room;
    const char *problem; /* With the part in hand. */
} reader;

static bool give_up(reader *in, const char *problem)
{
    in->problem = problem;
    return false;
}

/* ---- JSON ---- */

static stack__text text_of(reader *in, stack__json scalar)
{
    stack__text text = {scalar.text, scalar.length};
    if (scalar.kind == STACK__JSON_STRING && !memchr(text.data, '\\', text.length))
        return (stack__text){text.data + 1, text.length - 2};
    if (scalar.kind == STACK__JSON_STRING)
        text.data = stack__json_decode(in->arena, scalar, &text.length);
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

static int compare_dimensions(const void *left, const void *right)
{
    return stack__dimension_order(*(const stack__dimension *)left,
                                  *(const stack__dimension *)right);
}

static bool has_distinct_keys(reader *in, stack__json object)
{
    if (object.kind != STACK__JSON_OBJECT)
        return give_up(in, bad_value);
    size_t count = 0;
    stack__dimension *keys =
        stack__arena_array(in->arena, stack__json_count(object) + 1, sizeof *keys);
    if (!keys)
        return give_up(in, too_large);
    for (stack__json key, item = {0}; stack__json_next(object, &key, &item);)
        keys[count++].key = text_of(in, key);
    qsort(keys, count, sizeof *keys, compare_dimensions);
    for (size_t i = 1; i < count; i++)
        if (stack__dimension_order(keys[i - 1], keys[i]) == 0)
            return give_up(in, repeated_key);
    return true;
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
static bool read_texts(reader *in, stack__texts *texts, stack__json value, bool takes_literals)
{
    for (stack__json item = {0}; next_of(value, &item);) {
        bool is_literal = item.kind >= STACK__JSON_FALSE && item.kind <= STACK__JSON_NUMBER;
        if (item.kind != STACK__JSON_STRING && !(is_literal && takes_literals))
            return give_up(in, bad_value);
        stack__texts_add(in->arena, texts, text_of(in, item));
    }
    return texts->count > 0 || give_up(in, empty_list);
}

/* ---- Terms ---- */

static int compare_terms(const void *left, const void *right)
{
    const stack__term *a = left, *b = right;
    int order = stack__glob_order(a->glob, b->glob);
    return order ? order : stack__text_order(a->text, b->text);
}

static bool compile_term(reader *in, stack__term *term, stack__axis axis, stack__text text,
                         stack__syntax syntax)
{
    if (axis == STACK__AXIS_PRINCIPAL)
        return stack__principal_compile(in->arena, term, text);
    term->text = text;
    /* Every action of AWS has a colon. */
    if (syntax == STACK__SYNTAX_AWS_ACTION && stack__words_have("*:*", text.data, text.length))
        text.length = 1;
    return stack__glob_compile(in->arena, &term->glob, text, syntax,
                               axis == STACK__AXIS_ACTION ? NULL : in->variables);
}

static bool set_terms(reader *in, stack__clause *clause, stack__texts texts, stack__syntax syntax)
{
    stack__term *terms = stack__arena_array(in->arena, texts.count, sizeof *terms);
    if (!terms)
        return give_up(in, too_large);
    for (size_t i = 0; i < texts.count; i++)
        if (!compile_term(in, &terms[i], clause->dimension.axis, texts.items[i], syntax))
            return give_up(in, too_large);
    qsort(terms, texts.count, sizeof *terms, compare_terms);
    clause->terms = terms;
    clause->count = 1;
    for (size_t i = 1; i < texts.count; i++)
        if (stack__glob_order(terms[clause->count - 1].glob, terms[i].glob) != 0)
            terms[clause->count++] = terms[i];
    return true;
}

/* ---- Actions, resources and principals ---- */

static stack__clause clause_on(stack__axis axis, stack__clause_type type)
{
    return (stack__clause){.dimension = {axis, {"", 0}}, .test = {"", 0}, .type = type};
}

/* Each becomes "TYPE:NAME", where the type has no colon. */
static bool read_principals(reader *in, stack__texts *texts, stack__json value)
{
    static const char *const types[] = {"AWS", "Service", "Federated", "CanonicalUser"};
    stack__json found[STACK__COUNT(types)];
    if (stack__json_is(value, "*"))
        return read_texts(in, texts, value, false);
    if (value.kind != STACK__JSON_OBJECT)
        return give_up(in, bad_value);
    if (!find_members(in, found, value, types, STACK__COUNT(types)))
        return false;
    for (size_t type = 0; type < STACK__COUNT(types); type++) {
        stack__texts names = {0};
        if (found[type].kind != STACK__JSON_ABSENT && !read_texts(in, &names, found[type], false))
            return false;
        for (size_t i = 0; i < names.count; i++) {
            stack__buffer name = {0};
            stack__buffer_format(&name, "%s:", types[type]);
            stack__buffer_append(&name, names.items[i].data, names.items[i].length);
            stack__texts_add(in->arena, texts, stack__arena_take(in->arena, &name));
        }
    }
    return texts->count > 0 || give_up(in, empty_list);
}

/* `members` is such a pair as Action and NotAction. */
static bool read_axis(reader *in, stack__clause *clause, stack__axis axis,
                      const stack__json members[2])
{
    *clause = clause_on(axis, STACK__CLAUSE_TEXT);
    clause->is_negated = members[1].kind != STACK__JSON_ABSENT;
    if (clause->is_negated && members[0].kind != STACK__JSON_ABSENT)
        return give_up(in, "it has both an element and its Not form");
    stack__json value = members[clause->is_negated];
    if (value.kind == STACK__JSON_ABSENT) {
        clause->type = STACK__CLAUSE_SILENT;
        return axis != STACK__AXIS_ACTION || give_up(in, "it has no Action");
    }
    stack__texts texts = {0};
    bool is_read = axis == STACK__AXIS_PRINCIPAL ? read_principals(in, &texts, value)
                                                 : read_texts(in, &texts, value, false);
    if (!is_read)
        return false;
    return set_terms(in, clause, texts,
                     axis == STACK__AXIS_ACTION ? STACK__SYNTAX_AWS_ACTION
                                                : STACK__SYNTAX_RESOURCE);
}

/* ---- Conditions ---- */

static bool is_understood(const stack__clause *clause, stack__syntax syntax, stack__text value)
{
    if (clause->type != STACK__CLAUSE_TEXT)
        return stack__range_is_valid(clause->type, value);
    /* We know the cases of ASCII letters only. */
    for (size_t i = 0; syntax == STACK__SYNTAX_ANY_CASE && i < value.length; i++)
        if (value.data[i] & 0x80)
            return false;
    return true;
}

static bool read_clause(reader *in, stack__clause *clause, stack__json values)
{
    stack__texts texts = {0};
    if (!read_texts(in, &texts, values, true))
        return false;
    stack__syntax syntax = stack__operator_read(clause);
    for (size_t i = 0; i < texts.count && clause->type != STACK__CLAUSE_OPAQUE; i++)
        if (!is_understood(clause, syntax, texts.items[i]))
            clause->type = STACK__CLAUSE_OPAQUE;
    return set_terms(in, clause, texts, syntax);
}

static int compare_clauses(const void *left, const void *right)
{
    return stack__clause_order(left, right);
}

static bool read_condition(reader *in, stack__statement *statement, stack__json json)
{
    if (json.kind != STACK__JSON_ABSENT && !has_distinct_keys(in, json))
        return false;
    stack__clause *clauses = NULL;
    size_t count = 0;
    for (stack__json test, keys = {0}; stack__json_next(json, &test, &keys);) {
        if (!has_distinct_keys(in, keys))
            return false;
        for (stack__json key, values = {0}; stack__json_next(keys, &key, &values);) {
            clauses = stack__arena_grow(in->arena, clauses, count, sizeof *clauses);
            if (!clauses)
                return give_up(in, too_large);
            clauses[count] = (stack__clause){.dimension = {STACK__AXIS_CONDITION, text_of(in, key)},
                                             .test = text_of(in, test)};
            if (!read_clause(in, &clauses[count++], values))
                return false;
        }
    }
    if (count)
        qsort(clauses, count, sizeof *clauses, compare_clauses);
    statement->conditions = clauses;
    statement->condition_count = count;
    /* The document's index does not outlast the reading. */
    statement->condition_json =
        (stack__json){.kind = json.kind, .text = json.text, .length = json.length};
    return true;
}

/* ---- Statements ---- */

static void add_statement(reader *in, stack__statement statement)
{
    stack__policy *policy = in->policy;
    stack__statement *statements =
        stack__arena_grow(in->arena, policy->statements, policy->count, sizeof statement);
    if (!statements)
        return;
    statements[policy->count++] = statement;
    policy->statements = statements;
}

/* A review has a row for each choice of an action, a resource and a principal. */
static bool reserve_rules(reader *in, const stack__statement *statement)
{
    double rules = 1, size = RULE_SIZE;
    for (size_t i = 0; i < stack__statement_size(statement); i++) {
        const stack__clause *clause = stack__statement_at(statement, i);
        bool is_choice = i < STACK__AXIS_CONDITION && !clause->is_negated && clause->count;
        double choices = is_choice ? (double)clause->count : 1;
        rules *= choices;
        size += (double)(clause->test.length + clause->dimension.key.length);
        for (size_t j = 0; j < clause->count; j++)
            size += (double)(clause->terms[j].text.length + 1) / choices;
    }
    if (rules * size >= (double)in->room)
        return give_up(in, too_large);
    in->room -= (size_t)(rules * size);
    return true;
}

static bool read_statement(reader *in, stack__json json)
{
    enum {
        EFFECT = 2 * STACK__AXIS_CONDITION,
        CONDITION
    };
    static const char *const names[] = {"Action",      "NotAction", "Resource",
                                        "NotResource", "Principal", "NotPrincipal",
                                        "Effect",      "Condition", "Sid"};
    stack__json found[STACK__COUNT(names)];
    if (!find_members(in, found, json, names, STACK__COUNT(names)))
        return false;
    stack__statement statement = {.denies = stack__json_is(found[EFFECT], "Deny")};
    if (!statement.denies && !stack__json_is(found[EFFECT], "Allow"))
        return give_up(in, "its Effect is neither Allow nor Deny");
    for (stack__axis axis = 0; axis < STACK__AXIS_CONDITION; axis++)
        if (!read_axis(in, &statement.axes[axis], axis, &found[2 * axis]))
            return false;
    if (!read_condition(in, &statement, found[CONDITION]))
        return false;
    if (!reserve_rules(in, &statement))
        return false;
    add_statement(in, statement);
    return true;
}

void stack__policy_add_actions(stack__arena *arena, stack__policy *policy, bool denies,
                               stack__syntax syntax, stack__texts actions, stack__texts exceptions)
{
    reader in = {.arena = arena, .policy = policy};
    stack__statement statement = {
        .denies = denies,
        .axes = {clause_on(STACK__AXIS_ACTION, STACK__CLAUSE_TEXT),
                 clause_on(STACK__AXIS_RESOURCE, STACK__CLAUSE_SILENT),
                 clause_on(STACK__AXIS_PRINCIPAL, STACK__CLAUSE_SILENT)},
    };
    if (actions.count == 0 || !set_terms(&in, &statement.axes[STACK__AXIS_ACTION], actions, syntax))
        return;
    if (syntax == STACK__SYNTAX_AWS_ACTION) {
        stack__clause *resources = &statement.axes[STACK__AXIS_RESOURCE];
        resources->type = STACK__CLAUSE_TEXT;
        if (!set_terms(&in, resources, (stack__texts){&(stack__text){"*", 1}, 1}, syntax))
            return;
    }
    if (exceptions.count) {
        stack__clause *except = stack__arena_alloc(arena, sizeof *except);
        if (!except)
            return;
        *except = clause_on(STACK__AXIS_ACTION, STACK__CLAUSE_TEXT);
        except->is_negated = true;
        if (!set_terms(&in, except, exceptions, syntax))
            return;
        statement.conditions = except;
        statement.condition_count = 1;
    }
    add_statement(&in, statement);
}

/* ---- Documents ---- */

static void set_aside(reader *in, const char *kind, stack__text text)
{
    stack__policy *policy = in->policy;
    stack__unread *unread =
        stack__arena_grow(in->arena, policy->unread, policy->unread_count, sizeof *unread);
    if (!unread)
        return;
    size_t position = policy->count + policy->unread_count;
    unread[policy->unread_count++] = (stack__unread){text, kind, in->problem, position};
    policy->unread = unread;
}

static stack__text canonical(reader *in, stack__json value)
{
    stack__buffer text = {0};
    stack__json_write_canonical(&text, value, true);
    return stack__arena_take(in->arena, &text);
}

static bool read_document(reader *in, stack__json document)
{
    static const char *const names[] = {"Version", "Statement", "Id"};
    stack__json found[STACK__COUNT(names)];
    if (!find_members(in, found, document, names, STACK__COUNT(names)))
        return false;
    if (!stack__json_is(found[0], "2012-10-17")) {
        if (found[0].kind != STACK__JSON_ABSENT && !stack__json_is(found[0], "2008-10-17"))
            return give_up(in, "its Version is not one of IAM's");
        in->variables = NULL;
    }
    in->policy->version = stack__text_from(in->variables ? "2012-10-17" : "2008-10-17");
    for (stack__json statement = {0}; next_of(found[1], &statement);) {
        if (read_statement(in, statement))
            continue;
        if (in->problem == too_large)
            return false;
        set_aside(in, "statement", canonical(in, statement));
    }
    return true;
}

void stack__policy_read(stack__iam *iam, stack__arena *arena, stack__policy *policy,
                        stack__text text)
{
    reader in = {arena, iam, policy, MAX_EXPANSION, "it is not JSON"};
    *policy = (stack__policy){0};
    stack__json document;
    stack__buffer index = {0};
    bool is_json = stack__json_parse_with(&document, text.data, text.length,
                                          &(stack__json_options){.index = &index}, NULL);
    if (text.length && !(is_json && read_document(&in, document))) {
        *policy = (stack__policy){0};
        set_aside(&in, "policy document", is_json ? canonical(&in, document) : text);
    }
    arena->failed |= index.failed && !index.too_large;
    stack__buffer_free(&index);
    stack__policy_index(arena, policy);
}
