#include "stackctl/serve/request.h"

#include "stackctl/common/document.h"
#include "stackctl/common/input.h"
#include "util/os/clock.h"

#include <string.h>

bool respond_error(api_request *request, unsigned status, const char *error,
                   const char *description)
{
    json_t *body =
        json_pack("{ss,so*,ss}", "error", error, "user_error", status < 500 ? json_true() : NULL,
                  "description", job_printable(request->job, description, strlen(description)));
    exchange_answer(request->http, status, document_dump(request->job, body, 0).data);
    request->refusal = error;
    return false;
}

bool request_look_up_token(api_request *request, const token_list *list, const char *token,
                           bool *found)
{
    if (token_list_has(request->job, list, token, found))
        return true;
    /* The caller is not authenticated yet, and is not told the file's path. */
    job_note(request->job, "%s", job_error(request->job));
    return respond_error(request, 500, "cannot read tokens",
                         "the server cannot read its token file; its log says why");
}

static bool has_tokens(const token_list *list)
{
    return list->file || list->text;
}

bool request_authorize(api_request *request)
{
    const control_plane *plane = request->plane;
    const char *token = request->http->bearer;
    if (!token)
        return respond_error(request, 401, "unauthorized", "no bearer token was sent");
    if (issuer_check(plane->issuer, request->org_id, token, stack__clock_now_ms())) {
        request->ids.org_id = request->org_id;
        return true;
    }
    bool is_listed;
    if (!request_look_up_token(request, &plane->api_tokens, token, &is_listed))
        return false;
    if (is_listed)
        return true;
    if (!has_tokens(&plane->api_tokens) && !has_tokens(&plane->oidc_tokens))
        return respond_error(request, 401, "unauthorized",
                             "this server accepts no token; start it with "
                             "--api-token-file or NUON_API_TOKEN");
    return respond_error(request, 401, "unauthorized", "the token is not valid, or has expired");
}

bool request_parse_body(api_request *request, stack__json *body)
{
    const stack__buffer *text = &request->http->body;
    if (!input_parse_object(request->job, body, (stack__text){text->data, text->length},
                            "the body"))
        return respond_error(request, 400, "invalid request", job_error(request->job));
    return true;
}

bool request_find_install(api_request *request)
{
    job_context *job = request->job;
    const char *error =
        request->ids.phone_home_id ? "stack version not found" : "install not found";
    const char *duplicate;
    if (!installs_find(job, request->plane->installs, request->ids, &request->install, &duplicate))
        return respond_error(request, 500, "cannot read configs", job_error(job));
    if (duplicate)
        return respond_error(request, 409, "ambiguous install",
                             job_format(job, "%s and %s have the same id; remove one",
                                        request->install.name, duplicate));
    if (!request->install.name)
        return respond_error(
            request, 404, error,
            job_format(job, "%s (the server's log names any file that it skipped)", error));
    return true;
}
