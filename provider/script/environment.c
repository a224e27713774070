#include "environment.h"

#include "util/base/text.h"
#include "util/os/environment.h"
#include "util/os/folder.h"

#include <string.h>

static const char *const map_names[] = {"environment", "sensitive_environment"};
enum {
    MAP_COUNT = sizeof map_names / sizeof *map_names
};

/* A child that is itself a plugin must not take these as meant for it. Other names that start
 * with PLUGIN_ belong to the user. */
static const char *const handshake_names[] = {
    "TF_PLUGIN_MAGIC_COOKIE", "PLUGIN_PROTOCOL_VERSIONS", "PLUGIN_CLIENT_CERT",
    "PLUGIN_MIN_PORT",        "PLUGIN_MAX_PORT",          "PLUGIN_MULTIPLEX_GRPC",
    "PLUGIN_UNIX_SOCKET_DIR", "PLUGIN_UNIX_SOCKET_GROUP",
};

static bool same_start(const char *a, const char *b, size_t length)
{
    return stack__env_ignores_case ? stack__text_equal_nocase(a, b, length)
                                   : !strncmp(a, b, length);
}

static bool same_name(const char *a, const char *b)
{
    return same_start(a, b, strlen(a) + 1);
}

static void check_variable(stack_tf_call *call, const stack_tf_value *variable)
{
    size_t name_length = 0, length = stack_tf_length(variable, NULL);
    const char *name = stack_tf_key(variable, &name_length);
    const char *value = stack_tf_string(variable, NULL);
    if (name_length == 0 || strcspn(name, "=") != name_length)
        stack_tf_error(
            call, variable, "Invalid variable name",
            "The name of an environment variable cannot be empty, or hold \"=\" or NUL.");
    else if (same_name(name, "PWD"))
        stack_tf_error(call, variable, "Invalid variable name",
                       "PWD always names the command's directory. Set working_dir instead.");
    else if (value && strlen(value) != length)
        stack_tf_error(call, variable, "Invalid variable value",
                       "%s holds a NUL byte, which the environment cannot carry. Encode it, for "
                       "example with base64encode().",
                       name);
    else if (name_length + 1 + length > stack__env_string_limit())
        stack_tf_error(call, variable, "Invalid variable value",
                       "%s is %zu bytes with its name, and the system's limit is %zu. Pass the "
                       "name of a file instead.",
                       name, name_length + 1 + length, stack__env_string_limit());
}

static void check_letter_case(stack_tf_call *call, const stack_tf_value *config,
                              const stack_tf_value *variable)
{
    const char *name = stack_tf_key(variable, NULL);
    for (size_t m = 0; m < MAP_COUNT; m++) {
        const stack_tf_value *map = stack_tf_get(config, map_names[m]);
        for (size_t i = 0; i < stack_tf_length(map, NULL); i++) {
            const stack_tf_value *other = stack_tf_at(map, i);
            const char *other_name = stack_tf_key(other, NULL);
            if (stack_tf_string(other, NULL) && strcmp(other_name, name) < 0 &&
                same_name(other_name, name))
                stack_tf_error(call, variable, "Variable set twice",
                               "%s and %s are one variable on this system. Remove one.", other_name,
                               name);
        }
    }
}

void environment_validate(stack_tf_call *call, const stack_tf_value *config)
{
    for (size_t m = 0; m < MAP_COUNT; m++) {
        const stack_tf_value *map = stack_tf_get(config, map_names[m]);
        for (size_t i = 0; i < stack_tf_length(map, NULL); i++) {
            const stack_tf_value *variable = stack_tf_at(map, i);
            check_variable(call, variable);
            if (stack__env_ignores_case && stack_tf_string(variable, NULL))
                check_letter_case(call, config, variable);
        }
    }
    const stack_tf_value *plain = stack_tf_get(config, "environment");
    const stack_tf_value *secrets = stack_tf_get(config, "sensitive_environment");
    for (size_t i = 0; i < stack_tf_length(secrets, NULL); i++) {
        const stack_tf_value *secret = stack_tf_at(secrets, i);
        const char *name = stack_tf_key(secret, NULL);
        if (stack_tf_string(secret, NULL) && stack_tf_string(plain, name))
            stack_tf_error(call, secret, "Variable set twice",
                           "%s is in both environment and sensitive_environment. Remove one.",
                           name);
    }
}

/* Keeps the symbolic links in the user's path, as the original and the shell's cd do. */
static const char *pwd_variable(stack_tf_call *call, const char *directory)
{
    stack__buffer path = {0};
    const char *variable = stack_tf_format(
        call, "PWD=%s", stack__path_as_typed(&path, directory) == 0 ? path.data : directory);
    stack__buffer_free(&path);
    return variable;
}

static bool has_name(const char *variable, const char *name, size_t length)
{
    return same_start(variable, name, length) && variable[length] == '=';
}

static bool is_inherited(const char *variable, const char *const *own, size_t own_count)
{
    for (size_t i = 0; i < sizeof handshake_names / sizeof *handshake_names; i++)
        if (has_name(variable, handshake_names[i], strlen(handshake_names[i])))
            return false;
    for (size_t i = 0; i < own_count; i++)
        if (has_name(variable, own[i], strcspn(own[i], "=")))
            return false;
    return true;
}

const char *const *environment_build(stack_tf_call *call, const char *directory)
{
    const stack_tf_value *config = stack_tf_provider_config(call);
    const char *const *inherited = stack__env_all();
    if (!inherited) {
        stack_tf_error(call, NULL, "Out of memory", "The environment does not fit.");
        return NULL;
    }
    size_t room = 2; /* PWD and NULL. */
    for (size_t m = 0; m < MAP_COUNT; m++)
        room += stack_tf_length(config, map_names[m]);
    for (const char *const *variable = inherited; *variable; variable++)
        room++;
    const char **variables = stack_tf_alloc(call, room * sizeof *variables);
    if (!variables)
        return NULL;

    size_t count = 0;
    variables[count++] = pwd_variable(call, directory);
    for (size_t m = 0; m < MAP_COUNT; m++) {
        const stack_tf_value *map = stack_tf_get(config, map_names[m]);
        for (size_t i = 0; i < stack_tf_length(map, NULL); i++) {
            const stack_tf_value *entry = stack_tf_at(map, i);
            const char *value = stack_tf_string(entry, NULL);
            if (value)
                variables[count++] =
                    stack_tf_format(call, "%s=%s", stack_tf_key(entry, NULL), value);
        }
    }
    if (stack_tf_failed(call))
        return NULL;
    size_t own_count = count;
    for (const char *const *variable = inherited; *variable; variable++)
        if (is_inherited(*variable, variables, own_count))
            variables[count++] = *variable;
    return variables;
}
