#include "stackctl/provider/docs/examples.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"

#include <string.h>

enum {
    /* As in resources/NAME/resource.tf. */
    MAX_DEPTH = 3
};

static void read_example(stack__examples *examples, stack__strings *texts, const char *path)
{
    stack__job *job = examples->job;
    const char *text = stack__lines_read(job, path);
    stack__name_set_add(job, &examples->found, path, strlen(path));
    if (text && *(text = stack__job_trim(job, text)))
        stack__strings_add(job, texts, text);
    else if (text)
        STACK__WARN(job, "%s is empty, so no page shows it", path);
}

stack__strings stack__examples_read(stack__examples *examples, const char *folder,
                                    const char *start, const char *end)
{
    stack__job *job = examples->job;
    stack__strings names = {0}, texts = {0};
    const char *path = examples->root ? stack__job_path(job, examples->root, folder) : NULL;
    if (!path || !stack__is_folder(path) || !stack__folder_list(job, &names, path))
        return texts;
    const char *plain = stack__job_format(job, "%s%s", start, end);
    if (stack__strings_has(&names, plain))
        read_example(examples, &texts, stack__job_path(job, path, plain));
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (strlen(name) > strlen(plain) && stack__has_prefix(name, start) &&
            stack__has_suffix(name, end))
            read_example(examples, &texts, stack__job_path(job, path, name));
    }
    return texts;
}

static bool report_in(const stack__examples *examples, stack__example_test *is_example,
                      const char *folder, const char *top, int depth)
{
    stack__job *job = examples->job;
    stack__strings names = {0};
    /* Other things may live among the examples, and need not be ours to read. */
    if (stack__fs_check_access(folder, STACK__FS_TO_READ) != 0) {
        STACK__WARN(job, "cannot look for examples in %s", folder);
        return true;
    }
    if (!stack__folder_list(job, &names, folder))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = stack__job_path(job, folder, name);
        if (name[0] == '.')
            continue;
        if (stack__is_folder(path)) {
            if (depth < MAX_DEPTH &&
                !report_in(examples, is_example, path, *top ? top : name, depth + 1))
                return false;
        } else if (is_example(top, name) &&
                   !stack__name_set_has(&examples->found, path, strlen(path))) {
            STACK__WARN(job,
                        "no page shows %s; `stackctl provider docs --help` lists the names and "
                        "places of examples",
                        path);
        }
    }
    return true;
}

bool stack__examples_report_unread(stack__examples *examples, stack__example_test *is_example)
{
    stack__name_set_sort(&examples->found);
    return !examples->root || report_in(examples, is_example, examples->root, "", 1);
}
