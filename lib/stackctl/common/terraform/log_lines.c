#include "stackctl/common/terraform/log_lines.h"

#include <string.h>

enum {
    MAX_PREFIX_LENGTH = 300 /* Only this much of a line is looked at. */
};

static bool holds_any(const char *line, const char *list)
{
    size_t length;
    for (const char *word; (word = stack__words_next(&list, &length));)
        if (stack__text_find(line, strlen(line), word, length))
            return true;
    return false;
}

static bool is_log(const char *line)
{
    /* Under TF_LOG=json, a line differs from a stream's in its module, if it has one. */
    if (stack__text_has_prefix(line, "{\"@"))
        return strstr(line, "\"@timestamp\":") && !strstr(line, ".ui\",");
    return strspn(line, STACK__DIGITS) == 4 &&
           holds_any(line, "[TRACE] [DEBUG] [INFO] [WARN] [ERROR]");
}

static bool has_label(const char *line)
{
    const char *brace = strchr(line, '{');
    if (!brace || stack__text_has_prefix(line + strspn(line, " \t["), "{"))
        return false;
    return (*line == '[' && strstr(line, "] {")) || stack__text_has_prefix(brace, "{\"@level\":") ||
           stack__text_has_prefix(brace, "{\"format_version\":") || strstr(line, " STDOUT ");
}

static const char *cause_of(const char *start, const char *end)
{
    char line[MAX_PREFIX_LENGTH + 1];
    size_t length = 0;
    for (; length < MAX_PREFIX_LENGTH && start + length < end && start[length] != '\n'; length++)
        line[length] = start[length];
    line[length] = '\0';
    if (stack__text_has_prefix(line, "::") || stack__text_has_prefix(line, "##[") ||
        stack__text_has_prefix(line, "[command]"))
        return "comes from a CI wrapper around Terraform, which prints lines such as ::debug::; "
               "turn the wrapper off (terraform_wrapper: false, or tofu_wrapper: false)";
    if (is_log(line))
        return "is part of Terraform's log; unset TF_LOG, set TF_LOG_PATH, or keep standard error "
               "apart (no 2>&1)";
    if (has_label(line))
        return "has a prefix before the JSON, such as the [module] that Terragrunt adds or a CI "
               "log's time; save Terraform's own output, for one module (with Terragrunt, "
               "--tf-forward-stdout)";
    return NULL;
}

bool terraform_check_log_lines(job_context *job, const char *text, const char *end,
                               const char *bad_byte)
{
    const char *line = bad_byte;
    while (line > text && line[-1] != '\n')
        line--;
    const char *cause = cause_of(line, end);
    /* An entry of a log can have many lines, and only the first shows what it is. */
    for (const char *next = text; !cause && next < end;) {
        line = next;
        cause = cause_of(line, end);
        const char *line_end = memchr(line, '\n', (size_t)(end - line));
        next = line_end ? line_end + 1 : end;
    }
    if (cause)
        return JOB_FAIL(job, "line %zu %s", stack__text_line_number(text, line), cause);
    return true;
}
