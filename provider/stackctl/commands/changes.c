#include "tool/tfjson/changes.h"
#include "cli/io.h"
#include "cli/table.h"
#include "commands/commands.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void add_detail(stack__buffer *details, const char *label, const char *text)
{
    if (*text)
        stack__buffer_format(details, "%s%s%s", details->length ? "; " : "", label, text);
}

static void add_row(table *rows, tf_section section, const tf_change *change)
{
    static const char *const kinds[TF_SECTION_COUNT] = {"resource", "drift", "output"};
    stack__buffer details = {0};
    add_detail(&details, "moved from ", change->previous_address);
    add_detail(&details, "", change->reason);
    for (const char **path = change->replace_paths; *path; path++) {
        if (path == change->replace_paths)
            add_detail(&details, "forced by ", *path);
        else
            stack__buffer_format(&details, ", %s", *path);
    }
    add_detail(&details, "deposed object ", change->deposed_key);
    add_detail(&details, "", change->create_before_destroy ? "creates before it destroys" : "");
    add_detail(&details, "",
               change->importing && strcmp(change->action, "import") != 0 ? "imported" : "");
    add_detail(&details, "", change->sensitive ? "sensitive" : "");
    table_cell(rows, "%s", kinds[section]);
    table_cell(rows, "%s", change->action);
    table_cell(rows, "%s", change->address);
    table_cell(rows, "%s", stack__buffer_text(&details));
    rows->cells.failed |= details.failed;
    stack__buffer_free(&details);
}

static void print_summary(const tf_changes *changes)
{
    printf("\n%zu to add, %zu to change, %zu to destroy", changes->counts.add,
           changes->counts.change, changes->counts.remove);
    if (changes->counts.move)
        printf(", %zu to move", changes->counts.move);
    if (changes->counts.import)
        printf(", %zu to import", changes->counts.import);
    if (changes->counts.forget)
        printf(", %zu to forget", changes->counts.forget);
    puts(".");
}

static int print_table(const tf_changes *changes)
{
    static const char *const headings[] = {"KIND", "ACTION", "ADDRESS", "DETAILS"};
    if (!changes->first[TF_RESOURCES] && !changes->first[TF_DRIFT] &&
        !changes->first[TF_OUTPUT_CHANGES]) {
        fputs(changes->errored ? "" : "No changes.\n", stdout);
        return CLI_OK;
    }
    table rows = {.columns = sizeof headings / sizeof *headings};
    for (size_t i = 0; i < rows.columns; i++)
        table_cell(&rows, "%s", headings[i]);
    for (tf_section section = 0; section < TF_SECTION_COUNT; section++)
        for (const tf_change *change = changes->first[section]; change; change = change->next)
            add_row(&rows, section, change);
    int status = table_print(&rows);
    print_summary(changes);
    return status;
}

static int print_changes(const tf_changes *changes, const char *format)
{
    if (strcmp(format, "table") == 0)
        return print_table(changes);
    stack__buffer json = {0};
    tf_changes_write_json(&json, changes);
    return print_json(&json);
}

static int run(const cli_args *args)
{
    if (!cli_given(args, "FILE") && isatty(STDIN_FILENO))
        return cli_usage_error(args, "name a file, or pipe Terraform's JSON in");
    const char *path = cli_given(args, "FILE") ? cli_value(args, "FILE") : "-";
    stack__buffer text = {0}, problem = {0};
    tf_document document;
    tf_changes changes = {0};
    int status = read_terraform(&document, &text, path);
    if (status == CLI_OK)
        status = tf_changes_read(&changes, &document, &problem)
                     ? print_changes(&changes, cli_value(args, "format"))
                     : cli_fail(CLI_FAILED, "cannot use %s: %s", input_name(path),
                                stack__buffer_text(&problem));
    if (status == CLI_OK && changes.errored)
        status = cli_fail(CLI_FAILED, "the list may be incomplete, because %s",
                          stack__buffer_text(&problem));
    stack__arena_free(&changes.arena);
    stack__buffer_free(&problem);
    stack__buffer_free(&text);
    return status;
}

static const cli_option operands[] = {
    {.name = "FILE",
     .help = "Terraform's JSON. Without it, or with -, standard input.",
     .flags = CLI_FILE},
    {0},
};

static const cli_option options[] = {
    {.name = "format",
     .value = "FORMAT",
     .help = "How to print them.",
     .choices = "table json",
     .fallback = "table"},
    {0},
};

static const cli_example examples[] = {
    {"Review a saved plan",
     "terraform plan -out stack.tfplan\nterraform show -json stack.tfplan | stackctl changes"},
    {"Feed a policy check", "terraform plan -json | stackctl changes --format json"},
    {0},
};

const cli_command changes_command = {
    .name = "changes",
    .summary = "Show what a Terraform plan will do",
    .description = "Lists actions and their reasons, moves, drift and output changes, and never a "
                   "value. It reads what terraform or tofu prints for show -json PLAN, plan -json "
                   "or apply -json. Only the first of those says which attributes force a "
                   "replacement.",
    .operands = operands,
    .options = {options},
    .examples = examples,
    .run = run,
};
