#include "stackctl/cli/stop.h"
#include "stackctl/commands.h"
#include "stackctl/common/database/options.h"
#include "stackctl/serve/child.h"
#include "util/os/environment.h"

enum {
    MAX_TOKEN_LIFETIME_SECONDS = 366 * 24 * 3600
};

static bool serve(job_context *job, control_plane *plane)
{
    plane->api_tokens.text = stack__env_get("NUON_API_TOKEN");
    plane->oidc_tokens.text = stack__env_get("NUON_OIDC_TOKEN");
    bool started = plane_start(job, plane);
    if (started)
        cli_serve_until_stopped(plane->httpd.url);
    plane_stop(plane);
    return started;
}

static bool serve_for(job_context *job, control_plane *plane, const cli_args *args,
                      const string_list *command)
{
    if (!cli_given(args, "listen"))
        plane->httpd.listen = "127.0.0.1:0";
    if (!cli_given(args, "database"))
        plane->database = stack__env_get("STACKCTL_DATABASE");
    int status = 0;
    cli_allow_for_clearing_up();
    bool ok = plane_run_command(job, plane, command, &status);
    cli_exit_with(args, status);
    return ok;
}

static bool run(job_context *job, const cli_args *args)
{
    string_list faults = cli_values(job, args, "fault"), command = cli_values(job, args, "COMMAND");
    control_plane plane = {
        .configs_folder = cli_value(args, "configs"),
        .database = cli_value(args, "database"),
        .public_url = cli_value(args, "public-url"),
        .api_tokens.file = cli_value(args, "api-token-file"),
        .oidc_tokens.file = cli_value(args, "oidc-token-file"),
        .keep_phone_home_url = cli_given(args, "keep-phone-home-url"),
        .no_generation_1 = cli_given(args, "no-generation-1"),
        .require_account = cli_given(args, "require-account"),
        .single_use_oidc = cli_given(args, "single-use-oidc-tokens"),
        .rotate_runner_token = cli_given(args, "rotate-runner-token"),
        .ignore_reported_inputs = cli_given(args, "ignore-reported-inputs"),
        .faults = faults_parse(job, &faults),
        .httpd = {.listen = cli_value(args, "listen"),
                  .cert_file = cli_input(args, "tls-cert-file"),
                  .key_file = cli_input(args, "tls-key-file")},
    };
    if (job_error(job))
        return false;
    if (!cli_integer(job, args, "token-lifetime-seconds", 1, MAX_TOKEN_LIFETIME_SECONDS,
                     &plane.token_lifetime_seconds))
        return false;
    return command.count ? serve_for(job, &plane, args, &command) : serve(job, &plane);
}

static const cli_option operands[] = {
    {.name = "COMMAND",
     .help = "A program to run against the server, and its arguments. No shell reads them.",
     .flags = CLI_PROGRAM | CLI_REPEATED | CLI_FILE},
    {0},
};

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
    {.name = "fault",
     .value = "FAULT",
     .help =
         "Misbehave on one route. FAULT is ROUTE:EFFECT:N for the first N requests, or "
         "ROUTE:EFFECT for all. ROUTE is config, report or oidc. EFFECT is a status from 400 to "
         "599 that refuses the request; or delay=2s, delay=250ms or lost, which carry it out "
         "and then delay or lose the answer. The faults of one route follow each other.",
     .flags = CLI_REPEATED},
    {.name = "no-generation-1", .help = "Answer 404 on the routes that take a phone-home id."},
    {.name = "require-account",
     .help = "Refuse a report that does not name its cloud account. On GCP, also refuse one that "
             "has a service account of another project."},
    {.name = "single-use-oidc-tokens", .help = "Exchange each ID token only once."},
    {.name = "rotate-runner-token", .help = "Serve a new gcp.runner_api_token at each read."},
    {.name = "ignore-reported-inputs",
     .help = "Serve each input as its file gives it, whatever has been reported."},
    {0},
};

static const cli_example examples[] = {
    {"Serve a folder, and accept one token",
     "export NUON_API_TOKEN=local-token\nstackctl serve --configs configs"},
    {"Test a module", "stackctl serve --configs fixtures -- terraform test"},
    {"Refuse its first two reports",
     "stackctl serve --configs fixtures --fault report:503:2 -- terraform apply"},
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
        "With a COMMAND, it runs that instead of printing the URL, passes signals on to it, and "
        "ends with its exit status. It then takes a free port, a temporary database and a new "
        "token, unless you give --listen, a database or a token file. The command finds them in "
        "$NUON_API_URL, $STACKCTL_DATABASE and $NUON_API_TOKEN, and gets none of your own "
        "credentials for the control plane.\n"
        "Each *.json file in the folder is one install: {\"config\": {\"install_id\": ...}}. Its "
        "phone-home id is the end of the config's phone_home_url, or a \"phone_home_id\" beside "
        "\"config\". An \"account_id\" there pins an AWS install to that account. File names do "
        "not matter, and edits show at once.",
    .operands = operands,
    .options = {options, database_options},
    .examples = examples,
    .run = run,
};
