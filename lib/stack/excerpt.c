/* Which secrets an excerpt must not repeat. */
#include "stack/call.h"

#include <string.h>

void stack__excerpt_add_secret(stack__call *call, const char *secret)
{
    if (secret)
        stack__texts_add(&call->arena, &call->secrets, stack__text_from(secret));
}

/* A value may be a secret, but hiding one like "true" would only garble the text. */
static void add_value(stack__redactor *secrets, stack__text value)
{
    if (value.length >= STACK__SHORTEST_COPY)
        stack__redactor_add(secrets, value, NULL);
}

static void add_values(stack__redactor *secrets, const stack__added_inputs *added)
{
    for (const stack__input *each = added->last; each; each = each->earlier)
        add_value(secrets, each->value);
}

/* Each as it is written and as it reads. `decoded` is room for the latter. */
static void add_strings(stack__redactor *secrets, stack__json json, stack__buffer *decoded)
{
    if (json.kind == STACK__JSON_STRING) {
        add_value(secrets, (stack__text){json.text + 1, json.length - 2});
        stack__buffer_truncate(decoded, 0);
        if (memchr(json.text, '\\', json.length) && stack__json_append_decoded(decoded, json))
            add_value(secrets, (stack__text){decoded->data, decoded->length});
    }
    for (stack__json item = {0}; stack__json_next(json, NULL, &item);)
        add_strings(secrets, item, decoded);
}

void stack__excerpt_gather(stack__redactor *secrets, stack__call *call, stack__text source)
{
    const stack_request *request = call->request;
    stack__excerpt_start(secrets, source);
    if (source.length == 0)
        return;
    for (size_t i = 0; i < call->secrets.count; i++)
        stack__redactor_add(secrets, call->secrets.items[i], NULL);
    for (size_t i = 0; i < request->header_count; i++)
        add_value(secrets, stack__text_from(stack__request_header_value(request->headers[i])));
    add_values(secrets, &request->inputs);
    add_values(secrets, &request->outputs);
    stack__buffer decoded = {0};
    add_strings(secrets, request->payload, &decoded);
    call->arena.failed |= decoded.failed;
    stack__buffer_free(&decoded);
    stack__redactor_sort(secrets);
}

void stack__excerpt_write(char out[STACK__EXCERPT_SIZE], stack__call *call, const char *text,
                          size_t length)
{
    const stack__text source = {text, length};
    stack__redactor secrets;
    stack__excerpt_gather(&secrets, call, source);
    stack__excerpt_quote(out, &call->arena, &secrets, source);
    stack__redactor_free(&secrets);
}
