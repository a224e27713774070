#include "tool/scaffold/scaffold.h"

#include "tool/common/files.h"
#include "tool/common/names.h"

#include <string.h>

static stack__text expand(stack__job *job, const char *text, const stack__provider_address *address)
{
    const struct {
        const char *marker, *value;
    } variables[] = {{"@ADDRESS@", address->source}, {"@TYPE@", address->type}};
    const size_t count = STACK__COUNT(variables);

    stack__buffer out = {0};
    while (*text) {
        size_t i = 0;
        while (i < count && !stack__has_prefix(text, variables[i].marker))
            i++;
        if (i < count) {
            stack__buffer_string(&out, variables[i].value);
            text += strlen(variables[i].marker);
        } else {
            stack__buffer_byte(&out, *text++);
        }
    }
    return stack__job_take(job, &out);
}

static const char *path_of(stack__job *job, const stack__scaffold *scaffold,
                           const stack__template *file, const stack__provider_address *address)
{
    return stack__job_path(job, scaffold->folder, expand(job, file->name, address).data);
}

bool stack__scaffold_create(stack__job *job, stack__scaffold *scaffold)
{
    stack__provider_address address;
    if (!stack__provider_address_parse(job, &address, scaffold->address))
        return false;
    if (address.type[0] < 'a' || strchr(address.type, '-'))
        return STACK__MISUSE(job,
                             "the type \"%s\" would start every resource's name; choose one of "
                             "letters and digits that starts with a letter",
                             address.type);
    if (!scaffold->folder)
        scaffold->folder = stack__job_format(job, STACK__PROVIDER_PREFIX "%s", address.type);

    for (const stack__template *file = stack__templates; file->name; file++) {
        const char *path = path_of(job, scaffold, file, &address);
        if (stack__fs_exists(path))
            return STACK__FAIL(job, "%s already exists; move it away or choose another folder",
                               path);
    }
    for (const stack__template *file = stack__templates; file->name; file++) {
        const char *path = path_of(job, scaffold, file, &address);
        stack__text text = expand(job, (const char *)file->text, &address);
        if (!stack__folder_make(job, stack__parent_folder(job, path), 0777) ||
            !stack__file_write(job, path, text, stack__has_prefix(text.data, "#!") ? 0777 : 0666))
            return false;
    }
    return true;
}
