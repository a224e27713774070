/* The sqlite_query data source. */
#include "provider.h"

#include <math.h>

static const stack_tf_attribute attributes[] = {
    {.name = "sql",
     SQL_TEXT,
     .flags = STACK_TF_REQUIRED,
     .description = "One statement that only reads."},
    {.name = "parameters",
     .type = "list(string)",
     .flags = STACK_TF_OPTIONAL,
     .description = "The text for each `?` in the statement."},
    {.name = "rows",
     .type = "any",
     .flags = STACK_TF_COMPUTED,
     .description = "An object for each row, with a number, text or null for each column."},
    {0},
};

static void bind_parameters(stack_tf_call *call, sqlite3_stmt *query, const stack_tf_value *values)
{
    int count = sqlite3_bind_parameter_count(query);
    if ((size_t)count != stack_tf_length(values, NULL))
        stack_tf_error(call, values, "Wrong number of parameters", "The statement takes %d.",
                       count);
    for (int i = 0; i < count && !stack_tf_failed(call); i++) {
        const stack_tf_value *value = stack_tf_at(values, (size_t)i);
        int result = sqlite3_bind_text64(query, i + 1, stack_tf_string(value, NULL),
                                         stack_tf_length(value, NULL), SQLITE_STATIC, SQLITE_UTF8);
        if (result != SQLITE_OK)
            stack_tf_error(call, value, "SQLite failed", "%s.", sqlite3_errstr(result));
    }
}

static void copy_column(stack_tf_call *call, stack_tf_value *row, sqlite3_stmt *query, int column)
{
    const char *name = sqlite3_column_name(query, column);
    int type = sqlite3_column_type(query, column);
    if (stack_tf_length(row, NULL) && stack_tf_get(row, name)) {
        stack_tf_error(call, NULL, "Two columns have one name", "Rename one `%s` with AS.", name);
    } else if (type == SQLITE_INTEGER) {
        stack_tf_set_int(row, name, sqlite3_column_int64(query, column));
    } else if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(query, column))) {
        stack_tf_set_double(row, name, sqlite3_column_double(query, column));
    } else if (type == SQLITE_TEXT) {
        /* SQLite stores whatever bytes it was given. */
        const char *text = text_at(call, query, column);
        stack_tf_set_lossy_text(row, name, text, (size_t)sqlite3_column_bytes(query, column));
    } else if (type == SQLITE_NULL) {
        stack_tf_set_null(row, name);
    } else {
        stack_tf_error(call, NULL, "Terraform has no such value",
                       "`%s` holds a blob or an infinity. Select it through quote().", name);
    }
}

static void read_query(stack_tf_call *call, stack_tf_value *self)
{
    sqlite3_stmt *query = prepare(call, begin_reading(call), "%s", stack_tf_string(self, "sql"));
    if (!query)
        return;
    if (!sqlite3_stmt_readonly(query) || sqlite3_column_count(query) == 0)
        stack_tf_error(call, stack_tf_get(self, "sql"), "Not a query",
                       "Write a statement that only reads, such as a SELECT.");
    bind_parameters(call, query, stack_tf_get(self, "parameters"));
    stack_tf_set_json(self, "rows", "[]");
    while (step(call, query)) {
        stack_tf_value *row = stack_tf_append(self, "rows");
        for (int column = 0; column < sqlite3_column_count(query); column++)
            copy_column(call, row, query, column);
    }
}

const stack_tf_data_source query_data_source = {
    .name = "sqlite_query",
    .description = "The rows that a query gives.",
    .attributes = attributes,
    .read = read_query,
    .timeouts = {.read = "1m"},
};
