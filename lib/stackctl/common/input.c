#include "stackctl/common/input.h"

#include "util/base/encoding.h"
#include "util/os/file.h"

const char stack__standard_input[] = "standard input";

int stack__input_load(stack__buffer *bytes, const char *path)
{
    return path == stack__standard_input ? stack__fs_read_fd(bytes, STACK__STDIN)
                                         : stack__fs_read(bytes, path);
}

static bool take(stack__job *job, stack__text *text, stack__buffer *bytes, int problem,
                 const char *origin)
{
    bool in_mib = bytes->limit >> 20;
    if (bytes->too_large)
        stack__job_fail(job, STACK__FAILED, "%s is over the limit of %zu %s", origin,
                        bytes->limit >> (in_mib ? 20 : 10), in_mib ? "MiB" : "KiB");
    if (!stack__job_check(job, problem, "cannot read %s", origin))
        stack__buffer_free(bytes);
    *text = stack__job_take(job, bytes);
    return !problem && !job->arena.failed;
}

bool stack__bytes_read(stack__job *job, stack__text *bytes, const char *path, size_t limit)
{
    stack__buffer buffer = {.limit = limit};
    return take(job, bytes, &buffer, stack__input_load(&buffer, path), path);
}

bool stack__text_take(stack__job *job, stack__text *text, stack__buffer *bytes, int problem,
                      const char *origin)
{
    stack__encoding_error error;
    bool decoded = problem || stack__text_decode(bytes, &error);
    if (!take(job, text, bytes, problem, origin))
        return false;
    if (!decoded)
        return STACK__FAIL(job, "%s is %s", origin, error.reason);
    return true;
}

bool stack__text_read(stack__job *job, stack__text *text, const char *path, size_t limit)
{
    stack__buffer buffer = {.limit = limit};
    return stack__text_take(job, text, &buffer, stack__input_load(&buffer, path), path);
}

const char *stack__lines_read(stack__job *job, const char *path)
{
    stack__text text;
    char *lines = stack__text_read(job, &text, path, STACK__SMALL_FILE_LIMIT)
                      ? stack__arena_text(&job->arena, text.length)
                      : NULL;
    for (char *out = lines; out && *text.data; text.data++)
        if (text.data[0] != '\r' || text.data[1] != '\n')
            *out++ = (char)(text.data[0] == '\r' ? '\n' : text.data[0]);
    return lines;
}

bool stack__job_keep_index(stack__job *job, stack__buffer *index)
{
    if (index->failed)
        stack__buffer_free(index);
    stack__job_take(job, index);
    return !job->arena.failed;
}

bool stack__parse_json_object(stack__job *job, stack__json *root, stack__text text,
                              const char *origin)
{
    stack__json_error error;
    stack__buffer index = {0};
    bool parsed = stack__json_parse_with(root, text.data, text.length,
                                         &(stack__json_options){.index = &index}, &error);
    if (!stack__job_keep_index(job, &index))
        return false;
    if (!parsed)
        return STACK__FAIL(job, "%s is not valid JSON: %s (line %zu, column %zu)", origin,
                           error.reason, error.line, error.column);
    if (root->kind != STACK__JSON_OBJECT)
        return STACK__FAIL(job, "%s is %s, and must be a JSON object", origin,
                           stack__json_kind_name(root->kind));
    return true;
}

const char *stack__job_decode(stack__job *job, stack__json string)
{
    const char *text = stack__json_decode(&job->arena, string, NULL);
    return text ? text : "";
}
