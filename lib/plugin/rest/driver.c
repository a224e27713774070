/* What the SDK calls in a provider that declares a REST API. */
#include "plugin/rest/client.h"

const struct stack_rest_hooks stack_rest_driver = {
    .expand = stack__rest_add_settings,
    .check = stack__rest_check_settings,
    .connect = stack__rest_connect,
    .disconnect = stack__rest_disconnect,
};
