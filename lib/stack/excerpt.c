/* Which secrets an excerpt must not repeat. */
#include "stack/call.h"

#include <string.h>

typedef struct stack__secret {
    struct stack__secret *next;
    const char *text;
} secret_entry;

static void add_secret(stack__call *call, const char *text)
{
    secret_entry *entry = stack__arena_alloc(&call->arena, sizeof *entry);
    if (!entry || !text)
        return;
    *entry = (secret_entry){.next = call->secrets, .text = text};
    call->secrets = entry;
}

void stack__excerpt_add_secret(stack__call *call, const char *secret)
{
    if (!secret)
        return;
    add_secret(call, secret);
    add_secret(call, stack__url_escape(&call->arena, secret));
}

static void cover_strings(stack__mask *over, stack__json json)
{
    if (json.kind == STACK__JSON_STRING && json.length - 2 >= STACK__SHORTEST_HIDDEN_VALUE) {
        stack__mask_cover(over, json.text + 1, json.length - 2);
        stack__buffer_truncate(&over->scratch, 0);
        if (stack__json_append_decoded(&over->scratch, json) &&
            over->scratch.length >= STACK__SHORTEST_HIDDEN_VALUE)
            stack__mask_cover(over, over->scratch.data, over->scratch.length);
    }
    for (stack__json item = {0}; stack__json_next(json, NULL, &item);)
        cover_strings(over, item);
}

static void cover_secrets(stack__mask *over, stack__call *call)
{
    for (const secret_entry *entry = call->secrets; entry; entry = entry->next)
        stack__mask_cover_both_forms(over, entry->text, strlen(entry->text));
    for (const stack__input *input = call->request->inputs.last; input; input = input->earlier)
        if (input->value.length >= STACK__SHORTEST_HIDDEN_VALUE)
            stack__mask_cover_both_forms(over, input->value.data, input->value.length);
    for (size_t i = 0; i < call->request->header_count; i++) {
        const char *value = stack__request_header_value(call->request->headers[i]);
        if (strlen(value) >= STACK__SHORTEST_HIDDEN_VALUE)
            stack__mask_cover_both_forms(over, value, strlen(value));
    }
    cover_strings(over, call->request->payload);
}

void stack__excerpt_write(char out[STACK__EXCERPT_SIZE], stack__call *call, const char *text,
                          size_t length)
{
    out[0] = '\0';
    stack__mask over;
    stack__mask_start(&over, text, length);
    if (over.length == 0)
        return;
    cover_secrets(&over, call);
    over.scratch.failed |= call->arena.failed;
    call->arena.failed |= !stack__mask_finish(&over, out);
}
