#include "tool/release/lock_file.h"

#include <string.h>

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

static const char *trimmed(stack__job *job, const char *line)
{
    return stack__job_trim(job, stack__job_copy(job, line, strcspn(line, "\n")));
}

static bool opens_entry(stack__job *job, const char *line, const stack__provider_address *address)
{
    static const char keyword[] = "provider";
    const char *text = stack__job_lowercase(job, trimmed(job, line));
    if (!stack__has_prefix(text, keyword) || strchr(text, '}'))
        return false;
    text += strlen(keyword);
    text += strspn(text, " \t");
    for (size_t i = 0; i < address->hosts.count; i++)
        if (stack__has_prefix(text, stack__job_format(job, "\"%s/%s/%s\"", address->hosts.items[i],
                                                      address->owner, address->type)))
            return true;
    return false;
}

/* Past the closing brace and one blank line; NULL if the entry is not closed. */
static const char *entry_end(stack__job *job, const char *line)
{
    for (line = next_line(line); *line; line = next_line(line)) {
        const char *text = trimmed(job, line);
        if (stack__has_prefix(text, "provider"))
            break;
        if (text[0] == '}') {
            line = next_line(line);
            return *trimmed(job, line) ? line : next_line(line);
        }
    }
    return NULL;
}

const char *stack__lock_file_without_stale(stack__job *job, const char *text,
                                           const stack__provider_address *address, const char *hash)
{
    stack__buffer kept = {0};
    while (*text) {
        const char *end = opens_entry(job, text, address) ? entry_end(job, text) : NULL;
        bool stale = end && !strstr(stack__job_copy(job, text, (size_t)(end - text)), hash);
        if (!stale) {
            end = next_line(text);
            stack__buffer_append(&kept, text, (size_t)(end - text));
        }
        text = end;
    }
    const char *result = stack__job_take(job, &kept).data;
    return job->arena.failed ? NULL : result;
}
