/* JSON that belongs to no attribute. */
#include "plugin/engine/call.h"
#include "plugin/value/codec.h"
#include "plugin/value/misuse.h"

#include <string.h>

const stack_tf_value *stack_tf_parse_json(stack_tf_call *call, const char *json)
{
    stack__json parsed;
    stack__json_error error;
    if (!json)
        return NULL;
    if (!stack__json_parse(&parsed, json, strlen(json), &error)) {
        stack_tf_error(call, NULL, "Invalid JSON",
                       "%s expected a JSON document: %s, at byte %zu. Check where it came from.",
                       call->entity->name, error.reason, error.offset);
        return NULL;
    }
    stack_tf_value *document = stack__value_new(&call->scope, stack__type_simple(STACK__TYPE_ANY));
    if (!document || stack__value_from_json(document, parsed, STACK__JSON_PLAIN))
        return document;
    stack__misuse_misfit(document);
    return NULL;
}
