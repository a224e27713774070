/* Walking the table of commands. */
#include "stackctl/cli/cli.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_PATH_LENGTH = 128
};

const cli_option *cli_option_at(const cli_command *command, size_t index)
{
    for (size_t set = 0; set < CLI_MAX_OPTION_SETS; set++)
        for (const cli_option *option = command->options[set]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

static void walk_below(const cli_command *command, char path[MAX_PATH_LENGTH], cli_visitor *visit)
{
    size_t length = strlen(path);
    snprintf(path + length, MAX_PATH_LENGTH - length, "%s%s", length ? " " : "", command->name);
    visit(command, path);
    for (size_t i = 0; command->commands && command->commands[i]; i++)
        walk_below(command->commands[i], path, visit);
    path[length] = '\0';
}

void cli_walk(const cli_command *root, cli_visitor *visit)
{
    char path[MAX_PATH_LENGTH] = "";
    walk_below(root, path, visit);
}
