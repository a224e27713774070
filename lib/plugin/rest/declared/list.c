/* A declared list resource: the objects of each page that pass the filters. */
#include "plugin/engine/list.h"
#include "plugin/engine/shape.h"
#include "plugin/rest/client.h"
#include "plugin/rest/declared/fill.h"
#include "plugin/rest/declared/id.h"
#include "plugin/rest/declared/object.h"
#include "plugin/rest/declared/paging.h"
#include "plugin/rest/path.h"

#include <string.h>

static bool is_display_name(const stack__rest_model *rest, const char *name)
{
    const char *shown = rest->declared->list.display_name;
    return shown && !strcmp(shown, name);
}

/* The value of the filter with an attribute's name; NULL if there is none, or it is not set. */
static const stack_tf_value *filter_for(const stack_tf_value *filters, const char *name)
{
    const stack_tf_value *filter = stack__value_find(filters, name, strlen(name));
    return stack_tf_is_null(filter, NULL) ? NULL : filter;
}

/* Only what the list needs is read, so that an odd value elsewhere hides no object. Returns NULL
 * for one that the filters leave out. */
static const stack_tf_value *read_item(stack_tf_call *call, const stack__rest_model *rest,
                                       const stack_tf_value *filters, stack__json item)
{
    stack_tf_value *object = stack__value_new(&call->scope, rest->resource->root.type);
    if (!object || !stack__value_open(&call->scope.arena, object, 0))
        return NULL;
    stack__shape_apply_defaults(call, &rest->resource->root, object);
    for (size_t i = 0; i < rest->root.attribute->count; i++) {
        const stack__rest_field *field = &rest->root.children[i];
        const char *name = field->attribute->declared.name;
        const stack_tf_value *filter = filter_for(filters, name);
        bool api_filters = stack__rest_has_placeholder(rest->declared->list.path, name);
        /* The objects of one parent need not name it. */
        if (filter && api_filters && field->is_in_path)
            stack_tf_set_value(object, name, filter);
        if (filter || is_display_name(rest, name) ||
            stack__attribute_has_flag(field->attribute, STACK_TF_IDENTITY))
            stack__rest_fill_one(call, field, object, item);
        if (filter && !api_filters && !stack_tf_equal(filter, stack_tf_get(object, name)))
            return NULL;
    }
    return object;
}

/* False when no more are wanted. */
static bool add_item(stack_tf_call *call, const stack__rest_model *rest,
                     const stack_tf_value *filters, const stack_rest_reply *page, stack__json item)
{
    if (stack__rest_status_is(stack__rest_status_of(call, rest, item), rest->declared->status.gone))
        return true;
    bool shows = stack__rest_shows_object(rest, item);
    const stack_tf_value *object = shows ? read_item(call, rest, filters, item) : NULL;
    if (!shows || (object && stack__rest_missing_id(rest, object)))
        stack__rest_reject(call, page, "The API did not name a listed object",
                           "An item lacks part of the identity. Report this to the provider's "
                           "author.");
    if (!object || stack_tf_failed(call))
        return !stack_tf_failed(call);

    const char *shown = rest->declared->list.display_name;
    const char *name = shown ? stack__rest_text_of(stack_tf_get(object, shown)).data : NULL;
    stack_tf_value *found =
        stack_tf_list_add(call, name ? name : stack__rest_import_id(call, rest, object));
    stack_tf_set_value(found, NULL, object);
    return found != NULL;
}

/* So that no page is fetched for nothing. Outside a list, stack_tf_list_add reports the mistake. */
static bool wants_more(const stack_tf_call *call)
{
    return !call->listing || call->listing->room > 0;
}

void stack_rest_find(stack_tf_call *call, stack_tf_value *self)
{
    const stack__rest_model *rest = stack__rest_model_of(call);
    if (!rest)
        return;
    const stack_rest_list *list = &rest->declared->list;
    stack__rest_pages pages = {.list = list, .path = stack__rest_fill_path(call, list->path, self)};
    while (pages.path && wants_more(call) && stack__rest_turn_page(call, &pages))
        for (stack__json item = {0}; stack__json_next(pages.items, NULL, &item);)
            if (!add_item(call, rest, self, pages.reply, item))
                return;
}
