#include "plugin/rules/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    /* For one string. */
    MAX_STEPS = 10 * 1000 * 1000,
    MAX_HEAP_KIB = 64 * 1024
};

struct stack__pattern {
    const pcre2_code *code;
};

static void *allocate(size_t size, void *arena)
{
    return stack__arena_alloc(arena, size);
}

static void leave_to_arena(void *memory, void *arena)
{
    (void)memory;
    (void)arena;
}

const stack__pattern *stack__pattern_compile(stack__arena *arena, const char *text,
                                             const char **problem)
{
    pcre2_general_context *memory = pcre2_general_context_create(allocate, leave_to_arena, arena);
    pcre2_compile_context *options = memory ? pcre2_compile_context_create(memory) : NULL;
    stack__pattern *pattern = stack__arena_alloc(arena, sizeof *pattern);
    *problem = NULL;
    if (!options || !pattern)
        return NULL;
    /* The default depends on how PCRE2 was built. */
    pcre2_set_newline(options, PCRE2_NEWLINE_LF);
    int error;
    size_t offset;
    pattern->code = pcre2_compile((PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED,
                                  PCRE2_UTF | PCRE2_ANCHORED | PCRE2_ENDANCHORED |
                                      PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_BACKSLASH_C,
                                  &error, &offset, options);
    if (pattern->code)
        return pattern;
    PCRE2_UCHAR reason[160] = "";
    pcre2_get_error_message(error, reason, sizeof reason);
    *problem = stack__arena_format(arena, "%s, at offset %zu", (const char *)reason, offset);
    return NULL;
}

stack__pattern_result stack__pattern_match(const stack__pattern *pattern, const char *text,
                                           size_t length)
{
    /* With no context these take memory from malloc, and not from the arena that threads share. */
    pcre2_match_context *limits = pcre2_match_context_create(NULL);
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    int result = PCRE2_ERROR_NOMEMORY;
    if (limits && data) {
        pcre2_set_match_limit(limits, MAX_STEPS);
        pcre2_set_depth_limit(limits, MAX_STEPS);
        pcre2_set_heap_limit(limits, MAX_HEAP_KIB);
        result = pcre2_match(pattern->code, (PCRE2_SPTR)text, length, 0, 0, data, limits);
    }
    pcre2_match_data_free(data);
    pcre2_match_context_free(limits);
    if (result >= 0)
        return STACK__PATTERN_MATCHES;
    if (result == PCRE2_ERROR_NOMATCH)
        return STACK__PATTERN_MISMATCHES;
    return result == PCRE2_ERROR_NOMEMORY ? STACK__PATTERN_OUT_OF_MEMORY
                                          : STACK__PATTERN_PAST_LIMITS;
}
