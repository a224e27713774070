"""State from older schemas, and `moved` blocks between resource types."""
import json

from support.sdk import block, diagnostics, resource, take_journal

NOTHING_TO_DO = "0 added, 0 changed, 0 destroyed"


def store(tf, kind, **instances):
    """Writes a state that holds NAME=(schema version, attributes)."""
    host = "registry.opentofu.org" if tf.name == "tofu" else "registry.terraform.io"
    resources = [{"mode": "managed", "type": kind, "name": name,
                  "provider": f'provider["{host}/example/probe"]',
                  "instances": [{"schema_version": version, "attributes": attributes}]}
                 for name, (version, attributes) in instances.items()]
    state = {"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "test",
             "resources": resources}
    tf.write(json.dumps(state, indent=2), "terraform.tfstate")


def test_the_upgrade_handler_sees_only_older_state(probe):
    port = 12345678901234567890123
    store(probe, "probe_versioned",
          zero=(0, {"title": "web", "ports": port, "id": "kept"}),
          one=(1, {"name": "web", "ports": port, "id": "kept", "tier": "basic"}),
          two=(2, {"name": "web", "ports": [port], "id": "kept", "tier": "basic"}))
    names = ["zero", "one", "two"]
    probe.write("".join(resource("probe_versioned", name, 'name = "web"', f"ports = [{port}]")
                        for name in names))
    assert NOTHING_TO_DO in probe.apply().text
    assert set(take_journal(probe, "upgrade")) == {
        "upgrade probe_versioned from 0", "upgrade probe_versioned from 1"}
    for name in names:
        (instance,) = probe.instances(f"probe_versioned.{name}")
        assert instance["schema_version"] == 2
        assert instance["attributes"] == {
            "name": "web", "ports": [port], "id": "kept", "tier": "basic"}


def test_without_a_handler_attributes_are_added_and_dropped(probe):
    store(probe, "probe_reshaped", it=(0, {"name": "web", "id": "a\0b", "gone": [1]}))
    probe.write(resource("probe_reshaped", "it", 'name = "web"'))
    assert NOTHING_TO_DO in probe.apply().text
    assert probe.attributes("probe_reshaped.it") == {
        "name": "web", "id": "a\0b", "ports": None, "tier": "basic"}


def test_without_a_handler_a_changed_type_is_an_error(probe):
    store(probe, "probe_reshaped", it=(0, {"name": "web", "ports": 80}))
    probe.write(resource("probe_reshaped", "it", 'name = "web"'))
    (error,) = diagnostics(probe, "apply")
    assert "`ports` has the type list, but the JSON is a number" in error.text
    assert probe.attributes("probe_reshaped.it") == {"name": "web", "ports": 80}


def test_moves_between_types(probe):
    probe.needs(terraform=(1, 8), tofu=(1, 10))
    probe.write(resource("probe_fixed", "a", 'name = "web"')
                + resource("probe_fixed", "b", 'name = "web"')
                + resource("probe_file", "c", 'path = "web"', 'content = ""'))
    probe.apply()

    def move(targets):
        probe.write("".join(
            resource(kind, source[-1], 'name = "web"')
            + block("moved", f"from = {source}", f"to = {kind}.{source[-1]}")
            for source, kind in targets.items()))

    move({"probe_file.c": "probe_reshaped"})
    (error,) = diagnostics(probe, "plan")
    assert "probe_file" in error.text and "probe_fixed" in error.text

    move({"probe_fixed.a": "probe_versioned", "probe_fixed.b": "probe_reshaped",
          "probe_file.c": "probe_versioned"})
    assert NOTHING_TO_DO in probe.apply(env={"PROBE_RUN": "2"}).text
    assert set(take_journal(probe, "move", "upgrade")) == {
        "move probe_fixed from 0", "move probe_file from 0"}
    assert probe.attributes("probe_versioned.a")["id"] == "web@1"
    assert probe.attributes("probe_reshaped.b")["id"] == "web@1"
    assert probe.attributes("probe_versioned.c")["name"] == "web"
