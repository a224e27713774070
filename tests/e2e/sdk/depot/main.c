#include "depot.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void journal(const char *format, ...)
{
    FILE *file = fopen("journal.log", "a");
    if (!file)
        abort();
    va_list arguments;
    va_start(arguments, format);
    vfprintf(file, format, arguments);
    va_end(arguments);
    fputc('\n', file);
    fclose(file);
}

static const stack_tf_attribute attributes[] = {
    {.name = "site", .type = "string", .flags = STACK_TF_OPTIONAL, .default_json = "\"here\""},
    {0},
};

static const stack_tf_provider provider = {
    .address = "example/depot",
    .attributes = attributes,
    .resources = (const stack_tf_resource *const[]){&crate_resource, &label_resource, NULL},
    .actions =
        (const stack_tf_action *const[]){&announce_action, &flood_action, &retired_action, NULL},
    .lists = (const stack_tf_list *const[]){&crate_list, NULL},
};

int main(int argc, char **argv)
{
    return stack_tf_main(&provider, argc, argv);
}
