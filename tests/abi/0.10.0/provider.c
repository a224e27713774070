/* A complete Terraform provider: a notes_note is a text file of up to 64 KiB. */
#include <errno.h>
#include <stack/plugin.h>
#include <stdio.h>
#include <string.h>

static void fail(stack_tf_call *call, const stack_tf_value *self, const char *summary)
{
    stack_tf_error(call, stack_tf_get(self, "path"), summary, "%s.", strerror(errno));
}

static void write_note(stack_tf_call *call, stack_tf_value *self)
{
    size_t length = stack_tf_length(self, "text");
    FILE *file = fopen(stack_tf_string(self, "path"), "w");
    bool written = file && fwrite(stack_tf_string(self, "text"), 1, length, file) == length;
    if (!file || fclose(file) != 0 || !written)
        fail(call, self, "Cannot write the note");
}

static void read_note(stack_tf_call *call, stack_tf_value *self)
{
    char text[65536];
    FILE *file = fopen(stack_tf_string(self, "path"), "r");
    if (file)
        stack_tf_set_text(self, "text", text, fread(text, 1, sizeof text, file));
    if (!file && errno == ENOENT)
        stack_tf_set_null(self, NULL); /* Gone, so Terraform creates it again. */
    else if (!file || fclose(file) != 0)
        fail(call, self, "Cannot read the note");
}

static void remove_note(stack_tf_call *call, stack_tf_value *self)
{
    if (remove(stack_tf_string(self, "path")) != 0 && errno != ENOENT)
        fail(call, self, "Cannot remove the note");
}

static const stack_tf_attribute attributes[] = {
    {.name = "path", .type = "string", .flags = STACK_TF_REQUIRED | STACK_TF_REPLACE},
    {.name = "text", .type = "string", .flags = STACK_TF_REQUIRED},
    {0},
};

static const stack_tf_resource note = {
    .name = "notes_note",
    .attributes = attributes,
    .create = write_note,
    .read = read_note,
    .update = write_note,
    .destroy = remove_note,
    .import_attribute = "path",
};

int main(int argc, char **argv)
{
    const stack_tf_resource *resources[] = {&note, NULL};
    stack_tf_provider provider = {.address = "example.com/demo/notes", .resources = resources};
    return stack_tf_main(&provider, argc, argv);
}
