/* One request on its way through a route. Private to the control plane. */
#ifndef STACK_STACKCTL_SERVE_REQUEST_H
#define STACK_STACKCTL_SERVE_REQUEST_H

#include "stackctl/serve/server.h"

typedef struct stack__visit {
    stack__job *job;
    stack__exchange *http;
    const stack__plane *plane;
    stack__install_ids ids; /* From the path and the token. */
    char org_id[STACK__ORG_ID_SIZE];
    stack__install_file install; /* Once it has been found. */
    const char *refusal;         /* For the log. */
} stack__visit;

/* Answers with an error body. `error` is fixed text. Returns false. */
bool stack__visit_refuse(stack__visit *visit, unsigned status, const char *error,
                         const char *description);

/* Each returns false after refusing the request. */
bool stack__visit_authorize(stack__visit *visit);
bool stack__visit_look_up_token(stack__visit *visit, const stack__token_list *list,
                                const char *token, bool *found);
bool stack__visit_find_install(stack__visit *visit);
bool stack__visit_parse_body(stack__visit *visit, stack__json *body);

void stack__route_config(stack__visit *visit);
void stack__route_report(stack__visit *visit);
void stack__route_oidc(stack__visit *visit);

#endif
