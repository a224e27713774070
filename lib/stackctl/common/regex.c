#include "stackctl/common/regex.h"

#include "util/base/utf8.h"

#include <stdlib.h>
#include <string.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

enum {
    /* The matcher keeps two lists of states, with three numbers in each state. No byte of a pattern
     * adds more than two states. */
    WORKSPACE_PER_BYTE = 2 * 3 * 2,
    LEAST_WORKSPACE = 64
};

struct regex {
    const pcre2_code *code;
    size_t workspace_size;
};

static void *allocate(size_t size, void *arena)
{
    return stack__arena_alloc(arena, size);
}

static void leave_to_arena(void *memory, void *arena)
{
    (void)memory, (void)arena;
}

static void fail_with(job_context *job, int error)
{
    PCRE2_UCHAR reason[160] = "";
    pcre2_get_error_message(error, reason, sizeof reason);
    job_fail(job, JOB_FAILED, "the pattern cannot be used: %s; write a simpler one",
             (const char *)reason);
}

static bool compile(job_context *job, regex *compiled, stack__arena *arena, const char *pattern)
{
    pcre2_general_context *memory = pcre2_general_context_create(allocate, leave_to_arena, arena);
    pcre2_compile_context *settings = memory ? pcre2_compile_context_create(memory) : NULL;
    /* Not PCRE2_ENDANCHORED, with which this matcher accepts a match of the text's start. */
    const char *whole = stack__arena_format(arena, "(?:%s)\\z", pattern);
    if (!settings || !whole)
        return JOB_NO_MEMORY(job);
    int error;
    size_t offset;
    compiled->code =
        pcre2_compile((PCRE2_SPTR)whole, PCRE2_ZERO_TERMINATED,
                      PCRE2_UTF | PCRE2_ANCHORED | PCRE2_DOTALL, &error, &offset, settings);
    compiled->workspace_size = LEAST_WORKSPACE + WORKSPACE_PER_BYTE * strlen(whole);
    if (arena->failed)
        return JOB_NO_MEMORY(job);
    if (!compiled->code)
        fail_with(job, error);
    return compiled->code != NULL;
}

const regex *regex_compile(job_context *job, const char *pattern)
{
    regex *compiled = stack__arena_alloc(&job->arena, sizeof *compiled);
    return compiled && compile(job, compiled, &job->arena, pattern) ? compiled : NULL;
}

bool regex_matches(job_context *job, const regex *compiled, const char *text, size_t length)
{
    stack__buffer subject = {0};
    stack__utf8_append_lossy(&subject, text, length);
    int *workspace = malloc(compiled->workspace_size * sizeof *workspace);
    pcre2_match_data *data = pcre2_match_data_create(1, NULL);
    int result = PCRE2_ERROR_NOMEMORY;
    if (workspace && data && !subject.failed)
        result =
            pcre2_dfa_match(compiled->code, (PCRE2_SPTR)stack__buffer_text(&subject),
                            subject.length, 0, 0, data, NULL, workspace, compiled->workspace_size);
    pcre2_match_data_free(data);
    free(workspace);
    stack__buffer_free(&subject);

    if (result == PCRE2_ERROR_NOMEMORY)
        return JOB_NO_MEMORY(job);
    if (result < 0 && result != PCRE2_ERROR_NOMATCH)
        fail_with(job, result);
    return result >= 0;
}

bool regex_test(job_context *job, const char *pattern, const char *text)
{
    stack__arena scratch = {0};
    regex compiled;
    bool matches = compile(job, &compiled, &scratch, pattern) &&
                   regex_matches(job, &compiled, text, strlen(text));
    stack__arena_free(&scratch);
    return matches;
}
