#include "stackctl/serve/child.h"

#include "stackctl/common/files.h"
#include "stackctl/serve/child_environment.h"
#include "util/os/child.h"
#include "util/os/environment.h"

#include <errno.h>

enum {
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_OF_SIGNAL_0 = 128
};

/* A server's own ID token would go unused if the command had an API token too. */
static bool make_token(stack__job *job, stack__plane *plane)
{
    if (plane->api_tokens.file || plane->oidc_tokens.file)
        return true;
    stack__token_list *list = plane->single_use_oidc ? &plane->oidc_tokens : &plane->api_tokens;
    return (list->text = stack__random_id(job)) != NULL;
}

static bool take_status(stack__job *job, const stack__child_result *result, const char *name,
                        int *status)
{
    switch (result->end) {
    case STACK__CHILD_EXITED:
        *status = result->code;
        return true;
    case STACK__CHILD_SIGNALLED:
        stack__job_note(job, "%s was ended by a signal: %s", name,
                        stack__signal_name(result->code));
        *status = STATUS_OF_SIGNAL_0 + result->code;
        return true;
    case STACK__CHILD_CANCELLED:
        stack__job_fail(job, STACK__INTERRUPTED, "interrupted before %s was started", name);
        return false;
    case STACK__CHILD_UNSAFE:
        *status = STATUS_CANNOT_RUN;
        return STACK__FAIL(job,
                           "cannot run %s: a batch file's path and arguments may hold nothing that "
                           "cmd.exe acts on, such as \" %% ! ^ & | < >; use a variable instead",
                           name);
    case STACK__CHILD_NOT_STARTED:
        *status = STATUS_CANNOT_RUN;
        if (*result->reason)
            return STACK__FAIL(job, "cannot run %s: %s", name, result->reason);
        if (result->code != ENOENT)
            return stack__job_check(job, result->code, "cannot run %s", name);
        *status = STATUS_NOT_FOUND;
        return STACK__FAIL(job,
                           "cannot run %s: no such program; check PATH, and give the program and "
                           "each argument as words of their own",
                           name);
    default:
        return stack__job_check(job, result->code, "cannot wait for %s", name);
    }
}

static bool run(stack__job *job, const stack__plane *plane, const stack__strings *command,
                const char *folder, int *status)
{
    /* A copy, since the certificate may have come from a pipe. */
    const char *pem = plane->httpd.cert_pem, *ca_file = stack__job_path(job, folder, "ca.pem");
    if (pem && !stack__file_write_string(job, ca_file, pem))
        return false;
    const char *const *variables = stack__plane_variables(job, plane, pem ? ca_file : NULL);
    stack__strings words = {0};
    for (size_t i = 0; i <= command->count; i++)
        stack__strings_add(job, &words, i < command->count ? command->items[i] : NULL);
    if (!variables || job->arena.failed)
        return false;
    stack__child_result result;
    stack__child_run_in_place(&result, words.items, variables);
    return take_status(job, &result, words.items[0], status);
}

bool stack__plane_run_command(stack__job *job, stack__plane *plane, const stack__strings *command,
                              int *status)
{
    const char *made = stack__folder_make_temporary(job, stack__temporary_folder());
    if (!made)
        return false;
    const char *folder = stack__real_path(job, made);
    if (folder && !plane->database)
        plane->database = stack__job_path(job, folder, "reports.db");
    bool ok = folder && make_token(job, plane) && stack__plane_start(job, plane) &&
              run(job, plane, command, folder, status);
    stack__plane_stop(plane);
    stack__dir_remove(made);
    return ok;
}
