"""Create, read, update and destroy; private data, import and identity."""
import json

from support.sdk import actions, block, diagnostics, resource, take_journal

STEPS = ("create", "read", "update", "destroy")


def file(content, name="it", path="a.txt"):
    return resource("core_file", name, f'path = "{path}"', f'content = "{content}"')


def test_private_data_and_provider_meta_reach_every_step(core):
    core.write(block("terraform", block('provider_meta "core"', 'module = "m"')), "meta.tf")
    for content in ["one", "two", "remember"]:
        core.write(file(content))
        core.apply()
        assert (core.dir / "a.txt").read_text() == content
    core.destroy()
    assert not (core.dir / "a.txt").exists()
    assert take_journal(core, *STEPS) == [
        f"{step} a.txt private={private} module=m" for step, private in [
            ("create", "/0"), ("read", "made/6"), ("update", "made/6"), ("read", "made/6"),
            ("update", "made/6"), ("read", "two/3"), ("destroy", "two/3")]]


def test_a_replacement_starts_without_private_data(core):
    for path in ["a.txt", "b.txt"]:
        core.write(file("one", path=path))
        core.apply()
    assert take_journal(core, "create", "destroy")[1:] == [
        "destroy a.txt private=made/6 module=", "create b.txt private=/0 module="]


def test_drift_is_found_and_repaired(core):
    core.write("".join(file("one", name, name) for name in ["same", "edited", "deleted"]))
    core.apply()
    (core.dir / "edited").write_text("other")
    (core.dir / "deleted").unlink()
    assert actions(core.changes()) == {"same": "no-op", "edited": "update", "deleted": "create"}
    core.apply("saved.tfplan")
    assert {(core.dir / name).read_text() for name in ["edited", "deleted"]} == {"one"}


def test_import_by_id(core):
    (core.dir / "a.txt").write_text("one")
    core.write(file("one") + resource("core_pair", "it", 'group = "g"')
               + resource("core_fixed", "it"))
    assert "non-existent" in core.run("import", "core_file.it", "missing.txt", code=1).text
    assert "Write GROUP/NUMBER, not g." in core.run("import", "core_pair.it", "g", code=1).text
    refusal = core.run("import", "core_fixed.it", "x", code=1).text
    assert "core_fixed cannot be imported by id." in refusal

    core.write(file("one") + resource("core_pair", "it", 'group = "g"')
               + block("import", "to = core_file.it", 'id = "a.txt"')
               + block("import", "to = core_pair.it", 'id = "g/12"'))
    assert "2 imported, 0 added, 0 changed, 0 destroyed" in core.apply().text
    assert core.attributes("core_file.it") == {"path": "a.txt", "content": "one", "mode": 644}
    assert core.attributes("core_pair.it") == {"group": "g", "number": 12}
    assert set(take_journal(core, "read pair")) == {"read pair private=imported"}


def test_import_by_identity(core):
    core.needs(terraform=(1, 12), tofu=None)
    (core.dir / "a.txt").write_text("one")
    core.write(file("one") + resource("core_pair", "it", 'group = "g"')
               + block("import", "to = core_file.it", 'identity = { path = "a.txt" }')
               + block("import", "to = core_pair.it", 'identity = { group = "g", number = 3 }'))
    assert "2 imported, 0 added, 0 changed, 0 destroyed" in core.apply().text
    assert core.instances("core_file.it")[0]["identity"] == {"path": "a.txt"}
    assert core.attributes("core_pair.it") == {"group": "g", "number": 3}


def test_identity_follows_the_state(core):
    core.needs(terraform=(1, 12), tofu=None)
    for group in ["first", "second"]:
        core.write(resource("core_pair", "it", f'group = "{group}"'))
        core.apply()
        assert core.instances("core_pair.it")[0]["identity"] == {"group": group, "number": 7}

    for older in [{"identity": {"key": "second/7"}}, {}]:
        state = core.state()
        del state["resources"][0]["instances"][0]["identity"]
        state["resources"][0]["instances"][0].update(older, identity_schema_version=0)
        core.write(json.dumps(state), "terraform.tfstate")
        assert "0 added, 0 changed, 0 destroyed" in core.apply().text
        (instance,) = core.instances("core_pair.it")
        assert instance["identity"] == {"group": "second", "number": 7}
        assert instance["identity_schema_version"] == 1


def test_a_read_may_not_change_the_identity(core):
    core.needs(terraform=(1, 12), tofu=None)
    core.write(resource("core_pair", "it", 'group = "wanders"'))
    core.apply()
    (error,) = diagnostics(core, "plan")
    assert "`number` changed, but it is part of the resource's identity" in error.text


def test_a_tainted_object_is_replaced_without_its_private_data(core):
    core.write(resource("core_file", "it", 'path = "a.txt"', 'content = "one"'))
    core.apply()
    for command in (core.apply, core.destroy):
        core.run("taint", "core_file.it")
        command()
    assert take_journal(core, "destroy") == ["destroy a.txt private=/0 module=",
                                             "destroy a.txt private=made/6 module="]
