#include "tool/controlplane/server.h"

#include <stdlib.h>
#include <string.h>

static const char *header(struct MHD_Connection *connection, const char *name)
{
    const char *value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value ? value : "";
}

/* A report URL on the origin that the client used is one that it will trust with its token. */
static void write_base_url(stack__buffer *url, const stack__plane_server *server, const char *host)
{
    static const char allowed[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789.-_:[]";
    if (server->public_url)
        stack__buffer_string(url, server->public_url);
    else if (*host && !host[strspn(host, allowed)])
        stack__buffer_format(url, "%s://%s", server->httpd.cert_pem ? "https" : "http", host);
    else
        stack__buffer_string(url, server->httpd.url.data);
    while (url->length && url->data[url->length - 1] == '/')
        stack__buffer_truncate(url, url->length - 1);
}

static void free_buffer(void *buffer)
{
    if (buffer)
        stack__buffer_free(buffer);
    free(buffer);
}

static enum MHD_Result send_answer(struct MHD_Connection *connection, stack__plane_answer *answer)
{
    stack__buffer *body = malloc(sizeof *body);
    if (!body) {
        stack__buffer_free(&answer->body);
        return MHD_NO;
    }
    *body = answer->body;
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        body->length, body->data, free_buffer, body);
    if (!response) {
        free_buffer(body);
        return MHD_NO;
    }
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, answer->content_type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    if (answer->status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    enum MHD_Result result = MHD_queue_response(connection, answer->status, response);
    MHD_destroy_response(response);
    return result;
}

/* Runs once for the headers, once for each piece of the body, and once at its end. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *piece, size_t *piece_length, void **state)
{
    (void)version;
    const stack__plane_server *server = context;
    stack__buffer *body = *state;
    if (!body) {
        if (!(*state = body = calloc(1, sizeof *body)))
            return MHD_NO;
        body->limit = (size_t)STACK__MAX_REQUEST_MIB << 20;
        return MHD_YES;
    }
    if (*piece_length) {
        /* Past the limit the rest is dropped: a client that is still sending reads no answer. */
        stack__buffer_append(body, piece, *piece_length);
        *piece_length = 0;
        return MHD_YES;
    }

    stack__buffer base_url = {0};
    write_base_url(&base_url, server, header(connection, MHD_HTTP_HEADER_HOST));
    if (base_url.failed) {
        stack__buffer_free(&base_url);
        return MHD_NO;
    }
    stack__plane_request request = {
        .method = method,
        .path = path,
        .base_url = stack__buffer_text(&base_url),
        .authorization = header(connection, MHD_HTTP_HEADER_AUTHORIZATION),
        .user_agent = header(connection, MHD_HTTP_HEADER_USER_AGENT),
        .body = body,
    };
    stack__plane_answer answer;
    stack__plane_handle(&answer, &server->plane, &request);
    stack__buffer_free(&base_url);
    return send_answer(connection, &answer);
}

static void on_request_end(void *context, struct MHD_Connection *connection, void **state,
                           enum MHD_RequestTerminationCode reason)
{
    (void)context, (void)connection, (void)reason;
    free_buffer(*state);
    *state = NULL;
}

bool stack__plane_server_start(stack__plane_server *server, stack__buffer *problem)
{
    server->httpd.on_request = on_request;
    server->httpd.on_request_end = on_request_end;
    server->httpd.context = server;
    return stack__httpd_start(&server->httpd, problem);
}
