#include "stack/net/trust.h"

#include "base/buffer.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    SMALL_FILE = 32 * 1024,
    MAX_LOOSE_CERTIFICATES = 8 * 1024 * 1024
};

static const char system_directory[] = "/etc/ssl/certs";
static const char *const system_bundles[] = {
    "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Alpine */
    "/etc/pki/tls/certs/ca-bundle.crt",                  /* Red Hat */
    "/etc/ssl/ca-bundle.pem",                            /* SUSE */
    "/etc/pki/tls/cacert.pem",                           /* OpenELEC */
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Red Hat */
    "/etc/ssl/cert.pem",                                 /* Alpine, BSD */
};

/* -1 unless `path` is a file that can be read. */
static off_t file_size(const char *path)
{
    struct stat about;
    bool usable = stat(path, &about) == 0 && S_ISREG(about.st_mode) && access(path, R_OK) == 0;
    return usable ? about.st_size : -1;
}

static void add(stack__trust *trust, stack__trust_store store)
{
    if (trust->count < STACK__MAX_TRUST_STORES)
        trust->stores[trust->count++] = store;
}

static void add_file(stack__trust *trust, const char *path)
{
    add(trust, (stack__trust_store){.file = path, .keep_parsed = true});
}

static bool has_hashed_names(const char *path)
{
    DIR *directory = opendir(path);
    if (!directory)
        return false;
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(directory));)
        found = strspn(entry->d_name, "0123456789abcdef") == 8 && !strcmp(entry->d_name + 8, ".0");
    closedir(directory);
    return found;
}

/* Go reads every file of a directory, whatever its name. A bundle among them stays a store of its
 * own, so that it is not parsed again for each connection. */
static void add_loose_files(stack__trust *trust, const char *path)
{
    DIR *directory = opendir(path);
    if (!directory)
        return;
    stack__buffer pem = {.limit = MAX_LOOSE_CERTIFICATES};
    for (const struct dirent *entry; (entry = readdir(directory));) {
        const char *file = stack__arena_format(&trust->arena, "%s/%s", path, entry->d_name);
        off_t size = file ? file_size(file) : -1;
        if (size > SMALL_FILE)
            add_file(trust, file);
        else if (size > 0 && stack__buffer_read_file(&pem, file) == 0)
            stack__buffer_byte(&pem, '\n');
    }
    closedir(directory);
    for (size_t i = 0; i < pem.length; i++)
        if (pem.data[i] == '\0')
            pem.data[i] = '\n';
    if (pem.failed && !pem.too_large)
        trust->arena.failed = true;
    else if (pem.length > 0)
        add(trust,
            (stack__trust_store){.pem = stack__arena_copy(&trust->arena, pem.data, pem.length)});
    stack__buffer_free(&pem);
}

static void add_directories(stack__trust *trust, const char *list)
{
    while (*list) {
        size_t length = strcspn(list, ":");
        const char *path = stack__arena_copy(&trust->arena, list, length);
        if (!path)
            return;
        if (has_hashed_names(path))
            add(trust, (stack__trust_store){.directory = path});
        else
            add_loose_files(trust, path);
        list += length + (list[length] == ':');
    }
}

static void add_system_bundle(stack__trust *trust)
{
    for (size_t i = 0; i < sizeof system_bundles / sizeof *system_bundles; i++) {
        if (file_size(system_bundles[i]) > 0) {
            add_file(trust, system_bundles[i]);
            return;
        }
    }
}

bool stack__trust_find(stack__trust *trust, const char *ca_file, const char *cert_file,
                       const char *cert_directories)
{
    if (ca_file)
        add_file(trust, ca_file);
    off_t size = cert_file ? file_size(cert_file) : -1;
    /* libcurl keeps one parsed file, and a few certificates must not displace the system's. */
    if (size > 0)
        add(trust, (stack__trust_store){.file = cert_file, .keep_parsed = size > SMALL_FILE});

    bool hashed = !cert_directories && has_hashed_names(system_directory);
    if (cert_directories)
        add_directories(trust, cert_directories);
    else if (hashed)
        add(trust, (stack__trust_store){.directory = system_directory});
    /* With SSL_CERT_FILE alone, Go still finds the system's bundle in the system's directory. */
    if (!cert_file || (!cert_directories && !hashed))
        add_system_bundle(trust);

    if (trust->count == 0 && cert_file)
        add_file(trust, cert_file);
    else if (trust->count == 0)
        add(trust, (stack__trust_store){.keep_parsed = true});
    return !trust->arena.failed;
}

void stack__trust_free(stack__trust *trust)
{
    stack__arena_free(&trust->arena);
    trust->count = 0;
}
