#include "tool/formats/config_text.h"

#include "base/json.h"
#include "tool/common/name_set.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct writer {
    stack__buffer *out;
    bool show_sensitive;
} writer;

static bool is_withheld(const writer *self, const stack_value *value)
{
    return !self->show_sensitive && stack_value_is_sensitive(value);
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

static void visit_pairs(stack__buffer *out, const stack_config *config, stack_pair_callback *visit,
                        void *context)
{
    if (stack_config_pairs(config, visit, context, NULL) != STACK_OK)
        out->failed = true;
}

static size_t count_below(const stack_value *value)
{
    size_t count = stack_value_is_sensitive(value);
    for (size_t i = 0; i < stack_value_count(value); i++)
        count += count_below(stack_value_at(value, i));
    return count;
}

size_t count_sensitive(const stack_config *config)
{
    return count_below(stack_config_root(config));
}

/* ---- tfvars ---- */

static void write_hcl_string(stack__buffer *out, const char *text, size_t length)
{
    static const char special[] = "\"\\\n\r\t", escapes[] = "\"\\nrt";
    stack__buffer_byte(out, '"');
    for (size_t i = 0; i < length; i++) {
        const char *escaped = text[i] ? strchr(special, text[i]) : NULL;
        bool is_sigil = text[i] == '$' || text[i] == '%';
        int next = i + 1 < length ? text[i + 1] : '\0';
        if (escaped)
            stack__buffer_format(out, "\\%c", escapes[escaped - special]);
        else if (is_sigil && next == '{')
            stack__buffer_format(out, "%c%c", text[i], text[i]);
        /* HCL misreads a run of sigils before a doubled one. */
        else if ((is_sigil && (next == '$' || next == '%')) || iscntrl((unsigned char)text[i]))
            stack__buffer_format(out, "\\u%04x", (unsigned)text[i]);
        else
            stack__buffer_byte(out, text[i]);
    }
    stack__buffer_byte(out, '"');
}

static void write_hcl_value(const writer *self, const stack_value *value, int indent);

static void write_hcl_children(const writer *self, const stack_value *parent, int indent)
{
    stack_kind kind = stack_value_kind(parent);
    for (size_t i = 0; i < stack_value_count(parent); i++) {
        size_t length = 0;
        const char *key = stack_value_key_at(parent, i, &length);
        stack__buffer_format(self->out, "%*s", indent, "");
        if (kind == STACK_KIND_MAP) /* Bare, a key such as `for` would mean something else. */
            write_hcl_string(self->out, key, length);
        else if (kind == STACK_KIND_OBJECT)
            stack__buffer_string(self->out, key);
        stack__buffer_string(self->out, kind == STACK_KIND_LIST ? "" : " = ");
        write_hcl_value(self, stack_value_at(parent, i), indent);
        stack__buffer_string(self->out, kind == STACK_KIND_LIST ? ",\n" : "\n");
    }
}

static void write_hcl_value(const writer *self, const stack_value *value, int indent)
{
    size_t length = 0;
    const char *text = stack_value_string(value, &length);
    bool is_list = stack_value_kind(value) == STACK_KIND_LIST;
    if (is_withheld(self, value)) {
        stack__buffer_string(self->out, "null");
    } else if (text) {
        write_hcl_string(self->out, text, length);
    } else if (stack_value_count(value) == 0) {
        write_literal(self->out, value);
    } else {
        stack__buffer_string(self->out, is_list ? "[\n" : "{\n");
        write_hcl_children(self, value, indent + 2);
        stack__buffer_format(self->out, "%*s%c", indent, "", is_list ? ']' : '}');
    }
}

void write_tfvars(stack__buffer *out, const stack_config *config, bool show_sensitive)
{
    write_hcl_children(&(writer){out, show_sensitive}, stack_config_root(config), 0);
}

/* ---- Pairs ---- */

static bool write_pair(void *context, const char *path, const stack_value *value)
{
    const writer *self = context;
    size_t length = 0;
    const char *text = stack_value_string(value, &length);
    stack__buffer_format(self->out, "%s = ", path);
    if (is_withheld(self, value))
        stack__buffer_string(self->out, "(sensitive)");
    else if (text)
        stack__json_write_string(self->out, text, length);
    else
        write_literal(self->out, value);
    return stack__buffer_byte(self->out, '\n');
}

void write_pairs(stack__buffer *out, const stack_config *config, bool show_sensitive)
{
    visit_pairs(out, config, write_pair, &(writer){out, show_sensitive});
}

/* ---- Shell variables ---- */

typedef struct env_writer {
    writer base;
    const char *prefix;
    stack__buffer *problem;
    name_set names; /* Each is a variable's name, a NUL, and the path that it stands for. */
} env_writer;

/* Each run of punctuation becomes one underscore; a byte past ASCII becomes its hex digits. */
static void write_env_name(stack__buffer *name, const char *path)
{
    bool separate = false;
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        if (*c < 0x80 && !isalnum(*c) && *c != '_') {
            separate = true;
            continue;
        }
        stack__buffer_string(name, separate ? "_" : "");
        stack__buffer_format(name, *c < 0x80 ? "%c" : "%02X", *c < 0x80 ? toupper(*c) : *c);
        separate = false;
    }
}

static void write_shell_string(stack__buffer *out, const char *text)
{
    stack__buffer_byte(out, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            stack__buffer_string(out, "'\\'");
        stack__buffer_byte(out, *text);
    }
    stack__buffer_byte(out, '\'');
}

static bool write_variable(void *context, const char *path, const stack_value *value)
{
    env_writer *self = context;
    stack__buffer *out = self->base.out, name = {0};
    stack_kind kind = stack_value_kind(value);
    size_t length = 0;
    const char *text = stack_value_string(value, &length);
    if ((!text && kind != STACK_KIND_BOOL && kind != STACK_KIND_INTEGER) ||
        is_withheld(&self->base, value))
        return true;
    if (text && strlen(text) != length) {
        stack__buffer_format(self->problem, "%s holds a NUL, which no variable can", path);
        return false;
    }
    stack__buffer_string(&name, self->prefix);
    write_env_name(&name, path);
    stack__buffer_format(out, "export %s=", stack__buffer_text(&name));
    if (text)
        write_shell_string(out, text);
    else
        write_literal(out, value);
    stack__buffer_byte(&name, '\0');
    stack__buffer_string(&name, path);
    name_set_add(&self->names, &name);
    stack__buffer_free(&name);
    return stack__buffer_byte(out, '\n');
}

bool write_env(stack__buffer *out, const stack_config *config, bool show_sensitive,
               const char *prefix, stack__buffer *problem)
{
    env_writer self = {.base = {out, show_sensitive}, .prefix = prefix, .problem = problem};
    visit_pairs(out, config, write_variable, &self);
    name_set_sort(&self.names);
    for (size_t i = 1; i < self.names.count && !problem->length; i++) {
        const char *first = self.names.entries[i - 1].text, *second = self.names.entries[i].text;
        if (strcmp(first, second) == 0)
            stack__buffer_format(problem, "%s and %s would both be named %s",
                                 first + strlen(first) + 1, second + strlen(second) + 1, first);
    }
    out->failed |= self.names.arena.failed;
    name_set_free(&self.names);
    return !problem->length && !problem->failed;
}
