/* What the SDK calls in a provider that declares a REST API. */
#include "plugin/rest/client.h"
#include "plugin/rest/declared/expand.h"
#include "plugin/rest/declared/model.h"

static void expand(stack__model *model)
{
    stack__rest_add_settings(model);
    stack__rest_expand_resources(model);
}

static void check(stack__model *model)
{
    stack__rest_check_settings(model);
    for (size_t i = 0; i < model->counts[STACK__RESOURCE]; i++)
        if (model->entities[STACK__RESOURCE][i].resource.rest)
            stack__rest_model_build(model, &model->entities[STACK__RESOURCE][i]);
    for (size_t i = 0; i < model->counts[STACK__LIST]; i++)
        if (model->entities[STACK__LIST][i].list.find == stack_rest_find)
            stack__rest_check_filters(model, &model->entities[STACK__LIST][i]);
}

const struct stack_rest_hooks stack_rest_driver = {
    .expand = expand,
    .check = check,
    .connect = stack__rest_connect,
    .disconnect = stack__rest_disconnect,
};
