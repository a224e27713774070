/* Parses a config once, then prints the CPU seconds of that call alone, and how many entries the
 * map under the given keys has. A process parses once, so that each side starts on a fresh heap.
 *
 * usage: parse libstack|jansson FILE KEY... */
#include <jansson.h>
#include <stack/stack.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static double cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static bool time_libstack(const char *json, size_t length, char *const *keys)
{
    stack_config *config = NULL;
    stack_error *error = NULL;
    const double start = cpu_seconds();
    const stack_status status = stack_config_parse(&config, json, length, &error);
    const double seconds = cpu_seconds() - start;
    if (status != STACK_OK) {
        fprintf(stderr, "stack_config_parse: %s\n", stack_error_message(error));
        stack_error_free(error);
        return false;
    }
    const stack_value *map = stack_config_root(config);
    for (; *keys; keys++)
        map = stack_value_get(map, *keys);
    printf("%f %zu\n", seconds, stack_value_count(map));
    stack_config_free(config);
    return true;
}

static bool time_jansson(const char *json, size_t length, char *const *keys)
{
    json_error_t error;
    const double start = cpu_seconds();
    json_t *root = json_loadb(json, length, 0, &error);
    const double seconds = cpu_seconds() - start;
    if (!root) {
        fprintf(stderr, "json_loadb: %s\n", error.text);
        return false;
    }
    const json_t *map = json_object_get(root, "config");
    for (; *keys; keys++)
        map = json_object_get(map, *keys);
    printf("%f %zu\n", seconds, json_object_size(map));
    json_decref(root);
    return true;
}

static char *read_file(const char *path, size_t *length)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    struct stat status;
    char *bytes = fstat(fileno(file), &status) == 0 ? malloc((size_t)status.st_size) : NULL;
    if (bytes)
        *length = fread(bytes, 1, (size_t)status.st_size, file);
    fclose(file);
    return bytes;
}

int main(int argc, char **argv)
{
    const bool ours = argc > 1 && strcmp(argv[1], "libstack") == 0;
    if (argc < 4 || (!ours && strcmp(argv[1], "jansson") != 0)) {
        fputs("usage: parse libstack|jansson FILE KEY...\n", stderr);
        return EXIT_FAILURE;
    }
    size_t length = 0;
    char *json = read_file(argv[2], &length);
    if (!json) {
        perror(argv[2]);
        return EXIT_FAILURE;
    }
    const bool parsed = (ours ? time_libstack : time_jansson)(json, length, argv + 3);
    free(json);
    return parsed ? EXIT_SUCCESS : EXIT_FAILURE;
}
