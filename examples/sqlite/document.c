/* The sqlite_document resource: one row of a table that has the columns `key` and `body`. */
#include "provider.h"

#include <string.h>

static const stack_tf_attribute attributes[] = {
    {.name = "table",
     SQL_TEXT,
     .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY | STACK_TF_IGNORE_CASE,
     .description = "A table with the text columns `key` and `body`."},
    {.name = "key",
     SQL_TEXT,
     .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY,
     .description = "What the row has in the column `key`, and no other row has."},
    {.name = "body",
     .type = "string",
     .flags = STACK_TF_REQUIRED | STACK_TF_JSON,
     .description = "The document, which SQLite stores without its spacing."},
    {0},
};

static void create_document(stack_tf_call *call, stack_tf_value *self)
{
    const char *table = stack_tf_string(self, "table"), *key = stack_tf_string(self, "key");
    sqlite3 *db = begin_writing(call);
    if (has_row(call, prepare(call, db, "SELECT 1 FROM \"%w\" WHERE key = %Q", table, key)))
        stack_tf_error(call, stack_tf_get(self, "key"), "The key is taken",
                       "Import that row, or choose another key.");
    step(call, prepare(call, db, "INSERT INTO \"%w\" (key, body) VALUES (%Q, json(%Q))", table, key,
                       stack_tf_string(self, "body")));
    commit(call, db);
}

static void report_shared_key(stack_tf_call *call, const stack_tf_value *self)
{
    stack_tf_error(call, stack_tf_get(self, "key"), "Several rows have the key",
                   "Delete all but one of them, and make `key` the table's primary key.");
}

static void read_document(stack_tf_call *call, stack_tf_value *self)
{
    const char *table = stack_tf_string(self, "table"), *key = stack_tf_string(self, "key");
    sqlite3 *db = begin_reading(call);
    sqlite3_stmt *rows =
        has_table(call, db, table)
            ? prepare(call, db, "SELECT body FROM \"%w\" WHERE key = %Q", table, key)
            : NULL;
    if (!rows || !step(call, rows)) {
        stack_tf_set_null(self, NULL);
        return;
    }
    const char *body = text_at(call, rows, 0);
    stack_tf_set_lossy_text(self, "body", body, (size_t)sqlite3_column_bytes(rows, 0));
    if (step(call, rows))
        report_shared_key(call, self);
}

/* Rows that the plan did not show are never changed. */
static void commit_one_row(stack_tf_call *call, sqlite3 *db, const stack_tf_value *self)
{
    if (db && sqlite3_changes(db) > 1)
        report_shared_key(call, self);
    commit(call, db);
}

static void update_document(stack_tf_call *call, stack_tf_value *self)
{
    sqlite3 *db = begin_writing(call);
    step(call, prepare(call, db, "UPDATE \"%w\" SET body = json(%Q) WHERE key = %Q",
                       stack_tf_string(self, "table"), stack_tf_string(self, "body"),
                       stack_tf_string(self, "key")));
    if (!stack_tf_failed(call) && sqlite3_changes(db) == 0)
        stack_tf_error(call, NULL, "The row is gone", "Plan again to insert it anew.");
    commit_one_row(call, db, self);
}

static void destroy_document(stack_tf_call *call, stack_tf_value *self)
{
    const char *table = stack_tf_string(self, "table"), *key = stack_tf_string(self, "key");
    sqlite3 *db = begin_writing(call);
    if (has_table(call, db, table))
        step(call, prepare(call, db, "DELETE FROM \"%w\" WHERE key = %Q", table, key));
    commit_one_row(call, db, self);
}

static void import_document(stack_tf_call *call, stack_tf_value *self)
{
    const char *id = stack_tf_import_id(call), *slash = id ? strchr(id, '/') : NULL;
    if (slash) {
        stack_tf_set_text(self, "table", id, (size_t)(slash - id));
        stack_tf_set_string(self, "key", slash + 1);
    } else if (id) {
        stack_tf_error(call, NULL, "Invalid import id", "Write it as TABLE/KEY.");
    }
}

const stack_tf_resource document_resource = {
    .name = "sqlite_document",
    .description = "A JSON document in a row. Import it as `TABLE/KEY`.",
    .attributes = attributes,
    .create = create_document,
    .read = read_document,
    .update = update_document,
    .destroy = destroy_document,
    .import_state = import_document,
    .timeouts = {.create = "1m", .read = "1m", .update = "1m", .destroy = "1m"},
};
