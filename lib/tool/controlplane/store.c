#include "tool/controlplane/store.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 1398033227 /* "STCK" */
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

struct stack__store {
    sqlite3 *db;
    pthread_mutex_t lock; /* A transaction belongs to the connection, not to a thread. */
};

/* Passes `ok` on, and explains a failure while SQLite still knows the reason. */
static bool check(stack__store *store, bool ok, stack__buffer *problem)
{
    if (!ok)
        stack__buffer_string(problem, sqlite3_errmsg(store->db));
    return ok;
}

static bool run(stack__store *store, const char *sql, stack__buffer *problem)
{
    return check(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL) == SQLITE_OK, problem);
}

static sqlite3_stmt *prepare(stack__store *store, const char *sql, stack__buffer *problem)
{
    sqlite3_stmt *statement = NULL;
    check(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL) == SQLITE_OK, problem);
    return statement;
}

static bool finish_transaction(stack__store *store, bool ok, stack__buffer *problem)
{
    if (ok && run(store, "COMMIT", problem))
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

static bool check_format(stack__store *store, bool *is_empty, stack__buffer *problem)
{
    sqlite3_stmt *query = prepare(store,
                                  "SELECT application_id, user_version,"
                                  " (SELECT count(*) FROM sqlite_master)"
                                  " FROM pragma_application_id, pragma_user_version",
                                  problem);
    bool ok = query && check(store, sqlite3_step(query) == SQLITE_ROW, problem);
    if (ok) {
        int application = sqlite3_column_int(query, 0), version = sqlite3_column_int(query, 1);
        *is_empty = !application && !version && !sqlite3_column_int(query, 2);
        ok = *is_empty || (application == APPLICATION_ID && version == SCHEMA_VERSION);
        if (!ok && application == APPLICATION_ID && version > SCHEMA_VERSION)
            stack__buffer_format(problem,
                                 "it has schema version %d and this stackctl knows only version "
                                 "%d; use a newer stackctl",
                                 version, SCHEMA_VERSION);
        else if (!ok)
            stack__buffer_string(problem, "it belongs to another program; choose another file");
    }
    sqlite3_finalize(query);
    return ok;
}

static bool check_system(bool ok, stack__buffer *problem)
{
    if (!ok)
        stack__buffer_string(problem, strerror(errno));
    return ok;
}

/* SQLite would create it readable by all. Its journal takes the same mode. */
static bool touch_private(const char *path, bool create, stack__buffer *problem)
{
    int fd = open(path, (create ? O_RDWR | O_CREAT : O_RDONLY) | O_CLOEXEC | O_NONBLOCK, 0600);
    if (!check_system(fd >= 0, problem))
        return false;
    struct stat status;
    bool regular = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    close(fd);
    if (!regular)
        stack__buffer_string(problem, "it is not a regular file");
    return regular;
}

static bool prepare_for_writing(stack__store *store, const char *path, stack__buffer *problem)
{
    /* EXTRA also syncs the folder once the journal is gone, which is the moment of the commit. */
    if (!check_system(chmod(path, 0600) == 0, problem) ||
        !run(store, "PRAGMA synchronous = EXTRA; BEGIN IMMEDIATE", problem))
        return false;
    bool is_empty = false; /* Asked again under the lock: two servers may start at once. */
    bool ok = check_format(store, &is_empty, problem) && (!is_empty || run(store, schema, problem));
    return finish_transaction(store, ok, problem);
}

static bool connect_to(stack__store *store, const char *path, stack__buffer *problem)
{
    /* A reader also opens it for writing, to roll back what a killed server left half done.
     * "./" keeps SQLite from reading a meaning into names such as ":memory:" and "file:x". */
    stack__buffer name = {0};
    bool ok =
        stack__buffer_format(&name, "%s%s", path[0] == '/' ? "" : "./", path) &&
        sqlite3_open_v2(name.data, &store->db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK &&
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL) == SQLITE_OK &&
        sqlite3_busy_timeout(store->db, BUSY_TIMEOUT_MS) == SQLITE_OK;
    stack__buffer_free(&name);
    return check(store, ok, problem);
}

stack__store *stack__store_open(const char *path, bool create, stack__buffer *problem)
{
    stack__store *store = calloc(1, sizeof *store);
    if (!check_system(store != NULL, problem))
        return NULL;
    pthread_mutex_init(&store->lock, NULL);
    bool is_empty = false;
    bool ok = touch_private(path, create, problem) && connect_to(store, path, problem) &&
              check_format(store, &is_empty, problem) &&
              (!create || prepare_for_writing(store, path, problem));
    if (ok && is_empty && !create)
        stack__buffer_string(problem, "no server has used it yet");
    else if (ok)
        return store;
    stack__store_close(store);
    return NULL;
}

void stack__store_close(stack__store *store)
{
    if (!store)
        return;
    sqlite3_close(store->db);
    pthread_mutex_destroy(&store->lock);
    free(store);
}

/* ---- Writing ---- */

static bool insert_report(stack__store *store, const stack__stored_report *report,
                          stack__buffer *problem)
{
    sqlite3_stmt *insert =
        prepare(store,
                "INSERT INTO reports (received_at, install_id, generation, request_type,"
                " user_agent, body) VALUES (strftime('%Y-%m-%dT%H:%M:%fZ', 'now'), ?, ?, ?, ?, ?)",
                problem);
    if (!insert)
        return false;
    bool ok = bind_text(insert, 1, report->install_id) &&
              sqlite3_bind_int(insert, 2, report->generation) == SQLITE_OK &&
              bind_text(insert, 3, report->request_type) &&
              bind_text(insert, 4, report->user_agent) &&
              sqlite3_bind_blob64(insert, 5, report->body, report->body_length, SQLITE_STATIC) ==
                  SQLITE_OK &&
              sqlite3_step(insert) == SQLITE_DONE;
    check(store, ok, problem);
    sqlite3_finalize(insert);
    return ok;
}

static bool merge_inputs(stack__store *store, const char *install_id, stack__json inputs,
                         stack__buffer *problem)
{
    sqlite3_stmt *insert = prepare(
        store, "INSERT OR REPLACE INTO inputs (install_id, name, value) VALUES (?, ?, ?)", problem);
    if (!insert)
        return false;
    bool ok = bind_text(insert, 1, install_id);
    for (stack__json name, value = {0}; ok && stack__json_next(inputs, &name, &value);)
        ok = bind_decoded(insert, 2, name) && bind_decoded(insert, 3, value) &&
             sqlite3_step(insert) == SQLITE_DONE && sqlite3_reset(insert) == SQLITE_OK;
    check(store, ok, problem);
    sqlite3_finalize(insert);
    return ok;
}

bool stack__store_add(stack__store *store, const stack__stored_report *report, stack__json inputs,
                      stack__buffer *problem)
{
    pthread_mutex_lock(&store->lock);
    bool ok = run(store, "BEGIN IMMEDIATE", problem) && insert_report(store, report, problem) &&
              merge_inputs(store, report->install_id, inputs, problem);
    ok = finish_transaction(store, ok, problem);
    pthread_mutex_unlock(&store->lock);
    return ok;
}

/* ---- Reading ---- */

static bool write_inputs(sqlite3_stmt *query, stack__buffer *out, stack__json defaults)
{
    const char *separator = "";
    stack__buffer_byte(out, '{');
    for (stack__json name, value = {0}; stack__json_next(defaults, &name, &value);) {
        stack__buffer_string(out, separator);
        stack__buffer_append(out, name.text, name.length);
        stack__buffer_byte(out, ':');
        separator = ",";
        int step = bind_decoded(query, 2, name) ? sqlite3_step(query) : SQLITE_NOMEM;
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

bool stack__store_write_inputs(stack__store *store, stack__buffer *out, const char *install_id,
                               stack__json defaults, stack__buffer *problem)
{
    pthread_mutex_lock(&store->lock);
    sqlite3_stmt *query =
        prepare(store, "SELECT value FROM inputs WHERE install_id = ? AND name = ?", problem);
    bool ok = query && run(store, "BEGIN", problem) &&
              check(store, bind_text(query, 1, install_id) && write_inputs(query, out, defaults),
                    problem);
    sqlite3_finalize(query);
    ok = finish_transaction(store, ok, problem);
    pthread_mutex_unlock(&store->lock);
    return ok;
}

static const char *copy_column(stack__arena *arena, sqlite3_stmt *query, int column)
{
    const char *bytes = sqlite3_column_blob(query, column);
    return stack__arena_copy(arena, bytes ? bytes : "",
                             bytes ? (size_t)sqlite3_column_bytes(query, column) : 0);
}

static bool read_report(stack__stored_report *report, stack__arena *arena, sqlite3_stmt *query)
{
    report->id = sqlite3_column_int64(query, 0);
    report->received_at = copy_column(arena, query, 1);
    report->install_id = copy_column(arena, query, 2);
    report->generation = sqlite3_column_int(query, 3);
    report->request_type = copy_column(arena, query, 4);
    report->user_agent = copy_column(arena, query, 5);
    report->body = copy_column(arena, query, 6);
    report->body_length = (size_t)sqlite3_column_bytes(query, 6);
    return !arena->failed;
}

bool stack__store_next(stack__store *store, stack__stored_report *report, stack__arena *arena,
                       int64_t after, const char *install_id, stack__buffer *problem)
{
    *report = (stack__stored_report){0};
    pthread_mutex_lock(&store->lock);
    sqlite3_stmt *query =
        prepare(store,
                "SELECT id, received_at, install_id, generation, request_type, user_agent, body"
                " FROM reports WHERE id > ?1 AND (?2 IS NULL OR install_id = ?2)"
                " ORDER BY id LIMIT 1",
                problem);
    bool ok = query && check(store,
                             sqlite3_bind_int64(query, 1, after) == SQLITE_OK &&
                                 bind_text(query, 2, install_id),
                             problem);
    if (ok) {
        int step = sqlite3_step(query);
        ok = step == SQLITE_ROW ? check_system(read_report(report, arena, query), problem)
                                : check(store, step == SQLITE_DONE, problem);
    }
    sqlite3_finalize(query);
    pthread_mutex_unlock(&store->lock);
    return ok;
}
