/* A stack's config with its secrets, in any form that the control plane or stackctl writes. */
#include "stack/review/configs/configs.h"
#include "stackctl/common/config.h"
#include "stackctl/common/package/secrets/kinds.h"
#include "util/base/json.h"

#include <string.h>

static bool is_real_secret(const stack_value *value)
{
    stack__text text = config_value_text(value);
    return stack_value_is_sensitive(value) && text.length &&
           !strstr(text.data, STACK__FIXTURE_PLACEHOLDER) &&
           !stack__words_have(STACK__FIXTURE_TYPED_PLACEHOLDERS, text.data, text.length);
}

static bool holds_any_secret(const stack_value *value)
{
    for (size_t i = 0; i < stack_value_count(value); i++)
        if (holds_any_secret(stack_value_at(value, i)))
            return true;
    return is_real_secret(value);
}

static bool holds_secret_field(const stack_field *field, const stack_value *value)
{
    const stack_field *element = stack_field_element(field);
    for (size_t i = 0; i < stack_value_count(value); i++)
        if (holds_secret_field(element ? element : stack_field_member(field, i),
                               stack_value_at(value, i)))
            return true;
    return stack_field_is_sensitive(field) && is_real_secret(value);
}

/* Only what the config itself calls secret. */
static bool holds_declared_secret(const stack_value *root)
{
    const stack_value *inputs = stack_value_get(root, "install_inputs");
    const stack_value *names = stack_value_get(root, "sensitive_input_names");
    for (size_t i = 0; i < stack_value_count(names); i++)
        if (is_real_secret(
                stack_value_get(inputs, config_value_text(stack_value_at(names, i)).data)))
            return true;
    return holds_secret_field(stack_field_root(), root);
}

static bool find_gap(void *found, const char *path, const stack_value *value)
{
    (void)path;
    *(bool *)found = !stack_value_is_sensitive(value) && stack_value_is_withheld(value);
    return !*(bool *)found;
}

/* Such as a token in a URL. A config that cannot be searched counts as holding one. */
static bool holds_secret_in_text(const stack_config *config)
{
    if (stack_value_is_withheld(stack_config_root(config)))
        return false;
    stack_config *safe;
    bool found = false;
    if (stack_config_redact(&safe, config, NULL, 0, NULL) != STACK_OK ||
        stack_config_pairs(safe, find_gap, &found, NULL) != STACK_OK)
        found = true;
    stack_config_free(safe);
    return found;
}

/* Whether stackctl took the secrets out. An input that is still there was named with --keep-input,
 * though libstack takes every input of a generation 1 config for sensitive. */
static bool was_redacted(const stack_config *config, stack__text json)
{
    const char *url = config_value_text(stack_config_find(config, "phone_home_url")).data;
    if (*url)
        return stack__text_has_prefix(url, STACK__FIXTURE_ORIGIN "/");
    stack__json root, wrapped;
    if (!stack__json_parse(&root, json.data, json.length, NULL))
        return false;
    stack__json_match(&wrapped, root, (const char *[]){"config"}, 1);
    return wrapped.kind == STACK__JSON_ABSENT;
}

/* For text that libstack refuses, such as a download that was cut off. */
static bool resembles_config(job_context *job, const file_sample *file)
{
    const char *text = file->content.data;
    if (text[strspn(text, " \t\r\n")] != '{' || has_template_name(job, file->name) ||
        has_source_name(file->name))
        return false;
    const char *key = strstr(text, "\"phone_home_url\"");
    if (!key || !strstr(text, "\"runner_api_url\""))
        return false;
    const char *value = key + strlen("\"phone_home_url\"");
    value += strspn(value, " \t\r\n:");
    return stack__text_has_prefix(value, "\"http") &&
           !stack__text_has_prefix(value + 1, STACK__FIXTURE_ORIGIN "/");
}

/* Only JSON can be searched. In the other formats, generation 1's URL is a secret itself, and is
 * missing if the secrets were withheld. */
static bool is_config_in_other_format(const char *text)
{
    const char *url = config_find_assignment(text, "phone_home_url");
    if (!url || !config_find_assignment(text, "runner_api_url"))
        return false;
    bool is_literal = (url[0] == '"' || url[0] == '\'') && url[1] != '$';
    return is_literal && !stack__text_has_prefix(url + 1, STACK__FIXTURE_ORIGIN "/");
}

static bool holds_secret(const stack_config *config, stack__text json)
{
    const stack_value *root = stack_config_root(config);
    if (was_redacted(config, json))
        return holds_declared_secret(root);
    return holds_any_secret(root) || holds_secret_in_text(config);
}

const char *find_config_secret(job_context *job, const file_sample *file)
{
    if (!file->is_text)
        return NULL;
    stack_config *config = NULL;
    stack_status status =
        stack_config_parse(&config, file->content.data, file->content.length, NULL);
    job->arena.failed |= status == STACK_ERROR_NO_MEMORY;
    bool has_secret = config && holds_secret(config, file->content);
    stack_config_free(config);

    if (has_secret)
        return "it is a stack's config with secrets; `stackctl config --format fixture` writes one "
               "without";
    if (status == STACK_OK)
        return NULL;
    if (resembles_config(job, file) || is_config_in_other_format(file->content.data))
        return "it looks like a stack's config, and cannot be read to check it for secrets";
    return NULL;
}
