#include "stackctl/provider/docs/docs.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"
#include "stackctl/common/names.h"
#include "stackctl/provider/docs/examples.h"
#include "stackctl/provider/docs/page.h"
#include "stackctl/provider/executable.h"

#include <string.h>

#define IDENTITIES_KEY "resource_identity_schemas"
#define SCHEMA_COMMAND "`terraform providers schema -json`"

typedef struct generator {
    job_context *job;
    docs_options *docs;
    const char *type; /* The provider's name. */
    example_set examples;
    stack__json provider;
    schema_items identities;
    string_list paths, pages; /* Side by side. */
    name_set wanted;          /* The paths again. */
} generator;

typedef struct section {
    const char *schema_key, *folder, *title;
    const char *example_start, *example_end;
    const char *note; /* On where the attributes go. */
} section;

enum {
    RESOURCES,
    DATA_SOURCES,
    EPHEMERALS,
    FUNCTIONS,
    ACTIONS,
    LISTS,
    SECTION_COUNT
};

static const section sections[SECTION_COUNT] = {
    {"resource_schemas", "resources", "Resource", "resource", ".tf", ""},
    {"data_source_schemas", "data-sources", "Data Source", "data-source", ".tf", ""},
    {"ephemeral_resource_schemas", "ephemeral-resources", "Ephemeral Resource",
     "ephemeral-resource", ".tf", ""},
    {"functions", "functions", "Function", "function", ".tf", ""},
    {"action_schemas", "actions", "Action", "action", ".tf",
     "The arguments go in a `config` block inside the `action` block."},
    {"list_resource_schemas", "list-resources", "List Resource", "list-resource", ".tfquery.hcl",
     "The arguments go in a `config` block inside the `list` block, in a `.tfquery.hcl` file that "
     "`terraform query` reads."},
};

/* Execute bits alone say little: some file systems give them to every file. */
static bool is_program(job_context *job, const char *path)
{
    job_context trial = {0};
    provider_executable executable = {0};
    stack__fs_info info;
    bool inspected = stack__fs_describe(&info, path) == 0 && info.kind == STACK__FS_REGULAR &&
                     executable_inspect(&trial, &executable, path);
    bool program = executable.header.kind != PROGRAM_UNKNOWN ||
                   (inspected && executable.type && !stack__text_has_suffix(path, ".json") &&
                    stack__fs_check_access(path, STACK__FS_TO_RUN) == 0);
    job->arena.failed |= trial.arena.failed;
    job_free(&trial);
    return program;
}

static bool read_schema(job_context *job, stack__json *root, const char *input)
{
    stack__text text;
    provider_executable executable;
    if (is_program(job, input)) {
        if (!executable_inspect(job, &executable, input))
            return false;
        if (!executable_schema(job, &text, &executable,
                               "give a file with the output of " SCHEMA_COMMAND))
            return false;
    } else if (!input_read_text(job, &text, input, LARGE_FILE_LIMIT)) {
        return false;
    }
    if (!input_parse_object(job, root, text, input))
        return false;
    const char *format = page_string(job, *root, "format_version");
    if (*format && !stack__text_has_prefix(format, "0.") && !stack__text_has_prefix(format, "1."))
        return JOB_FAIL(job, "%s has format_version %s; use a newer stackctl", input, format);
    return true;
}

/* Tools that write a schema by hand key it by a bare name, such as "pets". */
static bool take_type(generator *work, const char *key)
{
    provider_address address;
    if (!strchr(key, '/')) {
        work->type = job_lowercase(work->job, key);
        if (stack__text_has_prefix(work->type, PROVIDER_PREFIX))
            work->type += strlen(PROVIDER_PREFIX);
        if (!is_provider_name(work->type))
            return JOB_FAIL(work->job, "\"%s\" in %s is not a provider's name or address", key,
                            work->docs->input);
        return true;
    }
    if (!provider_address_parse(work->job, &address, key))
        return false;
    work->type = address.type;
    return true;
}

static bool ends_with_parts(job_context *job, const char *address, const char *parts)
{
    return stack__text_has_suffix(address, job_format(job, "/%s", parts));
}

/* The higher, the better `name` answers to what the user asked for; 0 if not at all. */
static int closeness(job_context *job, const char *name, const char *wanted)
{
    if (wanted && strcmp(name, wanted) == 0)
        return 3;
    if (!wanted || ends_with_parts(job, name, wanted))
        return 2;
    return !strchr(name, '/') && ends_with_parts(job, wanted, name);
}

static bool choose_provider(generator *work, stack__json root)
{
    job_context *job = work->job;
    const char *input = work->docs->input;
    const char *wanted = work->docs->address ? job_lowercase(job, work->docs->address) : NULL;
    schema_items all = sorted_items(job, stack__json_get(root, "provider_schemas"));
    if (!all.count)
        return JOB_FAIL(job, "%s has no provider_schemas; give the output of " SCHEMA_COMMAND,
                        input);
    const char *names = "";
    size_t matches = 0, chosen = 0;
    int best = 1;
    for (size_t i = 0; i < all.count; i++) {
        const char *name = job_lowercase(job, all.items[i].name);
        names = job_format(job, "%s\n  %s", names, name);
        int close = closeness(job, name, wanted);
        if (close < best)
            continue;
        matches = close > best ? 1 : matches + 1;
        best = close;
        chosen = i;
    }
    if (matches != 1)
        return JOB_MISUSE(job, "give --address with one of the providers in %s:%s", input, names);
    work->provider = all.items[chosen].value;
    if (work->provider.kind != STACK__JSON_OBJECT)
        return JOB_FAIL(job, "the schema of %s in %s is not an object", all.items[chosen].name,
                        input);
    work->identities = sorted_members(job, work->provider, IDENTITIES_KEY);
    return take_type(work, all.items[chosen].name);
}

static void write_code(docs_page *page, const char *language, string_list examples)
{
    for (size_t i = 0; i < examples.count; i++)
        page_code(page, language, examples.items[i]);
}

static void write_usage(docs_page *page, string_list examples)
{
    if (examples.count)
        stack__buffer_string(&page->text, "\n## Example Usage\n");
    write_code(page, "terraform", examples);
}

static void write_import(generator *work, docs_page *page, const char *folder, const char *name)
{
    string_list blocks = examples_read(&work->examples, folder, "import", ".tf");
    string_list commands = examples_read(&work->examples, folder, "import", ".sh");
    stack__json identity = sorted_find(work->identities, name);
    if (blocks.count || commands.count || identity.kind == STACK__JSON_OBJECT)
        stack__buffer_string(&page->text, "\n## Import\n");
    write_code(page, "terraform", blocks);
    write_code(page, "shell", commands);
    if (identity.kind == STACK__JSON_OBJECT)
        page_identity(page, identity);
}

static bool keep_page(generator *work, const char *name, docs_page *page)
{
    job_context *job = work->job;
    const char *text = job_take(job, &page->text).data;
    const char *path = job_path(job, work->docs->output, name);
    name_set_add(job, &work->wanted, path, strlen(path));
    if (job_error(job))
        return false;
    if (!strings_add(job, &work->paths, path))
        return false;
    return strings_add(job, &work->pages, text);
}

/* Registries expect a resource's page under its name without the provider's. */
static const char *page_name(const generator *work, const section *kind, const char *name)
{
    const char *prefix = job_format(work->job, "%s_", work->type);
    if (kind != &sections[FUNCTIONS] && stack__text_has_prefix(name, prefix) &&
        name[strlen(prefix)])
        name += strlen(prefix);
    return job_format(work->job, "%s/%s.md", kind->folder, name);
}

static bool render_entry(generator *work, const section *kind, schema_item entry)
{
    job_context *job = work->job;
    if (!is_identifier(entry.name))
        return JOB_FAIL(job, "\"%s\" in %s is not a valid name", entry.name, kind->schema_key);
    bool is_function = kind == &sections[FUNCTIONS];
    stack__json subject = is_function ? entry.value : stack__json_get(entry.value, "block");
    if (subject.kind != STACK__JSON_OBJECT)
        return JOB_FAIL(job, "%s in %s has no schema", entry.name, kind->schema_key);
    const char *folder = job_path(job, kind->folder, entry.name);

    docs_page page = {.job = job};
    page_begin(&page, job_format(job, "%s %s - %s", entry.name, kind->title, work->type),
               job_format(job, "%s (%s)", entry.name, kind->title), subject);
    write_usage(&page,
                examples_read(&work->examples, folder, kind->example_start, kind->example_end));
    if (is_function)
        page_function(&page, work->type, entry.name, subject);
    else
        page_block(&page, "Schema", kind->note, "", subject);
    if (kind == &sections[RESOURCES])
        write_import(work, &page, folder, entry.name);
    return keep_page(work, page_name(work, kind, entry.name), &page);
}

static stack__json block_of(const generator *work, const char *name)
{
    return schema_object(work->job, schema_object(work->job, work->provider, name), "block");
}

static bool render_all(generator *work)
{
    job_context *job = work->job;
    const char *title = job_format(job, "%s Provider", work->type);
    stack__json block = block_of(work, "provider"), meta = block_of(work, "provider_meta");
    docs_page index = {.job = job};
    page_begin(&index, title, title, block);
    write_usage(&index, examples_read(&work->examples, "provider", "provider", ".tf"));
    page_block(&index, "Schema", "", "", block);
    if (sorted_members(job, meta, "attributes").count ||
        sorted_members(job, meta, "block_types").count)
        page_block(&index, "Module metadata (`provider_meta`)", "", "provider_meta", meta);

    bool ok = true;
    for (const section *kind = sections; kind < sections + SECTION_COUNT; kind++) {
        schema_items entries = sorted_members(job, work->provider, kind->schema_key);
        if (entries.count)
            stack__buffer_format(&index.text, "\n## %ss\n\n", kind->title);
        for (size_t i = 0; ok && i < entries.count; i++) {
            const char *name = entries.items[i].name;
            stack__buffer_format(&index.text, "- [`%s`](%s)\n", name, page_name(work, kind, name));
            ok = render_entry(work, kind, entries.items[i]);
        }
    }
    return keep_page(work, "index.md", &index) && ok;
}

static bool is_read(const char *key)
{
    for (const section *kind = sections; kind < sections + SECTION_COUNT; kind++)
        if (strcmp(key, kind->schema_key) == 0)
            return true;
    return stack__words_have("provider provider_meta " IDENTITIES_KEY, key, strlen(key));
}

/* Such a file lies in one of the pages' folders, or has the name of an example. */
static bool is_example(const char *top, const char *name)
{
    bool is_code = stack__text_has_suffix(name, ".tf") || stack__text_has_suffix(name, ".hcl") ||
                   stack__text_has_suffix(name, ".sh") || stack__text_has_suffix(name, ".tf.json");
    for (const section *kind = sections; is_code && kind < sections + SECTION_COUNT; kind++)
        if (strcmp(top, kind->folder) == 0 || stack__text_has_prefix(name, kind->example_start))
            return true;
    return is_code && strcmp(top, "provider") == 0;
}

static bool report_omissions(generator *work)
{
    job_context *job = work->job;
    schema_items parts = sorted_items(job, work->provider);
    for (size_t i = 0; i < parts.count; i++) {
        stack__json value = parts.items[i].value;
        bool is_empty = value.kind == STACK__JSON_NULL ||
                        (value.kind >= STACK__JSON_ARRAY && !stack__json_count(value));
        if (!is_read(parts.items[i].name) && !is_empty)
            JOB_WARN(job, "this stackctl writes no pages for \"%s\" in %s", parts.items[i].name,
                     work->docs->input);
    }
    schema_items resources = sorted_members(job, work->provider, sections[RESOURCES].schema_key);
    for (size_t i = 0; i < work->identities.count; i++) {
        schema_item identity = work->identities.items[i];
        if (identity.value.kind != STACK__JSON_OBJECT)
            return JOB_FAIL(job, "%s in " IDENTITIES_KEY " has no schema", identity.name);
        if (sorted_find(resources, identity.name).kind == STACK__JSON_ABSENT)
            JOB_WARN(job, "no page shows the identity of %s, since there is no such resource",
                     identity.name);
    }
    return examples_report_unread(&work->examples, is_example);
}

static bool check_paths(generator *work)
{
    const name_set *paths = &work->wanted;
    name_set_sort(&work->wanted);
    for (size_t i = 1; i < paths->count; i++)
        if (strcmp(paths->names[i - 1].data, paths->names[i].data) == 0)
            return JOB_FAIL(work->job, "two entries of the schema would both be written to %s",
                            paths->names[i].data);
    return true;
}

static bool is_generated(const char *page)
{
    return stack__text_has_prefix(page, "---\n" PAGE_MARK);
}

static bool update_page(const generator *work, const char *path, const char *page)
{
    job_context *job = work->job;
    if (stack__fs_exists(path)) {
        const char *present = input_read_lines(job, path);
        if (!present)
            return false;
        if (!is_generated(present)) {
            JOB_WARN(job, "%s was not generated, and is kept; delete it to have it generated",
                     path);
            return true;
        }
        if (strcmp(present, page) == 0)
            return true;
    }
    if (!strings_add(job, &work->docs->changed, path))
        return false;
    return work->docs->check ||
           (folder_make(job, parent_folder(job, path), 0777) && file_write_string(job, path, page));
}

static bool remove_obsolete(const generator *work, const section *kind)
{
    job_context *job = work->job;
    const char *folder = job_path(job, work->docs->output, kind->folder);
    string_list names = {0};
    if (folder_exists(folder) && !folder_list(job, &names, folder))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = job_path(job, folder, names.items[i]);
        if (!stack__text_has_suffix(path, ".md") || names.items[i][0] == '.' ||
            name_set_has(&work->wanted, path, strlen(path)))
            continue;
        const char *present = input_read_lines(job, path);
        if (!present)
            return false;
        if (!is_generated(present))
            continue;
        if (!strings_add(job, &work->docs->obsolete, path))
            return false;
        if (!work->docs->check && !job_check(job, stack__fs_remove(path), "cannot remove %s", path))
            return false;
    }
    return true;
}

bool docs_generate(job_context *job, docs_options *docs)
{
    generator work = {.job = job, .docs = docs, .examples = {.job = job, .root = docs->examples}};
    stack__json root;
    job->skip_sync = true;
    if (docs->examples && !folder_exists(docs->examples))
        return JOB_MISUSE(job, "%s is not a folder of examples", docs->examples);
    if (!read_schema(job, &root, docs->input))
        return false;
    if (!choose_provider(&work, root))
        return false;
    if (!render_all(&work))
        return false;
    if (!check_paths(&work))
        return false;
    if (!report_omissions(&work))
        return false;
    for (size_t i = 0; i < work.paths.count; i++)
        if (!update_page(&work, work.paths.items[i], work.pages.items[i]))
            return false;
    for (const section *kind = sections; kind < sections + SECTION_COUNT; kind++)
        if (!remove_obsolete(&work, kind))
            return false;
    return true;
}
