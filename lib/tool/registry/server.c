#include "tool/registry/server.h"

#include "base/utf8.h"
#include "tool/common/files.h"
#include "tool/registry/registry.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static struct MHD_Response *new_response(const stack__site_reply *reply)
{
    if (reply->file < 0) {
        void *bytes; /* Only read, to be copied. */
        memcpy(&bytes, &reply->body.data, sizeof bytes);
        return MHD_create_response_from_buffer(reply->body.length, bytes, MHD_RESPMEM_MUST_COPY);
    }
    struct stat status;
    struct MHD_Response *response = NULL;
    if (fstat(reply->file, &status) == 0)
        response = MHD_create_response_from_fd64((uint64_t)status.st_size, reply->file);
    if (!response)
        close(reply->file);
    return response;
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, const stack__site_reply *reply)
{
    struct MHD_Response *response = new_response(reply);
    if (!response)
        return MHD_NO;
    bool ok =
        MHD_add_response_header(response, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store") &&
        (!reply->content_type ||
         MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply->content_type)) &&
        (!reply->header || MHD_add_response_header(response, reply->header, reply->header_value)) &&
        MHD_queue_response(connection, reply->status, response);
    MHD_destroy_response(response);
    return ok ? MHD_YES : MHD_NO;
}

/* The query is left out, since it may hold a link's signature. */
static void log_request(stack__job *job, const stack__registry_server *server,
                        const stack__site_request *request, unsigned status)
{
    const char *error = stack__job_error(job);
    const char *raw = stack__job_format(job, "%.16s %.300s %u%s%s", request->method, request->url,
                                        status, error ? ": " : "", error ? error : "");
    stack__buffer line = {0};
    stack__utf8_append_printable(&line, raw, strlen(raw));
    server->log(stack__job_take(job, &line).data);
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *url,
                                  const char *method, const char *version, const char *body,
                                  size_t *body_length, void **state)
{
    (void)version, (void)body;
    const stack__registry_server *server = context;
    /* A reply to the headers alone would close the connection. No route reads a body. */
    if (!*state || *body_length) {
        *state = connection;
        *body_length = 0;
        return MHD_YES;
    }
    const stack__site_request request = {
        .method = method,
        .url = url,
        .authorization =
            MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_AUTHORIZATION),
        .expires = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "expires"),
        .signature = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "signature"),
        .now = time(NULL),
    };
    stack__job job = {0};
    const stack__site_reply reply = stack__site_answer(&job, &server->site, &request);
    log_request(&job, server, &request, reply.status);
    enum MHD_Result result = send_reply(connection, &reply);
    stack__job_free(&job);
    return result;
}

static bool read_settings(stack__job *job, stack__registry_server *server)
{
    stack__httpd *httpd = &server->httpd;
    *httpd = (stack__httpd){.listen = server->listen, .on_request = on_request, .context = server};
    if (!stack__httpd_is_address(server->listen))
        return STACK__MISUSE(job, "--listen takes HOST:PORT, such as 127.0.0.1:8443 or [::1]:0");
    if (!stack__registry_check(job, server->folder))
        return false;
    if (server->cert_file && (!(httpd->cert_pem = stack__file_read_text(job, server->cert_file)) ||
                              !(httpd->key_pem = stack__file_read_text(job, server->key_file))))
        return false;
    return !server->token_file ||
           stack__access_require_token(job, &server->site.access, server->token_file);
}

bool stack__registry_server_start(stack__job *job, stack__registry_server *server)
{
    if (!read_settings(job, server))
        return false;
    server->site.root = open(server->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (server->site.root < 0)
        return STACK__FAIL_ERRNO(job, "cannot read %s", server->folder);
    stack__buffer problem = {0};
    if (!stack__httpd_start(&server->httpd, &problem)) {
        stack__registry_server_stop(server);
        return STACK__FAIL(job, "%s", stack__job_take(job, &problem).data);
    }
    if (!server->cert_file && !server->httpd.is_loopback)
        stack__job_warn(job, "other machines can connect, and without TLS tokens travel in clear");
    return true;
}

void stack__registry_server_stop(stack__registry_server *server)
{
    stack__httpd_stop(&server->httpd);
    close(server->site.root);
}
