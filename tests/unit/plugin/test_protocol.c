/* What no released Terraform sends or can cause: deferral, bad requests, failed allocations. */
#include "failing.h"
#include "host.h"
#include "util/base/text.h"

#include <string.h>

static int handlers_run;

static void look_up(stack_tf_call *call, stack_tf_value *self)
{
    handlers_run++;
    const char *name = stack_tf_string(self, "name");
    if ((!name || strcmp(name, "later") == 0) && !stack_tf_defer(call))
        stack_tf_error(call, stack_tf_get(self, "name"), "Not there yet", "Apply again.");
    else if (name)
        stack_tf_set_string(self, "id", stack_tf_format(call, "id-%s", name));
}

/* Large enough for the call's arena to need a new block at nearly every step. */
static void create(stack_tf_call *call, stack_tf_value *self)
{
    look_up(call, self);
    const char *wide = stack_tf_format(call, "%70000d", 1);
    stack_tf_set_private(call, wide, 70000);
    stack_tf_set_json(self, "extra", "{\"b\":[1,2],\"a\":null}");
    for (int i = 0; i < 300; i++)
        stack_tf_set_string(stack_tf_edit(self, "tags"), stack_tf_format(call, "%d", i), "tag");
    stack_tf_warning(call, self, "Made", "%s", stack_tf_json(self, "extra") ? "fine" : "");
}

static const stack_tf_attribute attributes[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED},
    {.name = "id", .type = "string", .flags = STACK_TF_COMPUTED},
    {.name = "extra", .type = "any", .flags = STACK_TF_COMPUTED},
    {.name = "tags", .type = "map(string)", .flags = STACK_TF_COMPUTED},
    {0},
};
static const char thing_type[] =
    "object({name = string, id = string, extra = any, tags = map(string)})";
static const stack_tf_attribute settings[] = {
    {.name = "url", .type = "string", .flags = STACK_TF_OPTIONAL}, {0}};
static const stack_tf_resource resource = {.name = "t_thing",
                                           .attributes = attributes,
                                           .create = create,
                                           .read = look_up,
                                           .plan = look_up,
                                           .import_attribute = "name"};
static const stack_tf_data_source data = {
    .name = "t_thing", .attributes = attributes, .read = look_up};
static const stack_tf_ephemeral ephemeral = {
    .name = "t_thing", .attributes = attributes, .open = look_up};
static const stack_tf_function function = {
    .name = "f", .parameters = settings, .result = settings, .run = look_up};

static void invoke(stack_tf_call *call, stack_tf_value *self)
{
    handlers_run++;
    const char *json = stack_tf_string(self, "url");
    const stack_tf_value *document = stack_tf_parse_json(call, json);
    stack_tf_progress(call, "%d of %d", (int)stack_tf_int(stack_tf_at(document, 0), "n"),
                      (int)stack_tf_length(document, NULL));
    if (stack_tf_defer(call))
        stack_tf_error(call, NULL, "Deferred", "An action that is put off would count as done.");
}

static void find(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    stack_tf_warning(call, NULL, "Slow", "It takes a while.");
    for (stack_tf_value *found; (found = stack_tf_list_add(call, "One")) != NULL;)
        stack_tf_set_string(found, "url", stack_tf_format(call, "%3000d", 1));
}

static void keep(stack_tf_call *call, stack_tf_value *self)
{
    (void)call, (void)self;
}

static const stack_tf_resource link = {
    .name = "t_link",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "url", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY}, {0}},
    .create = keep,
    .read = keep};
static const stack_tf_action action = {.name = "t_act", .attributes = settings, .invoke = invoke};
static const stack_tf_list list = {.name = "t_link", .find = find};
static const stack_tf_provider provider = {
    .address = "test/t",
    .attributes = settings,
    .resources = (const stack_tf_resource *const[]){&resource, &link, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&data, NULL},
    .ephemerals = (const stack_tf_ephemeral *const[]){&ephemeral, NULL},
    .functions = (const stack_tf_function *const[]){&function, NULL},
    .actions = (const stack_tf_action *const[]){&action, NULL},
    .lists = (const stack_tf_list *const[]){&list, NULL},
};

static void start(bool url_known)
{
    host_start(&provider);
    handlers_run = 0;
    stack_tf_value *config = tree_of("object({url = string})", "{}");
    if (!url_known)
        stack_tf_set_unknown(config, "url");
    Stack__Wire__Configure request = STACK__WIRE__CONFIGURE__INIT;
    request.config = host_pack(config);
    const Stack__Wire__Diagnostics *reply = HOST_CALL("ConfigureProvider", request, diagnostics);
    ck_assert_uint_eq(reply->n_diagnostics, 0);
}

/* With a NULL name, the name is unknown. */
static Stack__Wire__Value *thing(const char *name)
{
    stack_tf_value *value = null_of(thing_type);
    stack_tf_set_string(value, "name", name);
    if (!name)
        stack_tf_set_unknown(value, "name");
    return host_pack(value);
}

static Stack__Wire__ClientCapabilities *deferral(bool allowed)
{
    static Stack__Wire__ClientCapabilities capabilities = STACK__WIRE__CLIENT_CAPABILITIES__INIT;
    capabilities.deferral_allowed = allowed;
    return &capabilities;
}

static const Stack__Wire__PlanReply *plan(const char *name, bool may_defer)
{
    Stack__Wire__Plan request = STACK__WIRE__PLAN__INIT;
    request.type_name = "t_thing";
    request.config = thing(name);
    request.capabilities = deferral(may_defer);
    return HOST_CALL("PlanResourceChange", request, plan_reply);
}

static const Stack__Wire__ReadDataReply *read_data(const char *name, bool may_defer)
{
    Stack__Wire__ReadData request = STACK__WIRE__READ_DATA__INIT;
    request.type_name = "t_thing";
    request.config = thing(name);
    request.capabilities = deferral(may_defer);
    return HOST_CALL("ReadDataSource", request, read_data_reply);
}

START_TEST(a_handler_defers_only_where_that_request_allows_it)
{
    start(true);
    ck_assert_int_eq(plan(NULL, true)->deferred->reason, 1);
    ck_assert_int_eq(plan("later", true)->deferred->reason, 3);
    ck_assert_ptr_null(plan("now", true)->deferred);
    const Stack__Wire__PlanReply *refused = plan("later", false);
    ck_assert_ptr_null(refused->deferred);
    ck_assert_str_eq(refused->diagnostics[0]->summary, "Not there yet");
    ck_assert_str_eq(refused->diagnostics[0]->path->steps[0]->attribute, "name");

    const Stack__Wire__ReadDataReply *deferred = read_data("later", true);
    ck_assert_int_eq(deferred->deferred->reason, 3);
    ck_assert(!stack_tf_is_known(host_unpack(thing_type, deferred->state), "id"));
    host_stop();
}
END_TEST

START_TEST(an_unknown_provider_defers_every_kind_of_call)
{
    start(false);
    ck_assert_int_eq(plan("a", true)->deferred->reason, 2);
    ck_assert_int_eq(read_data("a", true)->deferred->reason, 2);

    Stack__Wire__Read read = STACK__WIRE__READ__INIT;
    read.type_name = "t_thing";
    read.state = thing("kept");
    read.capabilities = deferral(true);
    const Stack__Wire__ReadReply *refreshed = HOST_CALL("ReadResource", read, read_reply);
    ck_assert_int_eq(refreshed->deferred->reason, 2);
    ck_assert_str_eq(stack_tf_string(host_unpack(thing_type, refreshed->state), "name"), "kept");

    Stack__Wire__Import import = STACK__WIRE__IMPORT__INIT;
    import.type_name = import.id = "t_thing";
    import.capabilities = deferral(true);
    const Stack__Wire__ImportReply *imported =
        HOST_CALL("ImportResourceState", import, import_reply);
    ck_assert_int_eq(imported->deferred->reason, 2);

    Stack__Wire__ConfiguredBlock open = STACK__WIRE__CONFIGURED_BLOCK__INIT;
    open.type_name = "t_thing";
    open.config = thing("a");
    open.capabilities = deferral(true);
    const Stack__Wire__OpenReply *opened = HOST_CALL("OpenEphemeralResource", open, open_reply);
    ck_assert_int_eq(opened->deferred->reason, 2);

    ck_assert_ptr_nonnull(
        strstr(read_data("a", false)->diagnostics[0]->detail, "`url` is unknown"));
    ck_assert_int_eq(handlers_run, 0);
    host_stop();
}
END_TEST

static Stack__Wire__Subject subject(char *type_name, const char *url)
{
    stack_tf_value *value = null_of("object({url = string})");
    stack_tf_set_string(value, "url", url);
    Stack__Wire__Subject request = STACK__WIRE__SUBJECT__INIT;
    request.type_name = type_name;
    request.value = host_pack(value);
    return request;
}

/* The error with which the action ends, or NULL. */
static const char *invoke_error(char *type_name, const char *json)
{
    Stack__Wire__Subject request = subject(type_name, json);
    const Stack__Wire__ActionEvent *last = HOST_CALL("InvokeAction", request, action_event);
    return last->completed->n_diagnostics ? last->completed->diagnostics[0]->detail : NULL;
}

START_TEST(an_action_is_deferred_in_a_plan_and_never_when_invoked)
{
    start(false);
    Stack__Wire__ConfiguredBlock request = STACK__WIRE__CONFIGURED_BLOCK__INIT;
    request.type_name = "t_act";
    request.capabilities = deferral(true);
    const Stack__Wire__PlanActionReply *planned =
        HOST_CALL("PlanAction", request, plan_action_reply);
    ck_assert_int_eq(planned->deferred->reason, 2);
    const Stack__Wire__ActionEvent *last = HOST_CALL("InvokeAction", request, action_event);
    ck_assert(strstr(last->completed->diagnostics[0]->detail, "`url` is unknown"));
    ck_assert(strstr(invoke_error("t_other", NULL), "no action named \"t_other\""));
    ck_assert_int_eq(handlers_run, 0);
    host_stop();
}
END_TEST

START_TEST(a_handler_reads_a_json_document)
{
    start(true);
    const stack__buffer *sent = &host_transport->queued;
    ck_assert_ptr_null(invoke_error("t_act", "[{\"n\": 7}, null]"));
    ck_assert(stack__text_find(sent->data, sent->length, "7 of 2", 6));
    ck_assert_ptr_null(invoke_error("t_act", "[{}]"));
    ck_assert(stack__text_find(sent->data, sent->length, "0 of 1", 6));
    ck_assert_ptr_null(invoke_error("t_act", NULL));
    ck_assert(strstr(invoke_error("t_act", "[{"), "expected a JSON document"));
    host_stop();
}
END_TEST

START_TEST(metadata_and_functions_are_listed)
{
    start(true);
    Stack__Wire__Empty empty = STACK__WIRE__EMPTY__INIT;
    const Stack__Wire__MetadataReply *metadata = HOST_CALL("GetMetadata", empty, metadata_reply);
    ck_assert(metadata->capabilities->schema_optional);
    ck_assert_str_eq(metadata->resources[0]->name, "t_thing");
    ck_assert(metadata->n_data_sources == 1 && metadata->n_ephemerals == 1);
    ck_assert_str_eq(metadata->actions[0]->name, "t_act");
    ck_assert_str_eq(metadata->lists[0]->name, "t_link");
    const Stack__Wire__FunctionsReply *listed = HOST_CALL("GetFunctions", empty, functions_reply);
    ck_assert_str_eq(listed->functions[0]->function->parameters[0]->name, "url");
    host_stop();
}
END_TEST

static const char *upgrade_error(char *type_name, int64_t version, char *json)
{
    Stack__Wire__Stored stored = STACK__WIRE__STORED__INIT;
    stored.json = (ProtobufCBinaryData){strlen(json), (uint8_t *)json};
    Stack__Wire__Upgrade request = STACK__WIRE__UPGRADE__INIT;
    request.type_name = type_name;
    request.version = version;
    request.stored = &stored;
    const Stack__Wire__UpgradeStateReply *reply =
        HOST_CALL("UpgradeResourceState", request, upgrade_state_reply);
    ck_assert_ptr_null(reply->state);
    return reply->diagnostics[0]->detail;
}

START_TEST(bad_requests_get_errors)
{
    start(true);
    ck_assert(strstr(upgrade_error("t_other", 0, "{}"), "no resource named \"t_other\""));
    ck_assert(strstr(upgrade_error("t_thing", 1, "{}"), "Upgrade the provider"));
    ck_assert(strstr(upgrade_error("t_thing", 0, ""), "before Terraform 0.12"));
    ck_assert(strstr(upgrade_error("t_thing", 0, "{\"name\":"), "ends too early"));
    ck_assert(strstr(upgrade_error("t_thing", 0, "{\"tags\":{\"a\":[]}}"), "`tags[\"a\"]` has"));

    Stack__Wire__Call call = STACK__WIRE__CALL__INIT;
    call.type_name = "f";
    const Stack__Wire__CallReply *called = HOST_CALL("CallFunction", call, call_reply);
    ck_assert_str_eq(called->error->text, "Wrong number of arguments: f takes 1, but was given 0");

    Stack__Wire__Subject stateless = STACK__WIRE__SUBJECT__INIT;
    stateless.type_name = "t_link";
    const Stack__Wire__GenerateReply *generated =
        HOST_CALL("GenerateResourceConfig", stateless, generate_reply);
    ck_assert(strstr(generated->diagnostics[0]->detail, "Upgrade to 1.14.1"));

    stack__buffer request = {0}, reply = {0};
    stack__buffer_string(&request, "\x0A\x7F");
    ck_assert_int_eq(host_exchange("ReadResource", &request, &reply), STACK__RPC_INVALID_ARGUMENT);
    host_stop();
}
END_TEST

/* Fails each allocation of a request in turn; the sanitized build also sees any leak. */
static long sweep(const char *method, const ProtobufCMessage *message)
{
    for (long failing = 0;; failing++) {
        stack__buffer request = host_encode(message), reply = {0};
        allocations_left = failing;
        stack__rpc_status status = host_exchange(method, &request, &reply);
        bool reached = allocations_left < 0;
        allocations_left = -1;
        bool refused =
            status == STACK__RPC_RESOURCE_EXHAUSTED || host_transport->queued.failed ||
            (reply.data && stack__text_find(reply.data, reply.length, "Out of memory", 13));
        ck_assert_msg(refused == reached, "%s, allocation %ld", method, failing);
        stack__buffer_free(&reply);
        stack__buffer_free(&host_transport->queued);
        if (!reached)
            return failing;
    }
}

START_TEST(every_failed_allocation_is_an_error)
{
    start(true);
    Stack__Wire__Apply apply = STACK__WIRE__APPLY__INIT;
    apply.type_name = "t_thing";
    apply.config = apply.planned = thing(stack__arena_format(&test_scope.arena, "%9000d", 1));
    ck_assert_int_gt(sweep("ApplyResourceChange", &apply.base), 10);

    Stack__Wire__Plan planning = STACK__WIRE__PLAN__INIT;
    planning.type_name = "t_thing";
    planning.config = apply.config;
    planning.prior = thing("before");
    ck_assert_int_gt(sweep("PlanResourceChange", &planning.base), 4);

    Stack__Wire__Subject invoking = subject("t_act", "[{\"n\": 7}]");
    ck_assert_int_gt(sweep("InvokeAction", &invoking.base), 4);
    Stack__Wire__Subject generating = subject("t_link", "a");
    ck_assert_int_gt(sweep("GenerateResourceConfig", &generating.base), 2);
    Stack__Wire__List listing = STACK__WIRE__LIST__INIT;
    listing.type_name = "t_link";
    listing.limit = 3;
    listing.whole_objects = true;
    ck_assert_int_gt(sweep("ListResource", &listing.base), 12);

    Stack__Wire__Empty empty = STACK__WIRE__EMPTY__INIT;
    ck_assert_int_gt(sweep("GetProviderSchema", &empty.base), 10);
    Stack__Wire__Configure configure = STACK__WIRE__CONFIGURE__INIT;
    ck_assert_int_gt(sweep("ConfigureProvider", &configure.base), 1);
    host_stop();
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const tests[] = {
        a_handler_defers_only_where_that_request_allows_it,
        an_unknown_provider_defers_every_kind_of_call,
        an_action_is_deferred_in_a_plan_and_never_when_invoked,
        a_handler_reads_a_json_document,
        metadata_and_functions_are_listed,
        bad_requests_get_errors,
        every_failed_allocation_is_an_error,
    };
    return trees_suite("protocol", tests, sizeof tests / sizeof tests[0]);
}
