#include "stack/review/output/lines.h"

void stack__review_write(stack__review_output *out, const stack_review *review)
{
    if (out->format == STACK_REVIEW_JSON)
        stack__write_json(out, review);
    else if (out->format == STACK_REVIEW_MARKDOWN)
        stack__write_markdown(out, review);
    else
        stack__write_table(out, review);
    stack__output_flush(out, true);
}

stack_status stack_review_to_text(char **text, const stack_review *review,
                                  stack_review_format format, size_t width, stack_error **error)
{
    stack__failure failure = {0};
    stack__review_output out = {.format = format, .width = width};
    if (!text || !review)
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "The review or the out-parameter is NULL.");
    else if ((unsigned)format > STACK_REVIEW_JSON)
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "This release of libstack does not know the format %d.", (int)format);
    else
        stack__review_write(&out, review);
    if (out.text.failed) {
        stack__failure_no_memory(&failure);
        stack__buffer_free(&out.text);
    }
    if (text)
        *text = out.text.data;
    return stack__failure_export(&failure, error);
}
