/* Connections, transactions and statements. */
#include "provider.h"

enum {
    STEPS_BETWEEN_CHECKS = 10000
};

static bool check(stack_tf_call *call, sqlite3 *db, int result)
{
    if (result != SQLITE_OK && result != SQLITE_DONE && result != SQLITE_ROW)
        stack_tf_error(call, NULL, "SQLite failed", "%s: %s.",
                       stack_tf_string(stack_tf_provider_config(call), "path"), sqlite3_errmsg(db));
    return !stack_tf_failed(call);
}

static void close_database(void *db)
{
    sqlite3_close(db);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

static int is_cancelled(void *call)
{
    return stack_tf_cancelled(call, 0);
}

/* Takes at once the strongest lock that the call will need, so that nothing later finds the
 * database busy. A savepoint, unlike BEGIN, can be repeated after the lock was refused. */
static bool take_lock(stack_tf_call *call, void *db)
{
    const char *sql = sqlite3_db_readonly(db, "main")
                          ? "SAVEPOINT reading; SELECT count(*) FROM sqlite_schema"
                          : "BEGIN EXCLUSIVE";
    int result = sqlite3_exec(db, sql, NULL, NULL, NULL);
    return result != SQLITE_BUSY && check(call, db, result);
}

static sqlite3 *begin(stack_tf_call *call, int mode)
{
    sqlite3 *db = NULL;
    const char *path = stack_tf_string(stack_tf_provider_config(call), "path");
    int result = sqlite3_open_v2(path, &db, mode, NULL);
    db = stack_tf_own(call, db, close_database);
    if (!check(call, db, result))
        return NULL;
    /* Otherwise a misspelt name in double quotes would be taken for text. */
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_progress_handler(db, STEPS_BETWEEN_CHECKS, is_cancelled, call);
    return stack_tf_wait(call, take_lock, db, "the database's lock") ? db : NULL;
}

/* A missing file is an error: a wrong path must not make Terraform forget every table. */
sqlite3 *begin_reading(stack_tf_call *call)
{
    return begin(call, SQLITE_OPEN_READONLY);
}

sqlite3 *begin_writing(stack_tf_call *call)
{
    return begin(call, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
}

void commit(stack_tf_call *call, sqlite3 *db)
{
    /* What is committed must not be reported as interrupted. */
    if (db)
        sqlite3_progress_handler(db, 0, NULL, NULL);
    step(call, prepare(call, db, "COMMIT"));
}

sqlite3_stmt *prepare(stack_tf_call *call, sqlite3 *db, const char *format, ...)
{
    if (stack_tf_failed(call))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    const char *sql = stack_tf_own(call, sqlite3_vmprintf(format, arguments), sqlite3_free);
    va_end(arguments);

    sqlite3_stmt *statement = NULL, *next = NULL;
    if (!sql)
        stack_tf_error(call, NULL, "SQLite failed", "It has no memory for the statement.");
    else if (check(call, db, sqlite3_prepare_v2(db, sql, -1, &statement, &sql)) &&
             (!statement || sqlite3_prepare_v2(db, sql, -1, &next, NULL) != SQLITE_OK || next))
        stack_tf_error(call, NULL, "Not one statement", "Write exactly one SQL statement.");
    sqlite3_finalize(next);
    statement = stack_tf_own(call, statement, finalize);
    return stack_tf_failed(call) ? NULL : statement;
}

bool step(stack_tf_call *call, sqlite3_stmt *statement)
{
    if (stack_tf_failed(call))
        return false;
    int result = sqlite3_step(statement);
    return check(call, sqlite3_db_handle(statement), result) && result == SQLITE_ROW;
}

bool has_row(stack_tf_call *call, sqlite3_stmt *statement)
{
    bool found = step(call, statement);
    sqlite3_reset(statement);
    return found;
}

const char *text_at(stack_tf_call *call, sqlite3_stmt *row, int column)
{
    bool is_null = sqlite3_column_type(row, column) == SQLITE_NULL;
    const char *text = (const char *)sqlite3_column_text(row, column);
    if (!text && !is_null)
        check(call, sqlite3_db_handle(row), SQLITE_NOMEM);
    return text;
}

bool has_table(stack_tf_call *call, sqlite3 *db, const char *name)
{
    return has_row(call, prepare(call, db,
                                 "SELECT 1 FROM sqlite_schema "
                                 "WHERE type = 'table' AND name = %Q COLLATE NOCASE",
                                 name));
}
