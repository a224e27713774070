/* Log lines in the JSON form that go-plugin hosts read from a plugin's standard error. */
#include "plugin/rpc/log.h"

#include "util/base/json.h"
#include "util/os/clock.h"
#include "util/os/environment.h"
#include "util/os/file.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LEVEL_OFF = STACK__RPC_ERROR + 1,
    /* Escaping makes text six times longer at worst, and the host reads lines of 64 KiB. */
    MAX_MESSAGE = 8192,
    MAX_SUBJECT = 512
};

static const char *const level_names[] = {"", "trace", "debug", "info", "warn", "error", "off"};

static int read_threshold(void)
{
    const char *setting = stack__env_get("TF_LOG_PROVIDER");
    if (!setting && !(setting = stack__env_get("TF_LOG")))
        return LEVEL_OFF;
    for (int level = STACK__RPC_TRACE; level <= LEVEL_OFF; level++)
        if (stack__text_equal_nocase(setting, level_names[level], strlen(level_names[level]) + 1))
            return level;
    /* Like Terraform, take any other word, such as "json" or "1", for trace. */
    return STACK__RPC_TRACE;
}

bool stack__rpc_log_enabled(int level)
{
    static atomic_int threshold;
    if (!threshold)
        threshold = read_threshold();
    return level >= threshold && level <= STACK__RPC_ERROR;
}

static void emit_cut(stack__buffer *line, const char *name, const char *text, size_t limit)
{
    stack__json_emit_key(line, name, strlen(name));
    stack__json_emit_string(line, text, stack__text_length_within(text, limit));
}

void stack__rpc_log(int level, const char *subject, const char *message)
{
    if (!stack__rpc_log_enabled(level))
        return;
    int64_t now = stack__clock_calendar_us();
    char seconds[STACK__UTC_TEXT_SIZE];
    stack__utc_text(seconds, now / 1000000);

    stack__buffer line = {0};
    stack__json_emit(&line, "{\"@level\":\"%s\",\"@timestamp\":\"%s.%06dZ\"", level_names[level],
                     seconds, (int)(now % 1000000));
    emit_cut(&line, "@message", message, MAX_MESSAGE);
    if (subject)
        emit_cut(&line, "subject", subject, MAX_SUBJECT);
    if (stack__buffer_string(&line, "}\n"))
        stack__fs_write_alone(STACK__STDERR, line.data, line.length);
    stack__buffer_free(&line);
}
