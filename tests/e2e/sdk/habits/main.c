/* A provider whose API says what a test tells it to. Each line of the file ID.create, ID.read or
 * ID.update is one reply. An object whose id starts with "parts" is filled one attribute at a time.
 */
#include <stack/plugin.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_FILE = 4 * 1024 * 1024
};

#define OPTIONAL STACK_TF_OPTIONAL
#define COMPUTED STACK_TF_COMPUTED
#define KEPT (STACK_TF_COMPUTED | STACK_TF_KEEP)
#define FIELD(text, kind, how)                         \
    {                                                  \
        .name = (text), .type = (kind), .flags = (how) \
    }
#define NESTED(text, kind, how, inner)                                        \
    {                                                                         \
        .name = (text), .type = (kind), .flags = (how), .attributes = (inner) \
    }

static void journal(const char *what, const char *id, const char *more)
{
    FILE *file = fopen("journal.log", "a");
    if (!file)
        abort();
    fprintf(file, "%s %s %s\n", what, id ? id : "(null)", more);
    fclose(file);
}

static void fill(stack_tf_call *call, stack_tf_value *self, const char *id, const char *reply)
{
    if (strcmp(reply, "NULL") == 0) {
        stack_tf_set_json(self, NULL, NULL);
    } else if (strncmp(id, "parts", 5) != 0) {
        stack_tf_set_json(self, NULL, reply);
    } else {
        const stack_tf_value *parsed = stack_tf_parse_json(call, reply);
        for (size_t i = 0; i < stack_tf_length(self, NULL); i++) {
            const char *name = stack_tf_key(stack_tf_at(self, i), NULL);
            stack_tf_set_json(self, name, stack_tf_json(parsed, name));
        }
    }
}

static void ask(stack_tf_call *call, stack_tf_value *self, const char *id, const char *operation)
{
    journal(operation, id, "");
    FILE *file = id ? fopen(stack_tf_format(call, "%s.%s", id, operation), "r") : NULL;
    char *line = stack_tf_alloc(call, MAX_FILE);
    if (!file || !line)
        abort();
    while (fgets(line, MAX_FILE, file)) {
        line[strcspn(line, "\n")] = '\0';
        fill(call, self, id, line);
    }
    fclose(file);
}

static void create(stack_tf_call *call, stack_tf_value *self)
{
    const char *id = stack_tf_string(self, "name");
    stack_tf_value *mark = stack_tf_edit(self, "mark");
    const stack_tf_value *keys = stack_tf_get(self, "keys");
    const stack_tf_value *first = stack_tf_length(keys, NULL) ? stack_tf_at(keys, 0) : NULL;
    ask(call, self, id, "create");
    stack_tf_set_string(mark, NULL, "written");
    journal("token", id, stack_tf_json(self, "token"));
    journal("first", id, stack_tf_json(first, NULL));
    if (stack_tf_is_known(self, "keys"))
        journal("keys", id, stack_tf_json(self, "keys"));
}

static void refresh(stack_tf_call *call, stack_tf_value *self)
{
    ask(call, self, stack_tf_string(self, "id"), "read");
}

static void look_up(stack_tf_call *call, stack_tf_value *self)
{
    ask(call, self, stack_tf_string(self, "name"), "read");
}

static void update(stack_tf_call *call, stack_tf_value *self)
{
    ask(call, self, stack_tf_string(self, "id"), "update");
}

static void destroy(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    journal("destroy", stack_tf_string(self, "id"), "");
}

#define KEY_MEMBERS(name_flags, secret_flags)                                                     \
    FIELD("name", "string", STACK_TF_REQUIRED | (name_flags)), FIELD("note", "string", OPTIONAL), \
        FIELD("secret", "string", STACK_TF_LOCAL | (secret_flags)),                               \
        FIELD("pin", "string", OPTIONAL | STACK_TF_MASKED)

static const stack_tf_attribute key[] = {
    KEY_MEMBERS(0, KEPT), FIELD("token", "string", OPTIONAL | STACK_TF_WRITE_ONLY), {0}};
static const stack_tf_attribute loose_key[] = {KEY_MEMBERS(0, COMPUTED), {0}};
static const stack_tf_attribute named_key[] = {
    KEY_MEMBERS(STACK_TF_KEY, KEPT), FIELD("zone", "string", OPTIONAL | STACK_TF_REPLACE), {0}};
static const stack_tf_attribute numbered_key[] = {
    KEY_MEMBERS(0, COMPUTED), FIELD("id", "string", COMPUTED), {0}};

static bool same_host(stack_tf_call *call, const stack_tf_value *a, const stack_tf_value *b)
{
    (void)call;
    const char *left = stack_tf_string(a, NULL), *right = stack_tf_string(b, NULL);
    size_t length = strcspn(left, ".");
    return length == strcspn(right, ".") && strncmp(left, right, length) == 0;
}

static const stack_tf_attribute host[] = {
    {.name = "name", .type = "string", .flags = STACK_TF_REQUIRED, .same = same_host},
    FIELD("secret", "string", KEPT | STACK_TF_LOCAL),
    {0},
};

static const stack_tf_attribute disk[] = {
    FIELD("size", "number", OPTIONAL), FIELD("labels", "list(string)", OPTIONAL), {0}};

static const stack_tf_attribute attributes[] = {
    FIELD("id", "string", KEPT | STACK_TF_IDENTITY),
    FIELD("name", "string", STACK_TF_REQUIRED),
    FIELD("mark", "string", KEPT | STACK_TF_LOCAL),
    FIELD("visits", "number", COMPUTED),
    FIELD("text", "string", OPTIONAL),
    FIELD("size", "number", OPTIONAL),
    FIELD("flag", "bool", OPTIONAL),
    FIELD("toys", "set(string)", OPTIONAL),
    FIELD("tags", "map(string)", OPTIONAL),
    FIELD("pair", "object({a = string, b = list(number)})", OPTIONAL),
    FIELD("extra", "any", OPTIONAL),
    NESTED("disk", "object", OPTIONAL, disk),
    NESTED("disks", "set(object)", OPTIONAL, disk),
    {.name = "ports", .type = "list(number)", .flags = OPTIONAL, .default_json = "[]"},
    {.name = "on", .type = "bool", .flags = OPTIONAL, .default_json = "true"},
    FIELD("token", "string", OPTIONAL | STACK_TF_WRITE_ONLY),
    FIELD("password", "string", OPTIONAL | STACK_TF_MASKED),
    FIELD("issued", "string", COMPUTED | STACK_TF_MASKED),
    NESTED("keys", "list(object)", OPTIONAL, key),
    NESTED("loose", "list(object)", OPTIONAL, loose_key),
    NESTED("bag", "set(object)", OPTIONAL, loose_key),
    NESTED("named", "list(object)", OPTIONAL, named_key),
    NESTED("named_bag", "set(object)", OPTIONAL, named_key),
    NESTED("hosts", "list(object)", OPTIONAL, host),
    NESTED("numbered", "list(object)", OPTIONAL, numbered_key),
    {0},
};

#define ALL_BUT_UPDATE                                                               \
    .attributes = attributes, .create = create, .read = refresh, .destroy = destroy, \
    .import_attribute = "id"

static const stack_tf_resource thing = {.name = "habits_thing", ALL_BUT_UPDATE, .update = update};
static const stack_tf_resource fixed = {.name = "habits_fixed", ALL_BUT_UPDATE};

static const stack_tf_data_source lookup = {
    .name = "habits_lookup",
    .attributes =
        (const stack_tf_attribute[]){
            FIELD("name", "string", STACK_TF_REQUIRED),
            FIELD("text", "string", OPTIONAL),
            FIELD("size", "number", OPTIONAL),
            FIELD("visits", "number", COMPUTED),
            FIELD("issued", "string", COMPUTED | STACK_TF_MASKED),
            NESTED("disks", "list(object)", COMPUTED, disk),
            {0},
        },
    .read = look_up,
};

static const stack_tf_provider provider = {
    .address = "example/habits",
    .resources = (const stack_tf_resource *const[]){&thing, &fixed, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&lookup, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
