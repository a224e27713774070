#include "stackctl/registry/serve/server.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "stackctl/common/names.h"
#include "stackctl/common/package/release_files.h"
#include "stackctl/registry/record.h"
#include "stackctl/registry/registry.h"
#include "util/os/clock.h"
#include "util/os/socket.h"

#include <errno.h>
#include <string.h>

enum {
    OK = 200,
    NO_CONTENT = 204,
    UNAUTHORIZED = 401,
    NOT_FOUND = 404,
    METHOD_NOT_ALLOWED = 405,
    INTERNAL_ERROR = 500,
    MAX_URL = 2048
};

typedef struct exchange {
    job_context *job;
    const registry_server *server;
    http_exchange *http;
    const char *path; /* The decoded segments, joined. */
    int64_t now;
} exchange;

/* False means "not found", or an internal error if the job has one. */
typedef bool handler(exchange *call);

static bool reply_json(exchange *call, json_t *document)
{
    exchange_answer(call->http, OK, document_dump(call->job, document, 2).data);
    return true;
}

/* Follows no link and no segment that starts with a dot, so it never leaves the folder. */
static int open_stored(const exchange *call, const char *path, bool folder)
{
    string_list segments;
    int root = call->server->root, fd = root;
    int problem = strings_split(call->job, &segments, path, '/') ? 0 : ENOMEM;
    for (size_t i = 0; !problem && i < segments.count; i++) {
        int parent = fd;
        problem = segments.items[i][0] == '.'
                      ? ENOENT
                      : stack__dir_open_child(&fd, parent, segments.items[i],
                                              folder || i + 1 < segments.count);
        if (parent != root)
            stack__fs_close(parent);
    }
    job_check(call->job, problem == ENOENT ? 0 : problem, "cannot read %s", path);
    return problem ? -1 : fd;
}

static bool is_stored(const exchange *call, const char *path)
{
    int fd = open_stored(call, path, false);
    stack__fs_close(fd);
    return fd >= 0;
}

/* A version is published whole, so one that lacks a file is damaged or still being copied. */
static int open_part(const exchange *call, const char *folder, const char *name)
{
    int fd = open_stored(call, job_path(call->job, folder, name), false);
    int version = fd < 0 ? open_stored(call, folder, true) : -1;
    if (version >= 0)
        job_fail(call->job, JOB_FAILED, "%s lacks %s; restore it from a backup", folder, name);
    stack__fs_close(version);
    return fd;
}

static bool read_part(const exchange *call, stack__text *text, const char *folder, const char *name)
{
    int fd = open_part(call, folder, name);
    if (fd < 0)
        return false;
    const char *path = job_path(call->job, folder, name);
    stack__buffer buffer = {.limit = SMALL_FILE_LIMIT};
    int problem = stack__fs_read_fd(&buffer, fd);
    stack__fs_close(fd);
    if (!input_take_text(call->job, text, &buffer, problem, path))
        return false;
    if (!text->length)
        return JOB_FAIL(call->job, "%s is empty; restore it from a backup", path);
    return true;
}

static bool read_record(const exchange *call, version_record *record, const char *folder)
{
    const char *path = job_path(call->job, folder, REGISTRY_RECORD);
    stack__text text;
    if (!read_part(call, &text, folder, REGISTRY_RECORD))
        return false;
    return record_take(call->job, record, document_parse(call->job, text, path), path);
}

static bool list_versions(const exchange *call, string_list *versions, const char *folder)
{
    string_list names;
    int fd = open_stored(call, folder, true);
    bool listed = fd >= 0 && folder_list_fd(call->job, &names, fd, folder);
    stack__fs_close(fd);
    if (!listed)
        return false;
    *versions = (string_list){0};
    for (size_t i = 0; i < names.count; i++)
        if (is_semantic_version(names.items[i]) &&
            !strings_add(call->job, versions, names.items[i]))
            return false;
    return versions->count > 0;
}

static const char *argument(const exchange *call, const char *placeholder)
{
    return exchange_argument(call->http, placeholder);
}

/* Names are stored in lower case. */
static const char *name_in(const exchange *call, const char *placeholder)
{
    return job_lowercase(call->job, argument(call, placeholder));
}

static const char *provider_folder(const exchange *call, const char *version)
{
    return job_format(call->job, REGISTRY_PROVIDERS "/%s/%s%s%s", name_in(call, "{namespace}"),
                      name_in(call, "{name}"), version ? "/" : "", version ? version : "");
}

static const char *module_folder(const exchange *call)
{
    return job_format(call->job, REGISTRY_MODULES "/%s/%s/%s", name_in(call, "{namespace}"),
                      name_in(call, "{name}"), name_in(call, "{system}"));
}

static const char *query_for(const exchange *call, const char *path)
{
    return access_query(call->job, &call->server->access, path, call->now);
}

static const char *link_to(const exchange *call, const char *folder, const char *name)
{
    const char *path = job_path(call->job, folder, name);
    return job_format(call->job, "/%s%s", path, query_for(call, path));
}

static bool provider_versions(exchange *call)
{
    string_list versions;
    if (!list_versions(call, &versions, provider_folder(call, NULL)))
        return false;
    json_t *listed = json_array();
    for (size_t i = 0; i < versions.count; i++) {
        version_record record;
        if (!read_record(call, &record, provider_folder(call, versions.items[i])))
            continue;
        json_t *platforms = json_array();
        for (size_t next = 0; next < record.package_count; next++)
            platforms =
                document_push(platforms, json_pack("{ss,ss}", "os", record.packages[next].os,
                                                   "arch", record.packages[next].arch));
        listed = document_push(listed,
                               json_pack("{ss,so,so}", "version", versions.items[i], "protocols",
                                         document_list(&record.protocols), "platforms", platforms));
    }
    return reply_json(call, json_pack("{so}", "versions", listed));
}

static bool provider_download(exchange *call)
{
    job_context *job = call->job;
    const char *type = name_in(call, "{name}"), *version = argument(call, "{version}");
    const char *folder = provider_folder(call, version);
    const char *key_name = release_file(job, type, version, RELEASE_KEY);
    version_record record;
    stack__text key;
    if (!read_record(call, &record, folder) || !read_part(call, &key, folder, key_name))
        return false;
    const char *sums = release_file(job, type, version, RELEASE_SUMS);
    const char *signature = release_file(job, type, version, RELEASE_SIGNATURE);
    for (size_t i = 0; i < record.package_count; i++) {
        const record_package *package = &record.packages[i];
        if (strcmp(package->os, argument(call, "{os}")) != 0 ||
            strcmp(package->arch, argument(call, "{arch}")) != 0)
            continue;
        /* clang-format off */
        return reply_json(call, json_pack("{so,ss,ss,ss,ss,ss,ss,ss,s{s[{ss}]}}",
            "protocols", document_list(&record.protocols),
            "os", package->os,
            "arch", package->arch,
            "filename", package->file_name,
            "shasum", package->sha256,
            "download_url", link_to(call, folder, package->file_name),
            "shasums_url", link_to(call, folder, sums),
            "shasums_signature_url", link_to(call, folder, signature),
            "signing_keys", "gpg_public_keys", "ascii_armor", key.data));
        /* clang-format on */
    }
    return false;
}

static bool module_versions(exchange *call)
{
    string_list versions;
    if (!list_versions(call, &versions, module_folder(call)))
        return false;
    json_t *listed = json_array();
    for (size_t i = 0; i < versions.count; i++)
        listed = document_push(listed, json_pack("{ss}", "version", versions.items[i]));
    return reply_json(call, json_pack("{s[{so}]}", "modules", "versions", listed));
}

static bool module_download(exchange *call)
{
    const char *folder = job_path(call->job, module_folder(call), argument(call, "{version}"));
    int archive = open_part(call, folder, REGISTRY_MODULE_ARCHIVE);
    stack__fs_close(archive);
    if (archive < 0)
        return false;
    call->http->status = NO_CONTENT;
    call->http->header = "X-Terraform-Get";
    call->http->header_value = link_to(call, folder, REGISTRY_MODULE_ARCHIVE);
    return true;
}

static bool stored_file(exchange *call)
{
    call->http->status = OK;
    call->http->file = open_stored(call, call->path, false);
    call->http->content_type = stack__text_has_suffix(call->path, ".json")
                                   ? "application/json"
                                   : "application/octet-stream";
    return call->http->file >= 0;
}

/* Where the mirror has a version from. */
static const char *mirror_source(const exchange *call, const char *version)
{
    job_context *job = call->job;
    const char *provider = job_path(job, name_in(call, "{namespace}"), name_in(call, "{name}"));
    const char *imported = registry_imported(job, name_in(call, "{host}"), provider, version);
    return is_stored(call, job_path(job, imported, REGISTRY_RECORD))
               ? imported
               : provider_folder(call, version);
}

/* A version's listing is made anew, since the stored one has no signed links. */
static bool mirror_file(exchange *call)
{
    job_context *job = call->job;
    const char *name = argument(call, "{file}");
    if (!stack__text_has_suffix(name, ".json") || strcmp(name, "index.json") == 0)
        return stored_file(call);
    const char *version = job_copy(job, name, strlen(name) - strlen(".json"));
    const char *folder = parent_folder(job, call->path);
    version_record record;
    string_list urls = {0};
    if (!is_stored(call, call->path) || !read_record(call, &record, mirror_source(call, version)))
        return false;
    for (size_t i = 0; i < record.package_count; i++) {
        const char *zip = record.packages[i].file_name;
        const char *query = query_for(call, job_path(job, folder, zip));
        if (!strings_add(job, &urls, job_format(job, "%s%s", zip, query)))
            return false;
    }
    return reply_json(call, record_mirror_listing(job, &record, &urls));
}

static const struct {
    const char *pattern;
    handler *answer;
} routes[] = {
    {"/v1/providers/{namespace}/{name}/versions", provider_versions},
    {"/v1/providers/{namespace}/{name}/{version}/download/{os}/{arch}", provider_download},
    {"/v1/modules/{namespace}/{name}/{system}/versions", module_versions},
    {"/v1/modules/{namespace}/{name}/{system}/{version}/download", module_download},
    {"/" REGISTRY_MIRROR "/{host}/{namespace}/{name}/{file}", mirror_file},
    {"/" REGISTRY_PROVIDERS "/{namespace}/{name}/{version}/{file}", stored_file},
    {"/" REGISTRY_MODULES "/{namespace}/{name}/{system}/{version}/{file}", stored_file},
};

/* In a folder that has been removed or emptied, nothing is known to be absent. Returns false. */
static bool report_absence(const exchange *call)
{
    if (!is_stored(call, REGISTRY_MARKER))
        job_fail(call->job, JOB_FAILED,
                 "the folder has lost its " REGISTRY_MARKER
                 "; if it was replaced, start the server again");
    return false;
}

static bool dispatch(exchange *call)
{
    for (size_t i = 0; i < STACK__COUNT(routes); i++)
        if (exchange_matches(call->http, routes[i].pattern))
            return routes[i].answer(call) || report_absence(call);
    return false;
}

static bool refuse(exchange *call, unsigned status, const char *reason)
{
    reply_json(call, json_pack("{s[s]}", "errors", reason));
    call->http->status = status;
    return true;
}

/* False for a path that no registry has, such as one with a hidden segment or an encoded slash. */
static bool join_path(exchange *call)
{
    const string_list *segments = &call->http->segments;
    if (strlen(call->http->path) > MAX_URL)
        return false;
    for (size_t i = 0; i < segments->count; i++) {
        const char *segment = segments->items[i];
        if (*segment == '.' || !stack__text_has_only(segment, STACK__LETTERS STACK__DIGITS "._-"))
            return false;
        call->path = job_path(call->job, call->path, segment);
    }
    return segments->count > 0;
}

static bool is_allowed(const exchange *call)
{
    const registry_access *access = &call->server->access;
    return access_accepts_token(access, call->http->bearer) ||
           access_accepts_link(call->job, access, call->path, exchange_query(call->http, "expires"),
                               exchange_query(call->http, "signature"), call->now);
}

static bool answer(exchange *call)
{
    http_exchange *http = call->http;
    if (strcmp(http->method, "GET") != 0 && strcmp(http->method, "HEAD") != 0) {
        http->header = "Allow";
        http->header_value = "GET, HEAD";
        return refuse(call, METHOD_NOT_ALLOWED, "this registry is read-only");
    }
    /* Discovery is open, so that Terraform gets far enough to say that it needs a token. */
    if (exchange_matches(http, "/.well-known/terraform.json"))
        return reply_json(call, json_pack("{ss,ss}", "providers.v1", "/v1/providers/", "modules.v1",
                                          "/v1/modules/"));
    if (!join_path(call))
        return false;
    return is_allowed(call) ? dispatch(call)
                            : refuse(call, UNAUTHORIZED,
                                     "the token is missing or wrong, or the link has expired");
}

static void handle(http_exchange *http, void *server)
{
    exchange call = {&http->job, server, http, "", stack__clock_calendar_us() / 1000000};
    if (!answer(&call))
        refuse(&call, NOT_FOUND, "not found");
    const char *error = job_error(call.job);
    if (error) {
        stack__fs_close(http->file);
        http->file = -1;
        refuse(&call, INTERNAL_ERROR, "the registry cannot be read; see its log");
    }
    /* The query is left out, since it may hold a link's signature. */
    job_note(call.job, "%.16s %.300s %u%s%s", http->method, http->path, http->status,
             error ? ": " : "", error ? error : "");
}

/* Judged before the socket exists, so any other name counts as off loopback. */
static bool is_loopback(const char *host)
{
    unsigned char address[16];
    if (stack__address_parse(address, host, strlen(host)))
        return stack__address_is_loopback(address);
    return stack__text_equal_nocase(host, "localhost", sizeof "localhost");
}

static bool set_up_access(job_context *job, registry_server *server)
{
    if (server->token_file && server->is_public)
        return JOB_MISUSE(job, "give either --token-file or --public");
    if (server->token_file)
        return access_require_token(job, &server->access, server->token_file);
    if (server->is_public || is_loopback(server->httpd.host))
        return true;
    return JOB_MISUSE(job,
                      "%s is not a loopback address, so other machines could read the whole "
                      "registry; give --token-file FILE, or --public to let everyone read",
                      server->httpd.host);
}

bool registry_server_start(job_context *job, registry_server *server)
{
    server->root = -1;
    server->httpd.handle = handle;
    server->httpd.context = server;
    if (!httpd_prepare(job, &server->httpd) || !set_up_access(job, server))
        return false;
    if (!registry_check(job, server->folder))
        return false;
    int problem = stack__dir_open(&server->root, server->folder);
    if (!job_check(job, problem, "cannot read %s", server->folder))
        return false;
    return httpd_start(job, &server->httpd);
}

void registry_server_stop(registry_server *server)
{
    httpd_stop(&server->httpd);
    stack__fs_close(server->root);
}
