"""Log lines, as the provider writes them and as Terraform shows them."""
import json
import re

import pytest

from support.plugin_host import framed
from support.rpc_provider import function_request, packed_string

LEVELS = ["trace", "debug", "info", "warn", "error"]


def logged(plugin, text, calls=1):
    connection = plugin.connect()
    request = framed(function_request("log", packed_string(text.encode())))
    for stream in [connection.send("CallFunction", request) for _ in range(calls)]:
        assert connection.wait(stream).message.endswith(b"logged")
    lines = plugin.log.read_bytes().splitlines()
    assert all(len(line) < 65536 for line in lines)
    return [entry for entry in map(json.loads, lines) if entry["@message"].startswith("rpc ")]


@pytest.mark.parametrize("variables, shown", [
    ({}, []),
    ({"TF_LOG": "off"}, []),
    ({"TF_LOG": "WARN"}, LEVELS[3:]),
    ({"TF_LOG": "json"}, LEVELS),
    ({"TF_LOG_CORE": "trace"}, []),
    ({"TF_LOG": "trace", "TF_LOG_PROVIDER": "error"}, LEVELS[4:]),
    ({"TF_LOG": "info", "TF_LOG_PROVIDER": ""}, LEVELS[2:]),
])
def test_levels(host, rpc, variables, shown):
    assert [entry["@level"] for entry in logged(host.launch(rpc, **variables), "x")] == shown


def test_any_text_stays_one_line_of_json(host, rpc):
    (entry,) = logged(host.launch(rpc, TF_LOG="error"), 'a "b" \\ \n\t é')
    assert entry["@message"] == 'rpc 5 a "b" \\ \n\t é'
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}Z", entry["@timestamp"])


@pytest.mark.threads
def test_long_concurrent_lines_are_cut_between_characters_and_never_mixed(host, rpc):
    entries = logged(host.launch(rpc, TF_LOG="error"), "x" + "€" * 30000, calls=20)
    assert [entry["@message"] for entry in entries] == ["rpc 5 x" + "€" * 2728] * 20


def test_terraform_shows_each_line_at_its_level(rpc_tf):
    rpc_tf.needs(terraform=(1, 8), tofu=(1, 7))
    rpc_tf.write('output "a" { value = provider::rpc::log("marker") }')
    log = rpc_tf.plan(env={"TF_LOG_PROVIDER": "info"}).stderr
    shown = re.findall(r"\[(\w+)\] +provider\.terraform-provider-rpc: rpc (\d) marker", log)
    assert set(shown) == {("INFO", "3"), ("WARN", "4"), ("ERROR", "5")}
