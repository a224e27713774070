#include "stackctl/stackctl.h"

#include "stackctl/commands.h"

static const cli_command *const commands[] = {
    &config_command,
    &phone_home_command,
    &check_command,
    &access_command,
    &diff_command,
    &changes_command,
    &serve_command,
    &reports_command,
    &provider_command,
    &registry_command,
    &completion_command,
    &man_command,
    NULL,
};

static const cli_example examples[] = {
    {"Start a local control plane",
     "export NUON_API_URL=http://127.0.0.1:8083 NUON_API_TOKEN=local-token\n"
     "stackctl serve --configs configs &"},
    {"Read a config, report back, and see the report",
     "stackctl config --install-id \"$INSTALL\"\n"
     "stackctl phone-home create --install-id \"$INSTALL\" --phone-home-type gcp \\\n"
     "  --payload-file outputs.json\n"
     "stackctl reports"},
    {0},
};

static const cli_command stackctl = {
    .name = "stackctl",
    .summary = "Read install-stack configs, report back, and ship Terraform providers",
    .description = "Results go to standard output and messages to standard error. Run 'stackctl "
                   "COMMAND --help' for a command's options and examples.",
    .examples = examples,
    .commands = commands,
};

int stackctl_main(int argc, char **argv)
{
    return cli_main(&stackctl, argc, argv);
}
