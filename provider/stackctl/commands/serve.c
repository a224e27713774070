#include "cli/stop.h"
#include "commands/commands.h"
#include "os/environment.h"
#include "tool/controlplane/plane.h"

enum {
    MAX_TOKEN_LIFETIME_SECONDS = 366 * 24 * 3600
};

static bool run(stack__job *job, const cli_args *args)
{
    stack__plane plane = {
        .configs_folder = cli_value(args, "configs"),
        .database = cli_value(args, "database"),
        .public_url = cli_value(args, "public-url"),
        .api_tokens = {cli_value(args, "api-token-file"), stack__env("NUON_API_TOKEN")},
        .oidc_tokens = {cli_value(args, "oidc-token-file"), stack__env("NUON_OIDC_TOKEN")},
        .keep_phone_home_url = cli_given(args, "keep-phone-home-url"),
        .httpd = {.listen = cli_value(args, "listen"),
                  .cert_file = cli_input(args, "tls-cert-file"),
                  .key_file = cli_input(args, "tls-key-file")},
    };
    bool started = cli_integer(job, args, "token-lifetime-seconds", 1, MAX_TOKEN_LIFETIME_SECONDS,
                               &plane.token_lifetime_seconds) &&
                   stack__plane_start(job, &plane);
    if (started)
        cli_serve_until_stopped(plane.httpd.url);
    stack__plane_stop(&plane);
    return started;
}

static const cli_option options[] = {
    {.name = "configs",
     .value = "DIR",
     .help = "The folder of configs.",
     .flags = CLI_REQUIRED | CLI_FOLDER},
    {.name = "listen",
     .value = "HOST:PORT",
     .help = "Where to listen. Port 0 takes a free one.",
     .fallback = "127.0.0.1:8083"},
    {.name = "api-token-file",
     .value = "FILE",
     .help = "The bearer tokens to accept, one to a line. Without it, the token in "
             "$NUON_API_TOKEN.",
     .flags = CLI_FILE},
    {.name = "oidc-token-file",
     .value = "FILE",
     .help = "The ID tokens to exchange for API tokens, one to a line. Without it, the token in "
             "$NUON_OIDC_TOKEN. They are compared as text; no signature is checked.",
     .flags = CLI_FILE},
    {.name = "token-lifetime-seconds",
     .value = "N",
     .help = "How long a token from the OIDC exchange lasts.",
     .fallback = "3600"},
    {.name = "tls-cert-file",
     .value = "FILE",
     .help = "Serve HTTPS with this PEM certificate chain.",
     .flags = CLI_FILE},
    {.name = "tls-key-file", .value = "FILE", .help = "Its PEM private key.", .flags = CLI_FILE},
    {.name = "public-url",
     .value = "URL",
     .help = "The base of each phone_home_url, for use behind a proxy. Without it, the address "
             "that the client asked for."},
    {.name = "keep-phone-home-url",
     .help = "Serve each phone_home_url as its file gives it, not pointed at this server."},
    {0},
};

static const cli_example examples[] = {
    {"Serve a folder, and accept one token",
     "export NUON_API_TOKEN=local-token\nstackctl serve --configs configs"},
    {"Serve HTTPS on a free port", "stackctl serve --configs configs --listen 127.0.0.1:0 \\\n"
                                   "  --tls-cert-file cert.pem --tls-key-file key.pem"},
    {0},
};

const cli_command serve_command = {
    .name = "serve",
    .summary = "Run a local control plane",
    .description =
        "Serves configs to both generations of the API and stores the reports that come back. It "
        "prints its URL, logs to standard error, and runs until it gets SIGINT or SIGTERM.\n"
        "Each *.json file in the folder is one install: {\"config\": {\"install_id\": ...}}. Its "
        "phone-home id is the end of the config's phone_home_url, or a \"phone_home_id\" beside "
        "\"config\". File names do not matter, and edits show at once.",
    .options = {options, database_options},
    .examples = examples,
    .run = run,
};
