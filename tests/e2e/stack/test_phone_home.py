"""The life of a stack_phone_home resource."""
import json

from support.mock_server import Reply
from support.stack_provider import (TOKEN, Hcl, accept_report, block, config_path, config_reply,
                                    diagnose, gen1_report_path, gen2_report, provider, read,
                                    refusal, report, report_path)


def kinds(server, path):
    return [request.json["request_type"] for request in server.sent_to(path)]


def test_bodies_of_both_generations(tf, server):
    exact = r'"big":12345678901234567890,"small":0.10,"power":1e2,"text":"a\u0000\u003c/é"'
    payload = '{' + exact + ',"request_type":"mine","phone_home_type":"mine"}'
    gen1_path = gen1_report_path("a%2Fb", "c%3Fd")
    server.on(gen1_path, Reply(201, '"ok"'), Reply(200, '"ok"'))
    tf.write(provider(api_url=server.url, api_token=TOKEN)
             + report("one", install_id="a/b", phone_home_id="c?d", payload=payload)
             + gen2_report(server, "two", payload=payload, inputs={"domain": 'x"\0y'},
                           stack_version_id="isv1", triggers={"a": "b"})
             + gen2_report(server, "empty", payload="", inputs={}))
    tf.apply()
    assert tf.attributes("stack_phone_home.one")["id"] == "a/b:c?d"
    assert tf.attributes("stack_phone_home.two")["id"] == "two"
    assert tf.attributes("stack_phone_home.two")["payload"] == payload
    tf.assert_no_changes()
    assert diagnose(tf.destroy) == {}

    outputs = json.loads("{" + exact + "}")
    for path, rest in {gen1_path: outputs, report_path("empty"): {},
                       report_path("two"): {**outputs, "inputs": {"domain": 'x"\0y'}}}.items():
        assert [request.json for request in server.sent_to(path)] == [
            {"request_type": kind, "phone_home_type": "gcp", **rest}
            for kind in ("Create", "Delete")]
        for request in server.sent_to(path):
            assert request.headers["Content-Type"] == "application/json"
            assert request.headers["Authorization"] == (
                None if path == gen1_path else f"Bearer {TOKEN}")
            assert request.body.count(b'"request_type"') == 1
            assert not rest or all(pair.encode() in request.body for pair in exact.split(","))


def test_each_trigger_reports_again_and_the_id_is_planned_as_applied(tf, server):
    def write(version):
        for install_id, phone_home_id in ("rotated", f"ph{version}"), ("late", f"late{version}"):
            server.on(gen1_report_path(install_id, phone_home_id), accept_report)
        tf.write(provider(api_url=server.url, api_token=TOKEN)
                 + gen2_report(server, "same")
                 + gen2_report(server, "triggered", triggers={"run": str(version)})
                 + gen2_report(server, "versioned", stack_version_id=f"isv{version}")
                 + report("rotated", phone_home_id=f"ph{version}")
                 + block('resource "terraform_data" "id"', input=f"late{version}")
                 + report("late", phone_home_id=Hcl("terraform_data.id.output")))

    write(1)
    tf.apply()
    write(2)
    changes = tf.changes()
    tf.run("apply", "saved.tfplan")

    for name, id_ in {"triggered": "triggered", "versioned": "versioned",
                      "rotated": "rotated:ph2"}.items():
        change = changes[f"stack_phone_home.{name}"]
        assert (change["actions"], change["after"]["id"]) == (["update"], id_)
        assert tf.attributes(f"stack_phone_home.{name}")["id"] == id_
    assert changes["stack_phone_home.late"]["after_unknown"]["id"]
    assert tf.attributes("stack_phone_home.late")["id"] == "late:late2"
    assert kinds(server, report_path("same")) == ["Create"]
    assert kinds(server, report_path("triggered")) == ["Create", "Update"]
    assert kinds(server, report_path("versioned")) == ["Create", "Update"]
    assert kinds(server, gen1_report_path("rotated", "ph2")) == ["Update"]


def test_a_failed_report_is_sent_again_and_a_failed_delete_only_warns(tf, server):
    path = gen1_report_path("this", "ph1")
    refused, accepted = refusal(400, "the stack is locked"), Reply(201)
    server.on(path, refused, accepted, refused, accepted, refused)

    def write(payload):
        tf.write(provider(api_url=server.url)
                 + report("this", phone_home_id="ph1", payload=payload))

    write('{"v":1}')
    failure = diagnose(tf.apply, code=1)["this"]
    assert failure.summary == "phone home failed" and "the stack is locked" in failure.detail
    assert tf.instances("stack_phone_home.this") == []
    tf.apply()

    write('{"v":2}')
    tf.apply(code=1)
    assert tf.attributes("stack_phone_home.this")["payload"] == '{"v":1}'
    tf.apply()

    (warning,) = diagnose(tf.destroy).values()
    assert (warning.severity, warning.summary) == ("warning", "phone home delete failed")
    assert tf.instances("stack_phone_home.this") == []
    assert kinds(server, path) == ["Create", "Create", "Update", "Update", "Delete"]


def test_a_delete_without_credentials_only_warns(tf, server):
    tf.write(provider(api_url=server.url) + gen2_report(server, "this"))
    tf.apply(env={"NUON_API_TOKEN": TOKEN})
    (warning,) = diagnose(tf.destroy).values()
    assert warning.severity == "warning" and "NUON_API_TOKEN" in warning.detail
    assert tf.instances("stack_phone_home.this") == []


def test_inputs_in_the_payload_go_out_with_a_warning(tf, server):
    payload = '{"inputs": {"domain": "payload"}}'
    server.on(gen1_report_path("gen1", "ph1"), accept_report)
    tf.write(provider(api_url=server.url, api_token=TOKEN)
             + gen2_report(server, "kept", payload=payload)
             + gen2_report(server, "replaced", payload=payload, inputs={"domain": "argument"})
             + report("gen1", phone_home_id="ph1", payload=payload))
    (warning,) = diagnose(tf.apply).values()
    assert (warning.name, warning.severity, warning.argument) == ("kept", "warning", "payload")
    assert server.sent_to(report_path("kept"))[0].json["inputs"] == {"domain": "payload"}
    assert server.sent_to(report_path("replaced"))[0].json["inputs"] == {"domain": "argument"}


def test_a_list_is_sent_joined_and_stored_as_written(tf, server):
    written = '{"zones": ["a", 2], "none": [], "net": {"zones": ["a,b"]}}'
    tf.write(provider(api_url=server.url, api_token=TOKEN)
             + gen2_report(server, "this", payload=written))
    assert diagnose(tf.apply) == {}
    assert server.requests[0].json == {"request_type": "Create", "phone_home_type": "gcp",
                                       "zones": "a,2", "none": "", "net": {"zones": ["a,b"]}}
    assert tf.attributes("stack_phone_home.this")["payload"] == written
    tf.assert_no_changes()


def test_any_other_array_fails_as_soon_as_it_is_known(tf, server):
    settings = provider(api_url=server.url, api_token=TOKEN)
    tf.write(settings + gen2_report(server, "known", payload='{"zones": ["private,a"], "id": "x"}')
             + gen2_report(server, "hidden", payload=None, payload_wo='{"zones": [{}]}'))
    planned = diagnose(tf.plan, code=1)
    assert set(planned) == {"known", "hidden"}
    tf.write(settings + block('resource "terraform_data" "late"', input="private,b")
             + gen2_report(server, "late",
                           payload=Hcl("jsonencode({zones = [terraform_data.late.output]})")))
    for error in *planned.values(), diagnose(tf.apply, code=1)["late"]:
        assert error.severity == "error" and 'cannot store under "zones". ' in error.detail
        assert "private" not in error.detail
    assert server.requests == []


def test_provider_meta_names_the_module_in_the_user_agent(tf, server):
    server.on(config_path("this"), config_reply())
    tf.write(block("terraform").replace("{\n", "{\n" + block(
                 'provider_meta "stack"', module_name="my stack\r\nX: y", module_version="1.2.3"))
             + provider(api_url=server.url, api_token=TOKEN)
             + read("this", install_id="this") + gen2_report(server, "this"))
    tf.apply()
    assert len(server.requests) == 2
    for request in server.requests:
        products = request.headers["User-Agent"].split()
        assert products[0].startswith("terraform-provider-stack/")
        assert products[1] == "my_stack__X:_y/1.2.3"
        assert products[2].startswith("libstack/")
