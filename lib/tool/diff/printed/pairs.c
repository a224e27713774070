/* The `path = value` lines of --format pairs, in any order. */
#include "base/json.h"
#include "tool/diff/printed/printed.h"

#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS STACK__LETTERS STACK__DIGITS "_-"
#define WITHHELD "(sensitive)"

enum {
    MAX_STEPS = 16
};

typedef struct step {
    stack__text key; /* `data` is NULL for an index. */
    int64_t index;
} step;

typedef struct pair {
    step *steps;
    size_t count, line;
    stack__json value;
} pair;

bool stack__is_pairs(stack__text text)
{
    for (const char *line = text.data; line; line = strpbrk(line, "\r\n")) {
        line += strspn(line, "\r\n");
        size_t length = strspn(line, NAME_CHARACTERS);
        const char *rest = line + length;
        if (length && (stack__has_prefix(rest, " = " WITHHELD) ||
                       ((*rest == '.' || *rest == '[') &&
                        stack__find(rest, strcspn(rest, "\r\n"), " = ", strlen(" = ")))))
            return true;
    }
    return false;
}

/* ---- Reading the lines ---- */

static bool read_step(stack__job *job, step *result, const char **at, const char *end)
{
    *result = (step){0};
    if (**at != '[') {
        *at += **at == '.';
        result->key = (stack__text){*at, strspn(*at, NAME_CHARACTERS)};
        *at += result->key.length;
        return result->key.length > 0;
    }
    stack__json inside;
    if (!stack__json_parse_with(&inside, *at + 1, (size_t)(end - *at - 1),
                                &(stack__json_options){.first_only = true}, NULL) ||
        inside.text[inside.length] != ']')
        return false;
    *at = inside.text + inside.length + 1;
    if (inside.kind != STACK__JSON_STRING)
        return stack__json_integer(inside, &result->index);
    result->key.data = stack__json_decode(&job->arena, inside, &result->key.length);
    return result->key.data != NULL;
}

static bool read_pair(stack__job *job, pair *result, const char *at, const char *end)
{
    step steps[MAX_STEPS];
    do {
        if (result->count == MAX_STEPS || !read_step(job, &steps[result->count++], &at, end))
            return false;
    } while (*at == '.' || *at == '[');
    at += strspn(at, " \t");
    if (*at != '=' || !steps[0].key.data ||
        !(result->steps = stack__arena_array(&job->arena, result->count, sizeof *steps)))
        return false;
    memcpy(result->steps, steps, result->count * sizeof *steps);
    stack__text value = {NULL, (size_t)(end - at - 1)};
    value.data = stack__trim(at + 1, &value.length);
    if (stack__has_word(WITHHELD, value.data, value.length))
        value = stack__text_from("null");
    return stack__json_parse(&result->value, value.data, value.length, NULL);
}

/* ---- Nesting them ---- */

static int compare_steps(const step *a, const step *b)
{
    if (a->key.data && b->key.data)
        return stack__text_order(a->key, b->key);
    if (a->key.data || b->key.data)
        return a->key.data ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

static int compare_pairs(const void *left, const void *right)
{
    const pair *a = left, *b = right;
    for (size_t i = 0; i < a->count && i < b->count; i++) {
        int order = compare_steps(&a->steps[i], &b->steps[i]);
        if (order)
            return order;
    }
    if (a->count != b->count)
        return a->count < b->count ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static bool refuse(stack__job *job, size_t line, const char *problem)
{
    return STACK__FAIL(job, "it is not pairs as `stackctl config` prints them (line %zu: %s)", line,
                       problem);
}

/* Writes the value of sorted pairs whose first `depth` steps are the same. */
static bool write_value(stack__job *job, stack__buffer *out, const pair *pairs, size_t count,
                        size_t depth)
{
    if (pairs->count == depth) {
        stack__emit_copy(out, (stack__json){0}, pairs->value);
        return count == 1 || refuse(job, pairs[1].line, "another line sets the same value");
    }
    bool is_list = !pairs->steps[depth].key.data;
    stack__emit(out, is_list ? "[" : "{");
    int64_t index = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        const step *first = &pairs[start].steps[depth];
        while (end < count && compare_steps(first, &pairs[end].steps[depth]) == 0)
            end++;
        if (is_list && (first->key.data || first->index != index++))
            return refuse(job, pairs[start].line, "it is not the next item of its list");
        if (!is_list)
            stack__emit_key(out, first->key.data, first->key.length);
        if (!write_value(job, out, pairs + start, end - start, depth + 1))
            return false;
    }
    stack__buffer_byte(out, is_list ? ']' : '}');
    return true;
}

bool stack__pairs_to_json(stack__job *job, stack__text *json, stack__text text)
{
    pair *pairs = NULL;
    size_t count = 0, line = 1;
    for (const char *at = text.data, *end; *at; at = end + (*end != '\0'), line++) {
        at += strspn(at, " \t");
        end = at + strcspn(at, "\r\n");
        bool is_blank = at == end;
        end += stack__has_prefix(end, "\r\n");
        if (is_blank || *at == '#')
            continue;
        if (!(pairs = stack__job_grow(job, pairs, count, sizeof *pairs)))
            return false;
        pairs[count] = (pair){.line = line};
        if (!read_pair(job, &pairs[count++], at, end))
            return refuse(job, line, "expected PATH = VALUE");
    }
    if (!pairs)
        return refuse(job, line, "expected PATH = VALUE");
    qsort(pairs, count, sizeof *pairs, compare_pairs);
    stack__buffer out = {0};
    bool ok = write_value(job, &out, pairs, count, 0);
    *json = stack__job_take(job, &out);
    return ok && !job->arena.failed;
}
