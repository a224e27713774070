#include "cli/io.h"

#include "cli/cli.h"
#include "tool/controlplane/encoding.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *input_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

int read_input(stack__buffer *text, const char *path)
{
    text->limit = (size_t)MAX_INPUT_MIB << 20;
    int problem = strcmp(path, "-") == 0 ? stack__buffer_read_fd(text, STDIN_FILENO)
                                         : stack__buffer_read_file(text, path);
    if (problem == EFBIG)
        return cli_fail(CLI_FAILED, "cannot read %s: it is over %d MiB", input_name(path),
                        MAX_INPUT_MIB);
    if (problem || (problem = stack__recode_to_utf8(text)))
        return cli_fail(CLI_FAILED, "cannot read %s: %s", input_name(path),
                        stack__read_problem(problem));
    return CLI_OK;
}

/* Ctrl-C reaches a piped apply too. It needs its reader while it stops: a broken pipe would kill
 * it before it has saved its state. So once it has begun to write, SIGINT waits for its end. */
static int read_to_the_end(stack__buffer *text, const char *path)
{
    struct stat input;
    if (strcmp(path, "-") != 0 || fstat(STDIN_FILENO, &input) != 0 || !S_ISFIFO(input.st_mode))
        return read_input(text, path);
    poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
    sigset_t interrupt, before;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigprocmask(SIG_BLOCK, &interrupt, &before);
    int status = read_input(text, path);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

int read_terraform(tf_document *document, stack__buffer *text, const char *path)
{
    stack__buffer problem = {0};
    int status = read_to_the_end(text, path);
    if (status != CLI_OK)
        return status;
    if (!tf_read(document, stack__buffer_text(text), text->length, &problem))
        status = cli_fail(CLI_FAILED, "cannot use %s: %s", input_name(path),
                          stack__buffer_text(&problem));
    else if (document->skipped_lines)
        cli_note("skipped %zu line%s of plain text in %s", document->skipped_lines,
                 document->skipped_lines == 1 ? "" : "s", input_name(path));
    stack__buffer_free(&problem);
    return status;
}

int print_buffer(stack__buffer *text)
{
    bool failed = text->failed;
    if (!failed)
        fwrite(stack__buffer_text(text), 1, text->length, stdout);
    stack__buffer_free(text);
    return failed ? cli_fail(CLI_FAILED, "out of memory") : CLI_OK;
}

int print_json(stack__buffer *json)
{
    stack__buffer indented = {.failed = json->failed};
    stack__json root;
    /* What we wrap around a deeply nested value can pass the reader's limit; it is still JSON. */
    if (stack__json_parse(&root, stack__buffer_text(json), json->length, NULL))
        stack__json_write(&indented, root, 2);
    else
        stack__buffer_append(&indented, json->data, json->length);
    stack__buffer_byte(&indented, '\n');
    stack__buffer_free(json);
    return print_buffer(&indented);
}
