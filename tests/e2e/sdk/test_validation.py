"""Validators and deprecation, and the schema as Terraform shows it."""
import json

import pytest

from support.sdk import block, diagnostics, later, resource

NOT_A_COLOUR = "Invalid value: `colour` must be one of: red green."
# (configuration, the line pointed at, the message)
REFUSED = [
    ('colour = "blue"', 'colour = "blue"', NOT_A_COLOUR),
    ('colour = "re"', 'colour = "re"', NOT_A_COLOUR),
    ('colour = "red green"', 'colour = "red green"', NOT_A_COLOUR),
    ('colour = "red\\u0000"', 'colour = "red\\u0000"', NOT_A_COLOUR),
    ('colour = ""', 'colour = ""', NOT_A_COLOUR),
    ("port = 0", "port = 0", "Bad port: 0 is below 1."),
    ('labels = {\n a = "x"\n b = ""\n}', 'b = ""', "Empty label: Fill in b."),
    ('pair = ["a"]', 'pair = ["a"]', "Invalid value: `pair` needs at least 2 item(s), but has 1."),
    ('pair = ["a", "b", "c"]', 'pair = ["a", "b", "c"]',
     "Invalid value: `pair` takes at most 2 item(s), but has 3."),
    ("low = 11", "low = 11", "Empty range: low is above 10."),
    ("routes = {\n a = { port = 1 }\n b = { port = -2 }\n}", None, "Bad port: -2 is below 1."),
    (block("rule", "port = 1") + block("rule", "port = -3"), "port = -3",
     "Bad port: -3 is below 1."),
    (block("rule", "port = 1") * 3, None,
     "Invalid value: `rule` takes at most 2 item(s), but has 3."),
]


@pytest.mark.parametrize("kind", ["resource", "data"])
def test_each_refusal_points_at_its_cause(core, kind):
    core.write("".join(block(f'{kind} "core_checked" "case_{index}_"', case[0])
                       for index, case in enumerate(REFUSED)))
    found = diagnostics(core, "validate")
    for index, (config, line, message) in enumerate(REFUSED):
        errors = [entry for entry in found if f"case_{index}_" in entry.owner]
        assert [entry.severity for entry in errors] == ["error"], config
        assert errors[0].text == message and line in (None, errors[0].code), config


def test_a_refusal_does_not_quote_a_sensitive_value(core):
    core.write(resource("core_checked", "it", 'pin = "4711"'))
    (error,) = diagnostics(core, "validate")
    assert "4711" not in error.text
    assert error.text == "Invalid value: `pin` must be one of: 0000."


def test_set_elements_that_a_default_makes_equal_are_refused(core):
    ports = 'ports = [{ number = 1 }, { number = 1, protocol = "tcp" }]'
    core.write(resource("core_layered", "it", ports))
    (error,) = diagnostics(core, "plan")
    assert error.code == ports
    assert error.text == ("Invalid value: `ports` has two elements that are the same with their"
                          " defaults; remove one.")


def test_unknown_values_are_checked_once_they_are_known(core):
    text, number = "terraform_data.text.output", "terraform_data.number.output"
    core.write(later("text", '"red"') + later("number", "0") + resource(
        "core_checked", "it", f"colour = {text}", f"port = {number}", f"labels = {{ a = {text} }}",
        f'pair = ["red", "blue", {text}]', "low = -1", f"high = {number}"))
    assert diagnostics(core, "plan", code=0) == []
    assert [entry.text for entry in diagnostics(core, "apply")] == ["Bad port: 0 is below 1."]
    assert core.instances("core_checked.it") == []


def test_deprecated_things_warn_only_when_used(core):
    core.write(resource("core_checked", "modern", 'colour = "green"', 'pair = ["a", "b"]')
               + resource("core_checked", "attribute", 'color = "red"')
               + resource("core_checked", "block", block("old_rule", "port = 1"))
               + resource("core_retired", "whole", "port = 1"))
    found = diagnostics(core, "validate", code=0)
    assert [entry.severity for entry in found] == ["warning"] * 3
    for name, advice in [("attribute", "Use colour."), ("block", "Use rule."),
                         ("whole", "Use core_checked.")]:
        assert any(name in entry.owner and advice in entry.text for entry in found), name


def test_the_schema_carries_descriptions_and_flags(core):
    core.write(resource("core_planned", "it", 'name = "web"'))
    printed = json.loads(core.run("providers", "schema", "-json").stdout)
    (schema,) = printed["provider_schemas"].values()
    resources = {name: entry["block"] for name, entry in schema["resource_schemas"].items()}
    planned, nested = resources["core_planned"], resources["core_nested"]
    for described, text in [(schema["provider"]["block"], "Uses **every** feature."),
                            (planned, "Shows *planning*."),
                            (planned["attributes"]["name"], "What to call it, such as `web`.")]:
        assert (described["description"], described["description_kind"]) == (text, "markdown")
    assert planned["attributes"]["password"]["sensitive"]
    assert planned["attributes"]["disk"]["optional"] and planned["attributes"]["disk"]["computed"]
    assert resources["core_retired"]["deprecated"]
    assert resources["core_checked"]["attributes"]["color"]["deprecated"]
    assert schema["resource_schemas"]["core_versioned"]["version"] == 2
    for mode in ["single", "list", "set", "map"]:
        assert nested["attributes"][mode]["nested_type"]["nesting_mode"] == mode
    for mode in ["single", "group", "list", "set", "map"]:
        assert nested["block_types"][f"{mode}_block"]["nesting_mode"] == mode
    join = schema["functions"]["join"]
    assert (join["summary"], join["variadic_parameter"]["type"]) == ("Joins words", "string")
