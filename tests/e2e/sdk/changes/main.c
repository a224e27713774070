/* A provider whose handlers answer questions about their change, and say what their context is. */
#include <stack/plugin.h>

#include <stdlib.h>
#include <string.h>

/* `question` is such as "changed /rule/0/port". It goes on to ask about the last name. */
static const char *answer(stack_tf_call *call, const stack_tf_value *value, const char *question)
{
    const char *name = NULL;
    for (const char *step = strchr(question, '/'); step; step = strchr(step + 1, '/')) {
        value = stack_tf_get(value, name);
        name = stack_tf_format(call, "%.*s", (int)strcspn(step + 1, "/"), step + 1);
        if (name && *name >= '0' && *name <= '9') {
            value = stack_tf_at(value, strtoul(name, NULL, 10));
            name = NULL;
        }
    }
    if (strstr(question, "changed"))
        return stack_tf_changed(call, value, name) ? "true" : "false";
    return stack_tf_json(strstr(question, "added") ? stack_tf_added(call, value, name)
                                                   : stack_tf_removed(call, value, name),
                         NULL);
}

/* Each answer is a warning, for the questions that start with the handler's name. */
static void answer_all(stack_tf_call *call, const stack_tf_value *self, const char *handler)
{
    const stack_tf_value *questions = stack_tf_get(self, "questions");
    for (size_t i = 0; i < stack_tf_length(questions, NULL); i++) {
        const char *question = stack_tf_string(stack_tf_at(questions, i), NULL);
        if (strncmp(question, handler, strlen(handler)) != 0)
            continue;
        const char *text =
            answer(call, strstr(question, "prior") ? stack_tf_prior(call) : self, question);
        if (!stack_tf_failed(call))
            stack_tf_warning(call, NULL, question, "%s", text);
    }
}

static void plan(stack_tf_call *call, stack_tf_value *self)
{
    answer_all(call, self, "plan");
}

static void apply(stack_tf_call *call, stack_tf_value *self)
{
    answer_all(call, self, "apply");
    stack_tf_set_string(self, "stamp", stack_tf_context(call));
}

static void refresh(stack_tf_call *call, stack_tf_value *self)
{
    answer_all(call, self, "read");
}

static bool same_size(stack_tf_call *call, const stack_tf_value *a, const stack_tf_value *b)
{
    (void)call;
    return stack_tf_length(a, NULL) == stack_tf_length(b, NULL);
}

#define CASELESS (STACK_TF_OPTIONAL | STACK_TF_IGNORE_CASE)

static const stack_tf_attribute rule[] = {
    {.name = "name", .type = "string", .flags = CASELESS},
    {.name = "port", .type = "number", .flags = STACK_TF_OPTIONAL},
    {0},
};

static const stack_tf_attribute user[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_KEY},
    {.name = "roles", .type = "set(string)", .flags = STACK_TF_OPTIONAL},
    {0},
};

static const stack_tf_attribute attributes[] = {
    {.name = "questions", .type = "list(string)", .flags = STACK_TF_OPTIONAL},
    {.name = "stamp", .type = "string", .flags = STACK_TF_COMPUTED},
    {.name = "label", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "size", .type = "number", .flags = STACK_TF_OPTIONAL},
    {.name = "token", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY},
    {.name = "tags", .type = "map(string)", .flags = CASELESS},
    {.name = "names", .type = "set(string)", .flags = CASELESS},
    {.name = "ports", .type = "set(number)", .flags = STACK_TF_OPTIONAL},
    {.name = "sized", .type = "set(string)", .flags = STACK_TF_OPTIONAL, .same = same_size},
    {.name = "extra", .type = "any", .flags = STACK_TF_OPTIONAL},
    {.name = "one", .type = "object", .flags = STACK_TF_OPTIONAL, .attributes = rule},
    {.name = "steps", .type = "list(object)", .flags = STACK_TF_OPTIONAL, .attributes = rule},
    {.name = "rules", .type = "set(object)", .flags = STACK_TF_OPTIONAL, .attributes = rule},
    {.name = "users", .type = "list(object)", .flags = STACK_TF_OPTIONAL, .attributes = user},
    {0},
};

static const stack_tf_resource thing = {.name = "changes_thing",
                                        .attributes = attributes,
                                        .create = apply,
                                        .read = refresh,
                                        .update = apply,
                                        .plan = plan,
                                        .context = "thing"};

/* ---- One handler for every kind of declaration ---- */

static void tell(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    const char *context = stack_tf_context(call);
    stack_tf_warning(call, NULL, "Context", "%s", context ? context : "none");
}

static void give(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_string(self, NULL, stack_tf_context(call));
}

static void announce(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    stack_tf_progress(call, "Context: %s", (const char *)stack_tf_context(call));
}

static void find(stack_tf_call *call, stack_tf_value *self)
{
    tell(call, self);
    stack_tf_set_string(stack_tf_list_add(call, NULL), "id", "found");
}

static void *configure(stack_tf_call *call, const stack_tf_value *config)
{
    if (stack_tf_bool(config, "tell"))
        tell(call, NULL);
    return NULL;
}

static const stack_tf_attribute identified[] = {
    {.name = "id", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY},
    {0},
};

static const stack_tf_resource cat = {.name = "changes_cat",
                                      .attributes = identified,
                                      .create = tell,
                                      .read = tell,
                                      .context = "cat"};
static const stack_tf_resource dog = {
    .name = "changes_dog", .attributes = identified, .create = tell, .context = "dog"};
static const stack_tf_data_source source = {
    .name = "changes_cat", .read = tell, .context = "data source"};
static const stack_tf_ephemeral ephemeral = {
    .name = "changes_cat", .open = tell, .context = "ephemeral"};
static const stack_tf_action action = {
    .name = "changes_cat", .invoke = announce, .context = "action"};
static const stack_tf_list list = {.name = "changes_cat", .find = find, .context = "list"};
static const stack_tf_function function = {.name = "cat",
                                           .result = &(const stack_tf_attribute){.type = "string"},
                                           .run = give,
                                           .context = "function"};

static const stack_tf_attribute settings[] = {
    {.name = "tell", .type = "bool", .flags = STACK_TF_OPTIONAL},
    {0},
};

static const stack_tf_provider provider = {
    .address = "example/changes",
    .attributes = settings,
    .configure = configure,
    .resources = (const stack_tf_resource *const[]){&thing, &cat, &dog, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&source, NULL},
    .ephemerals = (const stack_tf_ephemeral *const[]){&ephemeral, NULL},
    .functions = (const stack_tf_function *const[]){&function, NULL},
    .actions = (const stack_tf_action *const[]){&action, NULL},
    .lists = (const stack_tf_list *const[]){&list, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
