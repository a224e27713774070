/* The table of commands as a man(7) page. */
#include "stackctl/cli/help.h"
#include "stackctl/commands.h"

#include <string.h>

/* A line break in `text` becomes `line_break`. */
static void print_roff(const char *text, const char *line_break)
{
    static const char special[] = "\\-'`~^\"";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(ti", "\\(ha", "\\(dq"};
    for (const char *c = text; *c; c++) {
        const char *escaped = strchr(special, *c);
        if (*c == '.' && (c == text || c[-1] == '\n'))
            fputs("\\&", stdout);
        if (escaped)
            fputs(escapes[escaped - special], stdout);
        else if (*c == '\n')
            fputs(line_break, stdout);
        else
            putchar(*c);
    }
}

static void print_paragraphs(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_roff(text, "\n.PP\n");
    fputs(after, stdout);
}

static void print_option(const cli_option *option, bool is_operand)
{
    stack__buffer label = {0}, text = {0};
    help_label(&label, option, is_operand);
    help_describe(&text, option);
    print_paragraphs(".TP\n\\fB", stack__buffer_text(&label), "\\fR\n");
    print_paragraphs("", stack__buffer_text(&text), "\n");
    stack__buffer_free(&label);
    stack__buffer_free(&text);
}

static void print_usage(const cli_command *command, const char *path)
{
    stack__buffer synopsis = {0};
    help_synopsis(&synopsis, command);
    print_paragraphs("\\fB", path, "\\fR");
    print_paragraphs("", stack__buffer_text(&synopsis), "\n");
    stack__buffer_free(&synopsis);
}

static void print_command(const cli_command *command, const char *path)
{
    bool is_root = !strchr(path, ' ');
    if (is_root) {
        print_paragraphs(".SH NAME\n", path, " \\- ");
        print_paragraphs("", command->summary, "\n.SH SYNOPSIS\n");
    } else {
        print_paragraphs(".SS ", path, "\n");
    }
    print_usage(command, path);
    print_paragraphs(is_root ? ".SH DESCRIPTION\n" : ".PP\n", command->summary, ".\n");
    if (command->description)
        print_paragraphs(".PP\n", command->description, "\n");

    const cli_option *option;
    for (option = command->operands; option && option->name; option++)
        print_option(option, true);
    for (size_t i = 0; (option = cli_option_at(command, i)); i++)
        print_option(option, false);
    for (const cli_example *example = command->examples; example && example->command; example++) {
        print_paragraphs(".PP\n", example->purpose, ":\n.IP \"\" 2\n.EX\n");
        print_roff(example->command, "\n");
        puts("\n.EE");
    }
    if (is_root)
        puts(".SH COMMANDS");
}

static bool run(job_context *job, const cli_args *args)
{
    (void)job;
    /* No date, so that builds are reproducible. */
    printf(".TH STACKCTL 1 \"\" \"libstack %s\" \"User Commands\"\n.nr HY 0\n.nh\n.ad l\n",
           STACK_BUILD_VERSION);
    cli_walk(cli_root(args), print_command);
    puts(".SH EXIT STATUS");
    for (const help_exit_status *status = help_exit_statuses; status->code; status++) {
        printf(".TP\n.B %s\n", status->code);
        print_paragraphs("", status->meaning, "\n");
    }
    return true;
}

static const cli_example examples[] = {
    {"Read it where it is not installed", "stackctl man | man -l -"},
    {0},
};

const cli_command man_command = {
    .name = "man",
    .summary = "Print the manual page",
    .examples = examples,
    .run = run,
};
