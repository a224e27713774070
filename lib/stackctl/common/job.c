#include "stackctl/common/job.h"

#include "util/base/json.h"
#include "util/base/utf8.h"
#include "util/os/folder.h"
#include "util/os/problem.h"

#include <string.h>

struct job_buffer {
    struct job_buffer *next;
    stack__buffer buffer;
};

/* Messages quote file names and other programs' output, which must not steer a terminal. */
STACK__PRINTF(2, 0)
static const char *message(job_context *job, const char *format, va_list arguments)
{
    const char *raw = stack__arena_vformat(&job->arena, format, arguments);
    return raw ? job_printable(job, raw, strlen(raw)) : "";
}

void job_fail(job_context *job, job_failure failure, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!job_error(job)) {
        job->error = message(job, format, arguments);
        job->failure = failure;
    }
    va_end(arguments);
}

bool job_check(job_context *job, int problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (problem)
        job_fail(job, JOB_FAILED, "%s: %s", message(job, format, arguments),
                 stack__problem_text(problem));
    va_end(arguments);
    return !problem;
}

bool job_explain(job_context *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (job->error)
        job->error = job_format(job, "%s: %s", message(job, format, arguments), job->error);
    va_end(arguments);
    return false;
}

const char *job_error(const job_context *job)
{
    return job->arena.failed ? "out of memory" : job->error;
}

static const char *on_one_line(job_context *job, const char *text)
{
    char *copy = stack__arena_copy(&job->arena, text, strlen(text));
    for (char *at = copy; at && (at = strchr(at, '\n'));)
        *at = ' ';
    return copy ? copy : "";
}

void job_note(job_context *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = message(job, format, arguments);
    va_end(arguments);
    if (job->is_log && strchr(line, '\n'))
        line = on_one_line(job, line);
    if (job->say)
        job->say(job->arena.failed ? job_error(job) : line);
}

const char *job_format(job_context *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = stack__arena_vformat(&job->arena, format, arguments);
    va_end(arguments);
    return job->arena.failed ? "" : text;
}

const char *job_copy(job_context *job, const char *text, size_t length)
{
    const char *copy = stack__arena_copy(&job->arena, text, length);
    return job->arena.failed ? "" : copy;
}

const char *job_path(job_context *job, const char *folder, const char *name)
{
    bool separated = !*stack__path_base(folder);
    return job_format(job, "%s%s%s", folder, separated ? "" : "/", name);
}

const char *job_trim(job_context *job, const char *text)
{
    size_t length = strlen(text);
    text = stack__text_trim(text, &length);
    return job_copy(job, text, length);
}

const char *job_lowercase(job_context *job, const char *text)
{
    char *copy = stack__arena_copy(&job->arena, text, strlen(text));
    for (char *at = copy; at && *at; at++)
        *at = stack__ascii_lower(*at);
    return copy ? copy : "";
}

const char *job_printable(job_context *job, const char *text, size_t length)
{
    stack__buffer clean = {0};
    job->arena.failed |= !stack__utf8_append_printable(&clean, text, length);
    const char *copy = job_copy(job, clean.data, clean.length);
    stack__buffer_free(&clean);
    return copy;
}

stack__text job_printable_json(job_context *job, stack__text json)
{
    stack__buffer clean = {0};
    stack__json_append_printable(&clean, json.data, json.length);
    return job_take(job, &clean);
}

stack__text job_take(job_context *job, stack__buffer *buffer)
{
    struct job_buffer *taken = stack__arena_alloc(&job->arena, sizeof *taken);
    job->arena.failed |= buffer->failed;
    if (!taken || job->arena.failed) {
        stack__buffer_free(buffer);
        return (stack__text){"", 0};
    }
    *taken = (struct job_buffer){job->taken, *buffer};
    job->taken = taken;
    *buffer = (stack__buffer){0};
    return (stack__text){stack__buffer_text(&taken->buffer), taken->buffer.length};
}

void *job_grow(job_context *job, void *items, size_t count, size_t size)
{
    return stack__arena_grow(&job->arena, items, count, size);
}

void job_free(job_context *job)
{
    for (struct job_buffer *taken = job->taken; taken; taken = taken->next)
        stack__buffer_free(&taken->buffer);
    stack__arena_free(&job->arena);
    *job = (job_context){.say = job->say};
}
