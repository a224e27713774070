/* Finds the first step at which reading a config fails. The requests are libstack's own, so the
 * proxy, the trusted certificates and the credentials are those that the provider would use. */
#include "commands/commands.h"
#include "commands/remote.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct check {
    remote plane;
    stack_status status;
    stack_error *error;
} check;

static void print_step(const char *step, const char *result)
{
    printf("%-8s %s\n", step, result);
    fflush(stdout);
}

/* Returns the exit status if this is the step that `failed`, and CLI_OK if it is not. */
static int judge(const check *self, const char *step, bool failed, const char *otherwise)
{
    print_step(step, failed ? "FAILED" : otherwise);
    return failed ? cli_fail(exit_status_for(self->status), "the %s step failed: %s", step,
                             stack_error_message(self->error))
                  : CLI_OK;
}

static bool fetch(check *self, stack_config **config, stack_request *request)
{
    stack_error_free(self->error);
    self->status = stack_fetch_config(config, request, &self->error);
    return self->status != STACK_ERROR_CANCELLED;
}

/* Asks for a config that does not exist, with no credential: any answer proves the way there. */
static int check_network(check *self)
{
    stack_config *config = NULL;
    stack_request *probe = remote_new_request(&self->plane);
    stack_request_set_phone_home_id(probe, "stackctl-check");
    bool finished = fetch(self, &config, probe);
    stack_config_free(config);
    stack_request_free(probe);
    if (!finished)
        return CLI_INTERRUPTED;

    stack_status status = self->status;
    bool answered = status == STACK_OK || stack_error_http_status(self->error) != 0;
    bool is_https = strncasecmp(stack_client_api_url(self->plane.client), "https:", 6) == 0;
    /* Time can run out at any step, and libcurl does not tell us which. */
    int result = judge(self, "dns", status == STACK_ERROR_DNS,
                       !answered && status == STACK_ERROR_TIMEOUT ? "unknown" : "ok");
    if (result == CLI_OK)
        result = judge(self, "connect", !answered && status != STACK_ERROR_TLS, "ok");
    if (result == CLI_OK)
        result = judge(self, "tls", status == STACK_ERROR_TLS, is_https ? "ok" : "not used");
    return result;
}

static int judge_auth(const check *self)
{
    if (self->plane.has_phone_home_id)
        return judge(self, "auth", self->status == STACK_ERROR_AUTH,
                     "not used (the phone-home id is the credential)");
    if (self->status == STACK_OK)
        return judge(self, "auth", false, "ok");
    const char *message = stack_error_message(self->error);
    bool failed = self->status == STACK_ERROR_AUTH || strstr(message, "/v1/oidc/token");
    int http_status = stack_error_http_status(self->error);
    return judge(self, "auth", failed,
                 http_status == 404 || http_status / 100 == 2 ? "ok" : "unknown");
}

static int check_config(check *self)
{
    stack_config *config = NULL;
    if (!fetch(self, &config, remote_request(&self->plane)))
        return CLI_INTERRUPTED;
    int result = judge_auth(self);
    if (result == CLI_OK && config && !remote_check_install(&self->plane, config)) {
        print_step("config", "FAILED");
        result = CLI_FAILED;
    }
    if (result == CLI_OK)
        result = judge(self, "config", self->status != STACK_OK, "ok");
    stack_config_free(config);
    return result;
}

static int run(const cli_args *args)
{
    check self = {0};
    int result = remote_open(&self.plane, args, 0);
    if (result == CLI_OK) {
        print_step("url", stack_client_api_url(self.plane.client));
        result = check_network(&self);
    }
    if (result == CLI_OK)
        result = check_config(&self);
    stack_error_free(self.error);
    remote_close(&self.plane);
    return result;
}

static const cli_example examples[] = {
    {"Find out why a plan cannot read its config", "stackctl check --install-id \"$INSTALL\""},
    {"Try a company's proxy and certificate authority",
     "stackctl check --install-id \"$INSTALL\" --proxy-url \"$PROXY\" \\\n  --ca-file company.pem"},
    {0},
};

const cli_command check_command = {
    .name = "check",
    .summary = "Find the step at which the control plane cannot be reached",
    .description = "Tries DNS, the connection, TLS, the credentials and the config in turn, and "
                   "stops at the step that fails. It reports nothing, prints nothing of the "
                   "config, and retries only if --max-retries is given.",
    .options = {install_options, network_options},
    .examples = examples,
    .run = run,
};
