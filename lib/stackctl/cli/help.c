#include "stackctl/cli/help.h"

#include <string.h>

enum {
    WIDTH = 80,
    OPTION_COLUMN = 30,
    COMMAND_COLUMN = 14
};

const help_exit_status help_exit_statuses[] = {
    {"0", "Success."},
    {"1", "Failure: a file or an answer is not usable, or output could not be written."},
    {"2", "Usage: an argument or setting is wrong. Nothing was sent."},
    {"3", "Refused: credentials are missing, or the control plane turned the request down."},
    {"4", "Unreachable: DNS, the connection or TLS failed, time ran out, or the server kept "
          "failing. Trying again may help."},
    {"5", "Different: diff found a change of the kind that --fail-on names."},
    {"130", "Interrupted."},
    {0},
};

void help_label(stack__buffer *out, const cli_option *option, bool is_operand)
{
    stack__buffer_format(out, "%s%s", is_operand ? "" : "--", option->name);
    if (option->value && !is_operand)
        stack__buffer_format(out, " %s", option->value);
}

void help_synopsis(stack__buffer *out, const cli_command *command)
{
    const cli_option *option;
    bool has_optional = false;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        if (option->flags & CLI_REQUIRED) {
            stack__buffer_byte(out, ' ');
            help_label(out, option, false);
        } else {
            has_optional = true;
        }
    }
    if (has_optional)
        stack__buffer_string(out, " [OPTIONS]");
    for (option = command->operands; option && option->name; option++)
        stack__buffer_format(out, option->flags & CLI_REQUIRED ? " %s%s%s" : " [%s%s%s]",
                             option->flags & CLI_PROGRAM ? "-- " : "", option->name,
                             option->flags & CLI_REPEATED ? "..." : "");
    if (command->commands)
        stack__buffer_string(out, " COMMAND ...");
}

void help_describe(stack__buffer *out, const cli_option *option)
{
    stack__buffer_string(out, option->help);
    if (option->choices) {
        stack__buffer_string(out, " One of: ");
        for (const char *c = option->choices; *c; c++) {
            if (*c == ' ')
                stack__buffer_byte(out, ',');
            stack__buffer_byte(out, *c);
        }
        stack__buffer_byte(out, '.');
    }
    if ((option->flags & CLI_REPEATED) && option->value)
        stack__buffer_string(out, " May be repeated.");
    if (option->env && option->fallback)
        stack__buffer_format(out, " Default: $%s, else %s.", option->env, option->fallback);
    else if (option->env)
        stack__buffer_format(out, " Default: $%s.", option->env);
    else if (option->fallback)
        stack__buffer_format(out, " Default: %s.", option->fallback);
}

/* Continues a line that is `indent` columns long. */
static void print_wrapped(FILE *out, const char *text, int indent)
{
    int column = indent;
    while (*text) {
        int length = (int)strcspn(text, " \n");
        if (column > indent && column + 1 + length > WIDTH) {
            fprintf(out, "\n%*s", indent, "");
            column = indent;
        }
        column += fprintf(out, "%s%.*s", column > indent ? " " : "", length, text);
        text += length;
        if (*text == '\n') {
            fprintf(out, "\n\n%*s", indent, "");
            column = indent;
        }
        text += strspn(text, " \n");
    }
    fputc('\n', out);
}

static void print_entry(FILE *out, const char *label, const char *text, int column)
{
    if ((int)strlen(label) + 4 > column)
        fprintf(out, "  %s\n%*s", label, column, "");
    else
        fprintf(out, "  %-*s", column - 2, label);
    print_wrapped(out, text, column);
}

static void print_option(FILE *out, const cli_option *option, bool is_operand)
{
    stack__buffer label = {0}, text = {0};
    help_label(&label, option, is_operand);
    help_describe(&text, option);
    print_entry(out, stack__buffer_text(&label), stack__buffer_text(&text), OPTION_COLUMN);
    stack__buffer_free(&label);
    stack__buffer_free(&text);
}

static void print_examples(FILE *out, const cli_example *examples)
{
    for (const cli_example *example = examples; example && example->command; example++) {
        fprintf(out, "%s\n  # %s\n  ", example == examples ? "\nExamples:" : "", example->purpose);
        for (const char *c = example->command; *c; c++)
            fprintf(out, *c == '\n' ? "%c  " : "%c", *c);
        fputc('\n', out);
    }
}

void help_print(FILE *out, const cli_command *command, const char *path)
{
    bool is_root = !strchr(path, ' ');
    stack__buffer synopsis = {0};
    help_synopsis(&synopsis, command);
    fprintf(out, "Usage: %s%s\n\n%s.\n", path, stack__buffer_text(&synopsis), command->summary);
    stack__buffer_free(&synopsis);
    if (command->description) {
        fputc('\n', out);
        print_wrapped(out, command->description, 0);
    }
    if (command->commands)
        fputs("\nCommands:\n", out);
    for (size_t i = 0; command->commands && command->commands[i]; i++)
        print_entry(out, command->commands[i]->name, command->commands[i]->summary, COMMAND_COLUMN);

    const cli_option *option;
    if (command->operands)
        fputs("\nArguments:\n", out);
    for (option = command->operands; option && option->name; option++)
        print_option(out, option, true);
    int column = command->commands ? COMMAND_COLUMN : OPTION_COLUMN;
    fputs("\nOptions:\n", out);
    for (size_t i = 0; (option = cli_option_at(command, i)); i++)
        print_option(out, option, false);
    print_entry(out, "-h, --help", "Show this help.", column);
    if (is_root)
        print_entry(out, "--version", "Show the version.", column);

    print_examples(out, command->examples);
    if (is_root) {
        fputs("\nExit status:\n", out);
        for (const help_exit_status *status = help_exit_statuses; status->code; status++)
            print_entry(out, status->code, status->meaning, 7);
    }
}
