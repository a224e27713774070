/* Any bytes either fail with a printable error, or give a config whose JSON is well formed and
 * whose paths lead back to their values. */
#include "util/base/json.h"
#include "util/base/utf8.h"

#include <stack/stack.h>
#include <stdlib.h>
#include <string.h>

static bool check_pair(void *config, const char *path, const stack_value *value)
{
    if (stack_config_find(config, path) != value)
        abort();
    return true;
}

static void check_json(const stack_config *config, unsigned flags)
{
    char *json;
    stack__json parsed;
    stack_status status = stack_config_to_json(&json, config, flags, NULL);
    if (status == STACK_ERROR_LIMIT && flags == 0)
        return;
    if (status != STACK_OK || !stack__json_parse(&parsed, json, strlen(json), NULL) ||
        !stack__utf8_valid(json, strlen(json)))
        abort();
    stack_string_free(json);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    stack_config *config;
    stack_error *error;
    if (stack_config_parse(&config, (const char *)data, size, &error) != STACK_OK) {
        const char *message = stack_error_message(error);
        if (config || !*message || !stack__utf8_valid(message, strlen(message)))
            abort();
        stack_error_free(error);
        return 0;
    }
    check_json(config, 0);
    check_json(config, STACK_SHOW_SENSITIVE);
    if (stack_config_pairs(config, check_pair, config, NULL) != STACK_OK)
        abort();
    /* Lets the fuzzer write paths too. */
    stack_config_find(config, stack_config_string(config, "cloud"));
    stack_config_free(config);
    return 0;
}
