#include "stackctl/config/formats.h"

#include "stack/config/redact.h"
#include "stackctl/common/hcl.h"
#include "stackctl/common/strings.h"
#include "util/base/json.h"
#include "util/base/utf8.h"

#include <inttypes.h>
#include <string.h>

static bool is_withheld(const stack_value *value)
{
    return stack_value_is_sensitive(value) && !config_value_text(value).length &&
           stack_value_is_withheld(value);
}

/* Anything but a string, or a collection with something in it. */
static void write_literal(stack__buffer *out, const stack_value *value)
{
    stack_kind kind = stack_value_kind(value);
    if (kind == STACK_KIND_INTEGER)
        stack__buffer_format(out, "%" PRId64, stack_value_integer(value));
    else if (kind == STACK_KIND_BOOL)
        stack__buffer_string(out, stack_value_bool(value) ? "true" : "false");
    else if (kind == STACK_KIND_NULL)
        stack__buffer_string(out, "null");
    else
        stack__buffer_string(out, kind == STACK_KIND_LIST ? "[]" : "{}");
}

static void visit_pairs(config_text *self, stack_pair_callback *visit, void *context)
{
    if (stack_config_pairs(self->config, visit, context, NULL) != STACK_OK)
        self->out.failed = true;
}

/* ---- What is withheld ---- */

enum {
    MAX_NOTED_GAPS = 20
};

typedef struct tally {
    job_context *job;
    size_t withheld, gaps;
} tally;

static bool count_withheld(void *context, const char *path, const stack_value *value)
{
    tally *found = context;
    if (!stack_value_is_withheld(value) && !strstr(path, STACK_WITHHELD))
        return true;
    found->withheld++;
    if (!is_withheld(value) && ++found->gaps <= MAX_NOTED_GAPS)
        job_note(found->job, "replaced a secret in %.300s", path);
    return true;
}

void config_note_withheld(job_context *job, const stack_config *config, bool can_be_shown)
{
    tally found = {.job = job};
    job->arena.failed |= stack_config_pairs(config, count_withheld, &found, NULL) != STACK_OK;
    if (found.withheld)
        job_note(job, "withheld %zu sensitive value%s%s", found.withheld,
                 found.withheld == 1 ? "" : "s",
                 can_be_shown ? "; --show-sensitive prints all" : "");
}

void config_note_unnamed_inputs(job_context *job, const stack_config *config)
{
    if (!stack__config_names_sensitive_inputs(config) &&
        stack_value_count(stack_config_find(config, "install_inputs")))
        job_note(job, "the config does not say which inputs are sensitive, so all of them "
                      "are; name those that are not secret with --keep-input");
}

/* ---- tfvars ---- */

static void write_hcl_value(config_text *self, const stack_value *value, int indent);

static void write_hcl_child(config_text *self, const stack_value *parent, size_t index, int indent)
{
    stack_kind kind = stack_value_kind(parent);
    size_t length = 0;
    const char *key = stack_value_key_at(parent, index, &length);
    stack__buffer_format(&self->out, "%*s", indent, "");
    if (kind == STACK_KIND_MAP) /* Bare, a key such as `for` would mean something else. */
        hcl_quote(&self->out, key, length, HCL_MODULE);
    else if (kind == STACK_KIND_OBJECT)
        stack__buffer_string(&self->out, key);
    stack__buffer_string(&self->out, kind == STACK_KIND_LIST ? "" : " = ");
    write_hcl_value(self, stack_value_at(parent, index), indent);
    stack__buffer_string(&self->out, kind == STACK_KIND_LIST ? ",\n" : "\n");
}

static void write_hcl_children(config_text *self, const stack_value *parent, int indent)
{
    for (size_t i = 0; i < stack_value_count(parent); i++)
        write_hcl_child(self, parent, i, indent);
}

static void write_hcl_value(config_text *self, const stack_value *value, int indent)
{
    size_t length = 0;
    const char *text = stack_value_string(value, &length);
    bool is_list = stack_value_kind(value) == STACK_KIND_LIST;
    if (is_withheld(value)) {
        stack__buffer_string(&self->out, "null");
    } else if (text) {
        hcl_quote(&self->out, text, length, HCL_MODULE);
    } else if (stack_value_count(value) == 0) {
        write_literal(&self->out, value);
    } else {
        stack__buffer_string(&self->out, is_list ? "[\n" : "{\n");
        write_hcl_children(self, value, indent + 2);
        stack__buffer_format(&self->out, "%*s%c", indent, "", is_list ? ']' : '}');
    }
}

void config_write_tfvars(config_text *self)
{
    write_hcl_children(self, stack_config_root(self->config), 0);
}

/* ---- A mock for `terraform test` ---- */

enum {
    MOCK_INDENT = 4
};

static void write_hcl_comment(config_text *self, const stack_value *parent, size_t index)
{
    config_text part = {self->job, self->config, {0}};
    write_hcl_child(&part, parent, index, 0);
    for (const char *line = job_take(self->job, &part.out).data; *line;) {
        size_t length = strcspn(line, "\n") + 1;
        stack__buffer_format(&self->out, "%*s# ", MOCK_INDENT, "");
        stack__buffer_append(&self->out, line, length);
        line += length;
    }
}

/* Names the lists and maps of objects that have something in them. */
static void find_nested(job_context *job, string_list *paths, const stack_field *object,
                        const stack_value *value, const char *prefix)
{
    for (size_t i = 0; i < stack_value_count(value); i++) {
        const stack_field *member = stack_field_member(object, i);
        const stack_value *child = stack_value_at(value, i);
        const char *path = job_format(job, "%s%s", prefix, stack_field_name(member));
        if (stack_field_kind(member) == STACK_KIND_OBJECT)
            find_nested(job, paths, member, child, job_format(job, "%s.", path));
        else if (stack_field_kind(stack_field_element(member)) == STACK_KIND_OBJECT &&
                 stack_value_count(child))
            strings_add(job, paths, path);
    }
}

void config_write_tfmock(config_text *self)
{
    const stack_value *root = stack_config_root(self->config);
    bool is_generation_1 = stack_value_is_sensitive(stack_value_get(root, "phone_home_url"));
    stack__buffer_string(&self->out, "mock_data \"stack_config\" {\n  defaults = {\n");
    for (size_t i = 0; i < stack_value_count(root); i++) {
        const stack_value *value = stack_value_at(root, i);
        const char *name = stack_value_key_at(root, i, NULL), *obstacle = NULL;
        if (strcmp(name, "install_id") == 0 && !is_generation_1)
            obstacle = "OpenTofu refuses a default for an argument that the module sets.";
        else if (strcmp(name, "custom_stacks") == 0)
            obstacle = "Terraform 1.15 refuses a list of objects here, and OpenTofu takes it.";
        else if (stack_value_kind(value) == STACK_KIND_NULL)
            obstacle = "Terraform refuses null here. Without it, this cloud has made-up values.";
        if (obstacle) {
            stack__buffer_format(&self->out, "%*s# %s\n", MOCK_INDENT, "", obstacle);
            write_hcl_comment(self, root, i);
        } else {
            write_hcl_child(self, root, i, MOCK_INDENT);
        }
    }
    stack__buffer_string(&self->out, "  }\n}\n");

    string_list nested = {0};
    find_nested(self->job, &nested, stack_field_root(), root, "");
    if (nested.count)
        JOB_WARN(self->job,
                 "Terraform 1.15 mocks a list or map of objects as empty, so the module will "
                 "see nothing in %s; to test those, serve a --format fixture",
                 strings_join(self->job, &nested, ", "));
}

/* ---- Pairs ---- */

static bool write_pair(void *context, const char *path, const stack_value *value)
{
    config_text *self = context;
    size_t length = 0;
    const char *text = stack_value_string(value, &length);
    stack__buffer_format(&self->out, "%s = ", path);
    if (is_withheld(value))
        stack__buffer_string(&self->out, "(sensitive)");
    else if (text)
        stack__json_write_string(&self->out, text, length);
    else
        write_literal(&self->out, value);
    return stack__buffer_byte(&self->out, '\n');
}

void config_write_pairs(config_text *self)
{
    visit_pairs(self, write_pair, self);
    /* Whatever is not ASCII is in a JSON string, as a value or as a key in a path. */
    stack__text pairs = job_take(self->job, &self->out);
    stack__json_append_printable(&self->out, pairs.data, pairs.length);
}

/* ---- Shell variables ---- */

typedef struct env_writer {
    config_text *base;
    shell_dialect shell;
    const char *prefix;
    name_set names; /* Each is a variable's name, a NUL, and the path that it stands for. */
} env_writer;

/* Each run of punctuation becomes one underscore; a byte past ASCII becomes its hex digits. */
static void append_variable_name(stack__buffer *name, const char *path)
{
    bool separate = false;
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        if (*c < 0x80 && !strchr(STACK__LETTERS STACK__DIGITS "_", *c)) {
            separate = true;
            continue;
        }
        stack__buffer_string(name, separate ? "_" : "");
        stack__buffer_format(name, *c < 0x80 ? "%c" : "%02X",
                             (unsigned char)stack__ascii_upper((char)*c));
        separate = false;
    }
}

/* How many bytes from the start would steer a terminal. A CRLF line end does no harm. */
static size_t steering_span(const char *text, size_t length)
{
    size_t at = 0;
    while (at < length && !stack__text_has_prefix(text + at, "\r\n")) {
        uint32_t code;
        size_t size = stack__utf8_decode(&code, text + at, length - at);
        if (!stack__utf8_steers_terminal(code))
            break;
        at += size;
    }
    return at;
}

/* Not every sh has $'...', so printf makes the characters that must not be written. */
static void write_shell_string(stack__buffer *out, const char *text, size_t length)
{
    stack__buffer_byte(out, '\'');
    for (const char *end = text + length; text < end;) {
        size_t span = steering_span(text, (size_t)(end - text));
        if (span) {
            stack__buffer_string(out, "'\"$(printf '");
            while (span--)
                stack__buffer_format(out, "\\%03o", (unsigned char)*text++);
            stack__buffer_string(out, "')\"'");
            continue;
        }
        if (*text == '\'')
            stack__buffer_string(out, "'\\'");
        stack__buffer_byte(out, *text++);
    }
    stack__buffer_byte(out, '\'');
}

/* One line of ASCII, which no code page can change and which runs by itself. Typographic quotes,
 * which PowerShell takes for quotes, are thus never written. */
static void write_powershell_text(stack__buffer *out, const char *text, size_t length)
{
    static const char special[] = "\"$`\n\r\t", escapes[] = "\"$`nrt";
    for (const char *end = text + length; text < end;) {
        uint32_t code;
        text += stack__utf8_decode(&code, text, (size_t)(end - text));
        const char *escaped = code && code < 0x80 ? strchr(special, (int)code) : NULL;
        if (escaped)
            stack__buffer_format(out, "`%c", escapes[escaped - special]);
        else if (code >= ' ' && code <= '~')
            stack__buffer_byte(out, (char)code);
        else if (code <= 0xFFFF) /* Windows PowerShell 5.1 lacks the `u escape. */
            stack__buffer_format(out, "$([char]0x%04" PRIX32 ")", code);
        else
            stack__buffer_format(out, "$([char]0x%04" PRIX32 ")$([char]0x%04" PRIX32 ")",
                                 0xD800 + ((code - 0x10000) >> 10), 0xDC00 + (code & 0x3FF));
    }
}

static void write_assignment(stack__buffer *out, shell_dialect shell, const char *name,
                             const stack_value *value)
{
    size_t length = 0;
    const char *text = stack_value_string(value, &length);
    bool is_posix = shell == SHELL_POSIX;
    stack__buffer_format(out, is_posix ? "export %s=" : "$env:%s = \"", name);
    if (!text)
        write_literal(out, value);
    else if (is_posix)
        write_shell_string(out, text, length);
    else
        write_powershell_text(out, text, length);
    stack__buffer_string(out, is_posix ? "\n" : "\"\n");
}

static bool write_variable(void *context, const char *path, const stack_value *value)
{
    env_writer *self = context;
    stack__buffer *out = &self->base->out, name = {0};
    stack_kind kind = stack_value_kind(value);
    size_t length = 0;
    const char *text = stack_value_string(value, &length);
    if ((!text && kind != STACK_KIND_BOOL && kind != STACK_KIND_INTEGER) || is_withheld(value))
        return true;
    if (text && strlen(text) != length)
        return JOB_FAIL(self->base->job,
                        "%s holds a NUL, which no variable can; use another --format", path);
    stack__buffer_string(&name, self->prefix);
    append_variable_name(&name, path);
    write_assignment(out, self->shell, stack__buffer_text(&name), value);
    stack__buffer_byte(&name, '\0');
    stack__buffer_string(&name, path);
    name_set_add(self->base->job, &self->names, name.data, name.length);
    out->failed |= name.failed;
    stack__buffer_free(&name);
    return !out->failed;
}

bool config_write_env(config_text *self, shell_dialect shell, const char *prefix)
{
    env_writer env = {.base = self, .shell = shell, .prefix = prefix};
    visit_pairs(self, write_variable, &env);
    if (self->out.failed)
        return JOB_NO_MEMORY(self->job);
    name_set_sort(&env.names);
    for (size_t i = 1; i < env.names.count; i++) {
        const char *first = env.names.names[i - 1].data, *second = env.names.names[i].data;
        if (strcmp(first, second) == 0)
            return JOB_FAIL(self->job, "%s and %s would both be named %s; use another --format",
                            first + strlen(first) + 1, second + strlen(second) + 1, first);
    }
    return !job_error(self->job);
}
