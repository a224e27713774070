#include "stackctl/commands.h"
#include "stackctl/common/input.h"
#include "stackctl/common/review/review.h"
#include "stackctl/common/review/state.h"

/* OLD is read first, so that a bad file costs no request: each read may mint a runner token. */
static bool read_old_and_fetch(job_context *job, review_side sides[2], const cli_args *args,
                               remote *plane)
{
    const char *address = cli_value(args, "resource");
    if (!side_read_file(job, sides, OLD, cli_input(args, "OLD")))
        return false;
    /* A phone-home id does not say which install it is of until its config has been read. */
    if (plane->install_id && !state_choose(job, sides, address, plane->install_id))
        return false;
    if (!side_fetch(job, &sides[NEW], plane))
        return false;
    return state_choose(job, sides, address, NULL);
}

static bool read_against_live(job_context *job, review_side sides[2], const cli_args *args)
{
    remote plane;
    bool ok = remote_open(job, &plane, args, -1);
    if (ok)
        ok = read_old_and_fetch(job, sides, args, &plane);
    remote_close(&plane);
    return ok;
}

static bool read_files(job_context *job, review_side sides[2], const cli_args *args)
{
    const char *paths[] = {cli_input(args, "OLD"), cli_input(args, "NEW")};
    if (!refuse_install_options(job, args, "NEW"))
        return false;
    if (paths[OLD] == standard_input && paths[NEW] == standard_input)
        return JOB_MISUSE(job, "only one of OLD and NEW can be standard input");
    if (!side_read_file(job, sides, OLD, paths[OLD]))
        return false;
    if (!side_read_file(job, sides, NEW, paths[NEW]))
        return false;
    return state_choose(job, sides, cli_value(args, "resource"), NULL);
}

static bool read_configs(job_context *job, review_side sides[2], const cli_args *args)
{
    return cli_given(args, "NEW") ? read_files(job, sides, args)
                                  : read_against_live(job, sides, args);
}

static bool run(job_context *job, const cli_args *args)
{
    return review_configs(job, args, read_configs, cli_value(args, "fail-on"));
}

static const cli_option operands[] = {
    {.name = "OLD",
     .help = "The config in force: a saved one, or what terraform show -json prints for a state. "
             "With -, standard input.",
     .flags = CLI_REQUIRED | CLI_FILE},
    {.name = "NEW",
     .help = "The config to review: in the same forms, or what terraform show -json prints for a "
             "saved plan. Without it, the install's live config.",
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
     .help = "The stack_config to take from a state or a plan that has several."},
    {0},
};

static const cli_example examples[] = {
    {"See what the next apply would grant",
     "terraform show -json | stackctl diff - --install-id \"$INSTALL\""},
    {"Stop a pipeline at new access, with a comment for the pull request",
     "terraform show -json stack.tfplan > plan.json\n"
     "stackctl diff approved.json plan.json --fail-on access \\\n  --format markdown > review.md"},
    {0},
};

const cli_command diff_command = {
    .name = "diff",
    .summary = "Show what new access a config asks for, and what else changes",
    .description = "Lists the access that each role gains and loses, then the changes to inputs, "
                   "secrets, the runner and versions. Whole roles are compared by meaning, "
                   "and what cannot be ranked counts as new access. No secret is printed.\n"
                   "A saved config is a control plane's answer, or the JSON that stackctl config "
                   "prints.",
    .operands = operands,
    .options = {options, review_options, install_options, network_options},
    .examples = examples,
    .run = run,
};
