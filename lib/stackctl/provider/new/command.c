#include "stackctl/provider/commands.h"
#include "stackctl/provider/new/scaffold.h"

#include <stdio.h>
#include <string.h>

static bool run(job_context *job, const cli_args *args)
{
    scaffold_options scaffold = {.address = cli_value(args, "ADDRESS"),
                                 .folder = cli_value(args, "output"),
                                 .language = cli_value(args, "language"),
                                 .is_rest = cli_given(args, "rest")};
    if (!scaffold_create(job, &scaffold))
        return false;
    printf("Created %s. Its README.md has the commands to build, apply and test it.\n",
           job_printable(job, scaffold.folder, strlen(scaffold.folder)));
    return true;
}

static const cli_option operands[] = {
    {.name = "ADDRESS",
     .help = "NAMESPACE/TYPE or HOST/NAMESPACE/TYPE, as modules will write it.",
     .flags = CLI_REQUIRED},
    {0},
};

static const cli_option options[] = {
    {.name = "rest",
     .help = "Declare the resource over a REST API, for which the project has a stand-in. Without "
             "it, the resource is a local file with handlers of its own."},
    {.name = "language",
     .value = "LANGUAGE",
     .help = "What the provider is written in.",
     .choices = "c c++",
     .fallback = "c"},
    {.name = "output",
     .value = "DIR",
     .help = "The project's folder. Without it, terraform-provider-TYPE.",
     .flags = CLI_FOLDER},
    {0},
};

static const cli_example examples[] = {
    {"Start a provider for a REST API and run its tests",
     "stackctl provider new acme/pets --rest\ncd terraform-provider-pets\n"
     "meson setup build && meson test -C build"},
    {0},
};

const cli_command provider_new_command = {
    .name = "new",
    .summary = "Start a provider project in C or C++",
    .description = "Writes a meson project with one resource, an example, tests and a README. It "
                   "overwrites no file.",
    .operands = operands,
    .options = {options},
    .examples = examples,
    .run = run,
};
