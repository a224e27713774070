#include "tool/controlplane/exchange.h"

#include "base/clock.h"

#include <string.h>
#include <strings.h>

bool stack__exchange_refuse(stack__exchange *exchange, unsigned status, const char *error,
                            const char *description, ...)
{
    stack__buffer text = {0}, *body = &exchange->answer->body;
    va_list arguments;
    va_start(arguments, description);
    stack__buffer_vformat(&text, description, arguments);
    va_end(arguments);

    exchange->refusal = error;
    exchange->answer->status = status;
    stack__buffer_free(body);
    stack__buffer_format(body, "{\"error\":\"%s\",%s\"description\":", error,
                         status < 500 ? "\"user_error\":true," : "");
    stack__json_write_string(body, stack__buffer_text(&text), text.length);
    stack__buffer_byte(body, '}');
    stack__buffer_free(&text);
    return false;
}

bool stack__exchange_authorize(stack__exchange *exchange)
{
    static const char scheme[] = "Bearer ";
    const stack__plane *plane = exchange->plane;
    const char *token = exchange->request->authorization;
    if (strncasecmp(token, scheme, strlen(scheme)) != 0)
        return stack__exchange_refuse(exchange, 401, "unauthorized", "no bearer token was sent");
    token += strlen(scheme);
    token += strspn(token, " ");
    if (stack__token_list_has(&plane->api_tokens, token) ||
        stack__issuer_check(plane->issuer, exchange->org_id, token, stack__now_ms()))
        return true;
    return stack__exchange_refuse(exchange, 401, "unauthorized", "%s",
                                  plane->api_tokens.file || plane->api_tokens.text ||
                                          plane->oidc_tokens.file || plane->oidc_tokens.text
                                      ? "the token is not valid, or has expired"
                                      : "this server accepts no token; start it with "
                                        "--api-token-file or NUON_API_TOKEN");
}

bool stack__exchange_parse_body(stack__exchange *exchange, stack__json *body)
{
    const stack__buffer *text = exchange->request->body;
    stack__json_error error;
    if (!stack__json_parse(body, stack__buffer_text(text), text->length, &error))
        return stack__exchange_refuse(exchange, 400, "invalid request",
                                      "the body is not JSON (line %zu, column %zu: %s)", error.line,
                                      error.column, error.reason);
    return body->kind == STACK__JSON_OBJECT ||
           stack__exchange_refuse(exchange, 400, "invalid request",
                                  "the body is %s; it must be a JSON object",
                                  stack__json_kind_name(body->kind));
}

/* ---- Finding the install ---- */

typedef struct search {
    stack__exchange *exchange;
    const char *second_file;
    const char *broken; /* Why a file that mentions the id is of no use. */
} search;

static bool matches(const stack__exchange *exchange, const stack__install *install)
{
    if (exchange->install_id && strcmp(install->install_id, exchange->install_id) != 0)
        return false;
    if (exchange->phone_home_id)
        return stack__secrets_equal(install->phone_home_id, exchange->phone_home_id);
    stack__json org_id = stack__json_get(install->config, "org_id");
    return !exchange->org_id[0] || org_id.kind != STACK__JSON_STRING ||
           stack__json_is(org_id, exchange->org_id);
}

/* People name a file after the id that fetches it. */
static const char *file_for_display(const stack__exchange *exchange, const stack__install *install)
{
    const char *secret = exchange->phone_home_id ? exchange->phone_home_id : install->phone_home_id;
    return *secret && strstr(install->file, secret) ? "a file named after its phone-home id"
                                                    : install->file;
}

static bool consider(void *context, const stack__install *install)
{
    search *found = context;
    stack__exchange *exchange = found->exchange;
    const char *id = exchange->phone_home_id ? exchange->phone_home_id : exchange->install_id;
    const char *file = file_for_display(exchange, install);
    if (install->problem) {
        if (!found->broken && strstr(stack__buffer_text(&install->text), id))
            found->broken =
                stack__arena_format(&exchange->arena, "skipped %s: %s", file, install->problem);
        return false;
    }
    if (!matches(exchange, install))
        return false;
    if (exchange->install.file) {
        found->second_file = stack__arena_copy(&exchange->arena, file, strlen(file));
        return false;
    }
    exchange->install = *install;
    return true;
}

bool stack__exchange_find_install(stack__exchange *exchange)
{
    search found = {.exchange = exchange};
    int problem = stack__installs_scan(exchange->plane->configs_folder, consider, &found);
    if (problem)
        return stack__exchange_refuse(exchange, 500, "cannot read configs",
                                      "cannot read the folder of configs: %s", strerror(problem));
    if (found.second_file)
        return stack__exchange_refuse(
            exchange, 409, "ambiguous install", "%s and %s have the same id; remove one",
            file_for_display(exchange, &exchange->install), found.second_file);
    if (exchange->install.file)
        return true;
    /* Only the log says this: an answer would let a stranger probe the file's text. */
    if (found.broken)
        exchange->plane->log(found.broken);
    const char *error = exchange->phone_home_id ? "stack version not found" : "install not found";
    return stack__exchange_refuse(exchange, 404, error,
                                  "%s (the server's log names any file that it skipped)", error);
}
