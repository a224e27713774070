#include "stackctl/common/input.h"

#include "util/base/encoding.h"
#include "util/os/file.h"

const char standard_input[] = "standard input";

int input_load(stack__buffer *bytes, const char *path)
{
    return path == standard_input ? stack__fs_read_fd(bytes, STACK__STDIN)
                                  : stack__fs_read(bytes, path);
}

static bool take(job_context *job, stack__text *text, stack__buffer *bytes, int problem,
                 const char *origin)
{
    bool in_mib = bytes->limit >> 20;
    if (bytes->too_large)
        job_fail(job, JOB_FAILED, "%s is over the limit of %zu %s", origin,
                 bytes->limit >> (in_mib ? 20 : 10), in_mib ? "MiB" : "KiB");
    if (!job_check(job, problem, "cannot read %s", origin))
        stack__buffer_free(bytes);
    *text = job_take(job, bytes);
    return !problem && !job->arena.failed;
}

bool input_read_bytes(job_context *job, stack__text *bytes, const char *path, size_t limit)
{
    stack__buffer buffer = {.limit = limit};
    return take(job, bytes, &buffer, input_load(&buffer, path), path);
}

bool input_take_text(job_context *job, stack__text *text, stack__buffer *bytes, int problem,
                     const char *origin)
{
    stack__encoding_error error;
    bool decoded = problem || stack__text_decode(bytes, &error);
    if (!take(job, text, bytes, problem, origin))
        return false;
    if (!decoded)
        return JOB_FAIL(job, "%s is %s", origin, error.reason);
    return true;
}

bool input_read_text(job_context *job, stack__text *text, const char *path, size_t limit)
{
    stack__buffer buffer = {.limit = limit};
    return input_take_text(job, text, &buffer, input_load(&buffer, path), path);
}

const char *input_read_lines(job_context *job, const char *path)
{
    stack__text text;
    char *lines = input_read_text(job, &text, path, SMALL_FILE_LIMIT)
                      ? stack__arena_text(&job->arena, text.length)
                      : NULL;
    for (char *out = lines; out && *text.data; text.data++)
        if (text.data[0] != '\r' || text.data[1] != '\n')
            *out++ = (char)(text.data[0] == '\r' ? '\n' : text.data[0]);
    return lines;
}

bool job_keep_index(job_context *job, stack__buffer *index)
{
    if (index->failed)
        stack__buffer_free(index);
    job_take(job, index);
    return !job->arena.failed;
}

/* Sets `is_json`, and is false only when memory runs out. */
static bool parse_indexed(job_context *job, stack__json *root, bool *is_json, stack__text text,
                          stack__json_error *error)
{
    stack__buffer index = {0};
    *is_json = stack__json_parse_with(root, text.data, text.length,
                                      &(stack__json_options){.index = &index}, error);
    return job_keep_index(job, &index);
}

stack__json input_try_object(job_context *job, stack__text text)
{
    stack__json root;
    bool is_json;
    if (!parse_indexed(job, &root, &is_json, text, NULL))
        return (stack__json){0};
    return is_json && root.kind == STACK__JSON_OBJECT ? root : (stack__json){0};
}

bool input_parse_object(job_context *job, stack__json *root, stack__text text, const char *origin)
{
    stack__json_error error;
    bool is_json;
    if (!parse_indexed(job, root, &is_json, text, &error))
        return false;
    if (!is_json)
        return JOB_FAIL(job, "%s is not valid JSON: %s (line %zu, column %zu)", origin,
                        error.reason, error.line, error.column);
    if (root->kind != STACK__JSON_OBJECT)
        return JOB_FAIL(job, "%s is %s, and must be a JSON object", origin,
                        stack__json_kind_name(root->kind));
    return true;
}

const char *job_decode(job_context *job, stack__json string)
{
    const char *text = stack__json_decode(&job->arena, string, NULL);
    return text ? text : "";
}
