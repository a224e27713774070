#include "stackctl/cli/output.h"
#include "stackctl/cli/table.h"
#include "stackctl/commands.h"
#include "stackctl/common/input.h"
#include "stackctl/common/remote.h"
#include "stackctl/diff/diff.h"
#include "stackctl/diff/render.h"
#include "stackctl/diff/state.h"

#include <stdio.h>
#include <string.h>

static bool fetch(job_context *job, diff_side *side, remote *plane)
{
    stack_error *error = NULL;
    stack_request_set_keep_answer(plane->request, true);
    if (!remote_result(job, stack_fetch_config(&side->config, remote_request(plane), &error),
                       &error))
        return false;
    side->json.data = stack_config_answer(side->config, &side->json.length);
    return remote_check_install(job, plane, side->config);
}

/* OLD is read first, so that a bad file costs no request: each read may mint a runner token. */
static bool read_old_and_fetch(job_context *job, diff_side sides[2], const cli_args *args,
                               remote *plane)
{
    const char *address = cli_value(args, "resource");
    if (!side_read_file(job, &sides[OLD], cli_input(args, "OLD")))
        return false;
    /* A phone-home id does not say which install it is of until its config has been read. */
    if (plane->install_id && !state_choose(job, sides, address, plane->install_id))
        return false;
    if (!fetch(job, &sides[NEW], plane))
        return false;
    return state_choose(job, sides, address, NULL);
}

static bool read_against_live(job_context *job, diff_side sides[2], const cli_args *args)
{
    remote plane;
    bool ok = remote_open(job, &plane, args, -1);
    if (ok)
        ok = read_old_and_fetch(job, sides, args, &plane);
    remote_close(&plane);
    return ok;
}

static bool read_files(job_context *job, diff_side sides[2], const cli_args *args)
{
    const char *paths[] = {cli_input(args, "OLD"), cli_input(args, "NEW")};
    for (const cli_option *option = install_options; option->name; option++)
        if (cli_given(args, option->name))
            return JOB_MISUSE(job, "give NEW or --%s, not both", option->name);
    if (paths[OLD] == standard_input && paths[NEW] == standard_input)
        return JOB_MISUSE(job, "only one of OLD and NEW can be standard input");
    if (!side_read_file(job, &sides[OLD], paths[OLD]))
        return false;
    if (!side_read_file(job, &sides[NEW], paths[NEW]))
        return false;
    return state_choose(job, sides, cli_value(args, "resource"), NULL);
}

static bool print_tables(job_context *job, const config_diff *diff)
{
    for (size_t i = 0; i < diff->count;) {
        bool is_access = diff->changes[i].section == DIFF_ACCESS;
        table rows = table_new(is_access ? DIFF_ACCESS_HEADINGS : DIFF_OTHER_HEADINGS);
        stack__buffer cell = {0};
        for (; i < diff->count && is_access == (diff->changes[i].section == DIFF_ACCESS); i++) {
            for (size_t column = 0; column < DIFF_COLUMNS; column++) {
                stack__buffer_truncate(&cell, 0);
                diff_cell(&cell, &diff->changes[i], column);
                table_cell(&rows, "%s", stack__buffer_text(&cell));
            }
        }
        job_take(job, &cell);
        if (!table_print(job, &rows))
            return false;
        putchar('\n');
    }
    puts(diff_summary(job, diff));
    for (size_t i = 0; i < diff->notes.count; i++)
        puts(diff->notes.items[i]);
    return true;
}

static bool print_diff(job_context *job, const config_diff *diff, const char *format)
{
    if (strcmp(format, "json") == 0) {
        stack__text json = diff_json(job, diff);
        return json.length && print_json(job, json);
    }
    return strcmp(format, "markdown") == 0 ? print_text(job, diff_markdown(job, diff))
                                           : print_tables(job, diff);
}

static bool pass_gate(job_context *job, const config_diff *diff, const char *fail_on)
{
    if (!fail_on)
        return true;
    bool on_any = strcmp(fail_on, "any") == 0;
    bool stops = on_any ? diff->count > 0 : diff_grants_access(diff);
    if (stops)
        job_fail(job, JOB_DIFFERENT, "%s (--fail-on %s)",
                 on_any ? "the configs differ" : "the new config asks for new access", fail_on);
    return !stops;
}

static bool compare(job_context *job, config_diff *diff, const cli_args *args)
{
    diff_side sides[2] = {0};
    bool ok =
        cli_given(args, "NEW") ? read_files(job, sides, args) : read_against_live(job, sides, args);
    if (ok)
        ok = diff_compare(job, diff, &sides[OLD], &sides[NEW], cli_values(job, args, "ignore-key"));
    side_close(&sides[OLD]);
    side_close(&sides[NEW]);
    return ok;
}

static bool run(job_context *job, const cli_args *args)
{
    config_diff diff;
    if (!compare(job, &diff, args))
        return false;
    if (!print_diff(job, &diff, cli_value(args, "format")))
        return false;
    return pass_gate(job, &diff, cli_value(args, "fail-on"));
}

static const cli_option operands[] = {
    {.name = "OLD",
     .help = "The config in force: a saved one, or what terraform show -json prints for a state. "
             "With -, standard input.",
     .flags = CLI_REQUIRED | CLI_FILE},
    {.name = "NEW",
     .help = "The config to review, in the same forms. Without it, the install's live config.",
     .flags = CLI_FILE},
    {0},
};

static const cli_option options[] = {
    {.name = "format",
     .value = "FORMAT",
     .help = "How to print the changes.",
     .choices = "table markdown json",
     .fallback = "table"},
    {.name = "fail-on",
     .value = "WHAT",
     .help = "Exit with status 5 for new access, or for any change.",
     .choices = "access any"},
    {.name = "resource",
     .value = "ADDRESS",
     .help = "The stack_config to take from a state that has several."},
    {.name = "ignore-key",
     .value = "KEY",
     .help = "Do not compare this key, which stackctl does not know. Give its name or its path.",
     .flags = CLI_REPEATED},
    {0},
};

static const cli_example examples[] = {
    {"See what the next apply would grant",
     "terraform show -json | stackctl diff - --install-id \"$INSTALL\""},
    {"Stop a pipeline at new access, with a comment for the pull request",
     "stackctl diff approved.json new.json --fail-on access \\\n  --format markdown > review.md"},
    {0},
};

const cli_command diff_command = {
    .name = "diff",
    .summary = "Show what new access a config asks for, and what else changes",
    .description = "Lists the access that each role gains and loses, then the changes to inputs, "
                   "secrets, the runner and versions. Policy documents are compared by meaning, "
                   "and what cannot be ranked counts as new access. No secret is printed.\n"
                   "A saved config is a control plane's answer, or the JSON that stackctl config "
                   "prints.",
    .operands = operands,
    .options = {options, install_options, network_options},
    .examples = examples,
    .run = run,
};
