#include "cli/stop.h"
#include "commands/commands.h"
#include "tool/registry/publish.h"
#include "tool/registry/server.h"

#include <stdio.h>

static const cli_option folder_options[] = {
    {.name = "registry",
     .value = "DIR",
     .help = "The registry's folder.",
     .flags = CLI_REQUIRED | CLI_FOLDER},
    {0},
};

/* ---- publish provider ---- */

static bool publish_provider(stack__job *job, const cli_args *args)
{
    stack__provider_publication request = {
        .registry = cli_value(args, "registry"),
        .address = cli_value(args, "ADDRESS"),
        .release = cli_value(args, "RELEASE"),
        .public_key = cli_value(args, "public-key-file"),
        .new_key = cli_value(args, "new-key"),
        .only = cli_values(job, args, "platform"),
    };
    if (!stack__publish_provider(job, &request))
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
    .options = {folder_options, provider_options},
    .examples = provider_examples,
    .run = publish_provider,
};

/* ---- publish module ---- */

static bool publish_module(stack__job *job, const cli_args *args)
{
    stack__module_publication request = {
        .registry = cli_value(args, "registry"),
        .address = cli_value(args, "ADDRESS"),
        .version = cli_value(args, "VERSION"),
        .folder = cli_value(args, "DIR"),
    };
    if (!stack__publish_module(job, &request))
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
    .options = {folder_options},
    .examples = module_examples,
    .run = publish_module,
};

/* ---- publish mirror ---- */

static bool publish_mirror(stack__job *job, const cli_args *args)
{
    stack__mirror_publication request = {
        .registry = cli_value(args, "registry"),
        .folder = cli_value(args, "DIR"),
    };
    if (!stack__publish_mirror(job, &request))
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
    .options = {folder_options},
    .examples = mirror_examples,
    .run = publish_mirror,
};

static const cli_command *const publish_commands[] = {
    &publish_provider_command, &publish_module_command, &publish_mirror_command, NULL};

static const cli_command publish_command = {
    .name = "publish",
    .summary = "Add a version to a registry folder",
    .description = "A version appears whole or not at all, and is never replaced. A missing or "
                   "empty folder becomes a registry.",
    .commands = publish_commands,
};

/* ---- serve ---- */

static bool serve(stack__job *job, const cli_args *args)
{
    stack__registry_server server = {
        .folder = cli_value(args, "registry"),
        .token_file = cli_value(args, "token-file"),
        .is_public = cli_given(args, "public"),
        .httpd = {.listen = cli_value(args, "listen"),
                  .cert_file = cli_value(args, "tls-cert-file"),
                  .key_file = cli_value(args, "tls-key-file")},
    };
    bool plain = cli_given(args, "no-tls");
    if (!server.httpd.cert_file != plain || !server.httpd.key_file != plain)
        return STACK__MISUSE(job, "Terraform reaches a registry only over HTTPS: give "
                                  "--tls-cert-file and --tls-key-file, or else --no-tls behind a "
                                  "proxy that does TLS");
    bool started = stack__registry_server_start(job, &server);
    if (started)
        cli_serve_until_stopped(server.httpd.url);
    stack__registry_server_stop(&server);
    return started;
}

static const cli_option serve_options[] = {
    {.name = "listen",
     .value = "HOST:PORT",
     .help = "Where to listen. Port 0 takes a free one.",
     .fallback = "127.0.0.1:8443"},
    {.name = "tls-cert-file",
     .value = "FILE",
     .help = "The server's PEM certificate chain.",
     .flags = CLI_FILE},
    {.name = "tls-key-file", .value = "FILE", .help = "Its PEM private key.", .flags = CLI_FILE},
    {.name = "no-tls", .help = "Serve plain HTTP, for use behind a proxy that does TLS."},
    {.name = "token-file",
     .value = "FILE",
     .help = "The bearer token that clients must send.",
     .flags = CLI_FILE},
    {.name = "public",
     .help = "Let everyone read. An address off loopback needs this or --token-file."},
    {0},
};

static const cli_example serve_examples[] = {
    {"Serve to those who have the token",
     "stackctl registry serve --registry registry --listen 0.0.0.0:8443 \\\n"
     "  --tls-cert-file cert.pem --tls-key-file key.pem --token-file token"},
    {0},
};

static const cli_command serve_registry_command = {
    .name = "serve",
    .summary = "Serve a registry folder to Terraform and OpenTofu",
    .description = "Serves a provider registry, a module registry and, at /mirror/, a network "
                   "mirror. It prints its URL, logs to standard error, and runs until it gets "
                   "SIGINT or SIGTERM. New versions show at once.",
    .options = {folder_options, serve_options},
    .examples = serve_examples,
    .run = serve,
};

static const cli_command *const commands[] = {&publish_command, &serve_registry_command, NULL};

const cli_command registry_command = {
    .name = "registry",
    .summary = "Publish and serve providers and modules for a closed network",
    .commands = commands,
};
