/* libcurl keeps a parsed file between connections only if that is the whole store. Otherwise it
 * parses `pem` for each one, so that is cut down to what the hashed folders lack: on most systems
 * they hold all of the system's bundle. */
#include "util/net/trust.h"

#include "util/base/text.h"
#include "util/os/descriptors.h"
#include "util/os/environment.h"
#include "util/os/file.h"
#include "util/os/folder.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_PEM_BYTES = 16 * 1024 * 1024
};

typedef struct gathering {
    stack__trust *trust;
    stack__buffer hashed, loose; /* The text of the files in hashed folders, and of all others. */
    size_t file_count;           /* Of those that were named one by one. */
} gathering;

/* As in Go, what cannot be read is passed over; but not for a reason that may soon be gone, since
 * the result is kept. */
static bool is_shortage(int problem)
{
    return problem == ENOMEM || stack__descriptors_exhausted(problem);
}

static bool append_file(stack__buffer *text, const char *path)
{
    int fd;
    stack__buffer file = {.limit = text->length < MAX_PEM_BYTES ? MAX_PEM_BYTES - text->length : 0};
    int problem = file.limit > 0 ? stack__fs_open(&fd, path) : EFBIG;
    if (!problem) {
        problem = stack__fs_read_fd(&file, fd);
        stack__fs_close(fd);
    }
    text->failed |= is_shortage(problem);
    bool usable = !problem && file.length > 0 && stack__buffer_append(text, file.data, file.length);
    stack__buffer_free(&file);
    return usable;
}

static bool add_file(gathering *all, const char *path)
{
    bool added = path && append_file(&all->loose, path);
    all->file_count += added;
    if (added)
        all->trust->file = path;
    return added;
}

static bool is_hashed_name(const char *name)
{
    return strspn(name, STACK__DIGITS "abcdef") == 8 && !strcmp(name + 8, ".0");
}

/* Returns whether the folder has hashed names. Go reads every file, whatever its name. */
static bool add_folder(gathering *all, const char *folder, size_t length, bool takes_loose)
{
    stack__buffer path = {0}, names = {0};
    int fd = -1;
    bool hashed = false;
    int problem =
        stack__buffer_append(&path, folder, length) ? stack__dir_open(&fd, path.data) : ENOMEM;
    if (!problem)
        problem = stack__dir_list(&names, fd);
    stack__fs_close(fd);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1)
        hashed |= is_hashed_name(names.data + at);
    for (size_t at = 0; at < names.length; at += strlen(names.data + at) + 1) {
        stack__buffer_truncate(&path, length);
        if ((hashed ? is_hashed_name(names.data + at) : takes_loose) &&
            stack__buffer_format(&path, "/%s", names.data + at))
            append_file(hashed ? &all->hashed : &all->loose, path.data);
    }
    stack__buffer *folders = &all->trust->folders;
    if (hashed)
        stack__buffer_format(folders, "%s%.*s", folders->length ? stack__env_list_separator : "",
                             (int)length, folder);
    all->loose.failed |= path.failed || names.failed || is_shortage(problem);
    stack__buffer_free(&path);
    stack__buffer_free(&names);
    return hashed;
}

static const char *find(const char *from, const char *end, const char *wanted)
{
    return stack__text_find(from, (size_t)(end - from), wanted, strlen(wanted));
}

/* One damaged block would spoil all the others, as would a key. */
static bool is_whole_certificate(const char *first, const char *last, const char *past)
{
    const char *body = first + strcspn(first, "\n");
    size_t digits = 0;
    for (; body < last && *body && strchr(STACK__LETTERS STACK__DIGITS "+/= \t\r\n", *body); body++)
        digits += *body > ' ';
    return body == last && last[-1] == '\n' && digits > 0 && digits % 4 == 0 &&
           find(last, past, "CERTIFICATE");
}

static void keep_new_certificates(gathering *all)
{
    const char *at = stack__buffer_text(&all->loose), *end = at + all->loose.length, *last;
    for (; (last = find(at, end, "-----END ")); at = last + 1) {
        const char *first = NULL, *past = find(last + 1, end, "-----");
        for (const char *next = at; (next = find(next, last, "-----BEGIN ")); next++)
            first = next;
        if (!first || !past || !is_whole_certificate(first, last, past))
            continue;
        size_t length = (size_t)(past - first) + strlen("-----");
        if (stack__text_find(all->hashed.data, all->hashed.length, first, length))
            continue;
        stack__buffer_append(&all->hashed, first, length);
        stack__buffer_format(&all->trust->pem, "%.*s\n", (int)length, first);
    }
}

bool stack__trust_find(stack__trust *trust, const stack__buffer *ca_pem, const char *ca_file,
                       const char *cert_file, const char *cert_folders)
{
    gathering all = {.trust = trust};
    if (!cert_file || !cert_folders)
        stack__certificate_store_read(&trust->store);
    /* The system's files would bring back a root that its store distrusts. */
    bool has_store = trust->store.exists;
    const char *system = has_store ? NULL : stack__system_certificate_folder;
    bool hashed = !cert_folders && system && add_folder(&all, system, strlen(system), false);
    for (const char *list = cert_folders; list && *list; list += *list != '\0') {
        size_t length = strcspn(list, stack__env_list_separator);
        add_folder(&all, list, length, true);
        list += length;
    }
    if (ca_pem->length > 0)
        stack__buffer_append(&all.loose, ca_pem->data, ca_pem->length);
    bool has_more_than_files = trust->folders.length > 0 || all.loose.length > 0;
    add_file(&all, ca_file);
    add_file(&all, cert_file);
    /* With SSL_CERT_FILE alone, Go still finds the system's bundle in the system's folder. */
    if (!has_store && (!cert_file || (!cert_folders && !hashed)))
        for (const char *const *file = stack__system_certificate_files; *file; file++)
            if (add_file(&all, *file))
                break;

    if (has_more_than_files || all.file_count > 1) {
        trust->file = NULL;
        keep_new_certificates(&all);
    }
    /* If nothing is left, a file that was asked for fails, and no default takes its place. */
    if (!trust->file && !trust->folders.length && !trust->pem.length && !has_store)
        trust->file = cert_file;
    trust->found = !all.hashed.failed && !all.loose.failed && !trust->folders.failed &&
                   !trust->pem.failed && !trust->store.pem.failed;
    stack__buffer_free(&all.hashed);
    stack__buffer_free(&all.loose);
    return trust->found;
}

void stack__trust_free(stack__trust *trust)
{
    stack__buffer_free(&trust->folders);
    stack__buffer_free(&trust->pem);
    stack__buffer_free(&trust->store.pem);
    *trust = (stack__trust){0};
}
