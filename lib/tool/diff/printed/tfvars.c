/* The literal values of HCL, which is all that --format tfvars and tfmock print. */
#include "base/json.h"
#include "base/utf8.h"
#include "tool/diff/printed/printed.h"

#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS STACK__LETTERS STACK__DIGITS "_-"

enum {
    MAX_DEPTH = 64
};

typedef struct reader {
    const char *at;
    stack__buffer out, string;
    const char *problem;
} reader;

static bool refuse(reader *in, const char *problem)
{
    in->problem = *in->at ? problem : "the text ends too early";
    return false;
}

const char *stack__hcl_skip(const char *at)
{
    for (;;) {
        const char *end;
        at += strspn(at, " \t\r\n");
        if (*at == '#' || stack__has_prefix(at, "//"))
            at += strcspn(at, "\r\n");
        else if (stack__has_prefix(at, "/*") && (end = strstr(at + 2, "*/")))
            at = end + 2;
        else
            return at;
    }
}

static bool take(reader *in, char wanted)
{
    in->at = stack__hcl_skip(in->at);
    bool found = *in->at == wanted;
    in->at += found && wanted;
    return found;
}

static bool read_escape(reader *in)
{
    static const char letters[] = "\"\\nrt", meanings[] = "\"\\\n\r\t";
    const char *known = in->at[1] ? strchr(letters, in->at[1]) : NULL;
    if (known) {
        stack__buffer_byte(&in->string, meanings[known - letters]);
        in->at += 2;
        return true;
    }
    char digits[9] = "", bytes[4];
    size_t count = in->at[1] == 'u' ? 4 : in->at[1] == 'U' ? 8 : 0;
    for (size_t i = 0; i < count && in->at[2 + i]; i++)
        digits[i] = in->at[2 + i];
    unsigned long code = strtoul(digits, NULL, 16);
    if (!count || strspn(digits, STACK__DIGITS "abcdefABCDEF") != count || code > 0x10FFFF ||
        (code >= 0xD800 && code <= 0xDFFF))
        return refuse(in, "unknown escape in a string");
    stack__buffer_append(&in->string, bytes, stack__utf8_encode(bytes, (uint32_t)code));
    in->at += 2 + count;
    return true;
}

/* From after the opening quote. */
static bool read_string(reader *in)
{
    stack__buffer_truncate(&in->string, 0);
    while (*in->at != '"') {
        const char *at = in->at;
        bool is_sigil = *at == '$' || *at == '%';
        if (*at == '\0' || *at == '\n')
            return refuse(in, "a string does not end");
        if (is_sigil && at[1] == '{')
            return refuse(in, "a string is a template");
        if (*at == '\\') {
            if (!read_escape(in))
                return false;
            continue;
        }
        bool is_doubled = is_sigil && at[1] == *at && at[2] == '{';
        size_t length = is_doubled ? 2 : is_sigil ? 1 : strcspn(at, "\"\\\n$%");
        stack__buffer_append(&in->string, at + is_doubled, length);
        in->at += is_doubled + length;
    }
    in->at++;
    stack__emit_string(&in->out, stack__buffer_text(&in->string), in->string.length);
    return true;
}

static bool read_value(reader *in, unsigned depth);

static bool read_members(reader *in, char closer, unsigned depth)
{
    stack__emit(&in->out, "{");
    while (!take(in, closer)) {
        size_t length = strspn(in->at, NAME_CHARACTERS);
        if (length) {
            stack__emit_string(&in->out, in->at, length);
            in->at += length;
        } else if (!take(in, '"')) {
            return refuse(in, "expected a name");
        } else if (!read_string(in)) {
            return false;
        }
        if (!take(in, '=') && !take(in, ':'))
            return refuse(in, "expected '=' after a name");
        stack__buffer_byte(&in->out, ':');
        if (!read_value(in, depth + 1))
            return false;
        take(in, ',');
    }
    stack__buffer_byte(&in->out, '}');
    return true;
}

static bool read_items(reader *in, unsigned depth)
{
    stack__emit(&in->out, "[");
    while (!take(in, ']')) {
        if (!read_value(in, depth + 1))
            return false;
        if (!take(in, ',') && *in->at != ']')
            return refuse(in, "expected ',' or ']'");
    }
    stack__buffer_byte(&in->out, ']');
    return true;
}

static bool read_value(reader *in, unsigned depth)
{
    if (depth > MAX_DEPTH)
        return refuse(in, "nested more than 64 levels deep");
    if (take(in, '{'))
        return read_members(in, '}', depth);
    if (take(in, '['))
        return read_items(in, depth);
    if (take(in, '"'))
        return read_string(in);
    stack__json literal;
    size_t length = strspn(in->at, NAME_CHARACTERS ".+");
    if (!stack__json_parse(&literal, in->at, length, NULL))
        return refuse(in, "expected a literal value");
    stack__emit_copy(&in->out, (stack__json){0}, literal);
    in->at += length;
    return true;
}

bool stack__is_hcl(stack__text text)
{
    const char *start = stack__hcl_skip(text.data);
    size_t length = strspn(start, NAME_CHARACTERS);
    return length && *stack__hcl_skip(start + length) == '=';
}

static bool finish(stack__job *job, stack__text *json, reader *in, const char *start,
                   const char *format)
{
    in->out.failed |= in->string.failed;
    stack__buffer_free(&in->string);
    *json = stack__job_take(job, &in->out);
    if (in->problem)
        return STACK__FAIL(job, "it is not %s as `stackctl config` prints it (line %zu: %s)",
                           format, stack__line_number(start, in->at), in->problem);
    return !job->arena.failed;
}

bool stack__hcl_to_json(stack__job *job, stack__text *json, stack__text text)
{
    reader in = {.at = text.data};
    read_members(&in, '\0', 0);
    return finish(job, json, &in, text.data, "tfvars");
}

/* ---- A mock ---- */

bool stack__is_mock(stack__text text)
{
    return stack__has_prefix(stack__hcl_skip(text.data), "mock_data ");
}

/* What one of the two programs would refuse is printed as a comment. Any other comment stays one,
 * since it may be a grant that somebody has taken out. */
static const char *with_commented_fields(stack__job *job, stack__text text)
{
    stack__buffer out = {0};
    bool in_stacks = false;
    for (const char *line = text.data; *line;) {
        line += strspn(line, " \t");
        size_t length = strcspn(line, "\r\n");
        bool starts_stacks = stack__has_prefix(line, "# custom_stacks = [");
        bool is_field = *line == '#' &&
                        (in_stacks || starts_stacks || stack__has_prefix(line, "# install_id = "));
        if (starts_stacks || stack__has_prefix(line, "# ]"))
            in_stacks = starts_stacks && !memchr(line, ']', length);
        length += strspn(line + length, "\r\n");
        stack__buffer_append(&out, line + is_field, length - is_field);
        line += length;
    }
    return stack__job_take(job, &out).data;
}

static bool take_words(reader *in, const char *words)
{
    size_t length;
    for (const char *word; (word = stack__next_word(&words, &length)); in->at += length) {
        in->at = stack__hcl_skip(in->at);
        if (strncmp(in->at, word, length) != 0)
            return refuse(in, "expected one mock_data \"stack_config\" block, with its defaults");
    }
    return true;
}

bool stack__mock_to_json(stack__job *job, stack__text *json, stack__text text)
{
    const char *start = with_commented_fields(job, text);
    reader in = {.at = start};
    stack__emit(&in.out, "{\"config\":");
    if (take_words(&in, "mock_data \"stack_config\" { defaults = {") && read_members(&in, '}', 0) &&
        take_words(&in, "}") && !take(&in, '\0'))
        refuse(&in, "more follows the block");
    stack__buffer_byte(&in.out, '}');
    return finish(job, json, &in, start, "tfmock");
}
