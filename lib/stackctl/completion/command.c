#include "stackctl/commands.h"
#include "stackctl/completion/shells.h"

#include <string.h>

static bool run(job_context *job, const cli_args *args)
{
    (void)job;
    const char *shell = cli_value(args, "SHELL");
    if (strcmp(shell, "bash") == 0)
        print_bash_completion(cli_root(args));
    else if (strcmp(shell, "zsh") == 0)
        print_zsh_completion(cli_root(args));
    else
        print_powershell_completion(cli_root(args));
    return true;
}

static const cli_option operands[] = {
    {.name = "SHELL",
     .help = "The shell.",
     .choices = "bash zsh powershell",
     .flags = CLI_REQUIRED},
    {0},
};

static const cli_example examples[] = {
    {"Complete stackctl in this bash", "source <(stackctl completion bash)"},
    {"The same in zsh, after compinit", "source <(stackctl completion zsh)"},
    {"The same in PowerShell", "stackctl completion powershell | Out-String | Invoke-Expression"},
    {0},
};

const cli_command completion_command = {
    .name = "completion",
    .summary = "Print a shell completion script",
    .operands = operands,
    .examples = examples,
    .run = run,
};
