#include "util/base/redactor.h"

#include "util/base/json.h"

#include <stdlib.h>
#include <string.h>

enum {
    SHORTEST_IN_NAME = 16,
    CASE_BIT = 'a' - 'A',
    FILTER_BITS_LOG2 = 20,
    SPARE_STEPS = 50000000
};

typedef struct entry {
    stack__text secret;
    const char *placeholder;
} entry;

static entry *entries_of(const stack__redactor *self, size_t *count)
{
    *count = self->entries.length / sizeof(entry);
    return (entry *)(void *)self->entries.data;
}

/* ---- Bloom filters of runs of STACK__SHORTEST_COPY bytes ---- */

/* The run that ends in `c`, as a number that is the same in any case. */
static uint64_t extend(uint64_t run, char c)
{
    return (run << 8 | (unsigned char)c | CASE_BIT) &
           ((UINT64_C(1) << 8 * STACK__SHORTEST_COPY) - 1);
}

static size_t bit_for(uint64_t run)
{
    return (size_t)(run * UINT64_C(0x9E3779B97F4A7C15) >> (64 - FILTER_BITS_LOG2));
}

static unsigned char *new_filter(stack__redactor *self)
{
    return stack__arena_alloc(&self->arena, (1U << FILTER_BITS_LOG2) / 8);
}

static void filter_add(unsigned char *filter, uint64_t run)
{
    size_t bit = bit_for(run);
    filter[bit / 8] |= (unsigned char)(1U << bit % 8);
}

static bool filter_has(const unsigned char *filter, uint64_t run)
{
    size_t bit = bit_for(run);
    return filter[bit / 8] & 1U << bit % 8;
}

static uint64_t run_at(const char *text)
{
    uint64_t run = 0;
    for (size_t i = 0; i < STACK__SHORTEST_COPY; i++)
        run = extend(run, text[i]);
    return run;
}

/* Each start sets two bits, since a false hit costs a search among all the secrets. */
static void add_start(stack__redactor *self, uint64_t run)
{
    filter_add(self->starts, run);
    filter_add(self->starts, run * run);
}

static bool may_start_secret(const stack__redactor *self, uint64_t run)
{
    return filter_has(self->starts, run) && filter_has(self->starts, run * run);
}

/* A shorter text counts as one run. */
static bool ends_run(stack__text text, size_t at)
{
    return at + 1 >= STACK__SHORTEST_COPY || at + 1 == text.length;
}

void stack__redactor_expect(stack__redactor *self, stack__text text)
{
    if (!self->expected)
        self->expected = new_filter(self);
    uint64_t run = 0;
    for (size_t at = 0; self->expected && at < text.length; at++) {
        run = extend(run, text.data[at]);
        if (ends_run(text, at))
            filter_add(self->expected, run);
    }
}

static bool may_occur(const stack__redactor *self, stack__text secret)
{
    if (self->is_loose && secret.length < STACK__SHORTEST_COPY)
        return true;
    uint64_t run = 0;
    for (size_t at = 0; self->expected && at < secret.length; at++) {
        run = extend(run, secret.data[at]);
        if (ends_run(secret, at) && !filter_has(self->expected, run))
            return false;
    }
    return true;
}

/* ---- Collecting ---- */

/* Neither JSON nor a URL escapes it. */
static inline bool is_plain(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
           c == '.' || c == '_' || c == '~';
}

/* A run of plain bytes is in every form of the secret, so one run can rule them all out. */
static bool may_occur_in_any_form(const stack__redactor *self, stack__text secret)
{
    uint64_t run = 0;
    for (size_t at = 0, plain = 0; self->expected && at < secret.length; at++) {
        run = extend(run, secret.data[at]);
        plain = is_plain(secret.data[at]) ? plain + 1 : 0;
        if (plain >= STACK__SHORTEST_COPY && !filter_has(self->expected, run))
            return false;
    }
    return true;
}

static bool needs_escaping(stack__text secret)
{
    for (size_t at = 0; at < secret.length; at++)
        if (!is_plain(secret.data[at]))
            return true;
    return false;
}

static const char *copy_in_lower_case(stack__arena *arena, stack__text text)
{
    char *copy = stack__arena_copy(arena, text.data, text.length);
    for (size_t i = 0; copy && i < text.length; i++)
        copy[i] = stack__ascii_lower(copy[i]);
    return copy;
}

static void add(stack__redactor *self, stack__text secret, const char *placeholder)
{
    if (!may_occur(self, secret))
        return;
    if (self->is_loose)
        secret.data = copy_in_lower_case(&self->arena, secret);
    if (secret.data)
        stack__buffer_append(&self->entries, &(entry){secret, placeholder}, sizeof(entry));
}

/* Takes the form in `scratch`. One that is no longer than the plain one has no escape in it. */
static stack__text add_escaped(stack__redactor *self, stack__text plain, const char *placeholder)
{
    stack__text form = {NULL, self->scratch.length};
    if (form.length > plain.length)
        form.data = stack__arena_copy(&self->arena, self->scratch.data, form.length);
    if (form.data)
        add(self, form, placeholder);
    stack__buffer_truncate(&self->scratch, 0);
    return form.data ? form : plain;
}

static void add_json_forms(stack__redactor *self, stack__text secret, const char *placeholder)
{
    stack__buffer *form = &self->scratch;
    if (stack__json_write_string(form, secret.data, secret.length)) {
        stack__buffer_truncate(form, form->length - 1);
        stack__buffer_drop_front(form, 1);
    }
    stack__text usual = add_escaped(self, secret, placeholder);
    /* The control plane, like Terraform's jsonencode, also escapes these three. */
    for (const char *c = usual.data; c < usual.data + usual.length; c++) {
        if (*c == '<' || *c == '>' || *c == '&')
            stack__buffer_format(form, "\\u%04x", (unsigned)*c);
        else
            stack__buffer_byte(form, *c);
    }
    add_escaped(self, usual, placeholder);
}

static void add_url_form(stack__redactor *self, stack__text secret, const char *placeholder)
{
    for (const char *c = secret.data; c < secret.data + secret.length; c++) {
        if (is_plain(*c))
            stack__buffer_byte(&self->scratch, *c);
        else
            stack__buffer_format(&self->scratch, "%%%02X", (unsigned char)*c);
    }
    add_escaped(self, secret, placeholder);
}

void stack__redactor_add(stack__redactor *self, stack__text secret, const char *placeholder)
{
    if (!may_occur_in_any_form(self, secret))
        return;
    secret.data = stack__text_trim(secret.data, &secret.length);
    if (!secret.length)
        return;
    if (!placeholder)
        placeholder = self->placeholder;
    add(self, secret, placeholder);
    if (!needs_escaping(secret))
        return;
    add_json_forms(self, secret, placeholder);
    add_url_form(self, secret, placeholder);
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = stack__text_order(a->secret, b->secret);
    return order ? order : strcmp(a->placeholder, b->placeholder);
}

void stack__redactor_sort(stack__redactor *self)
{
    size_t count;
    entry *entries = entries_of(self, &count);
    if (count == 0)
        return;
    qsort(entries, count, sizeof *entries, compare_entries);
    /* The filter knows no short secret. */
    self->starts = self->is_loose ? NULL : new_filter(self);
    for (size_t i = 0; self->starts && i < count; i++)
        if (entries[i].secret.length >= STACK__SHORTEST_COPY)
            add_start(self, run_at(entries[i].secret.data));
}

/* ---- Replacing ---- */

/* Among entries that agree before `offset`, the first whose byte there is at least `byte`. */
static size_t first_from(const entry *entries, size_t low, size_t high, size_t offset,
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

static bool is_letter_at(stack__text text, size_t at)
{
    return at < text.length && stack__ascii_lower(text.data[at]) >= 'a' &&
           stack__ascii_lower(text.data[at]) <= 'z';
}

/* A stand-in token such as "t" also turns up inside ordinary words. */
static bool is_chance_match(stack__text text, size_t at, size_t length)
{
    return length < STACK__SHORTEST_COPY &&
           ((at > 0 && is_letter_at(text, at - 1)) || is_letter_at(text, at + length));
}

/* The longest secret that starts at that place, or NULL. */
static const entry *longest_at(stack__redactor *self, stack__text text, size_t at)
{
    size_t high;
    const entry *entries = entries_of(self, &high), *found = NULL;
    for (size_t i = 0, low = 0; at + i < text.length && low < high; i++, self->steps++) {
        char c = text.data[at + i];
        unsigned byte = (unsigned char)(self->is_loose ? stack__ascii_lower(c) : c);
        low = first_from(entries, low, high, i, byte);
        high = first_from(entries, low, high, i, byte + 1);
        if (low < high && entries[low].secret.length == i + 1 &&
            !(self->is_loose && is_chance_match(text, at, i + 1)))
            found = &entries[low];
    }
    self->is_over_limit |=
        self->steps > SPARE_STEPS + self->searched * STACK__REDACTOR_STEPS_PER_BYTE;
    return found;
}

/* Leaves the result for the first `shown` bytes in `scratch`; false if there is nothing to replace.
 */
static bool replace_copies(stack__redactor *self, stack__text text, size_t shown,
                           stack__text_use use)
{
    size_t shortest = use == STACK__USE_NAME ? SHORTEST_IN_NAME : STACK__SHORTEST_COPY;
    if (self->is_loose)
        shortest = 1;
    const char *last = NULL;
    size_t done = 0;
    /* Every place is tried, since one secret may start inside another and end after it. */
    for (size_t at = 0; at < shown && at + shortest <= text.length && !self->is_over_limit; at++) {
        if (self->starts && !may_start_secret(self, run_at(text.data + at)))
            continue;
        const entry *found = longest_at(self, text, at);
        if (!found || found->secret.length < shortest || at + found->secret.length <= done)
            continue;
        if (at > done)
            stack__buffer_append(&self->scratch, text.data + done, at - done);
        const char *placeholder = found->placeholder;
        if (use == STACK__USE_GRANT && strlen(placeholder) < STACK__SHORTEST_COPY)
            placeholder = self->placeholder;
        if (at >= done || placeholder != last)
            stack__buffer_string(&self->scratch, placeholder);
        last = placeholder;
        done = at + found->secret.length;
        self->is_over_limit |=
            self->scratch.length + text.length - done > STACK__REDACTOR_MAX_RESULT;
    }
    if (done && done < shown)
        stack__buffer_append(&self->scratch, text.data + done, shown - done);
    return done > 0;
}

static stack__text redact(stack__redactor *self, stack__text text, size_t shown,
                          stack__text_use use)
{
    const stack__text unchanged = {text.data, shown};
    if (!self->entries.length)
        return unchanged;
    self->searched += shown;
    const entry *whole = use == STACK__USE_PARAMETER ? longest_at(self, text, 0) : NULL;
    if (whole && whole->secret.length == text.length)
        return stack__text_from(whole->placeholder);
    if (!replace_copies(self, text, shown, use))
        return unchanged;
    stack__text safe = {NULL, self->scratch.length};
    safe.data = stack__arena_copy(&self->arena, stack__buffer_text(&self->scratch), safe.length);
    stack__buffer_truncate(&self->scratch, 0);
    return safe.data ? safe : (stack__text){"", 0};
}

stack__text stack__redactor_apply(stack__redactor *self, stack__text text, stack__text_use use)
{
    return redact(self, text, text.length, use);
}

stack__text stack__redactor_apply_start(stack__redactor *self, stack__text text, size_t shown)
{
    return redact(self, text, shown, STACK__USE_TEXT);
}

bool stack__redactor_failed(const stack__redactor *self)
{
    return self->arena.failed || self->entries.failed || self->scratch.failed ||
           self->is_over_limit;
}

void stack__redactor_free(stack__redactor *self)
{
    stack__arena_free(&self->arena);
    stack__buffer_free(&self->entries);
    stack__buffer_free(&self->scratch);
}
