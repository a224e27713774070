/* A provider that declares every rule. */
#include <stack/plugin.h>

#define LIST(...)                \
    (const stack_tf_attribute[]) \
    {                            \
        __VA_ARGS__,             \
        {                        \
            0                    \
        }                        \
    }
#define OPTIONAL(text, notation, ...)                                           \
    {                                                                           \
        .name = text, .type = notation, .flags = STACK_TF_OPTIONAL, __VA_ARGS__ \
    }
#define PLAIN(text) OPTIONAL(text, "string", .description = NULL)

static void do_nothing(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    (void)self;
}

static const stack_tf_attribute value_attributes[] = {
    OPTIONAL("port", "number", .min = "1", .max = "65535", .description = "Where it listens."),
    OPTIONAL("ratio", "number", .min = "-0.1", .max = "0.1"),
    OPTIONAL("huge", "number", .max = "18446744073709551616"),
    OPTIONAL("copies", "number", .whole = true),
    OPTIONAL("floors", "list(number)", .whole = true, .min = "-2"),
    OPTIONAL("die", "number", .whole = true, .min = "1", .max = "6", .default_json = "60e-1"),
    OPTIONAL("grid", "map(list(number))", .min = "0", .max_items = 2),
    OPTIONAL("label", "string", .min_length = 2, .max_length = 3, .description = "No full stop"),
    OPTIONAL("names", "set(string)", .min_length = 1),
    OPTIONAL("slug", "string", .pattern = "a|a[b-z]+|é.", .pattern_words = "a slug"),
    OPTIONAL("quoted", "string", .pattern = "`\\d+`", .description = "Either:\n\n- this\n- that"),
    OPTIONAL("costly", "string", .pattern = "(a|aa)+\\d"),
    OPTIONAL("deep", "string", .pattern = "(a|b)*"),
    OPTIONAL("city", "string", .one_of_json = "[\"New York\", \"Orle\\u0301ans\"]"),
    OPTIONAL("sizes", "list(number)", .one_of_json = "[1, 2.50]"),
    OPTIONAL("agreed", "bool", .one_of_json = "[true]"),
    OPTIONAL("point", "object({x = number, y = number})", .one_of_json = "[{\"x\": 1, \"y\": 2}]"),
    OPTIONAL("anything", "any", .one_of_json = "[1, \"a\", [1, 2], {\"k\": true}]"),
    OPTIONAL("colours", "list(string)", .one_of = "red green"),
    {.name = "kind",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_IGNORE_CASE,
     .one_of = "TEXT BLOB"},
    {.name = "policy", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_JSON},
    {.name = "secrets",
     .type = "map(string)",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE | STACK_TF_JSON,
     .max_length = 4},
    {.name = "logins",
     .type = "map(object)",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE,
     .attributes = LIST(OPTIONAL("pin", "number", .max = "9"))},
    {0},
};

static const stack_tf_attribute pair[] = {
    OPTIONAL("left", "string", .conflicts_with = "right"),
    PLAIN("right"),
    {0},
};

static const stack_tf_attribute related_attributes[] = {
    OPTIONAL("text", "string", .exactly_one_with = "file link"),
    OPTIONAL("file", "string", .exactly_one_with = "link text"),
    OPTIONAL("link", "string", .default_json = "\"none\""),
    OPTIONAL("user", "string", .also_requires = "password level"),
    PLAIN("password"),
    OPTIONAL("level", "number", .default_json = "1", .conflicts_with = "anonymous"),
    OPTIONAL("anonymous", "bool", .conflicts_with = "level pair group"),
    {.name = "pair", .type = "list(object)", .flags = STACK_TF_BLOCK, .attributes = pair},
    {.name = "group",
     .type = "object",
     .flags = STACK_TF_BLOCK | STACK_TF_GROUP,
     .attributes = LIST(
         OPTIONAL("mail", "string", .at_least_one_with = "phone"), PLAIN("phone"), PLAIN("note"),
         {.name = "pair", .type = "list(object)", .flags = STACK_TF_BLOCK, .attributes = pair})},
    {0},
};

/* These validators say what they see, and whether the call has failed for them. */
static const char *shown(const stack_tf_value *value, const char *name)
{
    return stack_tf_is_known(value, name) ? stack_tf_json(value, name) : "?";
}

static void check_even(stack_tf_call *call, const stack_tf_value *value)
{
    if (stack_tf_int(value, NULL) % 2 && !stack_tf_failed(call))
        stack_tf_error(call, value, "Odd", "%s is odd.", shown(value, NULL));
}

static void show_all(stack_tf_call *call, const stack_tf_value *config)
{
    const stack_tf_value *written = stack_tf_config(call);
    stack_tf_error(call, NULL, "Seen", "%s %s %s %s, written %s %s, failed %d",
                   shown(config, "name"), shown(config, "colour"), shown(config, "even"),
                   shown(config, "small"), shown(written, "name"), shown(written, "colour"),
                   stack_tf_failed(call));
}

static const stack_tf_attribute watched_attributes[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED},
    OPTIONAL("colour", "string", .one_of = "red"),
    OPTIONAL("even", "number", .validate = check_even),
    OPTIONAL("small", "number", .max = "9", .validate = check_even),
    OPTIONAL("many", "list(number)", .max = "0"),
    {0},
};

static const stack_tf_attribute settings[] = {
    {.name = "region",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     .environment = "RULES_REGION RULES_ZONE",
     .one_of = "north south"},
    {.name = "token",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_SENSITIVE,
     .environment = "RULES_TOKEN",
     .exactly_one_with = "token_file"},
    OPTIONAL("token_file", "string", .environment = "RULES_TOKEN_FILE"),
    OPTIONAL("retries", "number", .environment = "RULES_RETRIES", .default_json = "2", .min = "0",
             .validate = check_even),
    OPTIONAL("verbose", "bool", .environment = "RULES_VERBOSE"),
    OPTIONAL("hosts", "list(string)", .environment = "RULES_HOSTS"),
    {0},
};

static void read_settings(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_string(self, "json", stack_tf_json(stack_tf_provider_config(call), NULL));
}

static void count(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_int(self, NULL, (int64_t)stack_tf_length(stack_tf_config(call), "digits"));
}

static const stack_tf_resource values = {
    .name = "rules_values", .attributes = value_attributes, .create = do_nothing};
static const stack_tf_resource related = {
    .name = "rules_related", .attributes = related_attributes, .create = do_nothing};
static const stack_tf_resource watched = {.name = "rules_watched",
                                          .attributes = watched_attributes,
                                          .create = do_nothing,
                                          .validate = show_all};

static const stack_tf_data_source settings_source = {
    .name = "rules_settings",
    .attributes =
        LIST({.name = "json", .type = "string", .flags = STACK_TF_COMPUTED | STACK_TF_JSON}),
    .read = read_settings,
};

static const stack_tf_function count_function = {
    .name = "count",
    .parameters =
        LIST({.name = "digits", .type = "number", .flags = STACK_TF_VARIADIC, .max = "9"}),
    .result = &(const stack_tf_attribute){.type = "number"},
    .run = count,
};

static const stack_tf_provider provider = {
    .address = "example/rules",
    .attributes = settings,
    .resources = (const stack_tf_resource *const[]){&values, &related, &watched, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&settings_source, NULL},
    .functions = (const stack_tf_function *const[]){&count_function, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
