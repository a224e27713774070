#include "cli/output.h"
#include "cli/table.h"
#include "commands/commands.h"
#include "os/file.h"
#include "tool/common/input.h"
#include "tool/controlplane/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_TYPE_LENGTH = 40
};

typedef struct listing {
    const char *format;
    size_t count;
    table rows;
} listing;

static void add_row(stack__job *job, table *rows, const stack__stored_report *report,
                    stack__json body)
{
    table_cell(rows, "%" PRId64, report->id);
    table_cell(rows, "%s", report->received_at);
    table_cell(rows, "%s", report->install_id);
    table_cell(rows, "%s", report->request_type);
    const char *type = stack__job_decode(job, stack__json_get(body, "phone_home_type"));
    table_cell(rows, "%.*s", (int)stack__length_within(type, MAX_TYPE_LENGTH), type);
    table_cell(rows, "%zu", report->body_length);
}

/* Prints one item of the array, which is left open. */
static bool print_item(stack__job *job, const stack__stored_report *report, stack__json body,
                       bool is_first)
{
    stack__buffer out = {0};
    stack__emit(&out, "[{\"id\":%" PRId64 ",\"generation\":%d", report->id, report->generation);
    stack__emit_text(&out, "received_at", report->received_at);
    stack__emit_text(&out, "install_id", report->install_id);
    stack__emit_text(&out, "request_type", report->request_type);
    stack__emit_text(&out, "user_agent", report->user_agent);
    stack__emit(&out, "\"body\":%.*s}]", (int)body.length, body.text);
    stack__text alone = indent_json(job, stack__job_take(job, &out));
    return alone.length && putchar(is_first ? '[' : ',') != EOF &&
           print_text(job, (stack__text){alone.data + 1, alone.length - strlen("[\n]\n")});
}

static bool print_body(stack__job *job, stack__text body)
{
    bool is_shown = stack__fs_is_terminal(STACK__STDOUT);
    return print_text(job, is_shown ? stack__job_printable_json(job, body) : body);
}

static bool add_report(stack__job *job, listing *list, const stack__stored_report *report)
{
    stack__json body;
    if (!stack__json_parse(&body, report->body, report->body_length, NULL))
        body = (stack__json){STACK__JSON_NULL, "null", strlen("null"), NULL};
    list->count++;
    if (strcmp(list->format, "json") == 0)
        return print_item(job, report, body, list->count == 1);
    if (strcmp(list->format, "body") == 0)
        return print_body(job, (stack__text){report->body, report->body_length});
    add_row(job, &list->rows, report, body);
    return !job->arena.failed;
}

/* Each report has a job of its own, so that memory does not grow with their number. */
static bool add_reports(stack__job *job, listing *list, const cli_args *args, int64_t only_id)
{
    stack__store *store = stack__store_open(job, cli_value(args, "database"), false);
    stack__stored_report report = {.id = only_id ? only_id - 1 : 0};
    for (bool more = store != NULL; more;) {
        stack__job one = {0};
        more = stack__store_next(&one, store, &report, report.id, cli_value(args, "install-id")) &&
               report.id && (!only_id || report.id == only_id) && add_report(&one, list, &report);
        if (stack__job_error(&one))
            stack__job_fail(job, STACK__FAILED, "%s", stack__job_error(&one));
        stack__job_free(&one);
    }
    stack__store_close(store);
    return !stack__job_error(job) ||
           stack__job_explain(job, "cannot read the database %s", cli_value(args, "database"));
}

static bool run(stack__job *job, const cli_args *args)
{
    const char *format = cli_value(args, "format");
    int64_t only_id = 0;
    if (!cli_integer(job, args, "id", 1, INT64_MAX, &only_id))
        return false;
    if (strcmp(format, "body") == 0 && !only_id)
        return STACK__MISUSE(job, "--format body needs --id");
    listing list = {format, .rows = table_new("ID RECEIVED INSTALL REQUEST TYPE BYTES")};
    bool ok = add_reports(job, &list, args, only_id) &&
              (!only_id || list.count || STACK__FAIL(job, "there is no report %" PRId64, only_id));
    if (ok && strcmp(format, "json") == 0)
        puts(list.count ? "\n]" : "[]");
    ok = ok && (strcmp(format, "table") != 0 || table_print(job, &list.rows));
    stack__buffer_free(&list.rows.cells);
    return ok;
}

const cli_option database_options[] = {
    {.name = "database",
     .value = "FILE",
     .help = "The SQLite file of reports.",
     .env = "STACKCTL_DATABASE",
     .fallback = "stack-reports.db",
     .flags = CLI_FILE},
    {0},
};

static const cli_option options[] = {
    {.name = "install-id", .value = "ID", .help = "Only this install's reports."},
    {.name = "id", .value = "N", .help = "Only the report with this number."},
    {.name = "format",
     .value = "FORMAT",
     .help = "How to print them. json includes each body, and so any secret in it; body prints "
             "one report exactly as it arrived, except that a terminal gets controls escaped.",
     .choices = "table json body",
     .fallback = "table"},
    {0},
};

static const cli_example examples[] = {
    {"List every report", "stackctl reports"},
    {"Show what the second one said", "stackctl reports --id 2 --format body"},
    {0},
};

const cli_command reports_command = {
    .name = "reports",
    .summary = "List the reports that the local control plane received",
    .description = "Reads the database of 'stackctl serve', oldest report first, whether or not "
                   "the server is running.",
    .options = {database_options, options},
    .examples = examples,
    .run = run,
};
