/* The usual settings of the provider block: declaring, checking and finding them. */
#include "plugin/engine/diagnostics.h"
#include "plugin/model/declarations.h"
#include "plugin/rest/exchange.h"

#include <string.h>

#define SECRET (STACK_TF_OPTIONAL | STACK_TF_SENSITIVE)

static const struct usual_setting {
    stack_rest_settings only_with; /* 0 for one that both kinds bring. */
    stack_tf_attribute declared;
} usual[] = {
    {0,
     {.name = "url",
      .type = "string",
      .flags = STACK_TF_REQUIRED,
      .description = "The API's base URL, which may have a path."}},
    {STACK_REST_TOKEN,
     {.name = "token",
      .type = "string",
      .flags = SECRET,
      .description = "The token to send with each request."}},
    {STACK_REST_PASSWORD,
     {.name = "username",
      .type = "string",
      .flags = STACK_TF_OPTIONAL,
      .description = "The user's name, for basic authentication."}},
    {STACK_REST_PASSWORD,
     {.name = "password",
      .type = "string",
      .flags = SECRET,
      .description = "That user's password."}},
    {0,
     {.name = "headers",
      .type = "map(string)",
      .flags = SECRET,
      .description = "More headers to send with each request, such as a gateway's key."}},
    {0,
     {.name = "ca_file",
      .type = "string",
      .flags = STACK_TF_OPTIONAL,
      .description = "A PEM file of certificates to trust in place of the system's."}},
    {0,
     {.name = "client_cert_file",
      .type = "string",
      .flags = STACK_TF_OPTIONAL,
      .description = "A PEM client certificate to present to the API."}},
    {0,
     {.name = "client_key_file",
      .type = "string",
      .flags = STACK_TF_OPTIONAL,
      .description = "The client certificate's PEM key, if it is not in `client_cert_file`."}},
    {0,
     {.name = "proxy_url",
      .type = "string",
      .flags = SECRET,
      .description = "A proxy for every request, which may carry a user name and password. "
                     "Without it, `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` apply."}},
    {0,
     {.name = "timeout",
      .type = "string",
      .flags = STACK_TF_OPTIONAL,
      .description = "How long each attempt at a request may take, such as `90s` or `5m`, up to "
                     "an hour. The default is `60s`, of which connecting may take `10s`."}},
    {0,
     {.name = "max_retries",
      .type = "number",
      .flags = STACK_TF_OPTIONAL,
      .whole = true,
      .min = "0",
      .max = "100",
      .description = "How often to try again after a network error, 408, 429 or 5xx. The "
                     "default is 4, and up to 15 while the API answers 429 or 503."}},
    {0,
     {.name = "allow_http",
      .type = "bool",
      .flags = STACK_TF_OPTIONAL,
      .description = "Send credentials to an `http://` URL that is not on loopback, where "
                     "anyone on the network can read them. The default is `false`."}},
};

static const char *variable_for(stack__model *model, const char *setting)
{
    char *name = stack__arena_format(&model->scope.arena, "%s_%s", model->type_name, setting);
    for (char *at = name; at && *at; at++) {
        *at = stack__ascii_upper(*at);
        if (!strchr(STACK__LETTERS STACK__DIGITS, *at))
            *at = '_';
    }
    return name;
}

static bool declares(const stack_tf_attribute *attributes, const char *name)
{
    for (; attributes && attributes->name; attributes++)
        if (!strcmp(attributes->name, name))
            return true;
    return false;
}

void stack__rest_add_settings(stack__model *model)
{
    stack_rest_settings kind = model->declared.rest->settings;
    const stack_tf_attribute *own = model->declared.attributes;
    size_t count = stack__attributes_count(own);
    /* One that only lacks its name is a mistake to report, and not the end. */
    if (kind == STACK_REST_OWN_SETTINGS || (own && own[count].type))
        return;
    stack_tf_attribute *all =
        stack__arena_array(&model->scope.arena, count + STACK__COUNT(usual) + 1, sizeof *all);
    if (!all)
        return;
    if (own)
        memcpy(all, own, count * sizeof *all);
    for (const struct usual_setting *each = usual; each < usual + STACK__COUNT(usual); each++) {
        if ((each->only_with && each->only_with != kind) || declares(own, each->declared.name))
            continue;
        all[count] = each->declared;
        all[count++].environment = variable_for(model, each->declared.name);
    }
    model->declared.attributes = all;
}

static const stack__attribute *find(const stack__model *model, const char *name)
{
    return stack__attribute_child(&model->provider.root, name, strlen(name));
}

static bool has_type(const stack__attribute *setting, const char *notation)
{
    const stack__type *type = setting->type;
    if (!strcmp(notation, "map(string)"))
        return type->kind == STACK_TF_MAP && type->element->kind == STACK_TF_STRING;
    if (!strcmp(notation, "number"))
        return type->kind == STACK_TF_NUMBER;
    return type->kind == (strcmp(notation, "bool") ? STACK_TF_STRING : STACK_TF_BOOL);
}

static void check_usual_names(stack__model *model, const char *path)
{
    for (size_t i = 0; i < STACK__COUNT(usual); i++) {
        const stack_tf_attribute *wanted = &usual[i].declared;
        const stack__attribute *setting = find(model, wanted->name);
        if (setting && !has_type(setting, wanted->type))
            stack__model_error(model, path,
                               "requests use the setting `%s`, so its type must be %s; to mean "
                               "something else, give it another name",
                               wanted->name, wanted->type);
        if (setting && (wanted->flags & STACK_TF_SENSITIVE) &&
            !stack__attribute_has_flag(setting, STACK_TF_SENSITIVE))
            stack__model_error(model, path, "the setting `%s` must be SENSITIVE", wanted->name);
    }
    if (!find(model, "url"))
        stack__model_error(model, path,
                           "needs a setting named `url`; declare it, or set `rest.settings`");
    if (find(model, "password") && !find(model, "username"))
        stack__model_error(model, path, "the setting `password` needs one named `username`");
    if (find(model, "client_key_file") && !find(model, "client_cert_file"))
        stack__model_error(model, path,
                           "the setting `client_key_file` needs one named `client_cert_file`");
}

void stack__rest_check_settings(stack__model *model)
{
    const stack_rest_api *api = model->declared.rest;
    const char *path = stack__arena_format(&model->scope.arena, "provider %s", model->type_name);
    if (!path)
        return;
    if ((unsigned)api->settings > STACK_REST_PASSWORD)
        stack__model_error(model, path, "`rest.settings` must be one of stack_rest_settings");
    check_usual_names(model, path);
    const char *flaw = api->token_header ? stack__rest_line_flaw(api->token_header) : NULL;
    if (flaw)
        stack__model_error(model, path, "`rest.token_header` is a header %s", flaw);
    if (api->token_header && !find(model, "token"))
        stack__model_error(model, path, "`rest.token_header` needs a setting named `token`");
    for (const char *const *line = api->headers; line && *line; line++) {
        flaw = stack__rest_line_flaw(*line);
        if (flaw)
            stack__model_error(model, path, "`rest.headers` has a header %s", flaw);
    }
    const char *version = model->declared.version;
    if (version && !stack__header_is_value(stack__text_from(version)))
        stack__model_error(model, path,
                           "`version` goes in the User-Agent, so it must be printable ASCII");
}

const stack_tf_value *stack__rest_setting(const stack_tf_value *config, const char *name)
{
    return stack__type_member(config->type, name, strlen(name)) ? stack_tf_get(config, name) : NULL;
}

const char *stack__rest_setting_label(stack_tf_call *call, const char *name)
{
    const stack__attribute *setting = find(call->session->model, name);
    const char *variables = setting ? setting->declared.environment : NULL;
    size_t length;
    const char *first = stack__words_next(&variables, &length);
    const char *label = first ? stack_tf_format(call, "`%s` (or %.*s)", name, (int)length, first)
                              : stack_tf_format(call, "`%s`", name);
    return label ? label : name;
}

void stack__rest_refuse_setting(stack_tf_call *call, const stack_tf_value *config, const char *name,
                                const char *reason)
{
    if (reason)
        stack__diagnose_plainly(call, stack__rest_setting(config, name), "Invalid provider setting",
                                "%s %s", stack__rest_setting_label(call, name), reason);
}

char *stack__rest_setting_text(stack_tf_call *call, const stack_tf_value *config, const char *name)
{
    const stack_tf_value *setting = stack__rest_setting(config, name);
    const char *text = stack_tf_string(setting, NULL);
    if (!text)
        return NULL;
    size_t length = stack_tf_length(setting, NULL);
    if (strlen(text) != length) {
        stack__rest_refuse_setting(call, config, name, "holds a NUL. Remove it.");
        return NULL;
    }
    text = stack__text_trim(text, &length);
    return length ? stack__arena_copy(&call->scope.arena, text, length) : NULL;
}
