#include "output.h"

static bool has_only_other_keys(stack__json object)
{
    stack__json key, item = {0};
    bool any = false;
    while (stack__json_next(object, &key, &item)) {
        if (stack__json_is_nocase(key, "id") || stack__json_is_nocase(key, "resource"))
            return false;
        any = true;
    }
    return any;
}

struct output_object output_parse(stack__text output)
{
    size_t trimmed = output.length;
    stack__text_trim(output.data, &trimmed);
    if (trimmed == 0)
        return (struct output_object){.shape = OUTPUT_BLANK};

    stack__json root, found[2];
    stack__json_error error;
    if (!stack__json_parse_with(&root, output.data, output.length,
                                &(stack__json_options){.max_depth = STACK__JSON_DEEPEST}, &error))
        return (struct output_object){error.too_deep ? OUTPUT_TOO_DEEP : OUTPUT_NOT_JSON,
                                      .offset = error.offset};
    if (root.kind != STACK__JSON_OBJECT && root.kind != STACK__JSON_NULL)
        return (struct output_object){.shape = OUTPUT_NOT_OBJECT};
    if (has_only_other_keys(root))
        return (struct output_object){.shape = OUTPUT_OTHER_KEYS};
    stack__json_match(found, root, (const char *[]){"id", "resource"}, STACK__COUNT(found));
    return (struct output_object){OUTPUT_OBJECT, .id = found[0], .resource = found[1]};
}
