#include "commands/tooling.h"

#include <stdio.h>

static void warn(const char *message)
{
    cli_note("warning: %s", message);
}

int run_job(const cli_args *args, tooling_work *work)
{
    stack__job job = {.warn = warn};
    int status = work(&job, args) ? CLI_OK : CLI_FAILED;
    const char *error = stack__job_error(&job);
    if (error)
        status =
            job.misuse ? cli_usage_error(args, "%s", error) : cli_fail(CLI_FAILED, "%s", error);
    stack__job_free(&job);
    return status;
}

stack__strings all_values(stack__job *job, const cli_args *args, const char *name)
{
    stack__strings values = {0};
    const char *value;
    while ((value = cli_value_at(args, name, values.count)))
        if (!stack__strings_add(job, &values, value))
            break;
    return values;
}

void print_lines(const char *prefix, const stack__strings *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        printf("%s%s\n", prefix, lines->items[i]);
}
