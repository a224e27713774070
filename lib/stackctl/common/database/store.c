#include "stackctl/common/database/store.h"

#include "util/os/file.h"
#include "util/os/folder.h"
#include "util/os/problem.h"
#include "util/os/thread.h"

#include <errno.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>

#define APPLICATION_ID 1398033227 /* "STKK" */
#define SCHEMA_VERSION 1
#define QUOTE(number) #number
#define TEXT_OF(macro) QUOTE(macro)

enum {
    BUSY_TIMEOUT_MS = 5000
};

/* clang-format off */
static const char schema[] =
    "CREATE TABLE reports (\n"
    "  id INTEGER PRIMARY KEY AUTOINCREMENT,\n"
    "  received_at TEXT NOT NULL,\n"
    "  install_id TEXT NOT NULL,\n"
    "  generation INTEGER NOT NULL,\n"
    "  request_type TEXT NOT NULL,\n"
    "  user_agent TEXT NOT NULL,\n"
    "  body BLOB NOT NULL\n"
    ");"
    "CREATE TABLE inputs (\n"
    "  install_id TEXT NOT NULL,\n"
    "  name TEXT NOT NULL,\n"
    "  value TEXT NOT NULL,\n"
    "  PRIMARY KEY (install_id, name)\n"
    ");"
    "PRAGMA application_id = " TEXT_OF(APPLICATION_ID) ";"
    "PRAGMA user_version = " TEXT_OF(SCHEMA_VERSION) ";";
/* clang-format on */

/* Earlier releases neither make these nor mind them, so the version stays. `replaced_inputs` has
 * what the config's file gave for an input when it was last reported. */
static const char optional_schema[] = "CREATE TABLE IF NOT EXISTS report_errors (\n"
                                      "  id INTEGER PRIMARY KEY,\n"
                                      "  error TEXT NOT NULL\n"
                                      ");"
                                      "CREATE TABLE IF NOT EXISTS replaced_inputs (\n"
                                      "  install_id TEXT NOT NULL,\n"
                                      "  name TEXT NOT NULL,\n"
                                      "  value TEXT,\n"
                                      "  PRIMARY KEY (install_id, name)\n"
                                      ");";

struct report_store {
    sqlite3 *db;
    stack__monitor *lock; /* A transaction belongs to the connection, not to a thread. */
};

/* Passes `ok` on, and explains a failure while SQLite still knows the reason. */
static bool check(job_context *job, report_store *store, bool ok)
{
    if (!ok)
        return JOB_FAIL(job, "%s", sqlite3_errmsg(store->db));
    return true;
}

static bool run(job_context *job, report_store *store, const char *sql)
{
    return check(job, store, sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK);
}

static sqlite3_stmt *prepare(job_context *job, report_store *store, const char *sql)
{
    sqlite3_stmt *statement = NULL;
    check(job, store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) == SQLITE_OK);
    return statement;
}

static bool finish_transaction(job_context *job, report_store *store, bool ok)
{
    if (ok && run(job, store, "COMMIT"))
        return true;
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

static bool bind_text(sqlite3_stmt *statement, int index, const char *text)
{
    return sqlite3_bind_text(statement, index, text, -1, SQLITE_STATIC) == SQLITE_OK;
}

static bool bind_decoded(sqlite3_stmt *statement, int index, stack__json string)
{
    stack__buffer text = {0};
    bool bound = stack__json_append_decoded(&text, string) &&
                 sqlite3_bind_text64(statement, index, stack__buffer_text(&text), text.length,
                                     SQLITE_TRANSIENT, SQLITE_UTF8) == SQLITE_OK;
    stack__buffer_free(&text);
    return bound;
}

/* ---- Opening ---- */

static bool check_format(job_context *job, report_store *store, bool *is_empty)
{
    sqlite3_stmt *query = prepare(job, store,
                                  "SELECT application_id, user_version,"
                                  " (SELECT count(*) FROM sqlite_master)"
                                  " FROM pragma_application_id, pragma_user_version");
    bool ok = query && check(job, store, sqlite3_step(query) == SQLITE_ROW);
    if (ok) {
        int application = sqlite3_column_int(query, 0), version = sqlite3_column_int(query, 1);
        *is_empty = !application && !version && !sqlite3_column_int(query, 2);
        ok = *is_empty || (application == APPLICATION_ID && version == SCHEMA_VERSION);
        if (!ok && application == APPLICATION_ID && version > SCHEMA_VERSION)
            job_fail(job, JOB_FAILED,
                     "it has schema version %d and this stackctl knows only version "
                     "%d; use a newer stackctl",
                     version, SCHEMA_VERSION);
        else if (!ok)
            job_fail(job, JOB_FAILED, "it belongs to another program; choose another file");
    }
    sqlite3_finalize(query);
    return ok;
}

static bool check_system(job_context *job, int code)
{
    if (code)
        return JOB_FAIL(job, "%s",
                        code == EINVAL ? "it is not a regular file" : stack__problem_text(code));
    return true;
}

/* SQLite would create it readable by all. */
static bool touch_private(job_context *job, const char *path, bool create)
{
    int fd = -1, code = create ? stack__fs_create_private(path) : stack__fs_open(&fd, path);
    stack__fs_close(fd);
    return check_system(job, code);
}

static bool prepare_for_writing(job_context *job, report_store *store, const char *path)
{
    /* EXTRA also syncs the folder once the journal is gone, which is the moment of the commit. */
    if (!check_system(job, stack__fs_make_private(path)))
        return false;
    if (!run(job, store, "PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE"))
        return false;
    bool is_empty = false; /* Asked again under the lock: two servers may start at once. */
    bool ok = check_format(job, store, &is_empty) && (!is_empty || run(job, store, schema));
    return finish_transaction(job, store, ok && run(job, store, optional_schema));
}

/* A reader changes no file, so a table that the file lacks is made in memory. */
static bool prepare_for_reading(job_context *job, report_store *store)
{
    sqlite3_stmt *query =
        prepare(job, store, "SELECT count(*) FROM sqlite_master WHERE name = 'report_errors'");
    bool ok = query && check(job, store, sqlite3_step(query) == SQLITE_ROW);
    bool is_missing = ok && sqlite3_column_int(query, 0) == 0;
    sqlite3_finalize(query);
    if (!is_missing)
        return ok;
    return run(job, store,
               "PRAGMA temp_store = MEMORY;"
               "CREATE TEMP TABLE report_errors (id INTEGER PRIMARY KEY, error)");
}

static bool connect_to(job_context *job, report_store *store, const char *path)
{
    /* A reader also opens it for writing, to roll back what a killed server left half done.
     * "./" keeps SQLite from reading a meaning into names such as ":memory:" and "file:x". */
    const char *name = job_format(job, "%s%s", stack__path_is_absolute(path) ? "" : "./", path);
    bool ok =
        *name && sqlite3_open_v2(name, &store->db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL) == SQLITE_OK &&
        sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS) == SQLITE_OK;
    return check(job, store, ok);
}

static bool open_file(job_context *job, report_store *store, const char *path, bool create)
{
    store->lock = stack__monitor_new();
    if (!store->lock)
        return JOB_NO_MEMORY(job);
    if (!touch_private(job, path, create))
        return false;
    if (!connect_to(job, store, path))
        return false;
    bool is_empty = false;
    if (!check_format(job, store, &is_empty))
        return false;
    if (create)
        return prepare_for_writing(job, store, path);
    if (!prepare_for_reading(job, store))
        return false;
    if (is_empty)
        return JOB_FAIL(job, "no server has used it yet");
    return true;
}

report_store *store_open(job_context *job, const char *path, bool create)
{
    report_store *store = calloc(1, sizeof *store);
    if (!store)
        job->arena.failed = true;
    if (store && open_file(job, store, path, create))
        return store;
    store_close(store);
    return NULL;
}

void store_close(report_store *store)
{
    if (!store)
        return;
    sqlite3_close(store->db);
    stack__monitor_free(store->lock);
    free(store);
}

/* ---- Writing ---- */

static bool insert_report(job_context *job, report_store *store, const stored_report *report)
{
    sqlite3_stmt *insert =
        prepare(job, store,
                "INSERT INTO reports (received_at, install_id, generation, request_type,"
                " user_agent, body) VALUES (strftime('%Y-%m-%dT%H:%M:%fZ', 'now'), ?, ?, ?, ?, ?)");
    if (!insert)
        return false;
    bool ok = bind_text(insert, 1, report->install_id) &&
              sqlite3_bind_int(insert, 2, report->generation) == SQLITE_OK &&
              bind_text(insert, 3, report->request_type) &&
              bind_text(insert, 4, report->user_agent) &&
              sqlite3_bind_blob64(insert, 5, report->body, report->body_length, SQLITE_STATIC) ==
                  SQLITE_OK &&
              sqlite3_step(insert) == SQLITE_DONE;
    check(job, store, ok);
    sqlite3_finalize(insert);
    return ok;
}

/* For the report that has just been inserted. */
static bool insert_error(job_context *job, report_store *store, const char *error)
{
    if (!error)
        return true;
    sqlite3_stmt *insert =
        prepare(job, store, "INSERT INTO report_errors VALUES (last_insert_rowid(), ?)");
    bool ok = insert &&
              check(job, store, bind_text(insert, 1, error) && sqlite3_step(insert) == SQLITE_DONE);
    sqlite3_finalize(insert);
    return ok;
}

/* Runs `sql` with the install's id, each member's name and, if it takes one, that member's value.
 */
static bool run_for_each(job_context *job, report_store *store, const char *sql,
                         const char *install_id, stack__json members)
{
    sqlite3_stmt *statement = prepare(job, store, sql);
    if (!statement)
        return false;
    bool ok = bind_text(statement, 1, install_id);
    bool takes_value = sqlite3_bind_parameter_count(statement) == 3;
    for (stack__json name, value = {0}; ok && stack__json_next(members, &name, &value);)
        ok = bind_decoded(statement, 2, name) &&
             (!takes_value || bind_decoded(statement, 3, value)) &&
             sqlite3_step(statement) == SQLITE_DONE && sqlite3_reset(statement) == SQLITE_OK;
    check(job, store, ok);
    sqlite3_finalize(statement);
    return ok;
}

static bool merge_inputs(job_context *job, report_store *store, const char *install_id,
                         stack__json inputs, stack__json in_file)
{
    static const char set[] = "INSERT OR REPLACE INTO inputs VALUES (?1, ?2, ?3)",
                      mark[] = "INSERT OR REPLACE INTO replaced_inputs VALUES (?1, ?2, NULL)",
                      fill_marked[] = "UPDATE replaced_inputs SET value = ?3"
                                      " WHERE install_id = ?1 AND name = ?2 AND value IS NULL";
    if (!run_for_each(job, store, set, install_id, inputs))
        return false;
    if (!run_for_each(job, store, mark, install_id, inputs))
        return false;
    return run_for_each(job, store, fill_marked, install_id,
                        stack__json_count(inputs) ? in_file : inputs);
}

/* On Windows a journal that SQLite made would have its folder's permissions. An empty one is taken
 * over by the transaction's first write. */
static bool prepare_journal(job_context *job, const report_store *store)
{
    return touch_private(job, sqlite3_filename_journal(sqlite3_db_filename(store->db, "main")),
                         true);
}

/* Begins a transaction, which the caller finishes. */
static bool write_report(job_context *job, report_store *store, const stored_report *report,
                         stack__json inputs, stack__json in_file)
{
    if (!run(job, store, "BEGIN IMMEDIATE"))
        return false;
    if (!prepare_journal(job, store))
        return false;
    if (!insert_report(job, store, report))
        return false;
    if (!insert_error(job, store, report->error))
        return false;
    return merge_inputs(job, store, report->install_id, inputs, in_file);
}

bool store_add(job_context *job, report_store *store, const stored_report *report,
               stack__json inputs, stack__json in_file)
{
    stack__monitor_enter(store->lock);
    bool ok = write_report(job, store, report, inputs, in_file);
    ok = finish_transaction(job, store, ok);
    stack__monitor_leave(store->lock);
    return ok;
}

/* ---- Reading ---- */

static bool write_inputs(sqlite3_stmt *query, stack__buffer *out, stack__json in_file)
{
    stack__buffer_byte(out, '{');
    for (stack__json name, value = {0}; stack__json_next(in_file, &name, &value);) {
        stack__json_emit_copy(out, name, (stack__json){0});
        int step = bind_decoded(query, 2, name) && bind_decoded(query, 3, value)
                       ? sqlite3_step(query)
                       : SQLITE_NOMEM;
        const char *reported = step == SQLITE_ROW ? (const char *)sqlite3_column_text(query, 0) : 0;
        if (reported)
            stack__json_write_string(out, reported, (size_t)sqlite3_column_bytes(query, 0));
        else if (step == SQLITE_DONE)
            stack__buffer_append(out, value.text, value.length);
        else
            return false;
        sqlite3_reset(query);
    }
    stack__buffer_byte(out, '}');
    return true;
}

bool store_write_inputs(job_context *job, report_store *store, stack__buffer *out,
                        const char *install_id, stack__json in_file)
{
    stack__monitor_enter(store->lock);
    sqlite3_stmt *query =
        prepare(job, store,
                "SELECT inputs.value FROM inputs LEFT JOIN replaced_inputs USING (install_id, name)"
                " WHERE install_id = ?1 AND name = ?2 AND ifnull(replaced_inputs.value, ?3) = ?3");
    bool ok =
        query && run(job, store, "BEGIN") &&
        check(job, store, bind_text(query, 1, install_id) && write_inputs(query, out, in_file));
    sqlite3_finalize(query);
    ok = finish_transaction(job, store, ok);
    stack__monitor_leave(store->lock);
    return ok;
}

static const char *copy_column(stack__arena *arena, sqlite3_stmt *query, int column)
{
    const char *bytes = sqlite3_column_blob(query, column);
    return stack__arena_copy(arena, bytes ? bytes : "",
                             bytes ? (size_t)sqlite3_column_bytes(query, column) : 0);
}

static bool read_report(stored_report *report, stack__arena *arena, sqlite3_stmt *query)
{
    report->id = sqlite3_column_int64(query, 0);
    report->received_at = copy_column(arena, query, 1);
    report->install_id = copy_column(arena, query, 2);
    report->generation = sqlite3_column_int(query, 3);
    report->request_type = copy_column(arena, query, 4);
    report->user_agent = copy_column(arena, query, 5);
    report->body = copy_column(arena, query, 6);
    report->body_length = (size_t)sqlite3_column_bytes(query, 6);
    if (sqlite3_column_type(query, 7) != SQLITE_NULL)
        report->error = copy_column(arena, query, 7);
    return !arena->failed;
}

#define FILTERED_REPORTS                                                                        \
    " FROM reports WHERE (?2 IS NULL OR install_id = ?2) AND (?3 IS NULL OR request_type = ?3)" \
    " AND ?4 IN (0, id)"

/* Steps to the first row of `sql`, if it has one, with `number` for ?1. Finalize the result. */
static sqlite3_stmt *select_one(job_context *job, report_store *store, const char *sql,
                                int64_t number, const report_filter *filter)
{
    sqlite3_stmt *query = prepare(job, store, sql);
    bool bound = query && sqlite3_bind_int64(query, 1, number) == SQLITE_OK &&
                 bind_text(query, 2, filter->install_id) &&
                 bind_text(query, 3, filter->request_type) &&
                 sqlite3_bind_int64(query, 4, filter->id) == SQLITE_OK;
    int step = bound ? sqlite3_step(query) : SQLITE_ERROR;
    if (check(job, store, step == SQLITE_ROW || step == SQLITE_DONE))
        return query;
    sqlite3_finalize(query);
    return NULL;
}

bool store_next(job_context *job, report_store *store, stored_report *report, int64_t after,
                const report_filter *filter)
{
    *report = (stored_report){0};
    stack__monitor_enter(store->lock);
    sqlite3_stmt *query =
        select_one(job, store,
                   "SELECT id, received_at, install_id, generation, request_type, user_agent, "
                   "body, (SELECT error FROM report_errors WHERE report_errors.id = "
                   "reports.id)" FILTERED_REPORTS " AND id > ?1 ORDER BY id LIMIT 1",
                   filter->id > after ? filter->id - 1 : after, filter);
    bool ok = query && (!sqlite3_data_count(query) || read_report(report, &job->arena, query));
    sqlite3_finalize(query);
    stack__monitor_leave(store->lock);
    return ok;
}

bool store_skip_to_last(job_context *job, report_store *store, int64_t *after, int64_t count,
                        const report_filter *filter)
{
    stack__monitor_enter(store->lock);
    sqlite3_stmt *query =
        select_one(job, store, "SELECT id" FILTERED_REPORTS " ORDER BY id DESC LIMIT 1 OFFSET ?1",
                   count, filter);
    bool ok = query != NULL;
    *after = ok && sqlite3_data_count(query) ? sqlite3_column_int64(query, 0) : 0;
    sqlite3_finalize(query);
    stack__monitor_leave(store->lock);
    return ok;
}
