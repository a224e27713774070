/* One request on its way through a route. Private to the control plane. */
#ifndef STACK_TOOL_CONTROLPLANE_EXCHANGE_H
#define STACK_TOOL_CONTROLPLANE_EXCHANGE_H

#include "tool/controlplane/installs.h"
#include "tool/controlplane/routes.h"

typedef struct stack__exchange {
    const stack__plane *plane;
    const stack__plane_request *request;
    stack__plane_answer *answer;
    stack__arena arena;
    const char *install_id, *phone_home_id; /* From the path; NULL if the route has none. */
    char org_id[STACK__ORG_ID_SIZE];        /* The token's; "" if it is good for all. */
    stack__install install;                 /* Once it has been found. */
    const char *refusal;                    /* For the log. */
} stack__exchange;

/* Answers with an error body. `error` is fixed text. Returns false. */
bool stack__exchange_refuse(stack__exchange *exchange, unsigned status, const char *error,
                            const char *description, ...) __attribute__((format(printf, 4, 5)));

/* Each returns false after refusing the request. */
bool stack__exchange_authorize(stack__exchange *exchange);
bool stack__exchange_find_install(stack__exchange *exchange);
bool stack__exchange_parse_body(stack__exchange *exchange, stack__json *body);

void stack__route_config(stack__exchange *exchange);
void stack__route_report(stack__exchange *exchange);
void stack__route_oidc(stack__exchange *exchange);

#endif
