"""Replies of APIs with ordinary habits, to handlers that pass them to stack_tf_set_json."""
import json
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.sdk import block, diagnostics, resource, take_journal

pytestmark = pytest.mark.slow

# Each case runs twice: filled whole, and one attribute at a time.
WAYS = ("whole", "parts")
MASK = "********"


class Api:
    """Writes each case's configuration and replies, and reads what Terraform made of them."""

    def __init__(self, tf):
        self.tf = tf

    def configure(self, cases, kind="habits_thing", importing=False):
        """A value that is a tuple holds HCL."""
        text = ""
        for name, settings in ((f"{way}_{case}", cases[case]) for way in WAYS for case in cases):
            text += resource(kind, name, f'name = "{name}"', *(
                f"{key} = {value[0] if isinstance(value, tuple) else json.dumps(value)}"
                for key, value in settings.items()))
            if importing:
                text += block("import", f"to = {kind}.{name}", f'id = "{name}"')
        self.tf.write(text)

    def reply(self, operations, case, *replies):
        """A reply gets the id, the name and `on`, unless it is text or gives them as `...`."""
        for name in (f"{way}_{case}" for way in WAYS):
            lines = [reply if isinstance(reply, str) else json.dumps({
                key: value for key, value in {"id": name, "name": name, "on": True, **reply}.items()
                if value is not ...}) for reply in replies]
            for operation in operations.split():
                self.tf.write("\n".join(lines) + "\n", f"{name}.{operation}")

    @staticmethod
    def merged(by_name):
        """By case, once it is clear that the two ways agree."""
        found = [{name.split("_", 1)[1]: json.loads(json.dumps(value).replace(f"{way}_", ""))
                  for name, value in by_name.items() if name.startswith(way)} for way in WAYS]
        assert found[0] == found[1]
        return found[0]

    def stored(self):
        return self.merged({
            entry["name"]: {**instance["attributes"], "status": instance.get("status")}
            for entry in self.tf.state()["resources"] for instance in entry["instances"]})

    def changes(self, *arguments):
        return self.merged({address.split(".")[1]: change
                            for address, change in self.tf.changes(*arguments).items()})

    def actions(self):
        return {case: " ".join(change["actions"]) for case, change in self.changes().items()}

    def messages(self, *arguments, **options):
        found = {}
        for message in diagnostics(self.tf, *arguments, **options):
            found.setdefault(message.owner.split(".")[-1], []).append(message.text)
        return {name: " ".join(texts) for name, texts in found.items()}


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    output = tmp_path_factory.mktemp("habits") / "terraform-provider-habits"
    return compile_program(output, [Path(__file__).parent / "habits/main.c"], ["libstack-plugin"])


@pytest.fixture
def api(tf, program):
    tf.override({"example/habits": program.parent})
    tf.require(habits="example/habits")
    return Api(tf)


def assert_each_says(messages, expected):
    assert set(messages) == {f"{way}_{case}" for way in WAYS for case in expected}
    for name, text in messages.items():
        assert expected[name.split("_", 1)[1]] in text, name


def test_a_read_never_loses_the_object(api):
    # name: (reply, error)
    cases = {
        "refused": ('{"ok":false}', "gave no `id`, so the state is left as it was"),
        "blank": ({"id": ""}, "gave no `id`"),
        "nameless": ({"name": ...}, "gave no `name`"),
        "textless": ("NULL", "was given NULL for its JSON"),
        "misfit": ({"size": [1]}, "`size` has the type number, but the JSON is an array"),
    }
    api.configure(dict.fromkeys(cases, {}))
    for case in cases:
        api.reply("create", case, {})
        api.reply("read", case, cases[case][0])
    api.tf.apply()
    before = api.stored()
    assert_each_says(api.messages("apply"), {case: cases[case][1] for case in cases})
    assert api.stored() == before

    state = api.tf.state()
    for entry in state["resources"]:
        entry["instances"][0]["attributes"]["id"] = None
        entry["instances"][0].pop("identity", None)
    api.tf.write(json.dumps(state), "terraform.tfstate")
    take_journal(api.tf)
    for arguments in [["plan"], ["destroy", "-refresh=false"]]:
        errors = diagnostics(api.tf, *arguments)
        assert errors and all("with `state rm` and import" in error.text for error in errors)
    assert take_journal(api.tf, "") == []

    (api.tf.dir / "terraform.tfstate").unlink()
    api.configure({"refused": {}}, importing=True)
    errors = diagnostics(api.tf, "plan")
    assert errors and all("gave no `id`" in error.text for error in errors)


def test_a_create_keeps_what_fits(api):
    converted = {"text": "1500", "size": 7, "flag": True, "tags": {"a": "true", "b": "0.025"}}
    api.configure({"misfit": {"size": 3, "disk": {"size": 1}}, "converted": converted,
                   "odd_id": {}, "no_id": {}, "polled": {}, "lost": {}})
    api.reply("create", "misfit", {"size": {}, "disk": {"size": 1, "labels": [[]]}, "visits": 2})
    api.reply("create", "converted", '{"id":5,"name":"NAME","on":"1","text":1.50e3,"size":"+07",'
              '"flag":"true","tags":{"a":true,"b":25e-3},"visits":""}')
    for way in WAYS:
        path = api.tf.dir / f"{way}_converted.create"
        path.write_text(path.read_text().replace("NAME", path.stem))
    api.reply("create", "odd_id", {"id": {}})
    api.reply("create", "no_id", {"id": ...})
    api.reply("create", "polled", {}, '{"ok":false}', {"id": ..., "visits": 0})
    api.reply("create", "lost", {"visits": 1}, {"visits": []})
    assert_each_says(api.messages("apply"), {
        "misfit": "has the type", "odd_id": "gave no `id`, so nothing is stored",
        "no_id": "import it or delete it", "lost": "`visits` has the type number"})
    stored = api.stored()
    assert {case: (found["id"], found["status"], found["visits"])
            for case, found in stored.items()} == {
        "misfit": ("misfit", "tainted", 2), "converted": ("5", None, None),
        "polled": ("polled", None, 0), "lost": ("lost", "tainted", 1)}
    assert (stored["misfit"]["size"], stored["misfit"]["disk"]["size"]) == (3, 1)
    assert {key: stored["converted"][key] for key in converted} == converted
    assert {found["mark"] for found in stored.values()} == {"written"}


def test_an_update_keeps_what_fits(api):
    api.configure({"it": {}})
    api.reply("create read", "it", {})
    api.tf.apply()
    api.configure({"it": {"size": 1, "text": "new"}})
    api.reply("update", "it", {"id": ..., "size": [], "text": "new", "visits": 2})
    assert_each_says(api.messages("apply"), {"it": "`size` has the type number"})
    stored = api.stored()["it"]
    assert [stored[key] for key in ("id", "size", "text", "visits")] == ["it", 1, "new", 2]


def test_a_data_source_keeps_the_form_of_its_arguments_only(api):
    api.tf.write("".join(block(f'data "habits_lookup" "{way}_it"', f'name = "{way}_it"', "size = 0")
                         for way in WAYS))
    results = {"visits": 0, "disks": [{"size": 0, "labels": []}]}
    api.reply("read", "it", {"text": "", "issued": MASK, **results})
    api.tf.apply()
    assert api.stored()["it"] == {"name": "it", "text": None, "size": 0, "issued": None,
                                  "status": None, **results}


EMPTY = {"text": "", "size": 0, "flag": False, "toys": [], "tags": {}, "extra": {}, "disks": [],
         "pair": {"a": "", "b": []}, "disk": {"size": 0, "labels": []}}
# name: (configuration, reply)
FORMS = {
    "left_out": ({**EMPTY, "on": False}, {"on": ...}),
    "sent_for_null": ({}, {**EMPTY, "ports": [], "visits": 0}),
    "erlang": ({"tags": {}}, {"tags": []}),
    "deep_left_out": (
        {"pair": {"a": "x", "b": []}, "tags": {"a": "x", "b": ""}, "extra": {"a": [{"b": 0}]},
         "disks": [{"size": 1, "labels": []}, {"size": 0}]},
        {"pair": {"a": "x"}, "tags": {"a": "x"}, "extra": {"a": [{}]}, "disks": [{}, {"size": 1}]}),
    "deep_sent": ({"disk": {"size": 1}, "disks": [{"size": 1}, {"labels": ["a"]}]},
                  {"disk": {"size": 1, "labels": []},
                   "disks": [{"size": 0, "labels": ["a"]}, {"size": 1, "labels": []}]}),
    "any_set": ({"extra": ('toset(["a", "b"])',)}, {"extra": ["b", "a"]}),
    "any_typed": ({"extra": ('{ m = tomap({ k = tolist([1]) }), s = toset([toset([1, 2])]) }',)},
                  {"extra": {"m": {"k": [1]}, "s": [[2, 1]]}}),
    "masked": ({"password": "hush"}, {"password": MASK}),
}


def test_empty_values_and_types_keep_their_form(api):
    api.configure({case: form[0] for case, form in FORMS.items()}, "habits_fixed")
    for case, (_, reply) in FORMS.items():
        api.reply("create read", case, reply)
    api.tf.apply()
    api.tf.assert_no_changes()
    assert api.stored()["sent_for_null"]["visits"] == 0

    drift = {"left_out": {"on": ..., "size": 1}, "deep_sent": {"disk": {"size": 1}},
             "any_set": {"extra": ["a", "c"]}, "erlang": {"tags": {"new": ""}},
             "sent_for_null": {"on": ...}}
    for case, reply in drift.items():
        api.reply("read", case, reply)
    assert api.actions() == {case: "delete create" if case in drift else "no-op" for case in FORMS}
    api.tf.apply("-refresh-only")
    assert api.stored()["any_set"]["extra"] == {"value": ["a", "c"], "type": ["set", "string"]}


@pytest.mark.parametrize("kind", ["habits_thing", "habits_fixed"])
def test_an_import_is_not_replaced_for_a_form(api, kind):
    cases = {**FORMS, "switched_off": ({}, {"on": ...})}
    api.configure({case: form[0] for case, form in cases.items()}, kind, importing=True)
    for case, (_, reply) in cases.items():
        api.reply("create read update", case, reply)
    changes = api.changes()
    assert changes["masked"]["before"]["password"] is None
    assert changes["switched_off"]["before"]["on"] is False
    assert {case: " ".join(change["actions"]) for case, change in changes.items()} == {
        **dict.fromkeys(cases, "no-op"),
        **dict.fromkeys(["left_out", "erlang", "deep_left_out", "masked"], "update"),
        "switched_off": "update" if kind == "habits_thing" else "delete create"}
    api.reply("create read update", "switched_off", {})
    api.tf.apply()
    api.tf.assert_no_changes()


def keys(names, shown="", **more):
    """Elements for "a b*": a star marks an edited one. Those in `shown` come with their secret."""
    return [{"name": name[0], "note": "edited" if "*" in name else None,
             **({"secret": f"{name[0]}-secret"} if name[0] in shown else {}),
             **{key: value.format(name[0]) for key, value in more.items()}}
            for name in names.split()]


def secrets(elements):
    return {element["name"]: element["secret"] for element in elements}


COLLECTIONS = ["keys", "loose", "bag", "named", "named_bag", "numbered"]
IDENTIFIED = ["named", "named_bag", "numbered"]
EDITS = {"removed": "b c", "inserted": "d a b c", "reordered": "c a b", "edited": "b* a c",
         "swapped": "d b c"}


def start_with_keys(api):
    cases = {f"{edit}_{where}": (edit, where) for edit in EDITS for where in COLLECTIONS}
    api.configure({case: {where: keys("a b c", pin="{}-pin")}
                   for case, (_, where) in cases.items()})
    for case, (_, where) in cases.items():
        hidden = {where: keys("a b c", pin=MASK, id="{}-id")}
        api.reply("create", case, {where: keys("a b c", "abc", id="{}-id")}, hidden, {}, hidden)
        api.reply("read", case, hidden)
    api.tf.apply()
    return cases


def own_secrets(edit, where):
    """An edited element that nothing identifies has none."""
    return {name[0]: None if "*" in name and where not in IDENTIFIED else f"{name[0]}-secret"
            for name in EDITS[edit].split()}


def test_a_secret_stays_with_its_element_in_an_update(api):
    cases = start_with_keys(api)
    api.configure({case: {where: keys(EDITS[edit], pin="{}-pin")}
                   for case, (edit, where) in cases.items()})
    for case, (edit, where) in cases.items():
        api.reply("update", case, {where: keys(EDITS[edit], "d", pin=MASK, id="{}-id")})
    changes = api.changes()
    for case, (edit, where) in cases.items():
        if where in ("keys", "named"):
            planned = {item["name"]: item.get("secret") for item in changes[case]["after"][where]}
            assert planned == {name: None if name == "d" else secret
                               for name, secret in own_secrets(edit, where).items()}, case
    assert_each_says(api.messages("apply", "saved.tfplan", code=0), {
        f"edited_{where}": "did not show its secret" for where in ("keys", "loose", "bag")})
    stored = api.stored()
    for case, (edit, where) in cases.items():
        assert secrets(stored[case][where]) == own_secrets(edit, where), case
        assert all(item["pin"] == f'{item["name"]}-pin' for item in stored[case][where]), case


def test_a_secret_stays_with_its_element_in_a_refresh(api):
    cases = start_with_keys(api)
    for case, (edit, where) in cases.items():
        api.reply("read", case, {where: keys(EDITS[edit], pin=MASK, id="{}-id")})
    unsure = [case for case, (edit, where) in cases.items()
              if edit in ("edited", "swapped") and where not in IDENTIFIED]
    assert_each_says(api.messages("plan"), dict.fromkeys(unsure, "cannot be told apart"))

    for case in unsure:
        _, where = cases.pop(case)
        api.reply("read", case, {where: keys("a b c")})
    api.reply("read", "swapped_numbered", {"numbered": keys("a", id="remade")})
    del cases["swapped_numbered"]
    api.tf.apply("-refresh-only")
    stored = api.stored()
    assert [(item["secret"], item["pin"]) for item in stored["swapped_numbered"]["numbered"]] == [
        (None, "a-pin")]
    for case, (edit, where) in cases.items():
        assert {item["name"]: (item["secret"], item["pin"]) for item in stored[case][where]} == {
            name[0]: (None, None) if name == "d" else (f"{name[0]}-secret", f"{name[0]}-pin")
            for name in EDITS[edit].split()}, case


def test_twins_masks_and_write_only_values(api):
    api.tf.needs(terraform=(1, 11), tofu=(1, 11))
    twins = [{"name": "a", "secret": "one"}, {"name": "a", "secret": "two"}]
    zoned = keys("a b", zone="{}-zone")
    many = [{"name": str(number)} for number in range(300)]
    before = {"twins": {"keys": keys("a a")}, "fewer": {"keys": keys("a a")}, "issued": {},
              "hidden": {"token": "hush", "keys": keys("a b", token="{}-token")},
              "moved": {"named": zoned}, "rezoned": {"named": zoned}, "many": {"keys": many},
              "respelt": {"hosts": [{"name": "a"}, {"name": "b"}]}}
    api.configure(before)
    for case in "twins", "fewer":
        api.reply("create", case, {"keys": twins})
        api.reply("read update", case, {"keys": keys("a a")})
    api.reply("create", "issued", {"issued": "once"}, {"issued": "on**"})
    api.reply("read update", "issued", {"issued": "on**"})
    api.reply("create read", "hidden", {"keys": keys("b a")}, {"token": MASK, "keys": keys("a b")})
    for case in "moved", "rezoned":
        api.reply("create read", case, {"named": zoned})
    api.reply("create", "respelt", {"hosts": keys("a b", "ab")})
    api.reply("read", "respelt", {"hosts": [{"name": "b."}, {"name": "a."}]})
    api.reply("create", "many", {"keys": [{**item, "secret": item["name"]} for item in many]})
    api.reply("read", "many", {"keys": many[::-1]})
    api.tf.apply()
    lines = take_journal(api.tf, "")
    for way in WAYS:
        said = {line.split()[0]: json.loads(line.split(" ", 2)[2]) for line in lines
                if f" {way}_hidden " in line and not line.startswith("create")}
        assert (said["token"], said["first"]["token"]) == ("hush", "a-token")
        assert [item["token"] for item in said["keys"]] == ["a-token", "b-token"]
    assert "hush" not in json.dumps(api.tf.state())

    api.configure({**before, "twins": {"keys": keys("a a"), "size": 1}, "issued": {"size": 1},
                   "fewer": {"keys": keys("a")}, "moved": {"named": zoned[::-1]},
                   "rezoned": {"named": [{**zoned[0], "name": "b"}, {**zoned[1], "name": "a"}]}})
    changes = api.changes()
    assert [item["secret"] for item in changes["twins"]["after"]["keys"]] == ["one", "two"]
    assert changes["fewer"]["after_unknown"]["keys"][0]["secret"]
    assert secrets(changes["respelt"]["after"]["hosts"]) == {"a": "a-secret", "b": "b-secret"}
    assert changes["issued"]["after"]["issued"] == "once"
    assert all(item["secret"] == item["name"] for item in changes["many"]["after"]["keys"])
    assert [changes[case]["actions"] for case in ("moved", "rezoned")] == [
        ["update"], ["delete", "create"]]
