/* Log lines in the JSON form that go-plugin hosts read from a plugin's standard error. */
#include "plugin/rpc/log.h"

#include "base/json.h"
#include "base/utf8.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unistd.h>

enum {
    LEVEL_OFF = STACK__RPC_ERROR + 1,
    /* Escaping makes text six times longer at worst, and the host reads lines of 64 KiB. */
    MAX_MESSAGE = 8192,
    MAX_SUBJECT = 512
};

static const char *const level_names[] = {"", "trace", "debug", "info", "warn", "error", "off"};
static pthread_once_t threshold_once = PTHREAD_ONCE_INIT;
static int threshold;

static void read_threshold(void)
{
    const char *setting = getenv("TF_LOG_PROVIDER");
    if (!setting || !*setting)
        setting = getenv("TF_LOG");
    /* Like Terraform, take any other word, such as "json" or "1", for trace. */
    threshold = setting && *setting ? STACK__RPC_TRACE : LEVEL_OFF;
    for (int level = STACK__RPC_TRACE; setting && level <= LEVEL_OFF; level++) {
        if (strcasecmp(setting, level_names[level]) == 0)
            threshold = level;
    }
}

bool stack__rpc_log_enabled(int level)
{
    pthread_once(&threshold_once, read_threshold);
    return level >= threshold && level <= STACK__RPC_ERROR;
}

bool stack__rpc_write_all(int fd, const stack__buffer *text)
{
    if (text->failed)
        return false;
    for (size_t done = 0; done < text->length;) {
        ssize_t count = write(fd, text->data + done, text->length - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* The length of `text`, or of the whole characters in its first `limit` bytes. */
static size_t cut_length(const char *text, size_t limit)
{
    size_t length = strnlen(text, limit), last = limit - 1;
    if (length < limit)
        return length;
    while (limit - last < 4 && ((unsigned char)text[last] & 0xC0) == 0x80)
        last--;
    return last + stack__utf8_sequence(text + last, limit - last);
}

static void append_member(stack__buffer *line, const char *name, const char *text, size_t limit)
{
    stack__buffer_format(line, ",\"%s\":", name);
    stack__json_write_string(line, text, cut_length(text, limit));
}

void stack__rpc_log(int level, const char *subject, const char *message)
{
    if (!stack__rpc_log_enabled(level))
        return;
    struct timespec now;
    struct tm utc;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));

    stack__buffer line = {0};
    stack__buffer_format(&line, "{\"@level\":\"%s\",\"@timestamp\":\"%s.%06ldZ\"",
                         level_names[level], seconds, now.tv_nsec / 1000);
    append_member(&line, "@message", message, MAX_MESSAGE);
    if (subject)
        append_member(&line, "subject", subject, MAX_SUBJECT);
    stack__buffer_string(&line, "}\n");

    /* A pipe keeps only short writes whole. */
    static pthread_mutex_t writing = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&writing);
    stack__rpc_write_all(STDERR_FILENO, &line);
    pthread_mutex_unlock(&writing);
    stack__buffer_free(&line);
}
