#include "stackctl/cli/output.h"
#include "stackctl/cli/table.h"
#include "stackctl/commands.h"
#include "stackctl/common/database/options.h"
#include "stackctl/common/database/outputs.h"
#include "stackctl/common/database/store.h"
#include "stackctl/common/input.h"
#include "util/os/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_TYPE_LENGTH = 40,
    MAX_QUOTED_TYPES = 20
};

#define REQUEST_TYPES "Create Update Delete"

typedef struct listing {
    const char *format;
    report_filter filter;
    int64_t last; /* 0 for all. */
    size_t count;
    string_list *types; /* Of the reports so far; NULL unless something is expected. */
    table rows;
    const char *first_error; /* With its report's number. */
    size_t errors;
    const char *install_id; /* Of the first report. */
    bool has_several_installs;
    int64_t newest_with_outputs; /* 0 if there is none. */
} listing;

static void add_row(job_context *job, table *rows, const stored_report *report, stack__json body)
{
    table_cell(rows, "%" PRId64, report->id);
    table_cell(rows, "%s", report->received_at);
    table_cell(rows, "%s", report->install_id);
    table_cell(rows, "%s", report->request_type);
    const char *type = job_decode(job, stack__json_get(body, "phone_home_type"));
    table_cell(rows, "%.*s", (int)stack__text_length_within(type, MAX_TYPE_LENGTH), type);
    table_cell(rows, "%zu", report->body_length);
}

/* Prints one item of the array, which is left open. */
static bool print_item(job_context *job, const stored_report *report, stack__json body,
                       bool is_first)
{
    stack__buffer out = {0};
    stack__json_emit(&out, "[{\"id\":%" PRId64 ",\"generation\":%d", report->id,
                     report->generation);
    stack__json_emit_text(&out, "received_at", report->received_at);
    stack__json_emit_text(&out, "install_id", report->install_id);
    stack__json_emit_text(&out, "request_type", report->request_type);
    stack__json_emit_text(&out, "user_agent", report->user_agent);
    stack__json_emit_text(&out, "error", report->error);
    stack__json_emit(&out, "\"body\":%.*s}]", (int)body.length, body.text);
    stack__text alone = indent_json(job, job_take(job, &out));
    return alone.length && putchar(is_first ? '[' : ',') != EOF &&
           print_text(job, (stack__text){alone.data + 1, alone.length - strlen("[\n]\n")});
}

static bool print_body(job_context *job, stack__text body)
{
    bool is_shown = stack__fs_is_terminal(STACK__STDOUT);
    return print_text(job, is_shown ? job_printable_json(job, body) : body);
}

static stack__json body_of(const stored_report *report)
{
    stack__json body;
    if (!stack__json_parse(&body, report->body, report->body_length, NULL))
        body = (stack__json){.kind = STACK__JSON_NULL, .text = "null", .length = strlen("null")};
    return body;
}

static bool has_format(const listing *list, const char *format)
{
    return strcmp(list->format, format) == 0;
}

static bool show_report(job_context *job, listing *list, const stored_report *report)
{
    if (has_format(list, "json"))
        return print_item(job, report, body_of(report), list->count == 1);
    if (has_format(list, "body"))
        return print_body(job, (stack__text){report->body, report->body_length});
    if (has_format(list, "table"))
        add_row(job, &list->rows, report, body_of(report));
    return !job->arena.failed;
}

/* Keeps what is needed after the last report. */
static bool tally_report(job_context *job, listing *list, const stored_report *report)
{
    if (list->count++ == 0)
        list->install_id = job_format(job, "%s", report->install_id);
    list->has_several_installs |= strcmp(list->install_id, report->install_id) != 0;
    if (strcmp(report->request_type, "Delete") != 0)
        list->newest_with_outputs = report->id;
    if (report->error && list->errors++ == 0)
        list->first_error =
            job_format(job, "report %" PRId64 " would leave a hosted install waiting, because %s",
                       report->id, report->error);
    if (list->types)
        strings_add(job, list->types, job_format(job, "%s", report->request_type));
    return !job->arena.failed;
}

/* Each report has a job of its own, so that memory does not grow with their size. */
static bool add_reports(job_context *job, listing *list, report_store *store)
{
    stored_report report = {0};
    bool more =
        !list->last || store_skip_to_last(job, store, &report.id, list->last, &list->filter);
    /* The server may add more meanwhile. */
    while (more && (!list->last || (int64_t)list->count < list->last)) {
        job_context one = {0};
        more = store_next(&one, store, &report, report.id, &list->filter) && report.id;
        if (more)
            more = tally_report(job, list, &report) && show_report(&one, list, &report);
        if (job_error(&one))
            job_fail(job, JOB_FAILED, "%s", job_error(&one));
        job_free(&one);
    }
    return !job_error(job);
}

/* Each Create or Update replaces all of an install's outputs, and a Delete leaves them. */
static bool print_outputs(job_context *job, const listing *list, report_store *store)
{
    if (list->has_several_installs)
        return JOB_MISUSE(job, "several installs have reported; choose one with --install-id");
    if (!list->newest_with_outputs)
        return JOB_FAIL(job, "there is no Create or Update, and so no outputs to print");
    stored_report report;
    const report_filter newest = {.id = list->newest_with_outputs};
    if (!store_next(job, store, &report, 0, &newest))
        return false;
    return print_json(job, outputs_of(job, body_of(&report), report.generation));
}

/* A blank list is refused: it is what an unset variable leaves. */
static bool parse_expected(job_context *job, string_list *types, const char *text)
{
    if (!text || strcmp(text, "none") == 0)
        return true;
    bool ok = strings_split(job, types, text, ',');
    for (size_t i = 0; ok && i < types->count; i++) {
        const char *type = types->items[i] = job_trim(job, types->items[i]);
        ok = stack__words_have(REQUEST_TYPES, type, strlen(type));
    }
    if (!ok)
        return JOB_MISUSE(job, "--expect takes Create, Update and Delete with commas between "
                               "them, or none");
    return true;
}

static const char *quote_types(job_context *job, string_list types)
{
    size_t count = types.count;
    if (count <= MAX_QUOTED_TYPES)
        return count ? strings_join(job, &types, ",") : "none";
    types.count = MAX_QUOTED_TYPES;
    return job_format(job, "%s and %zu more", strings_join(job, &types, ","),
                      count - MAX_QUOTED_TYPES);
}

static bool check_types(job_context *job, string_list expected, string_list found)
{
    size_t i = 0;
    while (i < expected.count && i < found.count && strcmp(expected.items[i], found.items[i]) == 0)
        i++;
    if (i != expected.count || i != found.count)
        return JOB_FAIL(job, "expected %s but found %s: in place %zu there is %s instead of %s",
                        quote_types(job, expected), quote_types(job, found), i + 1,
                        i < found.count ? found.items[i] : "nothing",
                        i < expected.count ? expected.items[i] : "nothing");
    return true;
}

/* Without --expect it is only a listing, so the error is told and is not its own. */
static bool check_errors(job_context *job, const listing *list)
{
    if (!list->errors)
        return true;
    const char *others =
        list->errors > 1
            ? job_format(job, " (%zu reports have errors; --format json gives each)", list->errors)
            : "";
    if (list->types)
        return JOB_FAIL(job, "%s%s", list->first_error, others);
    job_note(job, "%s%s", list->first_error, others);
    return true;
}

static bool finish_listing(job_context *job, listing *list, report_store *store)
{
    if (!list->count && list->filter.id)
        return JOB_FAIL(job, "there is no report %" PRId64 "%s", list->filter.id,
                        list->filter.install_id || list->filter.request_type
                            ? " that fits the other options"
                            : "");
    if (has_format(list, "table"))
        return table_print(job, &list->rows);
    if (has_format(list, "outputs"))
        return print_outputs(job, list, store);
    if (has_format(list, "json"))
        return puts(list->count ? "\n]" : "[]") != EOF;
    if (!list->count)
        return JOB_FAIL(job, "there is no such report, and so no body to print");
    return true;
}

static bool run(job_context *job, const cli_args *args)
{
    string_list expected = {0}, found = {0};
    listing list = {.format = cli_value(args, "format"),
                    .filter = {cli_value(args, "install-id"), cli_value(args, "request-type"), 0},
                    .types = cli_given(args, "expect") ? &found : NULL};
    if (!cli_integer(job, args, "id", 1, INT64_MAX, &list.filter.id))
        return false;
    if (!cli_integer(job, args, "last", 1, INT64_MAX, &list.last))
        return false;
    if (!parse_expected(job, &expected, cli_value(args, "expect")))
        return false;
    if (has_format(&list, "body") && !list.filter.id && list.last != 1)
        return JOB_MISUSE(job, "--format body needs --id or --last 1");
    list.rows = table_new("ID RECEIVED INSTALL REQUEST TYPE BYTES");
    const char *database = cli_value(args, "database");
    report_store *store = store_open(job, database, false);
    bool ok = store && add_reports(job, &list, store);
    if (ok)
        ok = finish_listing(job, &list, store);
    else
        job_explain(job, "cannot read the database %s", database);
    if (ok && list.types)
        ok = check_types(job, expected, found);
    if (ok)
        ok = check_errors(job, &list);
    store_close(store);
    stack__buffer_free(&list.rows.cells);
    return ok;
}

static const cli_option options[] = {
    {.name = "install-id", .value = "ID", .help = "Only this install's reports."},
    {.name = "id", .value = "N", .help = "Only the report with this number."},
    {.name = "request-type",
     .value = "TYPE",
     .help = "Only the reports of this type.",
     .choices = REQUEST_TYPES},
    {.name = "last", .value = "N", .help = "Only the newest N of those."},
    {.name = "expect",
     .value = "TYPES",
     .help = "Fail unless the listed reports have these types, in this order, and no error such as "
             "a wrong region. Write them with commas, as in Create,Update,Delete, or write none."},
    {.name = "format",
     .value = "FORMAT",
     .help =
         "How to print them. All but table show any secret in a report. json includes each "
         "body; body prints one report exactly as it arrived, except that a terminal gets "
         "controls escaped; outputs prints what the hosted control plane would hold after them.",
     .choices = "table json body outputs",
     .fallback = "table"},
    {0},
};

static const cli_example examples[] = {
    {"List every report", "stackctl reports"},
    {"Show what the newest one said", "stackctl reports --last 1 --format body"},
    {"Show an install's outputs", "stackctl reports --install-id inl123 --format outputs"},
    {"Check that a module was applied and destroyed", "stackctl reports --expect Create,Delete"},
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
