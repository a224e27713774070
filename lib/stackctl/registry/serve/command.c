#include "stackctl/cli/stop.h"
#include "stackctl/registry/commands.h"
#include "stackctl/registry/serve/server.h"

static bool run(job_context *job, const cli_args *args)
{
    registry_server server = {
        .folder = cli_value(args, "registry"),
        .token_file = cli_value(args, "token-file"),
        .is_public = cli_given(args, "public"),
        .httpd = {.listen = cli_value(args, "listen"),
                  .cert_file = cli_value(args, "tls-cert-file"),
                  .key_file = cli_value(args, "tls-key-file")},
    };
    bool plain = cli_given(args, "no-tls");
    if (!server.httpd.cert_file != plain || !server.httpd.key_file != plain)
        return JOB_MISUSE(job, "Terraform reaches a registry only over HTTPS: give "
                               "--tls-cert-file and --tls-key-file, or else --no-tls behind a "
                               "proxy that does TLS");
    bool started = registry_server_start(job, &server);
    if (started)
        cli_serve_until_stopped(server.httpd.url);
    registry_server_stop(&server);
    return started;
}

static const cli_option options[] = {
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

static const cli_example examples[] = {
    {"Serve to those who have the token",
     "stackctl registry serve --registry registry --listen 0.0.0.0:8443 \\\n"
     "  --tls-cert-file cert.pem --tls-key-file key.pem --token-file token"},
    {0},
};

const cli_command registry_serve_command = {
    .name = "serve",
    .summary = "Serve a registry folder to Terraform and OpenTofu",
    .description = "Serves a provider registry, a module registry and, at /mirror/, a network "
                   "mirror. It prints its URL, logs to standard error, and runs until it gets "
                   "SIGINT or SIGTERM. New versions show at once.",
    .options = {registry_options, options},
    .examples = examples,
    .run = run,
};
