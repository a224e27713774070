/* The assignments of --format env and powershell. */
#include "base/json.h"
#include "tool/diff/printed/printed.h"

#include <stdlib.h>
#include <string.h>

#define POSIX_START "export "
#define POWERSHELL_START "$env:"
#define NAME_CHARACTERS STACK__LETTERS STACK__DIGITS "_"

typedef struct reader {
    stack__job *job;
    const char *at;
    stack__buffer value;
    bool has_crlf; /* An editor has changed the line ends, those inside quotes too. */
} reader;

static bool take(reader *in, const char *wanted)
{
    bool found = stack__has_prefix(in->at, wanted);
    in->at += found ? strlen(wanted) : 0;
    return found;
}

/* Takes exactly `count` of these digits, and gives their text. */
static bool take_digits(reader *in, char *text, size_t count, const char *digits)
{
    for (size_t i = 0; i < count; i++, in->at++) {
        if (!*in->at || !strchr(digits, *in->at))
            return false;
        text[i] = *in->at;
    }
    return true;
}

static bool read_quoted(reader *in)
{
    for (; *in->at && *in->at != '\''; in->at++)
        if (!in->has_crlf || !stack__has_prefix(in->at, "\r\n"))
            stack__buffer_byte(&in->value, *in->at);
    return take(in, "'");
}

static bool read_printf(reader *in)
{
    while (take(in, "\\")) {
        char octal[4] = "";
        if (!take_digits(in, octal, 3, "01234567"))
            return false;
        stack__buffer_byte(&in->value, (char)strtoul(octal, NULL, 8));
    }
    return take(in, "')\"");
}

static bool read_posix_value(reader *in, stack__text *value)
{
    bool ok = take(in, "=");
    while (ok) {
        if (take(in, "'"))
            ok = read_quoted(in);
        else if (take(in, "\"$(printf '"))
            ok = read_printf(in);
        else if (take(in, "\\'"))
            stack__buffer_byte(&in->value, '\'');
        else if (*in->at && strchr(NAME_CHARACTERS "-", *in->at))
            stack__buffer_byte(&in->value, *in->at++);
        else
            break;
    }
    value->length = in->value.length;
    value->data = stack__job_copy(in->job, stack__buffer_text(&in->value), value->length);
    return ok;
}

/* Rewrites one character as JSON, whose decoder then joins the halves of a surrogate pair. */
static bool read_powershell_character(reader *in)
{
    char hex[5] = "";
    if (take(in, "$([char]0x"))
        return take_digits(in, hex, 4, STACK__DIGITS "ABCDEF") && take(in, ")") &&
               stack__buffer_format(&in->value, "\\u%s", hex);
    bool is_escaped = take(in, "`");
    char c = *in->at;
    if (!c || (is_escaped ? !strchr("\"$`nrt", c) : c == '$'))
        return false;
    in->at++;
    if (c == '\\' || (is_escaped && strchr("\"nrt", c)))
        stack__buffer_byte(&in->value, '\\');
    return stack__buffer_byte(&in->value, c);
}

static bool read_powershell_value(reader *in, stack__text *value)
{
    if (!take(in, " = \""))
        return false;
    stack__buffer_byte(&in->value, '"');
    while (!take(in, "\""))
        if (!read_powershell_character(in))
            return false;
    stack__json string;
    return stack__buffer_byte(&in->value, '"') &&
           stack__json_parse(&string, in->value.data, in->value.length, NULL) &&
           (value->data = stack__json_decode(&in->job->arena, string, &value->length));
}

static bool read_assignment(reader *in, stack__variable *variable)
{
    bool is_posix = take(in, POSIX_START);
    if (!is_posix && !take(in, POWERSHELL_START))
        return false;
    size_t length = strspn(in->at, NAME_CHARACTERS);
    variable->name = stack__job_copy(in->job, in->at, length);
    in->at += length;
    stack__buffer_truncate(&in->value, 0);
    if (!(is_posix ? read_posix_value : read_powershell_value)(in, &variable->value))
        return false;
    in->at += strspn(in->at, " \t");
    in->has_crlf = *in->at == '\r';
    return strcspn(in->at, "\r\n") == 0;
}

bool stack__is_shell(stack__text text)
{
    const char *start = stack__hcl_skip(text.data);
    return stack__has_prefix(start, POSIX_START) || stack__has_prefix(start, POWERSHELL_START);
}

bool stack__shell_read(stack__job *job, stack__variables *variables, stack__text text)
{
    reader in = {job, .at = text.data};
    const char *counted = text.data;
    size_t line = 1;
    bool ok = true;
    while (ok && *(in.at = stack__hcl_skip(in.at))) {
        line += stack__line_number(counted, in.at) - 1;
        counted = in.at;
        stack__variable variable = {.line = line};
        stack__variable *items =
            stack__job_grow(job, variables->items, variables->count, sizeof variable);
        ok = items && read_assignment(&in, &variable);
        if (ok) {
            items[variables->count++] = variable;
            variables->items = items;
        }
    }
    job->arena.failed |= in.value.failed;
    stack__buffer_free(&in.value);
    return !job->arena.failed &&
           (ok ||
            STACK__FAIL(job, "line %zu is %s; save the config again", line,
                        *in.at ? "not an assignment as `stackctl config` prints it" : "cut off"));
}
