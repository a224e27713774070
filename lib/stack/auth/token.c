/* Tokens from settings, files, pipes and callbacks. */
#include "stack/auth/auth.h"
#include "stack/setting.h"
#include "util/base/encoding.h"
#include "util/os/clock.h"
#include "util/os/descriptors.h"
#include "util/os/file.h"
#include "util/os/folder.h"
#include "util/os/problem.h"

#include <errno.h>
#include <string.h>

stack_status stack__token_take(const char **token, stack__call *call, const char *name,
                               const char *text, size_t length)
{
    text = stack__text_trim(text, &length);
    if (length == 0)
        return stack__failure_set(&call->failure, STACK_ERROR_AUTH, name,
                                  "%s is empty. It must hold a token.", name);
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || (unsigned char)text[i] > '~')
            return stack__failure_set(
                &call->failure, STACK_ERROR_INVALID, name,
                "%s holds a line break or another character that no token has. "
                "Give the token alone, on one line, as ASCII text.",
                name);
    *token = stack__arena_copy(&call->arena, text, length);
    stack__excerpt_add_secret(call, *token);
    return *token ? STACK_OK : stack__failure_no_memory(&call->failure);
}

/* A pipe, such as a shell's <(command), can be read only once, so one call reads it and the client
 * keeps what it gave. Returns 0 or an errno value. */
static int read_pipe(stack__buffer *out, const char *path, const stack__call *call)
{
    stack__sign_in *session = &call->client->session;
    int64_t deadline = stack__clock_now_ms() + call->client->timeout_ms;
    if (deadline > call->deadline_ms)
        deadline = call->deadline_ms;
    int problem = 0, cancel_fd = call->request->cancel_fd;
    stack__monitor_enter(session->monitor);
    while (session->reading_pipe && !problem) {
        if (!stack__monitor_wait_unless(session->monitor, cancel_fd))
            problem = ECANCELED;
        else if (stack__clock_now_ms() >= deadline)
            problem = ETIMEDOUT;
    }
    if (!problem && session->piped.length > 0) {
        stack__buffer_append(out, session->piped.data, session->piped.length);
    } else if (!problem) {
        session->reading_pipe = true;
        stack__monitor_leave(session->monitor);
        problem = stack__fs_read_until(out, path, deadline, cancel_fd);
        stack__monitor_enter(session->monitor);
        if (!problem && !stack__buffer_append(&session->piped, out->data, out->length))
            problem = ENOMEM;
        session->reading_pipe = false;
        stack__monitor_wake_all(session->monitor);
    }
    stack__monitor_leave(session->monitor);
    return !problem && out->failed ? ENOMEM : problem;
}

static stack_status fail_to_read(stack__call *call, const char *name, const char *path, int problem)
{
    if (problem == ECANCELED)
        return stack__failure_cancelled(&call->failure);
    if (problem == ETIMEDOUT && stack__call_time_left(call, 1) == 0)
        return stack__call_expire(call, "while %s was being read", name);
    if (stack__descriptors_exhausted(problem)) {
        stack__failure_set(&call->failure, STACK_ERROR_LIMIT, NULL, "Cannot read %s: %s. %s", name,
                           stack__problem_text(problem), stack__descriptors_advice);
        call->failure.transient = true;
        return STACK_ERROR_LIMIT;
    }
    /* This may be a token, put where its file's path belongs, so it is not quoted. */
    if (problem == ENAMETOOLONG || (problem == ENOENT && !strpbrk(path, stack__path_separators)))
        return stack__failure_set(
            &call->failure, STACK_ERROR_AUTH, name,
            "Cannot read %s: there is no such file. Give the path of a file that "
            "holds the token.",
            name);
    return stack__failure_file(&call->failure, STACK_ERROR_AUTH, name, path, problem);
}

stack_status stack__token_read(const char **token, stack__call *call, const char *name,
                               const char *path)
{
    stack__buffer file = {.limit = STACK__MAX_SETTING};
    stack__fs_info info;
    stack__encoding_error undecodable;
    int problem = stack__fs_describe(&info, path);
    if (!problem)
        problem = info.kind == STACK__FS_REGULAR ? stack__fs_read(&file, path)
                                                 : read_pipe(&file, path, call);
    stack_status status;
    if (!problem && stack__text_decode(&file, &undecodable))
        status = stack__token_take(token, call, name, stack__buffer_text(&file), file.length);
    else if (problem || file.failed)
        status = fail_to_read(call, name, path, problem ? problem : ENOMEM);
    else
        status = stack__failure_set(&call->failure, STACK_ERROR_INVALID, name,
                                    "%s \"%.500s\" is %s.", name, path, undecodable.reason);
    stack__buffer_free(&file);
    return status;
}

static stack_status fail_to_supply(stack__call *call, const char *name, stack_status status,
                                   const char *reason)
{
    if (status == STACK_ERROR_CANCELLED)
        return stack__failure_cancelled(&call->failure);
    if (status == STACK_ERROR_NO_MEMORY)
        return stack__failure_no_memory(&call->failure);
    bool transient = status == STACK_ERROR_DNS || status == STACK_ERROR_NETWORK ||
                     status == STACK_ERROR_TIMEOUT || status == STACK_ERROR_SERVER;
    char said[STACK__EXCERPT_SIZE];
    reason = stack__text_is_blank(reason) ? stack_status_name(status) : reason;
    stack__excerpt_write(said, call, reason, strlen(reason));
    stack__failure_set(&call->failure, transient ? status : STACK_ERROR_AUTH, name,
                       "%s gave no token: %s%s Check the service that it asks.", name, said,
                       stack__text_has_suffix(said, ".") ? "" : ".");
    call->failure.transient = transient;
    return call->failure.status;
}

stack_status stack__token_ask(const char **token, stack__call *call, const char *name,
                              const stack__token_supplier *supplier, const char *refused)
{
    /* One byte more than the longest token, to tell one that the callback had to cut. */
    const size_t size = STACK__MAX_SETTING + 2;
    stack__arena scratch = {0};
    char *text = stack__arena_text(&scratch, size);
    if (!text)
        return stack__failure_no_memory(&call->failure);
    const char *reason = NULL;
    stack_status status = supplier->callback(supplier->context, text, size, refused,
                                             call->request->cancel_fd, &reason);
    if (status != STACK_OK)
        status = fail_to_supply(call, name, status, reason);
    else if (strlen(text) > STACK__MAX_SETTING)
        status = stack__failure_set(
            &call->failure, STACK_ERROR_LIMIT, name,
            "%s gave more than the limit of %d KiB. It must give the token alone.", name,
            STACK__MAX_SETTING / 1024);
    else
        status = stack__token_take(token, call, name, text, strlen(text));
    stack__arena_free(&scratch);
    return status;
}

bool stack__token_rotated(const char **token, stack__call *call, const char *name, const char *path,
                          const stack__token_supplier *supplier)
{
    if (call->failure.status != STACK_ERROR_AUTH || call->failure.http_status != 401)
        return false;
    stack__failure refusal = call->failure;
    const char *current = *token;
    stack_status status = path ? stack__token_read(&current, call, name, path)
                               : stack__token_ask(&current, call, name, supplier, *token);
    if (status == STACK_ERROR_NO_MEMORY || status == STACK_ERROR_CANCELLED ||
        call->failure.out_of_time)
        return false;
    if (status != STACK_OK || strcmp(current, *token) == 0) {
        call->failure = refusal;
        return false;
    }
    stack__call_log(call, STACK_LOG_INFO, "%s has changed; trying its new token.", name);
    call->failure = (stack__failure){0};
    *token = current;
    return true;
}
