#include "stackctl/common/terraform/document.h"

#include "stackctl/common/input.h"
#include "stackctl/common/terraform/log_lines.h"
#include "util/base/path.h"

#include <limits.h>

void terraform_path_append(stack__buffer *path, stack__json step)
{
    if (step.kind != STACK__JSON_STRING) {
        stack__buffer_byte(path, '[');
        stack__json_write(path, step, 0);
        stack__buffer_byte(path, ']');
        return;
    }
    stack__buffer key = {0};
    stack__json_append_decoded(&key, step);
    stack__path_key(path, stack__buffer_text(&key), key.length, STACK__PATH_WORDS);
    path->failed |= key.failed;
    stack__buffer_free(&key);
}

/* ---- Finding the values ---- */

/* Passes white space and lines of plain text. A line with a brace may be part of a message, so it
 * stops there, and parsing then fails rather than miss something. */
static const char *skip_to_value(const char *at, const char *end, size_t *skipped_lines)
{
    for (;;) {
        size_t left = (size_t)(end - at);
        at = stack__text_trim(at, &left);
        const char *line_end = at;
        while (line_end < end && *line_end != '\n' && *line_end != '{' && *line_end != '}')
            line_end++;
        if (at == end || (line_end < end && *line_end != '\n'))
            return at;
        ++*skipped_lines;
        at = line_end;
    }
}

/* Only the first value gets an index: any that follow are a stream's, and short. */
static bool parse_object(job_context *job, stack__json *value, const char *text, const char *at,
                         const char *end)
{
    stack__json_error error;
    stack__buffer index = {0};
    const stack__json_options options = {.first_only = true, .index = value->kind ? NULL : &index};
    bool parsed = stack__json_parse_with(value, at, (size_t)(end - at), &options, &error);
    if (options.index && !job_keep_index(job, &index))
        return false;
    if (parsed && value->kind == STACK__JSON_OBJECT)
        return true;
    if ((parsed || !error.cut_off) &&
        !terraform_check_log_lines(job, text, end, parsed ? at : at + error.offset))
        return false;
    if (!parsed)
        return JOB_FAIL(job, "it is %s (line %zu: %s)",
                        error.cut_off ? "cut off" : "not Terraform's JSON output",
                        stack__text_line_number(text, at + error.offset), error.reason);
    return JOB_FAIL(job, "it is not Terraform's JSON output (line %zu: %s, not an object)",
                    stack__text_line_number(text, at), stack__json_kind_name(value->kind));
}

bool terraform_next_message(const terraform_document *document, stack__json *message)
{
    size_t skipped_lines = 0;
    const char *at = skip_to_value(message->text + message->length, document->end, &skipped_lines);
    return stack__json_parse_with(message, at, (size_t)(document->end - at),
                                  &(stack__json_options){.first_only = true}, NULL);
}

int terraform_count(stack__json summary, const char *name)
{
    int64_t count = 0;
    if (!stack__json_integer(stack__json_get(summary, name), &count) || count < 0)
        return 0;
    return count < INT_MAX ? (int)count : INT_MAX;
}

/* ---- Telling the kinds apart ---- */

static bool has(stack__json object, const char *name, stack__json_kind kind)
{
    return stack__json_get(object, name).kind == kind;
}

/* A new major version may mark secrets or failures in ways that we would miss. */
static bool check_version(job_context *job, stack__json version)
{
    if (version.kind != STACK__JSON_STRING)
        return true;
    if (!stack__text_has_prefix(version.text, "\"0.") &&
        !stack__text_has_prefix(version.text, "\"1."))
        return JOB_FAIL(job, "its format is newer than version 1; use a newer stackctl");
    return true;
}

static bool classify(job_context *job, terraform_document *document, const char *text)
{
    stack__json root = document->root;
    /* An output may have any name, but its entry is always an object. */
    stack__json version = stack__json_get(root, "format_version");
    if (has(root, "@level", STACK__JSON_STRING)) {
        document->kind = TERRAFORM_STREAM;
        return stack__json_is(stack__json_get(root, "type"), "version") ||
               (terraform_check_log_lines(job, text, document->end, root.text) &&
                JOB_FAIL(job, "the start of the stream is missing"));
    }
    if (version.kind == STACK__JSON_STRING) {
        bool is_plan = has(root, "planned_values", STACK__JSON_OBJECT) ||
                       !has(root, "resource_changes", STACK__JSON_ABSENT) ||
                       has(root, "errored", STACK__JSON_TRUE);
        document->kind = is_plan ? TERRAFORM_PLAN : TERRAFORM_STATE;
        return check_version(job, version);
    }
    if (has(root, "lineage", STACK__JSON_STRING))
        return JOB_FAIL(job, "it is a state file; give the output of `terraform show -json`");
    document->kind = TERRAFORM_OUTPUTS;
    for (stack__json entry = {0}; stack__json_next(root, NULL, &entry);)
        if (has(entry, "value", STACK__JSON_ABSENT) || has(entry, "sensitive", STACK__JSON_ABSENT))
            return JOB_FAIL(job, "it is JSON, but not from `terraform output -json` (with no "
                                 "name), `show -json`, `plan -json` or `apply -json`");
    return true;
}

/* ---- Following a stream ---- */

static bool follow_summary(job_context *job, terraform_run *run, stack__json counts)
{
    stack__json operation = stack__json_get(counts, "operation");
    bool is_plan = stack__json_is(operation, "plan");
    if (!is_plan && !stack__json_is(operation, "apply") && !stack__json_is(operation, "destroy"))
        return JOB_FAIL(job, "it sums up something other than a plan, an apply or a destroy; "
                             "use a newer stackctl");
    if (run->applied.kind || (is_plan && run->planned.kind))
        return JOB_FAIL(job, "the messages of several runs are mixed in it; give each run a "
                             "file of its own");
    *(is_plan ? &run->planned : &run->applied) = counts;
    return true;
}

static void follow_diagnostic(terraform_run *run, stack__json diagnostic)
{
    stack__json summary = stack__json_get(diagnostic, "summary");
    if (stack__json_is(stack__json_get(diagnostic, "severity"), "error")) {
        run->failed = true;
        if (run->error.kind == STACK__JSON_ABSENT)
            run->error = summary;
    }
    /* These words, of a plan and of an apply, are the only sign that a stream gives. */
    run->targeted |= stack__json_is(summary, "Resource targeting is in effect") ||
                     stack__json_is(summary, "Applied changes may be incomplete");
}

static bool follow_run(job_context *job, terraform_document *document, stack__json message)
{
    terraform_run *run = &document->run;
    stack__json type = stack__json_get(message, "type");
    if (stack__json_is(type, "version")) {
        if (run->planned.kind || run->applied.kind || run->failed || run->lists_changes ||
            run->began_applying) {
            document->earlier_run = *run;
            document->earlier_runs++;
        }
        *run = (terraform_run){.start = message};
        return check_version(job, stack__json_get(message, "ui"));
    }
    run->failed |= stack__json_is(type, "apply_errored") ||
                   stack__json_is(stack__json_get(message, "@level"), "error");
    if (stack__json_is(type, "planned_change") || stack__json_is(type, "resource_drift") ||
        stack__json_is(type, "planned_action_invocation")) {
        run->lists_changes = true;
    } else if (stack__json_is(type, "apply_start") || stack__json_is(type, "apply_complete")) {
        /* A plan reads its data sources with these messages too. */
        run->began_applying |=
            !stack__json_is(stack__json_get(stack__json_get(message, "hook"), "action"), "read");
    } else if (stack__json_is(type, "action_start")) {
        run->began_applying = true;
        run->invoked |= has(stack__json_get(message, "hook"), "invoke", STACK__JSON_OBJECT);
    } else if (stack__json_is(type, "change_summary")) {
        return follow_summary(job, run, stack__json_get(message, "changes"));
    } else if (stack__json_is(type, "outputs") && run->applied.kind) {
        run->applied_outputs = stack__json_get(message, "outputs");
    } else {
        follow_diagnostic(run, stack__json_get(message, "diagnostic"));
    }
    return true;
}

bool terraform_read(job_context *job, terraform_document *document, stack__text whole)
{
    const char *text = whole.data, *end = stack__text_trim(text, &whole.length);
    end += whole.length;
    *document = (terraform_document){.end = end};
    stack__json value = {0};
    for (const char *at = text; (at = skip_to_value(at, end, &document->skipped_lines)) < end;
         at = value.text + value.length) {
        if (!parse_object(job, &value, text, at, end))
            return false;
        if (document->root.kind == STACK__JSON_ABSENT) {
            document->root = value;
            if (!classify(job, document, text))
                return false;
        } else if (document->kind != TERRAFORM_STREAM ||
                   !has(value, "@level", STACK__JSON_STRING)) {
            if (!terraform_check_log_lines(job, text, end, at))
                return false;
            return JOB_FAIL(job, "a second document starts on line %zu; give one at a time",
                            stack__text_line_number(text, at));
        }
        if (document->kind == TERRAFORM_STREAM && !follow_run(job, document, value))
            return false;
    }
    if (document->root.kind == STACK__JSON_ABSENT)
        return JOB_FAIL(job, document->skipped_lines
                                 ? "it holds no JSON object; run terraform with -json"
                                 : "it is empty; did the command that wrote it fail?");
    return true;
}

const char *terraform_run_failure(job_context *job, const terraform_document *document)
{
    /* The detail stays out: it can quote a command's output. */
    const char *summary = job_decode(job, document->run.error);
    return document->run.failed
               ? job_format(job, "the run failed%s%s", *summary ? ": " : "", summary)
               : NULL;
}
