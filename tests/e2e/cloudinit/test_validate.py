"""Errors, each at its attribute."""
from support.cloudinit import CASES, user_data, write_blocks
from support.diagnostics import by_resource, pointed_at
from support.hcl import Expression

PART = {"content": "a"}
LATER = Expression("terraform_data.later.output")


def later(value):
    return f'resource "terraform_data" "later" {{ input = {value} }}\n'


# The configuration, a phrase of the error, and the start of the line that it marks.
INVALID = {
    "no_part": (CASES["error-no-part"]["config"], "`part` needs at least 1", ""),
    "empty_type": (CASES["error-empty-content-type"]["config"], "must not be empty",
                   "content_type"),
    "gzip_alone": (CASES["error-gzip-without-base64"]["config"], "Set gzip = false",
                   "base64_encode"),
    "boundary_character": (CASES["error-boundary-character"]["config"], "1 to 70", "boundary"),
    **{f"boundary_{index}": ({"boundary": boundary, "part": [PART]}, "1 to 70", "boundary")
       for index, boundary in enumerate(["", "a" * 71, "a ", "é", "a\0b", "a\n", "a*", " "])},
    "null_content": ({"part": [{"content": None}]}, "`part[0].content` is required", "content"),
    "order_fraction": ({"part": [{**PART, "order": 1.5}]}, "must be a whole number", "order"),
    "order_on_some": ({"part": [{**PART, "order": 1}, PART]}, "part[1] has none", ""),
    "encoding": ({"part": [{**PART, "transfer_encoding": "8bit"}]}, "must be one of: 7bit base64",
                 "transfer_encoding"),
    "size_zero": ({"max_size": 0, "part": [PART]}, "at least 1", "max_size"),
    "size_fraction": ({"max_size": 999.5, "part": [PART]}, "must be a whole number", "max_size"),
    "size_exceeded": ({"max_size": 10, "part": [PART]}, "max_size allows 10", "max_size"),
}


def test_invalid_configurations(tf):
    for mode in ("data", "resource"):
        write_blocks(tf, {name: row[0] for name, row in INVALID.items()}, modes=(mode,))
        errors = by_resource(tf.plan("-json", code=1))
        assert errors.keys() == INVALID.keys()
        for name, (_, phrase, line) in INVALID.items():
            assert phrase in errors[name]["text"], name
            assert pointed_at(errors[name]).startswith(line), name


def test_a_bad_boundary_that_was_unknown_leaves_nothing_tainted(tf):
    write_blocks(tf, {"boot": {"boundary": LATER, "part": [PART]}}, extra=later('"a@b"'))
    tf.plan()
    assert "`boundary` must be 1 to 70" in tf.apply(code=1).text
    assert tf.instances("cloudinit_config.boot") == []


def test_unknown_values_are_not_judged(tf):
    write_blocks(tf, {
        "gzip": {"gzip": Expression(f"{LATER} == 0"), "base64_encode": False, "part": [PART]},
        "base64": {"base64_encode": Expression(f"{LATER} > 0"), "part": [PART]},
        "order": {"part": [{**PART, "order": LATER}, {**PART, "order": 1}]},
        "size": {"max_size": LATER, "part": [PART]},
        "longest_boundary": {"boundary": "'()+_,-./:=? " + "z" * 57, "part": [PART]},
    }, extra=later(500))
    tf.apply()
    assert tf.attributes("cloudinit_config.gzip")["rendered"].startswith("Content-Type")


def test_max_size_counts_bytes_after_gzip_and_before_base64(tf):
    parts = [{"content": "é" * 3000, "transfer_encoding": "7bit"}]
    configs = {"packed": {"part": parts}, "encoded": {"gzip": False, "part": parts},
               "plain": {"gzip": False, "base64_encode": False, "part": parts}}
    write_blocks(tf, configs)
    tf.apply()
    sizes = {name: len(user_data(tf.attributes(f"cloudinit_config.{name}"))) for name in configs}

    write_blocks(tf, {name: {**configs[name], "max_size": sizes[name]} for name in configs})
    assert {tuple(change["actions"]) for change in tf.changes().values()} == {("update",)}
    write_blocks(tf, {name: {**configs[name], "max_size": sizes[name] - 1} for name in configs})
    text = tf.run("validate", code=1).text
    assert text.count("User data too large") == 3
    assert f"is {sizes['packed']} bytes after gzip" in text


def test_max_size_is_checked_once_late_content_is_known(tf):
    write_blocks(tf, {"boot": {"max_size": 10, "part": [{"content": LATER}]}}, extra=later('"a"'))
    tf.plan()
    assert "User data too large" in tf.apply(code=1).text
    assert tf.instances("cloudinit_config.boot") == []
