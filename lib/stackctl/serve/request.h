/* One request on its way through a route. Private to the control plane. */
#ifndef STACK_STACKCTL_SERVE_REQUEST_H
#define STACK_STACKCTL_SERVE_REQUEST_H

#include "stackctl/serve/server.h"

typedef struct api_request {
    job_context *job;
    http_exchange *http;
    const control_plane *plane;
    install_ids ids; /* From the path and the token. */
    char org_id[ORG_ID_SIZE];
    install_file install; /* Once it has been found. */
    const char *refusal;  /* For the log. */
} api_request;

/* Answers with an error body. `error` is fixed text. Returns false. */
bool respond_error(api_request *request, unsigned status, const char *error,
                   const char *description);

/* Each returns false after refusing the request. */
bool request_authorize(api_request *request);
bool request_look_up_token(api_request *request, const token_list *list, const char *token,
                           bool *found);
bool request_find_install(api_request *request);
bool request_parse_body(api_request *request, stack__json *body);

void route_config(api_request *request);
void route_report(api_request *request);
void route_oidc(api_request *request);

#endif
