"""State that the Go provider wrote, and the move from generation 1 to generation 2."""
import json

import pytest

from support.control_plane import stackctl
from support.mock_server import Reply
from support.paths import BIN, DATA
from support.stack_provider import (TOKEN, Hcl, accept_report, block, case, diagnose,
                                    gen1_config_path, gen1_report_path, gen2_report, provider, read,
                                    report, report_path)

INSTALL, PHONE_HOME = "inlexample0001", "phexample0001"
PAYLOAD = Hcl('jsonencode({ network_name = "main" })')


def write_state(tf, sensitive=(), **attributes):
    """The state of the Go provider 0.3.0, with other attributes if there are any."""
    state = json.loads((DATA / "state" / "stack-0.3.0.tfstate").read_text())
    instance = state["resources"][0]["instances"][0]
    instance["attributes"] = attributes or instance["attributes"]
    instance["sensitive_attributes"] = [[{"type": "get_attr", "value": name}] for name in sensitive]
    if tf.name == "tofu":
        state["resources"][0]["provider"] = 'provider["registry.opentofu.org/nuonco/stack"]'
    tf.write(json.dumps(state), "terraform.tfstate")


def gen1_module(server):
    return provider(api_url=server.url) + report("this", install_id=INSTALL,
                                                 phone_home_id=PHONE_HOME, payload=PAYLOAD)


def gen2_module(server, **arguments):
    return (provider(api_url=server.url, api_token=TOKEN)
            + gen2_report(server, INSTALL, payload=PAYLOAD, **arguments)
            .replace(f'"stack_phone_home" "{INSTALL}"', '"stack_phone_home" "this"'))


def test_generation_1_state_plans_no_change(tf, server):
    write_state(tf)
    tf.write(gen1_module(server))
    tf.assert_no_changes()
    # Without a refresh Terraform updates the state to note that `inputs` is sensitive.
    tf.apply("-refresh=false")
    assert server.requests == []


def test_generation_1_state_with_its_data_source_plans_no_change(tf, server):
    answer, stored = case("gen1-gcp")
    server.on(gen1_config_path(PHONE_HOME), Reply(body=answer))
    write_state(tf)
    state = tf.state()
    state["resources"].append({
        **state["resources"][0], "mode": "data", "type": "stack_config", "instances": [
            {"schema_version": 0, "attributes": {**stored, "phone_home_id": PHONE_HOME}}]})
    tf.write(json.dumps(state), "terraform.tfstate")
    tf.write(gen1_module(server) + read("this", phone_home_id=PHONE_HOME))
    tf.assert_no_changes()


@pytest.mark.parametrize("constraint, options", [(">= 0.3.0", []),
                                                 ("0.3.0", ["--provider-version", "0.3.0"])])
@pytest.mark.native
def test_the_documented_switch_from_a_locked_go_release(tf, server, constraint, options):
    host = "registry.opentofu.org" if tf.name == "tofu" else "registry.terraform.io"
    write_state(tf)
    tf.write(gen1_module(server))
    tf.write(json.dumps({"terraform": {"required_providers": {
        "stack": {"source": "nuonco/stack", "version": constraint}}}}), "required.tf.json")
    tf.write(block(f'provider "{host}/nuonco/stack"', version="0.3.0", constraints=constraint,
                   hashes=["h1:" + "A" * 43 + "="]), ".terraform.lock.hcl")
    stackctl("provider", "install", BIN / "terraform-provider-stack", "--module", tf.dir,
             "--mirror", tf.home / "mirror", *options, env={"HOME": tf.home})
    tf.mirror(tf.home / "mirror")
    tf.run("init")
    tf.assert_no_changes()


def test_generation_1_state_plans_no_change_under_old_terraform(old_tf, server):
    old_tf.require(stack="nuonco/stack")
    write_state(old_tf)
    old_tf.write(gen1_module(server))
    old_tf.assert_no_changes()


@pytest.mark.parametrize("id_, inputs", [(INSTALL, {"domain": "a"}),
                                         (f"{INSTALL}:{PHONE_HOME}", None)])
def test_generation_2_state_plans_no_change(tf, server, id_, inputs):
    write_state(tf, sensitive=["inputs"], id=id_, install_id=INSTALL, phone_home_type="gcp",
                phone_home_url=server.url + report_path(INSTALL), inputs=inputs,
                payload='{"network_name":"main"}', stack_version_id="isv1")
    tf.write(gen2_module(server, inputs=inputs, stack_version_id="isv1"))
    tf.assert_no_changes()
    # Without a refresh Terraform updates the state to note that `payload` is sensitive.
    tf.apply("-refresh=false")
    tf.assert_no_changes("-refresh=false")
    assert server.requests == []


def test_moving_to_generation_2_and_back_updates_in_place(tf, server):
    write_state(tf)
    gen1_path = gen1_report_path(INSTALL, PHONE_HOME)
    server.on(gen1_path, accept_report)
    for module, id_ in ((gen2_module(server), INSTALL),
                        (gen1_module(server), f"{INSTALL}:{PHONE_HOME}")):
        tf.write(module)
        change = tf.changes()["stack_phone_home.this"]
        assert (change["actions"], change["after"]["id"]) == (["update"], id_)
        tf.run("apply", "saved.tfplan")
        assert tf.attributes("stack_phone_home.this")["id"] == id_
    assert [(request.path, request.json["request_type"]) for request in server.requests] == [
        (report_path(INSTALL), "Update"), (gen1_path, "Update")]


def test_a_bad_payload_in_state_can_be_replaced_or_destroyed(tf, server):
    def write_bad_state():
        write_state(tf, id=f"{INSTALL}:{PHONE_HOME}", install_id=INSTALL, phone_home_type="gcp",
                    phone_home_id=PHONE_HOME, payload="null")

    server.on(gen1_report_path(INSTALL, PHONE_HOME), accept_report)
    tf.write(gen1_module(server))
    write_bad_state()
    (warning,) = diagnose(tf.destroy).values()
    assert warning.summary == "phone home delete failed"
    assert "The payload must be a JSON object" in warning.detail
    assert tf.instances("stack_phone_home.this") == []

    write_bad_state()
    tf.apply()
    assert [request.json["request_type"] for request in server.requests] == ["Update"]
