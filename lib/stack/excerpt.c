/* Quoting a server or libcurl without repeating a secret that they echo. */
#include "stack/call.h"
#include "util/base/utf8.h"

#include <stdio.h>
#include <string.h>

#define HIDDEN "[hidden]"

enum {
    /* Reported values may be secrets, but hiding one like "true" would only garble the text. */
    SHORTEST_HIDDEN_VALUE = 6
};

typedef struct stack__secret {
    struct stack__secret *next;
    const char *text;
} secret_entry;

/* Which of the bytes that an excerpt can show lie in a secret. Matching sees all of the text, so
 * a secret that crosses the cut is found too. */
typedef struct mask {
    const char *text;
    size_t length;
    bool hidden[STACK__EXCERPT_SIZE];
    stack__buffer scratch;
} mask;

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

static bool is_letter_at(const mask *over, size_t at)
{
    return at < over->length && stack__ascii_lower(over->text[at]) >= 'a' &&
           stack__ascii_lower(over->text[at]) <= 'z';
}

/* A stand-in token such as "t" also turns up inside ordinary words. */
static bool is_chance_match(const mask *over, size_t at, size_t length)
{
    return length < SHORTEST_HIDDEN_VALUE &&
           ((at > 0 && is_letter_at(over, at - 1)) || is_letter_at(over, at + length));
}

static void cover(mask *over, const char *secret, size_t length)
{
    for (size_t at = 0; at < sizeof over->hidden && at + length <= over->length; at++) {
        if (!stack__text_equal_nocase(over->text + at, secret, length) ||
            is_chance_match(over, at, length))
            continue;
        for (size_t i = at; i < at + length && i < sizeof over->hidden; i++)
            over->hidden[i] = true;
    }
}

/* As it is, and as it would stand in JSON. */
static void cover_both_forms(mask *over, const char *secret, size_t length)
{
    cover(over, secret, length);
    stack__buffer_truncate(&over->scratch, 0);
    if (length <= over->length && stack__json_write_string(&over->scratch, secret, length))
        cover(over, over->scratch.data + 1, over->scratch.length - 2);
}

static void cover_strings(mask *over, stack__json json)
{
    if (json.kind == STACK__JSON_STRING && json.length - 2 >= SHORTEST_HIDDEN_VALUE) {
        cover(over, json.text + 1, json.length - 2);
        stack__buffer_truncate(&over->scratch, 0);
        if (stack__json_append_decoded(&over->scratch, json) &&
            over->scratch.length >= SHORTEST_HIDDEN_VALUE)
            cover(over, over->scratch.data, over->scratch.length);
    }
    for (stack__json item = {0}; stack__json_next(json, NULL, &item);)
        cover_strings(over, item);
}

static bool cover_secrets(mask *over, stack__call *call)
{
    for (const secret_entry *entry = call->secrets; entry; entry = entry->next)
        cover_both_forms(over, entry->text, strlen(entry->text));
    for (const stack__input *input = call->request->inputs.last; input; input = input->earlier)
        if (input->value.length >= SHORTEST_HIDDEN_VALUE)
            cover_both_forms(over, input->value.data, input->value.length);
    for (size_t i = 0; i < call->request->header_count; i++) {
        const char *value = stack__request_header_value(call->request->headers[i]);
        if (strlen(value) >= SHORTEST_HIDDEN_VALUE)
            cover_both_forms(over, value, strlen(value));
    }
    cover_strings(over, call->request->payload);
    call->arena.failed |= over->scratch.failed;
    stack__buffer_free(&over->scratch);
    return !call->arena.failed;
}

void stack__excerpt_write(char out[STACK__EXCERPT_SIZE], stack__call *call, const char *text,
                          size_t length)
{
    out[0] = '\0';
    text = stack__text_trim(text, &length);
    mask over = {.text = text, .length = length};
    if (length == 0 || !cover_secrets(&over, call))
        return;

    const size_t room = STACK__EXCERPT_SIZE - sizeof HIDDEN - strlen("...");
    size_t at = 0, used = 0;
    while (at < length && at < room && used < room) {
        size_t size = stack__utf8_sequence(text + at, length - at);
        if (over.hidden[at]) {
            if (at == 0 || !over.hidden[at - 1])
                used += (size_t)snprintf(out + used, sizeof HIDDEN, HIDDEN);
            at++;
        } else if (size == 0 || (unsigned char)text[at] < ' ') {
            out[used++] = size ? ' ' : '?';
            at++;
        } else {
            memcpy(out + used, text + at, size);
            used += size;
            at += size;
        }
    }
    snprintf(out + used, sizeof "...", "%s", at < length ? "..." : "");
}
