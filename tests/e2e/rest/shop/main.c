/* One declared resource for each way in which REST APIs differ. */
#include <stack/rest.h>

#define ATTRIBUTES(...) ((const stack_tf_attribute[]){__VA_ARGS__, {0}})

/* Envelopes, wire names, a merge patch, a parent, a number for an id, and paging by cursor. */
static const stack_tf_resource widget = {
    .name = "shop_widget",
    .attributes = ATTRIBUTES(
        {.name = "project", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY},
        {.name = "id", .type = "number", .flags = STACK_TF_COMPUTED | STACK_TF_IDENTITY},
        {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED},
        {.name = "colour", .type = "string", .flags = STACK_TF_OPTIONAL},
        {.name = "labels", .type = "map(string)", .flags = STACK_TF_OPTIONAL},
        {.name = "extra", .type = "any", .flags = STACK_TF_OPTIONAL},
        {.name = "parts",
         .type = "map(object)",
         .flags = STACK_TF_OPTIONAL,
         .attributes =
             ATTRIBUTES({.name = "size",
                         .type = "object",
                         .flags = STACK_TF_REQUIRED,
                         .attributes = ATTRIBUTES(
                             {.name = "width", .type = "number", .flags = STACK_TF_REQUIRED})})},
        {.name = "note", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_LOCAL},
        {.name = "pin",
         .type = "string",
         .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE | STACK_TF_MASKED},
        {.name = "keys",
         .type = "list(object)",
         .flags = STACK_TF_OPTIONAL,
         .attributes = ATTRIBUTES(
             {.name = "label", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_KEY},
             {.name = "secret",
              .type = "string",
              .flags = STACK_TF_COMPUTED | STACK_TF_LOCAL | STACK_TF_KEEP | STACK_TF_SENSITIVE})}),
    .rest = STACK_REST(.path = "/projects/{project}/widgets/{id}",
                       .create = "POST /projects/{project}/widgets", .update = "PATCH",
                       .envelope = "result.widget", .request_envelope = "widget",
                       .wire_names = "colour=color keys.label=keyName keys.secret=secretKey "
                                     "parts.size.width=w",
                       .never_sent = "note", .gone = {.says = "no_such_widget"},
                       .list = {.path = "/projects/{project}/widgets?color={colour}",
                                .envelope = "result",
                                .display_name = "name",
                                .next_cursor = "meta.next",
                                .cursor_parameter = "after"},
                       .data_source = true),
};

/* A create with no body, a status to wait for, and paging by the Link header. */
static const stack_tf_resource server = {
    .name = "shop_server",
    .attributes = ATTRIBUTES({.name = "id",
                              .type = "string",
                              .flags = STACK_TF_COMPUTED | STACK_TF_KEEP | STACK_TF_IDENTITY},
                             {.name = "size", .type = "string", .flags = STACK_TF_REQUIRED},
                             {.name = "address", .type = "string", .flags = STACK_TF_COMPUTED}),
    .timeouts = {.create = "5m", .destroy = "5m"},
    .rest = STACK_REST(.path = "/servers/{id}", .create = "POST /servers", .update = "PUT",
                       .also_sent = "id",
                       .status = {.field = "state.phase",
                                  .ready = "running stopped",
                                  .failed = "error",
                                  .gone = "deleted"},
                       .list = {.path = "/servers"}),
};

/* Nothing but a path, and paging by a link in the body. */
static const stack_tf_resource member = {
    .name = "shop_member",
    .attributes = ATTRIBUTES(
        {.name = "team", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY},
        {.name = "user", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY}),
    .rest = STACK_REST(.path = "/teams/{team}/members/{user}", .create = "PUT",
                       .list = {.path = "/teams/{team}/members",
                                .envelope = "value",
                                .next_link = "@odata.nextLink"}),
};

static const stack_tf_resource settings = {
    .name = "shop_settings",
    .attributes = ATTRIBUTES({.name = "motto", .type = "string", .flags = STACK_TF_REQUIRED}),
    .rest = STACK_REST(.path = "/settings", .read = "POST /settings/show", .create = "PUT",
                       .update = "PUT", .always_exists = true),
};

static void send_each(stack_tf_call *call, const char *method, const stack_tf_value *self,
                      const stack_tf_value *users)
{
    for (size_t i = 0; i < stack_tf_length(users, NULL); i++)
        stack_rest_send(call, &(stack_rest_request){
                                  .method = method,
                                  .path = "/groups/{name}/users",
                                  .values = self,
                                  .body = stack_tf_json(stack_tf_at(users, i), NULL),
                              });
}

static void update_group(stack_tf_call *call, stack_tf_value *self)
{
    send_each(call, "POST", self, stack_tf_added(call, self, "users"));
    send_each(call, "DELETE", self, stack_tf_removed(call, self, "users"));
    stack_rest_update(call, self);
}

/* A wrapped step, a name that an update changes, and paging by number. */
static const stack_tf_resource group = {
    .name = "shop_group",
    .attributes = ATTRIBUTES(
        {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY},
        {.name = "users", .type = "set(string)", .flags = STACK_TF_OPTIONAL}),
    .identity_may_change = true,
    .update = update_group,
    .rest = STACK_REST(.path = "/groups/{name}", .create = "POST /groups", .update = "PUT",
                       .never_sent = "users", .list = {.path = "/groups", .page_parameter = "p"}),
};

static const stack_tf_provider provider = {
    .address = "example/shop",
    .rest = STACK_REST_API(.settings = STACK_REST_TOKEN, .gone = {.confirm = "/version"}),
    .resources =
        (const stack_tf_resource *const[]){&widget, &server, &member, &settings, &group, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
