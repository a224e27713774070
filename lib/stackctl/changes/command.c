#include "stackctl/changes/access/access.h"
#include "stackctl/changes/changes.h"
#include "stackctl/cli/output.h"
#include "stackctl/cli/table.h"
#include "stackctl/commands.h"
#include "stackctl/common/input.h"
#include "stackctl/common/review/review.h"
#include "util/os/file.h"

#include <stdio.h>
#include <string.h>

static void add_detail(stack__buffer *details, const char *label, const char *text)
{
    if (*text)
        stack__buffer_format(details, "%s%s%s", details->length ? "; " : "", label, text);
}

static void add_row(table *rows, changes_section section, const change_row *change)
{
    static const char *const kinds[CHANGES_SECTION_COUNT] = {[CHANGES_RESOURCES] = "resource",
                                                             [CHANGES_ACTIONS] = "action",
                                                             [CHANGES_DEFERRED] = "deferred",
                                                             [CHANGES_DRIFT] = "drift",
                                                             [CHANGES_OUTPUTS] = "output"};
    stack__buffer details = {0};
    add_detail(&details, "moved from ", change->previous_address);
    add_detail(&details, "triggered by ", change->trigger);
    add_detail(&details, "", change->reason);
    for (size_t i = 0; i < change->replace_paths.count; i++) {
        if (i == 0)
            add_detail(&details, "forced by ", change->replace_paths.items[i]);
        else
            stack__buffer_format(&details, ", %s", change->replace_paths.items[i]);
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

static void print_summary(const change_summary *changes)
{
    printf("%d to add, %d to change, %d to destroy", changes->counts.add, changes->counts.change,
           changes->counts.remove);
    if (changes->counts.move)
        printf(", %d to move", changes->counts.move);
    if (changes->counts.import)
        printf(", %d to import", changes->counts.import);
    if (changes->counts.forget)
        printf(", %d to forget", changes->counts.forget);
    if (changes->counts.invoke)
        printf(", %d to invoke", changes->counts.invoke);
    if (changes->sections[CHANGES_DEFERRED].count)
        printf(", %zu deferred", changes->sections[CHANGES_DEFERRED].count);
    puts(".");
}

static bool print_table(job_context *job, const change_summary *changes)
{
    bool has_rows = changes_have_rows(changes);
    if (has_rows) {
        table rows = table_new("KIND ACTION ADDRESS DETAILS");
        for (changes_section section = 0; section < CHANGES_SECTION_COUNT; section++)
            for (size_t i = 0; i < changes->sections[section].count; i++)
                add_row(&rows, section, &changes->sections[section].items[i]);
        if (!table_print(job, &rows))
            return false;
        putchar('\n');
    }
    if (has_rows || (changes->notes.count && !changes->failure))
        print_summary(changes);
    else if (!changes->failure)
        puts("No changes.");
    for (size_t i = 0; i < changes->notes.count; i++)
        puts(changes->notes.items[i]);
    return true;
}

static bool print_changes(job_context *job, const change_summary *changes, const char *format)
{
    if (strcmp(format, "table") == 0)
        return print_table(job, changes);
    stack__text json = document_dump(job, changes_json(changes), 2);
    return print_text(job, job_printable_json(job, json));
}

static bool review_access(job_context *job, const terraform_document *document,
                          const change_summary *changes, const cli_args *args)
{
    if (changes->failure)
        return JOB_FAIL(job, "the plan cannot be reviewed, because %s", changes->failure);
    stack_review_options *options = review_read_options(job, args);
    if (!options)
        return false;
    stack_review *review = plan_review_access(job, document->root, changes->notes, options);
    stack_review_options_free(options);
    bool ok = review && review_finish(job, review, args, cli_value(args, "fail-on"));
    stack_review_free(review);
    return ok;
}

/* A gate that was asked for must not be passed over in silence. */
static bool refuse_review_options(job_context *job, const cli_args *args)
{
    for (const cli_option *option = review_options; option->name; option++)
        if (cli_given(args, option->name))
            return JOB_MISUSE(job, "--%s needs --access", option->name);
    if (cli_given(args, "fail-on"))
        return JOB_MISUSE(job, "--fail-on needs --access");
    if (strcmp(cli_value(args, "format"), "markdown") == 0)
        return JOB_MISUSE(job, "--format markdown needs --access");
    return true;
}

static bool run(job_context *job, const cli_args *args)
{
    if (!cli_given(args, "access") && !refuse_review_options(job, args))
        return false;
    if (!cli_given(args, "FILE") && stack__fs_is_terminal(STACK__STDIN))
        return JOB_MISUSE(job, "name a file, or pipe Terraform's JSON in");
    const char *path = cli_given(args, "FILE") ? cli_input(args, "FILE") : standard_input;
    terraform_document document;
    change_summary changes;
    if (!terraform_read_file(job, &document, path))
        return false;
    if (cli_given(args, "access") && document.kind != TERRAFORM_PLAN)
        return JOB_FAIL(job,
                        "--access needs the values of a plan, which a state or a log lacks; give "
                        "the output of `terraform show -json PLAN`");
    if (!changes_read(job, &changes, &document))
        return job_explain(job, "cannot use %s", path);
    if (cli_given(args, "access"))
        return review_access(job, &document, &changes, args);
    if (!print_changes(job, &changes, cli_value(args, "format")))
        return false;
    if (changes.failure)
        return JOB_FAIL(job, "the list may be incomplete, because %s", changes.failure);
    return true;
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
     .help = "How to print them. Markdown is only for --access.",
     .choices = "table json markdown",
     .fallback = "table"},
    {.name = "access",
     .help = "Show what the plan's IAM resources grant, in place of its changes."},
    {.name = "fail-on",
     .value = "WHAT",
     .help = "With --access, exit with status 5 for new access.",
     .choices = "access"},
    {0},
};

static const cli_example examples[] = {
    {"Review a saved plan",
     "terraform plan -out stack.tfplan\nterraform show -json stack.tfplan | stackctl changes"},
    {"Stop a plan that grants new access",
     "terraform show -json stack.tfplan | stackctl changes --access \\\n  --fail-on access"},
    {"Feed a policy check", "terraform plan -json | stackctl changes --format json"},
    {0},
};

const cli_command changes_command = {
    .name = "changes",
    .summary = "Show what a Terraform plan will do",
    .description =
        "Lists changes and their reasons, moves, invoked actions, drift and output "
        "changes, and never a "
        "value. It reads what terraform or tofu prints for show -json PLAN, plan -json "
        "or apply -json. Only the first of those says which attributes force a "
        "replacement.\n"
        "With --access it reads the values of a saved plan, and compares what the roles of AWS, "
        "GCP and Azure hold before and after. A value that is not known yet counts as new access.",
    .operands = operands,
    .options = {options, review_options},
    .examples = examples,
    .run = run,
};
