#include "stackctl/cli/output.h"

#include "util/base/json.h"
#include "util/os/program.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool print_text(job_context *job, stack__text text)
{
    if (!job->arena.failed)
        fwrite(text.data, 1, text.length, stdout);
    return !job->arena.failed;
}

void print_lines(job_context *job, const char *prefix, const string_list *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        printf("%s%s\n", prefix, job_printable(job, lines->items[i], strlen(lines->items[i])));
}

stack__text indent_json(job_context *job, stack__text json)
{
    stack__buffer indented = {0};
    json.data = stack__text_trim(json.data, &json.length);
    stack__json_write(
        &indented,
        (stack__json){.kind = STACK__JSON_OBJECT, .text = json.data, .length = json.length}, 2);
    stack__buffer_byte(&indented, '\n');
    return job_printable_json(job, job_take(job, &indented));
}

bool print_json(job_context *job, stack__text json)
{
    return print_text(job, indent_json(job, json));
}

bool flush_output(job_context *job)
{
    int problem = stack__program_flush_output();
    if (!problem || job->failure == JOB_INTERRUPTED)
        return !problem;
    if (job->error)
        job_note(job, "%s", job->error);
    job->error = NULL;
    job->failure = JOB_FAILED;
    /* With EPIPE, a reader such as `head` has simply had enough. */
    job_check(job, problem == EPIPE ? 0 : problem, "cannot write to standard output");
    return false;
}
