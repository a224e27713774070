"""What `create` and `read` print. Bad output is never taken for a deleted object."""
from support.diagnostics import by_resource


def after_read_prints(scripts, outputs):
    scripts.create(*outputs)
    for name, output in outputs.items():
        scripts.prints(name, "read", output)


def test_output_that_means_gone(tf, scripts):
    outputs = {"empty_id": '{"id": "", "resource": "v1"}', "no_id": "{}", "null_id": '{"id": null}',
               "only_null": "null\n", "nothing": "", "newline": "\n",
               "only_resource": '{"resource": "v1"}', "and_more": '{"ID": null, "status": 404}'}
    after_read_prints(scripts, outputs)
    scripts.on("newline", "read", "echo; echo >&2")
    scripts.on("no_id", "read", "echo {}; echo not found >&2")
    result = tf.apply("-refresh-only", "-json")
    assert tf.state()["resources"] == []
    warnings = by_resource(result, "warning")
    assert warnings.keys() == {"nothing", "newline"}
    assert "printed nothing" in warnings["nothing"]["text"]


def test_output_that_read_accepts(tf, scripts):
    rows = {
        "other_id": ('{"id": "id-2", "resource": "v2"}', "v2"),
        "bom": ('\ufeff{"id": "id-1", "resource": "v2"}\r\n', "v2"),
        "letter_case": ('{"Id": "id-1", "resource": "old", "RESOURCE": "v2"}', "v2"),
        "other_keys": ('{"id": "id-1", "size": [1e999, 123456789012345678901234]}', ""),
        "nul": ('{"id": "id-1", "resource": "a\\u0000b"}', "a\0b"),
        "not_utf8": (b'{"id": "id-1", "resource": "\xff \\ud800"}', "\ufffd \ufffd"),
    }
    after_read_prints(scripts, {name: row[0] for name, row in rows.items()})
    tf.apply("-refresh-only")
    for name, (_, resource) in rows.items():
        assert (scripts.stored(name)["id"], scripts.stored(name)["resource"]) == ("id-1", resource)


def test_bad_output_from_read_is_an_error_that_keeps_the_state(tf, scripts):
    rows = {
        "prose": ("hunter2 not found", "not JSON, at byte offset 0"),
        "trailer": ('{"id": "id-1"} hunter2', "not JSON, at byte offset 15"),
        "cut_off": ('{"id": "hunter2', "not JSON, at byte offset 15"),
        "utf16": ('{"id": "id-1"}'.encode("utf-16"), "in UTF-8"),
        "array": ('["hunter2"]', "not an object"),
        "deep": ('{"a": ' + "[" * 100_000, "nested over 10000 deep"),
        "numeric_id": ('{"id": 1}', 'a number as "id"'),
        "object": ('{"id": "id-1", "resource": {"hunter2": 1}}', 'an object as "resource"'),
        "failed": ('{"id": ""}', "exit status 1"),
        "other_keys": ('{"message": "hunter2 is rate limited"}', 'neither "id" nor "resource"'),
        "only_stderr": ("", "nothing on stdout and a message on stderr"),
    }
    after_read_prints(scripts, {name: row[0] for name, row in rows.items()})
    scripts.on("failed", "read", "cat failed.read.out; exit 1")
    scripts.on("only_stderr", "read", "echo; echo connection refused >&2")
    result = tf.apply("-json", code=1)
    errors = by_resource(result)
    assert "hunter2" not in result.text
    assert "connection refused" in errors["only_stderr"]["text"]
    for name, (_, phrase) in rows.items():
        assert phrase in errors[name]["text"], name
        assert scripts.stored(name)["resource"] == "v1"
        assert scripts.actions(name) == ["read"]


def test_bad_output_from_create(tf, scripts):
    outputs = {"nothing": "", "no_id": '{"resource": "v1"}', "numeric_id": '{"id": 1}',
               "prose": "done", "good_id": '{"id": "id-1", "resource": 2}'}
    for name, output in outputs.items():
        scripts.prints(name, "create", output)
    scripts.write(**{name: {} for name in outputs})
    errors = by_resource(tf.apply("-json", code=1))
    for name in outputs:
        assert "ran, and may have left an object" in errors[name]["text"], name
    assert 'a number as "resource"' in errors["good_id"]["text"]
    (resource,) = [entry for entry in tf.state()["resources"] if entry["instances"]]
    (instance,) = resource["instances"]
    assert (resource["name"], instance["status"]) == ("good_id", "tainted")
    assert instance["attributes"]["id"] == "id-1"


def test_stdout_is_limited_and_both_pipes_are_drained(tf, scripts):
    scripts.create("ignored")
    scripts.on("ignored", "update", "head -c 20000000 /dev/zero")
    scripts.on("endless", "create", "exec yes")
    scripts.on("at_limit", "create", """
        head -c 1000000 /dev/zero >&2
        head -c $((16 * 1024 * 1024 - 10)) /dev/zero | tr '\\0' ' '
        printf '{"id":"a"}'""")
    scripts.write(ignored={"working_dir": "."}, endless={}, at_limit={})
    errors = by_resource(tf.apply("-json", code=1))
    assert errors.keys() == {"endless"}
    assert "more than 16 MiB" in errors["endless"]["text"]
    assert scripts.stored("at_limit")["id"] == "a"
    assert scripts.stored("ignored")["working_dir"] == "."


def test_a_placeholder_that_no_argument_can_hold(tf, scripts):
    targets = {"fits": "x" * 131071, "large": "x" * 131072, "nul": "a\0b"}
    scripts.create(*targets)
    for name, target in targets.items():
        scripts.prints(name, "target_state", target)
    errors = by_resource(tf.apply("-json", code=1))
    assert scripts.calls("fits")[-1] == ["update", "id-1", targets["fits"]]
    assert "##CS## in it stands for 131072 bytes" in errors["large"]["text"]
    assert "limit for one argument is 131071" in errors["large"]["text"]
    assert "##CS## in update[5] stands for 3 bytes that hold a NUL" in errors["nul"]["text"]
    assert scripts.stored("large")["resource"] == "v1"
