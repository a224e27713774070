/* A provider for the tables and rows of one SQLite database. */
#include "provider.h"

static const stack_tf_attribute settings[] = {
    {.name = "path",
     .type = "string",
     .flags = STACK_TF_REQUIRED,
     .environment = "SQLITE_DATABASE",
     /* SQLite keeps "" and ":memory:" in no file. */
     .pattern = "[^:\\x00][^\\x00]*",
     .pattern_words = "the path of a file",
     .description = "The database's file, which the first table creates."},
    {0},
};

const stack_tf_provider provider = {
    .address = "example.com/demo/sqlite",
    .description = "Tables, JSON documents and queries in a SQLite database.",
    .attributes = settings,
    .resources = (const stack_tf_resource *const[]){&table_resource, &document_resource, NULL},
    .data_sources = (const stack_tf_data_source *const[]){&query_data_source, NULL},
    .lists = (const stack_tf_list *const[]){&table_list, NULL},
};
