#include "stackctl/cli/output.h"
#include "stackctl/provider/commands.h"
#include "stackctl/provider/docs/docs.h"

static bool run(job_context *job, const cli_args *args)
{
    docs_options docs = {
        .input = cli_value(args, "PROVIDER"),
        .address = cli_value(args, "address"),
        .examples = cli_value(args, "examples"),
        .output = cli_value(args, "output"),
        .check = cli_given(args, "check"),
    };
    if (!docs_generate(job, &docs))
        return false;
    print_lines(job, docs.check ? "stale: " : "wrote ", &docs.changed);
    print_lines(job, docs.check ? "obsolete: " : "removed ", &docs.obsolete);
    if (docs.check && (docs.changed.count || docs.obsolete.count))
        return JOB_FAIL(job, "%s is out of date; run the same command without --check",
                        docs.output);
    return true;
}

static const cli_option operands[] = {
    {.name = "PROVIDER",
     .help = "An executable built on libstack-plugin, or for any provider a file with the output "
             "of `terraform providers schema -json`.",
     .flags = CLI_REQUIRED | CLI_FILE},
    {0},
};

static const cli_option options[] = {
    {.name = "output",
     .value = "DIR",
     .help = "Where the pages go.",
     .fallback = "docs",
     .flags = CLI_FOLDER},
    {.name = "examples",
     .value = "DIR",
     .help = "Examples for the pages. They are provider/provider*.tf; resources/NAME/resource*.tf, "
             "import*.tf and import*.sh; data-sources/NAME/data-source*.tf; "
             "ephemeral-resources/NAME/ephemeral-resource*.tf; functions/NAME/function*.tf; "
             "actions/NAME/action*.tf; and list-resources/NAME/list-resource*.tfquery.hcl. NAME is "
             "the full name, such as pets_pet.",
     .flags = CLI_FOLDER},
    {.name = "address", .value = "ADDRESS", .help = "Which provider, if the schema has several."},
    {.name = "check", .help = "Write nothing, and fail if a page is out of date."},
    {0},
};

static const cli_example examples[] = {
    {"Write the pages", "stackctl provider docs build/terraform-provider-pets --examples examples"},
    {"Document a provider that is written in Go",
     "terraform providers schema -json >schema.json\n"
     "stackctl provider docs schema.json --address hashicorp/cloudinit"},
    {0},
};

const cli_command provider_docs_command = {
    .name = "docs",
    .summary = "Write a provider's reference pages from its schema",
    .description = "Writes Markdown in the layout that the public registries show, and removes "
                   "generated pages that the schema no longer calls for. A page that it did not "
                   "generate is left alone. It warns of each example, and each part of the schema, "
                   "that no page shows.",
    .operands = operands,
    .options = {options},
    .examples = examples,
    .run = run,
};
