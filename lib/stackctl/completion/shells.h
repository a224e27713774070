/* The table of commands as each shell's completion script. */
#ifndef STACK_STACKCTL_COMPLETION_SHELLS_H
#define STACK_STACKCTL_COMPLETION_SHELLS_H

#include "stackctl/cli/cli.h"

void print_bash_completion(const cli_command *root);
void print_zsh_completion(const cli_command *root);
void print_powershell_completion(const cli_command *root);

/* Where the part of a help text that completion shows ends. */
static inline const char *first_sentence_end(const char *text)
{
    while (*text && !(*text == '.' && (text[1] == ' ' || !text[1])))
        text++;
    return text;
}

#endif
