/* The provider registry, module registry and network mirror protocols, apart from any socket. */
#ifndef STACK_TOOL_REGISTRY_ROUTES_H
#define STACK_TOOL_REGISTRY_ROUTES_H

#include "tool/registry/access.h"

typedef struct stack__site {
    int root; /* The registry folder. */
    stack__access access;
} stack__site;

typedef struct stack__site_request {
    const char *method;
    const char *url;                                 /* The path, not yet decoded. */
    const char *authorization, *expires, *signature; /* Each may be NULL. */
    int64_t now;
} stack__site_request;

typedef struct stack__site_reply {
    unsigned status;
    const char *content_type; /* NULL with no body. */
    stack__text body;
    int file; /* If not -1, the body; the caller closes it. */
    const char *header, *header_value;
} stack__site_reply;

/* With status 500, the job's error says why. */
stack__site_reply stack__site_answer(stack__job *job, const stack__site *site,
                                     const stack__site_request *request);

#endif
