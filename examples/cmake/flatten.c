/* Prints a saved answer of the config route in the shape of the provider's stack_config, without
 * its secrets. Nothing is sent.
 *
 *     ./flatten < answer.json */
#include <stack/stack.h>
#include <stdio.h>
#include <stdlib.h>

/* One byte past libstack's limit, so that it refuses a longer input. */
static char answer[64 * 1024 * 1024 + 1];

int main(void)
{
    size_t length = fread(answer, 1, sizeof answer, stdin);
    if (ferror(stdin)) {
        perror("flatten");
        return EXIT_FAILURE;
    }

    stack_config *config;
    stack_error *error;
    char *json = NULL;
    stack_status status = stack_config_parse(&config, answer, length, &error);
    if (status == STACK_OK)
        status = stack_config_to_json(&json, config, 0, &error);
    if (status == STACK_OK)
        puts(json);
    else
        fprintf(stderr, "flatten: %s\n", stack_error_message(error));

    stack_string_free(json);
    stack_error_free(error);
    stack_config_free(config);
    return status == STACK_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
