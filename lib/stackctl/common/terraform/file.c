/* Getting Terraform's JSON from a file or a pipe. */
#include "util/os/file.h"
#include "stackctl/common/input.h"
#include "stackctl/common/terraform/document.h"
#include "util/os/signals.h"

typedef struct loading {
    stack__buffer bytes;
    const char *path;
    int problem;
} loading;

static void load(void *context)
{
    loading *input = context;
    input->problem = input_load(&input->bytes, input->path);
}

bool terraform_read_file(job_context *job, terraform_document *document, const char *path)
{
    loading input = {.bytes.limit = LARGE_FILE_LIMIT, .path = path};
    stack__fs_info info;
    /* Ctrl-C reaches a piped apply too. It needs its reader while it stops: a broken pipe would
     * kill it before it has saved its state. So once it has begun to write, Ctrl-C waits. */
    if (path == standard_input && stack__fs_describe_fd(&info, STACK__STDIN) == 0 &&
        info.kind == STACK__FS_PIPE) {
        stack__fs_await_input();
        stack__signals_defer_interrupt(load, &input);
    } else {
        load(&input);
    }
    if (stack__text_has_prefix(stack__buffer_text(&input.bytes), "PK\3\4")) {
        stack__buffer_free(&input.bytes);
        return JOB_FAIL(
            job,
            "cannot use %s: it is a saved plan; give the output of `terraform show -json PLAN`",
            path);
    }
    stack__text text;
    if (!input_take_text(job, &text, &input.bytes, input.problem, path))
        return false;
    if (!terraform_read(job, document, text))
        return job_explain(job, "cannot use %s", path);
    if (document->skipped_lines)
        job_note(job, "skipped %zu line%s of plain text in %s", document->skipped_lines,
                 document->skipped_lines == 1 ? "" : "s", path);
    return true;
}
