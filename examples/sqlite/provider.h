#ifndef SQLITE_PROVIDER_H
#define SQLITE_PROVIDER_H

#include <sqlite3.h>
#include <stack/plugin.h>

/* SQLite would end a name or a statement at a NUL. */
#define SQL_TEXT .type = "string", .pattern = "[^\\x00]+", .pattern_words = "text with no NUL"

/* Each call has its own connection and one transaction, which is rolled back unless it is
 * committed. After an error, all of these do nothing and return NULL or false. */
sqlite3 *begin_reading(stack_tf_call *call);
sqlite3 *begin_writing(stack_tf_call *call);
void commit(stack_tf_call *call, sqlite3 *db);

/* One statement. The format is sqlite3_mprintf's: "%w" quotes a name, and %Q a text. */
sqlite3_stmt *prepare(stack_tf_call *call, sqlite3 *db, const char *format, ...);
/* Runs the statement up to its next row, and says whether there is one. */
bool step(stack_tf_call *call, sqlite3_stmt *statement);
/* Whether there is any row. It ends the statement, which would keep a table from being dropped. */
bool has_row(stack_tf_call *call, sqlite3_stmt *statement);
/* A column of that row as text, with NULL only for SQL's NULL or after an error. */
const char *text_at(stack_tf_call *call, sqlite3_stmt *row, int column);

bool has_table(stack_tf_call *call, sqlite3 *db, const char *name);

extern const stack_tf_provider provider;
extern const stack_tf_resource table_resource, document_resource;
extern const stack_tf_data_source query_data_source;
extern const stack_tf_list table_list;

#endif
