#include "stackctl/credentials/store.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "util/base/encoding.h"
#include "util/base/utf8.h"
#include "util/os/platform.h"

#include <errno.h>
#include <string.h>

enum {
    FORMAT_VERSION = 1,
    LOCK_SECONDS = 60
};

/* Leaves `hosts` absent if there is no file, or a blank one. */
static bool load(job_context *job, stack__json *hosts, stack__encoding_error *not_text,
                 const char *path)
{
    *hosts = (stack__json){0};
    stack__buffer bytes = {.limit = SMALL_FILE_LIMIT};
    int problem = input_load(&bytes, path);
    /* Release 0.10 stored any bytes, and one such entry must not lock the user out of the rest. */
    bool decoded = !problem && stack__text_decode(&bytes, not_text);
    if (problem)
        stack__buffer_free(&bytes);
    stack__text text = job_take(job, &bytes);
    if (problem == ENOENT || (decoded && stack__text_is_blank(text.data)))
        return !job->arena.failed;
    stack__json root;
    int64_t version;
    if (!job_check(job, problem, "cannot read %s", path))
        return false;
    if (!input_parse_object(job, &root, text, path))
        return false;
    if (!stack__json_integer(stack__json_get(root, "format_version"), &version) ||
        version != FORMAT_VERSION)
        return JOB_FAIL(job,
                        "%s does not have format_version %d; a newer release or another "
                        "program wrote it",
                        path, FORMAT_VERSION);
    *hosts = stack__json_get(root, "credentials");
    if (hosts->kind != STACK__JSON_OBJECT)
        return JOB_FAIL(job, "%s has no \"credentials\" object; repair or delete it", path);
    return true;
}

bool credentials_get(job_context *job, stack__json *credentials, const char *path, const char *host)
{
    stack__json hosts, key, value = {0};
    stack__encoding_error not_text;
    *credentials = (stack__json){0};
    if (!load(job, &hosts, &not_text, path))
        return false;
    while (stack__json_next(hosts, &key, &value))
        if (stack__json_is_nocase(key, host))
            *credentials = value;
    if (credentials->kind == STACK__JSON_ABSENT)
        return true;

    if (!stack__utf8_valid(credentials->text, credentials->length))
        return JOB_FAIL(job, "%s is %s", path, not_text.reason);
    stack__fs_info info;
    if (stack__fs_describe(&info, path) == 0 && info.shared)
        JOB_WARN(job, "other users have access to %s; %s", path,
                 stack__platform.has_chmod
                     ? "run chmod 600 on it"
                     : "store a token again, which makes the file yours alone");
    if (credentials->kind != STACK__JSON_OBJECT)
        return JOB_FAIL(job, "the entry for %s in %s is not an object; store it again", host, path);
    return true;
}

/* One host to a line, and nothing between the parts of its entry, since `get` prints that. */
static void write_entry(stack__buffer *out, stack__json key, stack__json value)
{
    stack__json_emit(out, "\n    %.*s: ", (int)key.length, key.text);
    stack__json_write(out, value, 0);
}

static bool rewrite(job_context *job, const char *path, const char *host, stack__json credentials)
{
    stack__json hosts, key, value = {0};
    stack__encoding_error not_text;
    if (!load(job, &hosts, &not_text, path))
        return false;
    stack__buffer out = {0};
    stack__buffer_format(&out, "{\n  \"format_version\": %d,\n  \"credentials\": {",
                         FORMAT_VERSION);
    while (stack__json_next(hosts, &key, &value))
        if (!stack__json_is_nocase(key, host))
            write_entry(&out, key, value);
    if (credentials.kind != STACK__JSON_ABSENT) {
        const char *quoted = job_format(job, "\"%s\"", host);
        write_entry(
            &out,
            (stack__json){.kind = STACK__JSON_STRING, .text = quoted, .length = strlen(quoted)},
            credentials);
    }
    stack__buffer_string(&out, "\n  }\n}\n");

    /* What could not be read back would lock the user out of every host. */
    stack__text text = job_take(job, &out);
    if (text.length > SMALL_FILE_LIMIT || !stack__json_parse(&hosts, text.data, text.length, NULL))
        return JOB_FAIL(job, "the credentials would make %s too large or too deeply nested", path);
    return file_write(job, path, text, 0600);
}

bool credentials_set(job_context *job, const char *path, const char *host, stack__json credentials)
{
    bool exists = stack__fs_exists(path);
    if (!exists && credentials.kind == STACK__JSON_ABSENT)
        return true;
    /* A link, as a dotfile manager makes, stays one. */
    if (exists ? !(path = real_path(job, path)) : !folder_make(job, parent_folder(job, path), 0700))
        return false;
    /* The lock has a file of its own, since each change replaces the other. */
    int lock = file_lock(job, job_format(job, "%s.lock", path), 0600, LOCK_SECONDS);
    if (lock < 0)
        return false;
    bool ok = rewrite(job, path, host, credentials);
    stack__fs_close(lock);
    return ok;
}
