#include "command.h"

#include "environment.h"
#include "secrets.h"
#include "util/base/duration.h"
#include "util/os/child.h"
#include "util/os/file.h"
#include "util/os/folder.h"
#include "util/os/platform.h"
#include "util/os/problem.h"

#include <errno.h>
#include <string.h>

#define DEFAULT_TIMEOUT "24h"

enum {
    MIB = 1024 * 1024,
    STDOUT_LIMIT = 16 * MIB,
    STDERR_IN_ERROR = 8 * 1024,
    STDERR_IN_LOG = 64 * 1024,
};

static const char *string_or(const stack_tf_value *self, const char *name, const char *fallback)
{
    return stack_tf_length(self, name) ? stack_tf_string(self, name) : fallback;
}

/* As configured: with its placeholders filled in, it could hold a script's output. */
static const char *program_of(const struct run *run)
{
    return string_or(stack_tf_at(run->list, 0), NULL, "");
}

stack__text command_keep(stack_tf_call *call, stack__buffer *buffer)
{
    if (buffer->failed)
        stack_tf_error(call, NULL, "Out of memory", "The command's output does not fit.");
    char *copy = buffer->failed ? NULL : stack_tf_alloc(call, buffer->length + 1);
    stack__text kept = {"", 0};
    if (copy)
        kept =
            (stack__text){memcpy(copy, stack__buffer_text(buffer), buffer->length), buffer->length};
    stack__buffer_free(buffer);
    return kept;
}

static void report(stack_tf_call *call, const struct run *run, const char *summary,
                   const char *problem, const char *advice)
{
    stack_tf_error(call, run->list, summary, "The %s command (%s) %s%s%s%s", run->command->name,
                   program_of(run), problem ? problem : "failed.", advice ? "\n\n" : "",
                   advice ? advice : "", run->stderr_note);
}

void command_reject_output(stack_tf_call *call, const struct run *run, const char *problem)
{
    report(call, run, "Unusable output from a command", problem, run->command->if_failed);
}

/* Asked first, because a launch gives the same error for a missing directory and program. */
static bool check_directory(stack_tf_call *call, const struct run *run, const stack_tf_value *self,
                            const char *directory)
{
    stack__fs_info info;
    bool is_file = stack__fs_describe(&info, directory) == 0 && info.kind != STACK__FS_FOLDER;
    int error = is_file ? ENOTDIR : stack__fs_check_access(directory, STACK__FS_TO_RUN);
    const char *advice = run->command->if_not_started;
    if (error)
        stack_tf_error(call, stack_tf_get(self, "working_dir"), "Cannot enter working_dir",
                       "The %s command (%s) cannot run in \"%s\": %s. A relative working_dir "
                       "starts from Terraform's directory.%s%s",
                       run->command->name, program_of(run), directory, stack__problem_text(error),
                       advice ? "\n\n" : "", advice ? advice : "");
    return !error;
}

static const char *windows_launch_hint(int error, const char *program)
{
    if (error == ENOEXEC)
        return " Name a script's interpreter first, as in [\"pwsh\", \"-File\", \"create.ps1\"].";
    if (error == E2BIG)
        return " The arguments together exceed the limit of 32,766 characters, or 8,191 for a "
               "batch file.";
    if (error != ENOENT)
        return "";
    return strpbrk(program, stack__path_separators)
               ? " A relative path starts from working_dir."
               : " A name without a folder is looked up on PATH, with the endings in PATHEXT; for "
                 "a file in working_dir, start it with \"./\". Commands such as echo need "
                 "[\"cmd\", \"/c\"] before them.";
}

static const char *launch_hint(int error, const char *program)
{
    if (!stack__platform.has_execute_bit)
        return windows_launch_hint(error, program);
    switch (error) {
    case ENOENT:
        return strchr(program, '/')
                   ? " A relative path starts from working_dir."
                   : " A name without \"/\" is looked up on PATH; for a file in working_dir, "
                     "start it with \"./\". Each argument is an element of its own.";
    case EACCES:
        return " Make the file executable, or name its interpreter first.";
    case E2BIG:
        return " The arguments and the environment together exceed the system's limit.";
    default:
        return "";
    }
}

static const char *describe_end(stack_tf_call *call, const stack__child_result *result,
                                const char *program, const char *timeout)
{
    switch (result->end) {
    case STACK__CHILD_NOT_STARTED:
        if (*result->reason)
            return stack_tf_format(call, "could not be started: %s.", result->reason);
        return stack_tf_format(call, "could not be started: %s.%s",
                               stack__problem_text(result->code),
                               launch_hint(result->code, program));
    case STACK__CHILD_UNSAFE:
        return "was not started, because cmd.exe could take an argument for a command. No argument "
               "of a .bat or .cmd file may hold a line break or any of \" % ! ^ & | < >. Neither "
               "may what a placeholder passes to cmd.exe, nor a parenthesis. Run a program "
               "instead, or a PowerShell script with -File.";
    case STACK__CHILD_EXITED:
        /* A crash on Windows has a status that is known by its hexadecimal form. */
        return stack_tf_format(
            call, result->code < 0 ? "ended with exit status 0x%X." : "ended with exit status %u.",
            (unsigned)result->code);
    case STACK__CHILD_SIGNALLED:
        return stack_tf_format(call, "was ended by signal %d (%s).", result->code,
                               stack__signal_name(result->code));
    case STACK__CHILD_LOST:
        return stack_tf_format(call, "could not be waited for: %s.",
                               stack__problem_text(result->code));
    case STACK__CHILD_TIMED_OUT:
        return stack_tf_format(
            call, "timed out after %s and was stopped. Raise timeout if it needs longer.", timeout);
    case STACK__CHILD_CANCELLED:
        return "was stopped because Terraform was interrupted.";
    case STACK__CHILD_FLOODED:
        return stack_tf_format(call,
                               "printed more than %d MiB on stdout. Send progress messages to "
                               "stderr, and print a digest in place of a large value.",
                               STDOUT_LIMIT / MIB);
    }
    return NULL;
}

static const char *stderr_note(stack_tf_call *call, const stack__buffer *err)
{
    size_t length = err->length;
    stack__text_trim(stack__buffer_text(err), &length);
    if (length == 0)
        return "";
    const char *note = stack_tf_format(
        call, "\n\n%s:\n%s", err->length > STDERR_IN_ERROR ? "The end of its stderr" : "Its stderr",
        secrets_mask(call, err, STDERR_IN_ERROR));
    return note ? note : "";
}

static void log_stderr(stack_tf_call *call, const struct run *run, const stack__buffer *err)
{
    const char *line = secrets_mask(call, err, STDERR_IN_LOG);
    for (size_t length = 0; *(line += strspn(line, "\r\n")); line += length) {
        length = strcspn(line, "\r\n");
        stack_tf_log(call, STACK_TF_LOG_DEBUG, "%s (%s) stderr: %.*s", run->command->name,
                     program_of(run), (int)length, line);
    }
}

static void execute(struct run *run, stack_tf_call *call, const stack__child_request *request,
                    const char *timeout)
{
    const struct command *command = run->command;
    stack__child_result result;
    stack__child_run(&result, request);
    log_stderr(call, run, &result.err);
    run->stderr_note = stderr_note(call, &result.err);

    if (result.end == STACK__CHILD_EXITED && result.code == 0) {
        run->output = command_keep(call, &result.out);
    } else {
        bool started = result.end != STACK__CHILD_NOT_STARTED && result.end != STACK__CHILD_UNSAFE;
        report(call, run, started ? "Command failed" : "Cannot start a command",
               describe_end(call, &result, program_of(run), timeout),
               started ? command->if_failed : command->if_not_started);
    }
    stack__buffer_free(&result.out);
    stack__buffer_free(&result.err);
}

bool command_run(struct run *run, stack_tf_call *call, const struct command *command,
                 const stack_tf_value *self, const stack_tf_value *values)
{
    *run = (struct run){command, stack_tf_get(self, command->name), .stderr_note = ""};
    const char *directory = string_or(self, "working_dir", ".");
    const char *timeout = string_or(self, "timeout", DEFAULT_TIMEOUT);
    const stack__child_request request = {
        .arguments = arguments_expand(call, run->list, command->placeholders, values),
        .foreign = arguments_foreign(call, run->list, command->placeholders, values),
        .environment = environment_build(call, directory),
        .directory = directory,
        .timeout_ms = stack__duration_ms(timeout, strlen(timeout)),
        .cancel_fd = stack_tf_cancel_fd(call),
        .stdout_limit = command->has_output ? STDOUT_LIMIT : 0,
        .stderr_kept = STDERR_IN_LOG + secrets_mask_margin(call),
    };
    if (stack_tf_failed(call) || !check_directory(call, run, self, directory))
        return false;
    if (stack_tf_cancelled(call, 0))
        report(call, run, "Cannot start a command",
               "was not started because Terraform was interrupted.", NULL);
    else
        execute(run, call, &request, timeout);
    return !stack_tf_failed(call);
}
