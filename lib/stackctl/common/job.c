#include "stackctl/common/job.h"

#include "util/base/json.h"
#include "util/base/utf8.h"
#include "util/os/folder.h"
#include "util/os/problem.h"

#include <string.h>

struct stack__taken {
    struct stack__taken *next;
    stack__buffer buffer;
};

/* Messages quote file names and other programs' output, which must not steer a terminal. */
STACK__PRINTF(2, 0)
static const char *message(stack__job *job, const char *format, va_list arguments)
{
    const char *raw = stack__arena_vformat(&job->arena, format, arguments);
    return raw ? stack__job_printable(job, raw, strlen(raw)) : "";
}

void stack__job_fail(stack__job *job, stack__failure failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!stack__job_error(job)) {
        job->error = message(job, format, arguments);
        job->failure = failure;
    }
    va_end(arguments);
}

bool stack__job_check(stack__job *job, int problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (problem)
        stack__job_fail(job, STACK__FAILED, "%s: %s", message(job, format, arguments),
                        stack__problem_text(problem));
    va_end(arguments);
    return !problem;
}

bool stack__job_explain(stack__job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (job->error)
        job->error = stack__job_format(job, "%s: %s", message(job, format, arguments), job->error);
    va_end(arguments);
    return false;
}

const char *stack__job_error(const stack__job *job)
{
    return job->arena.failed ? "out of memory" : job->error;
}

static const char *on_one_line(stack__job *job, const char *text)
{
    char *copy = stack__arena_copy(&job->arena, text, strlen(text));
    for (char *at = copy; at && (at = strchr(at, '\n'));)
        *at = ' ';
    return copy ? copy : "";
}

void stack__job_note(stack__job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = message(job, format, arguments);
    va_end(arguments);
    if (job->is_log && strchr(line, '\n'))
        line = on_one_line(job, line);
    if (job->say)
        job->say(job->arena.failed ? stack__job_error(job) : line);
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
    bool separated = !*stack__path_base(folder);
    return stack__job_format(job, "%s%s%s", folder, separated ? "" : "/", name);
}

const char *stack__job_trim(stack__job *job, const char *text)
{
    size_t length = strlen(text);
    text = stack__trim(text, &length);
    return stack__job_copy(job, text, length);
}

const char *stack__job_lowercase(stack__job *job, const char *text)
{
    char *copy = stack__arena_copy(&job->arena, text, strlen(text));
    for (char *at = copy; at && *at; at++)
        *at = stack__lower(*at);
    return copy ? copy : "";
}

const char *stack__job_printable(stack__job *job, const char *text, size_t length)
{
    stack__buffer clean = {0};
    job->arena.failed |= !stack__utf8_append_printable(&clean, text, length);
    const char *copy = stack__job_copy(job, clean.data, clean.length);
    stack__buffer_free(&clean);
    return copy;
}

stack__text stack__job_printable_json(stack__job *job, stack__text json)
{
    stack__buffer clean = {0};
    stack__json_append_printable(&clean, json.data, json.length);
    return stack__job_take(job, &clean);
}

stack__text stack__job_take(stack__job *job, stack__buffer *buffer)
{
    struct stack__taken *taken = stack__arena_alloc(&job->arena, sizeof *taken);
    job->arena.failed |= buffer->failed;
    if (!taken || job->arena.failed) {
        stack__buffer_free(buffer);
        return (stack__text){"", 0};
    }
    *taken = (struct stack__taken){job->taken, *buffer};
    job->taken = taken;
    *buffer = (stack__buffer){0};
    return (stack__text){stack__buffer_text(&taken->buffer), taken->buffer.length};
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
    for (struct stack__taken *taken = job->taken; taken; taken = taken->next)
        stack__buffer_free(&taken->buffer);
    stack__arena_free(&job->arena);
    *job = (stack__job){.say = job->say};
}
