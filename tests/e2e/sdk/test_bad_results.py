"""No value that a handler sets crashes Terraform, loses an object or keeps a plan from settling."""
import json
import random
import unicodedata
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.sdk import block, diagnostics, outputs, resource

SPLIT, JOINED = "e\u0301", "\u00e9"
MIXED = "has elements of different types"
UNTYPED = "is null, unknown or empty where other elements hold a value"
COLLIDES = "has two keys that are the same in Unicode's normal form"
# What the handler sets, and what the error says.
UNFIT = {
    "map": ({"map": {"a": 1, "b": "x"}}, f"`map` {MIXED}"),
    "list": ({"list": [None, 1, True]}, f"`list` {MIXED}"),
    "set": ({"set": ["x", []]}, f"`set` {MIXED}"),
    "names": ({"list": [{"a": 1}, {"b": 1}]}, f"`list` {MIXED}"),
    "lengths": ({"list": [[1], [1, 2]]}, f"`list` {MIXED}"),
    "inner": ({"lists": {"a": [1, "x"], "b": [2]}}, f'`lists["a"]` {MIXED}'),
    "outer": ({"lists": {"a": [1], "b": ["x"]}}, f"`lists` {MIXED}"),
    "rows": ({"rows": [{"id": "a", "extra": 1}, {"id": "b", "extra": "x"}]}, f"`rows` {MIXED}"),
    "block": ({"holder": {"map": {"a": 1, "b": "x"}}}, f"`holder.map` {MIXED}"),
    "empty": ({"lists": {"a": [1], "b": []}}, f'`lists["b"]` {UNTYPED}'),
    "null_row": ({"rows": [{"extra": 1}, None]}, f"`rows[1]` {UNTYPED}"),
    "object_keys": ({"any": {SPLIT: 1, JOINED: 2}}, f"`any` {COLLIDES}"),
    "map_keys": ({"map": {SPLIT: 1, JOINED: 2}}, f"`map` {COLLIDES}"),
}
# What the handler sets, and what Terraform then holds.
FIT = {
    "null": ("map", {"a": None, "b": 1}, None),
    "inner_null": ("list", [{"a": None, "b": [1]}, {"a": "x", "b": [None]}], None),
    "row_without": ("rows", [{"id": "a", "extra": None}, {"id": "b", "extra": [1]}], None),
    "only_nulls": ("lists", {"a": [None], "b": ["x"]}, None),
    "mixed_object": ("any", {"a": 1, "b": ["x", 2]}, None),
    "split_key": ("any", [{SPLIT: 1, "f": "x"}], [{JOINED: 1, "f": "x"}]),
    "repeated": ("set", [1, 1.0], [1]),
    "repeated_text": ("names", [SPLIT, JOINED, JOINED], [JOINED]),
    "typed_keys": ("tags", {SPLIT: "x", JOINED: "x"}, {JOINED: "x"}),
}


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("badresult") / "terraform-provider-badresult",
                           [Path(__file__).parent / "bad_results/main.c"], ["libstack-plugin"])


def with_badresult(tf, program):
    tf.override({"example/badresult": program.parent})
    tf.require(badresult="example/badresult")
    return tf


@pytest.fixture
def badresult(tf, program):
    return with_badresult(tf, program)


def told(handler, values):
    return f"on_{handler} = {json.dumps(json.dumps(values))}"


def it(name, *lines, mode="resource"):
    return block(f'{mode} "badresult_it" "{name}"', *lines)


def errors(tf, command):
    found = {}
    for entry in diagnostics(tf, command):
        found[entry.owner] = found.get(entry.owner, "") + entry.text
    return found


def test_an_unfit_value_is_an_error_and_the_new_object_is_kept(badresult):
    badresult.write("".join(it(name, told("create", row[0])) for name, row in UNFIT.items()))
    found = errors(badresult, "apply")
    for name, (_, phrase) in UNFIT.items():
        assert f"Bug in the provider: {phrase}" in found[f"badresult_it.{name}"]
        (instance,) = badresult.instances(f"badresult_it.{name}")
        assert (instance["status"], instance["attributes"]["id"]) == ("tainted", "made")
    assert [row["id"] for row in badresult.attributes("badresult_it.rows")["rows"]] == ["a", "b"]
    badresult.destroy()
    assert badresult.state()["resources"] == []


def test_every_other_handler_is_checked_too(badresult):
    badresult.needs((1, 10), (1, 11))
    mixed = UNFIT["map"][0]
    refreshed = it("read", told("read", mixed))
    badresult.write(refreshed)
    badresult.apply()
    badresult.write(
        refreshed + it("plan", told("plan", mixed)) + it("data", told("read", mixed), mode="data")
        + it("open", told("read", mixed), mode="ephemeral"))
    assert [MIXED in entry.text for entry in diagnostics(badresult, "plan")] == [True] * 4
    argument = json.dumps(json.dumps(mixed["map"]))
    badresult.write(outputs(call=f"provider::badresult::map({argument})"))
    (error,) = diagnostics(badresult, "plan")
    assert f"The value of map {MIXED}" in error.text


def test_what_terraform_can_hold_is_stored(badresult):
    badresult.write("".join(
        it(name, told("create", {attribute: given}), told("read", {attribute: given}))
        + outputs(**{name: f"badresult_it.{name}.{attribute}"})
        for name, (attribute, given, _) in FIT.items()
    ) + it("open_member", 'rows = [{ extra = "x" }, { id = "b" }]'))
    badresult.apply()
    assert badresult.outputs() == {name: held or given for name, (_, given, held) in FIT.items()}
    badresult.assert_no_changes()


def test_a_configuration_that_cannot_be_stored_is_the_users_error(badresult):
    lists = 'lists = { a = ["x"], b = [] }'
    badresult.write(it("empty", lists) + it("empty", lists, mode="data")
                    + it("infinite", "any = [pow(10, 400)]"))
    found = errors(badresult, "plan")
    assert f'Invalid value: `lists["b"]` {UNTYPED}' in found["badresult_it.empty"]
    assert f'Invalid value: `lists["b"]` {UNTYPED}' in found["data.badresult_it.empty"]
    assert "Invalid value: `any[0]` is infinite" in found["badresult_it.infinite"]


def test_an_identity_is_compared_in_normal_form(badresult):
    badresult.needs((1, 12), None)
    identity = {"id": f"caf{SPLIT}", "key": ["a", "\u212a", "\u1112\u1161\u11ab"]}
    same = it("same", told("create", identity), told("read", identity))
    badresult.write(same)
    badresult.apply()
    assert badresult.instances("badresult_it.same")[0]["identity"] == {
        "id": f"caf{JOINED}", "key": ["a", "K", "\ud55c"]}
    badresult.assert_no_changes()

    badresult.write(same
                    + it("other", told("create", identity), told("read", {"id": "cafe\u0300"})))
    badresult.apply()
    (error,) = diagnostics(badresult, "plan")
    assert error.owner == "badresult_it.other" and "`id` changed, but it is part of" in error.text


def test_keys_are_normalised_as_terraform_normalises_them(badresult):
    """Terraform rejects the reply if one key differs from its own normal form."""
    characters = [chr(code) for code in range(0x30000)]
    marks = [one for one in characters if unicodedata.combining(one)]
    whole = [one for one in characters if unicodedata.decomposition(one)[:1] not in ("", "<")]
    whole += ["\uac00", "\uac01", "\ud7a3"]
    split = [unicodedata.normalize("NFD", one) for one in whole]
    choose = random.Random(1).choice
    texts = [*whole, *split, *(f"a{mark}\u0323\u0301" for mark in marks), "a" + "\u0301\u0323" * 40,
             *(f"\uac00{chr(code)}" for code in range(0x11A6, 0x11C4)),
             *(choose(split[:900]) + choose(marks[:90]) + choose(marks[:90]) for _ in range(1000))]
    given = {f"{index} {text}": text for index, text in enumerate(texts)}
    badresult.write(it("all", told("read", {"any": given}), mode="data"))
    badresult.apply()
    held = badresult.attributes("data.badresult_it.all")["any"]["value"]
    assert len(held) == len(given)
    assert [key for key, text in held.items() if key.split(" ", 1)[1] != text] == []


def check_numbers(tf, more):
    sums = ["pow(2, -44)", "-pow(2, -24)", "pow(2, -1074)", "1 / 3", "9007199254740993", "0.1",
            "pow(1 / 1099511627776, 1)", "tonumber(tostring(pow(2, 70)))", *more]
    tf.write("".join(resource("badresult_it", f"n{index}", f"ratio = {text}")
                     for index, text in enumerate(sums))
             + it("powers", "any = [for n in range(1, 1024) : pow(2, -n)]")
             + it("subnormal", "any = [for n in range(1024, 1075) : [pow(2, -n), pow(1.99, -n)]]"))
    tf.apply()
    tf.assert_no_changes()


def test_numbers_plan_no_change_after_an_apply(badresult):
    check_numbers(badresult, ["pow(3, 39)"])


def test_numbers_under_a_terraform_that_sends_large_ones_as_doubles(old_tf, program):
    check_numbers(with_badresult(old_tf, program), ["pow(2, 64)", "pow(2, 70)", "pow(2, 89)"])
