#include "stackctl/completion/shells.h"

#include <stdio.h>
#include <string.h>

/* Windows PowerShell 5.1 must be able to run it too, so it is ASCII and uses no newer syntax. */
static const char completer[] =
    "  }\n"
    "\n"
    "  # The word at the cursor is read from the line, as versions differ in what $current holds.\n"
    "  $path = 'stackctl'\n"
    "  $pending = $null\n"
    "  $operand = 0\n"
    "  $current = ''\n"
    "  foreach ($element in $line.CommandElements | Select-Object -Skip 1) {\n"
    "    $word = $element.Extent.Text\n"
    "    if ($element.Extent.EndOffset -ge $cursor) {\n"
    "      $typed = $cursor - $element.Extent.StartOffset\n"
    "      if ($typed -gt 0) { $current = $word.Substring(0, $typed) }\n"
    "      break\n"
    "    }\n"
    "    if ($pending) {\n"
    "      $pending = $null\n"
    "    } elseif ($word -eq '--' -and $table[$path].RunsProgram) {\n"
    "      return\n"
    "    } elseif ($word -like '-?*') {\n"
    "      $pending = $table[$path].Options | Where-Object { $_.Name -ceq $word -and $_.Value }\n"
    "    } elseif ($table.ContainsKey(\"$path $word\")) {\n"
    "      $path += \" $word\"\n"
    "    } elseif ($path -ne 'stackctl' -or $word -ne 'help') {\n"
    "      $operand++\n"
    "    }\n"
    "  }\n"
    "\n"
    "  $command = $table[$path]\n"
    "  $before = ''\n"
    "  if (-not $pending -and $current -match '^(--[^=]+)=(.*)') {\n"
    "    $name, $current = $Matches[1], $Matches[2]\n"
    "    $before = \"$name=\"\n"
    "    $pending = $command.Options | Where-Object { $_.Name -ceq $name }\n"
    "  }\n"
    "  $slot = $pending\n"
    "  if (-not $pending -and -not $before -and $current -notlike '-*') {\n"
    "    $slot = $command.Operands |\n"
    "      Where-Object { $_.Place -eq $operand -or ($_.Repeats -and $_.Place -lt $operand) }\n"
    "  }\n"
    "\n"
    "  $offers = @(if ($slot.Paths) {\n"
    "    [System.Management.Automation.CompletionCompleters]::CompleteFilename($current) |\n"
    "      Where-Object { $slot.Paths -eq 'files' -or $_.ResultType -eq 'ProviderContainer' } |\n"
    "      ForEach-Object {\n"
    "        @{ Name = $_.CompletionText; Help = $_.ToolTip; Type = $_.ResultType }\n"
    "      }\n"
    "  } else {\n"
    "    $words = if ($slot.Choices) {\n"
    "      -split $slot.Choices | ForEach-Object { @{ Name = $_; Help = $slot.Help } }\n"
    "    } elseif ($command.Commands -and $current -notlike '-*') {\n"
    "      $command.Commands\n"
    "    } elseif (-not $pending -and -not $before) {\n"
    "      $command.Options\n"
    "    }\n"
    "    $words | Where-Object { $_ -and $_.Name.StartsWith($current, 'Ordinal') }\n"
    "  })\n"
    "  foreach ($offer in $offers) {\n"
    "    $type = if ($offer.Type) { $offer.Type } else { 'ParameterValue' }\n"
    "    [System.Management.Automation.CompletionResult]::new(\n"
    "      $before + $offer.Name, $offer.Name, $type, $offer.Help)\n"
    "  }\n"
    "}\n";

static void open_item(const char *dashes, const char *name, const char *help)
{
    printf("        @{ Name = '%s%s'; Help = '", dashes, name);
    for (const char *end = first_sentence_end(help); help < end; help++) {
        if (*help == '\'')
            putchar('\'');
        putchar(*help);
    }
    putchar('\'');
}

static void close_with_offer(const cli_option *option)
{
    if (option->choices)
        printf("; Choices = '%s'", option->choices);
    else if (option->flags & (CLI_FILE | CLI_FOLDER))
        printf("; Paths = '%s'", option->flags & CLI_FOLDER ? "folders" : "files");
    puts(" }");
}

static void print_options(const cli_command *command, bool is_root)
{
    puts("      Options = @(\n        @{ Name = '--help'; Help = 'Show the help' }");
    if (is_root)
        puts("        @{ Name = '--version'; Help = 'Show the version' }");
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++) {
        open_item("--", option->name, option->help);
        fputs(option->value ? "; Value = $true" : "", stdout);
        close_with_offer(option);
    }
    puts("      )");
}

static void print_command(const cli_command *command, const char *path)
{
    printf("    '%s' = @{\n", path);
    print_options(command, !strchr(path, ' '));
    printf("      %s = @(\n", command->commands ? "Commands" : "Operands");
    for (size_t i = 0; command->commands && command->commands[i]; i++) {
        open_item("", command->commands[i]->name, command->commands[i]->summary);
        puts(" }");
    }
    for (const cli_option *operand = command->operands; operand && operand->name; operand++) {
        if (operand->flags & CLI_PROGRAM)
            continue;
        open_item("", operand->name, operand->help);
        printf("; Place = %d%s", (int)(operand - command->operands),
               operand->flags & CLI_REPEATED ? "; Repeats = $true" : "");
        close_with_offer(operand);
    }
    puts("      )");
    for (const cli_option *operand = command->operands; operand && operand->name; operand++)
        if (operand->flags & CLI_PROGRAM)
            puts("      RunsProgram = $true");
    puts("    }");
}

void print_powershell_completion(const cli_command *root)
{
    puts("# PowerShell completion for stackctl. Generated by `stackctl completion powershell`.\n\n"
         "Register-ArgumentCompleter -Native -CommandName stackctl, stackctl.exe -ScriptBlock {\n"
         "  param($current, $line, $cursor)\n"
         "  Set-StrictMode -Off\n"
         "  $table = @{");
    cli_walk(root, print_command);
    fputs(completer, stdout);
}
