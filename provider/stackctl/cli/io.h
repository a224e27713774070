/* Reading what users give, and printing results. Each returns an exit status, and has already
 * reported any failure. */
#ifndef STACKCTL_CLI_IO_H
#define STACKCTL_CLI_IO_H

#include "tool/tfjson/document.h"

enum {
    MAX_INPUT_MIB = 256
};

/* Reads a file, or stdin for "-", as UTF-8. */
int read_input(stack__buffer *text, const char *path);
/* The same for Terraform's JSON. `document` borrows `text`. */
int read_terraform(tf_document *document, stack__buffer *text, const char *path);
/* What to call `path` in a message. */
const char *input_name(const char *path);

/* Writes `text` to stdout, unless building it failed, and frees it. */
int print_buffer(stack__buffer *text);
/* The same for JSON, which is indented. */
int print_json(stack__buffer *json);

#endif
