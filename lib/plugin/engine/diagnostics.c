#include "plugin/engine/diagnostics.h"

#include "plugin/engine/secrets.h"
#include "util/base/utf8.h"

#define BUG_SUMMARY "Bug in the provider"
#define BUG_ADVICE " Report this to the provider's author."

enum {
    MAX_TEXT = 64 * 1024
};

typedef enum diagnostic_kind {
    HANDLER_WARNING,
    HANDLER_ERROR,
    PLAIN_ERROR
} diagnostic_kind;

/* Terraform drops a whole reply that holds invalid UTF-8, and prints control characters raw. */
static const char *printable(stack__arena *arena, const char *text)
{
    stack__buffer clean = {0};
    size_t length = text ? stack__text_length_within(text, MAX_TEXT) : 0;
    const char *copy = NULL;
    if (stack__utf8_append_printable(&clean, text, length))
        copy = stack__arena_copy(arena, clean.data, clean.length);
    arena->failed |= !copy;
    stack__buffer_free(&clean);
    return copy;
}

static const char *prepare(stack_tf_call *call, diagnostic_kind kind, const char *text)
{
    if (text && kind != PLAIN_ERROR)
        text = stack__secrets_hide(call, text, strlen(text));
    return printable(&call->scope.arena, text);
}

/* The call's counters do not serve: each validator starts with no errors. */
static bool has_room(const stack_tf_call *call, bool is_error)
{
    size_t count = 0;
    for (const stack__diagnostic *next = call->diagnostics; next; next = next->next)
        count += next->is_error == is_error;
    return count < STACK__MAX_DIAGNOSTICS;
}

STACK__PRINTF(5, 0)
static void add(stack_tf_call *call, diagnostic_kind kind, const stack_tf_value *at,
                const char *summary, const char *format, va_list arguments)
{
    bool is_error = kind != HANDLER_WARNING;
    if (++*(is_error ? &call->errors : &call->warnings) > STACK__MAX_DIAGNOSTICS ||
        !has_room(call, is_error))
        return;
    stack__arena *arena = &call->scope.arena;
    /* Paths are relative to the call's own block. */
    const stack_tf_value *root = at ? stack__value_root(at) : NULL;
    if (root == call->meta ||
        (root == call->provider_config && call->entity->kind != STACK__PROVIDER))
        at = NULL;

    stack__diagnostic made = {
        .is_error = is_error,
        .at = at,
        .summary = prepare(call, kind, summary && *summary ? summary : "Provider message"),
        .detail = prepare(call, kind, format ? stack__arena_vformat(arena, format, arguments) : ""),
    };
    stack__diagnostic *stored = stack__arena_alloc(arena, sizeof *stored);
    if (!stored || !made.summary || !made.detail)
        return;
    *stored = made;
    *call->diagnostics_end = stored;
    call->diagnostics_end = &stored->next;
}

void stack_tf_error(stack_tf_call *call, const stack_tf_value *at, const char *summary,
                    const char *detail_format, ...)
{
    va_list arguments;
    va_start(arguments, detail_format);
    add(call, HANDLER_ERROR, at, summary, detail_format, arguments);
    va_end(arguments);
}

void stack_tf_warning(stack_tf_call *call, const stack_tf_value *at, const char *summary,
                      const char *detail_format, ...)
{
    va_list arguments;
    va_start(arguments, detail_format);
    add(call, HANDLER_WARNING, at, summary, detail_format, arguments);
    va_end(arguments);
}

void stack__diagnose_plainly(stack_tf_call *call, const stack_tf_value *at, const char *summary,
                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(call, PLAIN_ERROR, at, summary, format, arguments);
    va_end(arguments);
}

bool stack_tf_failed(const stack_tf_call *call)
{
    return call->errors > 0 || call->scope.arena.failed;
}

static void report(stack_tf_call *call, const stack_tf_value *at, const char *summary,
                   const char *reason, const char *advice)
{
    if (call->errors >= STACK__MAX_DIAGNOSTICS)
        return;
    const char *path = stack__value_path(&call->scope.arena, at);
    if (*path)
        stack_tf_error(call, at, summary, "`%s` %s.%s", path, reason, advice);
    else
        stack_tf_error(call, at, summary, "The %s of %s %s.%s",
                       call->entity->kind == STACK__FUNCTION ? "value" : "object",
                       call->entity->name, reason, advice);
}

/* The scope is a call's first member. */
void stack__diagnose_misuse(stack__scope *scope, const stack_tf_value *at, const char *reason)
{
    report((stack_tf_call *)scope, at, BUG_SUMMARY, reason, BUG_ADVICE);
}

void stack__diagnose_bug(stack_tf_call *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *mistake = stack__arena_vformat(&call->scope.arena, format, arguments);
    va_end(arguments);
    if (mistake)
        stack_tf_error(call, NULL, BUG_SUMMARY, "%s" BUG_ADVICE, mistake);
}

void stack__diagnose_invalid(stack__scope *scope, const stack_tf_value *at, const char *reason)
{
    report((stack_tf_call *)scope, at, "Invalid value", reason, "");
}

void stack__diagnose_misfit(stack_tf_call *call, const char *summary, const char *advice)
{
    if (!call->scope.arena.failed)
        report(call, call->scope.misfit_at, summary, call->scope.misfit_reason, advice);
}
