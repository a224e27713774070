/* A resource whose object is a file, so that tests can change it behind Terraform's back. */
#include "core.h"

#include <stdio.h>
#include <string.h>

static void record(stack_tf_call *call, const stack_tf_value *self, const char *step)
{
    size_t length;
    const char *kept = stack_tf_private(call, &length);
    const char *module = stack_tf_string(stack_tf_provider_meta(call), "module");
    journal("%s %s private=%s/%zu module=%s", step, stack_tf_string(self, "path"), kept ? kept : "",
            length, module ? module : "");
}

static void store(stack_tf_call *call, const stack_tf_value *self)
{
    FILE *file = fopen(stack_tf_string(self, "path"), "w");
    if (!file || fputs(stack_tf_string(self, "content"), file) < 0)
        stack_tf_error(call, stack_tf_get(self, "path"), "Cannot write", "Check the path.");
    if (file)
        fclose(file);
}

static void create_file(stack_tf_call *call, stack_tf_value *self)
{
    record(call, self, "create");
    store(call, self);
    stack_tf_set_private(call, "made\0\xFF", 6);
}

static void read_file(stack_tf_call *call, stack_tf_value *self)
{
    record(call, self, "read");
    FILE *file = fopen(stack_tf_string(self, "path"), "r");
    if (!file) {
        stack_tf_set_null(self, NULL);
        return;
    }
    char *content = stack_tf_alloc(call, 100);
    stack_tf_set_text(self, "content", content, fread(content, 1, 100, file));
    fclose(file);
}

static void update_file(stack_tf_call *call, stack_tf_value *self)
{
    record(call, self, "update");
    store(call, self);
    const char *before = stack_tf_string(stack_tf_prior(call), "content");
    if (is(self, "content", "remember"))
        stack_tf_set_private(call, before, strlen(before));
}

static void destroy_file(stack_tf_call *call, stack_tf_value *self)
{
    record(call, self, "destroy");
    remove(stack_tf_string(self, "path"));
}

const stack_tf_resource file_resource = {
    .name = "core_file",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "path",
             .type = "string",
             .flags = STACK_TF_REQUIRED | STACK_TF_REPLACE | STACK_TF_IDENTITY},
            {.name = "content", .type = "string", .flags = STACK_TF_REQUIRED},
            {.name = "mode", .type = "number", .flags = STACK_TF_OPTIONAL, .default_json = "644"},
            {0},
        },
    .create = create_file,
    .read = read_file,
    .update = update_file,
    .destroy = destroy_file,
    .import_attribute = "path",
};

static void import_pair(stack_tf_call *call, stack_tf_value *self)
{
    const char *id = stack_tf_import_id(call);
    if (!id)
        return;
    const char *slash = strchr(id, '/');
    if (!slash) {
        stack_tf_error(call, NULL, "Bad import id", "Write GROUP/NUMBER, not %s.", id);
        return;
    }
    stack_tf_set_text(self, "group", id, (size_t)(slash - id));
    stack_tf_set_json(self, "number", slash + 1);
    stack_tf_set_private(call, "imported", 8);
}

static void create_pair(stack_tf_call *call, stack_tf_value *self)
{
    (void)call;
    stack_tf_set_int(self, "number", 7);
}

static void read_pair(stack_tf_call *call, stack_tf_value *self)
{
    if (is(self, "group", "wanders"))
        stack_tf_set_int(self, "number", 8);
    const char *kept = stack_tf_private(call, NULL);
    journal("read pair private=%s", kept ? kept : "");
}

const stack_tf_resource pair_resource = {
    .name = "core_pair",
    .attributes =
        (const stack_tf_attribute[]){
            {.name = "group",
             .type = "string",
             .flags = STACK_TF_REQUIRED | STACK_TF_REPLACE | STACK_TF_IDENTITY},
            {.name = "number", .type = "number", .flags = COMPUTED_KEEP | STACK_TF_IDENTITY},
            {0},
        },
    .create = create_pair,
    .read = read_pair,
    .import_state = import_pair,
    .identity_version = 1,
};
