#include "stackctl/serve/request.h"

#include "stackctl/common/document.h"
#include "stackctl/common/input.h"
#include "util/os/clock.h"

#include <string.h>

bool stack__visit_refuse(stack__visit *visit, unsigned status, const char *error,
                         const char *description)
{
    json_t *body = json_pack("{ss,so*,ss}", "error", error, "user_error",
                             status < 500 ? json_true() : NULL, "description",
                             stack__job_printable(visit->job, description, strlen(description)));
    stack__exchange_answer(visit->http, status, stack__document_dump(visit->job, body, 0).data);
    visit->refusal = error;
    return false;
}

bool stack__visit_look_up_token(stack__visit *visit, const stack__token_list *list,
                                const char *token, bool *found)
{
    if (stack__token_list_has(visit->job, list, token, found))
        return true;
    /* The caller is a stranger so far, and is not told the file's path. */
    stack__job_note(visit->job, "%s", stack__job_error(visit->job));
    return stack__visit_refuse(visit, 500, "cannot read tokens",
                               "the server cannot read its token file; its log says why");
}

bool stack__visit_authorize(stack__visit *visit)
{
    const stack__plane *plane = visit->plane;
    const char *token = visit->http->bearer;
    if (!token)
        return stack__visit_refuse(visit, 401, "unauthorized", "no bearer token was sent");
    if (stack__issuer_check(plane->issuer, visit->org_id, token, stack__now_ms())) {
        visit->ids.org_id = visit->org_id;
        return true;
    }
    bool is_listed;
    if (!stack__visit_look_up_token(visit, &plane->api_tokens, token, &is_listed))
        return false;
    if (is_listed)
        return true;
    return stack__visit_refuse(visit, 401, "unauthorized",
                               plane->api_tokens.file || plane->api_tokens.text ||
                                       plane->oidc_tokens.file || plane->oidc_tokens.text
                                   ? "the token is not valid, or has expired"
                                   : "this server accepts no token; start it with "
                                     "--api-token-file or NUON_API_TOKEN");
}

bool stack__visit_parse_body(stack__visit *visit, stack__json *body)
{
    const stack__buffer *text = &visit->http->body;
    if (!stack__parse_json_object(visit->job, body, (stack__text){text->data, text->length},
                                  "the body"))
        return stack__visit_refuse(visit, 400, "invalid request", stack__job_error(visit->job));
    return true;
}

bool stack__visit_find_install(stack__visit *visit)
{
    stack__job *job = visit->job;
    const char *twin,
        *error = visit->ids.phone_home_id ? "stack version not found" : "install not found";
    if (!stack__installs_find(job, visit->plane->installs, visit->ids, &visit->install, &twin))
        return stack__visit_refuse(visit, 500, "cannot read configs", stack__job_error(job));
    if (twin)
        return stack__visit_refuse(visit, 409, "ambiguous install",
                                   stack__job_format(job, "%s and %s have the same id; remove one",
                                                     visit->install.name, twin));
    if (!visit->install.name)
        return stack__visit_refuse(
            visit, 404, error,
            stack__job_format(job, "%s (the server's log names any file that it skipped)", error));
    return true;
}
