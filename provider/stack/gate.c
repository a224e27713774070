/* Stopping a plan whose config asks for access that the customer has not agreed to. */
#include "provider.h"
#include "util/base/encoding.h"
#include "util/os/clock.h"
#include "util/os/file.h"
#include "util/os/problem.h"

#include <errno.h>
#include <string.h>

enum {
    MAX_FILE_MIB = 128,  /* The largest config, in UTF-16. */
    MAX_WAIT_MS = 60000, /* The file may be a pipe. */
    ROW_WIDTH = 76,      /* Terraform wraps wider lines, and puts a bar before each. */
    MAX_ROWS_LENGTH = 48 * 1024
};

/* `text` is the caller's to free, whatever the result. */
static bool read_file(stack_tf_call *call, stack__buffer *text, const stack_tf_value *config,
                      const char *attribute)
{
    const char *path = stack_tf_string(config, attribute);
    *text = (stack__buffer){.limit = (size_t)MAX_FILE_MIB << 20};
    stack__encoding_error encoding;
    int problem = stack__fs_read_until(text, path, stack__clock_now_ms() + MAX_WAIT_MS,
                                       stack_tf_cancel_fd(call));
    if (!problem && stack__text_decode(text, &encoding))
        return true;
    if (problem || text->failed)
        stack_tf_error(call, stack_tf_get(config, attribute), "Invalid provider setting",
                       "Cannot read %s, which is the %s: %s.", path, attribute,
                       stack__problem_text(problem ? problem : ENOMEM));
    else
        stack_tf_error(call, stack_tf_get(config, attribute), "Invalid provider setting",
                       "%s is %s.", path, encoding.reason);
    return false;
}

static stack_status read_approved(access_gate *gate, stack__buffer text, stack_error **error)
{
    return stack_config_parse(&gate->approved, text.data, text.length, error);
}

static stack_status read_ceiling(access_gate *gate, stack__buffer text, stack_error **error)
{
    gate->options = stack_review_options_new();
    return stack_review_options_set_ceiling(gate->options, text.data, text.length, error);
}

static void load(stack_tf_call *call, access_gate *gate, const stack_tf_value *config,
                 const char *attribute,
                 stack_status (*read)(access_gate *, stack__buffer, stack_error **))
{
    if (!is_set(config, attribute))
        return;
    stack__buffer text;
    stack_error *error = NULL;
    if (read_file(call, &text, config, attribute) && read(gate, text, &error) != STACK_OK)
        stack_tf_error(call, stack_tf_get(config, attribute), "Invalid provider setting", "%s: %s",
                       stack_tf_string(config, attribute), stack_error_message(error));
    stack_error_free(error);
    stack__buffer_free(&text);
}

void gate_configure(stack_tf_call *call, access_gate *gate, const stack_tf_value *config)
{
    load(call, gate, config, "approved_config_file", read_approved);
    load(call, gate, config, "access_ceiling_file", read_ceiling);
}

void gate_free(access_gate *gate)
{
    stack_config_free(gate->approved);
    stack_review_options_free(gate->options);
}

/* ---- Checking ---- */

/* The worst rows come first, so the end is what can be spared. */
static void report_rows(stack_tf_call *call, const access_gate *gate, const char *rows)
{
    size_t length = strlen(rows);
    bool is_cut = length > MAX_ROWS_LENGTH;
    while (is_cut && (length > MAX_ROWS_LENGTH || (length && rows[length] != '\n')))
        length--;
    stack_tf_error(
        call, NULL, "stack config asks for access that is not approved",
        "%.*s%s\n%s%sTo destroy the stack as it is, use `terraform destroy -refresh=false`.",
        (int)length, rows, is_cut ? "\n\nThere is more, which stackctl shows.\n" : "",
        gate->approved ? "To approve new access, review it, and save the config to "
                         "approved_config_file with `stackctl config`. "
                       : "",
        gate->options ? "To allow what is over the ceiling, add it to access_ceiling_file. " : "");
}

bool gate_passes(stack_tf_call *call, const stack_config *config)
{
    const access_gate *gate = &((const provider_data *)stack_tf_provider_data(call))->gate;
    if (!gate->approved && !gate->options)
        return true;
    /* Beside itself, a config has only the rows that are over the ceiling. */
    const stack_config *before = gate->approved ? gate->approved : config;
    stack_review *review = NULL;
    stack_error *error = NULL;
    char *rows = NULL;
    stack_status status = stack_review_configs(&review, before, config, gate->options, &error);
    bool passes = !stack_review_needs_approval(review);
    if (status == STACK_OK && !passes)
        status = stack_review_to_text(&rows, review, STACK_REVIEW_TABLE, ROW_WIDTH, &error);
    if (status != STACK_OK)
        stack_tf_error(call, NULL, "review stack config failed", "%s", stack_error_message(error));
    else if (!passes)
        report_rows(call, gate, rows);
    stack_string_free(rows);
    stack_error_free(error);
    stack_review_free(review);
    return passes;
}
