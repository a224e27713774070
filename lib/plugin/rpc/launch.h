/* What a plugin and whoever starts it say to each other before any connection. */
#ifndef STACK_PLUGIN_RPC_LAUNCH_H
#define STACK_PLUGIN_RPC_LAUNCH_H

#include "util/base/buffer.h"
#include "util/os/listener.h"

/* Whether a host started this process. If not, tells the user how it is run. */
bool stack__rpc_launched_by_host(void);

/* Whether what this process prints goes to a host, whatever the host asked for. */
bool stack__rpc_has_host(void);

/* The handshake line. `certificate` is in DER, and empty without TLS. */
bool stack__rpc_announce(const stack__local_listener *listener, const stack__buffer *certificate);
/* The TF_REATTACH_PROVIDERS setting, as a line for a shell. */
bool stack__rpc_announce_reattach(const stack__local_listener *listener, const char *address);

/* Says why the plugin cannot start; `cause` is an errno value or 0. Returns false. */
bool stack__rpc_refuse_launch(const char *problem, int cause);
/* Says that a connection was closed because `limit` others are in use. */
void stack__rpc_report_refusal(int limit);

#endif
