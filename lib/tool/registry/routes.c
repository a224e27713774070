#include "tool/registry/routes.h"

#include "tool/common/files.h"
#include "tool/common/names.h"
#include "tool/registry/beneath.h"
#include "tool/registry/record.h"
#include "tool/registry/registry.h"
#include "tool/release/release.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#define JSON_TYPE "application/json"

enum {
    OK = 200,
    NO_CONTENT = 204,
    UNAUTHORIZED = 401,
    NOT_FOUND = 404,
    METHOD_NOT_ALLOWED = 405,
    INTERNAL_ERROR = 500
};

typedef struct exchange {
    stack__job *job;
    const stack__site *site;
    const stack__site_request *request;
    const char *const *at; /* The URL's segments. */
    const char *path;      /* The segments, joined. */
    stack__site_reply reply;
} exchange;

/* False means "not found", or an internal error if the job has one. */
typedef bool handler(exchange *call);

static bool reply_json(exchange *call, json_t *document)
{
    call->reply.content_type = JSON_TYPE;
    return stack__json_dump(call->job, &call->reply.body, document);
}

static int open_stored(const exchange *call, const char *path, bool folder)
{
    int fd = stack__open_beneath(call->job, call->site->root, path, folder);
    if (fd < 0 && errno != ENOENT && errno != ENOTDIR && errno != ELOOP && errno != ENAMETOOLONG)
        stack__job_set_errno(call->job, "cannot read %s", path);
    return fd;
}

static bool is_stored(const exchange *call, const char *path)
{
    int fd = open_stored(call, path, false);
    if (fd >= 0)
        close(fd);
    return fd >= 0;
}

static bool read_stored(const exchange *call, stack__text *text, const char *path)
{
    int fd = open_stored(call, path, false);
    if (fd < 0)
        return false;
    stack__buffer buffer = {.limit = STACK__SMALL_FILE_LIMIT};
    int problem = stack__buffer_read_fd(&buffer, fd);
    close(fd);
    if (problem) {
        stack__buffer_free(&buffer);
        return STACK__FAIL(call->job, "cannot read %s: %s", path, strerror(problem));
    }
    *text = stack__job_take(call->job, &buffer);
    return true;
}

static bool read_record(const exchange *call, stack__record *record, const char *folder)
{
    const char *path = stack__job_path(call->job, folder, STACK__REGISTRY_RECORD);
    stack__text text;
    return read_stored(call, &text, path) && stack__record_parse(call->job, record, text, path);
}

static bool list_versions(const exchange *call, stack__strings *versions, const char *folder)
{
    stack__strings names;
    int fd = open_stored(call, folder, true);
    if (fd < 0 || !stack__folder_list_fd(call->job, &names, fd, folder))
        return false;
    *versions = (stack__strings){0};
    for (size_t i = 0; i < names.count; i++)
        if (stack__is_version(names.items[i]) &&
            !stack__strings_add(call->job, versions, names.items[i]))
            return false;
    return versions->count > 0;
}

/* Names are stored in lower case. */
static const char *name_at(const exchange *call, size_t index)
{
    return stack__job_lowercase(call->job, call->at[index]);
}

/* In every route that names a provider, its namespace is the third segment. */
static const char *provider_folder(const exchange *call, const char *version)
{
    return stack__job_format(call->job, STACK__REGISTRY_PROVIDERS "/%s/%s%s%s", name_at(call, 2),
                             name_at(call, 3), version ? "/" : "", version ? version : "");
}

static const char *module_folder(const exchange *call)
{
    return stack__job_format(call->job, STACK__REGISTRY_MODULES "/%s/%s/%s", name_at(call, 2),
                             name_at(call, 3), name_at(call, 4));
}

static const char *query_for(const exchange *call, const char *path)
{
    return stack__access_query(call->job, &call->site->access, path, call->request->now);
}

static const char *link_to(const exchange *call, const char *folder, const char *name)
{
    const char *path = stack__job_path(call->job, folder, name);
    return stack__job_format(call->job, "/%s%s", path, query_for(call, path));
}

static bool provider_versions(exchange *call)
{
    stack__strings versions;
    if (!list_versions(call, &versions, provider_folder(call, NULL)))
        return false;
    json_t *listed = json_array();
    for (size_t i = 0; i < versions.count; i++) {
        stack__record record;
        if (!read_record(call, &record, provider_folder(call, versions.items[i])))
            continue;
        json_t *platforms = json_array();
        for (size_t next = 0; next < record.package_count; next++)
            platforms =
                stack__json_push(platforms, json_pack("{ss,ss}", "os", record.packages[next].os,
                                                      "arch", record.packages[next].arch));
        listed = stack__json_push(
            listed, json_pack("{ss,so,so}", "version", versions.items[i], "protocols",
                              stack__json_strings(&record.protocols), "platforms", platforms));
    }
    return reply_json(call, json_pack("{so}", "versions", listed));
}

static bool provider_download(exchange *call)
{
    stack__job *job = call->job;
    const char *type = name_at(call, 3), *version = call->at[4];
    const char *folder = provider_folder(call, version);
    const char *key_name = stack__release_file(job, type, version, STACK__RELEASE_KEY);
    stack__record record;
    stack__text key;
    if (!read_record(call, &record, folder) ||
        !read_stored(call, &key, stack__job_path(job, folder, key_name)))
        return false;
    const char *sums = stack__release_file(job, type, version, STACK__RELEASE_SUMS);
    const char *signature = stack__release_file(job, type, version, STACK__RELEASE_SIGNATURE);
    for (size_t i = 0; i < record.package_count; i++) {
        const stack__record_package *package = &record.packages[i];
        if (strcmp(package->os, call->at[6]) != 0 || strcmp(package->arch, call->at[7]) != 0)
            continue;
        /* clang-format off */
        return reply_json(call, json_pack("{so,ss,ss,ss,ss,ss,ss,ss,s{s[{ss}]}}",
            "protocols", stack__json_strings(&record.protocols),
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
    stack__strings versions;
    if (!list_versions(call, &versions, module_folder(call)))
        return false;
    json_t *listed = json_array();
    for (size_t i = 0; i < versions.count; i++)
        listed = stack__json_push(listed, json_pack("{ss}", "version", versions.items[i]));
    return reply_json(call, json_pack("{s[{so}]}", "modules", "versions", listed));
}

static bool module_download(exchange *call)
{
    const char *folder = stack__job_path(call->job, module_folder(call), call->at[5]);
    if (!is_stored(call, stack__job_path(call->job, folder, STACK__REGISTRY_MODULE_ARCHIVE)))
        return false;
    call->reply.status = NO_CONTENT;
    call->reply.header = "X-Terraform-Get";
    call->reply.header_value = link_to(call, folder, STACK__REGISTRY_MODULE_ARCHIVE);
    return true;
}

static bool stored_file(exchange *call)
{
    call->reply.file = open_stored(call, call->path, false);
    call->reply.content_type =
        stack__has_suffix(call->path, ".json") ? JSON_TYPE : "application/octet-stream";
    return call->reply.file >= 0;
}

/* A version's listing is made anew, since the stored one has no signed links. */
static bool mirror_file(exchange *call)
{
    stack__job *job = call->job;
    const char *name = call->at[4];
    if (!stack__has_suffix(name, ".json") || strcmp(name, "index.json") == 0)
        return stored_file(call);
    const char *version = stack__job_copy(job, name, strlen(name) - strlen(".json"));
    const char *folder = stack__parent_folder(job, call->path);
    stack__record record;
    stack__strings urls = {0};
    if (!is_stored(call, call->path) || !read_record(call, &record, provider_folder(call, version)))
        return false;
    for (size_t i = 0; i < record.package_count; i++) {
        const char *zip = record.packages[i].file_name;
        const char *query = query_for(call, stack__job_path(job, folder, zip));
        if (!stack__strings_add(job, &urls, stack__job_format(job, "%s%s", zip, query)))
            return false;
    }
    return reply_json(call, stack__record_mirror_listing(job, &record, &urls));
}

static const struct {
    const char *pattern;
    handler *answer;
} routes[] = {
    {"v1/providers/*/*/versions", provider_versions},
    {"v1/providers/*/*/*/download/*/*", provider_download},
    {"v1/modules/*/*/*/versions", module_versions},
    {"v1/modules/*/*/*/*/download", module_download},
    {STACK__REGISTRY_MIRROR "/*/*/*/*", mirror_file},
    {STACK__REGISTRY_PROVIDERS "/*/*/*/*", stored_file},
    {STACK__REGISTRY_MODULES "/*/*/*/*/*", stored_file},
};

static bool dispatch(exchange *call)
{
    for (size_t i = 0; i < sizeof routes / sizeof *routes; i++)
        if (fnmatch(routes[i].pattern, call->path, FNM_PATHNAME) == 0)
            return routes[i].answer(call);
    return false;
}

static stack__site_reply refusal(unsigned status, const char *body, const char *header,
                                 const char *header_value)
{
    return (stack__site_reply){status, JSON_TYPE, {body, strlen(body)}, -1, header, header_value};
}

#define ERROR_BODY(message) "{\"errors\":[\"" message "\"]}\n"

static bool parse_url(exchange *call)
{
    stack__strings segments;
    if (!stack__url_segments(call->job, &segments, call->request->url))
        return false;
    call->at = segments.items;
    call->path = "";
    for (size_t i = 0; i < segments.count; i++)
        call->path = stack__job_path(call->job, call->path, segments.items[i]);
    return true;
}

static bool is_allowed(const exchange *call)
{
    const stack__access *access = &call->site->access;
    const stack__site_request *request = call->request;
    return stack__access_accepts_token(call->job, access, request->authorization) ||
           stack__access_accepts_link(call->job, access, call->path, request->expires,
                                      request->signature, request->now);
}

stack__site_reply stack__site_answer(stack__job *job, const stack__site *site,
                                     const stack__site_request *request)
{
    if (strcmp(request->method, "GET") != 0 && strcmp(request->method, "HEAD") != 0)
        return refusal(METHOD_NOT_ALLOWED, ERROR_BODY("this registry is read-only"), "Allow",
                       "GET, HEAD");
    exchange call = {job, site, request, .reply = {.status = OK, .body = {"", 0}, .file = -1}};
    bool found = false;
    /* Discovery is open, so that Terraform gets far enough to say that it needs a token. */
    if (strcmp(request->url, "/.well-known/terraform.json") == 0) {
        found = reply_json(&call, json_pack("{ss,ss}", "providers.v1", "/v1/providers/",
                                            "modules.v1", "/v1/modules/"));
    } else if (parse_url(&call)) {
        if (!is_allowed(&call))
            return refusal(UNAUTHORIZED,
                           ERROR_BODY("the token is missing or wrong, or the link has expired"),
                           "WWW-Authenticate", "Bearer");
        found = dispatch(&call);
    }
    if (!stack__job_error(job))
        return found ? call.reply : refusal(NOT_FOUND, ERROR_BODY("not found"), NULL, NULL);
    if (call.reply.file >= 0)
        close(call.reply.file);
    return refusal(INTERNAL_ERROR, ERROR_BODY("the registry cannot be read; see its log"), NULL,
                   NULL);
}
