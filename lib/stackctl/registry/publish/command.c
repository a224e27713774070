#include "stackctl/registry/commands.h"
#include "stackctl/registry/publish/publish.h"

#include <stdio.h>

/* ---- publish provider ---- */

static bool run_provider(job_context *job, const cli_args *args)
{
    provider_publication request = {
        .registry = cli_value(args, "registry"),
        .address = cli_value(args, "ADDRESS"),
        .release = cli_value(args, "RELEASE"),
        .public_key = cli_value(args, "public-key-file"),
        .new_key = cli_value(args, "new-key"),
        .only = cli_values(job, args, "platform"),
    };
    if (!publish_provider(job, &request))
        return false;
    printf("Published %s %s for", request.address, request.version);
    for (size_t i = 0; i < request.platforms.count; i++)
        printf(" %s,", request.platforms.items[i]);
    printf(" signed by %s\n", request.fingerprint);
    return true;
}

static const cli_option provider_operands[] = {
    {.name = "ADDRESS",
     .help = "NAMESPACE/TYPE or HOST/NAMESPACE/TYPE. The mirror files it under that host, or "
             "under the default hosts of Terraform and OpenTofu.",
     .flags = CLI_REQUIRED},
    {.name = "RELEASE",
     .help = "The release's folder, or its SHA256SUMS file.",
     .flags = CLI_REQUIRED | CLI_FILE},
    {0},
};

static const cli_option provider_options[] = {
    {.name = "public-key-file",
     .value = "FILE",
     .help = "The OpenPGP key that must have signed the release. Without it, the key that comes "
             "with the release.",
     .flags = CLI_FILE},
    {.name = "new-key",
     .value = "FINGERPRINT",
     .help = "Accept this key, though another one signed the provider's latest version."},
    {.name = "platform",
     .value = "OS_ARCH",
     .help = "Publish only the platforms that are named so. The version never gains another.",
     .flags = CLI_REPEATED},
    {0},
};

static const cli_example provider_examples[] = {
    {"Publish what `stackctl provider release` made",
     "stackctl registry publish provider acme/pets dist --registry registry"},
    {0},
};

static const cli_command publish_provider_command = {
    .name = "provider",
    .summary = "Publish a provider's release",
    .description = "Checks the signature and every checksum, then adds the release to the "
                   "provider registry and the network mirror.",
    .operands = provider_operands,
    .options = {registry_options, provider_options},
    .examples = provider_examples,
    .run = run_provider,
};

/* ---- publish module ---- */

static bool run_module(job_context *job, const cli_args *args)
{
    module_publication request = {
        .registry = cli_value(args, "registry"),
        .address = cli_value(args, "ADDRESS"),
        .version = cli_value(args, "VERSION"),
        .folder = cli_value(args, "DIR"),
    };
    if (!publish_module(job, &request))
        return false;
    printf("Published %s %s with %zu file%s\n", request.address, request.version,
           request.file_count, request.file_count == 1 ? "" : "s");
    return true;
}

static const cli_option module_operands[] = {
    {.name = "ADDRESS", .help = "NAMESPACE/NAME/SYSTEM.", .flags = CLI_REQUIRED},
    {.name = "VERSION", .help = "A semantic version.", .flags = CLI_REQUIRED},
    {.name = "DIR", .help = "The module's folder.", .flags = CLI_REQUIRED | CLI_FOLDER},
    {0},
};

static const cli_example module_examples[] = {
    {"Publish a stack module",
     "stackctl registry publish module acme/stack/gcp 1.2.0 gcp --registry registry"},
    {0},
};

static const cli_command publish_module_command = {
    .name = "module",
    .summary = "Publish a module",
    .description = "Packs the folder without what its .terraformignore lists, and without states, "
                   "saved plans, *.tfvars and .env files, .terraform and .git, and names what it "
                   "leaves out. A private key, a token file, a control plane's database or a "
                   "config with secrets stops it. A line !NAME in .terraformignore keeps a file.",
    .operands = module_operands,
    .options = {registry_options},
    .examples = module_examples,
    .run = run_module,
};

/* ---- publish mirror ---- */

static bool run_mirror(job_context *job, const cli_args *args)
{
    mirror_publication request = {
        .registry = cli_value(args, "registry"),
        .folder = cli_value(args, "DIR"),
    };
    if (!publish_mirror(job, &request))
        return false;
    for (size_t i = 0; i < request.present.count; i++)
        printf("Already had %s\n", request.present.items[i]);
    for (size_t i = 0; i < request.added.count; i++)
        printf("Published %s\n", request.added.items[i]);
    return true;
}

static const cli_option mirror_operands[] = {
    {.name = "DIR",
     .help = "The folder that `terraform providers mirror` or `tofu providers mirror` wrote.",
     .flags = CLI_REQUIRED | CLI_FOLDER},
    {0},
};

static const cli_example mirror_examples[] = {
    {"Stock a registry with the providers that a module needs",
     "terraform providers mirror -platform=linux_amd64 downloads\n"
     "stackctl registry publish mirror downloads --registry registry"},
    {0},
};

static const cli_command publish_mirror_command = {
    .name = "mirror",
    .summary = "Publish the providers that Terraform has downloaded",
    .description = "Checks every zip against the hashes in the folder, then adds it to the network "
                   "mirror under the address that it has there. Run it again to add versions and "
                   "platforms.",
    .operands = mirror_operands,
    .options = {registry_options},
    .examples = mirror_examples,
    .run = run_mirror,
};

static const cli_command *const publish_commands[] = {
    &publish_provider_command, &publish_module_command, &publish_mirror_command, NULL};

const cli_command registry_publish_command = {
    .name = "publish",
    .summary = "Add a version to a registry folder",
    .description = "A version appears whole or not at all, and is never replaced. A missing or "
                   "empty folder becomes a registry.",
    .commands = publish_commands,
};
