#include "stackctl/cli/output.h"
#include "stackctl/provider/commands.h"
#include "stackctl/provider/release/release.h"

static bool run(job_context *job, const cli_args *args)
{
    release_options request = {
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
        return JOB_MISUSE(job, "give either --signing-key KEY or --unsigned");
    if (!release_build(job, &request))
        return false;
    for (size_t i = 0; i < request.files.count; i++)
        job_note(job, "wrote %s", job_path(job, request.output, request.files.items[i]));
    if (request.fingerprint)
        job_note(job, "signed with %s", request.fingerprint);
    print_lines(job, "", &request.lock_hashes);
    return true;
}

static const cli_option options[] = {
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
    PROVIDER_VERSION_OPTION,
    {.name = "skip-version-check",
     .help = "Release an executable that calls itself another version, or crashes when asked."},
    {.name = "protocol",
     .value = "VERSION",
     .help = "The plugin protocol that the provider speaks.",
     .fallback = "6.0"},
    {0},
};

static const cli_example examples[] = {
    {"Release for two platforms",
     "stackctl provider release amd64/terraform-provider-pets \\\n"
     "  arm64/terraform-provider-pets --signing-key releases@example.com --include LICENSE"},
    {0},
};

const cli_command provider_release_command = {
    .name = "release",
    .summary = "Make the zips, checksums and signature of a release",
    .description = "Writes a zip for each platform, the manifest, SHA256SUMS, its signature and "
                   "the signer's public key, and prints the hashes for a lock file. The same "
                   "executables always give the same zips and sums.",
    .operands = executable_operands,
    .options = {options},
    .examples = examples,
    .run = run,
};
