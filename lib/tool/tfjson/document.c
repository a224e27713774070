#include "tool/tfjson/document.h"

#include <string.h>

bool tf_problem(stack__buffer *problem, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stack__buffer_vformat(problem, format, arguments);
    va_end(arguments);
    return false;
}

void tf_path_append(stack__buffer *path, stack__json step)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    if (step.kind != STACK__JSON_STRING) {
        stack__buffer_byte(path, '[');
        stack__json_write(path, step, 0);
        stack__buffer_byte(path, ']');
        return;
    }
    stack__buffer key = {0};
    stack__json_append_decoded(&key, step);
    if (key.length && strspn(key.data, plain) == key.length) {
        stack__buffer_format(path, "%s%s", path->length ? "." : "", key.data);
    } else {
        stack__buffer_byte(path, '[');
        stack__json_write_string(path, stack__buffer_text(&key), key.length);
        stack__buffer_byte(path, ']');
    }
    path->failed |= key.failed;
    stack__buffer_free(&key);
}

/* ---- Finding the values ---- */

/* Passes white space and lines of plain text. A line with a brace may be part of a message, so it
 * stops there, and parsing then fails rather than miss something. */
static const char *skip_to_value(const char *at, const char *end, size_t *skipped_lines)
{
    for (;;) {
        while (at < end && (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n'))
            at++;
        const char *line_end = at;
        while (line_end < end && *line_end != '\n' && *line_end != '{' && *line_end != '}')
            line_end++;
        if (at == end || (line_end < end && *line_end != '\n'))
            return at;
        ++*skipped_lines;
        at = line_end;
    }
}

static size_t line_number(const char *text, const char *at)
{
    size_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

static bool parse_object(stack__json *value, const char *text, const char *at, const char *end,
                         stack__buffer *problem)
{
    stack__json_error error;
    if (!stack__json_parse_first(value, at, (size_t)(end - at), &error))
        return tf_problem(problem, "it is %s (line %zu: %s)",
                          error.cut_off ? "cut off" : "not Terraform's JSON output",
                          line_number(text, at + error.offset), error.reason);
    return value->kind == STACK__JSON_OBJECT ||
           tf_problem(problem, "it is not Terraform's JSON output (line %zu: %s, not an object)",
                      line_number(text, at), stack__json_kind_name(value->kind));
}

bool tf_next_message(const tf_document *document, stack__json *message)
{
    size_t skipped_lines = 0;
    const char *at =
        message->kind == STACK__JSON_ABSENT ? document->root.text : message->text + message->length;
    at = skip_to_value(at, document->end, &skipped_lines);
    return stack__json_parse_first(message, at, (size_t)(document->end - at), NULL);
}

/* ---- Telling the kinds apart ---- */

static bool has(stack__json object, const char *name, stack__json_kind kind)
{
    return stack__json_get(object, name).kind == kind;
}

/* A new major version may mark secrets or failures in ways that we would miss. */
static bool check_version(stack__json version, stack__buffer *problem)
{
    return version.kind != STACK__JSON_STRING ||
           (version.length > 3 && (version.text[1] == '0' || version.text[1] == '1') &&
            version.text[2] == '.') ||
           tf_problem(problem, "its format is newer than version 1; use a newer stackctl");
}

static bool classify(tf_document *document, stack__buffer *problem)
{
    stack__json root = document->root;
    /* An output may have any name, but its entry is always an object. */
    stack__json version = stack__json_get(root, "format_version");
    if (has(root, "@level", STACK__JSON_STRING)) {
        document->kind = TF_STREAM;
        return stack__json_is(stack__json_get(root, "type"), "version") ||
               tf_problem(problem, "the start of the stream is missing");
    }
    if (version.kind == STACK__JSON_STRING) {
        bool is_plan = has(root, "planned_values", STACK__JSON_OBJECT) ||
                       has(root, "resource_changes", STACK__JSON_ARRAY) ||
                       has(root, "errored", STACK__JSON_TRUE);
        document->kind = is_plan ? TF_PLAN : TF_STATE;
        return check_version(version, problem);
    }
    if (has(root, "lineage", STACK__JSON_STRING))
        return tf_problem(problem, "it is a state file; give the output of `terraform show -json`");
    document->kind = TF_OUTPUTS;
    for (stack__json entry = {0}; stack__json_next(root, NULL, &entry);)
        if (has(entry, "value", STACK__JSON_ABSENT) || has(entry, "sensitive", STACK__JSON_ABSENT))
            return tf_problem(problem, "it is JSON, but not from `terraform output -json` (with no "
                                       "name), `show -json`, `plan -json` or `apply -json`");
    return true;
}

static bool follow_run(tf_document *document, stack__json message, stack__buffer *problem)
{
    stack__json type = stack__json_get(message, "type");
    if (stack__json_is(type, "version")) {
        document->root = message;
        memset(&document->run, 0, sizeof document->run);
        return check_version(stack__json_get(message, "ui"), problem);
    }
    stack__json diagnostic = stack__json_get(message, "diagnostic");
    if (stack__json_is(stack__json_get(diagnostic, "severity"), "error")) {
        document->run.failed = true;
        if (document->run.error.kind == STACK__JSON_ABSENT)
            document->run.error = stack__json_get(diagnostic, "summary");
    } else if (stack__json_is(type, "apply_errored") ||
               stack__json_is(stack__json_get(message, "@level"), "error")) {
        document->run.failed = true;
    } else if (stack__json_is(type, "change_summary")) {
        stack__json counts = stack__json_get(message, "changes");
        stack__json operation = stack__json_get(counts, "operation");
        document->run.planned |= stack__json_is(operation, "plan");
        if (stack__json_is(operation, "apply") || stack__json_is(operation, "destroy"))
            document->run.applied = counts;
    } else if (stack__json_is(type, "outputs") && document->run.applied.kind) {
        document->run.applied_outputs = stack__json_get(message, "outputs");
    }
    return true;
}

bool tf_read(tf_document *document, const char *text, size_t length, stack__buffer *problem)
{
    const char *end = text + length;
    *document = (tf_document){.end = end};
    if (length >= 4 && memcmp(text, "PK\3\4", 4) == 0)
        return tf_problem(problem, "it is a saved plan; give the output of `terraform show -json "
                                   "PLAN`");
    stack__json value = {0};
    for (const char *at = text; (at = skip_to_value(at, end, &document->skipped_lines)) < end;
         at = value.text + value.length) {
        if (!parse_object(&value, text, at, end, problem))
            return false;
        if (document->root.kind == STACK__JSON_ABSENT) {
            document->root = value;
            if (!classify(document, problem))
                return false;
        } else if (document->kind != TF_STREAM || !has(value, "@level", STACK__JSON_STRING)) {
            return tf_problem(problem, "a second document starts on line %zu; give one at a time",
                              line_number(text, at));
        }
        if (document->kind == TF_STREAM && !follow_run(document, value, problem))
            return false;
    }
    return document->root.kind != STACK__JSON_ABSENT ||
           tf_problem(problem, document->skipped_lines
                                   ? "it holds no JSON object; run terraform with -json"
                                   : "it is empty; did the command that wrote it fail?");
}

bool tf_check_run(const tf_document *document, stack__buffer *problem)
{
    if (!document->run.failed)
        return true;
    /* The detail stays out: it can quote a command's output. */
    stack__buffer_string(problem, "the run failed");
    if (document->run.error.kind == STACK__JSON_STRING) {
        stack__buffer_string(problem, ": ");
        stack__json_append_decoded(problem, document->run.error);
    }
    return false;
}
