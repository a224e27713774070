/* Telling of a request, and quoting its server, without a secret. */
#include "plugin/engine/diagnostics.h"
#include "plugin/engine/secrets.h"
#include "plugin/rest/exchange.h"
#include "util/base/json.h"

#include <string.h>

enum {
    MAX_ERROR_DEPTH = 4
};

void stack__rest_add_header_secret(stack__arena *arena, stack__texts *secrets, stack__text value)
{
    size_t start = value.length;
    while (start > 0 && value.data[start - 1] != ' ' && value.data[start - 1] != '\t')
        start--;
    if (value.length >= STACK__SHORTEST_COPY)
        stack__texts_add(arena, secrets, value);
    if (start > 0 && value.length - start >= STACK__SHORTEST_COPY)
        stack__texts_add(arena, secrets, (stack__text){value.data + start, value.length - start});
}

static void add_secrets(stack__redactor *redactor, stack__texts secrets)
{
    for (size_t i = 0; i < secrets.count; i++)
        stack__redactor_add(redactor, secrets.items[i], NULL);
}

static void excerpt(void *context, char out[STACK__EXCERPT_SIZE], const char *text, size_t length)
{
    const stack__rest_exchange *exchange = context;
    stack__arena *arena = &exchange->call->scope.arena;
    stack__text source = stack__text_from(stack__secrets_hide(exchange->call, text, length));
    stack__redactor secrets;
    stack__excerpt_start(&secrets, source);
    add_secrets(&secrets, exchange->client->secrets);
    add_secrets(&secrets, exchange->secrets);
    stack__redactor_sort(&secrets);
    stack__excerpt_quote(out, arena, &secrets, source);
    stack__redactor_free(&secrets);
}

/* `field`, which may be absent, is the part of the request that the message is about. */
static void add_message(stack__buffer *out, stack__json field, stack__json message)
{
    stack__buffer part = {0};
    if (field.kind == STACK__JSON_STRING && stack__json_append_decoded(&part, field))
        stack__buffer_string(&part, ": ");
    size_t start = part.length;
    stack__json_append_decoded(&part, message);
    /* Many APIs give the same text under two names. */
    if (part.length > start && !stack__text_has_suffix(stack__buffer_text(out), part.data)) {
        stack__buffer_string(out, out->length ? "; " : "");
        stack__buffer_append(out, part.data, part.length);
    }
    out->failed |= part.failed;
    stack__buffer_free(&part);
}

/* Only the usual fields are read, since the others may echo the request or hold a token. */
static void gather(stack__buffer *out, stack__json field, stack__json error, int depth)
{
    static const char *const names[] = {"error",  "title",  "message",           "msg",
                                        "reason", "detail", "error_description", "description",
                                        "errors"};
    if (error.kind == STACK__JSON_STRING)
        add_message(out, field, error);
    if (depth == MAX_ERROR_DEPTH)
        return;
    if (error.kind == STACK__JSON_ARRAY)
        for (stack__json item = {0}; stack__json_next(error, NULL, &item);)
            gather(out, field, item, depth + 1);
    if (error.kind != STACK__JSON_OBJECT)
        return;

    stack__json found[STACK__COUNT(names)];
    stack__json_match(found, error, names, STACK__COUNT(names));
    for (size_t i = 0; i < STACK__COUNT(names); i++)
        gather(out, stack__json_get(error, "field"), found[i], depth + 1);
    /* As in {"errors": {"name": ["is taken"]}}. */
    stack__json key, by_field = found[STACK__COUNT(names) - 1];
    if (by_field.kind == STACK__JSON_OBJECT)
        for (stack__json item = {0}; stack__json_next(by_field, &key, &item);)
            if (item.kind == STACK__JSON_ARRAY)
                gather(out, key, item, depth + 1);
}

static void quote_json(void *context, char out[STACK__EXCERPT_SIZE], const stack__buffer *body)
{
    const stack__rest_exchange *exchange = context;
    stack__buffer said = {0};
    stack__json error;
    /* A bare list of strings need not be messages. */
    if (stack__json_parse(&error, body->data, body->length, NULL)) {
        if (error.kind == STACK__JSON_OBJECT)
            gather(&said, (stack__json){0}, error, 0);
        else
            for (stack__json item = {0}; stack__json_next(error, NULL, &item);)
                if (item.kind == STACK__JSON_OBJECT)
                    gather(&said, (stack__json){0}, item, 1);
    }
    exchange->call->scope.arena.failed |= said.failed;
    excerpt(context, out, stack__buffer_text(&said), said.length);
    stack__buffer_free(&said);
}

static void log_answer(void *context, int status, int milliseconds)
{
    const stack__rest_exchange *exchange = context;
    stack_tf_log(exchange->call, STACK_TF_LOG_DEBUG, "%s answered %d in %d ms.", exchange->shown,
                 status, milliseconds);
}

stack__net_call stack__rest_net_call(stack__rest_exchange *exchange)
{
    return (stack__net_call){.client = &exchange->client->net,
                             .arena = &exchange->call->scope.arena,
                             .cancel_fd = -1,
                             .context = exchange,
                             .excerpt = excerpt,
                             .quote_json = quote_json,
                             .answered = log_answer};
}

void stack__rest_fail(const stack__rest_exchange *exchange, const stack__net_failure *failure,
                      const char *summary, const char *advice)
{
    const stack__rest_client *client = exchange->client;
    /* Credentials that a handler sends itself come from no setting that is known here. */
    bool blames_settings =
        exchange->answer.status == 401 && (client->has_credentials || !exchange->secrets.count);
    stack_tf_call *call = exchange->call;
    const char *cause = stack_tf_format(call, "%s %s", exchange->shown, failure->message);
    /* The names of settings are not searched, since a password may well be "password". */
    if (cause)
        stack__diagnose_plainly(call, NULL, summary, "%s%s%s",
                                stack__secrets_hide(call, cause, strlen(cause)),
                                blames_settings ? client->advice_on_401 : "",
                                stack__secrets_hide(call, advice, strlen(advice)));
}

void stack__rest_reject(stack_tf_call *call, const stack_rest_reply *reply, const char *summary,
                        const char *advice)
{
    if (!reply)
        return;
    stack__rest_exchange exchange = *stack__rest_exchange_of(reply);
    exchange.call = call;
    stack__net_call net = stack__rest_net_call(&exchange);
    stack__net_reject(&net, &exchange.answer);
    const char *spaced = advice && *advice ? stack_tf_format(call, " %s", advice) : "";
    if (spaced)
        stack__rest_fail(&exchange, &net.failure, summary, spaced);
}
