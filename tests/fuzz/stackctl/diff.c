/* Whatever two files hold, we write valid JSON or give a reason, and none differs from itself. A
 * form feed stands between the two. One file alone is tried as a plan with IAM resources. */
#include "stack/review/review.h"
#include "stackctl/changes/access/access.h"
#include "stackctl/common/input.h"
#include "stackctl/common/review/state.h"

#include <stdlib.h>
#include <string.h>

static bool take_text(job_context *job, stack__text *text, const uint8_t *data, size_t size)
{
    stack__buffer bytes = {0};
    stack__buffer_append(&bytes, data, size);
    return input_take_text(job, text, &bytes, 0, "it");
}

static void check_and_free(job_context *job, stack_review *review)
{
    if (!review && !job_error(job))
        abort();
    for (stack_review_format format = 0; review && format <= STACK_REVIEW_JSON; format++) {
        char *text;
        stack__json root;
        if (stack_review_to_text(&text, review, format, 40, NULL) != STACK_OK ||
            (format == STACK_REVIEW_JSON && !stack__json_parse(&root, text, strlen(text), NULL)))
            abort();
        stack_string_free(text);
    }
    stack_review_free(review);
}

static void compare(job_context *job, const stack__text texts[2],
                    const stack_review_options *options)
{
    review_side sides[2] = {0};
    if (side_read(job, sides, OLD, texts[OLD], "it") &&
        side_read(job, sides, NEW, texts[NEW], "it") && state_choose(job, sides, NULL, NULL)) {
        check_and_free(job, sides_review(job, sides, options));
        stack_review *itself =
            sides_review(job, (const review_side[]){sides[NEW], sides[NEW]}, NULL);
        if (itself && stack_review_count(itself) != itself->gaps + sides[NEW].is_not_applied)
            abort();
        stack_review_free(itself);
    } else if (!job_error(job)) {
        abort();
    }
    side_close(&sides[OLD]);
    side_close(&sides[NEW]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char ceiling[] = "{\"gcp\":{\"allow\":[\"a*\"]},\"urls\":[\"https://*.a/*\"]}";
    stack_review_options *options = stack_review_options_new();
    if (stack_review_options_set_ceiling(options, ceiling, strlen(ceiling), NULL) != STACK_OK)
        abort();
    const uint8_t *middle = size ? memchr(data, '\f', size) : NULL;
    size_t first = middle ? (size_t)(middle - data) : size;
    job_context job = {0};
    stack__text texts[2];
    bool has_first = take_text(&job, &texts[OLD], data, first);
    if (has_first && !middle)
        check_and_free(&job, plan_review_access(&job, input_try_object(&job, texts[OLD]),
                                                (string_list){0}, options));
    else if (has_first && take_text(&job, &texts[NEW], middle + 1, size - first - 1))
        compare(&job, texts, options);
    stack_review_options_free(options);
    job_free(&job);
    return 0;
}
