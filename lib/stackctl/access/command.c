#include "stackctl/commands.h"
#include "stackctl/common/review/review.h"
#include "stackctl/common/review/state.h"

static bool read_live(job_context *job, review_side *side, const cli_args *args)
{
    remote plane;
    bool ok = remote_open(job, &plane, args, -1);
    if (ok)
        ok = side_fetch(job, side, &plane);
    remote_close(&plane);
    return ok;
}

static bool read_file(job_context *job, review_side sides[2], const cli_args *args)
{
    if (!refuse_install_options(job, args, "CONFIG"))
        return false;
    if (!side_read_file(job, sides, NEW, cli_input(args, "CONFIG")))
        return false;
    return state_choose(job, sides, cli_value(args, "resource"), NULL);
}

static bool read_config(job_context *job, review_side sides[2], const cli_args *args)
{
    return cli_given(args, "CONFIG") ? read_file(job, sides, args)
                                     : read_live(job, &sides[NEW], args);
}

static bool run(job_context *job, const cli_args *args)
{
    return review_configs(job, args, read_config, NULL);
}

static const cli_option operands[] = {
    {.name = "CONFIG",
     .help = "A saved config, or what terraform show -json prints for a state or a plan. With -, "
             "standard input. Without it, the install's live config.",
     .flags = CLI_FILE},
    {0},
};

static const cli_option options[] = {
    {.name = "format",
     .value = "FORMAT",
     .help = "How to print the list.",
     .choices = "table markdown json",
     .fallback = "table"},
    {.name = "resource",
     .value = "ADDRESS",
     .help = "The stack_config to take from a state or a plan that has several."},
    {0},
};

static const cli_example examples[] = {
    {"See what a first install would grant", "stackctl access --install-id \"$INSTALL\""},
    {"Hold a saved config against your limits",
     "stackctl access config.json --ceiling ceiling.json"},
    {0},
};

const cli_command access_command = {
    .name = "access",
    .summary = "List all the access that a config asks for",
    .description =
        "Lists what each role holds, who may use the roles, and the URLs of the code that "
        "runs with them, the worst first. With a ceiling, it marks what is over that.",
    .operands = operands,
    .options = {options, review_options, install_options, network_options},
    .examples = examples,
    .run = run,
};
