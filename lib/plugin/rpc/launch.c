#include "plugin/rpc/launch.h"

#include "base/json.h"
#include "plugin/rpc/log.h"

#include <errno.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool stack__rpc_launched_by_host(void)
{
    static const char expected[] =
        "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";
    const char *cookie = getenv("TF_PLUGIN_MAGIC_COOKIE");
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
    FILE *stream = getenv("TF_PLUGIN_MAGIC_COOKIE") ? stdout : stderr;
    fprintf(stream, "The provider cannot start: %s%s%s\n", problem, cause ? ": " : "",
            cause ? strerror(cause) : "");
    fflush(stream);
    return false;
}

static bool print(stack__buffer *text)
{
    bool printed = stack__rpc_write_all(STDOUT_FILENO, text);
    if (!printed)
        fprintf(stderr, "The provider cannot print its address: %s\n",
                strerror(text->failed ? ENOMEM : errno));
    stack__buffer_free(text);
    return printed;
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

bool stack__rpc_announce(const char *socket_path, const stack__buffer *certificate)
{
    stack__buffer line = {0};
    stack__buffer_format(&line, "1|6|unix|%s|grpc|", socket_path);
    append_unpadded_base64(&line, certificate);
    stack__buffer_byte(&line, '\n');
    return print(&line);
}

static void append_entry(stack__buffer *json, const char *host, const char *address,
                         const char *socket_path)
{
    stack__buffer name = {0};
    json->failed |= !stack__buffer_format(&name, "%s%s", host, address);
    stack__buffer_byte(json, json->length ? ',' : '{');
    stack__json_write_string(json, stack__buffer_text(&name), name.length);
    stack__buffer_format(json,
                         ":{\"Protocol\":\"grpc\",\"ProtocolVersion\":6,\"Pid\":%ld,\"Test\":true,"
                         "\"Addr\":{\"Network\":\"unix\",\"String\":",
                         (long)getpid());
    stack__json_write_string(json, socket_path, strlen(socket_path));
    stack__buffer_string(json, "}}");
    stack__buffer_free(&name);
}

bool stack__rpc_announce_reattach(const char *socket_path, const char *address)
{
    stack__buffer json = {0}, text = {0};
    if (strchr(address, '/') != strrchr(address, '/')) {
        append_entry(&json, "", address, socket_path);
    } else {
        bool has_namespace = strchr(address, '/');
        append_entry(&json,
                     has_namespace ? "registry.terraform.io/" : "registry.terraform.io/hashicorp/",
                     address, socket_path);
        append_entry(&json,
                     has_namespace ? "registry.opentofu.org/" : "registry.opentofu.org/hashicorp/",
                     address, socket_path);
    }
    text.failed = !stack__buffer_byte(&json, '}');

    stack__buffer_string(&text, "The provider runs until Ctrl-C. To use it, give Terraform or "
                                "OpenTofu this variable:\n\n\tTF_REATTACH_PROVIDERS='");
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
