#include "stackctl/common/config.h"

#include "stack/config/redact.h"

#include <string.h>

stack_config *config_parse(job_context *job, stack__text json)
{
    stack_config *config = NULL;
    stack_error *error = NULL;
    if (stack_config_parse(&config, json.data, json.length, &error) != STACK_OK)
        job_fail(job, JOB_FAILED, "%s", stack_error_message(error));
    stack_error_free(error);
    return config;
}

static const char *value_on_line(const char *line, const char *field)
{
    static const char *const variable_starts[] = {"export ", "$env:"};
    bool is_variable = false;
    for (size_t i = 0; i < STACK__COUNT(variable_starts); i++) {
        if (stack__text_has_prefix(line, variable_starts[i])) {
            line += strlen(variable_starts[i]);
            is_variable = true;
        }
    }
    /* A variable's name has a prefix of the user's choice. */
    size_t length = strspn(line, STACK__LETTERS STACK__DIGITS "_"), wanted = strlen(field);
    if (length < wanted || (length > wanted && !is_variable))
        return NULL;
    const char *end = line + length;
    if (!stack__text_equal_nocase(end - wanted, field, wanted))
        return NULL;
    end += strspn(end, " ");
    return *end == '=' ? end + 1 + strspn(end + 1, " ") : NULL;
}

const char *config_find_assignment(const char *text, const char *field)
{
    for (const char *line = text; *line; line += strspn(line, "\r\n")) {
        const char *value = value_on_line(line, field);
        if (value)
            return value;
        line += strcspn(line, "\r\n");
    }
    return NULL;
}

const stack_field *config_child_field(const stack_field *parent, stack__json key)
{
    if (stack_field_kind(parent) != STACK_KIND_OBJECT)
        return stack_field_element(parent);
    const stack_field *member;
    for (size_t i = 0; (member = stack_field_member(parent, i)); i++)
        if (stack__json_is_nocase(key, stack_field_wire_name(member)) ||
            stack__json_is_nocase(key, stack_field_name(member)))
            break;
    return member;
}

/* Takes every input for a secret, since the list of sensitive ones may be what is broken. */
static void add_possible_secrets(stack__redactor *secrets, const stack_field *field,
                                 stack__json value, bool is_secret)
{
    if (field)
        is_secret |= stack_field_is_sensitive(field) ||
                     strcmp(stack_field_name(field), "install_inputs") == 0;
    if (value.kind == STACK__JSON_STRING) {
        stack__text text;
        text.data = stack__json_decode(&secrets->arena, value, &text.length);
        if (text.data)
            stack__redactor_add_from_urls(secrets, text);
        if (text.data && is_secret)
            stack__redactor_add(secrets, text, NULL);
    }
    stack__json key = {0}, child = {0};
    while (stack__json_next(value, value.kind == STACK__JSON_OBJECT ? &key : NULL, &child))
        add_possible_secrets(secrets, field ? config_child_field(field, key) : NULL, child,
                             is_secret);
}

void config_gather_secrets(stack__redactor *secrets, const stack_config *config, stack__text json)
{
    stack__json root;
    if (config) {
        stack__redactor_add_config(secrets, config);
    } else if (stack__json_parse(&root, json.data, json.length, NULL)) {
        add_possible_secrets(secrets, NULL, stack__json_get(root, "phone_home_id"), true);
        add_possible_secrets(secrets, stack_field_root(), stack__json_get(root, "config"), false);
    }
    stack__redactor_sort(secrets);
}

bool config_finish_redacting(job_context *job, stack__redactor *secrets)
{
    stack__failure failure = {0};
    bool ok = stack__redactor_check(secrets, &failure) == STACK_OK ||
              JOB_FAIL(job, "%s", failure.message);
    stack__redactor_free(secrets);
    return ok;
}
