"""Create, read, update and destroy; private data, import and identity."""
import json

from support.sdk import actions, block, diagnostics, resource, take_journal

STEPS = ("create", "read", "update", "destroy")


def file(content, name="it", path="a.txt"):
    return resource("probe_file", name, f'path = "{path}"', f'content = "{content}"')


def test_private_data_and_provider_meta_reach_every_step(probe):
    probe.write(block("terraform", block('provider_meta "probe"', 'module = "m"')), "meta.tf")
    for content in ["one", "two", "remember"]:
        probe.write(file(content))
        probe.apply()
        assert (probe.dir / "a.txt").read_text() == content
    probe.destroy()
    assert not (probe.dir / "a.txt").exists()
    assert take_journal(probe, *STEPS) == [
        f"{step} a.txt private={private} module=m" for step, private in [
            ("create", "/0"), ("read", "made/6"), ("update", "made/6"), ("read", "made/6"),
            ("update", "made/6"), ("read", "two/3"), ("destroy", "two/3")]]


def test_a_replacement_starts_without_private_data(probe):
    for path in ["a.txt", "b.txt"]:
        probe.write(file("one", path=path))
        probe.apply()
    assert take_journal(probe, "create", "destroy")[1:] == [
        "destroy a.txt private=made/6 module=", "create b.txt private=/0 module="]


def test_drift_is_found_and_repaired(probe):
    probe.write("".join(file("one", name, name) for name in ["same", "edited", "deleted"]))
    probe.apply()
    (probe.dir / "edited").write_text("other")
    (probe.dir / "deleted").unlink()
    assert actions(probe.changes()) == {"same": "no-op", "edited": "update", "deleted": "create"}
    probe.apply("saved.tfplan")
    assert {(probe.dir / name).read_text() for name in ["edited", "deleted"]} == {"one"}


def test_import_by_id(probe):
    (probe.dir / "a.txt").write_text("one")
    probe.write(file("one") + resource("probe_pair", "it", 'group = "g"')
                + resource("probe_fixed", "it"))
    assert "non-existent" in probe.run("import", "probe_file.it", "missing.txt", code=1).text
    assert "Write GROUP/NUMBER, not g." in probe.run("import", "probe_pair.it", "g", code=1).text
    refusal = probe.run("import", "probe_fixed.it", "x", code=1).text
    assert "probe_fixed cannot be imported by id." in refusal

    probe.write(file("one") + resource("probe_pair", "it", 'group = "g"')
                + block("import", "to = probe_file.it", 'id = "a.txt"')
                + block("import", "to = probe_pair.it", 'id = "g/12"'))
    assert "2 imported, 0 added, 0 changed, 0 destroyed" in probe.apply().text
    assert probe.attributes("probe_file.it") == {"path": "a.txt", "content": "one", "mode": 644}
    assert probe.attributes("probe_pair.it") == {"group": "g", "number": 12}
    assert set(take_journal(probe, "read pair")) == {"read pair private=imported"}


def test_import_by_identity(probe):
    probe.needs(terraform=(1, 12), tofu=None)
    (probe.dir / "a.txt").write_text("one")
    probe.write(file("one") + resource("probe_pair", "it", 'group = "g"')
                + block("import", "to = probe_file.it", 'identity = { path = "a.txt" }')
                + block("import", "to = probe_pair.it", 'identity = { group = "g", number = 3 }'))
    assert "2 imported, 0 added, 0 changed, 0 destroyed" in probe.apply().text
    assert probe.instances("probe_file.it")[0]["identity"] == {"path": "a.txt"}
    assert probe.attributes("probe_pair.it") == {"group": "g", "number": 3}


def test_identity_follows_the_state(probe):
    probe.needs(terraform=(1, 12), tofu=None)
    for group in ["first", "second"]:
        probe.write(resource("probe_pair", "it", f'group = "{group}"'))
        probe.apply()
        assert probe.instances("probe_pair.it")[0]["identity"] == {"group": group, "number": 7}

    for older in [{"identity": {"key": "second/7"}}, {}]:
        state = probe.state()
        del state["resources"][0]["instances"][0]["identity"]
        state["resources"][0]["instances"][0].update(older, identity_schema_version=0)
        probe.write(json.dumps(state), "terraform.tfstate")
        assert "0 added, 0 changed, 0 destroyed" in probe.apply().text
        (instance,) = probe.instances("probe_pair.it")
        assert instance["identity"] == {"group": "second", "number": 7}
        assert instance["identity_schema_version"] == 1


def test_a_read_may_not_change_the_identity(probe):
    probe.needs(terraform=(1, 12), tofu=None)
    probe.write(resource("probe_pair", "it", 'group = "wanders"'))
    probe.apply()
    (error,) = diagnostics(probe, "plan")
    assert "`number` changed, but it is part of the resource's identity" in error.text


def test_a_tainted_object_is_replaced_without_its_private_data(probe):
    probe.write(resource("probe_file", "it", 'path = "a.txt"', 'content = "one"'))
    probe.apply()
    for command in (probe.apply, probe.destroy):
        probe.run("taint", "probe_file.it")
        command()
    assert take_journal(probe, "destroy") == ["destroy a.txt private=/0 module=",
                                              "destroy a.txt private=made/6 module="]
