#include "util/os/common/native.h"
#include "util/os/win32/child/command_line.h"
#include "util/os/win32/child/job.h"
#include "util/os/win32/child/search.h"
#include "util/os/win32/files/handle.h"
#include "util/os/win32/files/path.h"
#include "util/os/win32/problem.h"
#include "util/os/win32/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    STREAM_COUNT = 3
};

/* What CreateProcessW takes. The texts are in UTF-16, and an empty one is left out. */
typedef struct launch {
    stack__buffer program, line, environment, directory;
    HANDLE streams[STREAM_COUNT];
    LPPROC_THREAD_ATTRIBUTE_LIST attributes;
} launch;

static int find_interpreter(stack__buffer *wide)
{
    static const char name[] = "\\cmd.exe";
    wchar_t *room = stack__win32_wide_buffer(wide, MAX_PATH);
    UINT count = room ? GetSystemDirectoryW(room, MAX_PATH) : 0;
    if (!count || count >= MAX_PATH)
        return room ? ENOENT : ENOMEM;
    wide->length += count * sizeof *room;
    return stack__win32_widen(wide, name, strlen(name));
}

/* The "=" ends a name. */
static int rank(char c)
{
    return c == '=' ? 0 : c >= 'a' && c <= 'z' ? c - 'a' + 'A' : (unsigned char)c;
}

static int compare_names(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    for (; rank(*a) && rank(*a) == rank(*b); a++)
        b++;
    return rank(*a) - rank(*b);
}

/* Windows wants the variables in the order of their names in capitals. */
static int write_environment(stack__buffer *wide, const char *const *variables)
{
    size_t count = 0;
    while (variables[count])
        count++;
    const char **sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted)
        return ENOMEM;
    qsort(memcpy(sorted, variables, count * sizeof *sorted), count, sizeof *sorted, compare_names);
    int problem = 0;
    for (size_t i = 0; i < count && !problem; i++)
        problem = stack__win32_widen(wide, sorted[i], strlen(sorted[i]) + 1);
    free(sorted);
    return problem ? problem : stack__win32_widen(wide, "", 1);
}

static int write_texts(launch *plan, const char *program, const stack__child_request *request)
{
    int problem = stack__win32_is_batch_file(program)
                      ? find_interpreter(&plan->program)
                      : stack__win32_widen(&plan->program, program, strlen(program));
    if (!problem)
        problem = stack__win32_command_line(&plan->line, program, request->arguments);
    if (!problem && request->environment)
        problem = write_environment(&plan->environment, request->environment);
    if (!problem && request->directory)
        problem = stack__win32_full_path(&plan->directory, request->directory);
    return problem;
}

static int copy_for_child(HANDLE *copy, int fd)
{
    HANDLE self = GetCurrentProcess();
    return GetFileType(stack__win32_handle(fd)) == FILE_TYPE_UNKNOWN
               ? EBADF
               : stack__win32_outcome(DuplicateHandle(self, stack__win32_handle(fd), self, copy, 0,
                                                      TRUE, DUPLICATE_SAME_ACCESS));
}

static int copy_streams(launch *plan, const int streams[STREAM_COUNT],
                        const stack__child_request *request)
{
    int nothing, problem = stack__win32_open(
                     &nothing, "NUL",
                     (stack__win32_opening){GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0, false});
    for (int fd = STACK__STDIN; fd < STREAM_COUNT && !problem; fd++) {
        bool shares =
            request->in_our_place || (streams[fd] < 0 && fd == STACK__STDIN && request->attended);
        if (!shares || copy_for_child(&plan->streams[fd], fd) != 0)
            problem = copy_for_child(&plan->streams[fd], streams[fd] < 0 ? nothing : streams[fd]);
    }
    stack__fs_close(nothing);
    return problem;
}

/* Without the list it would also get the pipes of a child that another thread is starting. */
static int pass_only_streams(launch *plan)
{
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 1, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST attributes = malloc(size);
    if (!attributes || !InitializeProcThreadAttributeList(attributes, 1, 0, &size)) {
        free(attributes);
        return ENOMEM;
    }
    plan->attributes = attributes;
    return stack__win32_outcome(
        UpdateProcThreadAttribute(attributes, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, plan->streams,
                                  sizeof plan->streams, NULL, NULL));
}

static int create_process(stack__native_process *child, const launch *plan,
                          const stack__child_request *request)
{
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = plan->streams[STACK__STDIN],
                                            .hStdOutput = plan->streams[STACK__STDOUT],
                                            .hStdError = plan->streams[STACK__STDERR]},
                            .lpAttributeList = plan->attributes};
    /* Suspended until it is in its job. A group of its own keeps Ctrl-C from it. */
    DWORD flags = CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED |
                  (request->attended ? 0 : CREATE_NEW_PROCESS_GROUP);
    PROCESS_INFORMATION made;
    int problem = stack__win32_outcome(
        CreateProcessW(stack__win32_wide_text(&plan->program), stack__win32_wide_text(&plan->line),
                       NULL, NULL, TRUE, flags, plan->environment.data,
                       stack__win32_wide_text(&plan->directory), &start.StartupInfo, &made));
    bool in_job = !request->attended || request->in_our_place;
    return problem ? problem : stack__win32_start_in_job(child, &made, in_job);
}

static void free_launch(launch *plan)
{
    stack__buffer_free(&plan->program);
    stack__buffer_free(&plan->line);
    stack__buffer_free(&plan->environment);
    stack__buffer_free(&plan->directory);
    for (size_t i = 0; i < STREAM_COUNT; i++)
        if (plan->streams[i])
            CloseHandle(plan->streams[i]);
    if (plan->attributes)
        DeleteProcThreadAttributeList(plan->attributes);
    free(plan->attributes);
}

bool stack__native_spawn(stack__native_process *child, stack__child_result *result,
                         const stack__child_request *request, const int streams[3])
{
    stack__buffer program = {0};
    launch plan = {0};
    int problem = stack__win32_find_program(&program, request);
    if (!problem && !stack__win32_is_safe(program.data, request)) {
        result->end = STACK__CHILD_UNSAFE;
        problem = EINVAL;
    }
    if (!problem)
        problem = write_texts(&plan, program.data, request);
    if (!problem)
        problem = copy_streams(&plan, streams, request);
    if (!problem)
        problem = pass_only_streams(&plan);
    if (!problem)
        problem = create_process(child, &plan, request);
    free_launch(&plan);
    stack__buffer_free(&program);
    return (result->code = problem) == 0;
}
