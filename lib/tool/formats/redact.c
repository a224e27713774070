#include "tool/formats/redact.h"

#include "base/json.h"

#include <stdlib.h>
#include <string.h>

#define URL_END " \t\r\n\"'<>"

enum {
    SHORTEST_TOKEN = 16 /* In a URL, anything shorter before a lone "@" is a user's name. */
};

typedef struct stack__redaction {
    stack__text secret;
    const char *placeholder;
} redaction;

/* ---- Collecting ---- */

static void add(stack__redactor *self, stack__text secret, const char *placeholder)
{
    redaction *entries = stack__job_grow(self->job, self->entries, self->count, sizeof *entries);
    if (!entries)
        return;
    entries[self->count++] = (redaction){secret, placeholder};
    self->entries = entries;
}

/* A form that is no longer than the plain one has no escape in it. */
static void add_escaped(stack__redactor *self, stack__buffer *form, size_t plain_length,
                        const char *placeholder)
{
    if (form->failed || form->length > plain_length)
        add(self, stack__job_take(self->job, form), placeholder);
    stack__buffer_free(form);
}

static void add_json_forms(stack__redactor *self, stack__text secret, const char *placeholder)
{
    stack__buffer usual = {0}, go = {0};
    if (stack__json_write_string(&usual, secret.data, secret.length)) {
        stack__buffer_truncate(&usual, usual.length - 1);
        stack__buffer_drop_front(&usual, 1);
    }
    /* The control plane, like Terraform's jsonencode, also escapes these three. */
    for (size_t i = 0; i < usual.length; i++) {
        if (strchr("<>&", usual.data[i]))
            stack__buffer_format(&go, "\\u%04x", (unsigned)usual.data[i]);
        else
            stack__buffer_byte(&go, usual.data[i]);
    }
    add_escaped(self, &go, usual.length, placeholder);
    add_escaped(self, &usual, secret.length, placeholder);
}

static void add_url_form(stack__redactor *self, stack__text secret, const char *placeholder)
{
    stack__buffer form = {0};
    for (const char *c = secret.data; c < secret.data + secret.length; c++) {
        if (*c && strchr(STACK__LETTERS STACK__DIGITS "-._~", *c))
            stack__buffer_byte(&form, *c);
        else
            stack__buffer_format(&form, "%%%02X", (unsigned char)*c);
    }
    add_escaped(self, &form, secret.length, placeholder);
}

void stack__redactor_add(stack__redactor *self, stack__text secret, const char *placeholder)
{
    secret.data = stack__trim(secret.data, &secret.length);
    if (!secret.length)
        return;
    add(self, secret, placeholder);
    add_json_forms(self, secret, placeholder);
    add_url_form(self, secret, placeholder);
}

/* Adds the text up to one of `ends`. */
static void add_span(stack__redactor *self, const char *start, const char *ends)
{
    stack__redactor_add(self, (stack__text){start, strcspn(start, ends)},
                        STACK__PLACEHOLDER_CREDENTIAL);
}

static bool names_credential(stack__job *job, const char *name, size_t length)
{
    static const char *const words[] = {"auth",   "credential", "key",  "pass",
                                        "secret", "sig",        "token"};
    const char *lower = stack__job_lowercase(job, stack__job_copy(job, name, length));
    for (size_t i = 0; i < STACK__COUNT(words); i++)
        if (strstr(lower, words[i]))
            return true;
    return false;
}

/* `url` starts after "://". */
static void add_login(stack__redactor *self, const char *url)
{
    size_t length = strcspn(url, "@/?#");
    const char *colon = memchr(url, ':', length);
    if (url[length] == '@' && colon) {
        add_span(self, colon + 1, "@");
        /* With what stands around it, even a short password is long enough to be looked for. */
        const char *login = stack__job_format(self->job, "://%.*s@", (int)length, url);
        stack__redactor_add(self, (stack__text){login, strlen(login)},
                            "://" STACK__PLACEHOLDER ":" STACK__PLACEHOLDER_CREDENTIAL "@");
    } else if (url[length] == '@' && length >= SHORTEST_TOKEN) {
        add_span(self, url, "@");
    }
}

/* `url` starts at "://", and may run on into others, as a list with commas does. */
static void add_from_url(stack__redactor *self, const char *url)
{
    static const char route[] = "/phone-home/";
    for (const char *at = url; (at = strstr(at, "://"));)
        add_login(self, at += strlen("://"));
    for (const char *at = url; (at = strstr(at, route));)
        add_span(self, at += strlen(route), "/?#");
    for (const char *at = strchr(url, '?'); at; at = strpbrk(at, "?&")) {
        size_t length = strcspn(++at, "=?&");
        if (at[length] == '=' && names_credential(self->job, at, length))
            add_span(self, at + length + 1, "&#\\");
    }
}

void stack__redactor_add_from_urls(stack__redactor *self, stack__text text)
{
    const char *end = text.data + text.length;
    for (const char *at = text.data; (at = stack__find(at, (size_t)(end - at), "://", 3));) {
        const char *start = at;
        while (at < end && !strchr(URL_END, *at))
            at++;
        add_from_url(self, stack__job_copy(self->job, start, (size_t)(at - start)));
    }
}

static int compare_entries(const void *left, const void *right)
{
    const redaction *a = left, *b = right;
    int order = stack__text_order(a->secret, b->secret);
    return order ? order : strcmp(a->placeholder, b->placeholder);
}

void stack__redactor_sort(stack__redactor *self)
{
    if (self->count)
        qsort(self->entries, self->count, sizeof *self->entries, compare_entries);
}

/* ---- Replacing ---- */

/* Among entries that agree before `offset`, the first whose byte there is at least `byte`. */
static size_t first_from(const redaction *entries, size_t low, size_t high, size_t offset,
                         unsigned byte)
{
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        stack__text secret = entries[middle].secret;
        if (secret.length <= offset || (unsigned char)secret.data[offset] < byte)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The longest secret that `text` starts with, or NULL. */
static const redaction *longest_at(const stack__redactor *self, const char *text, size_t length)
{
    const redaction *found = NULL;
    for (size_t i = 0, low = 0, high = self->count; i < length && low < high; i++) {
        unsigned byte = (unsigned char)text[i];
        low = first_from(self->entries, low, high, i, byte);
        high = first_from(self->entries, low, high, i, byte + 1);
        if (low < high && self->entries[low].secret.length == i + 1)
            found = &self->entries[low];
    }
    return found;
}

stack__text stack__redact(const stack__redactor *self, stack__text text, size_t shortest)
{
    stack__buffer out = {0};
    size_t done = 0;
    /* Every place is tried, since one secret may start inside another and end after it. */
    for (size_t at = 0; at + shortest <= text.length; at++) {
        const redaction *found = longest_at(self, text.data + at, text.length - at);
        if (!found || found->secret.length < shortest || at + found->secret.length <= done)
            continue;
        if (at > done)
            stack__buffer_append(&out, text.data + done, at - done);
        stack__buffer_string(&out, found->placeholder);
        done = at + found->secret.length;
    }
    if (!done)
        return text;
    stack__buffer_append(&out, text.data + done, text.length - done);
    return stack__job_take(self->job, &out);
}

const char *stack__redactor_find(const stack__redactor *self, stack__text text)
{
    const redaction *found = longest_at(self, text.data, text.length);
    return found && found->secret.length == text.length ? found->placeholder : NULL;
}
