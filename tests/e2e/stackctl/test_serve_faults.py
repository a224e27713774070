"""The ways in which the local control plane misbehaves on request, and what its log points out."""
import concurrent.futures
import http.client
import json
import re
import shutil
import time

import pytest

from support.control_plane import ControlPlane, stackctl
from support.paths import EXAMPLES

CREATE = {"request_type": "Create"}
CONFIG, REPORT = "/v1/stacks/inl/config", "/v1/stacks/inl/phone-home"
OLD_CONFIG = "/v1/stack-runs/phi-secret/config"
OLD_REPORT = "/v1/installs/inl/phone-home/phi-secret"


def add(plane, **fields):
    return plane.add({"install_id": "inl", **fields}, phone_home_id="phi-secret")


def exchange(plane, token=ControlPlane.oidc_token):
    return plane.call("/v1/oidc/token", {"org_id": "org", "token": token})


def faults(*texts):
    return [f"--fault={text}" for text in texts]


def test_the_faults_of_a_route_follow_each_other(tmp_path):
    with ControlPlane(tmp_path, *faults("report:503:2", "oidc:429", "report:lost:1",
                                        "config:404:1", "report:400:1")) as plane:
        add(plane)
        assert [plane.call(path).status for path in (OLD_CONFIG, CONFIG)] == [404, 200]
        for path in REPORT, OLD_REPORT:
            refusal = plane.call(path, CREATE)
            assert refusal.status == 503 and "by --fault" in refusal.body["description"]
        assert plane.reports() == []
        with pytest.raises(http.client.RemoteDisconnected):
            plane.call(REPORT, CREATE)
        assert plane.request_types() == ["Create"]
        assert [plane.call(REPORT, CREATE).status for _ in range(3)] == [400, 201, 201]
        assert [exchange(plane).status for _ in range(3)] == [429] * 3
    assert plane.log().count(": refused by --fault") == 7
    assert "inl; --fault loses the answer" in plane.log() and "phi-secret" not in plane.log()


@pytest.mark.threads
def test_requests_at_once_share_a_fault_and_an_id_token(tmp_path):
    with ControlPlane(tmp_path, "--fault", "config:500:7", "--single-use-oidc-tokens") as plane, \
            concurrent.futures.ThreadPoolExecutor(8) as pool:
        add(plane)
        assert sorted(pool.map(lambda _: plane.call(CONFIG).status, range(20))) == (
            [200] * 13 + [500] * 7)
        assert sorted(pool.map(lambda _: exchange(plane).status, range(8))) == [200] + [401] * 7


@pytest.mark.threads
def test_a_delay_holds_up_neither_other_requests_nor_the_end(tmp_path):
    with concurrent.futures.ThreadPoolExecutor(1) as pool, \
            ControlPlane(tmp_path, *faults("config:delay=300ms:1", "report:delay=3600s")) as plane:
        add(plane)
        held = pool.submit(plane.call, REPORT, CREATE)
        started = time.monotonic()
        assert plane.call(CONFIG).status == 200 and time.monotonic() - started > 0.29
        while "delays the answer by 3600000 ms" not in plane.log():
            assert time.monotonic() - started < 60
            time.sleep(0.01)
        assert plane.request_types() == ["Create"] and not held.done()


def test_a_mistaken_fault_is_refused_before_anything_starts(tmp_path):
    for phrase, texts in {
        "write it as ROUTE:EFFECT": ["", "503", "report:503:1:1"],
        "route must be config, report or oidc": ["reports:503", ":503"],
        "status from 400 to 599": ["report:", "report:200", "report:600", "report:-503",
                                   "report:503x", "report:lose", f"report:{2**64 + 503}"],
        "whole number of s or ms": ["config:delay=", "config:delay=2", "config:delay=0s",
                                    "config:delay=1.5s", "config:delay=3601s", "config:delay=s"],
        "requests must be from 1 to 1000000": ["report:503:", "report:503:0", "report:503:1000001"],
        "earlier fault takes every request": ["oidc:lost:1"],
    }.items():
        for text in texts:
            failed = stackctl("serve", "--configs", ".", "--listen", "127.0.0.1:0",
                              *faults("oidc:500", text), cwd=tmp_path, code=2)
            assert "--fault number 2: " in failed.stderr and phrase in failed.stderr, text
    assert not list(tmp_path.iterdir())


def test_generation_1_can_be_turned_off(tmp_path):
    with ControlPlane(tmp_path, "--no-generation-1") as plane:
        add(plane)
        for answer in plane.call(OLD_CONFIG), plane.call(OLD_REPORT, {"request_type": "Delete"}):
            assert (answer.status, answer.body) == (404, "404 page not found")
        assert (plane.call(CONFIG).status, plane.call(REPORT, CREATE).status) == (200, 201)
        assert plane.request_types() == ["Create"]
    assert "no such route with --no-generation-1" in plane.log()


def test_an_id_token_can_be_single_use(tmp_path):
    with ControlPlane(tmp_path, "--single-use-oidc-tokens") as plane:
        add(plane)
        unknown = exchange(plane, "later")
        granted, replay = exchange(plane), exchange(plane)
        assert (replay.status, replay.body) == (401, unknown.body)
        assert plane.call(CONFIG, token=granted.body["token"]).status == 200
        plane.oidc_token_file.write_text("later")
        assert [exchange(plane, "later").status for _ in range(2)] == [200, 401]
    assert plane.log().count("the ID token has been used before") == 2


def test_the_runner_token_can_change_at_each_read(tmp_path):
    with ControlPlane(tmp_path, "--rotate-runner-token") as plane:
        tokens = {"in the file"}
        for more in {"runner_api_token": "in the file"}, {"Runner_API_Token": "in the file"}, {}:
            add(plane, gcp={"region": "r", **more}, aws={"region": "r"})
            for path in CONFIG, OLD_CONFIG:
                config = plane.call(path).body["config"]
                tokens.add(config["gcp"].pop("runner_api_token"))
                assert config["gcp"] == config["aws"] == {"region": "r"}
    assert len(tokens) == 7 and not any(token in plane.log() for token in tokens)


def report_inputs(plane, **inputs):
    return plane.call(REPORT, {**CREATE, "inputs": inputs}).status


def test_an_edit_wins_over_an_earlier_report_and_not_over_a_later_one(plane):
    add(plane, install_inputs={"a": "1", "b": "1", "c": "1"})
    report_inputs(plane, a="reported", b="1", c="reported")
    add(plane, install_inputs={"a": "edited", "b": "edited", "c": "1"})
    assert plane.inputs("inl") == {"a": "edited", "b": "edited", "c": "reported"}
    report_inputs(plane, b="1")
    assert plane.inputs("inl") == {"a": "edited", "b": "1", "c": "reported"}
    plane.stop()
    add(plane, install_inputs={"a": "edited", "b": "edited", "c": "while stopped"})
    assert plane.start().inputs("inl") == {"a": "edited", "b": "1", "c": "while stopped"}


def test_reported_inputs_can_be_ignored(tmp_path):
    with ControlPlane(tmp_path) as plane:
        add(plane, install_inputs={"a": "file", "b": "file"})
        report_inputs(plane, a="earlier")
    with ControlPlane(tmp_path, "--ignore-reported-inputs") as plane:
        assert (report_inputs(plane, b="later"), report_inputs(plane, c="")) == (201, 400)
        assert plane.inputs("inl") == {"a": "file", "b": "file"}
        assert plane.reports()[-1]["body"]["inputs"] == {"b": "later"}
    with ControlPlane(tmp_path) as plane:
        assert plane.inputs("inl") == {"a": "earlier", "b": "file"}


def test_each_answer_has_a_trace_id_that_the_log_has_too(plane):
    add(plane)
    answers = [plane.call(CONFIG), plane.call(REPORT, CREATE), plane.call(CONFIG, token="wrong"),
               plane.call("/"), plane.call(CONFIG)]
    sent = [(str(answer.status), answer.headers["X-Nuon-Trace-ID"]) for answer in answers]
    assert re.findall(r"^stackctl: (\d+) .* \(trace (\w{32})\)$", plane.log(), re.M) == sent
    assert len(set(sent)) == len(sent)


def test_mistakes_in_a_config_are_logged_and_served(tmp_path):
    plane = ControlPlane(tmp_path)
    shutil.copytree(EXAMPLES / "configs", plane.configs, dirs_exist_ok=True)
    config = {"install_id": "inl", "gcp": {"regoin": "SECRET", "Region": 1}, "aws": None,
              "required_inputs": "SECRET", "secrets": {"a.b": {"required": "SECRET"}, "c": []},
              "custom_stacks": [{"index": 1}, {"index": 1.5}]}
    plane.add(config)
    plane.add({"install_id": "other", "a\nb": 1}, "phi-secret", name="phi-secret")
    plane.add({"install_id": "very", "sensitive_inputs": [0] * 102})
    with plane:
        served = plane.call(CONFIG).body["config"]
    assert json.dumps(served).endswith(json.dumps(config)[1:])
    assert re.findall("warning: inl.json: (.*?)(?:; clients will refuse.*)?\n", plane.log()) == [
        "unknown key gcp.regoin; the nearest known name is region",
        "gcp.Region must be a string, but it is a number",
        "required_inputs must be an array, but it is a string",
        'secrets["a.b"].required must be a boolean, but it is a string',
        "secrets.c must be an object, but it is an array",
        "custom_stacks[1].index must be a whole number of 64 bits, but it is a number"]
    assert "warning: a file named after its phone-home id: unknown key" in plane.log()
    assert "very.json: 102 wrong types in all" in plane.log()
    assert plane.log().count("warning: ") == 6 + 1 + 101
    assert "SECRET" not in plane.log() and "phi-secret" not in plane.log()


@pytest.mark.parametrize("role, warning", [
    ({"x": 1}, "unknown key"), ({"permissions": 1}, "must be an array"),
    ({"x": 1, "permissions": 1}, "unknown key")])
def test_a_secret_in_a_key_stays_out_of_the_warnings(tmp_path, role, warning):
    plane = ControlPlane(tmp_path)
    plane.add({"install_id": "inl", "sensitive_inputs": ["a"], "install_inputs": {"a": "FAKE-one"},
               "secrets": {"s": {"value": "FAKE-two"}},
               "gcp": {"custom_roles": {"r-FAKE-one": role, "r-FAKE-two": role}}})
    with plane:
        plane.call(CONFIG)
    assert plane.log().count(warning) == 2 and "FAKE-" not in plane.log()
