/* Commands and options as data. One table drives parsing, --help, the man page and completion. */
#ifndef STACK_STACKCTL_CLI_CLI_H
#define STACK_STACKCTL_CLI_CLI_H

#include "stackctl/common/strings.h"

#include <stdint.h>

enum {
    CLI_INTERRUPTED = 130 /* The exit status. */
};

enum {
    CLI_REQUIRED = 1,
    CLI_REPEATED = 2, /* Of the operands, only the last may repeat. */
    CLI_FILE = 4,     /* These two steer completion. */
    CLI_FOLDER = 8,
    CLI_PROGRAM = 16 /* A repeated operand that follows "--": a program and its arguments. */
};

/* An option or an operand. Arrays of them end with {0}. */
typedef struct cli_option {
    const char *name;     /* "api-url" for --api-url; an operand's is in capitals. */
    const char *value;    /* What the help calls the option's value; NULL for a switch. */
    const char *help;     /* Whole sentences. Completion shows the first. */
    const char *choices;  /* The only values allowed, with spaces between them. */
    const char *env;      /* A variable that stands in when the option is not given. */
    const char *fallback; /* The default. */
    unsigned flags;
} cli_option;

typedef struct cli_example {
    const char *purpose;
    const char *command; /* May have several lines. */
} cli_example;

typedef struct cli_args cli_args;

enum {
    CLI_MAX_OPTION_SETS = 4
};

/* A command has `run`; a group has `commands`. */
typedef struct cli_command {
    const char *name;
    const char *summary;     /* One line with no full stop. */
    const char *description; /* Paragraphs, separated by "\n"; they are wrapped for display. */
    const cli_option *operands;
    const cli_option *options[CLI_MAX_OPTION_SETS]; /* Several, so that commands can share one. */
    const cli_example *examples;                    /* Ends with {0}. */
    const struct cli_command *const *commands;      /* Ends with NULL. */
    bool (*run)(job_context *job, const cli_args *args);
} cli_command;

/* A command's options in turn, across its sets, then NULL. */
const cli_option *cli_option_at(const cli_command *command, size_t index);

/* `path` is the words that select the command, such as "stackctl provider new". */
typedef void cli_visitor(const cli_command *command, const char *path);
/* Visits `root` and everything below it, parents first. */
void cli_walk(const cli_command *root, cli_visitor *visit);

/* Parses, runs the command in a job, reports its error and returns the exit status. */
int cli_main(const cli_command *root, int argc, char **argv);

/* ---- For a running command. Options and operands are named as they were declared. ---- */

/* From the command line, else its variable, else its default, else NULL. */
const char *cli_value(const cli_args *args, const char *name);
/* The same for a file to read, with standard_input for "-". */
const char *cli_input(const cli_args *args, const char *name);
/* Every value on the command line. */
string_list cli_values(job_context *job, const cli_args *args, const char *name);
/* Whether it is on the command line. */
bool cli_given(const cli_args *args, const char *name);
/* Leaves `result` alone if there is no value. */
bool cli_integer(job_context *job, const cli_args *args, const char *name, int64_t least,
                 int64_t most, int64_t *result);
/* Makes this the exit status, whatever the command returns. An error is still printed. */
void cli_exit_with(const cli_args *args, int status);
const cli_command *cli_root(const cli_args *args);

#endif
