import json

import pytest

from support.actions_provider import build_actions, config, interrupt, query, with_actions
from support.plugin_host import Host, field, make_identity
from support.sdk import block, journal, later, take_journal
from support.terraform import Terraform
from support.waiting import wait_until

pytestmark = pytest.mark.threads


@pytest.fixture
def actions(tmp_path, tmp_path_factory):
    """OpenTofu has no `query`."""
    tf = Terraform("terraform", tmp_path)
    tf.needs(terraform=(1, 14), tofu=None)
    return with_actions(tf, tmp_path_factory)


def crates(name, *lines):
    return block(f'list "actions_crate" "{name}"', "provider = actions", *lines)


def ids(entries):
    return [entry["identity"]["id"] for entry in entries]


def test_filters_limits_and_display_names(actions):
    found, said = query(actions, crates("plain") + crates("none", config("count = 0"))
                        + crates("few", "limit = 2", config('prefix = "f"', "count = 50"))
                        + crates("usual", config('prefix = "u"', "count = 500"))
                        + crates("noise", config('then = "noise"', "count = 0")))
    assert [(entry["display_name"], entry["identity"]) for entry in found["plain"]] == [
        (f"Crate {i}", {"id": f"c{i}"}) for i in range(3)]
    assert ids(found["few"]) == ["f0", "f1"] and len(found["usual"]) == 100
    assert found["noise"][0]["display_name"] == "\ufffd\ufffd[2J"
    assert "none" not in found and not said
    assert not any(entry.get("resource_object") for entry in found["plain"])
    assert {"found 2 of f", "found 100 of u"} <= set(journal(actions))
    assert take_journal(actions, "read") == []


def test_whole_objects_are_read_after_they_are_found(actions):
    for name in ("c0", "c2"):
        actions.write(json.dumps({"id": name, "note": f"in {name}"}), f"{name}.json")
    found, _ = query(actions, crates("all", "include_resource = true"))
    assert [entry["resource_object"]["note"] for entry in found["all"]] == ["in c0", "in c2"]
    assert journal(actions) == ["found 3 of c", "released", "read c0", "read c1", "read c2"]


def test_warnings_arrive_with_no_result_and_at_the_limit(actions):
    found, said = query(actions,
                        crates("empty", config('then = "warn"', "count = 0", 'prefix = "e"'))
                        + crates("full", "limit = 1", config('then = "warn"')))
    assert ids(found["full"]) == ["c0"]
    assert {name: [entry["detail"] for entry in entries] for name, entries in said.items()} == {
        "empty": ["Some of e may be missing."], "full": ["Some of c may be missing."]}


def test_an_error_part_way_leaves_no_partial_list(actions):
    actions.write('{"id": "c0"}', "c0.json")
    actions.write("locked", "c1.json")
    found, said = query(actions, crates("finding", config('then = "fail"', 'prefix = "x"'))
                        + crates("reading", "include_resource = true")
                        + crates("blank", config('then = "forget"')), code=1)
    assert not found
    (finding,), (reading,), (blank,) = said["finding"], said["reading"], said["blank"]
    assert (finding["detail"], finding["snippet"]["code"].strip()) == ("After 3.", 'prefix = "x"')
    assert reading["detail"] == 'For "Crate 1": It cannot be opened.'
    assert "`id` is part of the identity, but `find` did not set it" in blank["detail"]
    assert take_journal(actions, "read") == ["read c0", "read c1"]


def test_filters_are_validated(actions):
    _, said = query(actions, crates("it", config('then = "dance"')), code=1)
    (error,) = said["it"]
    assert "must be one of" in error["detail"]
    assert error["snippet"]["code"].strip() == 'then = "dance"'
    assert journal(actions) == []


def test_a_path_gets_config_unless_terraform_adds_it(tmp_path, tmp_path_factory):
    """Terraform 1.16 adds it to the diagnostics of ListResource alone."""
    def request(then):
        filters = b"\x83\xa5count\x00\xa6prefix\xa1x\xa4then\xa4" + then
        return field(1, b"actions_crate") + field(2, field(1, filters))

    def path(*names):
        return field(4, b"".join(field(1, field(1, name)) for name in names))

    with Host(make_identity(tmp_path, "host")) as host:
        plugin = host.launch(build_actions(tmp_path_factory.getbasetemp()), cwd=tmp_path)
        versions = {b"1.14.0": [b"config"], b"1.15.9": [b"config"], b"": [b"config"],
                    b"1.16.0-rc2": [], b"1.100.0": [], b"2.0.0": []}
        connections = {version: plugin.connect() for version in versions}
        for version, connection in connections.items():
            settings = field(2, field(1, b"\x81\xa4site\xc0"))
            assert not connection.call("ConfigureProvider", field(1, version) + settings).message
        for version, connection in connections.items():
            listed = connection.call("ListResource", request(b"fail")).message
            assert listed.endswith(path(*versions[version], b"prefix")), version
            validated = connection.call("ValidateListResourceConfig", request(b"hide")).message
            assert validated.endswith(path(b"config", b"then")), version


def test_a_list_needs_its_provider(actions):
    actions.write(later("site", '"there"')
                  + block('provider "actions"', "site = terraform_data.site.output"))
    actions.write(crates("it"), "main.tfquery.hcl")
    assert "whose setting `site` is unknown" in actions.run("query", code=1).text
    assert journal(actions) == []


def test_many_results_and_reads_that_together_pass_the_memory_limit(actions):
    found, _ = query(actions, crates("many", "limit = 100000", config("count = 5000"))
                     + crates("heavy", "limit = 200", "include_resource = true",
                              config('prefix = "heavy"', "count = 140")))
    assert ids(found["many"]) == [f"c{i}" for i in range(5000)]
    assert len(found["heavy"]) == 140


def test_an_interrupted_list_is_not_taken_for_whole(actions):
    actions.write(crates("it", config('then = "wait"')), "main.tfquery.hcl")
    with actions.start("query") as process:
        wait_until(lambda: journal(actions))
        printed = interrupt(process)
    assert process.returncode == 1 and "Crate 0" not in printed
    assert journal(actions) == ["found 3 of c", "cancelled 1", "released"]
