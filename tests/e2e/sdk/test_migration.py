"""State from older schemas, and `moved` blocks between resource types."""
import json

from support.sdk import block, diagnostics, resource, take_journal

NOTHING_TO_DO = "0 added, 0 changed, 0 destroyed"


def store(tf, kind, **instances):
    """Writes a state that holds NAME=(schema version, attributes)."""
    host = "registry.opentofu.org" if tf.name == "tofu" else "registry.terraform.io"
    resources = [{"mode": "managed", "type": kind, "name": name,
                  "provider": f'provider["{host}/example/core"]',
                  "instances": [{"schema_version": version, "attributes": attributes}]}
                 for name, (version, attributes) in instances.items()]
    state = {"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "test",
             "resources": resources}
    tf.write(json.dumps(state, indent=2), "terraform.tfstate")


def test_the_upgrade_handler_sees_only_older_state(core):
    port = 12345678901234567890123
    store(core, "core_versioned",
          zero=(0, {"title": "web", "ports": port, "id": "kept"}),
          one=(1, {"name": "web", "ports": port, "id": "kept", "tier": "basic"}),
          two=(2, {"name": "web", "ports": [port], "id": "kept", "tier": "basic"}))
    names = ["zero", "one", "two"]
    core.write("".join(resource("core_versioned", name, 'name = "web"', f"ports = [{port}]")
                       for name in names))
    assert NOTHING_TO_DO in core.apply().text
    assert set(take_journal(core, "upgrade")) == {
        "upgrade core_versioned from 0", "upgrade core_versioned from 1"}
    for name in names:
        (instance,) = core.instances(f"core_versioned.{name}")
        assert instance["schema_version"] == 2
        assert instance["attributes"] == {
            "name": "web", "ports": [port], "id": "kept", "tier": "basic"}


def test_without_a_handler_attributes_are_added_and_dropped(core):
    store(core, "core_reshaped", it=(0, {"name": "web", "id": "a\0b", "gone": [1]}))
    core.write(resource("core_reshaped", "it", 'name = "web"'))
    assert NOTHING_TO_DO in core.apply().text
    assert core.attributes("core_reshaped.it") == {
        "name": "web", "id": "a\0b", "ports": None, "tier": "basic"}


def test_without_a_handler_a_changed_type_is_an_error(core):
    store(core, "core_reshaped", it=(0, {"name": "web", "ports": 80}))
    core.write(resource("core_reshaped", "it", 'name = "web"'))
    (error,) = diagnostics(core, "apply")
    assert "`ports` has the type list, but the JSON is a number" in error.text
    assert core.attributes("core_reshaped.it") == {"name": "web", "ports": 80}


def test_moves_between_types(core):
    core.needs(terraform=(1, 8), tofu=(1, 10))
    core.write(resource("core_fixed", "a", 'name = "web"')
               + resource("core_fixed", "b", 'name = "web"')
               + resource("core_file", "c", 'path = "web"', 'content = ""'))
    core.apply()

    def move(targets):
        core.write("".join(
            resource(kind, source[-1], 'name = "web"')
            + block("moved", f"from = {source}", f"to = {kind}.{source[-1]}")
            for source, kind in targets.items()))

    move({"core_file.c": "core_reshaped"})
    (error,) = diagnostics(core, "plan")
    assert "core_file" in error.text and "core_fixed" in error.text

    move({"core_fixed.a": "core_versioned", "core_fixed.b": "core_reshaped",
          "core_file.c": "core_versioned"})
    assert NOTHING_TO_DO in core.apply(env={"CORE_RUN": "2"}).text
    assert set(take_journal(core, "move", "upgrade")) == {
        "move core_fixed from 0", "move core_file from 0"}
    assert core.attributes("core_versioned.a")["id"] == "web@1"
    assert core.attributes("core_reshaped.b")["id"] == "web@1"
    assert core.attributes("core_versioned.c")["name"] == "web"
