/* What the commands that call a control plane share. */
#ifndef STACK_STACKCTL_COMMON_REMOTE_H
#define STACK_STACKCTL_COMMON_REMOTE_H

#include "stackctl/cli/cli.h"

#include <stack/stack.h>

extern const cli_option install_options[], network_options[];

/* For a command that was given `file`, an operand or an option, in place of an install. */
bool refuse_install_options(job_context *job, const cli_args *args, const char *file);

typedef struct remote {
    stack_client *client;
    stack_request *request;
    const char *install_id; /* NULL if only a phone-home id was given. */
    bool has_phone_home_id;
} remote;

/* Sets a request up from the options, and sends nothing. `retries` is the default, or -1 for
 * libstack's. Close `self` whatever the result. */
bool remote_open(job_context *job, remote *self, const cli_args *args, int retries);
void remote_close(remote *self);

/* Another request, which Ctrl-C cancels. */
stack_request *remote_new_request(const remote *self);
/* From now on Ctrl-C cancels the request. */
stack_request *remote_request(const remote *self);

/* Fails if the config is not for the install that was named. */
bool remote_check_install(job_context *job, const remote *self, const stack_config *config);

/* Fails the job unless `status` is STACK_OK. Frees the error, and sets it to NULL. */
bool remote_result(job_context *job, stack_status status, stack_error **error);

#endif
