/* The local control plane. */
#ifndef STACK_STACKCTL_SERVE_SERVER_H
#define STACK_STACKCTL_SERVE_SERVER_H

#include "stackctl/common/database/store.h"
#include "stackctl/common/httpd/httpd.h"
#include "stackctl/serve/auth.h"
#include "stackctl/serve/faults.h"
#include "stackctl/serve/installs.h"

/* Fill in the settings, with where `httpd` listens, and zero the rest. */
typedef struct control_plane {
    const char *configs_folder, *database;
    const char *public_url; /* NULL to go by each request's Host header. */
    token_list api_tokens, oidc_tokens;
    int64_t token_lifetime_seconds;
    bool keep_phone_home_url, require_account;
    bool no_generation_1, single_use_oidc, rotate_runner_token, ignore_reported_inputs;
    fault_list *faults;
    http_server httpd;

    install_folder *installs;
    report_store *store;
    token_issuer *issuer;
} control_plane;

/* The job must outlive the server, and gets its log, which holds no secret, from any thread. Stop
 * it whether or not it started. */
bool plane_start(job_context *job, control_plane *plane);
void plane_stop(control_plane *plane);

#endif
