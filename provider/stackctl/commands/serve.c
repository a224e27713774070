#include "cli/io.h"
#include "commands/commands.h"
#include "tool/controlplane/encoding.h"
#include "tool/controlplane/installs.h"
#include "tool/controlplane/server.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TOKEN_LIFETIME_SECONDS = 366 * 24 * 3600
};

typedef struct service {
    stack__plane_server server;
    stack__buffer cert, key, problem;
} service;

static void log_line(const char *line)
{
    cli_note("%s", line);
}

static int read_listener(service *self, const cli_args *args)
{
    const char *cert = cli_value(args, "tls-cert-file"), *key = cli_value(args, "tls-key-file");
    const char *url = self->server.public_url = cli_value(args, "public-url");
    self->server.httpd.listen = cli_value(args, "listen");
    if (!stack__httpd_is_address(self->server.httpd.listen))
        return cli_usage_error(args, "--listen takes HOST:PORT, such as 127.0.0.1:8083 or [::1]:0");
    if (url && strncmp(url, "http://", 7) != 0 && strncmp(url, "https://", 8) != 0)
        return cli_usage_error(args, "--public-url must start with http:// or https://");
    if (!cert != !key)
        return cli_usage_error(args, "give both --tls-cert-file and --tls-key-file, or neither");
    if (!cert)
        return CLI_OK;
    if (read_input(&self->cert, cert) != CLI_OK || read_input(&self->key, key) != CLI_OK)
        return CLI_FAILED;
    self->server.httpd.cert_pem = stack__buffer_text(&self->cert);
    self->server.httpd.key_pem = stack__buffer_text(&self->key);
    return CLI_OK;
}

static int read_tokens(stack__token_list *list, const char *file, const char *variable)
{
    const char *text = getenv(variable);
    *list = (stack__token_list){.file = file, .text = text && *text ? text : NULL};
    stack__buffer lines = {0};
    int problem = stack__token_list_read(&lines, list);
    bool blank = lines.length == strspn(stack__buffer_text(&lines), " \t\r\n");
    stack__buffer_free(&lines);
    if (file && (problem || blank))
        return cli_fail(CLI_FAILED, "cannot use the token file %s: %s", file,
                        problem ? stack__read_problem(problem) : "it is empty");
    return CLI_OK;
}

static bool announce_install(void *context, const stack__install *install)
{
    if (install->problem)
        cli_note("skipped %s: %s", install->file, install->problem);
    else
        ++*(size_t *)context;
    return false;
}

static int check_configs(const char *folder)
{
    size_t count = 0;
    int problem = stack__installs_scan(folder, announce_install, &count);
    if (problem)
        return cli_fail(CLI_FAILED, "cannot read the folder %s: %s", folder, strerror(problem));
    cli_note("%zu config%s in %s", count, count == 1 ? "" : "s", folder);
    return CLI_OK;
}

static int set_up(service *self, const cli_args *args)
{
    stack__plane *plane = &self->server.plane;
    plane->configs_folder = cli_value(args, "configs");
    plane->keep_phone_home_url = cli_given(args, "keep-phone-home-url");
    plane->log = log_line;
    if (!cli_integer(args, "token-lifetime-seconds", 1, MAX_TOKEN_LIFETIME_SECONDS,
                     &plane->token_lifetime_seconds))
        return CLI_USAGE;
    int status = read_listener(self, args);
    if (status != CLI_OK)
        return status;
    if (read_tokens(&plane->api_tokens, cli_value(args, "api-token-file"), "NUON_API_TOKEN") ||
        read_tokens(&plane->oidc_tokens, cli_value(args, "oidc-token-file"), "NUON_OIDC_TOKEN") ||
        check_configs(plane->configs_folder))
        return CLI_FAILED;
    const char *database = cli_value(args, "database");
    if (!(plane->store = stack__store_open(database, true, &self->problem)))
        return cli_fail(CLI_FAILED, "cannot use the database %s: %s", database,
                        stack__buffer_text(&self->problem));
    plane->issuer = stack__issuer_new();
    return plane->issuer ? CLI_OK : cli_fail(CLI_FAILED, "out of memory");
}

static int serve_until_stopped(service *self)
{
    cli_cancel_fd();
    const stack__httpd *httpd = &self->server.httpd;
    if (!stack__plane_server_start(&self->server, &self->problem))
        return cli_fail(CLI_FAILED, "%s", stack__buffer_text(&self->problem));
    if (!httpd->cert_pem && !httpd->is_loopback)
        cli_note("warning: other machines can connect, and without --tls-cert-file secrets travel "
                 "in clear");
    puts(httpd->url.data);
    if (fflush(stdout) == 0)
        cli_wait_for_signal();
    return CLI_OK;
}

static int run(const cli_args *args)
{
    service self = {0};
    int status = set_up(&self, args);
    if (status == CLI_OK)
        status = serve_until_stopped(&self);
    stack__httpd_stop(&self.server.httpd);
    stack__issuer_free(self.server.plane.issuer);
    stack__store_close(self.server.plane.store);
    stack__buffer_free(&self.cert);
    stack__buffer_free(&self.key);
    stack__buffer_free(&self.problem);
    return status;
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
