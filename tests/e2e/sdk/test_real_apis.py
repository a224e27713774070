"""Semantic equality, local settings, timeouts and waiting, through the realapi provider."""
import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.sdk import block, diagnostics, journal, later, resource, take_journal
from support.waiting import wait_until

pytestmark = pytest.mark.slow

CHANGES = ("create", "update", "destroy")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    sources = sorted((Path(__file__).parent / "real_apis").glob("*.c"))
    output = tmp_path_factory.mktemp("realapi") / "terraform-provider-realapi"
    return compile_program(output, sources, ["libstack-plugin"])


@pytest.fixture
def realapi(tf, program):
    tf.override({"example/realapi": program.parent})
    tf.require(realapi="example/realapi")
    return tf


def objects(kind, cases):
    """A resource for each name, which is also its id."""
    return "".join(resource(kind, name, f'id = "{name}"', *lines) for name, lines in cases.items())


def imports(kind, names):
    return "".join(block("import", f"to = {kind}.{name}", f'id = "{name}"') for name in names)


def changes_of(tf, *arguments):
    return {address.split(".")[1]: change for address, change in tf.changes(*arguments).items()
            if address.startswith("realapi_")}


def actions_of(changes):
    return {name: " ".join(change["actions"]) for name, change in changes.items()}


def store(tf, identifier, **attributes):
    (tf.dir / f"{identifier}.json").write_text(json.dumps({"id": identifier, **attributes}))


def edit_stored(tf, identifier, **attributes):
    path = tf.dir / f"{identifier}.json"
    path.write_text(json.dumps({**json.loads(path.read_text()), **attributes}))


def doc(text):
    return [f"doc = {json.dumps(text)}"]


REPLACE = "delete create"
BIG = "123456789012345678901234567890"
# name: (before, after, actions)
SPELLINGS = {
    "spacing": (doc('{"a":1,"b":[2]}'), doc('{ "b": [ 2 ],\n"a": 1 }'), "no-op"),
    "escapes": (doc('{"a/":"\u00e9"}'), doc(r'{"\u0061\/":"\u00e9"}'), "no-op"),
    "numbers": (doc(f"[100,0,0.5,{BIG}]"), doc(f"[1e2,-0.0,5E-1,{BIG}0e-1]"), "no-op"),
    "last_digit": (doc(f"[{BIG}]"), doc(f"[{BIG[:-1]}1]"), REPLACE),
    "array_order": (doc("[1,2]"), doc("[2,1]"), REPLACE),
    "quoted": (doc("1"), doc('"1"'), REPLACE),
    "null_member": (doc("{}"), doc('{"a":null}'), REPLACE),
    "json_null": ([], doc("null"), REPLACE),
    "json_case": (doc('"a"'), doc('"A"'), REPLACE),
    "case": (['name = "Web"'], ['name = "wEB"'], "no-op"),
    "default": (['name = "DEFAULT"'], [], "no-op"),
    "renamed": (['name = "web"'], ['name = "db"'], "update"),
    "callback": (['host = "a"'], ['host = "a."'], "no-op"),
    "other_host": (['host = "a"'], ['host = "b"'], "update"),
    "beside_a_change": (['name = "a"', 'host = "a"', *doc("[1]")],
                        ['name = "A"', 'host = "a."', *doc("[ 1 ]"), "size = 1"], "update"),
    "list": (['name_list = ["a", "b"]'], ['name_list = ["A", "b"]'], "no-op"),
    "list_in_part": (['name_list = ["a", "b"]'], ['name_list = ["A", "c"]'], "update"),
    "set": (['name_set = ["a", "B"]'], ['name_set = ["A", "a", "b"]'], "no-op"),
    "set_grown": (['name_set = ["a"]'], ['name_set = ["A", "b"]'], "update"),
    "map": (['docs = { k = ["1"] }'], ['docs = { k = ["1.0"] }'], "no-op"),
    "map_key": (['docs = { k = ["1"] }'], ['docs = { K = ["1"] }'], "update"),
    "nested": (['one = { name = "a" }', 'by_key = { k = { doc = "[]" } }',
                block("listed", 'host = "a"')],
               ['one = { name = "A" }', 'by_key = { k = { doc = "[ ]" } }',
                block("listed", 'host = "a."')], "no-op"),
    "nested_in_part": (['one = { name = "a" }', 'by_key = { k = { name = "a" } }',
                        block("listed", 'name = "a"')],
                       ['one = { name = "A", size = 1 }',
                        'by_key = { k = { name = "A", size = 1 } }',
                        block("listed", 'name = "A"', "size = 1")], "update"),
    "bag": (['bag = [{ name = "a" }, { name = "B", doc = "1" }, { host = "c" }, { host = "d." }]'],
            ['bag = [{ name = "A" }, { name = "b", doc = "1e0" }, { host = "c." }, { host = "d" }]'
             ], "no-op"),
    "bag_in_part": (['bag = [{ name = "a", size = 1 }, { name = "A", size = 2 }]'],
                    ['bag = [{ name = "A", size = 5 }, { name = "A", size = 2 }]'], "update"),
    "bag_renamed": (['bag = [{ name = "a" }]'], ['bag = [{ name = "b" }]'], REPLACE),
    "bag_duplicates": (['bag = [{ host = "a" }]'], ['bag = [{ host = "a" }, { host = "a." }]'],
                       "update"),
    "blocks_in_part": ([block("loose", 'name = "a"')],
                       [block("loose", 'name = "A"', "size = 1")], "update"),
    "deep": (['deep = [{ parts = [{ name = "a" }] }]'],
             ['deep = [{ size = 1, parts = [{ name = "A" }] }]'], "update"),
    "known_later": ([block("loose", 'name = "a"', "size = 1")],
                    [block("loose", 'name = "A"', "size = terraform_data.one.output")], "update"),
    "spelt_later": (['host = "a"'], ["host = terraform_data.host.output"], "update"),
}


def test_another_spelling_is_no_change(realapi):
    realapi.write(objects("realapi_spelt", {name: case[0] for name, case in SPELLINGS.items()}))
    realapi.apply()
    assert json.loads((realapi.dir / "case.json").read_text())["name"] == "WEB"
    assert realapi.attributes("realapi_spelt.case")["name"] == "Web"
    take_journal(realapi)

    realapi.write(objects("realapi_spelt", {name: case[1] for name, case in SPELLINGS.items()})
                  + later("one", 1) + later("host", '"a."'))
    changes = changes_of(realapi)
    assert actions_of(changes) == {name: case[2] for name, case in SPELLINGS.items()}
    beside = changes["beside_a_change"]
    assert (beside["after"]["name"], beside["after"]["url"]) == ("a", "run 1")
    assert changes["renamed"]["after_unknown"]["url"]
    assert changes["list_in_part"]["after"]["name_list"] == ["A", "c"]
    realapi.apply("saved.tfplan", env={"RUN": "2"})
    assert {line.split()[1] for line in take_journal(realapi, *CHANGES)} == {
        name for name, case in SPELLINGS.items() if case[2] != "no-op" and "later" not in name}
    realapi.assert_no_changes()


def test_a_refresh_shows_only_real_drift(realapi):
    realapi.write(objects("realapi_spelt", {"it": [
        'name = "Web"', 'name_list = ["a", "b"]', 'name_set = ["a", "b"]', *doc('"\u00e9"'),
        'bag = [{ name = "a", size = 1 }]']}))
    realapi.apply()
    edit_stored(realapi, "it", name_list=["A", "C"], name_set=["A", "C"], doc='"e\u0301"',
                bag=[{"name": "A", "size": 2}])
    realapi.apply("-refresh-only")
    state = realapi.attributes("realapi_spelt.it")
    assert (state["name"], state["doc"]) == ("Web", '"\u00e9"')
    assert (state["name_list"], sorted(state["name_set"])) == (["a", "C"], ["C", "a"])
    assert [(part["name"], part["size"]) for part in state["bag"]] == [("a", 2)]


def test_an_import_in_another_spelling_changes_nothing(realapi):
    store(realapi, "it", doc='{"a":1}', name="WEB", host="a.", loose=[{"name": "A", "serial": "s"}])
    realapi.write(objects("realapi_spelt", {"it": [*doc('{ "a": 1 }'), 'name = "web"', 'host = "a"',
                                                   block("loose", 'name = "a"')]})
                  + imports("realapi_spelt", ["it"]))
    assert "1 imported, 0 added, 0 changed, 0 destroyed" in realapi.apply().text
    realapi.assert_no_changes()


def test_an_identity_keeps_its_spelling(realapi):
    realapi.needs((1, 12), None)
    realapi.write(resource("realapi_named", "made", 'name = "one"')
                  + resource("realapi_named", "found", 'name = "two"')
                  + block("import", "to = realapi_named.found", 'identity = { name = "Two" }'))
    assert "1 imported, 1 added, 0 changed, 0 destroyed" in realapi.apply().text
    realapi.write(resource("realapi_named", "made", 'name = "ONE"')
                  + resource("realapi_named", "found", 'name = "two"'))
    assert "0 added, 0 changed, 0 destroyed" in realapi.apply().text
    named = [realapi.instances(f"realapi_named.{name}")[0] for name in ("made", "found")]
    assert [instance["identity"] for instance in named] == [
        {"name": "one"}, {"name": "Two"}]


def test_data_sources_keep_what_was_configured_and_build_any(realapi):
    realapi.write(block('data "realapi_spelt" "it"', *doc("[1]"), 'host = "a"',
                        'name_set = ["a", "b"]',
                        'name_plain = "a"', "local = true")
                  + block('data "realapi_pieces" "it"', 'given = ["a"]'))
    realapi.apply()
    assert realapi.attributes("data.realapi_spelt.it") == {
        "doc": "[1]", "host": "a", "name_set": ["a", "b"], "name_plain": "A", "local": True}
    pieces = realapi.attributes("data.realapi_pieces.it")
    assert pieces["built"]["value"] == [
        {"text": "caf\ufffd", "nothing": None, "copied": ["a"], "\u00e9": [True]}, 2]
    assert pieces["built"]["type"][1][0][1]["copied"] == ["set", "string"]
    assert pieces["grown"]["value"] == {"a": {"b": [1, "two"]}}
    assert {key: entry["value"] for key, entry in pieces["alike"].items()} == {
        "x": {"n": 1}, "y": {"n": None}}
    assert journal(realapi) == ["release none yet", "release second", "release first"]


def parts(kind, **numbers):
    return [block(kind, f'name = "{name}"', f"local = {number}")
            for name, number in numbers.items()]


def timeouts(**limits):
    return block("timeouts", *(f'{name} = "{limit}"' for name, limit in limits.items()))


@pytest.mark.parametrize("kind", ["realapi_local", "realapi_fixed"])
def test_local_settings_survive_replies_and_do_not_replace(realapi, kind):
    has_update = kind == "realapi_local"
    # name: (before, after, actions)
    cases = {
        "kept": (["local_force = true", timeouts(create="9m"), *parts("loose", a=1, b=2)],) * 2
        + ("no-op",),
        "forced": ([], ["local_force = true"], "update"),
        "noted": ([], ['local_note = "a"'], "update"),
        "unnoted": (['local_note = "a"'], [], "update"),
        "in_list": (parts("listed", a=1), parts("listed", a=2), "update"),
        "in_set": (parts("loose", a=1, b=2), parts("loose", a=2, b=1), "update"),
        "timed": ([], [timeouts(create="9m")], "update"),
        "imaged": ([], ['local_image = "a"'], REPLACE),
        "sized": ([], ["size = 1", "local_force = true"], "update" if has_update else REPLACE),
    }
    realapi.write(objects(kind, {name: case[0] for name, case in cases.items()}))
    realapi.apply()
    assert take_journal(realapi, "force kept") == ["force kept true"]

    realapi.write(objects(kind, {name: case[1] for name, case in cases.items()}))
    assert actions_of(changes_of(realapi)) == {name: case[2] for name, case in cases.items()}
    realapi.apply("saved.tfplan")
    assert {line.split()[1] for line in take_journal(realapi, "update")} == (
        set(cases) - {"kept", "timed", "imaged"} if has_update else set())
    realapi.assert_no_changes()
    state = realapi.attributes(f"{kind}.in_set")
    assert {part["name"]: part["local"] for part in state["loose"]} == {"a": 2, "b": 1}
    assert state["local_secret"] == "shown once"


def test_an_import_is_not_replaced_for_what_it_cannot_read(realapi):
    def write(image, *more):
        realapi.write("".join(
            objects(kind, {f"{kind}_{name}": lines for name, lines in {
                "bare": parts("loose", a=7), "set": [f'local_image = "{image}"', *more,
                                                     "local_force = true", *parts("loose", a=1)],
            }.items()}) for kind in kinds))

    kinds = ["realapi_local", "realapi_fixed"]
    for kind in kinds:
        for name in "bare", "set":
            store(realapi, f"{kind}_{name}", loose=[{"name": "A", "serial": "s"}], touched="t")
    realapi.write("".join(imports(kind, [f"{kind}_bare", f"{kind}_set"]) for kind in kinds),
                  "in.tf")
    write("a", "size = 1")
    assert actions_of(changes_of(realapi))["realapi_fixed_set"] == REPLACE
    write("a")
    shown = realapi.apply().text
    assert "4 imported, 0 added, 2 changed, 0 destroyed" in shown
    assert "The import could not read all of `local_image`" in shown
    write("b")
    assert actions_of(changes_of(realapi)) == {
        "realapi_local_bare": "no-op", "realapi_fixed_bare": "no-op",
        "realapi_local_set": REPLACE, "realapi_fixed_set": REPLACE}
    realapi.destroy()


def test_the_timeouts_block_is_described_and_checked(realapi):
    schema = json.loads(realapi.run("providers", "schema", "-json").stdout)
    (schema,) = schema["provider_schemas"].values()
    slow = schema["resource_schemas"]["realapi_slow"]["block"]["block_types"]["timeouts"]
    assert slow["nesting_mode"] == "single"
    assert set(slow["block"]["attributes"]) == {"create", "read", "update", "delete"}
    assert "The default is `4m`." in slow["block"]["attributes"]["delete"]["description"]

    realapi.write(objects("realapi_slow",
                          {"it": [timeouts(create="5", read="0s", delete="1h30m")]}))
    errors = diagnostics(realapi, "validate")
    assert sorted(error.code for error in errors) == ['create = "5"', 'read = "0s"']
    assert all("must be a duration between 1ms and 8760h" in error.text for error in errors)


def test_a_change_of_timeouts_only_changes_the_state(realapi):
    cases = {
        "added": ([], [timeouts(create="1h")]),
        "changed": ([timeouts(read="1h")], [timeouts(read="2h")]),
        "removed": ([timeouts(delete="1h")], []),
        "emptied": ([timeouts(delete="1h")], [timeouts()]),
        "hooked": (['way = "replace"'], ['way = "replace"', timeouts(create="1h")]),
        "unknown": ([], [block("timeouts", "create = terraform_data.limit.output")]),
        "older": ([], [timeouts(update="1h")]),
    }
    realapi.write(objects("realapi_slow", {name: case[0] for name, case in cases.items()}))
    realapi.apply()
    take_journal(realapi)
    state = realapi.state()
    (older,) = [entry for entry in state["resources"] if entry["name"] == "older"]
    del older["instances"][0]["attributes"]["timeouts"]
    realapi.write(json.dumps(state), "terraform.tfstate")

    realapi.write(objects("realapi_slow", {name: case[1] for name, case in cases.items()})
                  + later("limit", '"1h"'))
    changes = changes_of(realapi)
    assert actions_of(changes) == dict.fromkeys(cases, "update")
    assert all(change["after"]["looks"] == 0 for change in changes.values())
    realapi.apply("saved.tfplan")
    assert journal(realapi) == []
    assert realapi.attributes("realapi_slow.unknown")["timeouts"]["create"] == "1h"
    realapi.assert_no_changes()


def errors_by_owner(tf, command, stall, *arguments):
    found = {}
    for error in diagnostics(tf, command, *arguments, env={"STALL": stall}):
        found.setdefault(error.owner.split(".")[-1], []).append(error)
    return found


@pytest.mark.threads
def test_a_timeout_cancels_the_call_and_says_how_to_raise_it(realapi):
    short = timeouts(create="150ms")
    realapi.write(objects("realapi_slow", {
        **{way: [f'way = "{way}"', short] for way in ("never", "poll", "silent", "late")},
        **{way: [f'way = "{way}"'] for way in ("soon", "break")}}))
    errors = errors_by_owner(realapi, "apply", "create")
    start = "Timed out: Creating realapi_slow took longer than its `create` timeout of 150ms"
    advice = ". To allow more time, set a longer `create` in its `timeouts` block."
    assert {name: sorted(error.text for error in found) for name, found in errors.items()} == {
        "never": [f"{start}, while waiting for the boot{advice}"],
        "poll": ["Stopped: The descriptor is readable.", start + advice],
        "silent": [start + advice],
        "break": ["Broken: It will never boot."]}
    assert errors["never"][0].code == 'create = "150ms"'
    assert {entry["name"]: entry["instances"][0].get("status")
            for entry in realapi.state()["resources"] if entry["instances"]} == {
        "late": None, "soon": None, "silent": "tainted"}
    assert realapi.attributes("realapi_slow.soon")["looks"] == 3


@pytest.mark.threads
def test_each_operation_has_its_own_timeout(realapi):
    limits = timeouts(read="110ms", delete="120ms")
    realapi.write(objects("realapi_slow", {"it": [limits]}))
    realapi.apply()
    before = realapi.attributes("realapi_slow.it")
    realapi.write(objects("realapi_slow", {"it": [limits, 'way = "never"']}))
    (error,) = errors_by_owner(realapi, "apply", "update")["it"]
    assert "its `update` timeout of 150ms" in error.text
    (error,) = diagnostics(realapi, "destroy", env={"STALL": "destroy"})
    assert "its `delete` timeout of 120ms" in error.text and "apply that change first" in error.text
    realapi.write(block('data "realapi_slow" "found"', 'id = "found"'), "data.tf")
    errors = errors_by_owner(realapi, "plan", "read")
    assert "`read` timeout of 110ms" in errors["it"][0].text
    assert "-refresh=false" in errors["it"][0].text
    assert "`read` timeout of 100ms" in errors["found"][0].text
    assert "-refresh=false" not in errors["found"][0].text
    assert realapi.attributes("realapi_slow.it") == before


@pytest.mark.threads
def test_an_interrupt_ends_a_wait_and_is_no_timeout(realapi):
    realapi.write(objects("realapi_slow", {"it": []}))
    realapi.env["STALL"] = "create"
    with realapi.start("apply", "-auto-approve") as process:
        wait_until(lambda: "look it" in journal(realapi))
        os.kill(process.pid, signal.SIGINT)
        shown = " ".join(process.communicate(timeout=60)[0].split())
    assert "realapi_slow was cancelled while waiting for the boot" in shown
    assert "Timed out" not in shown


def test_waiters_do_not_wake_together(realapi):
    realapi.write(objects("realapi_slow", {f"n{index}": ['way = "soon"'] for index in range(10)}))
    log = realapi.apply(env={"STALL": "create", "TF_LOG_PROVIDER": "debug"}).stderr
    pauses = sorted(int(pause) for pause in re.findall(r"Waiting (\d+) ms for the boot", log))
    assert len(pauses) == 20
    for longest, drawn in (100, pauses[:10]), (200, pauses[10:]):
        assert longest // 2 <= drawn[0] < drawn[-1] <= longest


def test_mistakes_in_timeouts_are_reported_at_start_up(tmp_path):
    (tmp_path / "wrong.c").write_text("""
        #include <stack/plugin.h>
        static void none(stack_tf_call *call, stack_tf_value *self) { (void)call, (void)self; }
        static const stack_tf_resource bare = {.name = "w_bare", .create = none,
                                               .timeouts = {.create = "soon", .update = "1m"}};
        static const stack_tf_attribute taken[] = {
            {.name = "timeouts", .type = "bool", .flags = STACK_TF_OPTIONAL}, {0}};
        static const stack_tf_data_source data = {.name = "w_data", .attributes = taken,
                                                  .read = none, .timeouts = {.destroy = "1m"}};
        static const stack_tf_provider provider = {
            .address = "example/w", .resources = (const stack_tf_resource *const[]){&bare, 0},
            .data_sources = (const stack_tf_data_source *const[]){&data, 0}};
        int main(int argc, char **argv) { return stack_tf_main(&provider, argc, argv); }
    """)
    wrong = compile_program(tmp_path / "wrong", [tmp_path / "wrong.c"], ["libstack-plugin"])
    result = subprocess.run([wrong, "-schema"], capture_output=True, text=True)
    assert result.returncode == 1
    for mistake in ["resource w_bare: `timeouts.create` must be a duration",
                    "resource w_bare: `timeouts.update` needs a handler for `update`",
                    "data source w_data: `timeouts.destroy` needs a handler for `destroy`",
                    "data source w_data.timeouts: is declared twice"]:
        assert mistake in result.stderr
