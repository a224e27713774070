#include "actions.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_FILE = 4096
};

static FILE *open_file(stack_tf_call *call, const stack_tf_value *self, const char *mode)
{
    return fopen(stack_tf_format(call, "%s.json", stack_tf_string(self, "id")), mode);
}

static void save(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_progress(call, "saving");
    for (size_t i = 0; i < stack_tf_length(self, NULL); i++)
        if (stack_tf_kind_of(stack_tf_at(self, i), NULL) == STACK_TF_UNKNOWN)
            stack_tf_set_null(stack_tf_edit_at(self, i), NULL);
    const char *json = stack_tf_json(self, NULL);
    FILE *file = json ? open_file(call, self, "w") : NULL;
    if (!file) {
        stack_tf_error(call, NULL, "Cannot save", "The file does not open.");
        return;
    }
    fputs(json, file);
    fclose(file);
}

static void load(stack_tf_call *call, stack_tf_value *self)
{
    const char *id = stack_tf_string(self, "id");
    if (strncmp(id, "heavy", strlen("heavy")) == 0) {
        stack_tf_alloc(call, 8 << 20);
        return;
    }
    journal("read %s", id);
    char text[MAX_FILE] = "null";
    FILE *file = open_file(call, self, "r");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    if (strcmp(text, "locked") == 0)
        stack_tf_error(call, self, "Locked", "It cannot be opened.");
    else
        stack_tf_set_json(self, NULL, text);
}

#define TEXT(called, more, ...)                                                            \
    {                                                                                      \
        .name = called, .type = "string", .flags = STACK_TF_OPTIONAL | (more), __VA_ARGS__ \
    }

static const stack_tf_attribute strap_attributes[] = {
    TEXT("steel", STACK_TF_COMPUTED, .conflicts_with = "nylon"),
    TEXT("nylon", STACK_TF_COMPUTED, ),
    {.name = "tension", .type = "number", .flags = STACK_TF_COMPUTED},
    {0},
};

static const stack_tf_attribute crate_attributes[] = {
    {.name = "id", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY},
    {.name = "serial", .type = "string", .flags = STACK_TF_COMPUTED},
    TEXT("note", 0, ),
    TEXT("prefix", STACK_TF_COMPUTED, .conflicts_with = "title"),
    TEXT("title", 0, ),
    TEXT("wood", 0, .default_json = "\"pine\"", .conflicts_with = "metal"),
    TEXT("metal", 0, ),
    TEXT("old_owner", STACK_TF_COMPUTED, .deprecated = "Use `owner`.", .conflicts_with = "owner"),
    TEXT("owner", STACK_TF_COMPUTED, ),
    TEXT("pin", STACK_TF_COMPUTED | STACK_TF_SENSITIVE, .conflicts_with = "padlock"),
    TEXT("padlock", STACK_TF_COMPUTED, ),
    TEXT("grade", STACK_TF_COMPUTED, .one_of = "a b"),
    TEXT("door", STACK_TF_COMPUTED, ),
    TEXT("lid", STACK_TF_COMPUTED, ),
    {.name = "strap",
     .type = "list(object)",
     .flags = STACK_TF_BLOCK,
     .attributes = strap_attributes},
    {0},
};

/* A conflict that only code knows of. */
static void check_crate(stack_tf_call *call, const stack_tf_value *crate)
{
    if (!stack_tf_is_null(crate, "door") && !stack_tf_is_null(crate, "lid"))
        stack_tf_error(call, stack_tf_get(crate, "lid"), "Two openings", "Choose one.");
}

const stack_tf_resource crate_resource = {
    .name = "actions_crate",
    .attributes = crate_attributes,
    .create = save,
    .read = load,
    .update = save,
    .validate = check_crate,
    .import_attribute = "id",
};

static void save_label(stack_tf_call *call, stack_tf_value *self)
{
    stack_tf_set_string(self, "slug", stack_tf_format(call, "%s!", stack_tf_string(self, "id")));
    save(call, self);
}

const stack_tf_resource label_resource = {
    .name = "actions_label",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "id", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY},
            {.name = "slug", .type = "string", .flags = STACK_TF_COMPUTED | STACK_TF_IDENTITY},
            {0},
        },
    .create = save_label,
    .read = load,
    .update = save_label,
    .identity_may_change = true,
    .deprecated = "Write on the crate.",
};
