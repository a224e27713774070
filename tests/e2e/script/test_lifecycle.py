"""Which commands run, in what order, and with what arguments."""
import json
import shutil
import subprocess

from support.diagnostics import by_resource, pointed_at
from support.hcl import Expression
from support.paths import BIN, EXAMPLES
from support.script import shell

READ = ["read", "id-1", "##CS##"]
LATER = Expression("terraform_data.later.output")


def test_the_calls_of_a_whole_life(tf, scripts):
    scripts.write(a={})
    change = tf.changes()["script.a"]
    assert change["after_unknown"]["id"] and change["after_unknown"]["resource"]
    assert scripts.calls("a") == []
    tf.apply("saved.tfplan")
    assert scripts.calls("a") == [["create", "##ID##", "##CS##"]]
    assert scripts.stored("a") == {**scripts.settings("a"), "id": "id-1", "resource": "v1",
                                   "timeout": None}

    target = ["target_state", "##ID##", "v1"]
    tf.assert_no_changes()
    assert scripts.calls("a") == [READ, target]

    scripts.prints("a", "target_state", "v1\n")
    change = tf.changes()["script.a"]
    assert (change["after"]["id"], change["after"]["resource"]) == ("id-1", "v1\n")
    tf.apply("saved.tfplan")
    assert scripts.calls("a") == [READ, target, target, ["update", "id-1", "v1\n"]]
    assert scripts.stored("a")["resource"] == "v1\n"

    tf.apply("-replace=script.a", "-refresh=false")
    assert scripts.actions("a")[-2:] == ["delete", "create"]
    tf.destroy("-refresh=false")
    assert scripts.calls("a") == [["delete", "id-1", "##CS##"]]
    assert tf.instances("script.a") == []


def test_a_changed_command_runs_update_and_a_changed_timeout_does_not(tf, scripts):
    scripts.create("command", "directory", "timeout")
    new = {action: ["sh", "tool.sh", "command", action, "new"] for action in ("read", "update")}
    scripts.write(command=new, directory={"working_dir": "."}, timeout={"timeout": "1h30m"})
    tf.apply()
    calls = scripts.calls("command")
    assert (calls[0], calls[-1]) == (READ, ["update", "new"])
    assert scripts.actions("directory")[-1] == "update"
    assert "update" not in scripts.actions("timeout")
    assert scripts.stored("timeout")["timeout"] == "1h30m"


def test_placeholders_are_replaced_everywhere_in_one_pass(tf, scripts):
    update = ["sh", "tool.sh", "a", "update", "<##ID##|##ID##>", "###RES###", "##CS##", "", "$(x)"]
    scripts.prints("a", "create", '{"id": "##CS##"}')
    scripts.prints("b", "create", '{"id": "sh"}')
    scripts.write(a={"update": update},
                  b={"update": ["##ID##", "tool.sh", "b", "update", "##CS##"]})
    tf.apply()
    scripts.prints("a", "target_state", "##ID## é")
    scripts.prints("b", "target_state", "")
    tf.apply()
    assert scripts.calls("a")[-1] == ["update", "<##CS##|##CS##>", "###ID## é#", "##ID## é", "",
                                      "$(x)"]
    assert scripts.calls("b")[-1] == ["update", ""]


def test_the_target_is_compared_after_nfc(tf, scripts):
    for action in ("create", "read"):
        scripts.prints("a", action, '{"id": "e\u0301", "resource": "e\u0301 \uac00\u11a7"}')
    scripts.prints("a", "target_state", "e\u0301 \uac00\u11a7")
    scripts.create("a")
    tf.assert_no_changes()
    scripts.prints("a", "target_state", "o\u0308")
    tf.apply()
    assert scripts.calls("a")[-1] == ["update", "\u00e9", "\u00f6"]


def test_target_state_waits_for_unknown_arguments(tf, scripts):
    scripts.create("argument", "directory", "timeout")
    scripts.on("argument", "target_state", 'printf %s "$1"')
    scripts.write('resource "terraform_data" "later" { input = "." }',
                  argument={"target_state": Expression(
                      f'["sh", "tool.sh", "argument", "target_state", {LATER}]')},
                  directory={"working_dir": LATER},
                  timeout={"timeout": Expression(f'"1${{{LATER}}}5h"')})
    changes = tf.changes()
    for name in ("argument", "directory", "timeout"):
        assert scripts.actions(name) == ["read"]
        assert changes[f"script.{name}"]["after_unknown"]["resource"]
        assert changes[f"script.{name}"]["after"]["id"] == "id-1"
    tf.apply("saved.tfplan")
    assert scripts.calls("argument") == [["target_state", "."], ["update", "id-1", "."]]
    assert scripts.actions("timeout") == ["target_state"]


def test_a_failed_target_state_fails_the_plan(tf, scripts):
    scripts.create("failed", "binary")
    scripts.on("failed", "target_state", "echo no such release >&2; exit 2")
    scripts.prints("binary", "target_state", b"caf\xe9")
    errors = by_resource(tf.apply("-json", code=1))
    assert "no such release" in errors["failed"]["text"]
    assert "not UTF-8, at byte offset 3" in errors["binary"]["text"]
    assert "update" not in scripts.actions("failed") + scripts.actions("binary")


def test_a_failed_update_keeps_the_prior_state_and_is_retried(tf, scripts):
    scripts.create("a")
    before = scripts.stored("a")
    scripts.write(a={"update": ["sh", "tool.sh", "a", "update", "new"]})
    scripts.on("a", "update", "echo quota exceeded >&2; exit 7")
    error = by_resource(tf.apply("-json", code=1))["a"]
    assert "The update command (sh) ended with exit status 7" in error["text"]
    assert "quota exceeded" in error["text"]
    assert pointed_at(error).startswith("update")
    assert scripts.stored("a") == before

    scripts.on("a", "update", None)
    scripts.calls("a")
    tf.apply()
    assert scripts.calls("a")[-1] == ["update", "new"]


def test_a_failed_delete_keeps_the_state(tf, scripts):
    scripts.create("a")
    scripts.on("a", "delete", "echo still in use >&2; exit 1")
    text = tf.destroy(code=1).text
    assert "The delete command (sh) ended with exit status 1" in text and "still in use" in text
    assert scripts.stored("a")["id"] == "id-1"


def test_a_moved_script_is_explained_and_can_be_got_past(tf, scripts):
    scripts.create("a")
    (tf.dir / "moved").mkdir()
    (tf.dir / "tool.sh").rename(tf.dir / "moved" / "tool.sh")
    scripts.write(a={"working_dir": "moved"})
    text = tf.plan(code=1).text
    assert "come from the state" in text and "-refresh=false" in text
    tf.apply("-refresh=false")
    tf.assert_no_changes()


def test_state_written_by_the_original_plans_no_change(tf, scripts):
    scripts.write(a={}, empty={})
    scripts.prints("empty", "read", '{"id": "id-1"}')
    scripts.prints("empty", "target_state", "")
    tf.write(json.dumps({"version": 4, "serial": 1, "lineage": "original", "resources": [
        {"mode": "managed", "type": "script", "name": name,
         "provider": 'provider["registry.terraform.io/czmirek/script"]',
         "instances": [{"schema_version": 0, "private": "bnVsbA==", "attributes": {
             **scripts.settings(name), "id": "id-1", "resource": resource}}]}
        for name, resource in {"a": "v1", "empty": None}.items()]}), "terraform.tfstate")
    tf.run("state", "replace-provider", "-auto-approve", "registry.terraform.io/czmirek/script",
           "orgads/script")
    tf.assert_no_changes()
    tf.assert_no_changes("-refresh=false")


def test_invalid_configurations(tf, scripts):
    invalid = {
        "empty_list": ("delete", [], "`delete` needs at least 1 item"),
        "empty_program": ("read", ["", "a"], "cannot be empty"),
        "null_element": ("update", ["true", None], "update[1] is null"),
        "nul": ("create", ["true", "a\0b"], "`create[1]` must be free of NUL bytes"),
        "nul_directory": ("working_dir", "a\0b", "`working_dir` must be free of NUL bytes"),
        "set_id": ("id", "mine", "id cannot be set"),
        "no_unit": ("timeout", "90", 'with the units ms, s, m and h, such as "90s"'),
        "zero": ("timeout", "0s", "Write a duration between 1ms and 8760h"),
    }
    scripts.write(**{name: {row[0]: row[1]} for name, row in invalid.items()})
    errors = by_resource(tf.plan("-json", code=1))
    for name, (attribute, _, phrase) in invalid.items():
        assert phrase in errors[name]["text"], name
        assert pointed_at(errors[name]).startswith(attribute), name


def test_import_says_what_to_do_instead(tf, scripts):
    scripts.write(a={"create": shell("exit 1")})
    assert "create command that adopts" in tf.run("import", "script.a", "id-1", code=1).text


def test_the_example(tf):
    shutil.copytree(EXAMPLES / "script", tf.dir, dirs_exist_ok=True)
    note = tf.dir / "notes" / "greeting.txt"
    tf.apply()
    assert note.read_text() == tf.outputs()["text"] == "Hello"
    note.write_text("drift")
    tf.apply()
    assert note.read_text() == "Hello"
    note.unlink()
    assert "1 added" in tf.apply("-var", "text=Bye").text
    tf.assert_no_changes("-var", "text=Bye")
    tf.destroy()
    assert not note.exists()


def test_libcurl_is_not_loaded():
    listed = subprocess.check_output(["ldd", BIN / "terraform-provider-script"], text=True)
    assert "libcurl" not in listed
