/* Create, read, update and destroy, as a resource's `rest` declares them. */
#include "plugin/rest/client.h"
#include "plugin/rest/declared/body.h"
#include "plugin/rest/declared/fill.h"
#include "plugin/rest/declared/id.h"
#include "plugin/rest/declared/object.h"

#include <string.h>

enum {
    /* A new object may take a moment to show. This many looks take 6 to 13 seconds. */
    MAX_LOOKS_FOR_NEW = 8
};

typedef struct watch {
    const stack__rest_model *rest;
    stack_tf_value *self;
    unsigned misses_left; /* How often the object may still be gone. */
} watch;

static bool is_declared(stack_tf_call *call, stack__rest_step step, const char *member)
{
    if (!step.method)
        stack__diagnose_bug(call, "%s calls stack_rest_%s, but declares no `rest.%s`.",
                            call->entity->name, member, member);
    return step.method != NULL;
}

static void report_gone(stack_tf_call *call, const stack__rest_model *rest,
                        const stack_tf_value *object)
{
    stack_tf_error(call, NULL, "The object is gone",
                   "The API has no %s \"%s\" now. Plan again to create another.",
                   rest->resource->name, stack__rest_import_id(call, rest, object));
}

/* One that never will be ready is an error. */
static bool is_ready(stack_tf_call *call, const watch *on, stack__json object)
{
    const stack_rest_status *declared = &on->rest->declared->status;
    const char *status = stack__rest_status_of(call, on->rest, object);
    if (stack__rest_status_is(status, declared->failed))
        stack_tf_error(call, NULL, "The object has failed",
                       "The %s \"%s\" has the %s \"%s\". Look at the API's side for the cause, and "
                       "apply again.",
                       on->rest->resource->name, stack__rest_import_id(call, on->rest, on->self),
                       declared->field, status);
    return !declared->ready || stack__rest_status_is(status, declared->ready);
}

static bool read_back(stack_tf_call *call, void *context)
{
    watch *on = context;
    stack__rest_answer answer = stack__rest_fetch(call, on->rest, on->self);
    if (answer.presence == STACK__REST_GONE && on->misses_left-- == 0)
        report_gone(call, on->rest, on->self);
    if (answer.presence != STACK__REST_THERE)
        return false;
    on->misses_left = 0;
    stack__rest_fill_whole(call, on->rest, on->self, answer.object);
    return is_ready(call, on, answer.object);
}

static const char *awaited_in_words(stack_tf_call *call, const stack_rest_status *status)
{
    if (!status->ready)
        return "the object to show";
    stack__buffer words = {0};
    const char *values = status->ready;
    size_t length;
    for (const char *value; (value = stack__words_next(&values, &length)) != NULL;)
        stack__buffer_format(&words, "%s%.*s", words.length ? " or " : "", (int)length, value);
    return stack_tf_format(call, "its `%s` to be %s", status->field,
                           stack__arena_take(&call->scope.arena, &words).data);
}

/* Reads the object until it is ready, unless `shown`, from the reply to a change, said it all. */
static void settle(stack_tf_call *call, watch on, stack__json shown)
{
    if (stack_tf_failed(call) || (stack__rest_shows_object(on.rest, shown) &&
                                  is_ready(call, &on, shown) && stack_tf_is_known(on.self, NULL)))
        return;
    stack_tf_wait(call, read_back, &on, awaited_in_words(call, &on.rest->declared->status));
}

/* Such a create would take over someone else's object, and a later destroy would delete it. */
static bool would_overwrite(stack_tf_call *call, const stack__rest_model *rest,
                            const stack_tf_value *self)
{
    bool replaces =
        !strcmp(rest->create.method, "PUT") || !strcmp(rest->create.path, rest->declared->path);
    if (!replaces || rest->declared->always_exists || stack__rest_missing_id(rest, self) ||
        stack__rest_fetch(call, rest, self).presence != STACK__REST_THERE)
        return false;
    stack_tf_error(call, NULL, "The object already exists",
                   "The API has this %s, and creating it would overwrite it. Import it with the id "
                   "\"%s\", or delete it first.",
                   rest->resource->name, stack__rest_import_id(call, rest, self));
    return true;
}

static void take_id_from_location(stack_tf_call *call, const stack__rest_model *rest,
                                  stack_tf_value *self, const stack_rest_reply *reply)
{
    const char *location = stack_rest_header(reply, "Location");
    const char *path = location ? stack__rest_path_of_link(call, reply, location) : NULL;
    if (path)
        stack__rest_take_id_from_path(call, rest, self, path);
}

void stack_rest_create(stack_tf_call *call, stack_tf_value *self)
{
    const stack__rest_model *rest = stack__rest_model_of(call);
    if (!rest || !is_declared(call, rest->create, "create") || would_overwrite(call, rest, self))
        return;
    const stack_rest_request request = {.method = rest->create.method,
                                        .path = rest->create.path,
                                        .values = self,
                                        .body = stack__rest_whole_body(call, rest, self)};
    const stack_rest_reply *reply = stack_rest_send(call, &request);
    if (!reply)
        return;

    stack__json shown = stack__rest_answer_from(call, rest, reply).object;
    stack__rest_fill_given(call, rest, self, shown);
    if (stack__rest_missing_id(rest, self))
        take_id_from_location(call, rest, self, reply);
    const char *missing = stack__rest_missing_id(rest, self);
    if (missing) {
        const char *advice = stack_tf_format(
            call,
            "Neither its body nor its Location gives the `%s`, so nothing is stored. Look whether "
            "the object was made, and import or delete it before you apply again.",
            missing);
        stack__rest_reject(call, reply, "The API did not name the new object",
                           advice ? advice : "");
        call->fill.misfit = false; /* Which would store the object. */
        return;
    }
    stack_tf_save_partial(call);
    settle(call, (watch){rest, self, MAX_LOOKS_FOR_NEW - 1}, shown);
}

void stack_rest_read(stack_tf_call *call, stack_tf_value *self)
{
    const stack__rest_model *rest = stack__rest_model_of(call);
    if (!rest)
        return;
    stack__rest_answer answer = stack__rest_fetch(call, rest, self);
    if (answer.presence == STACK__REST_THERE)
        stack__rest_fill_whole(call, rest, self, answer.object);
    else if (answer.presence == STACK__REST_GONE && call->entity->kind == STACK__RESOURCE)
        stack_tf_set_null(self, NULL);
    else if (answer.presence == STACK__REST_GONE)
        stack_tf_error(call, NULL, "No such object",
                       "The API has no %s \"%s\". Check the arguments.", rest->resource->name,
                       stack__rest_import_id(call, rest, self));
}

/* An API that takes a patch only as application/json says so in its `headers`. */
static const char *const *patch_headers(const stack_tf_call *call)
{
    static const char *const merge_patch[] = {"Content-Type: application/merge-patch+json", NULL};
    for (const char *const *line = call->session->model->declared.rest->headers; line && *line;
         line++)
        if (stack__text_has_prefix_nocase(*line, "Content-Type:"))
            return NULL;
    return merge_patch;
}

/* The object is asked for where it was, since the update may rename it. */
static stack__rest_answer send_update(stack_tf_call *call, const stack__rest_model *rest,
                                      const stack_tf_value *self, const stack_tf_value *prior)
{
    const char *patch = stack__rest_patch_body(call, rest, self, prior);
    if (!patch || !*patch)
        return (stack__rest_answer){.presence = patch ? STACK__REST_THERE : STACK__REST_UNTOLD};
    bool merges = !strcmp(rest->update.method, "PATCH");
    return stack__rest_ask(
        call, rest,
        (stack_rest_request){.method = rest->update.method,
                             .path = rest->update.path,
                             .values = prior,
                             .body = merges ? patch : stack__rest_whole_body(call, rest, self),
                             .headers = merges ? patch_headers(call) : NULL});
}

static void keep_unknown_id(const stack__rest_model *rest, stack_tf_value *self,
                            const stack_tf_value *prior)
{
    for (size_t i = 0; i < rest->root.attribute->count; i++) {
        const char *name = rest->root.children[i].attribute->declared.name;
        if (rest->root.children[i].is_in_path && !stack_tf_is_known(self, name))
            stack_tf_set_value(self, name, stack_tf_get(prior, name));
    }
}

void stack_rest_update(stack_tf_call *call, stack_tf_value *self)
{
    const stack__rest_model *rest = stack__rest_model_of(call);
    if (!rest || !is_declared(call, rest->update, "update"))
        return;
    const stack_tf_value *prior = stack_tf_prior(call);
    if (stack_tf_is_null(prior, NULL)) {
        stack__diagnose_bug(call, "%s calls stack_rest_update outside `update`.",
                            call->entity->name);
        return;
    }
    keep_unknown_id(rest, self, prior);
    stack__rest_answer answer = send_update(call, rest, self, prior);
    if (answer.presence == STACK__REST_GONE)
        report_gone(call, rest, prior);
    if (answer.presence != STACK__REST_THERE)
        return;
    stack__rest_fill_given(call, rest, self, answer.object);
    settle(call, (watch){rest, self, 0}, answer.object);
    /* The API took the change, which may have renamed the object or shown a secret once. */
    if (stack_tf_failed(call) && !stack__rest_missing_id(rest, self))
        stack_tf_save_partial(call);
}

static bool has_gone(stack_tf_call *call, void *context)
{
    const watch *on = context;
    return stack__rest_fetch(call, on->rest, on->self).presence == STACK__REST_GONE;
}

void stack_rest_destroy(stack_tf_call *call, stack_tf_value *self)
{
    const stack__rest_model *rest = stack__rest_model_of(call);
    if (!rest)
        return;
    stack__rest_answer answer = stack__rest_ask(call, rest,
                                                (stack_rest_request){.method = rest->destroy.method,
                                                                     .path = rest->destroy.path,
                                                                     .values = self});
    if (answer.presence == STACK__REST_THERE && rest->declared->status.field &&
        !rest->declared->always_exists)
        stack_tf_wait(call, has_gone, &(watch){rest, self, 0}, "the object to go");
}
