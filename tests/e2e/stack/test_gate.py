"""An approved config and a ceiling stop a plan inside Terraform."""
import json

import pytest

from support.stack_provider import TOKEN, block, config_path, config_reply, diagnose, provider, read

CONFIG = {"install_id": "i", "stack_version_id": "v1", "newer": True,
          "secrets": {"s": {"value": "HUSH-secret"}},
          "gcp": {"provision_predefined_roles": ["roles/viewer"]}}
WIDER = {**CONFIG, "runner_api_url": "https://HUSH-secret.invalid",
         "gcp": {"provision_predefined_roles": ["roles/viewer", "roles/owner"]}}
CEILING = {"gcp": {"allow": ["roles/viewer"]}, "ignore_keys": ["newer"]}
GATES = {"approved_config_file": ({"config": CONFIG}, "gained   [administrator]"),
         "access_ceiling_file": (CEILING, "over     [administrator]")}


def serve(server, config):
    server.on(config_path("i"), config_reply(**config))


@pytest.mark.parametrize("setting", GATES)
def test_the_plan_fails_with_the_rows(tf, server, setting):
    content, words = GATES[setting]
    (tf.dir / "gate.json").write_bytes(json.dumps(content).encode("utf-16"))
    tf.write(provider(api_url=server.url, api_token=TOKEN, **{setting: "gate.json"})
             + read("this", install_id="i", include_secrets=False))
    serve(server, {**CONFIG, "stack_version_id": "v2"})
    tf.apply()

    serve(server, WIDER)
    failure = diagnose(tf.plan, code=1)["this"]
    assert failure.summary == "stack config asks for access that is not approved"
    assert f"gcp.provision\n  {words} predefined role" in failure.detail
    assert "roles/owner" in failure.detail and setting in failure.detail
    assert "HUSH" not in failure.detail
    tf.destroy("-refresh=false")


@pytest.mark.parametrize("setting", GATES)
def test_a_runner_sets_it_for_a_module_that_is_unchanged(tf, server, setting):
    tf.needs(terraform=(1, 10), tofu=(1, 11))
    tf.write(json.dumps(GATES[setting][0]), "gate.json")
    tf.write(provider(api_url=server.url, api_token=TOKEN)
             + block('ephemeral "stack_config" "this"', install_id="i"))
    serve(server, WIDER)
    tf.plan()
    assert "roles/owner" in tf.plan(code=1, env={f"NUON_{setting.upper()}": "gate.json"}).text


@pytest.mark.parametrize("setting", GATES)
def test_a_bad_file_is_never_a_pass(tf, server, setting):
    serve(server, CONFIG)
    tf.write('{"gpc": {}}', "wrong.json")
    (tf.dir / "latin.json").write_bytes(b'{"\xe9": 1}')
    for name, words in [("wrong.json", "wrong.json: The "), ("latin.json", "latin.json is "),
                        ("none.json", "Cannot read none.json"), ("", "must not be blank")]:
        tf.write(provider(api_url=server.url, api_token=TOKEN, **{setting: name})
                 + read("this", install_id="i"))
        assert words in tf.plan(code=1).text
    assert server.requests == []


def test_a_path_that_is_not_known_yet_opens_no_gate(tf, server):
    serve(server, WIDER)
    tf.write(json.dumps(CEILING), "gate.json")
    tf.write(f"""
        resource "terraform_data" "path" {{ input = "gate.json" }}
        provider "stack" {{
          api_url             = "{server.url}"
          api_token           = "{TOKEN}"
          access_ceiling_file = terraform_data.path.output
        }}
    """ + read("this", install_id="i"))
    assert "access_ceiling_file" in tf.apply(code=1).text


def test_many_rows_leave_room_for_the_next_step(tf, server):
    roles = {f"role-{number}": {"permissions": ["a.b.c"]} for number in range(2000)}
    serve(server, {**CONFIG, "gcp": {"custom_roles": roles}})
    tf.write(json.dumps(CEILING), "gate.json")
    tf.write(provider(api_url=server.url, api_token=TOKEN, access_ceiling_file="gate.json")
             + read("this", install_id="i"))
    detail = diagnose(tf.plan, code=1)["this"].detail
    assert "There is more" in detail and detail.endswith("-refresh=false`.")
