"""Defaults, KEEP, follows, REPLACE, write-only values and the plan hook."""
import json
import zipfile

from support.sdk import actions, block, diagnostics, later, resource, take_journal

COMPUTED = {"address", "region", "id", "touched", "link", "url", "serial"}


def planned(name, *lines):
    has_name = any(line.startswith("name") for line in lines)
    return resource("core_planned", name, *lines, *([] if has_name else ['name = "web"']))


def unknowns(change):
    return {name for name, unknown in change["after_unknown"].items() if unknown is True}


def test_a_create_shows_defaults_and_what_the_hook_knows(core):
    core.write(planned("it", 'password = "hunter2"'))
    change = core.changes()["core_planned.it"]
    assert unknowns(change) == COMPUTED
    assert change["after"] == {
        "name": "web", "zone": "north", "disk": 10, "ports": [80, 443], "title": "The web",
        "limits": {"low": 1, "high": 9}, "password": "hunter2", "key": None, "rotate": None}
    shown = core.apply().text
    assert "password = (sensitive value)" in shown and "hunter2" not in shown
    core.assert_no_changes()


def test_what_each_edit_plans(core):
    always = {"touched", "address"}
    # name: (before, after, actions, unknown attributes)
    cases = {
        "same_defaults": ([], ["disk = 10", "ports = [80, 443]", "limits = {}"], "no-op", set()),
        "computed_spelt_out": ([], ['address = "web@1"'], "no-op", set()),
        "computed_let_go": (['address = "here"'], [], "no-op", set()),
        "grown": ([], ["disk = 20"], "update", always),
        "back_to_default": (["disk = 5"], [], "update", always),
        "renamed": ([], ['name = "db"'], "update", always | {"url", "link"}),
        "new_ports": ([], ["ports = [1]"], "update", always | {"url", "link"}),
        "unknown_name": ([], ["name = terraform_data.name.output"], "update",
                         always | {"name", "title", "url", "link"}),
        "rotated": ([], ["rotate = true"], "update", always | {"serial"}),
        "shrunk": ([], ["disk = 9"], "delete create", COMPUTED),
        "moved": ([], ['zone = "south"'], "delete create", COMPUTED),
        "moved_back": (['zone = "south"'], [], "delete create", COMPUTED),
        "new_region": ([], ['region = "west"'], "delete create", COMPUTED - {"region"}),
    }
    core.write("".join(planned(name, *case[0]) for name, case in cases.items()))
    core.apply()
    core.write(later("name", '"web"')
               + "".join(planned(name, *case[1]) for name, case in cases.items()))
    changes = core.changes()
    assert actions(changes) == {name: case[2] for name, case in cases.items()}
    assert {name: unknowns(changes[f"core_planned.{name}"]) for name in cases} == {
        name: case[3] for name, case in cases.items()}
    assert changes["core_planned.shrunk"]["replace_paths"] == [["disk"]]
    assert changes["core_planned.moved"]["replace_paths"] == [["zone"]]

    found = diagnostics(core, "apply", code=0, env={"CORE_RUN": "2"})
    assert {(entry.severity, entry.code) for entry in found} == {("warning", "disk = 9")}
    renamed = core.attributes("core_planned.renamed")
    assert (renamed["id"], renamed["url"], renamed["title"]) == ("web@1", "db@2", "The db")
    assert core.attributes("core_planned.moved")["id"] == "web@2"
    # The hook alone turns no change into an update.
    assert {name for name, action in actions(core.changes()).items() if action != "no-op"} == {
        "rotated"}
    core.apply("saved.tfplan")


def test_without_update_any_change_replaces(core):
    core.write(resource("core_fixed", "it", 'labels = { a = "1" }'))
    core.apply()
    core.assert_no_changes()
    core.write(resource("core_fixed", "it", 'labels = { a = "2" }'))
    assert core.changes()["core_fixed.it"]["replace_paths"] == [["labels"]]
    core.apply("saved.tfplan", env={"CORE_RUN": "2"})
    assert core.attributes("core_fixed.it")["id"] == "@2"
    core.destroy()
    assert core.instances("core_fixed.it") == []


def test_a_write_only_value_reaches_only_the_handler(core):
    core.needs(terraform=(1, 11), tofu=(1, 11))
    variable = 'variable "key" {\n  ephemeral = true\n}\n'
    for disk, key in [(10, "marker-one"), (20, "marker-two")]:
        core.write(variable + planned("it", "key = var.key", f"disk = {disk}"))
        env = {"TF_VAR_key": key, "TF_LOG_PROVIDER": "trace"}
        shown = core.plan("-out=saved.tfplan", env=env).text
        shown += core.apply("saved.tfplan", env=env).text
        assert take_journal(core, "key") == [f"key {key}"]
        with zipfile.ZipFile(core.dir / "saved.tfplan") as saved:
            assert not any(key.encode() in saved.read(name) for name in saved.namelist())
        assert key not in shown + json.dumps(core.state())
    core.assert_no_changes(env={"TF_VAR_key": "another"})


def test_an_old_terraform_is_told_what_write_only_needs(old_core):
    old_core.write(planned("it", 'key = "k"'))
    (error,) = diagnostics(old_core, "plan")
    assert error.code == 'key = "k"'
    assert "`key` is write-only, which needs Terraform 1.11 or OpenTofu 1.11" in error.text
    old_core.write(planned("it"))
    old_core.apply()
    old_core.assert_no_changes()


def test_lifecycle_settings(core):
    def both(*lines):
        return (planned("ignoring", *lines, block("lifecycle", "ignore_changes = all"))
                + planned("eager", *lines, block("lifecycle", "create_before_destroy = true")))

    core.write(both())
    core.apply()
    core.write(both('zone = "south"', "disk = 11"))
    assert actions(core.changes()) == {"ignoring": "no-op", "eager": "create delete"}
    core.apply("-replace=core_planned.ignoring", env={"CORE_RUN": "2"})
    for name in ["ignoring", "eager"]:
        assert core.attributes(f"core_planned.{name}")["id"] == "web@2"
