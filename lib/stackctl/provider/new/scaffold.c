#include "stackctl/provider/new/scaffold.h"

#include "stackctl/common/files.h"
#include "stackctl/common/names.h"

#include <string.h>

#define PART "@FOR "

typedef struct language {
    const char *option, *name, *source, *header, *standard, *null, *kits;
} language;

static const language languages[] = {
    {"c", "C", "c", "h", "gnu11", "NULL", ""},
    /* Designated initialisers came with C++20. */
    {"c++", "C++", "cpp", "hpp", "gnu++20", "nullptr",
     "\nC++ also needs Debian's `g++`, `g++-aarch64-linux-gnu` and "
     "`g++-mingw-w64-x86-64-posix`.\n"},
};

typedef struct project {
    provider_address address;
    const language *language;
    const char *resource, *package;
    const char *variable_prefix; /* The type in capitals. */
} project;

static bool starts_part(const char *text, const char *resource)
{
    text += strlen(PART);
    return stack__text_has_prefix(text, resource) && text[strlen(resource)] == '@';
}

/* Steps over the line that starts a part, and over each part for the other kind of project. */
static const char *skip_parts(const char *text, const project *made)
{
    while (stack__text_has_prefix(text, PART)) {
        bool is_ours = starts_part(text, "all") || starts_part(text, made->resource);
        text += strcspn(text, "\n") + 1;
        if (!is_ours)
            text = strstr(text, PART);
    }
    return text;
}

static stack__text expand(job_context *job, const char *text, const project *made)
{
    const struct {
        const char *marker, *value;
    } variables[] = {
        {"@ADDRESS@", made->address.source},  {"@TYPE@", made->address.type},
        {"@LANGUAGE@", made->language->name}, {"@C@", made->language->source},
        {"@H@", made->language->header},      {"@STANDARD@", made->language->standard},
        {"@KITS@", made->language->kits},     {"@NULL@", made->language->null},
        {"@RESOURCE@", made->resource},       {"@PACKAGE@", made->package},
        {"@ENV@", made->variable_prefix},
    };
    const size_t count = STACK__COUNT(variables);

    stack__buffer out = {0};
    while (*(text = skip_parts(text, made))) {
        size_t i = 0;
        while (i < count && !stack__text_has_prefix(text, variables[i].marker))
            i++;
        if (i < count) {
            stack__buffer_string(&out, variables[i].value);
            text += strlen(variables[i].marker);
        } else {
            stack__buffer_byte(&out, *text++);
        }
    }
    return job_take(job, &out);
}

static bool is_in_language(const char *name, const language *which)
{
    const char *extension = strrchr(name, '.');
    return extension &&
           (!strcmp(extension + 1, which->source) || !strcmp(extension + 1, which->header));
}

/* NULL for a file of another language, or of the other kind of project. */
static const char *path_of(job_context *job, const scaffold_options *scaffold,
                           const scaffold_template *file, const project *made)
{
    if (file->only_for && strcmp(file->only_for, made->resource) != 0)
        return NULL;
    for (const language *other = languages; other < languages + STACK__COUNT(languages); other++)
        if (other != made->language && is_in_language(file->name, other))
            return NULL;
    return job_path(job, scaffold->folder, expand(job, file->name, made).data);
}

static const language *find_language(const char *option)
{
    for (size_t i = 0; i < STACK__COUNT(languages); i++)
        if (!option || strcmp(option, languages[i].option) == 0)
            return &languages[i];
    return NULL;
}

static const char *in_capitals(job_context *job, const char *type)
{
    stack__buffer out = {0};
    for (; *type; type++)
        stack__buffer_byte(&out, stack__ascii_upper(*type));
    return job_take(job, &out).data;
}

bool scaffold_create(job_context *job, scaffold_options *scaffold)
{
    provider_address address;
    if (!provider_address_parse(job, &address, scaffold->address))
        return false;
    if (address.type[0] < 'a' || strchr(address.type, '-'))
        return JOB_MISUSE(job,
                          "the type \"%s\" would start every resource's name; choose one of "
                          "letters and digits that starts with a letter",
                          address.type);
    const project made = {
        .address = address,
        .language = find_language(scaffold->language),
        .resource = scaffold->is_rest ? "item" : "file",
        .package = scaffold->is_rest ? "libstack-plugin-rest" : "libstack-plugin",
        .variable_prefix = in_capitals(job, address.type),
    };
    if (!made.language)
        return JOB_MISUSE(job, "there is no project in \"%s\"; choose c or c++",
                          scaffold->language);
    if (!scaffold->folder)
        scaffold->folder = job_format(job, PROVIDER_PREFIX "%s", address.type);

    for (const scaffold_template *file = scaffold_templates; file->name; file++) {
        const char *path = path_of(job, scaffold, file, &made);
        if (path && stack__fs_exists(path))
            return JOB_FAIL(job, "%s already exists; move it away or choose another folder", path);
    }
    for (const scaffold_template *file = scaffold_templates; file->name; file++) {
        const char *path = path_of(job, scaffold, file, &made);
        if (!path)
            continue;
        stack__text text = expand(job, (const char *)file->text, &made);
        if (!folder_make(job, parent_folder(job, path), 0777))
            return false;
        if (!file_write(job, path, text, stack__text_has_prefix(text.data, "#!") ? 0777 : 0666))
            return false;
    }
    return true;
}
