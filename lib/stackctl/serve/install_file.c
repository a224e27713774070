#include "stackctl/serve/install_file.h"

#include "stackctl/common/httpd/exchange.h"
#include "stackctl/common/input.h"
#include "util/os/file.h"

#include <errno.h>
#include <microhttpd.h>
#include <stack/stack.h>
#include <string.h>

enum {
    MAX_FILE_SIZE = 64 * 1024 * 1024
};

/* The last segment of a generation 1 report URL. */
static const char *phone_home_id_in(job_context *job, stack__json url)
{
    static const char marker[] = "/phone-home/";
    char *text = stack__json_decode(&job->arena, url, NULL);
    char *route = text ? strstr(text, "/v1/installs/") : NULL;
    char *id = route ? strstr(route, marker) : NULL;
    if (!id)
        return NULL;
    id += strlen(marker);
    id[strcspn(id, "/?#")] = '\0';
    MHD_http_unescape(id);
    return id;
}

static const char *string_in(job_context *job, stack__json object, const char *name)
{
    stack__json value = stack__json_get(object, name);
    return value.kind == STACK__JSON_STRING ? job_decode(job, value) : NULL;
}

/* Clients would take each withheld value for an empty one. Only a printed config has this key. */
static bool lacks_its_secrets(const install_file *file)
{
    if (stack__json_get(file->config, "sensitive_input_names").kind != STACK__JSON_ARRAY)
        return false;
    stack_config *config;
    if (stack_config_parse(&config, file->text.data, file->text.length, NULL) != STACK_OK)
        return false;
    bool is_withheld = stack_value_is_withheld(stack_config_root(config));
    stack_config_free(config);
    return is_withheld;
}

bool install_load(job_context *job, install_file *file, const char *folder, const char *name)
{
    *file = (install_file){.name = name, .text = {"", 0}};
    stack__buffer bytes = {.limit = MAX_FILE_SIZE};
    int fd, problem = stack__fs_open(&fd, job_path(job, folder, name));
    if (problem == EINVAL)
        return JOB_FAIL(job, "it is not a regular file");
    if (!problem)
        problem = stack__fs_read_fd(&bytes, fd);
    stack__fs_close(fd);
    stack__json root;
    bool is_text = input_take_text(job, &file->text, &bytes, problem, "it");
    if (!is_text || !input_parse_object(job, &root, file->text, "it")) {
        file->is_unreadable =
            !is_text || !stack__json_parse(&root, file->text.data, file->text.length, NULL);
        return false;
    }
    file->config = stack__json_get(root, "config");
    if (file->config.kind != STACK__JSON_OBJECT)
        return JOB_FAIL(job, "it has no \"config\" object");
    if (lacks_its_secrets(file))
        return JOB_FAIL(job, "its secrets were withheld; convert it with `stackctl config "
                             "--from-file FILE --format fixture`");
    install_ids ids = {string_in(job, file->config, "install_id"),
                       string_in(job, root, "phone_home_id"),
                       string_in(job, file->config, "org_id")};
    if (!ids.install_id || !*ids.install_id)
        return JOB_FAIL(job, "its config has no \"install_id\" string");
    file->aws_account_id = string_in(job, root, "account_id");
    if (!file->aws_account_id && stack__json_get(root, "account_id").kind != STACK__JSON_ABSENT)
        return JOB_FAIL(job, "its \"account_id\" is not a string; put it in quotes");
    if (!ids.phone_home_id)
        ids.phone_home_id = phone_home_id_in(job, stack__json_get(file->config, "phone_home_url"));
    file->ids = ids;
    return !job->arena.failed;
}

bool install_matches(install_ids held, install_ids wanted)
{
    if (!held.install_id || (wanted.install_id && strcmp(held.install_id, wanted.install_id) != 0))
        return false;
    if (wanted.phone_home_id)
        return held.phone_home_id && secrets_equal(held.phone_home_id, wanted.phone_home_id);
    return !wanted.org_id || !held.org_id || strcmp(held.org_id, wanted.org_id) == 0;
}
