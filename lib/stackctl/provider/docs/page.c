#include "stackctl/provider/docs/page.h"

#include <stdlib.h>
#include <string.h>

typedef enum group {
    REQUIRED,
    OPTIONAL,
    READ_ONLY,
    UNGROUPED, /* The attributes of an object type, which carry no flags. */
    GROUP_COUNT
} group;

/* One line of a list: an attribute, a block, or an attribute of an object type. */
typedef struct field {
    const char *name, *type;
    group group;
    stack__json details;  /* Holds the description and the flags. */
    stack__json children; /* A block or nested type, or the attribute types of an object. */
    bool children_are_types;
} field;

typedef struct fields {
    field *items;
    size_t count;
} fields;

#define PRINT(page, ...) stack__buffer_format(&(page)->text, __VA_ARGS__)

static bool flag(stack__json object, const char *name)
{
    return stack__json_get(object, name).kind == STACK__JSON_TRUE;
}

static stack__json element(stack__json array, size_t index)
{
    stack__json item = {0};
    for (size_t i = 0; i <= index; i++)
        if (!stack__json_next(array, NULL, &item))
            return (stack__json){0};
    return item;
}

static const char *printable(job_context *job, stack__json string)
{
    size_t length = 0;
    const char *raw = stack__json_decode(&job->arena, string, &length);
    return raw ? job_trim(job, job_printable(job, raw, length)) : "";
}

const char *page_string(job_context *job, stack__json object, const char *name)
{
    return printable(job, stack__json_get(object, name));
}

/* For items and fields, which both start with their name. */
static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

schema_items sorted_items(job_context *job, stack__json object)
{
    size_t count = object.kind == STACK__JSON_OBJECT ? stack__json_count(object) : 0;
    schema_items members = {stack__arena_array(&job->arena, count + 1, sizeof(schema_item)), 0};
    if (!members.items || !count)
        return members;
    for (stack__json key, value = {0}; stack__json_next(object, &key, &value);)
        members.items[members.count++] = (schema_item){printable(job, key), value};
    qsort(members.items, members.count, sizeof *members.items, compare_names);
    return members;
}

stack__json schema_object(job_context *job, stack__json parent, const char *name)
{
    stack__json member = stack__json_get(parent, name);
    if (member.kind > STACK__JSON_NULL && member.kind != STACK__JSON_OBJECT)
        job_fail(job, JOB_FAILED, "\"%s\" in the schema is %s, but must be an object", name,
                 stack__json_kind_name(member.kind));
    return member;
}

schema_items sorted_members(job_context *job, stack__json parent, const char *name)
{
    return sorted_items(job, schema_object(job, parent, name));
}

stack__json sorted_find(schema_items sorted, const char *name)
{
    const schema_item *found =
        sorted.count ? bsearch(&name, sorted.items, sorted.count, sizeof *found, compare_names)
                     : NULL;
    return found ? found->value : (stack__json){0};
}

static size_t longest_backtick_run(const char *text)
{
    size_t longest = 0;
    while ((text = strchr(text, '`'))) {
        size_t run = strspn(text, "`");
        longest = run > longest ? run : longest;
        text += run;
    }
    return longest;
}

static void backticks(docs_page *page, size_t count)
{
    while (count--)
        stack__buffer_byte(&page->text, '`');
}

static void code_span(docs_page *page, const char *text)
{
    size_t inner = longest_backtick_run(text);
    backticks(page, inner + 1);
    PRINT(page, inner ? " %s " : "%s", text);
    backticks(page, inner + 1);
}

void page_code(docs_page *page, const char *language, const char *code)
{
    size_t inner = longest_backtick_run(code), fence = inner < 3 ? 3 : inner + 1;
    PRINT(page, "\n");
    backticks(page, fence);
    PRINT(page, "%s\n%s\n", language, code);
    backticks(page, fence);
    PRINT(page, "\n");
}

/* Later lines are indented, to stay inside a list item or a YAML value. */
static void indented(docs_page *page, const char *text, const char *indent)
{
    for (; *text; text++) {
        stack__buffer_byte(&page->text, *text);
        if (text[0] == '\n' && text[1] != '\n')
            stack__buffer_string(&page->text, indent);
    }
}

/* Plain descriptions often hold Markdown anyway; only what would vanish as HTML is escaped. */
static const char *description_of(job_context *job, stack__json subject)
{
    const char *text = page_string(job, subject, "description");
    if (!stack__json_is(stack__json_get(subject, "description_kind"), "plain"))
        return text;
    stack__buffer escaped = {0};
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        if (*text == '<' && !in_code)
            stack__buffer_byte(&escaped, '\\');
        stack__buffer_byte(&escaped, *text);
    }
    return job_take(job, &escaped).data;
}

/* "" unless `subject` is deprecated. */
static const char *deprecation_of(job_context *job, stack__json subject)
{
    const char *advice = page_string(job, subject, "deprecation_message");
    if (*advice)
        return job_format(job, "**Deprecated.** %s", advice);
    return flag(subject, "deprecated") ? "**Deprecated.**" : "";
}

static void paragraph(docs_page *page, const char *text)
{
    if (*text)
        PRINT(page, "\n%s\n", text);
}

void page_begin(docs_page *page, const char *title, const char *heading, stack__json subject)
{
    job_context *job = page->job;
    const char *summary = page_string(job, subject, "summary");
    const char *description = description_of(job, subject);
    const char *brief = *summary ? summary : page_string(job, subject, "description");
    const char *gap = strstr(brief, "\n\n");

    PRINT(page, "---\n" PAGE_MARK "\npage_title: \"%s\"\n", title);
    if (*brief) {
        PRINT(page, "description: |-\n  ");
        indented(page, gap ? job_copy(job, brief, (size_t)(gap - brief)) : brief, "  ");
        PRINT(page, "\n");
    }
    PRINT(page, "---\n\n# %s\n", heading);
    paragraph(page, deprecation_of(job, subject));
    paragraph(page, *description ? description : summary);
}

/* In Terraform's notation. With `object`, the first object's attributes go there instead. */
static void write_type(job_context *job, stack__buffer *out, stack__json type, stack__json *object)
{
    const char *kind = printable(job, type.kind == STACK__JSON_ARRAY ? element(type, 0) : type);
    stack__buffer_string(out, strcmp(kind, "dynamic") == 0 || !*kind ? "any" : kind);
    if (type.kind != STACK__JSON_ARRAY)
        return;
    stack__json inner = element(type, 1), key = {0}, item = {0};
    bool is_object = strcmp(kind, "object") == 0;
    if (is_object && object) {
        *object = inner;
    } else if (is_object || strcmp(kind, "tuple") == 0) {
        stack__buffer_string(out, is_object ? "({" : "([");
        for (const char *comma = ""; stack__json_next(inner, &key, &item); comma = ", ") {
            stack__buffer_string(out, comma);
            if (is_object)
                stack__buffer_format(out, "%s = ", printable(job, key));
            write_type(job, out, item, NULL);
        }
        stack__buffer_string(out, is_object ? "})" : "])");
    } else {
        stack__buffer_byte(out, '(');
        write_type(job, out, inner, object);
        stack__buffer_byte(out, ')');
    }
}

static const char *type_name(job_context *job, stack__json type, stack__json *object)
{
    stack__buffer out = {0};
    write_type(job, &out, type, object);
    return job_take(job, &out).data;
}

/* NULL for a single object. */
static const char *collection_of(job_context *job, stack__json nested)
{
    const char *mode = page_string(job, nested, "nesting_mode");
    return strcmp(mode, "single") == 0 || strcmp(mode, "group") == 0 ? NULL : mode;
}

static field typed_field(job_context *job, const char *name, stack__json type)
{
    field result = {.name = name, .group = UNGROUPED, .children_are_types = true};
    result.type = type_name(job, type, &result.children);
    return result;
}

static field attribute_field(job_context *job, schema_item attribute)
{
    stack__json details = attribute.value, nested = schema_object(job, details, "nested_type");
    if (details.kind != STACK__JSON_OBJECT)
        job_fail(job, JOB_FAILED, "the attribute %s has no schema", attribute.name);
    field result = typed_field(job, attribute.name, stack__json_get(details, "type"));
    if (nested.kind == STACK__JSON_OBJECT) {
        const char *collection = collection_of(job, nested);
        result.type = collection ? job_format(job, "%s(object)", collection) : "object";
        result.children = nested;
        result.children_are_types = false;
    }
    result.details = details;
    result.group = flag(details, "required") || flag(details, "required_for_import")   ? REQUIRED
                   : flag(details, "optional") || flag(details, "optional_for_import") ? OPTIONAL
                                                                                       : READ_ONLY;
    return result;
}

static int64_t bound_of(job_context *job, schema_item block, const char *name)
{
    int64_t bound = 0;
    stack__json value = stack__json_get(block.value, name);
    if (value.kind != STACK__JSON_ABSENT && value.kind != STACK__JSON_NULL &&
        !stack__json_integer(value, &bound))
        job_fail(job, JOB_FAILED, "%s of the block %s must be written as a whole number", name,
                 block.name);
    return bound;
}

static field block_field(job_context *job, schema_item block)
{
    int64_t least = bound_of(job, block, "min_items"), most = bound_of(job, block, "max_items");
    const char *collection = collection_of(job, block.value);
    const char *type = collection ? job_format(job, "block %s", collection) : "block";
    if (collection && least > 0)
        type = job_format(job, "%s, at least %lld", type, (long long)least);
    if (collection && most > 0)
        type = job_format(job, "%s, at most %lld", type, (long long)most);
    stack__json body = schema_object(job, block.value, "block");
    return (field){block.name, type, least > 0 ? REQUIRED : OPTIONAL, body, body, false};
}

static fields children_of(job_context *job, const field *parent)
{
    bool types = parent->children_are_types;
    schema_items attributes = types ? sorted_items(job, parent->children)
                                    : sorted_members(job, parent->children, "attributes");
    schema_items blocks =
        types ? (schema_items){0} : sorted_members(job, parent->children, "block_types");
    fields list = {
        stack__arena_array(&job->arena, attributes.count + blocks.count + 1, sizeof(field)), 0};
    if (!list.items)
        return list;
    for (size_t i = 0; i < attributes.count; i++) {
        schema_item member = attributes.items[i];
        list.items[list.count++] =
            types ? typed_field(job, member.name, member.value) : attribute_field(job, member);
    }
    for (size_t i = 0; i < blocks.count; i++)
        list.items[list.count++] = block_field(job, blocks.items[i]);
    qsort(list.items, list.count, sizeof *list.items, compare_names);
    return list;
}

static bool has_section(const field *item)
{
    return item->children.kind == STACK__JSON_OBJECT;
}

static const char *child_path(job_context *job, const char *path, const field *child)
{
    return job_format(job, "%s%s%s", path, *path ? "." : "", child->name);
}

static const char *anchor(job_context *job, const char *path)
{
    stack__buffer out = {0};
    stack__buffer_string(&out, "nested--");
    for (; *path; path++) {
        if (strchr(STACK__LETTERS STACK__DIGITS "_", *path))
            stack__buffer_byte(&out, *path);
        else
            stack__buffer_string(&out, "--");
    }
    return job_take(job, &out).data;
}

static void sentence(docs_page *page, const char *text, const char *indent)
{
    if (!*text)
        return;
    PRINT(page, " ");
    indented(page, text, indent);
}

static void write_field(docs_page *page, const char *path, const field *item)
{
    job_context *job = page->job;
    PRINT(page, "- ");
    code_span(page, item->name);
    if (has_section(item))
        PRINT(page, " ([%s](#%s)", item->type, anchor(job, child_path(job, path, item)));
    else
        PRINT(page, " (%s", item->type);
    if (flag(item->details, "sensitive"))
        PRINT(page, ", sensitive");
    if (flag(item->details, "write_only"))
        PRINT(page, ", write-only");

    stack__json fallback = stack__json_get(item->details, "default");
    if (fallback.kind != STACK__JSON_ABSENT) {
        stack__buffer value = {0};
        stack__json_write(&value, fallback, 0);
        PRINT(page, ", default ");
        code_span(page, job_take(job, &value).data);
    }
    PRINT(page, ")");
    sentence(page, deprecation_of(job, item->details), "  ");
    sentence(page, description_of(job, item->details), "  ");
    PRINT(page, "\n");
}

static void write_fields(docs_page *page, const char *path, const field *parent, bool top)
{
    static const char *const titles[] = {"Required", "Optional", "Read-Only"};
    fields list = children_of(page->job, parent);
    if (!list.count)
        PRINT(page, "\nThere are no attributes.\n");
    for (group current = REQUIRED; current < GROUP_COUNT; current++) {
        bool started = false;
        for (size_t i = 0; i < list.count; i++) {
            if (list.items[i].group != current)
                continue;
            if (!started && current != UNGROUPED)
                PRINT(page, top ? "\n### %s\n" : "\n%s:\n", titles[current]);
            if (!started)
                PRINT(page, "\n");
            started = true;
            write_field(page, path, &list.items[i]);
        }
    }
    for (size_t i = 0; i < list.count; i++) {
        if (!has_section(&list.items[i]))
            continue;
        const char *inner = child_path(page->job, path, &list.items[i]);
        PRINT(page, "\n<a id=\"%s\"></a>\n\n### Nested schema for ", anchor(page->job, inner));
        code_span(page, inner);
        PRINT(page, "\n");
        write_fields(page, inner, &list.items[i], false);
    }
}

void page_block(docs_page *page, const char *heading, const char *note, const char *path,
                stack__json block)
{
    PRINT(page, "\n## %s\n", heading);
    paragraph(page, note);
    write_fields(page, path, &(field){.children = block}, true);
}

void page_identity(docs_page *page, stack__json identity)
{
    PRINT(page, "\n### Identity\n\nAn `import` block can name the object by `identity`.\n");
    write_fields(page, "identity", &(field){.children = identity}, false);
}

static void write_argument(docs_page *page, size_t position, stack__json parameter, bool variadic)
{
    job_context *job = page->job;
    PRINT(page, "%s%zu. ", position == 1 ? "\n## Arguments\n\n" : "", position);
    code_span(page, page_string(job, parameter, "name"));
    PRINT(page, " (%s%s%s)", type_name(job, stack__json_get(parameter, "type"), NULL),
          flag(parameter, "is_nullable") ? ", may be null" : "",
          variadic ? ", any number of them" : "");
    sentence(page, description_of(job, parameter), "    ");
    PRINT(page, "\n");
}

void page_function(docs_page *page, const char *provider, const char *name, stack__json function)
{
    job_context *job = page->job;
    stack__json parameters = stack__json_get(function, "parameters"), item = {0};
    stack__json variadic = schema_object(job, function, "variadic_parameter");
    if (parameters.kind > STACK__JSON_NULL && parameters.kind != STACK__JSON_ARRAY)
        job_fail(job, JOB_FAILED, "the parameters of %s must be an array", name);
    field result = typed_field(job, "result", stack__json_get(function, "return_type"));

    stack__buffer call = {0};
    const char *comma = "";
    stack__buffer_format(&call, "provider::%s::%s(", provider, name);
    for (; stack__json_next(parameters, NULL, &item); comma = ", ")
        stack__buffer_format(&call, "%s%s", comma, page_string(job, item, "name"));
    if (variadic.kind == STACK__JSON_OBJECT)
        stack__buffer_format(&call, "%s%s...", comma, page_string(job, variadic, "name"));
    stack__buffer_format(&call, ") %s", result.type);
    PRINT(page, "\n## Signature\n");
    page_code(page, "text", job_take(job, &call).data);

    size_t position = 1;
    for (item = (stack__json){0}; stack__json_next(parameters, NULL, &item);)
        write_argument(page, position++, item, false);
    if (variadic.kind == STACK__JSON_OBJECT)
        write_argument(page, position, variadic, true);
    if (has_section(&result)) {
        PRINT(page, "\n## Result\n");
        write_fields(page, "", &result, false);
    }
}
