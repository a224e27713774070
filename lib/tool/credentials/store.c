#include "tool/credentials/store.h"

#include "tool/common/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FORMAT_VERSION = 1,
    LOCK_SECONDS = 60
};

/* Leaves `hosts` absent if there is no file, or an empty one. */
static bool load(stack__job *job, stack__json *hosts, const char *path)
{
    *hosts = (stack__json){0};
    stack__text text;
    stack__json root;
    int64_t version;
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return true;
    if (!stack__file_read(job, &text, path, STACK__SMALL_FILE_LIMIT))
        return false;
    if (strlen(text.data) == text.length && !*stack__job_trim(job, text.data))
        return !stack__job_error(job);
    if (!stack__parse_json_object(job, &root, text, path))
        return false;
    if (!stack__json_integer(stack__json_get(root, "format_version"), &version) ||
        version != FORMAT_VERSION)
        return STACK__FAIL(job,
                           "%s does not have format_version %d; a newer release or another "
                           "program wrote it",
                           path, FORMAT_VERSION);
    *hosts = stack__json_get(root, "credentials");
    return hosts->kind == STACK__JSON_OBJECT ||
           STACK__FAIL(job, "%s has no \"credentials\" object; repair or delete it", path);
}

bool store_get(stack__job *job, stack__json *credentials, const char *path, const char *host)
{
    stack__json hosts, key, value = {0};
    *credentials = (stack__json){0};
    if (!load(job, &hosts, path))
        return false;
    while (stack__json_next(hosts, &key, &value))
        if (stack__json_is_nocase(key, host))
            *credentials = value;
    if (credentials->kind == STACK__JSON_ABSENT)
        return true;

    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & (S_IRWXG | S_IRWXO)))
        stack__job_warn(job, "other users have access to %s; run chmod 600 on it", path);
    return credentials->kind == STACK__JSON_OBJECT ||
           STACK__FAIL(job, "the entry for %s in %s is not an object; store it again", host, path);
}

static void write_entry(stack__buffer *out, bool *first, stack__json key, stack__json value)
{
    stack__buffer_string(out, *first ? "\n    " : ",\n    ");
    stack__json_write(out, key, 0);
    stack__buffer_string(out, ": ");
    stack__json_write(out, value, 0);
    *first = false;
}

static bool rewrite(stack__job *job, const char *path, const char *host, stack__json credentials)
{
    stack__json hosts, key, value = {0};
    if (!load(job, &hosts, path))
        return false;
    stack__buffer out = {0};
    bool first = true;
    stack__buffer_format(&out, "{\n  \"format_version\": %d,\n  \"credentials\": {",
                         FORMAT_VERSION);
    while (stack__json_next(hosts, &key, &value))
        if (!stack__json_is_nocase(key, host))
            write_entry(&out, &first, key, value);
    if (credentials.kind != STACK__JSON_ABSENT) {
        const char *quoted = stack__job_format(job, "\"%s\"", host);
        write_entry(&out, &first, (stack__json){STACK__JSON_STRING, quoted, strlen(quoted)},
                    credentials);
    }
    stack__buffer_string(&out, "\n  }\n}\n");

    /* What could not be read back would lock the user out of every host. */
    stack__text text = stack__job_take(job, &out);
    if (text.length > STACK__SMALL_FILE_LIMIT ||
        !stack__json_parse(&hosts, text.data, text.length, NULL))
        return STACK__FAIL(job, "the credentials would make %s too large or too deeply nested",
                           path);
    return stack__file_write(job, path, text, 0600);
}

bool store_set(stack__job *job, const char *path, const char *host, stack__json credentials)
{
    bool exists = stack__file_exists(path);
    if (!exists && credentials.kind == STACK__JSON_ABSENT)
        return true;
    /* A link, as a dotfile manager makes, stays one. */
    if (exists ? !(path = stack__real_path(job, path))
               : !stack__folder_make(job, stack__parent_folder(job, path), 0700))
        return false;
    /* The lock has a file of its own, since each change replaces the other. */
    int lock = stack__file_lock(job, stack__job_format(job, "%s.lock", path), 0600, LOCK_SECONDS);
    if (lock < 0)
        return false;
    bool ok = rewrite(job, path, host, credentials);
    close(lock);
    return ok;
}
