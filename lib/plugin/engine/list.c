/* `find` gathers the objects, and each is then finished in a call of its own. So `read` never runs
 * inside `find`, which may hold a lock, and what it allocates does not add up. */
#include "plugin/engine/list.h"

#include "plugin/engine/engine.h"
#include "plugin/engine/run.h"
#include "plugin/engine/semantic/result.h"
#include "plugin/engine/shape.h"
#include "plugin/value/misuse.h"
#include "util/base/utf8.h"

enum {
    MAX_DISPLAY_NAME = 1024
};

typedef struct stack__found_object {
    struct stack__found_object *next;
    stack_tf_value *object;
    const char *display_name;
} found;

static const char *display_name_from(stack__arena *arena, const char *text)
{
    stack__buffer clean = {0};
    size_t length = text ? stack__text_length_within(text, MAX_DISPLAY_NAME) : 0;
    arena->failed |= !stack__utf8_append_printable(&clean, text, length);
    const char *copy = stack__arena_copy(arena, clean.data, clean.length);
    stack__buffer_free(&clean);
    return copy;
}

/* Terraform must not take the part of a list for the whole. */
static bool may_go_on(stack_tf_call *call)
{
    if (!stack_tf_failed(call) && stack_tf_cancelled(call, 0))
        stack_tf_error(call, NULL, "Interrupted", "The list of %s is not complete.",
                       call->entity->name);
    return !stack_tf_failed(call);
}

stack_tf_value *stack_tf_list_add(stack_tf_call *call, const char *display_name)
{
    stack__listing *listing = call->listing;
    if (!listing)
        stack__diagnose_bug(call, "%s calls stack_tf_list_add outside a list's `find`.",
                            call->entity->name);
    if (!listing || listing->room <= 0 || !may_go_on(call))
        return NULL;
    stack__arena *arena = &call->scope.arena;
    found made = {.object = stack__value_new(&call->scope, call->entity->listed->root.type),
                  .display_name = display_name_from(arena, display_name)};
    found *added = stack__arena_alloc(arena, sizeof *added);
    if (arena->failed || !stack__value_open(arena, made.object, 0))
        return NULL;
    *added = made;
    *listing->end = added;
    listing->end = &added->next;
    listing->latest = added->object;
    listing->room--;
    return added->object;
}

static void check_identity(stack_tf_call *result)
{
    const stack__attribute *root = &result->entity->root;
    for (size_t i = 0; i < stack__value_count(result->self); i++) {
        const stack_tf_value *part = result->self->children->at[i];
        if (stack__attribute_has_flag(&root->children[i], STACK_TF_IDENTITY) &&
            !stack__attribute_has_flag(&root->children[i], STACK_TF_OPTIONAL) &&
            part->state == STACK__VALUE_NULL)
            stack__value_misuse(part, "is part of the identity, but `find` did not set it");
    }
    if (!stack_tf_failed(result))
        stack__identity_derive(result);
    if (!result->identity && !stack_tf_failed(result))
        stack__value_misuse(result->self, "has no identity: every IDENTITY attribute is null");
}

/* As an import by identity does, so that a configuration made from it plans no change. */
static void read_whole(stack_tf_call *result)
{
    stack_tf_handler *import_state = result->entity->resource.import_state;
    if (import_state) {
        stack__result_begin(result, STACK__FILL_A_REFRESH);
        stack__run_handler(result, "import_state", import_state);
        stack__result_end(result);
        stack__shape_finish(result);
    }
    result->prior = result->self;
    if (!stack_tf_failed(result))
        stack__resource_read(result);
}

/* Their paths lead into the resource, which the list block does not hold. */
static void adopt_diagnostics(stack_tf_call *call, const stack_tf_call *result, const char *name)
{
    for (const stack__diagnostic *next = result->diagnostics; next; next = next->next)
        (next->is_error ? stack_tf_error : stack_tf_warning)(call, NULL, next->summary, "%s%s%s%s",
                                                             *name ? "For \"" : "", name,
                                                             *name ? "\": " : "", next->detail);
    call->scope.arena.failed |= result->scope.arena.failed;
}

static void deliver(stack_tf_call *call, const found *entry, bool whole, stack__list_sink *sink)
{
    stack_tf_call result;
    stack__call_start(&result, call->session);
    result.configuration = call->configuration;
    result.cancel_fd = call->cancel_fd;
    result.transport = call->transport;
    result.entity = call->entity->listed;
    result.self = stack__value_clone(&result.scope, entry->object);
    stack__shape_finish(&result);
    stack__shape_apply_defaults(&result, &result.entity->root, result.self);
    if (!stack_tf_failed(&result))
        check_identity(&result);
    if (whole && !stack_tf_failed(&result))
        read_whole(&result);
    stack__call_release(&result);

    adopt_diagnostics(call, &result, entry->display_name);
    bool exists = !stack_tf_is_null(result.self, NULL);
    if (!whole)
        result.self = NULL;
    if (exists && !stack_tf_failed(call)) {
        bool was_sent = sink(call, &result, entry->display_name);
        /* Unless the call was cancelled, only a lack of memory keeps a result back. */
        if (!was_sent && may_go_on(call))
            call->scope.arena.failed = true;
    }
    stack__call_end(&result);
}

void stack__list_resources(stack_tf_call *call, int64_t limit, bool whole_objects,
                           stack__list_sink *sink)
{
    stack__listing listing = {.end = &listing.first, .room = limit};
    if (!stack__shape_start_from_config(call) || !stack__provider_require(call))
        return;
    call->listing = &listing;
    stack__run_handler(call, "find", call->entity->list.find);
    call->listing = NULL;
    stack__call_release(call);
    for (const found *next = listing.first; may_go_on(call) && next; next = next->next)
        deliver(call, next, whole_objects, sink);
}
