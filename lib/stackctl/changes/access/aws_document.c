/* An aws_iam_policy_document that refers to something new is read only during the apply, but the
 * plan already has most of its statements. They are shown, beside the row that says that the policy
 * is not known. A Deny is left out, since one that is not known whole must excuse nothing. */
#include "stackctl/changes/access/resources.h"

static void emit_text(stack__buffer *out, plan_value value)
{
    if (plan_is_unknown(value))
        stack__json_emit_string(out, STACK__NOT_KNOWN, strlen(STACK__NOT_KNOWN));
    else
        stack__json_emit_copy(out, (stack__json){0}, value.json);
}

static void emit_key(const plan_access *plan, stack__buffer *out, plan_value value)
{
    stack__text key =
        plan_is_unknown(value) ? stack__text_from(STACK__NOT_KNOWN) : plan_text(plan, value);
    stack__json_emit_key(out, key.data, key.length);
}

static void emit_items(stack__buffer *out, plan_value list)
{
    if (list.unknown.kind == STACK__JSON_TRUE)
        emit_text(out, list);
    for (plan_value item = {0}; plan_next(list, &item);)
        emit_text(out, item);
}

static void emit_list(stack__buffer *out, const char *key, plan_value list)
{
    if (stack__json_count(list.json) == 0 && !plan_is_unknown(list))
        return;
    stack__json_emit(out, "\"%s\":[", key);
    emit_items(out, list);
    stack__buffer_byte(out, ']');
}

static void emit_principals(stack__buffer *out, const char *key, plan_value blocks)
{
    static const char *const types[] = {"AWS", "Service", "Federated", "CanonicalUser"};
    if (stack__json_count(blocks.json) == 0)
        return;
    stack__json_emit(out, "\"%s\":{", key);
    for (size_t i = 0; i < STACK__COUNT(types); i++) {
        bool is_open = false;
        for (plan_value block = {0}; plan_next(blocks, &block);) {
            stack__json type = plan_get(block, "type").json;
            if (!stack__json_is(type, types[i]) && !(i == 0 && stack__json_is(type, "*")))
                continue;
            if (!is_open)
                stack__json_emit(out, "\"%s\":[", types[i]);
            is_open = true;
            emit_items(out, plan_get(block, "identifiers"));
        }
        stack__buffer_string(out, is_open ? "]" : "");
    }
    stack__buffer_byte(out, '}');
}

static bool is_same_text(stack__json a, stack__json b)
{
    return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

/* Emits the blocks that have the same test as `first`, unless an earlier one has. */
static void emit_test(const plan_access *plan, stack__buffer *out, plan_value blocks,
                      plan_value first)
{
    plan_value test = plan_get(first, "test");
    for (plan_value block = {0}; plan_next(blocks, &block);) {
        if (!is_same_text(plan_get(block, "test").json, test.json))
            continue;
        if (block.json.text < first.json.text)
            return;
        if (block.json.text == first.json.text) {
            emit_key(plan, out, test);
            stack__json_emit(out, "{");
        }
        emit_key(plan, out, plan_get(block, "variable"));
        stack__json_emit(out, "[");
        emit_items(out, plan_get(block, "values"));
        stack__buffer_byte(out, ']');
    }
    stack__buffer_byte(out, '}');
}

static void emit_statement(const plan_access *plan, stack__buffer *out, plan_value statement)
{
    stack__json_emit(out, "{\"Effect\":\"Allow\"");
    emit_list(out, "Action", plan_get(statement, "actions"));
    emit_list(out, "NotAction", plan_get(statement, "not_actions"));
    emit_list(out, "Resource", plan_get(statement, "resources"));
    emit_list(out, "NotResource", plan_get(statement, "not_resources"));
    emit_principals(out, "Principal", plan_get(statement, "principals"));
    emit_principals(out, "NotPrincipal", plan_get(statement, "not_principals"));
    plan_value conditions = plan_get(statement, "condition");
    stack__json_emit(out, "\"Condition\":{");
    for (plan_value block = {0}; plan_next(conditions, &block);)
        emit_test(plan, out, conditions, block);
    stack__buffer_string(out, "}}");
}

stack__text aws_partial_document(const plan_access *plan, const plan_resource *source)
{
    stack__buffer out = {0};
    plan_value statements = plan_get(source->values[NEW], "statement");
    stack__json_emit(&out, "{\"Version\":\"2012-10-17\",\"Statement\":[");
    for (plan_value statement = {0}; plan_next(statements, &statement);)
        if (!stack__json_is(plan_get(statement, "effect").json, "Deny"))
            emit_statement(plan, &out, statement);
    stack__buffer_string(&out, "]}");
    return job_take(plan->job, &out);
}
