/* The stackctl command that sends a lost Delete report. It leaves out the payload and the inputs,
 * which may hold secrets, and of which the control plane records nothing for a Delete. */
#include "provider.h"

#include <string.h>

#define WHITE_SPACE " \t\n\v\f\r"
#define NEEDS_NO_QUOTES "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"

typedef struct command {
    stack_tf_call *call;
    const char *line, *notes;
} command;

static bool has_text(const stack_tf_value *config, const char *name)
{
    return !stack_setting_is_blank(stack_tf_string(config, name));
}

/* What stack_tf_format gave, which is NULL once the call has failed. */
static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static void add_note(command *self, const char *note)
{
    self->notes = or_empty(stack_tf_format(self->call, "%s %s", self->notes, or_empty(note)));
}

static bool has_control(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 0x7F || (at[0] == 0xC2 && at[1] < 0xA0))
            return true;
    return false;
}

static const char *quoted(stack_tf_call *call, const char *text)
{
    static const char quote[] = "'\\''";
    if (text[strspn(text, NEEDS_NO_QUOTES)] == '\0')
        return text;
    char *word = stack_tf_alloc(call, strlen(text) * strlen(quote) + 1), *end = word;
    if (!word)
        return "";
    for (; *text; text++) {
        size_t length = *text == '\'' ? strlen(quote) : 1;
        memcpy(end, *text == '\'' ? quote : text, length);
        end += length;
    }
    return or_empty(stack_tf_format(call, "'%.*s'", (int)(end - word), word));
}

/* `name` is the argument's; its option has dashes for the underscores. */
static void add_option(command *self, const char *name, const char *value)
{
    char option[32] = {0};
    for (size_t i = 0; name[i] && i + 1 < sizeof option; i++)
        option[i] = (char)(name[i] == '_' ? '-' : name[i]);
    const char *word = quoted(self->call, or_empty(value));
    /* A warning cannot show these as they are, and the command must stay on one line. */
    if (has_control(word)) {
        word = or_empty(stack_tf_format(self->call, "\"${%s:?}\"", name));
        add_note(self, stack_tf_format(self->call,
                                       "Set the shell variable %s to the argument of that name, "
                                       "which holds a control character.",
                                       name));
    }
    self->line = or_empty(stack_tf_format(self->call, "%s --%s=%s", self->line, option, word));
}

/* libstack trims a setting, so an id from file() works with its line break. */
static void add_setting(command *self, const char *name, const char *value)
{
    if (stack_setting_is_blank(value))
        return;
    value += strspn(value, WHITE_SPACE);
    size_t length = strlen(value);
    while (length > 0 && strchr(WHITE_SPACE, value[length - 1]))
        length--;
    add_option(self, name, stack_tf_format(self->call, "%.*s", (int)length, value));
}

static bool blames(const stack_error *error, const char *setting)
{
    const char *subject = stack_error_subject(error);
    return subject && strcmp(subject, setting) == 0;
}

typedef enum url_secret {
    URL_HAS_NO_SECRET,
    URL_HAS_PHONE_HOME_ID, /* The earliest generation 2 servers gave the generation 1 route. */
    URL_MAY_HAVE_SECRET
} url_secret;

/* libstack says what is secret in a config, so it is asked about one that holds only this URL. */
static url_secret find_secret_in_url(stack_tf_call *call, const stack_tf_value *report)
{
    const char *json = or_empty(stack_tf_format(call, "{\"config\":{\"phone_home_url\":%s}}",
                                                or_empty(stack_tf_json(report, "phone_home_url"))));
    stack_config *config = NULL, *redacted = NULL;
    url_secret found = URL_MAY_HAVE_SECRET;
    if (stack_config_parse(&config, json, strlen(json), NULL) != STACK_OK)
        return found;
    if (stack_value_is_sensitive(stack_config_find(config, "phone_home_url")))
        found = URL_HAS_PHONE_HOME_ID;
    else if (stack_config_redact(&redacted, config, NULL, 0, NULL) == STACK_OK &&
             !stack_value_is_withheld(stack_config_root(redacted)))
        found = URL_HAS_NO_SECRET;
    stack_config_free(redacted);
    stack_config_free(config);
    return found;
}

/* Returns whether the report needs a token. */
static bool add_destination(command *self, const stack_tf_value *report, const stack_error *error)
{
    url_secret secret = find_secret_in_url(self->call, report);
    if (is_set(report, "phone_home_id") || secret == URL_HAS_PHONE_HOME_ID) {
        add_option(self, "phone_home_id_file", "-");
        add_note(self, "Give it the phone-home id on standard input.");
        return false;
    }
    /* Without a URL that was refused or may hold a secret, stackctl uses the route at api_url. */
    if (secret == URL_HAS_NO_SECRET && !blames(error, "phone_home_url"))
        add_setting(self, "phone_home_url", stack_tf_string(report, "phone_home_url"));
    return true;
}

static void add_token(command *self, const stack_tf_value *provider, const stack_error *error)
{
    add_setting(self, "org_id", stack_tf_string(provider, "org_id"));
    /* A token file that could not be read may be a token, put where its path belongs. */
    if (has_text(provider, "api_token") || blames(error, "api_token_file"))
        add_note(self, "Set NUON_API_TOKEN to a valid token.");
    else
        add_setting(self, "api_token_file", stack_tf_string(provider, "api_token_file"));
}

static void add_network(command *self, const stack_tf_value *provider)
{
    static const char *const files[] = {"ca_file", "client_cert_file", "client_key_file", NULL};
    for (const char *const *name = files; *name; name++)
        add_setting(self, *name, stack_tf_string(provider, *name));
    if (is_set(provider, "allow_http") && stack_tf_bool(provider, "allow_http"))
        self->line = or_empty(stack_tf_format(self->call, "%s --allow-http", self->line));
    if (has_text(provider, "proxy_url"))
        add_note(self, "Set NUON_PROXY_URL to the provider's proxy_url.");
    if (!has_text(provider, "api_url"))
        add_note(self, "If NUON_API_URL has a user name and password, put them into --api-url.");
    else if (strchr(stack_tf_string(provider, "api_url"), '@'))
        add_note(self, "Put the user name and password back into --api-url.");
}

const char *resend_advice(stack_tf_call *call, const stack_tf_value *self, const stack_error *error)
{
    const stack_tf_value *provider = stack_tf_provider_config(call);
    command send = {call, "stackctl phone-home delete", "The command holds no secret."};
    add_setting(&send, "api_url", stack_client_api_url(client_of(call)));
    add_setting(&send, "install_id", stack_tf_string(self, "install_id"));
    add_option(&send, "phone_home_type", stack_tf_string(self, "phone_home_type"));
    if (add_destination(&send, self, error))
        add_token(&send, provider, error);
    add_network(&send, provider);
    /* Terraform does not wrap a line that starts with a space. */
    return or_empty(
        stack_tf_format(call,
                        "To send the report later, run this in a POSIX shell, with Terraform's "
                        "working directory and environment:\n\n  %s\n\n%s",
                        send.line, send.notes));
}
