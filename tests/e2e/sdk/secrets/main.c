/* A provider whose handlers pass on the text of reply.txt, as if a server had sent it. */
#include <stack/plugin.h>

#include <stdio.h>

#define SECRET (STACK_TF_OPTIONAL | STACK_TF_SENSITIVE)
#define SECRET_RESULT (STACK_TF_COMPUTED | STACK_TF_SENSITIVE)

enum {
    MAX_REPLY = 1 << 20
};

static const char *reply(stack_tf_call *call)
{
    char *text = stack_tf_alloc(call, MAX_REPLY + 1);
    FILE *file = text ? fopen("reply.txt", "rb") : NULL;
    if (!file)
        return "";
    text[fread(text, 1, MAX_REPLY, file)] = '\0';
    fclose(file);
    return text;
}

static void say(stack_tf_call *call, const char *handler)
{
    stack_tf_warning(call, NULL, handler, "%s", reply(call));
    stack_tf_log(call, STACK_TF_LOG_WARNING, "%s said: %s", handler, reply(call));
}

static void *configure(stack_tf_call *call, const stack_tf_value *config)
{
    if (stack_tf_bool(config, "refuse"))
        stack_tf_error(call, NULL, reply(call), "%s", reply(call));
    return NULL;
}

static void plan(stack_tf_call *call, stack_tf_value *self)
{
    if (stack_tf_is_null(stack_tf_prior(call), NULL))
        stack_tf_set_string(self, "ticket", "planned-ticket");
}

static void create(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_string(self, "id", stack_tf_string(self, "name"));
    stack_tf_set_string(self, "issued", "issued-at-create");
    /* What a handler has overwritten is still a secret. */
    stack_tf_set_null(self, "key_wo");
    stack_tf_set_null(self, "ticket");
    say(call, "create");
    stack_tf_set_string(self, "ticket", "planned-ticket");
}

static void update(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_string(self, "issued", "issued-at-update");
    say(call, "update");
}

static void destroy(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_null(self, NULL);
    say(call, "destroy");
}

static void upgrade(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    say(call, "upgrade");
}

static const stack_tf_attribute key_attributes[] = {
    {.name = "material", .type = "string", .flags = SECRET},
    {0},
};

static const stack_tf_attribute user_attributes[] = {
    {.name = "login", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "key", .type = "set(object)", .flags = STACK_TF_BLOCK, .attributes = key_attributes},
    {0},
};

static const stack_tf_attribute vault_attributes[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY},
    {.name = "id", .type = "string", .flags = SECRET_RESULT | STACK_TF_KEEP},
    {.name = "ticket", .type = "string", .flags = SECRET_RESULT | STACK_TF_KEEP},
    {.name = "issued", .type = "string", .flags = SECRET_RESULT},
    {.name = "password", .type = "string", .flags = SECRET, .min_length = 9},
    {.name = "extras", .type = "any", .flags = SECRET},
    {.name = "key_wo", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY},
    {.name = "user", .type = "map(object)", .flags = STACK_TF_BLOCK, .attributes = user_attributes},
    {0},
};

static const stack_tf_resource vault = {.name = "secrets_vault",
                                        .attributes = vault_attributes,
                                        .create = create,
                                        .update = update,
                                        .destroy = destroy,
                                        .plan = plan,
                                        .version = 1,
                                        .upgrade = upgrade};

static void look_up(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_null(self, "seed");
    say(call, "read");
}

static const stack_tf_attribute seed_attributes[] = {
    {.name = "seed", .type = "string", .flags = SECRET, .default_json = "\"default-seed\""},
    {0},
};

static const stack_tf_data_source seeded = {
    .name = "secrets_seeded", .attributes = seed_attributes, .read = look_up};

static void invoke(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    stack_tf_progress(call, "%s", reply(call));
}

static const stack_tf_attribute rotate_attributes[] = {
    {.name = "key_wo", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY},
    {0},
};

static const stack_tf_action rotate = {
    .name = "secrets_rotate", .attributes = rotate_attributes, .invoke = invoke};

static void find(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    stack_tf_value *found = stack_tf_list_add(call, "A vault");
    stack_tf_set_string(found, "name", "listed");
    stack_tf_set_string(found, "password", "found-password");
    say(call, "find");
}

static const stack_tf_list vaults = {.name = "secrets_vault", .find = find};

static void refuse(stack_tf_call *call, stack_tf_value *self)
{
    (void)self;
    stack_tf_error(call, NULL, "Refused", "%s", reply(call));
}

static const stack_tf_function sign = {
    .name = "sign",
    .parameters =
        (const stack_tf_attribute[]){
            {.name = "keys",
             .type = "map(object)",
             .flags = STACK_TF_VARIADIC,
             .attributes = key_attributes},
            {0},
        },
    .result = &(const stack_tf_attribute){.type = "string"},
    .run = refuse,
};

static const stack_tf_attribute settings[] = {
    {.name = "token", .type = "string", .flags = SECRET, .environment = "SECRETS_TOKEN"},
    {.name = "refuse", .type = "bool", .flags = STACK_TF_OPTIONAL},
    {0},
};

static const stack_tf_provider provider = {
    .address = "example/secrets",
    .attributes = settings,
    .configure = configure,
    .resources = (const stack_tf_resource *const[]){&vault, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&seeded, NULL},
    .functions = (const stack_tf_function *const[]){&sign, NULL},
    .actions = (const stack_tf_action *const[]){&rotate, NULL},
    .lists = (const stack_tf_list *const[]){&vaults, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
