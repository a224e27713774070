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
static bool make_token(job_context *job, control_plane *plane)
{
    if (plane->api_tokens.file || plane->oidc_tokens.file)
        return true;
    token_list *list = plane->single_use_oidc ? &plane->oidc_tokens : &plane->api_tokens;
    return (list->text = random_id(job)) != NULL;
}

static bool take_status(job_context *job, const stack__child_result *result, const char *name,
                        int *status)
{
    switch (result->end) {
    case STACK__CHILD_EXITED:
        *status = result->code;
        return true;
    case STACK__CHILD_SIGNALLED:
        job_note(job, "%s was ended by a signal: %s", name, stack__signal_name(result->code));
        *status = STATUS_OF_SIGNAL_0 + result->code;
        return true;
    case STACK__CHILD_CANCELLED:
        job_fail(job, JOB_INTERRUPTED, "interrupted before %s was started", name);
        return false;
    case STACK__CHILD_UNSAFE:
        *status = STATUS_CANNOT_RUN;
        return JOB_FAIL(job,
                        "cannot run %s: a batch file's path and arguments may hold nothing that "
                        "cmd.exe acts on, such as \" %% ! ^ & | < >; use a variable instead",
                        name);
    case STACK__CHILD_NOT_STARTED:
        *status = STATUS_CANNOT_RUN;
        if (*result->reason)
            return JOB_FAIL(job, "cannot run %s: %s", name, result->reason);
        if (result->code != ENOENT)
            return job_check(job, result->code, "cannot run %s", name);
        *status = STATUS_NOT_FOUND;
        return JOB_FAIL(job,
                        "cannot run %s: no such program; check PATH, and give the program and "
                        "each argument as words of their own",
                        name);
    default:
        return job_check(job, result->code, "cannot wait for %s", name);
    }
}

static bool run(job_context *job, const control_plane *plane, const string_list *command,
                const char *folder, int *status)
{
    /* A copy, since the certificate may have come from a pipe. */
    const char *pem = plane->httpd.cert_pem, *ca_file = job_path(job, folder, "ca.pem");
    if (pem && !file_write_string(job, ca_file, pem))
        return false;
    const char *const *variables = plane_variables(job, plane, pem ? ca_file : NULL);
    string_list words = {0};
    for (size_t i = 0; i <= command->count; i++)
        strings_add(job, &words, i < command->count ? command->items[i] : NULL);
    if (!variables || job->arena.failed)
        return false;
    stack__child_result result;
    stack__child_run_in_place(&result, words.items, variables);
    return take_status(job, &result, words.items[0], status);
}

static bool start_and_run(job_context *job, control_plane *plane, const string_list *command,
                          const char *scratch, int *status)
{
    const char *folder = real_path(job, scratch);
    if (!folder)
        return false;
    if (!plane->database)
        plane->database = job_path(job, folder, "reports.db");
    if (!make_token(job, plane))
        return false;
    if (!plane_start(job, plane))
        return false;
    return run(job, plane, command, folder, status);
}

bool plane_run_command(job_context *job, control_plane *plane, const string_list *command,
                       int *status)
{
    const char *made = folder_make_temporary(job, stack__env_temporary_folder());
    if (!made)
        return false;
    bool ok = start_and_run(job, plane, command, made, status);
    plane_stop(plane);
    stack__dir_remove(made);
    return ok;
}
