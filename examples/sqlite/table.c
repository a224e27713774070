/* The sqlite_table resource, and its list. SQLite ignores the case of names and types. */
#include "provider.h"

static const stack_tf_attribute column_attributes[] = {
    {.name = "name",
     SQL_TEXT,
     .flags = STACK_TF_REQUIRED | STACK_TF_IGNORE_CASE,
     .description = "The column's name."},
    {.name = "type",
     .type = "string",
     .flags = STACK_TF_OPTIONAL | STACK_TF_IGNORE_CASE,
     .pattern = "[A-Za-z][A-Za-z0-9_ ]*(\\([0-9, ]+\\))?",
     .pattern_words = "a type such as TEXT, INTEGER or VARCHAR(20)",
     .description = "The declared type, from which SQLite takes the column's affinity."},
    {.name = "not_null",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL,
     .default_json = "false",
     .description = "Whether every row needs a value."},
    {0},
};

static const stack_tf_attribute table_attributes[] = {
    {.name = "name",
     SQL_TEXT,
     .flags = STACK_TF_REQUIRED | STACK_TF_IDENTITY | STACK_TF_IGNORE_CASE,
     .description = "The table's name. A new one renames the table, which keeps its rows."},
    {.name = "column",
     .type = "list(object)",
     .flags = STACK_TF_BLOCK,
     .attributes = column_attributes,
     .min_items = 1,
     .description = "The columns in order. Adding one that may be null at the end keeps the rows. "
                    "Any other change replaces the table."},
    {.name = "primary_key",
     .type = "list(string)",
     .flags = STACK_TF_OPTIONAL | STACK_TF_IGNORE_CASE,
     .default_json = "[]",
     .pattern = "[^\\x00]+",
     .pattern_words = "a column's name",
     .description = "The columns that tell rows apart. A change replaces the table."},
    {.name = "force_destroy",
     .type = "bool",
     .flags = STACK_TF_OPTIONAL | STACK_TF_LOCAL,
     .default_json = "false",
     .description = "Whether the table may be dropped while it has rows."},
    {0},
};

static const char *formatted(stack_tf_call *call, sqlite3_str *sql)
{
    const char *text = stack_tf_own(call, sqlite3_str_finish(sql), sqlite3_free);
    if (!text)
        stack_tf_error(call, NULL, "SQLite failed", "It has no memory for the table's definition.");
    return text;
}

static void append_column(sqlite3_str *sql, const stack_tf_value *column)
{
    sqlite3_str_appendf(sql, "\"%w\"", stack_tf_string(column, "name"));
    /* In quotes, a type cannot bring in a constraint. */
    if (!stack_tf_is_null(column, "type"))
        sqlite3_str_appendf(sql, " \"%w\"", stack_tf_string(column, "type"));
    if (stack_tf_bool(column, "not_null"))
        sqlite3_str_appendall(sql, " NOT NULL");
}

static void create_table(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *columns = stack_tf_get(self, "column");
    const stack_tf_value *key = stack_tf_get(self, "primary_key");
    sqlite3_str *body = sqlite3_str_new(NULL);
    for (size_t i = 0; i < stack_tf_length(columns, NULL); i++) {
        sqlite3_str_appendall(body, i ? ", " : "");
        append_column(body, stack_tf_at(columns, i));
    }
    for (size_t i = 0, count = stack_tf_length(key, NULL); i < count; i++)
        sqlite3_str_appendf(body, "%s\"%w\"%s", i ? ", " : ", PRIMARY KEY (",
                            stack_tf_string(stack_tf_at(key, i), NULL), i + 1 < count ? "" : ")");

    sqlite3 *db = begin_writing(call);
    step(call, prepare(call, db, "CREATE TABLE \"%w\" (%s)", stack_tf_string(self, "name"),
                       formatted(call, body)));
    commit(call, db);
}

/* The table as JSON in the shape of the resource; no row if it is gone. */
static const char describe_table[] =
    "SELECT json_object("
    "  'name', t.name,"
    "  'column', json(("
    "    SELECT json_group_array(json_object('name', name, 'type', nullif(type, ''),"
    "                                        'not_null', json(iif(\"notnull\", 'true', 'false'))))"
    "    FROM (SELECT * FROM pragma_table_xinfo(t.name) ORDER BY cid))),"
    "  'primary_key', json(("
    "    SELECT json_group_array(name)"
    "    FROM (SELECT name FROM pragma_table_xinfo(t.name) WHERE pk ORDER BY pk))))"
    "FROM sqlite_schema AS t WHERE t.type = 'table' AND t.name = %Q COLLATE NOCASE";

static void read_table(stack_tf_call *call, stack_tf_value *self)
{
    sqlite3 *db = begin_reading(call);
    sqlite3_stmt *table = prepare(call, db, describe_table, stack_tf_string(self, "name"));
    stack_tf_set_json(self, NULL, step(call, table) ? text_at(call, table, 0) : "null");
}

/* Whether ALTER TABLE can get from the old columns to the new. */
static bool only_adds_columns(const stack_tf_value *before, const stack_tf_value *after)
{
    size_t kept = stack_tf_length(before, NULL), count = stack_tf_length(after, NULL);
    for (size_t i = 0; i < count; i++) {
        const stack_tf_value *column = stack_tf_at(after, i);
        if (i < kept ? !stack_tf_equal(column, stack_tf_at(before, i))
                     : !stack_tf_is_known(column, "not_null") || stack_tf_bool(column, "not_null"))
            return false;
    }
    return count >= kept;
}

static void plan_table(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *prior = stack_tf_prior(call);
    if (stack_tf_is_null(prior, NULL))
        return;
    const stack_tf_value *cause = stack_tf_get(self, "column");
    if (only_adds_columns(stack_tf_get(prior, "column"), cause)) {
        cause = stack_tf_get(self, "primary_key");
        if (stack_tf_equal(cause, stack_tf_get(prior, "primary_key")))
            return;
    }
    stack_tf_require_replace(call, cause);
    stack_tf_warning(call, cause, "The table's rows will be lost",
                     "SQLite cannot make this change in place, so %s is dropped and made anew.%s",
                     stack_tf_json(prior, "name"),
                     stack_tf_bool(prior, "force_destroy")
                         ? ""
                         : " If it has rows, that fails until force_destroy has been applied.");
}

static void update_table(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *prior = stack_tf_prior(call), *columns = stack_tf_get(self, "column");
    const char *name = stack_tf_string(self, "name"), *old_name = stack_tf_string(prior, "name");
    sqlite3 *db = begin_writing(call);
    if (sqlite3_stricmp(name, old_name) != 0)
        step(call, prepare(call, db, "ALTER TABLE \"%w\" RENAME TO \"%w\"", old_name, name));
    for (size_t i = stack_tf_length(prior, "column"); i < stack_tf_length(columns, NULL); i++) {
        sqlite3_str *column = sqlite3_str_new(NULL);
        append_column(column, stack_tf_at(columns, i));
        step(call,
             prepare(call, db, "ALTER TABLE \"%w\" ADD COLUMN %s", name, formatted(call, column)));
    }
    commit(call, db);
}

static void destroy_table(stack_tf_call *call, stack_tf_value *self)
{
    const char *name = stack_tf_string(self, "name");
    sqlite3 *db = begin_writing(call);
    if (!has_table(call, db, name))
        return;
    if (!stack_tf_bool(self, "force_destroy") &&
        has_row(call, prepare(call, db, "SELECT 1 FROM \"%w\"", name)))
        stack_tf_error(call, NULL, "The table has rows",
                       "Delete the rows of %s, or first apply force_destroy = true.",
                       stack_tf_json(self, "name"));
    step(call, prepare(call, db, "DROP TABLE \"%w\"", name));
    commit(call, db);
}

const stack_tf_resource table_resource = {
    .name = "sqlite_table",
    .description = "A table. Import it by its name.",
    .attributes = table_attributes,
    .create = create_table,
    .read = read_table,
    .update = update_table,
    .destroy = destroy_table,
    .plan = plan_table,
    .import_attribute = "name",
    .identity_may_change = true,
    .timeouts = {.create = "1m", .read = "1m", .update = "1m", .destroy = "10m"},
};

static void find_tables(stack_tf_call *call, stack_tf_value *self)
{
    sqlite3_stmt *tables = prepare(call, begin_reading(call),
                                   "SELECT name FROM sqlite_schema WHERE type = 'table' "
                                   "AND name NOT GLOB 'sqlite_*' AND name LIKE %Q ORDER BY name",
                                   stack_tf_string(self, "like"));
    while (step(call, tables)) {
        const char *name = text_at(call, tables, 0);
        stack_tf_value *table = stack_tf_list_add(call, name);
        if (!table)
            break;
        stack_tf_set_string(table, "name", name);
    }
}

static const stack_tf_attribute filters[] = {
    {.name = "like",
     SQL_TEXT,
     .flags = STACK_TF_OPTIONAL,
     .default_json = "\"%\"",
     .description = "A pattern for the name, as SQL's LIKE takes it."},
    {0},
};

const stack_tf_list table_list = {
    .name = "sqlite_table",
    .description = "The tables in the database, but for SQLite's own.",
    .attributes = filters,
    .find = find_tables,
};
