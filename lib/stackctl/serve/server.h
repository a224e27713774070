/* The local control plane. */
#ifndef STACK_STACKCTL_SERVE_SERVER_H
#define STACK_STACKCTL_SERVE_SERVER_H

#include "stackctl/common/database/store.h"
#include "stackctl/common/httpd/httpd.h"
#include "stackctl/serve/auth.h"
#include "stackctl/serve/faults.h"
#include "stackctl/serve/installs.h"

/* Fill in the settings, with where `httpd` listens, and zero the rest. */
typedef struct stack__plane {
    const char *configs_folder, *database;
    const char *public_url; /* NULL to go by each request's Host header. */
    stack__token_list api_tokens, oidc_tokens;
    int64_t token_lifetime_seconds;
    bool keep_phone_home_url, require_account;
    bool no_generation_1, single_use_oidc, rotate_runner_token, ignore_reported_inputs;
    stack__faults *faults;
    stack__httpd httpd;

    stack__installs *installs;
    stack__store *store;
    stack__issuer *issuer;
} stack__plane;

/* The job must outlive the server, and gets its log, which holds no secret, from any thread. Stop
 * it whether or not it started. */
bool stack__plane_start(stack__job *job, stack__plane *plane);
void stack__plane_stop(stack__plane *plane);

#endif
