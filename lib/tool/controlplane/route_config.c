/* Serves a stored config as it is, but for the report URL and the inputs reported since. It knows
 * nothing of libstack's table of fields, so that it can catch a mistake there. */
#include "tool/controlplane/exchange.h"

#include <ctype.h>
#include <string.h>

static void append_segment(stack__buffer *url, const char *before, const char *id)
{
    stack__buffer_string(url, before);
    for (const unsigned char *c = (const unsigned char *)id; *c; c++)
        stack__buffer_format(
            url, (*c < 0x80 && isalnum(*c)) || strchr("-._~", *c) ? "%c" : "%%%02X", *c);
}

static void write_report_url(stack__buffer *out, const stack__exchange *exchange)
{
    stack__buffer url = {0};
    stack__buffer_string(&url, exchange->request->base_url);
    if (exchange->phone_home_id) {
        append_segment(&url, "/v1/installs/", exchange->install.install_id);
        append_segment(&url, "/phone-home/", exchange->phone_home_id);
    } else {
        append_segment(&url, "/v1/stacks/", exchange->install.install_id);
        stack__buffer_string(&url, "/phone-home");
    }
    stack__buffer_string(out, "\"phone_home_url\":");
    stack__json_write_string(out, stack__buffer_text(&url), url.length);
    out->failed |= url.failed;
    stack__buffer_free(&url);
}

static bool write_config(stack__buffer *out, const stack__exchange *exchange,
                         stack__buffer *problem)
{
    const stack__plane *plane = exchange->plane;
    const stack__install *install = &exchange->install;
    const char *separator = "";
    stack__buffer_string(out, "{\"config\":{");
    if (!plane->keep_phone_home_url) {
        write_report_url(out, exchange);
        separator = ",";
    }
    for (stack__json key, value = {0}; stack__json_next(install->config, &key, &value);) {
        if (!plane->keep_phone_home_url && stack__json_is_nocase(key, "phone_home_url"))
            continue;
        stack__buffer_string(out, separator);
        stack__buffer_append(out, key.text, key.length);
        stack__buffer_byte(out, ':');
        separator = ",";
        if (value.kind != STACK__JSON_OBJECT || !stack__json_is(key, "install_inputs"))
            stack__buffer_append(out, value.text, value.length);
        else if (!stack__store_write_inputs(plane->store, out, install->install_id, value, problem))
            return false;
    }
    stack__buffer_string(out, "}}");
    return true;
}

void stack__route_config(stack__exchange *exchange)
{
    if (!(exchange->phone_home_id || stack__exchange_authorize(exchange)) ||
        !stack__exchange_find_install(exchange))
        return;
    stack__buffer problem = {0};
    exchange->answer->status = 200;
    if (!write_config(&exchange->answer->body, exchange, &problem))
        stack__exchange_refuse(exchange, 500, "database error", "cannot read reported inputs: %s",
                               stack__buffer_text(&problem));
    stack__buffer_free(&problem);
}
