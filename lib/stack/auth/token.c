/* Tokens from settings, files and pipes. */
#include "base/clock.h"
#include "stack/auth/auth.h"
#include "stack/setting.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

stack_status stack__token_take(const char **token, stack__call *call, const char *name,
                               const char *text, size_t length)
{
    text = stack__trim(text, &length);
    if (length == 0)
        return stack__fail(&call->fault, STACK_ERROR_AUTH, name,
                           "%s is empty. It must hold a token.", name);
    for (size_t i = 0; i < length; i++)
        if ((unsigned char)text[i] < ' ' || (unsigned char)text[i] > '~')
            return stack__fail(&call->fault, STACK_ERROR_INVALID, name,
                               "%s holds a line break or another character that no token has. "
                               "Give the token alone, on one line, as ASCII text.",
                               name);
    *token = stack__arena_copy(&call->arena, text, length);
    stack__hide(call, *token);
    return *token ? STACK_OK : stack__fail_memory(&call->fault);
}

/* These two return 0 or an errno value. */
static int read_until_closed(stack__buffer *out, int fd, const stack__call *call)
{
    int64_t deadline = stack__now_ms() + call->client->timeout_ms;
    int problem = EAGAIN;
    while (problem == EAGAIN) {
        struct pollfd waits[] = {{.fd = fd, .events = POLLIN},
                                 {.fd = call->request->cancel_fd, .events = POLLIN}};
        int64_t left = deadline - stack__now_ms();
        if (left <= 0)
            return ETIMEDOUT;
        if (poll(waits, 2, (int)left) > 0)
            problem = waits[1].revents ? ECANCELED : stack__buffer_read_fd(out, fd);
    }
    return problem;
}

/* A pipe, such as a shell's <(command), can be read only once, so the client keeps what it gave. */
static int read_pipe(stack__buffer *out, const char *path, const stack__call *call)
{
    stack__session *session = &call->client->session;
    int problem = 0;
    pthread_mutex_lock(&session->monitor.lock);
    if (session->piped.length > 0) {
        problem =
            stack__buffer_append(out, session->piped.data, session->piped.length) ? 0 : ENOMEM;
    } else {
        int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
        problem = fd < 0 ? errno : read_until_closed(out, fd, call);
        if (fd >= 0)
            close(fd);
        if (problem == 0 && !stack__buffer_append(&session->piped, out->data, out->length))
            problem = ENOMEM;
    }
    pthread_mutex_unlock(&session->monitor.lock);
    return problem;
}

static stack_status fail_to_read(stack__call *call, const char *name, const char *path, int problem)
{
    if (problem == ECANCELED)
        return stack__fail_cancelled(&call->fault);
    /* This may be a token, put where its file's path belongs, so it is not quoted. */
    if (problem == ENAMETOOLONG || (problem == ENOENT && !strchr(path, '/')))
        return stack__fail(&call->fault, STACK_ERROR_AUTH, name,
                           "Cannot read %s: there is no such file. Give the path of a file that "
                           "holds the token.",
                           name);
    return stack__fail_file(&call->fault, STACK_ERROR_AUTH, name, path, problem);
}

stack_status stack__token_read(const char **token, stack__call *call, const char *name,
                               const char *path)
{
    stack__buffer file = {.limit = STACK__MAX_SETTING};
    struct stat about;
    bool is_pipe = stat(path, &about) == 0 && !S_ISREG(about.st_mode);
    int problem = is_pipe ? read_pipe(&file, path, call) : stack__buffer_read_file(&file, path);
    stack_status status =
        problem ? fail_to_read(call, name, path, problem)
                : stack__token_take(token, call, name, stack__buffer_text(&file), file.length);
    stack__buffer_free(&file);
    return status;
}
