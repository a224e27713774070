/* Ctrl-C and SIGTERM, for the commands that have something to finish. Others simply end. */
#ifndef STACK_STACKCTL_CLI_STOP_H
#define STACK_STACKCTL_CLI_STOP_H

/* From the first call on, they make this descriptor readable, and the process has under a second to
 * exit. Never read or close it. It is -1, and they act as usual, if there is no descriptor. */
int cli_cancel_fd(void);

/* For a server that is to run a program: they and SIGHUP leave it ten seconds to clear up. */
void cli_allow_for_clearing_up(void);

/* Prints a server's URL and waits for one of them. The server then has ten seconds to stop. */
void cli_serve_until_stopped(const char *url);

#endif
