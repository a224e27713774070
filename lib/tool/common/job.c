#include "tool/common/job.h"

#include "base/utf8.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Messages quote file names and other programs' output, which must not steer a terminal. */
__attribute__((format(printf, 2, 0))) static const char *
message(stack__job *job, const char *format, va_list arguments)
{
    const char *raw = stack__arena_vformat(&job->arena, format, arguments);
    stack__buffer clean = {0};
    if (raw)
        stack__utf8_append_printable(&clean, raw, strlen(raw));
    return stack__job_take(job, &clean).data;
}

void stack__job_set_error(stack__job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!job->error)
        job->error = message(job, format, arguments);
    va_end(arguments);
}

void stack__job_set_errno(stack__job *job, const char *format, ...)
{
    int code = errno;
    va_list arguments;
    va_start(arguments, format);
    if (!job->error)
        job->error =
            stack__job_format(job, "%s: %s", message(job, format, arguments), strerror(code));
    va_end(arguments);
}

void stack__job_set_misuse(stack__job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!job->error) {
        job->error = message(job, format, arguments);
        job->misuse = !job->arena.failed;
    }
    va_end(arguments);
}

void stack__job_exhaust(stack__job *job)
{
    job->arena.failed = true;
}

const char *stack__job_error(const stack__job *job)
{
    return job->arena.failed ? "out of memory" : job->error;
}

void stack__job_warn(stack__job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (job->warn)
        job->warn(message(job, format, arguments));
    va_end(arguments);
}

const char *stack__job_format(stack__job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = stack__arena_vformat(&job->arena, format, arguments);
    va_end(arguments);
    return job->arena.failed ? "" : text;
}

const char *stack__job_copy(stack__job *job, const char *text, size_t length)
{
    const char *copy = stack__arena_copy(&job->arena, text, length);
    return job->arena.failed ? "" : copy;
}

const char *stack__job_path(stack__job *job, const char *folder, const char *name)
{
    bool separated = !*folder || stack__has_suffix(folder, "/");
    return stack__job_format(job, "%s%s%s", folder, separated ? "" : "/", name);
}

stack__text stack__job_take(stack__job *job, stack__buffer *buffer)
{
    if (buffer->failed)
        stack__job_exhaust(job);
    stack__text text = {stack__job_copy(job, stack__buffer_text(buffer), buffer->length), 0};
    if (!job->arena.failed)
        text.length = buffer->length;
    stack__buffer_free(buffer);
    return text;
}

void *stack__job_grow(stack__job *job, void *items, size_t count, size_t size)
{
    /* Capacity doubles, so an array is full exactly when its count is a power of two. */
    if (count & (count - 1))
        return items;
    void *larger = stack__arena_array(&job->arena, count ? 2 * count : 1, size);
    if (larger && count)
        memcpy(larger, items, count * size);
    return larger;
}

void stack__job_free(stack__job *job)
{
    stack__arena_free(&job->arena);
    job->error = NULL;
    job->misuse = false;
}

bool stack__strings_add(stack__job *job, stack__strings *list, const char *text)
{
    const char **items = stack__job_grow(job, list->items, list->count, sizeof *items);
    if (!items || job->arena.failed)
        return false;
    items[list->count++] = text;
    list->items = items;
    return true;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void stack__strings_sort(stack__strings *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

bool stack__strings_split(stack__job *job, stack__strings *pieces, const char *text, char separator)
{
    *pieces = (stack__strings){0};
    for (;;) {
        const char *end = strchr(text, separator);
        size_t length = end ? (size_t)(end - text) : strlen(text);
        if (!stack__strings_add(job, pieces, stack__job_copy(job, text, length)))
            return false;
        if (!end)
            return true;
        text = end + 1;
    }
}

bool stack__has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool stack__has_suffix(const char *text, const char *suffix)
{
    size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && strcmp(text + length - tail, suffix) == 0;
}

const char *stack__job_trim(stack__job *job, const char *text)
{
    static const char blank[] = " \t\r\n", mark[] = "\xEF\xBB\xBF";
    if (stack__has_prefix(text, mark))
        text += strlen(mark);
    text += strspn(text, blank);
    size_t length = strlen(text);
    while (length && strchr(blank, text[length - 1]))
        length--;
    return stack__job_copy(job, text, length);
}

const char *stack__job_lowercase(stack__job *job, const char *text)
{
    char *copy = stack__arena_copy(&job->arena, text, strlen(text));
    if (!copy)
        return "";
    for (char *at = copy; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at = (char)(*at - 'A' + 'a');
    return copy;
}
