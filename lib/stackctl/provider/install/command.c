#include "stackctl/provider/commands.h"
#include "stackctl/provider/install/install.h"

#include <stdio.h>

static bool print_dev_overrides(job_context *job, const provider_install *request)
{
    if (request->mirror || request->modules.count || request->version)
        return JOB_MISUSE(job, "--dev-overrides installs nothing, so it takes no --mirror, "
                               "--module or --provider-version");
    const char *block = install_dev_overrides(job, request);
    if (block)
        fputs(block, stdout);
    return block;
}

static bool run(job_context *job, const cli_args *args)
{
    provider_install request = {
        .executables = cli_values(job, args, "EXECUTABLE"),
        .address = cli_value(args, "address"),
        .version = cli_value(args, "provider-version"),
        .mirror = cli_value(args, "mirror"),
        .modules = cli_values(job, args, "module"),
        .may_replace_cached = cli_given(args, "replace-cached"),
    };
    if (cli_given(args, "dev-overrides"))
        return print_dev_overrides(job, &request);
    if (!install_provider(job, &request))
        return false;
    if (request.cli_config) {
        job_note(job, "to use it, put this in the CLI config (%s):", request.cli_config_place);
        fputs(request.cli_config, stdout);
    }
    return true;
}

static const cli_option options[] = {
    {.name = "address",
     .value = "ADDRESS",
     .help = "The source that modules write, [HOST/]NAMESPACE/TYPE. Without it, the one that the "
             "executable declares."},
    PROVIDER_VERSION_OPTION,
    {.name = "mirror",
     .value = "DIR",
     .help = "The filesystem mirror to install into. Without it, ~/.terraform.d/plugins, or on "
             "Windows %APPDATA%\\terraform.d\\plugins, which Terraform and OpenTofu search by "
             "themselves. If $XDG_CONFIG_HOME is set and ~/.terraform.d does not exist, another "
             "folder that both search, such as ~/.local/share/terraform/plugins.",
     .flags = CLI_FOLDER},
    {.name = "module",
     .value = "DIR",
     .help = "A module whose lock file should accept these builds, and those for other platforms "
             "that the mirror has.",
     .flags = CLI_FOLDER | CLI_REPEATED},
    {.name = "replace-cached",
     .help = "Go on though a plugin cache holds another build of this version. Every module that "
             "uses that cache then needs --module."},
    {.name = "dev-overrides",
     .help = "Install nothing, and print the CLI config that runs the executable where it is."},
    {0},
};

static const cli_example examples[] = {
    {"Install a build, and let the module in examples/ accept it",
     "stackctl provider install build/terraform-provider-pets --module examples"},
    {"Lock the builds for a team on Linux, macOS and Windows",
     "stackctl provider install linux/terraform-provider-pets \\\n"
     "  macos/terraform-provider-pets windows/terraform-provider-pets.exe --module ."},
    {"Use each new build without installing it",
     "stackctl provider install build/terraform-provider-pets --dev-overrides >dev.tfrc\n"
     "export TF_CLI_CONFIG_FILE=$PWD/dev.tfrc"},
    {0},
};

const cli_command provider_install_command = {
    .name = "install",
    .summary = "Put a built provider where Terraform and OpenTofu find it",
    .description = "An address without a host is installed under the default hosts of both "
                   "programs. No CLI config is changed; where one needs a block, it is printed.",
    .operands = executable_operands,
    .options = {options},
    .examples = examples,
    .run = run,
};
