/* A provider whose configuration says which request to send. WEB_KIND chooses its declaration.
 * With the arguments "probe SETTINGS REQUEST", it reads the data source once without Terraform, and
 * prints the state on one line and then the messages. */
#include <stack/plugin_test.h>
#include <stack/rest.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OPTIONAL(NAME, TYPE)                                       \
    {                                                              \
        .name = (NAME), .type = (TYPE), .flags = STACK_TF_OPTIONAL \
    }
#define COMPUTED(NAME, TYPE)                                       \
    {                                                              \
        .name = (NAME), .type = (TYPE), .flags = STACK_TF_COMPUTED \
    }
#define SECRET(NAME)                                                                      \
    {                                                                                     \
        .name = (NAME), .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE \
    }

static void send_request(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *lines = stack_tf_get(self, "headers");
    size_t count = stack_tf_length(lines, NULL);
    const char **headers = stack_tf_alloc(call, (count + 1) * sizeof *headers);
    for (size_t i = 0; headers && i < count; i++)
        headers[i] = stack_tf_string(stack_tf_at(lines, i), NULL);
    if (!stack_tf_is_null(self, "first"))
        stack_rest_send(call, &(stack_rest_request){.path = stack_tf_string(self, "first")});

    const stack_rest_request request = {.method = stack_tf_string(self, "method"),
                                        .path = stack_tf_string(self, "path"),
                                        .values = self,
                                        .body = stack_tf_string(self, "body"),
                                        .headers = headers,
                                        .expected = stack_tf_string(self, "expected"),
                                        .idempotent = stack_tf_bool(self, "idempotent")};
    const stack_rest_reply *reply = stack_rest_send(call, &request);
    if (!reply)
        return;
    stack_tf_set_int(self, "status", reply->status);
    stack_tf_set_text(self, "reply", reply->body, reply->length);
    stack_tf_set_string(self, "etag", stack_rest_header(reply, "etag"));
}

static void send_too_early(stack_tf_call *call, const stack_tf_value *value)
{
    stack_rest_send(call, &(stack_rest_request){.path = stack_tf_string(value, NULL)});
}

static const stack_tf_attribute attributes[] = {
    OPTIONAL("method", "string"),
    OPTIONAL("path", "string"),
    OPTIONAL("body", "string"),
    OPTIONAL("headers", "list(string)"),
    OPTIONAL("expected", "string"),
    OPTIONAL("idempotent", "bool"),
    /* A path to get beforehand, which leaves a connection open. */
    OPTIONAL("first", "string"),
    {.name = "early", .type = "string", .flags = STACK_TF_OPTIONAL, .validate = send_too_early},
    /* For placeholders. */
    OPTIONAL("name", "string"),
    OPTIONAL("size", "number"),
    SECRET("secret"),
    COMPUTED("status", "number"),
    COMPUTED("reply", "string"),
    COMPUTED("etag", "string"),
    {0},
};

static const stack_tf_resource resource = {.name = "web_request",
                                           .attributes = attributes,
                                           .create = send_request,
                                           .timeouts = {.create = "10m"}};
static const stack_tf_data_source data_source = {
    .name = "web_request", .attributes = attributes, .read = send_request};

static const struct kind {
    const char *name;
    const stack_rest_api *api;
    const stack_tf_attribute *settings;
} kinds[] = {
    {"token", STACK_REST_API(.settings = STACK_REST_TOKEN), NULL},
    {"password", STACK_REST_API(.settings = STACK_REST_PASSWORD), NULL},
    {"key",
     STACK_REST_API(.settings = STACK_REST_TOKEN, .token_header = "X-API-Key:",
                    .headers = (const char *const[]){"X-Version: 2", "X-Zone: a", NULL}),
     (const stack_tf_attribute[]){
         {.name = "url", .type = "string", .flags = STACK_TF_REQUIRED, .environment = "OWN_URL"},
         {0}}},
    {"own", STACK_REST_API(.settings = STACK_REST_OWN_SETTINGS),
     (const stack_tf_attribute[]){OPTIONAL("url", "string"), SECRET("token"), {0}}},
    {"mistaken",
     STACK_REST_API(.token_header = "Bearer", .headers = (const char *const[]){"Host: a", NULL}),
     (const stack_tf_attribute[]){OPTIONAL("timeout", "number"), OPTIONAL("token", "string"), {0}}},
};

static int probe(const stack_tf_provider *provider, const char *settings, const char *request)
{
    stack_tf_test *test = stack_tf_test_new(provider);
    bool done = stack_tf_test_configure(test, settings) &&
                stack_tf_test_read(test, "data.web_request", request);
    printf("%s\n",
           done ? stack_tf_json(stack_tf_test_state(test, "data.web_request"), NULL) : "{}");
    printf("%s", stack_tf_test_messages(test));
    stack_tf_test_free(test);
    return 0;
}

int main(int argc, char **argv)
{
    const char *wanted = getenv("WEB_KIND");
    const struct kind *kind = kinds;
    for (size_t i = 0; wanted && i < sizeof kinds / sizeof *kinds; i++)
        if (!strcmp(kinds[i].name, wanted))
            kind = &kinds[i];
    const stack_tf_provider provider = {
        .address = "example/web",
        .version = "1.2.3",
        .attributes = kind->settings,
        .resources = (const stack_tf_resource *const[]){&resource, NULL},
        .data_sources = (const stack_tf_data_source *const[]){&data_source, NULL},
        .rest = kind->api,
    };
    if (argc == 4 && !strcmp(argv[1], "probe"))
        return probe(&provider, argv[2], argv[3]);
    return stack_tf_main(&provider, argc, argv);
}
