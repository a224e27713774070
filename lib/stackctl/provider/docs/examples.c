#include "stackctl/provider/docs/examples.h"

#include "stackctl/common/files.h"
#include "stackctl/common/input.h"

#include <string.h>

enum {
    /* As in resources/NAME/resource.tf. */
    MAX_DEPTH = 3
};

static void read_example(example_set *examples, string_list *texts, const char *path)
{
    job_context *job = examples->job;
    const char *text = input_read_lines(job, path);
    name_set_add(job, &examples->found, path, strlen(path));
    if (text && *(text = job_trim(job, text)))
        strings_add(job, texts, text);
    else if (text)
        JOB_WARN(job, "%s is empty, so no page shows it", path);
}

string_list examples_read(example_set *examples, const char *folder, const char *start,
                          const char *end)
{
    job_context *job = examples->job;
    string_list names = {0}, texts = {0};
    const char *path = examples->root ? job_path(job, examples->root, folder) : NULL;
    if (!path || !folder_exists(path) || !folder_list(job, &names, path))
        return texts;
    const char *plain = job_format(job, "%s%s", start, end);
    if (strings_has(&names, plain))
        read_example(examples, &texts, job_path(job, path, plain));
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (strlen(name) > strlen(plain) && stack__text_has_prefix(name, start) &&
            stack__text_has_suffix(name, end))
            read_example(examples, &texts, job_path(job, path, name));
    }
    return texts;
}

static bool report_in(const example_set *examples, example_test *is_example, const char *folder,
                      const char *top, int depth)
{
    job_context *job = examples->job;
    string_list names = {0};
    /* Other things may live among the examples, and need not be ours to read. */
    if (stack__fs_check_access(folder, STACK__FS_TO_READ) != 0) {
        JOB_WARN(job, "cannot look for examples in %s", folder);
        return true;
    }
    if (!folder_list(job, &names, folder))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i], *path = job_path(job, folder, name);
        if (name[0] == '.')
            continue;
        if (folder_exists(path)) {
            if (depth < MAX_DEPTH &&
                !report_in(examples, is_example, path, *top ? top : name, depth + 1))
                return false;
        } else if (is_example(top, name) && !name_set_has(&examples->found, path, strlen(path))) {
            JOB_WARN(job,
                     "no page shows %s; `stackctl provider docs --help` lists the names and "
                     "places of examples",
                     path);
        }
    }
    return true;
}

bool examples_report_unread(example_set *examples, example_test *is_example)
{
    name_set_sort(&examples->found);
    return !examples->root || report_in(examples, is_example, examples->root, "", 1);
}
