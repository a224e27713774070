"""What protocol 6.11 adds to resources: generated configuration, deprecations, new identities."""
import json
import re

import pytest

from support.actions_provider import config, with_actions
from support.sdk import block, diagnostics, resource
from support.terraform import Terraform

# What the API holds, and the arguments that its configuration should have besides `id`.
CRATES = [
    ({"serial": "77", "note": ""}, {"wood": '"pine"'}),
    ({"prefix": "p", "title": "t", "metal": "tin"}, {"title": '"t"', "metal": '"tin"'}),
    ({"prefix": "p", "wood": "oak"}, {"prefix": '"p"', "wood": '"oak"'}),
    ({"old_owner": "ann", "owner": "ann", "pin": "1234", "padlock": "brass"},
     {"owner": '"ann"', "padlock": '"brass"', "wood": '"pine"'}),
    ({"grade": "unrated", "door": "left", "lid": "flat"}, {"door": '"left"', "wood": '"pine"'}),
    ({"grade": "a", "strap": [{"steel": "s", "nylon": "n", "tension": 5}]},
     {"grade": '"a"', "steel": '"s"', "wood": '"pine"'}),
]


@pytest.fixture
def actions(tmp_path, tmp_path_factory):
    """Only Terraform asks the provider."""
    tf = Terraform("terraform", tmp_path)
    tf.needs(terraform=(1, 15), tofu=None)
    return with_actions(tf, tmp_path_factory)


def stock(tf):
    for i, (held, _) in enumerate(CRATES):
        tf.write(json.dumps({"id": f"c{i}", "wood": "pine", **held}), f"c{i}.json")


def assert_generated(tf):
    found = {}
    for body in re.findall(r"(?ms)^resource .*?^}", (tf.dir / "generated.tf").read_text()):
        arguments = dict(re.findall(r'(\w+) += (".*")', body))
        found[json.loads(arguments.pop("id"))] = arguments
    assert found == {f"c{i}": wanted for i, (_, wanted) in enumerate(CRATES)}
    assert f"{len(CRATES)} imported, 0 added, 0 changed, 0 destroyed" in tf.apply().text
    tf.assert_no_changes()


def test_a_plan_generates_configuration_that_changes_nothing(actions):
    stock(actions)
    actions.write("".join(block("import", f"to = actions_crate.c{i}", f'id = "c{i}"')
                          for i in range(len(CRATES))))
    actions.plan("-generate-config-out=generated.tf")
    assert_generated(actions)


def test_a_query_generates_configuration_that_changes_nothing(actions):
    stock(actions)
    actions.write(block('list "actions_crate" "all"', "provider = actions",
                        config(f"count = {len(CRATES)}")), "main.tfquery.hcl")
    actions.run("query", "-generate-config-out=generated.tf")
    assert_generated(actions)


def test_every_cli_generates_where_the_state_holds_no_rivals(tf, tmp_path_factory):
    with_actions(tf, tmp_path_factory)
    tf.write(json.dumps({"id": "c", "wood": "oak", "serial": "7"}), "c.json")
    tf.write(block("import", "to = actions_crate.c", 'id = "c"'))
    tf.plan("-generate-config-out=generated.tf")
    assert "1 imported, 0 added, 0 changed" in tf.apply().text


def test_deprecation_messages_reach_the_schema_and_references(actions):
    actions.write(resource("actions_crate", "it", 'id = "a"')
                  + resource("terraform_data", "user", "input = actions_crate.it.old_owner"))
    (warning,) = diagnostics(actions, "validate", code=0)
    assert "Use `owner`." in warning.text and "actions_crate.it.old_owner" in warning.code

    printed = actions.run("providers", "schema", "-json").stdout
    schemas = json.loads(printed)["provider_schemas"]["registry.terraform.io/example/actions"]
    label = schemas["resource_schemas"]["actions_label"]["block"]
    assert label["deprecation_message"] == "Write on the crate."


def test_an_identity_may_change_in_an_update_and_in_a_read(tf, tmp_path_factory):
    def assert_identity(name, slug):
        (instance,) = tf.instances("actions_label.it")
        assert instance["attributes"] == {"id": name, "slug": slug}
        assert tf.name == "tofu" or instance["identity"] == instance["attributes"]

    with_actions(tf, tmp_path_factory).needs(terraform=(1, 12), tofu=(1, 6))
    tf.write(resource("actions_label", "it", 'id = "a"'))
    tf.apply()
    assert_identity("a", "a!")
    tf.write(resource("actions_label", "it", 'id = "b"'))
    assert "0 added, 1 changed, 0 destroyed" in tf.apply().text
    assert_identity("b", "b!")
    tf.write('{"id": "b", "slug": "renamed"}', "b.json")
    assert "0 added, 0 changed, 0 destroyed" in tf.apply().text
    assert_identity("b", "renamed")
