#include "tool/registry/beneath.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_URL = 2048
};

static bool is_visible_name(const char *segment)
{
    return segment[0] && segment[0] != '.';
}

static const char *decode_segment(stack__job *job, const char *raw)
{
    char *segment = stack__arena_text(&job->arena, strlen(raw));
    for (char *out = segment; out && *raw; out++) {
        unsigned char byte = (unsigned char)*raw++;
        if (byte == '%' && isxdigit((unsigned char)raw[0]) && isxdigit((unsigned char)raw[1])) {
            byte = (unsigned char)strtol((const char[]){raw[0], raw[1], '\0'}, NULL, 16);
            raw += 2;
        }
        if (!byte || !(isalnum(byte) || strchr("._-", byte)))
            return NULL;
        *out = (char)byte;
    }
    return segment;
}

bool stack__url_segments(stack__job *job, stack__strings *segments, const char *url)
{
    if (url[0] != '/' || strlen(url) > MAX_URL ||
        !stack__strings_split(job, segments, url + 1, '/'))
        return false;
    for (size_t i = 0; i < segments->count; i++) {
        segments->items[i] = decode_segment(job, segments->items[i]);
        if (!segments->items[i] || !is_visible_name(segments->items[i]))
            return false;
    }
    return true;
}

static int open_child(int parent, const char *name, bool folder)
{
    if (!is_visible_name(name)) {
        errno = ENOENT;
        return -1;
    }
    int fd = openat(parent, name,
                    O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | (folder ? O_DIRECTORY : 0));
    struct stat status;
    if (fd < 0 || folder)
        return fd;
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) && fcntl(fd, F_SETFL, 0) == 0)
        return fd;
    close(fd);
    errno = ENOENT;
    return -1;
}

int stack__open_beneath(stack__job *job, int root, const char *path, bool folder)
{
    stack__strings segments;
    if (!stack__strings_split(job, &segments, path, '/')) {
        errno = ENOMEM;
        return -1;
    }
    int fd = root;
    for (size_t i = 0; fd >= 0 && i < segments.count; i++) {
        int parent = fd;
        fd = open_child(parent, segments.items[i], folder || i + 1 < segments.count);
        int problem = errno;
        if (parent != root)
            close(parent);
        errno = problem;
    }
    return fd;
}
