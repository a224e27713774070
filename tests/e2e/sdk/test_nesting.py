"""Defaults, computed values, REPLACE and write-only members in every nesting mode."""
import json
import random

from support.sdk import actions, block, later, resource, take_journal

ATTRIBUTES = ["single", "list", "set", "map"]
BLOCKS = ["single_block", "group_block", "list_block", "set_block", "map_block"]
MODES = ATTRIBUTES + BLOCKS
SINGLES = ["single", "single_block", "group_block"]
LISTS = ["list", "list_block"]
SETS = ["set", "set_block"]
# The label of a dynamic block must be known, so an unknown one gives a map a single key.
ONE_DYNAMIC = SINGLES + ["map_block"]


class Unknown:
    """A value that Terraform learns only during the apply."""

    def __init__(self, value):
        self.value = value


def known(value):
    return value.value if isinstance(value, Unknown) else value


def hcl(value):
    if isinstance(value, Unknown):
        return f'[{json.dumps(value.value)}][terraform_data.gate.output.zero]'
    return json.dumps(value)


def gate(run):
    return later("gate", f"{{ zero = 0, run = {run} }}")


def nested(name, mode, elements, note=""):
    """A core_nested that holds `elements`, or the first where the mode takes only one."""
    elements = elements[:1] if mode in SINGLES else elements
    bodies = [[f"{key} = {hcl(value)}" for key, value in element.items()] for element in elements]
    keys = [json.dumps(known(element["name"])) for element in elements]
    objects = ["{ " + ", ".join(body) + " }" for body in bodies]
    if mode in BLOCKS:
        lines = [block(f"{mode} {key}" if mode == "map_block" else mode, *body)
                 for key, body in zip(keys, bodies)]
    elif mode == "single":
        lines = [f"single = {text}" for text in objects]
    elif mode == "map":
        lines = ["map = { " + ", ".join(f"{k} = {text}" for k, text in zip(keys, objects)) + " }"]
    else:
        lines = [f'{mode} = [{", ".join(objects)}]']
    return resource("core_nested", name, f'note = "{note}"', *lines)


def in_every_mode(elements, note=""):
    return "".join(nested(mode, mode, elements, note) for mode in MODES)


def by_name(value, mode):
    items = [value] if mode in SINGLES else value.values() if "map" in mode else value
    return {item["name"]: item for item in items if item and item["name"]}


def stored(tf, name, mode):
    return by_name(tf.attributes(f"core_nested.{name}")[mode], mode)


def apply(tf, text, run):
    tf.write(text)
    tf.apply(env={"CORE_RUN": str(run)})
    tf.assert_no_changes()


def test_computed_members_across_updates(core):
    a, b = {"name": "a", "tags": [{"name": "t"}]}, {"name": "b", "size": 2, "alias": "bee"}
    apply(core, in_every_mode([a, b]), 1)
    apply(core, in_every_mode([a, b], note="changed"), 2)
    for mode in MODES:
        found = stored(core, mode, mode)["a"]
        found.pop("secret", None)
        assert found == {"name": "a", "size": 1, "zone": None, "alias": "a@1", "id": "a@1",
                         "sized": "a@1", "touched": "a@2",
                         "tags": [{"name": "t", "weight": 5, "id": "t@1"}]}, mode

    apply(core, in_every_mode([{**a, "size": 3}, b]), 3)
    for mode in MODES:
        found = stored(core, mode, mode)
        assert (found["a"]["size"], found["a"]["sized"]) == (3, "a@3"), mode
        # Without a key an element has no identity but its content, so a changed one is a new one.
        assert found["a"]["id"] == ("a@3" if mode in SETS + LISTS else "a@1"), mode
        if mode not in SINGLES:
            assert [found["b"][key] for key in ("id", "sized", "alias")] == ["b@1", "b@1", "bee"]

    apply(core, in_every_mode([a, b]), 4)
    assert {stored(core, mode, mode)["a"]["size"] for mode in MODES} == {1}


def test_what_is_left_out(core):
    apply(core, resource("core_nested", "it"), 1)
    found = core.attributes("core_nested.it")
    assert [found[mode] for mode in ATTRIBUTES + ["single_block"]] == [None] * 5
    assert (found["list_block"], found["set_block"], found["map_block"]) == ([], [], {})
    assert (found["group_block"]["name"], found["group_block"]["size"]) == (None, 1)


def test_replace_members(core):
    a, b = {"name": "a", "zone": "north"}, {"name": "b"}
    cases = {
        "resized": ([{**a, "size": 2}, b], "update"),
        "grown": ([a, b, {"name": "c"}], "update"),
        "shrunk": ([a], "update"),
        "moved": ([{**a, "zone": "south"}, b], "delete create"),
        "unset": ([{"name": "a"}, b], "delete create"),
        "unknown": ([{**a, "zone": Unknown("north")}, b], "delete create"),
        "emptied": ([], "delete create"),
    }
    names = [(f"{case}_{mode}", case, mode) for case in cases for mode in MODES]
    apply(core, gate(1) + "".join(nested(name, mode, [a, b]) for name, _, mode in names), 1)
    core.write(gate(2) + "".join(nested(name, mode, cases[case][0], "changed")
                                 for name, case, mode in names))
    assert actions(core.changes()) == {name: cases[case][1] for name, case, _ in names}
    core.apply("saved.tfplan")
    core.assert_no_changes()


def test_write_only_members(core):
    core.needs(terraform=(1, 11), tofu=(1, 11))
    modes = [mode for mode in MODES if mode not in SETS]
    for run in (1, 2):
        element = {"name": "a", "secret": f"hush-{run}"}
        apply(core, "".join(nested(mode, mode, [element], f"{run}") for mode in modes), run)
        assert [f"hush-{run}" in line for line in take_journal(core, "{")] == [True] * len(modes)
        assert "hush" not in json.dumps(core.state())
    element = {"name": "a", "secret": "new"}
    core.write("".join(nested(mode, mode, [element], "2") for mode in modes))
    core.assert_no_changes()


def wholly_unknown(mode, names):
    if mode in ATTRIBUTES:
        elements = {name: {"name": name} for name in names}
        value = {"single": elements[names[0]], "map": elements}.get(mode, list(elements.values()))
        return resource("core_tagged", mode, f"{mode} = {hcl(Unknown(value))}")
    labels = ['labels = ["key"]'] if mode == "map_block" else []
    each = Unknown(names[:1] if mode in ONE_DYNAMIC else names)
    return resource("core_tagged", mode, block(f'dynamic "{mode}"', f"for_each = {hcl(each)}",
                                               *labels, block("content", f"name = {mode}.value")))


def test_collections_that_are_unknown_at_plan_time(core):
    for run, names in enumerate([["a", "b"], ["a", "c", "d"]], 1):
        apply(core, gate(run) + "".join(wholly_unknown(mode, names) for mode in MODES), run)
        for mode in MODES:
            expected = names[:1] if mode in ONE_DYNAMIC else names
            found = by_name(core.attributes(f"core_tagged.{mode}")[mode], mode)
            assert {name: item["weight"] for name, item in found.items()} == dict.fromkeys(
                expected, 5), mode
            assert found["a"]["id"] == "a@1", mode


def random_element(rng, name):
    tags = [{"name": tag, **rng.choice([{}, {"weight": 5}, {"weight": 6}])}
            for tag in rng.sample("tuv", rng.randrange(3))]
    options = {"size": rng.choice([1, 2]), "alias": rng.choice("xy"), "tags": tags}
    element = {"name": name, **{key: value for key, value in options.items() if rng.random() < .4}}
    return {key: Unknown(value) if rng.random() < .1 else value for key, value in element.items()}


def test_random_edits_converge(core):
    rng = random.Random(1)
    modes = {f"{mode}_{index}": mode for mode in MODES for index in range(6 if mode in SETS else 1)}
    pools = {name: {} for name in modes}
    for run in range(1, 5):
        chosen = {}
        for name, pool in pools.items():
            pool.update({key: random_element(rng, key) for key in "abc"
                         if key not in pool or rng.random() < .3})
            chosen[name] = rng.sample(list(pool.values()), rng.randrange(4))
        apply(core, gate(run) + "".join(nested(name, mode, chosen[name])
                                        for name, mode in modes.items()), run)
        for name, mode in modes.items():
            elements = chosen[name][:1] if mode in SINGLES else chosen[name]
            found = stored(core, name, mode)
            assert {key: item["size"] for key, item in found.items()} == {
                known(item["name"]): known(item.get("size", 1)) for item in elements}, name


def test_blocks_in_blocks_and_flags_on_whole_objects(core):
    def layers(*weights):
        return [block("layer", f'name = "l{index}"', 'hint = "hush"',
                      block("tag", f'name = "t{index}"', f"weight = {hcl(weight)}"),
                      block("port", "number = 1"), block("port", "number = 2", 'protocol = "udp"'))
                for index, weight in enumerate(weights)]

    pinned = 'pinned = [{ name = "p" }]'
    logins = 'logins = [{ password = "a", extra = [1] }, { password = "b", extra = [2] }]'
    for run, lines in enumerate([
        [*layers(None, 2), logins],
        [*layers(None, 3), "chosen = [{ number = 80 }]", 'logins = [{ password = "a" }]'],
        [*layers(Unknown(5), Unknown(4)), "logins = []", "ports = [{ number = 1 }]"],
    ], 1):
        apply(core, gate(run) + resource("core_layered", "it", pinned, *lines), run)
    found = core.attributes("core_layered.it")
    assert found["pinned"] == [{"name": "p", "weight": 5, "id": "p@1"}]
    assert found["chosen"] == [{"number": 22, "protocol": "udp"}]
    assert {layer["name"]: layer["tag"][0]["id"] for layer in found["layer"]} == {
        "l0": "t0@1", "l1": "t1@3"}
    assert "hush" not in core.run("show").text

    core.write(resource("core_layered", "it", block("layer", 'name = "no tag"')))
    assert "tag` needs at least 1 item(s), but has 0" in core.plan(code=1).text


def test_a_whole_object_can_be_write_only(core):
    core.needs(terraform=(1, 11), tofu=(1, 11))
    apply(core, resource("core_layered", "it", 'login = { password = "hush", extra = [1] }'), 1)
    assert json.loads(*take_journal(core, "{"))["login"] == {"password": "hush", "extra": [1]}
    assert core.attributes("core_layered.it")["login"] is None
