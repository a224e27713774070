/* Any text is a policy document, a ceiling and a catalog. A form feed stands between two documents,
 * and what the second gains over the first, the first must lose to the second. */
#include "util/base/json.h"

#include <stack/stack.h>
#include <stdlib.h>
#include <string.h>

static stack_config *config_with(const char *policy, size_t length)
{
    stack__buffer json = {0};
    stack__json_emit(&json, "{\"config\":{\"aws\":{\"provision_inline_policy_document\":");
    stack__json_emit_string(&json, policy, length);
    stack__buffer_string(&json, "}}}");
    stack_config *config;
    if (stack_config_parse(&config, json.data, json.length, NULL) != STACK_OK)
        abort();
    stack__buffer_free(&json);
    return config;
}

static bool has_effect(const stack_config *before, const stack_config *after, const char *effect)
{
    stack_review *review;
    if (stack_review_configs(&review, before, after, NULL, NULL) != STACK_OK)
        abort();
    bool has = false;
    for (size_t i = 0; i < stack_review_count(review); i++)
        has |= strcmp(stack_review_get(review, i, "effect"), effect) == 0;
    stack_review_free(review);
    return has;
}

static void try_as_options(const char *text, size_t length, const stack_config *config)
{
    stack_review_options *ceiling = stack_review_options_new(),
                         *catalog = stack_review_options_new();
    stack_review *review;
    stack_status status = stack_review_options_set_ceiling(ceiling, text, length, NULL);
    if (stack_review_configs(&review, NULL, config, ceiling, NULL) != status)
        abort();
    stack_review_free(review);
    if (stack_review_options_set_catalog(catalog, text, length, NULL) == STACK_ERROR_NO_MEMORY)
        abort();
    stack_review_options_free(ceiling);
    stack_review_options_free(catalog);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data, *middle = size ? memchr(text, '\f', size) : NULL;
    if (!middle)
        return 0;
    size_t length = (size_t)(middle - text);
    stack_config *first = config_with(text, length),
                 *second = config_with(middle + 1, size - length - 1);
    if (has_effect(first, second, "gained") && !has_effect(second, first, "lost"))
        abort();
    try_as_options(text, length, second);
    stack_config_free(first);
    stack_config_free(second);
    return 0;
}
