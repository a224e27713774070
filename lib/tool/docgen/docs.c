#include "tool/docgen/docs.h"

#include "tool/common/files.h"
#include "tool/common/input.h"
#include "tool/common/names.h"
#include "tool/docgen/page.h"
#include "tool/release/executable.h"

#include <string.h>

#define SCHEMA_COMMAND "`terraform providers schema -json`"

typedef struct generator {
    stack__job *job;
    stack__docs *docs;
    stack__provider_address address;
    stack__json provider;
    stack__schema_items identities;
    stack__strings paths, pages; /* Side by side. */
    stack__name_set wanted;      /* The paths again. */
} generator;

typedef struct section {
    const char *schema_key, *folder, *title, *example;
} section;

enum {
    RESOURCES,
    DATA_SOURCES,
    EPHEMERALS,
    FUNCTIONS,
    SECTION_COUNT
};

static const section sections[SECTION_COUNT] = {
    {"resource_schemas", "resources", "Resource", "resource.tf"},
    {"data_source_schemas", "data-sources", "Data Source", "data-source.tf"},
    {"ephemeral_resource_schemas", "ephemeral-resources", "Ephemeral Resource",
     "ephemeral-resource.tf"},
    {"functions", "functions", "Function", "function.tf"},
};

/* Execute bits alone say little: some file systems give them to every file. */
static bool is_program(stack__job *job, const char *path)
{
    stack__job trial = {0};
    stack__executable executable = {0};
    stack__fs_info info;
    bool inspected = stack__fs_describe(&info, path) == 0 && info.kind == STACK__FS_REGULAR &&
                     stack__executable_inspect(&trial, &executable, path);
    bool program = executable.header.kind != STACK__PROGRAM_UNKNOWN ||
                   (inspected && executable.type && !stack__has_suffix(path, ".json") &&
                    stack__fs_check_access(path, STACK__FS_TO_RUN) == 0);
    job->arena.failed |= trial.arena.failed;
    stack__job_free(&trial);
    return program;
}

static bool read_schema(stack__job *job, stack__json *root, const char *input)
{
    stack__text text;
    stack__executable executable;
    if (is_program(job, input)) {
        if (!stack__executable_inspect(job, &executable, input) ||
            !stack__executable_schema(job, &text, &executable,
                                      "give a file with the output of " SCHEMA_COMMAND))
            return false;
    } else if (!stack__text_read(job, &text, input, STACK__LARGE_FILE_LIMIT)) {
        return false;
    }
    if (!stack__parse_json_object(job, root, text, input))
        return false;
    const char *format = stack__page_string(job, *root, "format_version");
    if (*format && !stack__has_prefix(format, "0.") && !stack__has_prefix(format, "1."))
        return STACK__FAIL(job, "%s has format_version %s; use a newer stackctl", input, format);
    return true;
}

static bool choose_provider(generator *work, stack__json root)
{
    stack__job *job = work->job;
    const char *input = work->docs->input;
    const char *wanted =
        work->docs->address ? stack__job_lowercase(job, work->docs->address) : NULL;
    stack__schema_items all = stack__sorted_items(job, stack__json_get(root, "provider_schemas"));
    if (!all.count)
        return STACK__FAIL(job, "%s has no provider_schemas; give the output of " SCHEMA_COMMAND,
                           input);
    const char *names = "";
    size_t matches = 0, chosen = 0;
    for (size_t i = 0; i < all.count; i++) {
        const char *name = stack__job_lowercase(job, all.items[i].name);
        names = stack__job_format(job, "%s\n  %s", names, name);
        if (!wanted || strcmp(name, wanted) == 0 ||
            stack__has_suffix(name, stack__job_format(job, "/%s", wanted))) {
            matches++;
            chosen = i;
        }
    }
    if (matches != 1)
        return STACK__MISUSE(job, "give --address with one of the providers in %s:%s", input,
                             names);
    work->provider = all.items[chosen].value;
    if (work->provider.kind != STACK__JSON_OBJECT)
        return STACK__FAIL(job, "the schema of %s in %s is not an object", all.items[chosen].name,
                           input);
    work->identities =
        stack__sorted_items(job, stack__json_get(work->provider, "resource_identity_schemas"));
    return stack__provider_address_parse(job, &work->address, all.items[chosen].name);
}

/* "" where there is no such example. */
static const char *example(const generator *work, const char *folder, const char *name)
{
    stack__job *job = work->job;
    if (!work->docs->examples)
        return "";
    const char *path = stack__job_format(job, "%s/%s/%s", work->docs->examples, folder, name);
    const char *text = stack__fs_exists(path) ? stack__lines_read(job, path) : NULL;
    return text ? stack__job_trim(job, text) : "";
}

static void write_usage(stack__page *page, const char *code)
{
    if (!*code)
        return;
    stack__buffer_string(&page->text, "\n## Example Usage\n");
    stack__page_code(page, "terraform", code);
}

static void write_import(const generator *work, stack__page *page, const char *folder,
                         const char *name)
{
    const char *command = example(work, folder, "import.sh");
    stack__json identity = stack__sorted_find(work->identities, name);
    if (*command || identity.kind == STACK__JSON_OBJECT)
        stack__buffer_string(&page->text, "\n## Import\n");
    if (*command)
        stack__page_code(page, "shell", command);
    if (identity.kind == STACK__JSON_OBJECT)
        stack__page_identity(page, identity);
}

static bool keep_page(generator *work, const char *name, stack__page *page)
{
    stack__job *job = work->job;
    const char *text = stack__job_take(job, &page->text).data;
    const char *path = stack__job_path(job, work->docs->output, name);
    stack__name_set_add(job, &work->wanted, path, strlen(path));
    return !stack__job_error(job) && stack__strings_add(job, &work->paths, path) &&
           stack__strings_add(job, &work->pages, text);
}

/* Registries expect a resource's page under its name without the provider's. */
static const char *page_name(const generator *work, const section *kind, const char *name)
{
    const char *prefix = stack__job_format(work->job, "%s_", work->address.type);
    if (kind != &sections[FUNCTIONS] && stack__has_prefix(name, prefix) && name[strlen(prefix)])
        name += strlen(prefix);
    return stack__job_format(work->job, "%s/%s.md", kind->folder, name);
}

static bool render_entry(generator *work, const section *kind, stack__schema_item entry)
{
    stack__job *job = work->job;
    if (!stack__is_identifier(entry.name))
        return STACK__FAIL(job, "\"%s\" in %s is not a valid name", entry.name, kind->schema_key);
    bool is_function = kind == &sections[FUNCTIONS];
    stack__json subject = is_function ? entry.value : stack__json_get(entry.value, "block");
    if (subject.kind != STACK__JSON_OBJECT)
        return STACK__FAIL(job, "%s in %s has no schema", entry.name, kind->schema_key);
    const char *folder = stack__job_path(job, kind->folder, entry.name);

    stack__page page = {.job = job};
    stack__page_begin(
        &page, stack__job_format(job, "%s %s - %s", entry.name, kind->title, work->address.type),
        stack__job_format(job, "%s (%s)", entry.name, kind->title), subject);
    write_usage(&page, example(work, folder, kind->example));
    if (is_function)
        stack__page_function(&page, work->address.type, entry.name, subject);
    else
        stack__page_block(&page, "Schema", "", subject);
    if (kind == &sections[RESOURCES])
        write_import(work, &page, folder, entry.name);
    return keep_page(work, page_name(work, kind, entry.name), &page);
}

static stack__json block_of(const generator *work, const char *name)
{
    return stack__json_get(stack__json_get(work->provider, name), "block");
}

static bool render_all(generator *work)
{
    stack__job *job = work->job;
    const char *title = stack__job_format(job, "%s Provider", work->address.type);
    stack__json block = block_of(work, "provider"), meta = block_of(work, "provider_meta");
    stack__page index = {.job = job};
    stack__page_begin(&index, title, title, block);
    write_usage(&index, example(work, "provider", "provider.tf"));
    stack__page_block(&index, "Schema", "", block);
    if (stack__json_count(stack__json_get(meta, "attributes")))
        stack__page_block(&index, "Module metadata (`provider_meta`)", "provider_meta", meta);

    bool ok = true;
    for (const section *kind = sections; kind < sections + SECTION_COUNT; kind++) {
        stack__schema_items entries =
            stack__sorted_items(job, stack__json_get(work->provider, kind->schema_key));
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

static bool check_paths(generator *work)
{
    const stack__name_set *paths = &work->wanted;
    stack__name_set_sort(&work->wanted);
    for (size_t i = 1; i < paths->count; i++)
        if (strcmp(paths->names[i - 1].data, paths->names[i].data) == 0)
            return STACK__FAIL(work->job, "two entries of the schema would both be written to %s",
                               paths->names[i].data);
    return true;
}

static bool is_generated(const char *page)
{
    return stack__has_prefix(page, "---\n" STACK__PAGE_MARK);
}

static bool update_page(const generator *work, const char *path, const char *page)
{
    stack__job *job = work->job;
    if (stack__fs_exists(path)) {
        const char *present = stack__lines_read(job, path);
        if (!present)
            return false;
        if (!is_generated(present)) {
            STACK__WARN(job, "%s was not generated, and is kept; delete it to have it generated",
                        path);
            return true;
        }
        if (strcmp(present, page) == 0)
            return true;
    }
    return stack__strings_add(job, &work->docs->changed, path) &&
           (work->docs->check || (stack__folder_make(job, stack__parent_folder(job, path), 0777) &&
                                  stack__file_write_string(job, path, page)));
}

static bool remove_obsolete(const generator *work, const section *kind)
{
    stack__job *job = work->job;
    const char *folder = stack__job_path(job, work->docs->output, kind->folder);
    stack__strings names = {0};
    if (stack__is_folder(folder) && !stack__folder_list(job, &names, folder))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *path = stack__job_path(job, folder, names.items[i]);
        if (!stack__has_suffix(path, ".md") || names.items[i][0] == '.' ||
            stack__name_set_has(&work->wanted, path, strlen(path)))
            continue;
        const char *present = stack__lines_read(job, path);
        if (!present)
            return false;
        if (!is_generated(present))
            continue;
        if (!stack__strings_add(job, &work->docs->obsolete, path))
            return false;
        if (!work->docs->check &&
            !stack__job_check(job, stack__fs_remove(path), "cannot remove %s", path))
            return false;
    }
    return true;
}

bool stack__docs_generate(stack__job *job, stack__docs *docs)
{
    generator work = {.job = job, .docs = docs};
    stack__json root;
    job->skip_sync = true;
    if (docs->examples && !stack__is_folder(docs->examples))
        return STACK__MISUSE(job, "%s is not a folder of examples", docs->examples);
    if (!read_schema(job, &root, docs->input) || !choose_provider(&work, root) ||
        !render_all(&work) || !check_paths(&work))
        return false;
    for (size_t i = 0; i < work.paths.count; i++)
        if (!update_page(&work, work.paths.items[i], work.pages.items[i]))
            return false;
    for (const section *kind = sections; kind < sections + SECTION_COUNT; kind++)
        if (!remove_obsolete(&work, kind))
            return false;
    return true;
}
