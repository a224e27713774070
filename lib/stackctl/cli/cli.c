#include "stackctl/cli/cli.h"

#include "stackctl/cli/help.h"
#include "stackctl/cli/output.h"
#include "stackctl/common/input.h"
#include "util/os/environment.h"
#include "util/os/program.h"
#include "util/os/signals.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct argument {
    const cli_option *option;
    const char *value;
} argument;

struct cli_args {
    const cli_command *root, *command;
    const char *path;
    argument *given; /* Ends with {0}. */
    size_t count;
    int *chosen_status; /* 0 leaves it to the job. */
};

static const cli_option *find_option(const cli_command *command, const char *name, size_t length)
{
    const cli_option *option;
    for (size_t i = 0; (option = cli_option_at(command, i)); i++)
        if (strlen(option->name) == length && memcmp(option->name, name, length) == 0)
            break;
    return option;
}

static const cli_option *find_operand(const cli_command *command, const char *name)
{
    for (const cli_option *operand = command->operands; operand && operand->name; operand++)
        if (strcmp(operand->name, name) == 0)
            return operand;
    return NULL;
}

static const cli_command *find_command(const cli_command *group, const char *name)
{
    for (size_t i = 0; group->commands[i]; i++)
        if (strcmp(group->commands[i]->name, name) == 0)
            return group->commands[i];
    return NULL;
}

/* ---- Values ---- */

static const char *given_value(const cli_args *args, const char *name)
{
    for (const argument *given = args->given; given->option; given++)
        if (strcmp(given->option->name, name) == 0)
            return given->value;
    return NULL;
}

bool cli_given(const cli_args *args, const char *name)
{
    return given_value(args, name) != NULL;
}

const char *cli_value(const cli_args *args, const char *name)
{
    const char *value = given_value(args, name);
    if (value)
        return value;
    const cli_option *option = find_option(args->command, name, strlen(name));
    if (!option && !(option = find_operand(args->command, name)))
        return NULL;
    value = option->env ? stack__env_get(option->env) : NULL;
    return value ? value : option->fallback;
}

const char *cli_input(const cli_args *args, const char *name)
{
    const char *path = cli_value(args, name);
    return path && strcmp(path, "-") == 0 ? standard_input : path;
}

string_list cli_values(job_context *job, const cli_args *args, const char *name)
{
    string_list values = {0};
    for (const argument *given = args->given; given->option; given++)
        if (strcmp(given->option->name, name) == 0)
            strings_add(job, &values, given->value);
    return values;
}

bool cli_integer(job_context *job, const cli_args *args, const char *name, int64_t least,
                 int64_t most, int64_t *result)
{
    const char *text = cli_value(args, name);
    if (!text)
        return true;
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (errno || end == text || *end || number < least || number > most)
        return JOB_MISUSE(job, "--%s takes a whole number from %" PRId64 " to %" PRId64, name,
                          least, most);
    *result = number;
    return true;
}

void cli_exit_with(const cli_args *args, int status)
{
    *args->chosen_status = status;
}

const cli_command *cli_root(const cli_args *args)
{
    return args->root;
}

/* ---- Parsing. Errors quote names but never values, since a value may be a secret. ---- */

static bool add_argument(job_context *job, cli_args *args, const cli_option *option,
                         const char *dashes, const char *value)
{
    if (!(option->flags & CLI_REPEATED) && cli_given(args, option->name))
        return JOB_MISUSE(job, "%s%s is given more than once", dashes, option->name);
    if (option->choices && !stack__words_have(option->choices, value, strlen(value)))
        return JOB_MISUSE(job, "%s%s must be one of: %s", dashes, option->name, option->choices);
    args->given[args->count++] = (argument){option, value};
    return true;
}

/* Leaves `words` on the last word that the option used. */
static bool parse_option(job_context *job, cli_args *args, char ***words)
{
    const char *word = **words;
    size_t length = strcspn(word, "=");
    const cli_option *option =
        word[1] == '-' ? find_option(args->command, word + 2, length - 2) : NULL;
    if (!option)
        return JOB_MISUSE(job, "unknown option %.*s", (int)length, word);
    const char *value = word[length] ? word + length + 1 : NULL;
    if (!option->value) {
        if (value)
            return JOB_MISUSE(job, "--%s takes no value", option->name);
        return add_argument(job, args, option, "--", "");
    }
    if (!value) {
        /* An unset shell variable leaves the next option where the value should be. */
        if (!(*words)[1] || strncmp((*words)[1], "--", 2) == 0)
            return JOB_MISUSE(job, "--%s needs a value (%s)", option->name, option->value);
        value = *++*words;
    }
    return add_argument(job, args, option, "--", value);
}

static bool check_required(job_context *job, const cli_args *args)
{
    const cli_option *option;
    for (option = args->command->operands; option && option->name; option++)
        if ((option->flags & CLI_REQUIRED) && !cli_value(args, option->name))
            return JOB_MISUSE(job, "%s is missing", option->name);
    for (size_t i = 0; (option = cli_option_at(args->command, i)); i++)
        if ((option->flags & CLI_REQUIRED) && !cli_value(args, option->name))
            return JOB_MISUSE(job, "--%s is required", option->name);
    return true;
}

/* An unset shell variable leaves nothing after "--", or an empty word. */
static bool check_program(job_context *job, const cli_args *args, const cli_option *operand)
{
    if (!operand || !(operand->flags & CLI_PROGRAM))
        return true;
    const char *program = given_value(args, operand->name);
    if (!program || !*program)
        return JOB_MISUSE(job, "-- needs a command after it; is a variable unset?");
    return true;
}

static bool parse_arguments(job_context *job, cli_args *args, char **words)
{
    const cli_option *operand = args->command->operands;
    bool options_ended = false;
    bool ok = true;
    for (; *words && ok; words++) {
        const char *word = *words;
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-' && word[1]) {
            ok = parse_option(job, args, &words);
        } else if (!operand || !operand->name) {
            ok = JOB_MISUSE(job, "too many arguments");
        } else if ((operand->flags & CLI_PROGRAM) && !options_ended) {
            ok = JOB_MISUSE(job, "too many arguments; put -- before a command to run");
        } else {
            ok = add_argument(job, args, operand, "", word);
            operand += !(operand->flags & CLI_REPEATED);
        }
    }
    if (ok && options_ended)
        ok = check_program(job, args, operand);
    return ok && check_required(job, args);
}

/* Wherever it stands, except as an option's value. */
static bool asks_for_help(const cli_command *command, char **words)
{
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0)
            return true;
        const cli_option *option = stack__text_has_prefix(*words, "--")
                                       ? find_option(command, *words + 2, strlen(*words + 2))
                                       : NULL;
        words += option && option->value && words[1];
    }
    return false;
}

static bool dispatch(job_context *job, cli_args *args, char **words)
{
    if (*words && strcmp(*words, "--version") == 0) {
        printf("%s %s\n", args->root->name, STACK_BUILD_VERSION);
        return true;
    }
    bool help = *words && strcmp(*words, "help") == 0;
    words += help;
    for (; args->command->commands && *words && **words != '-'; words++) {
        const cli_command *command = find_command(args->command, *words);
        if (!command)
            return JOB_MISUSE(job, "unknown command '%s'", *words);
        args->command = command;
        args->path = job_format(job, "%s %s", args->path, command->name);
    }
    if (help || asks_for_help(args->command, words)) {
        help_print(stdout, args->command, args->path);
        return true;
    }
    if (args->command->commands) {
        if (*words)
            return JOB_MISUSE(job, "a command must come before %.*s", (int)strcspn(*words, "="),
                              *words);
        help_print(stderr, args->command, args->path);
        job->failure = JOB_MISUSED;
        return false;
    }
    return parse_arguments(job, args, words) && args->command->run(job, args);
}

static void say(const char *line)
{
    stack__program_say("stackctl", line);
}

int cli_main(const cli_command *root, int argc, char **argv)
{
    static const int statuses[] = {
        [JOB_FAILED] = 1,      [JOB_MISUSED] = 2,   [JOB_REFUSED] = 3,
        [JOB_UNREACHABLE] = 4, [JOB_DIFFERENT] = 5, [JOB_INTERRUPTED] = CLI_INTERRUPTED};
    job_context job = {.say = say};
    stack__program_prepare_streams();
    stack__program_raise_limit();
    bool ok =
        job_check(&job, stack__program_decode_arguments(&argc, &argv), "cannot read the arguments");
    int status = 0;
    cli_args args = {root, root, root->name, .chosen_status = &status,
                     .given = stack__arena_array(&job.arena, (size_t)argc + 1, sizeof(argument))};
    stack__signals_prepare_program();
    ok = ok && args.given && dispatch(&job, &args, argv + (argc > 0));
    ok &= flush_output(&job);
    const char *error = job_error(&job);
    if (error)
        say(error);
    if (error && job.failure == JOB_MISUSED)
        fprintf(stderr, "Run '%s --help' for usage.\n", args.path);
    if (!status && (!ok || error))
        status = statuses[job.failure];
    job_free(&job);
    return status;
}
