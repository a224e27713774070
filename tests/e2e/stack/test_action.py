"""The stack_phone_home action."""
import json

from support.stack_provider import (TOKEN, Hcl, accept_report, block, config_path, config_reply,
                                    gen1_report_path, gen2_report, provider, refusal, report_path)


def action(name, **arguments):
    config = block("config", **{"install_id": name, "phone_home_type": "gcp", **arguments})
    return f'action "stack_phone_home" "{name}" {{\n{config}}}\n'


def invoke(tf, name, **options):
    return tf.apply(f"-invoke=action.stack_phone_home.{name}", **options).text


def test_it_sends_an_update_each_time_and_leaves_the_state(tf, server):
    tf.needs(terraform=(1, 14), tofu=None)
    url = server.url + report_path("this")
    tf.write(provider(api_url=server.url, api_token=TOKEN) + gen2_report(server, "this")
             + block('variable "key"', ephemeral=True, default="FAKE-key")
             + action("this", phone_home_url=url, payload='{"n": 12345678901234567890}',
                      inputs={"a": "FAKE-a"}, inputs_wo=Hcl("{b = var.key}"), triggers={"x": "y"}))
    tf.apply()
    stored = tf.attributes("stack_phone_home.this")
    for _ in range(2):
        printed = invoke(tf, "this")
        assert "Sending an Update report." in printed and "has acknowledged the report" in printed
        assert "FAKE-" not in printed
    update = {"request_type": "Update", "phone_home_type": "gcp", "n": 12345678901234567890,
              "inputs": {"a": "FAKE-a", "b": "FAKE-key"}}
    assert [request.json for request in server.requests[1:]] == [update, update]
    assert server.requests[-1].headers["Authorization"] == f"Bearer {TOKEN}"
    assert tf.attributes("stack_phone_home.this") == stored


def test_generation_1_failures_and_stale_versions(tf, server):
    tf.needs(terraform=(1, 14), tofu=None)
    server.on(gen1_report_path("gen1", "FAKE-ph"), accept_report, refusal(400, "it is locked"))
    server.on(config_path("stale"), config_reply(stack_version_id="isv2"))
    tf.write(provider(api_url=server.url, api_token=TOKEN, refuse_stale_reports=True)
             + action("gen1", phone_home_id=Hcl('sensitive("FAKE-ph")'), payload_wo='{"a": "b"}')
             + action("stale", phone_home_url=server.url + report_path("stale"), payload="{}",
                      stack_version_id="isv1"))
    invoke(tf, "gen1")
    assert server.requests[-1].json == {"request_type": "Update", "phone_home_type": "gcp",
                                        "a": "b"}
    printed = invoke(tf, "gen1", code=1)
    assert "it is locked" in printed and "acknowledged" not in printed
    assert "The report is out of date" in invoke(tf, "stale", code=1)
    assert not server.sent_to(report_path("stale"))


def test_it_takes_and_checks_the_resources_arguments(tf):
    tf.needs(terraform=(1, 14), tofu=None)
    tf.write(action("no_address", payload="{}") + action("list", phone_home_id="p", payload="[]")
             + action("inputs", phone_home_id="p", payload="{}", inputs={"a": "b"}))
    printed = tf.run("validate", code=1).text
    for words in "Set exactly one of `phone_home_id`", "must be a JSON object", "takes no inputs":
        assert words in printed
    tf.write("")
    (schema,) = json.loads(tf.run("providers", "schema", "-json").stdout)[
        "provider_schemas"].values()
    resource, action_ = (set(schema[kind]["stack_phone_home"]["block"]["attributes"])
                         for kind in ("resource_schemas", "action_schemas"))
    assert action_ == resource - {"id"}
