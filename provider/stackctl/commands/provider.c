#include "commands/commands.h"
#include "tool/docgen/docs.h"
#include "tool/release/install.h"
#include "tool/release/release.h"
#include "tool/scaffold/scaffold.h"

#include <stdio.h>
#include <string.h>

#define VERSION_OPTION                                                                           \
    {                                                                                            \
        .name = "provider-version", .value = "VERSION",                                          \
        .help = "The provider's version. Without it, the one in the executable's name, or else " \
                "the one that it prints for -version."                                           \
    }

static const cli_option executables[] = {
    {.name = "EXECUTABLE",
     .help = "The built provider, once for each platform. Write OS_ARCH=PATH where the file's "
             "header does not tell the platform.",
     .flags = CLI_REQUIRED | CLI_REPEATED | CLI_FILE},
    {0},
};

static void print_lines(stack__job *job, const char *prefix, const stack__strings *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        printf("%s%s\n", prefix,
               stack__job_printable(job, lines->items[i], strlen(lines->items[i])));
}

/* ---- new ---- */

static bool create(stack__job *job, const cli_args *args)
{
    stack__scaffold scaffold = {.address = cli_value(args, "ADDRESS"),
                                .folder = cli_value(args, "output"),
                                .language = cli_value(args, "language")};
    if (!stack__scaffold_create(job, &scaffold))
        return false;
    printf("Created %s. Its README.md has the commands to build, apply and test it.\n",
           stack__job_printable(job, scaffold.folder, strlen(scaffold.folder)));
    return true;
}

static const cli_option new_operands[] = {
    {.name = "ADDRESS",
     .help = "NAMESPACE/TYPE or HOST/NAMESPACE/TYPE, as modules will write it.",
     .flags = CLI_REQUIRED},
    {0},
};

static const cli_option new_options[] = {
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

static const cli_example new_examples[] = {
    {"Start a provider and run its test",
     "stackctl provider new acme/pets\ncd terraform-provider-pets\n"
     "meson setup build && meson test -C build"},
    {0},
};

static const cli_command new_command = {
    .name = "new",
    .summary = "Start a provider project in C or C++",
    .description = "Writes a meson project with one resource, an example, tests and a README. It "
                   "overwrites no file.",
    .operands = new_operands,
    .options = {new_options},
    .examples = new_examples,
    .run = create,
};

/* ---- install ---- */

static bool print_dev_overrides(stack__job *job, const stack__install *request)
{
    if (request->mirror || request->modules.count || request->version)
        return STACK__MISUSE(job, "--dev-overrides installs nothing, so it takes no --mirror, "
                                  "--module or --provider-version");
    const char *block = stack__install_dev_overrides(job, request);
    if (block)
        fputs(block, stdout);
    return block;
}

static bool install(stack__job *job, const cli_args *args)
{
    stack__install request = {
        .executables = cli_values(job, args, "EXECUTABLE"),
        .address = cli_value(args, "address"),
        .version = cli_value(args, "provider-version"),
        .mirror = cli_value(args, "mirror"),
        .modules = cli_values(job, args, "module"),
        .may_replace_cached = cli_given(args, "replace-cached"),
    };
    if (cli_given(args, "dev-overrides"))
        return print_dev_overrides(job, &request);
    if (!stack__install_provider(job, &request))
        return false;
    if (request.cli_config) {
        stack__job_note(job,
                        "to use it, put this in the CLI config (%s):", request.cli_config_place);
        fputs(request.cli_config, stdout);
    }
    return true;
}

static const cli_option install_options[] = {
    {.name = "address",
     .value = "ADDRESS",
     .help = "The source that modules write, [HOST/]NAMESPACE/TYPE. Without it, the one that the "
             "executable declares."},
    VERSION_OPTION,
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

static const cli_example install_examples[] = {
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

static const cli_command install_command = {
    .name = "install",
    .summary = "Put a built provider where Terraform and OpenTofu find it",
    .description = "An address without a host is installed under the default hosts of both "
                   "programs. No CLI config is changed; where one needs a block, it is printed.",
    .operands = executables,
    .options = {install_options},
    .examples = install_examples,
    .run = install,
};

/* ---- docs ---- */

static bool document(stack__job *job, const cli_args *args)
{
    stack__docs docs = {
        .input = cli_value(args, "PROVIDER"),
        .address = cli_value(args, "address"),
        .examples = cli_value(args, "examples"),
        .output = cli_value(args, "output"),
        .check = cli_given(args, "check"),
    };
    if (!stack__docs_generate(job, &docs))
        return false;
    print_lines(job, docs.check ? "stale: " : "wrote ", &docs.changed);
    print_lines(job, docs.check ? "obsolete: " : "removed ", &docs.obsolete);
    if (docs.check && (docs.changed.count || docs.obsolete.count))
        return STACK__FAIL(job, "%s is out of date; run the same command without --check",
                           docs.output);
    return true;
}

static const cli_option docs_operands[] = {
    {.name = "PROVIDER",
     .help = "An executable built on libstack-plugin, or for any provider a file with the output "
             "of `terraform providers schema -json`.",
     .flags = CLI_REQUIRED | CLI_FILE},
    {0},
};

static const cli_option docs_options[] = {
    {.name = "output",
     .value = "DIR",
     .help = "Where the pages go.",
     .fallback = "docs",
     .flags = CLI_FOLDER},
    {.name = "examples",
     .value = "DIR",
     .help = "Examples for the pages. They are provider/provider*.tf; resources/NAME/resource*.tf, "
             "import*.tf and import*.sh; data-sources/NAME/data-source*.tf; "
             "ephemeral-resources/NAME/ephemeral-resource*.tf; functions/NAME/function*.tf; "
             "actions/NAME/action*.tf; and list-resources/NAME/list-resource*.tfquery.hcl. NAME is "
             "the full name, such as pets_pet.",
     .flags = CLI_FOLDER},
    {.name = "address", .value = "ADDRESS", .help = "Which provider, if the schema has several."},
    {.name = "check", .help = "Write nothing, and fail if a page is out of date."},
    {0},
};

static const cli_example docs_examples[] = {
    {"Write the pages", "stackctl provider docs build/terraform-provider-pets --examples examples"},
    {"Document a provider that is written in Go",
     "terraform providers schema -json >schema.json\n"
     "stackctl provider docs schema.json --address hashicorp/cloudinit"},
    {0},
};

static const cli_command docs_command = {
    .name = "docs",
    .summary = "Write a provider's reference pages from its schema",
    .description = "Writes Markdown in the layout that the public registries show, and removes "
                   "generated pages that the schema no longer calls for. A page that it did not "
                   "generate is left alone. It warns of each example, and each part of the schema, "
                   "that no page shows.",
    .operands = docs_operands,
    .options = {docs_options},
    .examples = docs_examples,
    .run = document,
};

/* ---- release ---- */

static bool release(stack__job *job, const cli_args *args)
{
    stack__release request = {
        .executables = cli_values(job, args, "EXECUTABLE"),
        .includes = cli_values(job, args, "include"),
        .output = cli_value(args, "output"),
        .version = cli_value(args, "provider-version"),
        .protocol = cli_value(args, "protocol"),
        .signing_key = cli_value(args, "signing-key"),
        .passphrase_file = cli_value(args, "passphrase-file"),
        .skips_version_check = cli_given(args, "skip-version-check"),
    };
    if (!request.signing_key != cli_given(args, "unsigned"))
        return STACK__MISUSE(job, "give either --signing-key KEY or --unsigned");
    if (!stack__release_build(job, &request))
        return false;
    for (size_t i = 0; i < request.files.count; i++)
        stack__job_note(job, "wrote %s",
                        stack__job_path(job, request.output, request.files.items[i]));
    if (request.fingerprint)
        stack__job_note(job, "signed with %s", request.fingerprint);
    print_lines(job, "", &request.lock_hashes);
    return true;
}

static const cli_option release_options[] = {
    {.name = "signing-key", .value = "KEY", .help = "The GnuPG key that signs, by id or e-mail."},
    {.name = "passphrase-file",
     .value = "FILE",
     .help = "The key's passphrase. Without it, GnuPG asks if it has to.",
     .flags = CLI_FILE},
    {.name = "unsigned", .help = "Make no signature. A registry takes only signed releases."},
    {.name = "output",
     .value = "DIR",
     .help = "Where the files go.",
     .fallback = "dist",
     .flags = CLI_FOLDER},
    {.name = "include",
     .value = "PATH",
     .help = "A file or folder to add to every zip, such as the licences. It is checked for "
             "secrets as by `registry publish module`.",
     .flags = CLI_FILE | CLI_REPEATED},
    VERSION_OPTION,
    {.name = "skip-version-check",
     .help = "Release an executable that calls itself another version, or crashes when asked."},
    {.name = "protocol",
     .value = "VERSION",
     .help = "The plugin protocol that the provider speaks.",
     .fallback = "6.0"},
    {0},
};

static const cli_example release_examples[] = {
    {"Release for two platforms",
     "stackctl provider release amd64/terraform-provider-pets \\\n"
     "  arm64/terraform-provider-pets --signing-key releases@example.com --include LICENSE"},
    {0},
};

static const cli_command release_command = {
    .name = "release",
    .summary = "Make the zips, checksums and signature of a release",
    .description = "Writes a zip for each platform, the manifest, SHA256SUMS, its signature and "
                   "the signer's public key, and prints the hashes for a lock file. The same "
                   "executables always give the same zips and sums.",
    .operands = executables,
    .options = {release_options},
    .examples = release_examples,
    .run = release,
};

static const cli_command *const commands[] = {&new_command, &install_command, &docs_command,
                                              &release_command, NULL};

const cli_command provider_command = {
    .name = "provider",
    .summary = "Start, install, document and release a provider",
    .commands = commands,
};
