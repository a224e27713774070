/* The settings that may be secret, as the headers to send and the text to keep out of errors. */
#include "plugin/rest/exchange.h"

#include <openssl/evp.h>
#include <string.h>

typedef struct reader {
    stack_tf_call *call;
    stack__arena *arena;
    stack__rest_client *client;
    const stack_tf_value *config;
} reader;

static void refuse(const reader *self, const char *setting, const char *reason)
{
    stack__rest_refuse_setting(self->call, self->config, setting, reason);
}

static void add_secret(const reader *self, const char *secret)
{
    const char *escaped = secret && *secret ? stack__url_escape(self->arena, secret) : NULL;
    if (!escaped)
        return;
    stack__texts_add(self->arena, &self->client->secrets, stack__text_from(secret));
    stack__texts_add(self->arena, &self->client->secrets, stack__text_from(escaped));
}

/* Notes the password as a secret, and returns what basic authentication makes of the two. */
static const char *encode_basic(const reader *self, const char *user, const char *password)
{
    const char *pair = stack__arena_format(self->arena, "%s:%s", user, password);
    size_t length = pair ? strlen(pair) : 0;
    char *encoded = pair ? stack__arena_text(self->arena, (length + 2) / 3 * 4) : NULL;
    if (!encoded)
        return "";
    EVP_EncodeBlock((unsigned char *)encoded, (const unsigned char *)pair, (int)length);
    add_secret(self, encoded);
    /* Some APIs take a key as the user's name, with no password. */
    add_secret(self, *password ? password : user);
    return encoded;
}

static void add_header(const reader *self, const char *setting, stack__text name, stack__text value)
{
    stack__rest_client *client = self->client;
    if (stack__rest_has_header(client->headers, name)) {
        refuse(self, setting,
               stack_tf_format(self->call,
                               "gives the header %.*s, which is already given by another setting "
                               "or key. Remove one of them.",
                               (int)name.length, name.data));
        return;
    }
    bool had_room = stack__headers_fit(client->headers, 0);
    stack__rest_offer_header(self->arena, &client->headers, name, value);
    if (had_room && !stack__headers_fit(client->headers, 0))
        refuse(self, setting, "takes a request's headers past the limit of 64 KiB. Shorten it.");
    client->has_credentials = true;
}

static void read_token(const reader *self)
{
    const char *token = stack__rest_setting_text(self->call, self->config, "token");
    if (!token)
        return;
    if (!stack__header_is_value(stack__text_from(token))) {
        refuse(self, "token",
               "holds a line break or another character that no token has. Give the token alone, "
               "on one line, as ASCII text.");
        return;
    }
    add_secret(self, token);
    const char *line = self->call->session->model->declared.rest->token_header;
    stack__text name, before;
    stack__header_split(stack__text_from(line ? line : "Authorization: Bearer"), &name, &before);
    /* As in "Authorization: Token token=", where a space would be wrong. */
    bool is_joined = before.length == 0 || before.data[before.length - 1] == '=';
    const char *value = stack__arena_format(self->arena, "%.*s%s%s", (int)before.length,
                                            before.data, is_joined ? "" : " ", token);
    if (value)
        add_header(self, "token", name, stack__text_from(value));
}

/* Spaces may belong to it, but the line break that ends a file does not. */
static const char *read_password(const reader *self)
{
    const stack_tf_value *setting = stack__rest_setting(self->config, "password");
    const char *text = stack_tf_string(setting, NULL);
    size_t length = stack_tf_length(setting, NULL);
    while (text && length > 0 && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    const char *password = text ? stack__arena_copy(self->arena, text, length) : NULL;
    if (password && (strlen(password) != length || stack__text_has_control(password)))
        refuse(self, "password", "holds a line break or another control character. Remove it.");
    return password ? password : "";
}

static void read_user(const reader *self)
{
    const char *user = stack__rest_setting_text(self->call, self->config, "username");
    const char *password = read_password(self);
    if (!user && *password) {
        refuse(self, "password",
               stack_tf_format(self->call, "is set without %s. Set both.",
                               stack__rest_setting_label(self->call, "username")));
    } else if (user && (strchr(user, ':') || stack__text_has_control(user))) {
        refuse(self, "username",
               "holds a colon or a control character, which basic authentication cannot send. "
               "Give the user's name alone.");
    } else if (user) {
        const char *value =
            stack__arena_format(self->arena, "Basic %s", encode_basic(self, user, password));
        if (value)
            add_header(self, "username", stack__text_from("Authorization"),
                       stack__text_from(value));
    }
}

static void read_headers(const reader *self)
{
    const stack_tf_value *headers = stack__rest_setting(self->config, "headers");
    for (size_t i = 0; i < stack_tf_length(headers, NULL) && !stack_tf_failed(self->call); i++) {
        const stack_tf_value *entry = stack_tf_at(headers, i);
        const char *text = stack_tf_string(entry, NULL);
        stack__text name, value = {.length = stack_tf_length(entry, NULL)};
        name.data = stack_tf_key(entry, &name.length);
        value.data = stack__text_trim(text ? text : "", &value.length);
        const char *flaw = stack__rest_header_flaw(name, value);
        if (flaw) {
            /* A bad name is not quoted, since it may be a whole line with a secret in it. */
            refuse(self, "headers",
                   stack_tf_format(self->call, "has a header %s. Change or remove %s.", flaw,
                                   stack__header_is_name(name) ? name.data : "it"));
        } else if (value.length > 0) {
            add_header(self, "headers", name, value);
            stack__rest_add_header_secret(self->arena, &self->client->secrets, value);
        }
    }
}

/* `chosen` is the setting that gave a credential, or NULL. */
static const char *advise_on_401(const reader *self, const char *chosen)
{
    static const char *const settings[] = {"token", "username", "headers"};
    const char *setting = chosen;
    for (size_t i = 0; !setting && i < STACK__COUNT(settings); i++)
        if (stack__rest_setting(self->config, settings[i]))
            setting = settings[i];
    if (!setting)
        return "";
    bool is_pair = !strcmp(setting, "username") && stack__rest_setting(self->config, "password");
    return stack_tf_format(self->call, " %s %s%s%s.",
                           chosen ? "Check" : "No credentials are set. Set",
                           stack__rest_setting_label(self->call, setting), is_pair ? " and " : "",
                           is_pair ? stack__rest_setting_label(self->call, "password") : "");
}

void stack__rest_read_credentials(stack_tf_call *call, stack__rest_client *client,
                                  const stack_tf_value *config)
{
    const reader self = {call, &call->scope.arena, client, config};
    read_token(&self);
    const char *chosen = client->has_credentials ? "token" : NULL;
    read_user(&self);
    if (!chosen && client->has_credentials)
        chosen = "username";
    read_headers(&self);
    if (!chosen && client->has_credentials)
        chosen = "headers";
    client->advice_on_401 = advise_on_401(&self, chosen);

    const stack__url *proxy = &client->proxy;
    if (proxy->user || proxy->password)
        encode_basic(&self, proxy->user ? proxy->user : "", proxy->password ? proxy->password : "");
}
