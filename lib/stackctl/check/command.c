/* Finds the first step at which reading a config fails. The requests are libstack's own, so the
 * proxy, the trusted certificates and the credentials are those that the provider would use. */
#include "stackctl/commands.h"
#include "stackctl/common/remote.h"

#include <stdio.h>
#include <string.h>

typedef struct check {
    job_context *job;
    remote plane;
    stack_status status;
    stack_error *error;
} check;

static void print_step(const char *step, const char *result)
{
    printf("%-8s %s\n", step, result);
    fflush(stdout);
}

/* False if this is the step that `failed`. */
static bool judge(check *self, const char *step, bool failed, const char *otherwise)
{
    print_step(step, failed ? "FAILED" : otherwise);
    if (!failed)
        return true;
    remote_result(self->job, self->status, &self->error);
    return job_explain(self->job, "the %s step failed", step);
}

static bool has_subject(const check *self, const char *name)
{
    const char *subject = stack_error_subject(self->error);
    return subject && strcmp(subject, name) == 0;
}

/* Whether the request was stopped on this side, so that it says nothing about any step. */
static bool stopped_here(const check *self)
{
    switch (self->status) {
    case STACK_ERROR_CANCELLED:
    case STACK_ERROR_NO_MEMORY:
        return true;
    case STACK_ERROR_LIMIT:
        return stack_error_http_status(self->error) == 0;
    case STACK_ERROR_INVALID:
        return has_subject(self, "proxy_url");
    default:
        return has_subject(self, "allow_http");
    }
}

static bool fetch(check *self, stack_config **config, stack_request *request)
{
    stack_error_free(self->error);
    self->status = stack_fetch_config(config, request, &self->error);
    return !stopped_here(self) || remote_result(self->job, self->status, &self->error);
}

/* Asks for a config that does not exist, with no credential: any answer proves the way there. */
static bool check_network(check *self)
{
    stack_config *config = NULL;
    stack_request *probe = remote_new_request(&self->plane);
    stack_request_set_phone_home_id(probe, "stackctl-check");
    bool finished = fetch(self, &config, probe);
    stack_config_free(config);
    stack_request_free(probe);
    if (!finished)
        return false;

    stack_status status = self->status;
    int http_status = stack_error_http_status(self->error);
    /* A 407 is a proxy's answer. */
    bool answered = status == STACK_OK || (http_status != 0 && http_status != 407);
    bool is_https =
        stack__text_has_prefix_nocase(stack_client_api_url(self->plane.client), "https:");
    /* Time can run out at any step, and libcurl does not tell us which. */
    bool ran_out = !answered && status == STACK_ERROR_TIMEOUT;
    if (!judge(self, "dns", status == STACK_ERROR_DNS, ran_out ? "unknown" : "ok"))
        return false;
    if (!judge(self, "connect", !answered && status != STACK_ERROR_TLS, "ok"))
        return false;
    return judge(self, "tls", status == STACK_ERROR_TLS, is_https ? "ok" : "not used");
}

static bool judge_auth(check *self)
{
    if (self->plane.has_phone_home_id)
        return judge(self, "auth", self->status == STACK_ERROR_AUTH,
                     "not used (the phone-home id is the credential)");
    if (self->status == STACK_OK)
        return judge(self, "auth", false, "ok");
    const char *subject = stack_error_subject(self->error);
    /* A sign-in page, a router's 404 and a host that takes no stack's token judged no token. */
    bool reached_route = subject && strcmp(subject, "api_url") != 0;
    bool failed =
        reached_route && (self->status == STACK_ERROR_AUTH || strcmp(subject, "oidc_token") == 0);
    int http_status = stack_error_http_status(self->error);
    return judge(self, "auth", failed,
                 reached_route && (http_status == 404 || http_status / 100 == 2) ? "ok"
                                                                                 : "unknown");
}

static const char *credential_source(const check *self, const cli_args *args)
{
    if (cli_given(args, "phone-home-id-file"))
        return "--phone-home-id-file";
    if (self->plane.has_phone_home_id)
        return cli_given(args, "phone-home-id") ? "--phone-home-id" : "NUON_PHONE_HOME_ID";
    const char *source = stack_client_credential_source(self->plane.client);
    if (!source)
        return "none";
    if (strcmp(source, "api_token_file") == 0)
        return "--api-token-file";
    return strcmp(source, "oidc_token_file") == 0 ? "--oidc-token-file" : source;
}

static bool print_version(check *self, const stack_config *config)
{
    size_t length;
    const char *id = stack_value_string(stack_config_find(config, "stack_version_id"), &length);
    const char *shown = job_printable(self->job, id, length);
    /* The server's text must not pass for the line of another step. */
    const char *line = job_copy(self->job, shown, strcspn(shown, "\n"));
    if (self->job->arena.failed)
        return false;
    print_step("version", length ? line : "none");
    return true;
}

/* `config` is NULL if it could not be read. */
static bool judge_config(check *self, const stack_config *config)
{
    if (!judge_auth(self))
        return false;
    bool failed = !config || !remote_check_install(self->job, &self->plane, config);
    if (!judge(self, "config", failed, "ok"))
        return false;
    return print_version(self, config);
}

static bool check_config(check *self, const cli_args *args)
{
    print_step("source", credential_source(self, args));
    stack_config *config = NULL;
    if (!fetch(self, &config, remote_request(&self->plane)))
        return false;
    bool ok = judge_config(self, config);
    stack_config_free(config);
    return ok;
}

static bool run(job_context *job, const cli_args *args)
{
    check self = {.job = job};
    bool ok = remote_open(job, &self.plane, args, 0);
    if (ok)
        print_step("url", stack_client_api_url(self.plane.client));
    ok = ok && check_network(&self) && check_config(&self, args);
    stack_error_free(self.error);
    remote_close(&self.plane);
    return ok;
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
                   "stops at the step that fails. It names the source of the credentials, and of "
                   "the config prints only the stack's version. It reports nothing, and retries "
                   "only if --max-retries is given.",
    .options = {install_options, network_options},
    .examples = examples,
    .run = run,
};
