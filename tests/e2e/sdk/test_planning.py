"""Defaults, KEEP, follows, REPLACE, write-only values and the plan hook."""
import json
import zipfile

from support.sdk import actions, block, diagnostics, later, resource, take_journal

COMPUTED = {"address", "region", "id", "touched", "link", "url", "serial"}


def planned(name, *lines):
    has_name = any(line.startswith("name") for line in lines)
    return resource("probe_planned", name, *lines, *([] if has_name else ['name = "web"']))


def unknowns(change):
    return {name for name, unknown in change["after_unknown"].items() if unknown is True}


def test_a_create_shows_defaults_and_what_the_hook_knows(probe):
    probe.write(planned("it", 'password = "hunter2"'))
    change = probe.changes()["probe_planned.it"]
    assert unknowns(change) == COMPUTED
    assert change["after"] == {
        "name": "web", "zone": "north", "disk": 10, "ports": [80, 443], "title": "The web",
        "limits": {"low": 1, "high": 9}, "password": "hunter2", "key": None, "rotate": None}
    shown = probe.apply().text
    assert "password = (sensitive value)" in shown and "hunter2" not in shown
    probe.assert_no_changes()


def test_what_each_edit_plans(probe):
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
    probe.write("".join(planned(name, *case[0]) for name, case in cases.items()))
    probe.apply()
    probe.write(later("name", '"web"')
                + "".join(planned(name, *case[1]) for name, case in cases.items()))
    changes = probe.changes()
    assert actions(changes) == {name: case[2] for name, case in cases.items()}
    assert {name: unknowns(changes[f"probe_planned.{name}"]) for name in cases} == {
        name: case[3] for name, case in cases.items()}
    assert changes["probe_planned.shrunk"]["replace_paths"] == [["disk"]]
    assert changes["probe_planned.moved"]["replace_paths"] == [["zone"]]

    found = diagnostics(probe, "apply", code=0, env={"PROBE_RUN": "2"})
    assert {(entry.severity, entry.code) for entry in found} == {("warning", "disk = 9")}
    renamed = probe.attributes("probe_planned.renamed")
    assert (renamed["id"], renamed["url"], renamed["title"]) == ("web@1", "db@2", "The db")
    assert probe.attributes("probe_planned.moved")["id"] == "web@2"
    # The hook alone turns no change into an update.
    assert {name for name, action in actions(probe.changes()).items() if action != "no-op"} == {
        "rotated"}
    probe.apply("saved.tfplan")


def test_without_update_any_change_replaces(probe):
    probe.write(resource("probe_fixed", "it", 'labels = { a = "1" }'))
    probe.apply()
    probe.assert_no_changes()
    probe.write(resource("probe_fixed", "it", 'labels = { a = "2" }'))
    assert probe.changes()["probe_fixed.it"]["replace_paths"] == [["labels"]]
    probe.apply("saved.tfplan", env={"PROBE_RUN": "2"})
    assert probe.attributes("probe_fixed.it")["id"] == "@2"
    probe.destroy()
    assert probe.instances("probe_fixed.it") == []


def test_a_write_only_value_reaches_only_the_handler(probe):
    probe.needs(terraform=(1, 11), tofu=(1, 11))
    variable = 'variable "key" {\n  ephemeral = true\n}\n'
    for disk, key in [(10, "marker-one"), (20, "marker-two")]:
        probe.write(variable + planned("it", "key = var.key", f"disk = {disk}"))
        env = {"TF_VAR_key": key, "TF_LOG_PROVIDER": "trace"}
        shown = probe.plan("-out=saved.tfplan", env=env).text
        shown += probe.apply("saved.tfplan", env=env).text
        assert take_journal(probe, "key") == [f"key {key}"]
        with zipfile.ZipFile(probe.dir / "saved.tfplan") as saved:
            assert not any(key.encode() in saved.read(name) for name in saved.namelist())
        assert key not in shown + json.dumps(probe.state())
    probe.assert_no_changes(env={"TF_VAR_key": "another"})


def test_an_old_terraform_is_told_what_write_only_needs(old_probe):
    old_probe.write(planned("it", 'key = "k"'))
    (error,) = diagnostics(old_probe, "plan")
    assert error.code == 'key = "k"'
    assert "`key` is write-only, which needs Terraform 1.11 or OpenTofu 1.11" in error.text
    old_probe.write(planned("it"))
    old_probe.apply()
    old_probe.assert_no_changes()


def test_lifecycle_settings(probe):
    def both(*lines):
        return (planned("ignoring", *lines, block("lifecycle", "ignore_changes = all"))
                + planned("eager", *lines, block("lifecycle", "create_before_destroy = true")))

    probe.write(both())
    probe.apply()
    probe.write(both('zone = "south"', "disk = 11"))
    assert actions(probe.changes()) == {"ignoring": "no-op", "eager": "create delete"}
    probe.apply("-replace=probe_planned.ignoring", env={"PROBE_RUN": "2"})
    for name in ["ignoring", "eager"]:
        assert probe.attributes(f"probe_planned.{name}")["id"] == "web@2"
