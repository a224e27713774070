/* terraform-provider-inconsistent breaks Terraform's rules on request. `on_plan`, `on_apply` and
 * `on_read` are JSON objects of attributes to set in that handler, where "?" is unknown, "tick" is
 * a new string each time and "replace" requires a replacement. `trouble` makes a handler fail. */
#include <stack/plugin.h>

#include <stdio.h>
#include <string.h>

#define EITHER (STACK_TF_OPTIONAL | STACK_TF_COMPUTED)

/* Appends a line, and returns the file's new size. */
static long append(const char *path, const char *line)
{
    FILE *file = fopen(path, "a");
    if (!file)
        return -1;
    fprintf(file, "%s\n", line);
    long size = ftell(file);
    fclose(file);
    return size;
}

static bool is(const stack_tf_value *value, const char *name, const char *text)
{
    return stack_tf_kind_of(value, name) == STACK_TF_STRING &&
           !strcmp(stack_tf_string(value, name), text);
}

static void note(stack_tf_call *call, const stack_tf_value *self, const char *handler)
{
    if (stack_tf_provider_data(call))
        append("journal.log",
               stack_tf_format(call, "%s %s prior=%d label=%d private=%s", handler,
                               stack_tf_string(self, "name"),
                               !stack_tf_is_null(stack_tf_prior(call), NULL),
                               stack_tf_is_known(self, "label"), stack_tf_private(call, NULL)));
}

static void expand(stack_tf_call *call, stack_tf_value *value)
{
    if (is(value, NULL, "?"))
        stack_tf_set_unknown(value, NULL);
    else if (is(value, NULL, "tick"))
        stack_tf_set_string(value, NULL, stack_tf_format(call, "%ld", append("ticks", "")));
    else if (stack_tf_kind_of(value, NULL) >= STACK_TF_LIST)
        for (size_t i = 0; i < stack_tf_length(value, NULL); i++)
            expand(call, stack_tf_edit_at(value, i));
}

static void obey(stack_tf_call *call, stack_tf_value *self, const char *orders)
{
    if (stack_tf_is_null(self, orders))
        return;
    stack_tf_value *scratch = stack_tf_edit(self, "scratch");
    stack_tf_set_json(scratch, NULL, stack_tf_string(self, orders));
    for (size_t i = 0; i < stack_tf_length(scratch, NULL); i++) {
        const char *name = stack_tf_key(stack_tf_at(scratch, i), NULL);
        if (is(scratch, name, "replace")) {
            stack_tf_require_replace(call, stack_tf_get(self, name));
        } else if (is(scratch, name, "?")) {
            stack_tf_set_unknown(self, name);
        } else {
            stack_tf_set_json(self, name, stack_tf_json(scratch, name));
            expand(call, stack_tf_edit(self, name));
        }
    }
    stack_tf_set_json(scratch, NULL, "null");
}

static void null_for_unknown(stack_tf_value *value)
{
    if (stack_tf_kind_of(value, NULL) == STACK_TF_UNKNOWN)
        stack_tf_set_null(value, NULL);
    for (size_t i = 0; !stack_tf_is_known(value, NULL); i++)
        null_for_unknown(stack_tf_edit_at(value, i));
}

static void apply(stack_tf_call *call, stack_tf_value *self)
{
    note(call, self, "apply");
    null_for_unknown(self);
    stack_tf_set_value(self, "id", stack_tf_get(self, "name"));
    const char *name = stack_tf_string(self, "name");
    stack_tf_set_private(call, name, strlen(name));
    obey(call, self, "on_apply");
    if (is(self, "trouble", "partial"))
        stack_tf_save_partial(call);
    if (is(self, "trouble", "partial") || is(self, "trouble", "apply"))
        stack_tf_error(call, NULL, "Cannot apply", "As ordered.");
}

static void refresh(stack_tf_call *call, stack_tf_value *self)
{
    note(call, self, "read");
    stack_tf_set_value(self, "name", stack_tf_get(self, "id"));
    obey(call, self, "on_read");
    if (is(self, "trouble", "gone") || is(self, "id", "missing"))
        stack_tf_set_null(self, NULL);
}

static void destroy(stack_tf_call *call, stack_tf_value *self)
{
    note(call, self, "destroy");
    if (is(self, "trouble", "destroy"))
        stack_tf_error(call, NULL, "Cannot destroy", "As ordered.");
}

static void plan(stack_tf_call *call, stack_tf_value *self)
{
    note(call, self, "plan");
    if (is(self, "trouble", "late") && stack_tf_is_known(self, "label"))
        stack_tf_require_replace(call, stack_tf_get(self, "label"));
    obey(call, self, "on_plan");
}

static void check_label(stack_tf_call *call, const stack_tf_value *label)
{
    if (is(label, NULL, "bad"))
        stack_tf_error(call, label, "Bad label", "As ordered.");
}

static void *configure(stack_tf_call *call, const stack_tf_value *config)
{
    static char journal;
    if (!stack_tf_bool(config, "journal"))
        return NULL;
    append("journal.log", "configure");
    (void)call;
    return &journal;
}

static const stack_tf_attribute rule[] = {
    {.name = "port", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "arn", .type = "string", .flags = STACK_TF_COMPUTED},
    {0},
};

#define NESTED(name_, type_, flags_)                                            \
    {                                                                           \
        .name = (name_), .type = (type_), .flags = (flags_), .attributes = rule \
    }

static const stack_tf_attribute attributes[] = {
    {.name = "id", .type = "string", .flags = STACK_TF_COMPUTED | STACK_TF_IDENTITY},
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_REPLACE},
    {.name = "on_plan", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "on_apply", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "on_read", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "trouble", .type = "string", .flags = STACK_TF_OPTIONAL},
    {.name = "scratch", .type = "any", .flags = STACK_TF_OPTIONAL},
    {.name = "label", .type = "string", .flags = STACK_TF_OPTIONAL, .validate = check_label},
    {.name = "zone", .type = "string", .flags = EITHER},
    {.name = "tier", .type = "string", .flags = STACK_TF_OPTIONAL, .default_json = "\"a\""},
    {.name = "token", .type = "string", .flags = STACK_TF_OPTIONAL | STACK_TF_WRITE_ONLY},
    {.name = "words", .type = "list(string)", .flags = EITHER},
    {.name = "names", .type = "set(string)", .flags = EITHER},
    {.name = "tags", .type = "map(string)", .flags = STACK_TF_OPTIONAL},
    {.name = "extra", .type = "any", .flags = EITHER},
    NESTED("one", "object", STACK_TF_OPTIONAL),
    NESTED("rows", "list(object)", EITHER),
    NESTED("row_set", "set(object)", STACK_TF_OPTIONAL),
    NESTED("row_map", "map(object)", STACK_TF_OPTIONAL),
    NESTED("single", "object", STACK_TF_BLOCK),
    NESTED("group", "object", STACK_TF_BLOCK | STACK_TF_GROUP),
    NESTED("rule", "list(object)", STACK_TF_BLOCK),
    NESTED("rule_set", "set(object)", STACK_TF_BLOCK),
    NESTED("rule_map", "map(object)", STACK_TF_BLOCK),
    {0},
};

static const stack_tf_resource resource = {
    .name = "inconsistent_it",
    .attributes = attributes,
    .create = apply,
    .read = refresh,
    .update = apply,
    .destroy = destroy,
    .plan = plan,
    .import_attribute = "id",
};

static const stack_tf_provider provider = {
    .address = "example/inconsistent",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "journal", .type = "bool", .flags = STACK_TF_OPTIONAL}, {0}},
    .resources = (const stack_tf_resource *const[]){&resource, NULL},
    .configure = configure,
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
