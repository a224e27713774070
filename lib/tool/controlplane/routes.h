/* The control plane's API, apart from HTTP: a request goes in and an answer comes out. */
#ifndef STACK_TOOL_CONTROLPLANE_ROUTES_H
#define STACK_TOOL_CONTROLPLANE_ROUTES_H

#include "tool/controlplane/auth.h"
#include "tool/controlplane/store.h"

/* Everything is borrowed, and shared by all requests. */
typedef struct stack__plane {
    const char *configs_folder;
    stack__token_list api_tokens, oidc_tokens;
    int64_t token_lifetime_seconds;
    bool keep_phone_home_url;
    stack__store *store;
    stack__issuer *issuer;
    /* Called from any thread with one line, which holds no secret. */
    void (*log)(const char *line);
} stack__plane;

/* No member is NULL. */
typedef struct stack__plane_request {
    const char *method;
    const char *path;     /* Still percent-encoded. */
    const char *base_url; /* How the client reaches this server. */
    const char *authorization, *user_agent;
    const stack__buffer *body;
} stack__plane_request;

typedef struct stack__plane_answer {
    unsigned status;
    const char *content_type;
    stack__buffer body; /* The caller frees it. */
} stack__plane_answer;

enum {
    STACK__MAX_REQUEST_MIB = 16
};

void stack__plane_handle(stack__plane_answer *answer, const stack__plane *plane,
                         const stack__plane_request *request);

#endif
