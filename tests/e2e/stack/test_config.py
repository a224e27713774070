"""Reading configs: the data source and flatten_config."""
import json
import threading

import pytest

from support.mock_server import Reply
from support.paths import DATA
from support.stack_provider import (TOKEN, Hcl, block, case, config_path, config_reply,
                                    gen1_config_path, provider, read)

CASES = sorted(path.name.removesuffix(".flat.json") for path in DATA.glob("config/*.flat.json"))
ARGUMENTS = ("phone_home_id", "include_secrets", "keep_inputs")


def within(expected, actual):
    """`actual` without the attributes that generation 1 lacks."""
    def pick(wanted, found):
        return found and {name: found[name] for name in wanted}

    result = pick(expected, actual)
    for cloud in "aws", "gcp":
        result[cloud] = pick(expected[cloud] or {}, actual[cloud])
        for group in ("break_glass_roles", "custom_roles") if result[cloud] else ():
            result[cloud][group] = {name: pick(expected[cloud][group][name], role)
                                    for name, role in actual[cloud][group].items()}
    return result


def computed(attributes):
    return {name: value for name, value in attributes.items() if name not in ARGUMENTS}


def test_every_case_gives_its_flat_file(tf, server):
    assert len(CASES) == 6
    module = provider(api_url=server.url, api_token=TOKEN)
    for name in CASES:
        gen1 = name.startswith("gen1")
        server.on(gen1_config_path(name) if gen1 else config_path(name), Reply(body=case(name)[0]))
        module += read(name, **{"phone_home_id" if gen1 else "install_id": name})
        path = DATA / "config" / f"{name}.json"
        module += block(f'output "{name}"',
                        value=Hcl(f'provider::stack::flatten_config(file("{path}"))'))
    tf.write(module)
    tf.apply()

    for name in CASES:
        answer, expected = case(name)
        actual = computed(tf.attributes(f"data.stack_config.{name}"))
        assert tf.outputs()[name] == actual
        if name.startswith("gen1"):
            assert within(expected, actual) == expected
            (request,) = server.sent_to(gen1_config_path(name))
            assert "Authorization" not in request.headers
        else:
            assert actual == {**expected, "install_id": json.loads(answer)["config"]["install_id"]}
            (request,) = server.sent_to(config_path(name))
            assert request.headers["Authorization"] == f"Bearer {TOKEN}"


def test_odd_but_valid_answers(tf, server):
    answers = {
        "bom": b'\xef\xbb\xbf{"config": {"cloud": "gcp"}}',
        "unknown_fields": b'{"a": 1e999, "config": {"b": {"\\u0000": [123456789012345678901234]},'
                          b' "cloud": "gcp"}}',
        "nulls": b'{"config": {"cloud": "gcp", "org_id": null, "secrets": {"s": null},'
                 b' "aws": null, "install_inputs": {"k": null}, "custom_stacks": null}}',
        "nul": b'{"config": {"cloud": "gcp", "install_inputs": {"a\\u0000b": "c\\u0000d"}}}',
    }
    for name, answer in answers.items():
        server.on(config_path(name), Reply(body=answer))
    tf.write(provider(api_url=server.url, api_token=TOKEN)
             + "".join(read(name, install_id=name) for name in answers))
    tf.apply()

    found = {name: tf.attributes(f"data.stack_config.{name}") for name in answers}
    for name, config in found.items():
        assert (config["cloud"], config["install_id"], config["org_id"]) == ("gcp", name, "")
        assert (config["aws"], config["custom_stacks"]) == (None, [])
    assert found["nulls"]["secrets"] == {"s": {"description": "", "required": False, "value": ""}}
    assert found["nulls"]["install_inputs"] == {"k": ""}
    assert found["nul"]["install_inputs"] == {"a\0b": "c\0d"}


def test_ids_are_escaped_and_a_path_prefix_is_kept(tf, server):
    escaped = "a%2Fb%3Fc%23d%20%C3%A9"
    paths = ["/api" + gen1_config_path(escaped), "/api" + config_path(escaped)]
    for path in paths:
        server.on(path, config_reply(cloud="gcp"))
    tf.write(provider(api_url=server.url + "/api/", api_token=TOKEN)
             + read("one", phone_home_id="a/b?c#d é") + read("two", install_id="a/b?c#d é"))
    tf.plan()
    assert sorted(request.path for request in server.requests) == paths


@pytest.mark.threads
def test_200_reads_at_parallelism_50(tf, server):
    # No read is answered until 50 are in flight at once.
    all_in_flight = threading.Barrier(50, timeout=100)

    def answer(request):
        all_in_flight.wait()
        return config_reply(runner_id=request.path.split("/")[3])

    for index in range(200):
        server.on(gen1_config_path(f"id{index}"), answer)
    tf.write(provider(api_url=server.url, timeout_seconds=120, max_retries=0)
             + read("many", count=200, phone_home_id=Hcl('"id${count.index}"')))
    tf.apply("-parallelism=50")

    assert {instance["index_key"]: instance["attributes"]["runner_id"]
            for instance in tf.instances("data.stack_config.many")} == {
                index: f"id{index}" for index in range(200)}
    assert len(server.requests) == 200
    assert server.connections < 100


def test_a_10_mib_config(tf, server):
    inputs = {f"input-{index}": f"{index:08}" * 1280 for index in range(1024)}
    server.on(gen1_config_path("big"), config_reply(install_inputs=inputs))
    tf.write(provider(api_url=server.url, timeout_seconds=120) + read("big", phone_home_id="big"))
    tf.apply()
    assert tf.attributes("data.stack_config.big")["install_inputs"] == inputs


def test_flatten_config_does_not_take_a_withheld_value_for_an_empty_one(tf):
    saved = {"install_id": "i", "sensitive_input_names": ["key"], "phone_home_url": None,
             "install_inputs": {"key": None, "dsn": "password=(withheld)", "open": ""},
             "secrets": {"gone": {"value": None}, "empty": {"value": ""}}}
    text = json.dumps(json.dumps(saved))
    tf.write(block('output "flat"', value=Hcl(f"provider::stack::flatten_config({text})")))
    tf.apply()
    flat = tf.outputs()["flat"]
    assert (flat["install_inputs"], flat["phone_home_url"]) == ({"open": ""}, None)
    assert [flat["secrets"][name]["value"] for name in ("gone", "empty")] == [None, ""]


@pytest.mark.parametrize("text, cause", [
    ('{"config": {"gcp": {"region": 7}}}', "gcp.region must be a string, but it is a number"),
    ('{"cloud": "gcp"}', 'holds no config; expected {"config": {...}}'),
])
def test_flatten_config_names_what_is_wrong(tf, text, cause):
    tf.write(block('output "flat"',
                   value=Hcl(f"provider::stack::flatten_config({json.dumps(text)})")))
    printed = tf.plan(code=1).text
    assert 'Invalid value for "json" parameter' in printed
    assert cause in printed.split('"json" parameter')[1]
