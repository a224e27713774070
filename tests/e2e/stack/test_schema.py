"""The schema that Terraform sees, against both generations of the Go provider."""
import json

from support.paths import DATA

MODES = {"required": {"required"}, "optional": {"optional"}, "computed": {"computed"}}
# Only one generation needs each of these, so none can stay required.
RELAXED = {
    "data.stack_config": {"phone_home_id": {"optional"}, "install_id": {"optional", "computed"}},
    "resource.stack_phone_home": {"phone_home_id": {"optional"}, "phone_home_url": {"optional"},
                                  "payload": {"optional"}},
}
# These can hold a credential or a sensitive input, which Terraform would print.
HIDDEN = {"resource.stack_phone_home": {"id", "payload", "phone_home_id"}}


def type_name(type_):
    return type_ if isinstance(type_, str) else f"{type_[0]}({type_name(type_[1])})"


def flatten(attributes, prefix=""):
    for name, attribute in attributes.items():
        nested = attribute.get("nested_type")
        if nested:
            mode = nested["nesting_mode"]
            type_ = "object" if mode == "single" else f"{mode}(object)"
            yield from flatten(nested["attributes"], f"{prefix}{name}.")
        else:
            type_ = type_name(attribute["type"])
        assert attribute["description"] and attribute["description_kind"] == "markdown", name
        yield prefix + name, {"type": type_, "sensitive": attribute.get("sensitive", False),
                              "mode": {mode for mode in MODES if attribute.get(mode)}}


def test_every_go_attribute_keeps_its_type_mode_and_sensitivity(tf):
    printed = json.loads(tf.run("providers", "schema", "-json").stdout)
    (schema,) = printed["provider_schemas"].values()
    ours = {name: dict(flatten(entry["block"]["attributes"])) for name, entry in {
        "provider": schema["provider"],
        "data.stack_config": schema["data_source_schemas"]["stack_config"],
        "resource.stack_phone_home": schema["resource_schemas"]["stack_phone_home"],
    }.items()}

    go_config_attributes = set()
    for generation in "gen1", "gen2":
        go = json.loads((DATA / "schema" / f"go-stack-{generation}.json").read_text())
        go_config_attributes |= set(go["data.stack_config"])
        for owner, attributes in go.items():
            for name, attribute in attributes.items():
                mode = RELAXED.get(owner, {}).get(name, MODES[attribute["mode"]])
                sensitive = attribute["sensitive"] or name in HIDDEN.get(owner, ())
                assert ours[owner][name] == {"type": attribute["type"], "mode": mode,
                                             "sensitive": sensitive}, (owner, name)
    assert set(ours["data.stack_config"]) - go_config_attributes == {"include_secrets",
                                                                     "keep_inputs"}
    assert schema["resource_schemas"]["stack_phone_home"]["version"] == 0
