#include "commands.h"

static const cli_command *const commands[] = {
    &serve_command, &reports_command, &provider_command, &registry_command, NULL,
};

static const cli_command stackctl = {
    .name = "stackctl",
    .summary = "Read install-stack configs, report back, and ship Terraform providers",
    .commands = commands,
};

int main(int argc, char **argv)
{
    return cli_main(&stackctl, argc, argv);
}
