"""The SQLite example, built as its users build it, against databases that Python also opens."""
import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from support.compiler import build_env
from support.packaging import run
from support.paths import EXAMPLES
from support.sdk import block, diagnostics, later, resource

pytestmark = pytest.mark.slow

SOURCE = "example.com/demo/sqlite"
LOST = "The table's rows will be lost"
ODD = 'a"; DROP TABLE kept; -- %s \'é'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    built = tmp_path_factory.mktemp("sqlite")
    for command in [["setup", "-Dwerror=true", built, EXAMPLES / "sqlite"],
                    ["compile", "-C", built]]:
        run("meson", *command, env=build_env())
    return built


@pytest.fixture
def lite(tf, folder):
    tf.override({SOURCE: folder})
    tf.require(sqlite=SOURCE)
    tf.env["SQLITE_DATABASE"] = "app.db"
    return tf


def connect(tf):
    return closing(sqlite3.connect(tf.dir / "app.db", isolation_level=None))


def sql(tf, *statements):
    """The rows of the last one."""
    with connect(tf) as db:
        return [db.execute(statement).fetchall() for statement in statements][-1]


def column(name, *lines):
    return block("column", f"name = {json.dumps(name)}", *lines)


def table(label, name, *lines):
    return resource("sqlite_table", label, f"name = {json.dumps(name)}", *lines)


def query(label, text, *lines):
    return block(f'data "sqlite_query" "{label}"', f"sql = {json.dumps(text)}", *lines)


def imported(address, identifier):
    return block("import", f"to = {address}", f"id = {json.dumps(identifier)}")


def test_the_example_unit_tests(folder):
    shown = run("meson", "test", "--verbose", "-C", folder, env=build_env())
    assert "Checks: 2, Failures: 0" in shown


def test_the_example_module(tf, folder):
    tf.override({SOURCE: folder})
    shutil.copy(EXAMPLES / "sqlite/main.tf", tf.dir)
    tf.apply()
    assert tf.outputs() == {"sizes": [{"key": "theme", "size": 12}]}
    assert sql(tf, "SELECT * FROM settings") == [("theme", '{"colour":"green","size":12}')]
    tf.assert_no_changes()

    sql(tf, """UPDATE settings SET body = '{"size":13}'""")
    assert "0 added, 1 changed, 0 destroyed" in tf.apply().text
    assert sql(tf, "SELECT body ->> 'size' FROM settings") == [(12,)]
    tf.destroy()
    assert sql(tf, "SELECT * FROM sqlite_schema") == []


def test_rows_are_kept_unless_the_plan_says_otherwise(lite):
    a, b = column("a", 'type = "INTEGER"'), column("b")
    lite.write(table("it", "before", a, 'primary_key = ["a"]'))
    lite.apply()
    sql(lite, "INSERT INTO before VALUES (1)")

    lite.write(table("it", ODD, column("A", 'type = "integer"'), b, column(ODD),
                     'primary_key = ["A"]'))
    shown = lite.apply().text
    assert "0 added, 1 changed, 0 destroyed" in shown and LOST not in shown
    assert sql(lite, "SELECT name FROM sqlite_schema") == [(ODD,)]
    rows = 'SELECT * FROM "{}"'.format(ODD.replace('"', '""'))
    assert sql(lite, rows) == [(1, None, None)]

    lite.write(table("it", ODD, a, b, 'primary_key = ["a"]'))
    shown = lite.apply(code=1).text
    assert LOST in shown and "The table has rows" in shown
    assert sql(lite, rows) == [(1, None, None)]

    lite.write(table("it", ODD, a, b, column(ODD), 'primary_key = ["a"]', "force_destroy = true"))
    lite.apply()
    lite.write(table("it", ODD, a, b, column(ODD), "force_destroy = true"))
    shown = lite.apply().text
    assert LOST in shown and "1 added, 0 changed, 1 destroyed" in shown
    assert sql(lite, rows) == []


def test_every_change_that_replaces_a_table_is_announced(lite):
    a, b = column("a"), column("b")
    cases = {
        "dropped": [a], "swapped": [b, a], "retyped": [a, column("b", 'type = "TEXT"')],
        "required": [a, b, column("c", "not_null = true")], "keyed": [a, b, 'primary_key = ["b"]'],
        "unknown": [a, block("column", "name = terraform_data.b.output")],
        "dynamic": [block('dynamic "column"', "for_each = split(\",\", terraform_data.b.output)",
                          block("content", "name = column.value"))],
    }
    lite.write("".join(table(name, name, a, b) for name in cases))
    lite.apply()
    lite.write("".join(table(name, name, *lines) for name, lines in cases.items())
               + later("b", '"b"'))
    warned = {warning.owner for warning in diagnostics(lite, "plan", code=0)
              if LOST in warning.text}
    replaced = {address for address, change in lite.changes().items()
                if "delete" in change["actions"]}
    assert warned == replaced == {f"sqlite_table.{name}" for name in cases}


def test_tables_and_documents_are_imported_as_they_are(lite):
    sql(lite, "CREATE TABLE Docs (KEY text NOT NULL, body, n varchar(9), PRIMARY KEY (n, key))",
        """INSERT INTO Docs VALUES ('a/b', '{"b":1.0,"a":12345678901234567890123}', 'x')""")
    lite.write(table("it", "docs", column("key", 'type = "TEXT"', "not_null = true"),
                     column("body"), column("n", 'type = "VARCHAR(9)"'),
                     'primary_key = ["n", "key"]')
               + resource("sqlite_document", "it", "table = sqlite_table.it.name", 'key = "a/b"',
                          "body = jsonencode({ a = 12345678901234567890123, b = 1 })")
               + imported("sqlite_table.it", "DOCS") + imported("sqlite_document.it", "Docs/a/b"))
    assert "2 imported, 0 added, 0 changed, 0 destroyed" in lite.apply().text

    sql(lite, "INSERT INTO Docs VALUES ('a/b', '1', 'y')")
    assert "Several rows have the key" in lite.destroy("-refresh=false", code=1).text
    assert len(sql(lite, "SELECT * FROM Docs")) == 2

    lite.env["SQLITE_DATABASE"] = "misspelt.db"
    assert "misspelt.db: unable to open database file" in lite.plan(code=1).text


def test_queries(lite):
    sql(lite, "CREATE TABLE kept (a)")
    lite.write(query("values", "SELECT 9223372036854775807 AS i, 0.5 AS f, NULL AS n, ? AS p, "
                     "CAST(x'61ff0062' AS TEXT) AS t UNION ALL SELECT 'text', 1, 2, ?, 4; -- end",
                     f"parameters = [{json.dumps(ODD)}, null]")
               + query("none", "SELECT * FROM kept"))
    lite.apply()
    assert lite.attributes("data.sqlite_query.values")["rows"]["value"] == [
        {"i": 2**63 - 1, "f": 0.5, "n": None, "p": ODD, "t": "a\ufffd\0b"},
        {"i": "text", "f": 1, "n": 2, "p": None, "t": 4}]
    assert lite.attributes("data.sqlite_query.none")["rows"]["value"] == []

    refused = {
        "write": ("DELETE FROM kept RETURNING a", "Not a query"),
        "two": ("SELECT 1; DROP TABLE kept", "Not one statement"),
        "empty": ("-- nothing", "Not one statement"),
        "misspelt": ('SELECT "b" FROM kept', "no such column: b"),
        "duplicates": ("SELECT NULL AS a, 2 AS a", "Two columns have one name"),
        "blob": ("SELECT x'00' AS a", "`a` holds a blob or an infinity"),
        "infinite": ("SELECT 1e999 AS a", "`a` holds a blob or an infinity"),
        "unbound": ("SELECT ?", "The statement takes 1."),
    }
    lite.write("".join(query(name, text) for name, (text, _) in refused.items()))
    errors = {error.owner.split(".")[-1]: error.text for error in diagnostics(lite, "plan")}
    assert set(errors) == set(refused)
    for name, (_, words) in refused.items():
        assert words in errors[name]


@pytest.mark.threads
def test_locks_and_long_queries_are_waited_for_within_the_timeout(lite):
    lite.write(resource("sqlite_table", "many", "count = 12", 'name = "t${count.index}"',
                        column("a")))
    assert "12 added" in lite.apply().text

    lite.write(table("late", "late", column("a"), block("timeouts", 'create = "200ms"')), "late.tf")
    with connect(lite) as db:
        db.executescript("BEGIN; SELECT * FROM t0")
        (error,) = diagnostics(lite, "apply")
    assert "`create` timeout of 200ms, while waiting for the database's lock" in error.text

    lite.write(query("endless", "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c) "
                     "SELECT max(n) FROM c", block("timeouts", 'read = "200ms"')), "late.tf")
    assert "`read` timeout of 200ms" in lite.plan(code=1).text


def test_tables_are_listed_and_their_configuration_generated(lite):
    lite.needs((1, 14), None)
    sql(lite, "CREATE TABLE app_a (id INTEGER PRIMARY KEY AUTOINCREMENT, untyped)",
        'CREATE TABLE "app b" (n VARCHAR(9) NOT NULL)', "CREATE TABLE other (a)")
    lite.write(block('provider "sqlite"'))
    lite.write(block('list "sqlite_table" "all"', "provider = sqlite"), "main.tfquery.hcl")
    shown = lite.run("query").text
    assert "name=other" in shown and "sqlite_sequence" not in shown
    lite.write(block('list "sqlite_table" "app"', "provider = sqlite",
                     block("config", 'like = "app%"')), "main.tfquery.hcl")
    lite.run("query", "-generate-config-out=found.tf")
    assert "2 imported, 0 added, 0 changed, 0 destroyed" in lite.apply().text
