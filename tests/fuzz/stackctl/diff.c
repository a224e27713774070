/* Whatever two files hold, we write valid JSON or give a reason, and none differs from itself. A
 * form feed stands between the two. Text that is no config is tried as a policy document. */
#include "stackctl/diff/diff.h"
#include "stackctl/common/input.h"
#include "stackctl/diff/render.h"
#include "stackctl/diff/state.h"

#include <stdlib.h>
#include <string.h>

static bool read_side(job_context *job, diff_side *side, const uint8_t *data, size_t size)
{
    stack__buffer bytes = {0}, config = {0};
    stack__text text;
    stack__buffer_append(&bytes, data, size);
    if (!input_take_text(job, &text, &bytes, 0, "it"))
        return false;
    if (side_read(job, side, text, "it"))
        return true;
    job->error = NULL;
    *side = (diff_side){0};
    stack__json_emit(&config, "{\"config\":{\"aws\":{\"provision_inline_policy_document\":");
    stack__json_emit_string(&config, text.data, text.length);
    stack__buffer_string(&config, "}}}");
    return side_parse(job, side, job_take(job, &config));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *middle = size ? memchr(data, '\f', size) : NULL;
    if (!middle)
        return 0;
    size_t first = (size_t)(middle - data);
    job_context job = {0};
    diff_side sides[2] = {0};
    config_diff diff, with_itself;
    if (read_side(&job, &sides[0], data, first) &&
        read_side(&job, &sides[1], middle + 1, size - first - 1) &&
        state_choose(&job, sides, NULL, NULL) &&
        diff_compare(&job, &diff, &sides[0], &sides[1], (string_list){0}) &&
        diff_compare(&job, &with_itself, &sides[1], &sides[1], (string_list){0})) {
        stack__json root;
        stack__text json = diff_json(&job, &diff);
        if (!stack__json_parse(&root, json.data, json.length, NULL) ||
            !diff_markdown(&job, &diff).length ||
            with_itself.count != with_itself.gaps + sides[1].is_not_applied)
            abort();
    } else if (!job_error(&job)) {
        abort();
    }
    side_close(&sides[0]);
    side_close(&sides[1]);
    job_free(&job);
    return 0;
}
