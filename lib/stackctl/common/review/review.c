#include "stackctl/common/review/review.h"

#include "stack/review/output/output.h"
#include "stackctl/common/input.h"
#include "util/os/environment.h"
#include "util/os/program.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    WIDEST_TERMINAL = 10000
};

const cli_option review_options[] = {
    {.name = "ceiling",
     .value = "FILE",
     .help = "The most that any role may hold. Exit with status 5 for what is over it.",
     .flags = CLI_FILE},
    {.name = "catalog",
     .value = "FILE",
     .help = "Open AWS's managed policies from this file. It is the output of aws iam "
             "get-account-authorization-details.",
     .flags = CLI_FILE},
    {.name = "ignore-key",
     .value = "KEY",
     .help =
         "Do not count what cannot be ranked here, since you have reviewed it. Give the name or "
         "the path of an unknown key, a template, a URL or a resource.",
     .flags = CLI_REPEATED},
    {0},
};

typedef stack_status option_setter(stack_review_options *options, const char *json, size_t length,
                                   stack_error **error);

static bool set_from_file(job_context *job, stack_review_options *options, option_setter *set,
                          const char *path)
{
    if (!path)
        return true;
    stack__text text;
    if (!input_read_text(job, &text, path, LARGE_FILE_LIMIT))
        return false;
    stack_error *error = NULL;
    stack_status status = set(options, text.data, text.length, &error);
    if (status != STACK_OK)
        job_fail(job, JOB_FAILED, "%s: %s", path, stack_error_message(error));
    stack_error_free(error);
    return status == STACK_OK;
}

stack_review_options *review_read_options(job_context *job, const cli_args *args)
{
    stack_review_options *options = stack_review_options_new();
    job->arena.failed |= !options;
    string_list keys = cli_values(job, args, "ignore-key");
    for (size_t i = 0; i < keys.count; i++)
        stack_review_options_ignore_key(options, keys.items[i]);
    if (set_from_file(job, options, stack_review_options_set_ceiling, cli_value(args, "ceiling")))
        set_from_file(job, options, stack_review_options_set_catalog, cli_value(args, "catalog"));
    if (!job_error(job))
        return options;
    stack_review_options_free(options);
    return NULL;
}

/* ---- Printing ---- */

static void print_piece(stack__text piece)
{
    fwrite(piece.data, 1, piece.length, stdout);
}

/* Piped output has whole lines and no colour, for grep and for logs. */
static void fit_terminal(stack__review_output *out)
{
    stack__terminal terminal;
    if (!stack__program_describe_terminal(&terminal))
        return;
    const char *columns = stack__env_get("COLUMNS"), *kind = stack__env_get("TERM");
    long wanted = columns ? strtol(columns, NULL, 10) : 0;
    out->width = wanted > 0 && wanted <= WIDEST_TERMINAL ? (size_t)wanted : terminal.columns;
    out->has_colour = terminal.takes_colour && !stack__env_get("NO_COLOR") &&
                      !(kind && strcmp(kind, "dumb") == 0);
}

static bool print_review(job_context *job, const stack_review *review, const char *format)
{
    stack__review_output out = {.take = print_piece};
    if (strcmp(format, "json") == 0)
        out.format = STACK_REVIEW_JSON;
    else if (strcmp(format, "markdown") == 0)
        out.format = STACK_REVIEW_MARKDOWN;
    else
        fit_terminal(&out);
    stack__review_write(&out, review);
    job->arena.failed |= out.text.failed;
    stack__buffer_free(&out.text);
    return !job->arena.failed;
}

bool review_finish(job_context *job, const stack_review *review, const cli_args *args,
                   const char *fail_on)
{
    if (!print_review(job, review, cli_value(args, "format")))
        return false;
    if (review->effects[STACK__EFFECT_OVER])
        job_fail(job, JOB_DIFFERENT, "there is access over the ceiling in %s",
                 cli_value(args, "ceiling"));
    else if (fail_on && strcmp(fail_on, "any") == 0 && stack_review_count(review))
        job_fail(job, JOB_DIFFERENT, "the configs differ (--fail-on any)");
    else if (fail_on && stack_review_needs_approval(review))
        job_fail(job, JOB_DIFFERENT, "there is new access (--fail-on access)");
    return !job_error(job);
}

/* ---- Commands that review configs ---- */

bool review_configs(job_context *job, const cli_args *args, sides_reader *read_sides,
                    const char *fail_on)
{
    stack_review_options *options = review_read_options(job, args);
    if (!options)
        return false;
    review_side sides[2] = {0};
    stack_review *review = read_sides(job, sides, args) ? sides_review(job, sides, options) : NULL;
    side_close(&sides[OLD]);
    side_close(&sides[NEW]);
    stack_review_options_free(options);
    bool ok = review && review_finish(job, review, args, fail_on);
    stack_review_free(review);
    return ok;
}
