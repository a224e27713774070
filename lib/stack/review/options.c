#include "stack/review/options.h"

#include <stdlib.h>

enum {
    MAX_CEILING_MIB = 16,
    MAX_CATALOG_MIB = 256
};

stack_review_options *stack_review_options_new(void)
{
    return calloc(1, sizeof(stack_review_options));
}

void stack_review_options_free(stack_review_options *options)
{
    if (options)
        stack__arena_free(&options->arena);
    free(options);
}

stack_status stack__review_options_check(const stack_review_options *options,
                                         stack__failure *failure)
{
    if (!options || options->arena.failed)
        return stack__failure_no_memory(failure);
    *failure = options->failure;
    return failure->status;
}

void stack_review_options_ignore_key(stack_review_options *options, const char *key)
{
    if (!options || stack__text_is_blank(key))
        return;
    stack__text text = stack__text_from(key);
    text.data = stack__text_trim(key, &text.length);
    text.data = stack__arena_copy(&options->arena, text.data, text.length);
    if (text.data)
        stack__texts_add(&options->arena, &options->ignored_keys, text);
}

/* Whether a setter is to go on. */
static bool takes(stack_review_options *options, const char *setting, size_t length, int most_mib)
{
    if (!options || options->failure.status != STACK_OK)
        return false;
    if (length > (size_t)most_mib << 20)
        stack__failure_set(&options->failure, STACK_ERROR_LIMIT, setting,
                           "The %s is larger than %d MiB, which is the limit.", setting, most_mib);
    return options->failure.status == STACK_OK;
}

static stack_status outcome(const stack_review_options *options, stack_error **error)
{
    stack__failure failure = {0};
    stack__review_options_check(options, &failure);
    return stack__failure_export(&failure, error);
}

stack_status stack_review_options_set_ceiling(stack_review_options *options, const char *json,
                                              size_t length, stack_error **error)
{
    length = json ? length : 0;
    if (!takes(options, "ceiling", length, MAX_CEILING_MIB))
        return outcome(options, error);
    options->ceiling = (stack__text){stack__arena_copy(&options->arena, json, length), length};
    /* Each review reads it again, since its variables belong to that review. */
    stack__iam trial = {0};
    stack__ceiling ceiling;
    if (options->ceiling.data)
        stack__ceiling_read(&trial, &ceiling, options->ceiling, &options->failure);
    stack__arena_free(&trial.lasting);
    return outcome(options, error);
}

stack_status stack_review_options_set_catalog(stack_review_options *options, const char *json,
                                              size_t length, stack_error **error)
{
    stack__text text = json ? (stack__text){json, length} : (stack__text){"", 0};
    if (takes(options, "catalog", text.length, MAX_CATALOG_MIB))
        stack__catalog_read(options, text, &options->failure);
    return outcome(options, error);
}
