/* A reply that a handler can keep: its body, its headers and its links. */
#include "plugin/rest/exchange.h"

#include <errno.h>
#include <string.h>

static void keep_headers(stack__arena *arena, stack__rest_exchange *exchange)
{
    stack__text lines = exchange->answer.header_lines, name, value;
    while (stack__header_next(&lines, &name, &value)) {
        if (name.length == 0)
            continue;
        stack__rest_reply_header *headers =
            stack__arena_grow(arena, exchange->headers, exchange->header_count, sizeof *headers);
        if (!headers)
            return;
        headers[exchange->header_count++] =
            (stack__rest_reply_header){stack__arena_copy(arena, name.data, name.length),
                                       stack__arena_copy(arena, value.data, value.length)};
        exchange->headers = headers;
    }
}

const stack_rest_reply *stack__rest_make_reply(stack__rest_exchange *exchange)
{
    stack__arena *arena = &exchange->call->scope.arena;
    stack__buffer *body = &exchange->answer.body;
    size_t length = body->length;
    char *copy = stack__arena_copy(arena, stack__buffer_text(body), length);
    stack__buffer_free(body);
    keep_headers(arena, exchange);
    if (arena->failed)
        return NULL;
    /* Only read from now on, by stack__rest_reject. */
    *body = (stack__buffer){.data = copy, .length = length};
    exchange->reply = (stack_rest_reply){exchange->answer.status, copy, length};
    return &exchange->reply;
}

const char *stack_rest_header(const stack_rest_reply *reply, const char *name)
{
    const stack__rest_exchange *exchange = stack__rest_exchange_of(reply);
    for (size_t i = 0; reply && name && i < exchange->header_count; i++)
        if (stack__header_is(stack__text_from(exchange->headers[i].name), name))
            return exchange->headers[i].value;
    return NULL;
}

const char *stack__rest_joined_header(stack_tf_call *call, const stack_rest_reply *reply,
                                      const char *name)
{
    if (!stack_rest_header(reply, name))
        return NULL;
    const stack__rest_exchange *exchange = stack__rest_exchange_of(reply);
    stack__buffer joined = {0};
    for (size_t i = 0; i < exchange->header_count; i++)
        if (stack__header_is(stack__text_from(exchange->headers[i].name), name))
            stack__buffer_format(&joined, "%s%s", joined.length ? ", " : "",
                                 exchange->headers[i].value);
    return stack__arena_take(&call->scope.arena, &joined).data;
}

const char *stack__rest_path_of_link(stack_tf_call *call, const stack_rest_reply *from,
                                     const char *link)
{
    if (!from || !link)
        return NULL;
    const stack__rest_exchange *exchange = stack__rest_exchange_of(from);
    const stack__url *base = &exchange->client->base;
    stack__url target;
    int problem = stack__url_resolve(&target, &call->scope.arena, &exchange->request.url, link);
    call->scope.arena.failed |= problem == ENOMEM;
    if (problem || !stack__url_same_origin(&target, base) ||
        !stack__text_has_prefix(target.path, base->path))
        return NULL;
    const char *path = target.path + strlen(base->path);
    return path[0] == '/' ? path : NULL;
}
