/* Terraform's states, plans and output, under any name. */
#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "stackctl/common/package/secrets/kinds.h"
#include "stackctl/common/terraform/recognize.h"
#include "util/base/encoding.h"

#include <string.h>

enum {
    HEAD_SIZE = 4096,
    ZIP_NAME_LENGTH_OFFSET = 26,
    ZIP_NAME_OFFSET = 30
};

static bool is_saved_plan(const char *head, size_t length)
{
    static const char first[] = "tfplan";
    return length >= ZIP_NAME_OFFSET + strlen(first) && memcmp(head, "PK\3\4", 4) == 0 &&
           memcmp(head + ZIP_NAME_LENGTH_OFFSET, "\6\0", 2) == 0 &&
           memcmp(head + ZIP_NAME_OFFSET, first, strlen(first)) == 0;
}

/* Leaves the ASCII, whether the text is UTF-8 or UTF-16, without the white space. */
static void squeeze(char *head, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (head[i] > ' ' && head[i] <= '~')
            head[kept++] = head[i];
    head[kept] = '\0';
}

/* How Terraform starts them, which also shows in one that is cut off or huge. */
static bool starts_as_terraforms(const char *json)
{
    if (stack__text_has_prefix(json, "{\"@level\":"))
        return strstr(json, "\"@module\":\"terraform.ui\"") ||
               strstr(json, "\"@module\":\"tofu.ui\"");
    return strstr(json, "\"terraform_version\":") &&
           (stack__text_has_prefix(json, "{\"format_version\":") ||
            (stack__text_has_prefix(json, "{\"version\":") && strstr(json, "\"lineage\":")));
}

/* What is left of them after jq, and the kinds with no fixed start. It looks only one level down,
 * because further in, the outputs of a .tf.json file look like those of a state. */
static bool is_terraforms(stack__json root)
{
    bool found =
        terraform_is_own_object(root) || (stack__json_get(root, "encrypted_data").kind &&
                                          stack__json_get(root, "encryption_version").kind);
    for (stack__json member = {0}; !found && stack__json_next(root, NULL, &member);)
        found = terraform_is_own_object(member);
    return found;
}

static bool parses_as_terraforms(job_context *job, const char *path)
{
    stack__buffer text = {.limit = LARGE_FILE_LIMIT}, index = {0};
    stack__encoding_error error;
    stack__json root;
    int problem = stack__fs_read(&text, path);
    if (!problem)
        stack__text_decode(&text, &error); /* Text in a code page parses as it is. */
    const char *start = problem ? NULL : strchr(stack__buffer_text(&text), '{');
    const stack__json_options options = {STACK__JSON_DEEPEST, true, &index};
    bool found = start &&
                 stack__json_parse_with(&root, start, text.length - (size_t)(start - text.data),
                                        &options, NULL) &&
                 is_terraforms(root);
    job_check(job, text.too_large ? 0 : problem, "cannot read %s", path);
    job->arena.failed |= text.failed && !text.too_large;
    stack__buffer_free(&index);
    stack__buffer_free(&text);
    return found;
}

bool is_terraform_output(job_context *job, const char *path)
{
    stack__fs_info info;
    if (stack__fs_describe(&info, path) != 0 || info.kind != STACK__FS_REGULAR)
        return false;
    char head[HEAD_SIZE + 1] = "";
    size_t length = HEAD_SIZE;
    int problem = file_read_head(path, head, &length);
    if (!job_check(job, problem, "cannot read %s", path) || is_saved_plan(head, length))
        return true;
    squeeze(head, length);
    /* GitHub's wrapper for Terraform puts a line before the output. */
    const char *json =
        *head == '{' || stack__text_has_prefix(head, "[command]") ? strchr(head, '{') : 0;
    return json && (starts_as_terraforms(json) || parses_as_terraforms(job, path));
}
