#include "cli/cli.h"

#include "base/buffer.h"
#include "base/utf8.h"
#include "cli/help.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_PATH_LENGTH = 128,
    KEEP_GOING = -1
};

typedef struct argument {
    const cli_option *option;
    const char *value;
} argument;

struct cli_args {
    const cli_command *root, *command;
    char path[MAX_PATH_LENGTH];
    argument *given; /* Ends with {0}. */
    size_t count;
};

/* ---- Messages ---- */

/* Messages quote file names and servers' words, which must not steer the terminal. */
__attribute__((format(printf, 1, 0))) static void say(const char *format, va_list arguments)
{
    stack__buffer raw = {0}, printable = {0};
    stack__buffer_vformat(&raw, format, arguments);
    stack__utf8_append_printable(&printable, stack__buffer_text(&raw), raw.length);
    fprintf(stderr, "stackctl: %s\n",
            raw.failed || printable.failed ? "out of memory" : stack__buffer_text(&printable));
    stack__buffer_free(&raw);
    stack__buffer_free(&printable);
}

void cli_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
}

int cli_fail(int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    return status;
}

int cli_usage_error(const cli_args *args, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say(format, arguments);
    va_end(arguments);
    fprintf(stderr, "Run '%s --help' for usage.\n", args->path);
    return CLI_USAGE;
}

/* ---- The table ---- */

const cli_option *cli_option_at(const cli_command *command, size_t index)
{
    for (size_t set = 0; set < CLI_MAX_OPTION_SETS; set++)
        for (const cli_option *option = command->options[set]; option && option->name; option++)
            if (index-- == 0)
                return option;
    return NULL;
}

static void extend_path(char path[MAX_PATH_LENGTH], const char *word)
{
    size_t length = strlen(path);
    snprintf(path + length, MAX_PATH_LENGTH - length, "%s%s", length ? " " : "", word);
}

static void walk_below(const cli_command *command, char path[MAX_PATH_LENGTH], cli_visitor *visit)
{
    size_t length = strlen(path);
    extend_path(path, command->name);
    visit(command, path);
    for (size_t i = 0; command->commands && command->commands[i]; i++)
        walk_below(command->commands[i], path, visit);
    path[length] = '\0';
}

void cli_walk(const cli_command *root, cli_visitor *visit)
{
    char path[MAX_PATH_LENGTH] = "";
    walk_below(root, path, visit);
}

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

const char *cli_value_at(const cli_args *args, const char *name, size_t index)
{
    for (const argument *given = args->given; given->option; given++)
        if (strcmp(given->option->name, name) == 0 && index-- == 0)
            return given->value;
    return NULL;
}

bool cli_given(const cli_args *args, const char *name)
{
    return cli_value_at(args, name, 0) != NULL;
}

const char *cli_value(const cli_args *args, const char *name)
{
    const char *value = cli_value_at(args, name, 0);
    if (value)
        return value;
    const cli_option *option = find_option(args->command, name, strlen(name));
    if (!option && !(option = find_operand(args->command, name)))
        return NULL;
    value = option->env ? getenv(option->env) : NULL;
    return value && *value ? value : option->fallback;
}

bool cli_integer(const cli_args *args, const char *name, int64_t least, int64_t most,
                 int64_t *result)
{
    const char *text = cli_value(args, name);
    if (!text)
        return true;
    char *end;
    errno = 0;
    long long number = strtoll(text, &end, 10);
    if (errno || end == text || *end || number < least || number > most) {
        cli_usage_error(args, "--%s takes a whole number from %" PRId64 " to %" PRId64, name, least,
                        most);
        return false;
    }
    *result = number;
    return true;
}

const cli_command *cli_root(const cli_args *args)
{
    return args->root;
}

/* ---- Parsing. Errors quote names but never values, since a value may be a secret. ---- */

static bool is_choice(const char *choices, const char *value)
{
    while (*choices) {
        size_t length = strcspn(choices, " ");
        if (length == strlen(value) && memcmp(choices, value, length) == 0)
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

static int add_argument(cli_args *args, const cli_option *option, const char *dashes,
                        const char *value)
{
    if (!(option->flags & CLI_REPEATED) && cli_given(args, option->name))
        return cli_usage_error(args, "%s%s is given more than once", dashes, option->name);
    if (option->choices && !is_choice(option->choices, value))
        return cli_usage_error(args, "%s%s must be one of: %s", dashes, option->name,
                               option->choices);
    args->given[args->count++] = (argument){option, value};
    return KEEP_GOING;
}

/* Leaves `words` on the last word that the option used. */
static int parse_option(cli_args *args, char ***words)
{
    const char *word = **words;
    size_t length = strcspn(word, "=");
    const cli_option *option =
        word[1] == '-' ? find_option(args->command, word + 2, length - 2) : NULL;
    if (!option)
        return cli_usage_error(args, "unknown option %.*s", (int)length, word);
    const char *value = word[length] ? word + length + 1 : NULL;
    if (!option->value) {
        if (value)
            return cli_usage_error(args, "--%s takes no value", option->name);
        return add_argument(args, option, "--", "");
    }
    if (!value) {
        /* An unset shell variable leaves the next option where the value should be. */
        if (!(*words)[1] || strncmp((*words)[1], "--", 2) == 0)
            return cli_usage_error(args, "--%s needs a value (%s)", option->name, option->value);
        value = *++*words;
    }
    return add_argument(args, option, "--", value);
}

static int check_required(const cli_args *args)
{
    const cli_option *option;
    for (option = args->command->operands; option && option->name; option++)
        if ((option->flags & CLI_REQUIRED) && !cli_value(args, option->name))
            return cli_usage_error(args, "%s is missing", option->name);
    for (size_t i = 0; (option = cli_option_at(args->command, i)); i++)
        if ((option->flags & CLI_REQUIRED) && !cli_value(args, option->name))
            return cli_usage_error(args, "--%s is required", option->name);
    return KEEP_GOING;
}

static int parse_arguments(cli_args *args, char **words)
{
    const cli_option *operand = args->command->operands;
    bool options_ended = false;
    int status = KEEP_GOING;
    for (; *words && status == KEEP_GOING; words++) {
        const char *word = *words;
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-' && word[1]) {
            status = parse_option(args, &words);
        } else if (!operand || !operand->name) {
            status = cli_usage_error(args, "too many arguments");
        } else {
            status = add_argument(args, operand, "", word);
            operand += !(operand->flags & CLI_REPEATED);
        }
    }
    return status == KEEP_GOING ? check_required(args) : status;
}

static bool has_word(char **words, const char *wanted)
{
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (strcmp(*words, wanted) == 0)
            return true;
    return false;
}

static int dispatch(cli_args *args, char **words)
{
    if (*words && strcmp(*words, "--version") == 0) {
        printf("%s %s\n", args->root->name, STACK_BUILD_VERSION);
        return CLI_OK;
    }
    bool help = *words && strcmp(*words, "help") == 0;
    words += help;
    for (; args->command->commands && *words && **words != '-'; words++) {
        const cli_command *command = find_command(args->command, *words);
        if (!command)
            return cli_usage_error(args, "unknown command '%s'", *words);
        args->command = command;
        extend_path(args->path, command->name);
    }
    if (help || has_word(words, "--help") || has_word(words, "-h")) {
        help_print(stdout, args->command, args->path);
        return CLI_OK;
    }
    if (args->command->commands) {
        if (*words)
            return cli_usage_error(args, "a command must come before %.*s",
                                   (int)strcspn(*words, "="), *words);
        help_print(stderr, args->command, args->path);
        return CLI_USAGE;
    }
    int status = parse_arguments(args, words);
    return status == KEEP_GOING ? args->command->run(args) : status;
}

/* ---- Signals ---- */

static int cancel_pipe[2] = {-1, -1};

static void on_stop_signal(int number)
{
    (void)number;
    int saved = errno;
    ssize_t written = write(cancel_pipe[1], "", 1);
    (void)written; /* A full pipe is readable already. */
    errno = saved;
}

static void on_broken_pipe(int number)
{
    (void)number;
}

/* A handler, unlike SIG_IGN, is not passed on to the programs that a command starts. */
static void handle(int number, void (*handler)(int))
{
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigaction(number, &action, NULL);
}

int cli_cancel_fd(void)
{
    if (cancel_pipe[0] < 0 && pipe2(cancel_pipe, O_CLOEXEC | O_NONBLOCK) == 0) {
        handle(SIGINT, on_stop_signal);
        handle(SIGTERM, on_stop_signal);
    }
    return cancel_pipe[0];
}

void cli_wait_for_signal(void)
{
    struct pollfd stop = {.fd = cli_cancel_fd(), .events = POLLIN};
    while (poll(&stop, 1, -1) < 0 && errno == EINTR)
        continue;
}

/* ---- Running ---- */

static int finish_output(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    if (errno != EPIPE) /* A reader such as `head` has simply had enough. */
        cli_note("cannot write to standard output: %s", strerror(errno));
    return status == CLI_OK ? CLI_FAILED : status;
}

int cli_main(const cli_command *root, int argc, char **argv)
{
    cli_args args = {.root = root, .command = root};
    extend_path(args.path, root->name);
    args.given = calloc((size_t)argc + 1, sizeof *args.given);
    if (!args.given)
        return cli_fail(CLI_FAILED, "out of memory");
    handle(SIGPIPE, on_broken_pipe);
    int status = finish_output(dispatch(&args, argv + (argc > 0)));
    free(args.given);
    return status;
}
