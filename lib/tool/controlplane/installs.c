#include "tool/controlplane/installs.h"

#include "tool/controlplane/encoding.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static int is_config_name(const struct dirent *entry)
{
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && extension && strcasecmp(extension, ".json") == 0;
}

static const char *read_text(stack__install *install, const char *folder)
{
    const char *path = stack__arena_format(&install->arena, "%s/%s", folder, install->file);
    /* Without O_NONBLOCK, a named pipe would hold the request up for good. */
    int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (fd < 0)
        return strerror(errno);
    struct stat status;
    const char *problem = "it is not a regular file";
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        install->text.limit = (size_t)STACK__MAX_CONFIG_FILE_MIB << 20;
        int number = stack__buffer_reserve(&install->text, (size_t)status.st_size)
                         ? stack__buffer_read_fd(&install->text, fd)
                         : ENOMEM;
        number = number ? number : stack__recode_to_utf8(&install->text);
        problem = number ? stack__read_problem(number) : NULL;
    }
    close(fd);
    return install->text.too_large ? stack__arena_format(&install->arena, "it is over %d MiB",
                                                         STACK__MAX_CONFIG_FILE_MIB)
                                   : problem;
}

/* The last segment of a generation 1 report URL. */
static const char *phone_home_id_in(stack__arena *arena, stack__json url)
{
    static const char marker[] = "/phone-home/";
    char *text = stack__json_decode(arena, url, NULL);
    char *route = text ? strstr(text, "/v1/installs/") : NULL;
    char *id = route ? strstr(route, marker) : NULL;
    if (!id)
        return "";
    id += strlen(marker);
    id[strcspn(id, "/?#")] = '\0';
    MHD_http_unescape(id);
    return id;
}

static const char *parse(stack__install *install)
{
    stack__arena *arena = &install->arena;
    stack__json root;
    stack__json_error error;
    if (!stack__json_parse(&root, stack__buffer_text(&install->text), install->text.length, &error))
        return stack__arena_format(arena, "it is not JSON (line %zu, column %zu: %s)", error.line,
                                   error.column, error.reason);
    install->config = stack__json_get(root, "config");
    if (install->config.kind != STACK__JSON_OBJECT)
        return "it has no \"config\" object";
    install->install_id =
        stack__json_decode(arena, stack__json_get(install->config, "install_id"), NULL);
    if (install->install_id && !*install->install_id)
        return "its config has no \"install_id\" string";
    stack__json stated = stack__json_get(root, "phone_home_id");
    install->phone_home_id =
        stated.kind == STACK__JSON_STRING
            ? stack__json_decode(arena, stated, NULL)
            : phone_home_id_in(arena, stack__json_get(install->config, "phone_home_url"));
    return NULL;
}

/* False when memory runs out. */
static bool load(stack__install *install, const char *folder, const char *name)
{
    *install = (stack__install){.install_id = "", .phone_home_id = ""};
    install->file = stack__arena_copy(&install->arena, name, strlen(name));
    if (install->file && !(install->problem = read_text(install, folder)))
        install->problem = parse(install);
    return !install->arena.failed;
}

int stack__installs_scan(const char *folder, stack__install_visitor *visit, void *context)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_config_name, alphasort);
    if (count < 0)
        return errno;
    int problem = 0;
    for (int i = 0; i < count; i++) {
        stack__install install;
        if (!load(&install, folder, entries[i]->d_name))
            problem = ENOMEM;
        if (problem || !visit(context, &install))
            stack__install_free(&install);
        free(entries[i]);
    }
    free(entries);
    return problem;
}

void stack__install_free(stack__install *install)
{
    stack__buffer_free(&install->text);
    stack__arena_free(&install->arena);
    *install = (stack__install){0};
}
