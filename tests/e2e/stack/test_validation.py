"""Mistakes in a module are found by plan, at the argument, before anything is sent."""
from support.stack_provider import (TOKEN, Hcl, aliased, block, diagnose, provider, read, report)

URL = "http://127.0.0.1:1/v1/stacks/x/phone-home"
GEN1, GEN2 = {"phone_home_id": "ph"}, {"phone_home_url": URL}
NO_OBJECT = 'The payload must be a JSON object, such as {"vpc_id": "vpc-1"}, but it is'
NO_JSON = "The payload is not valid JSON: "

# Name: the block's builder and arguments, the argument at fault, and a phrase of the advice.
MISTAKES = {
    "both_keys": (read, {**GEN1, "install_id": "x"}, "install_id",
                  "`phone_home_id` and `install_id` cannot be set together"),
    "no_key": (read, {}, "data", "one of `phone_home_id` and `install_id`"),
    "blank_key": (read, {"phone_home_id": " "}, "phone_home_id", "must not be blank"),
    "nul_key": (read, {"install_id": "a\0b"}, "install_id", "install_id holds a NUL character"),
    "both_addresses": (report, {**GEN1, **GEN2}, "phone_home_url",
                       "`phone_home_id` and `phone_home_url` cannot be set together"),
    "no_address": (report, {}, "resource", "one of `phone_home_id` and `phone_home_url`"),
    "blank_id": (report, {"phone_home_id": ""}, "phone_home_id", "must not be blank"),
    "marked_id": (report, {"phone_home_id": Hcl('file("id.txt")')}, "phone_home_id",
                  "must not be blank"),
    "blank_url": (report, {"phone_home_url": ""}, "phone_home_url", "must not be blank"),
    "gen1_inputs": (report, {**GEN1, "inputs": {"a": "b"}}, "inputs", "Remove inputs,"),
    "gen1_inputs_wo": (report, {**GEN1, "inputs_wo": {"a": "b"}}, "inputs_wo", "Remove inputs_wo"),
    "null_input": (report, {**GEN2, "inputs": {"a": None}}, "inputs", 'inputs["a"] is null'),
    "nul_input": (report, {**GEN2, "inputs": {"a\0": "b"}}, "inputs",
                  "A name in inputs holds a NUL character"),
    "input_twice": (report, {**GEN2, "inputs": {"a": "b"}, "inputs_wo": {"a": "c"}}, "inputs",
                    "in both inputs and inputs_wo"),
    "two_payloads": (report, {**GEN2, "payload_wo": "{}"}, "payload_wo",
                     "`payload` and `payload_wo` cannot be set together"),
    "no_payload": (report, {**GEN2, "payload": None}, "resource",
                   "one of `payload` and `payload_wo`"),
    "null_payload": (report, {**GEN1, "payload": "null"}, "payload", f"{NO_OBJECT} null"),
    "list_payload": (report, {**GEN1, "payload": "[]"}, "payload", f"{NO_OBJECT} an array"),
    "broken_payload": (report, {**GEN1, "payload": '{"a": '}, "payload", NO_JSON),
    "broken_payload_wo": (report, {**GEN2, "payload": None, "payload_wo": "{}}"}, "payload_wo",
                          NO_JSON),
}


def test_mistakes_in_arguments(tf, server):
    (tf.dir / "id.txt").write_bytes(b"\xef\xbb\xbf\r\n")
    tf.write(provider(api_url=server.url, api_token=TOKEN) + "".join(
        build(name, **arguments) for name, (build, arguments, _, _) in MISTAKES.items()))
    found = diagnose(tf.plan, code=1)
    assert set(found) == set(MISTAKES)
    for name, (_, _, argument, advice) in MISTAKES.items():
        assert found[name].argument == argument and advice in found[name].detail, found[name]
    assert server.requests == []


def test_a_payload_known_only_at_apply_is_checked_before_it_is_sent(tf, server):
    tf.write(provider(api_url=server.url) + block('resource "terraform_data" "late"', input="null")
             + report("this", payload=Hcl("terraform_data.late.output"), **GEN1))
    refusal = diagnose(tf.apply, code=1)["this"]
    assert (refusal.summary, refusal.detail) == ("Invalid payload", f"{NO_OBJECT} null.")
    assert server.requests == []


def settings_at_fault(tf, settings):
    tf.write("".join(
        provider(alias=name, **{name: value}) + read(name, provider=aliased(name), **GEN1)
        for name, value in settings.items()))
    return {entry.argument: entry.detail for entry in diagnose(tf.plan, code=1).values()}


def test_mistakes_in_the_provider_block(tf):
    for mistakes in (
        {"timeout_seconds": (0, "`timeout_seconds` must be between 0.001 and 3600"),
         "ca_file": ("a\0b", "ca_file holds a NUL character")},
        {"api_url": ("ftp://127.0.0.1:1", "api_url must be an http:// or https:// URL"),
         "max_retries": (-1, "max_retries must be between 0 and 100"),
         "ca_file": ("absent.pem", 'Cannot read ca_file "absent.pem": No such file')},
    ):
        found = settings_at_fault(tf, {name: value for name, (value, _) in mistakes.items()})
        assert set(found) == set(mistakes)
        for name, (_, advice) in mistakes.items():
            assert advice in found[name]


def test_the_bounds_of_the_timeout_are_allowed(tf):
    tf.write("".join(provider(alias=name, timeout_seconds=seconds)
                     + read(name, provider=aliased(name), **GEN1)
                     for name, seconds in {"least": 0.001, "most": 3600}.items()))
    tf.run("validate")
