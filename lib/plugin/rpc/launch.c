#include "plugin/rpc/launch.h"

#include "util/base/json.h"
#include "util/os/environment.h"
#include "util/os/file.h"
#include "util/os/platform.h"
#include "util/os/problem.h"

#include <errno.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>

#define COOKIE "TF_PLUGIN_MAGIC_COOKIE"

bool stack__rpc_has_host(void)
{
    return stack__env_get(COOKIE) != NULL;
}

bool stack__rpc_launched_by_host(void)
{
    static const char expected[] =
        "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
    const char *cookie = stack__env_get(COOKIE);
    if (cookie && strcmp(cookie, expected) == 0)
        return true;
    fputs("This program is a provider plugin: Terraform or OpenTofu starts it when a\n"
          "configuration needs it. To run it yourself, as under a debugger, pass -debug.\n",
          stderr);
    return false;
}

bool stack__rpc_refuse_launch(const char *problem, int cause)
{
    /* A host shows its user what it gets in place of the handshake; standard error is only logged.
     */
    FILE *stream = stack__rpc_has_host() ? stdout : stderr;
    fprintf(stream, "The provider cannot start: %s%s%s\n", problem, cause ? ": " : "",
            cause ? stack__problem_text(cause) : "");
    fflush(stream);
    return false;
}

void stack__rpc_report_refusal(int limit)
{
    fprintf(stderr,
            "[ERROR] The provider refused a connection, because all %d that it allows are in use. "
            "Attach fewer commands at once.\n",
            limit);
}

static bool print(stack__buffer *text)
{
    int problem = text->failed ? ENOMEM : stack__fs_write(STACK__STDOUT, text->data, text->length);
    if (problem)
        fprintf(stderr, "The provider cannot print its address: %s\n",
                stack__problem_text(problem));
    stack__buffer_free(text);
    return !problem;
}

/* The host refuses padding. */
static void append_unpadded_base64(stack__buffer *out, const stack__buffer *bytes)
{
    if (!stack__buffer_reserve(out, (bytes->length + 2) / 3 * 4))
        return;
    EVP_EncodeBlock((unsigned char *)out->data + out->length, (const unsigned char *)bytes->data,
                    (int)bytes->length);
    out->length += (bytes->length * 4 + 2) / 3;
}

bool stack__rpc_announce(const stack__local_listener *listener, const stack__buffer *certificate)
{
    stack__buffer line = {0};
    stack__buffer_format(&line, "1|6|%s|%s|grpc|", listener->network, listener->address);
    append_unpadded_base64(&line, certificate);
    stack__buffer_byte(&line, '\n');
    return print(&line);
}

static void append_entry(stack__buffer *json, const char *host, const char *address,
                         const stack__local_listener *listener)
{
    stack__buffer name = {0};
    json->failed |= !stack__buffer_format(&name, "%s%s", host, address);
    stack__json_emit_key(json, stack__buffer_text(&name), name.length);
    stack__json_emit(
        json, "{\"Protocol\":\"grpc\",\"ProtocolVersion\":6,\"Pid\":%ld,\"Test\":true,\"Addr\":{",
        stack__process_id());
    stack__json_emit_text(json, "Network", listener->network);
    stack__json_emit_text(json, "String", listener->address);
    stack__buffer_string(json, "}}");
    stack__buffer_free(&name);
}

bool stack__rpc_announce_reattach(const stack__local_listener *listener, const char *address)
{
    stack__buffer json = {0}, text = {0};
    stack__json_emit(&json, "{");
    if (strchr(address, '/') != strrchr(address, '/')) {
        append_entry(&json, "", address, listener);
    } else {
        bool has_namespace = strchr(address, '/');
        append_entry(&json,
                     has_namespace ? "registry.terraform.io/" : "registry.terraform.io/hashicorp/",
                     address, listener);
        append_entry(&json,
                     has_namespace ? "registry.opentofu.org/" : "registry.opentofu.org/hashicorp/",
                     address, listener);
    }
    text.failed = !stack__buffer_byte(&json, '}');

    if (strcmp(listener->network, "tcp") == 0)
        stack__buffer_string(&text,
                             "Any user of this machine can call the provider while it runs.\n");
    stack__buffer_format(&text,
                         "The provider runs until Ctrl-C. To use it, give Terraform or "
                         "OpenTofu this variable:\n\n\t%sTF_REATTACH_PROVIDERS='",
                         stack__platform.variable_prefix);
    for (const char *at = stack__buffer_text(&json); *at; at++) {
        /* An apostrophe can only be in a JSON string, where this form keeps it from the shell. */
        if (*at == '\'')
            stack__buffer_string(&text, "\\u0027");
        else
            stack__buffer_byte(&text, *at);
    }
    stack__buffer_string(&text, "'\n\n");
    stack__buffer_free(&json);
    return print(&text);
}
