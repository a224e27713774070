/* What the commands that call a control plane share. */
#ifndef STACKCTL_COMMANDS_REMOTE_H
#define STACKCTL_COMMANDS_REMOTE_H

#include "base/buffer.h"
#include "cli/cli.h"

#include <stack/stack.h>

extern const cli_option install_options[], network_options[];

typedef struct remote {
    stack_client *client;
    stack_request *request;
    const char *install_id; /* NULL if only a phone-home id was given. */
    bool has_phone_home_id;
} remote;

/* Sets a request up from the options, and sends nothing. `retries` is the default, or -1 for
 * libstack's. Returns an exit status; close `self` whatever it is. */
int remote_open(remote *self, const cli_args *args, int retries);
void remote_close(remote *self);

/* Another request, which Ctrl-C cancels. */
stack_request *remote_new_request(const remote *self);
/* From now on Ctrl-C cancels the request, and no longer ends the process. */
stack_request *remote_request(const remote *self);

/* False, after saying so, if the config is not for the install that was named. */
bool remote_check_install(const remote *self, const stack_config *config);

int exit_status_for(stack_status status);
/* Reports a failure, frees `error` and returns the exit status. */
int remote_result(stack_status status, stack_error *error);

#endif
