/* One request from Terraform: what came in, and what goes back. */
#ifndef STACK_PLUGIN_ENGINE_CALL_H
#define STACK_PLUGIN_ENGINE_CALL_H

#include "plugin/engine/session.h"

typedef struct stack__diagnostic {
    struct stack__diagnostic *next;
    bool is_error;
    const stack_tf_value *at;
    const char *summary, *detail;
} stack__diagnostic;

typedef struct stack__replacement {
    struct stack__replacement *next;
    const stack_tf_value *at;
} stack__replacement;

/* Numbered as the protocol numbers them. */
typedef enum stack__deferral {
    STACK__NOT_DEFERRED = 0,
    STACK__DEFERRED_FOR_CONFIG = 1,
    STACK__DEFERRED_FOR_PROVIDER = 2,
    STACK__DEFERRED_FOR_PREREQUISITE = 3
} stack__deferral;

/* What the JSON that a handler sets is the reply to. */
typedef enum stack__fill_purpose {
    STACK__FILL_PLAINLY,   /* To nothing: it is the author's own. */
    STACK__FILL_A_LOOKUP,  /* A data source or an ephemeral resource. */
    STACK__FILL_A_REFRESH, /* Also an import or a list. */
    STACK__FILL_A_CHANGE
} stack__fill_purpose;

typedef struct stack__filling {
    stack__fill_purpose purpose;
    const stack_tf_value *before;      /* `self` when the handler began, or NULL. */
    struct stack__fill_memory *memory; /* The latest first. */
    bool misfit;                       /* The first error was a reply that did not wholly fit. */
} stack__filling;

struct stack_tf_call {
    stack__scope scope;
    stack__session *session;
    const stack__configuration *configuration;
    stack__arena *arena_heir; /* Takes the call's memory when it ends, if set. */
    int (*cancel_fd)(void *transport);
    void *transport;
    const struct stack__wire_pending *pending; /* Values that are yet to be put in the reply. */
    struct stack__deadline *deadline;          /* Set while a handler with a timeout runs. */
    struct stack__owned_pointer *owned;        /* What stack_tf_own was given, the latest first. */
    /* Set during an action's `invoke`: shows a line to the user. */
    void (*show_progress)(stack_tf_call *call, const char *line);
    struct stack__listing *listing; /* Set during a list's `find`. */
    stack__filling fill;

    const stack__entity *entity;
    const stack_tf_value *config, *prior, *meta, *provider_config;
    bool deferral_allowed, write_only_allowed;
    const char *import_id, *prior_type;
    int64_t prior_version;

    /* In and out. */
    stack_tf_value *self, *identity;
    const char *private_data;
    size_t private_length;

    stack__diagnostic *diagnostics, **diagnostics_end;
    size_t errors, warnings;
    stack__replacement *replacements;
    stack__deferral deferred;
    bool save_partial, renews;
    unsigned renew_seconds;
};

void stack__call_start(stack_tf_call *call, stack__session *session);
/* Releases what stack_tf_own was given. Before the diagnostics are read, since it may add some. */
void stack__call_release(stack_tf_call *call);
void stack__call_end(stack_tf_call *call);

/* A null value of the entity's type; NULL when memory runs out. */
stack_tf_value *stack__call_new_object(stack_tf_call *call);

/* Errors about one value; `reason` completes "The value at PATH ...". The first blames the
 * provider's author, the second the configuration. */
void stack__diagnose_misuse(stack__scope *scope, const stack_tf_value *at, const char *reason);
void stack__diagnose_invalid(stack__scope *scope, const stack_tf_value *at, const char *reason);
/* An error that blames the provider's author for what the whole sentences of `format` say. */
void stack__diagnose_bug(stack_tf_call *call, const char *format, ...) STACK__PRINTF(2, 3);
/* An error from the scope's latest misfit, followed by `advice`. */
void stack__diagnose_misfit(stack_tf_call *call, const char *summary, const char *advice);

#endif
