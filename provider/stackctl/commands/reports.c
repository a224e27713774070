#include "cli/io.h"
#include "cli/table.h"
#include "commands/commands.h"
#include "tool/controlplane/store.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct listing {
    const char *format;
    size_t count;
    table rows;
    stack__buffer text;
} listing;

static void add_row(table *rows, const stack__stored_report *report, stack__json body)
{
    stack__buffer type = {0};
    stack__json_append_decoded(&type, stack__json_get(body, "phone_home_type"));
    table_cell(rows, "%" PRId64, report->id);
    table_cell(rows, "%s", report->received_at);
    table_cell(rows, "%s", report->install_id);
    table_cell(rows, "%s", report->request_type);
    table_cell(rows, "%.40s", stack__buffer_text(&type));
    table_cell(rows, "%zu", report->body_length);
    stack__buffer_free(&type);
}

static void add_member(stack__buffer *out, const char *name, const char *text)
{
    stack__buffer_format(out, ",\"%s\":", name);
    stack__json_write_string(out, text, strlen(text));
}

static void add_object(stack__buffer *out, const stack__stored_report *report, stack__json body)
{
    stack__buffer_format(out, "{\"id\":%" PRId64 ",\"generation\":%d", report->id,
                         report->generation);
    add_member(out, "received_at", report->received_at);
    add_member(out, "install_id", report->install_id);
    add_member(out, "request_type", report->request_type);
    add_member(out, "user_agent", report->user_agent);
    stack__buffer_string(out, ",\"body\":");
    stack__buffer_append(out, body.text, body.length);
    stack__buffer_byte(out, '}');
}

static void add_report(listing *list, const stack__stored_report *report)
{
    stack__json body;
    if (!stack__json_parse(&body, report->body, report->body_length, NULL))
        body = (stack__json){STACK__JSON_NULL, "null", 4};
    if (strcmp(list->format, "table") == 0) {
        add_row(&list->rows, report, body);
    } else if (strcmp(list->format, "json") == 0) {
        stack__buffer_string(&list->text, list->count ? "," : "");
        add_object(&list->text, report, body);
    } else {
        stack__buffer_append(&list->text, report->body, report->body_length);
    }
    list->count++;
}

static bool gather(listing *list, const cli_args *args, int64_t only_id, stack__buffer *problem)
{
    stack__store *store = stack__store_open(cli_value(args, "database"), false, problem);
    stack__stored_report report = {.id = only_id ? only_id - 1 : 0};
    bool ok = store != NULL, more = ok;
    while (more) {
        stack__arena arena = {0};
        ok = stack__store_next(store, &report, &arena, report.id, cli_value(args, "install-id"),
                               problem);
        more = ok && report.id && (!only_id || report.id == only_id);
        if (more)
            add_report(list, &report);
        stack__arena_free(&arena);
    }
    stack__store_close(store);
    return ok;
}

static int print_listing(listing *list)
{
    if (strcmp(list->format, "table") == 0)
        return table_print(&list->rows);
    if (strcmp(list->format, "body") == 0)
        return print_buffer(&list->text);
    stack__buffer_byte(&list->text, ']');
    return print_json(&list->text);
}

static int run(const cli_args *args)
{
    static const char *const headings[] = {"ID", "RECEIVED", "INSTALL", "REQUEST", "TYPE", "BYTES"};
    listing list = {.format = cli_value(args, "format"),
                    .rows.columns = sizeof headings / sizeof *headings};
    int64_t only_id = 0;
    if (!cli_integer(args, "id", 1, INT64_MAX, &only_id))
        return CLI_USAGE;
    if (strcmp(list.format, "body") == 0 && !only_id)
        return cli_usage_error(args, "--format body needs --id");
    for (size_t i = 0; i < list.rows.columns; i++)
        table_cell(&list.rows, "%s", headings[i]);
    if (strcmp(list.format, "json") == 0)
        stack__buffer_byte(&list.text, '[');

    stack__buffer problem = {0};
    int status;
    if (!gather(&list, args, only_id, &problem))
        status = cli_fail(CLI_FAILED, "cannot read the database %s: %s",
                          cli_value(args, "database"), stack__buffer_text(&problem));
    else if (only_id && !list.count)
        status = cli_fail(CLI_FAILED, "there is no report %" PRId64, only_id);
    else
        status = print_listing(&list);
    stack__buffer_free(&problem);
    stack__buffer_free(&list.rows.cells);
    stack__buffer_free(&list.text);
    return status;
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
             "one report exactly as it arrived.",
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
