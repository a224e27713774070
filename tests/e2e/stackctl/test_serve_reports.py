"""What a report does on the local control plane, which is what it does on the hosted one."""
import json

import pytest

from support.control_plane import ControlPlane, stackctl

ROUTES = {1: "/v1/installs/inl/phone-home/phi", 2: "/v1/stacks/inl/phone-home"}
CLOUDS = {"aws": {"region": "us-west-2"}, "gcp": {"project_id": "pinned", "region": "europe-west4"},
          "azure": {"subscription_id": "pinned", "location": "westeurope"}}
ACCOUNT_KEYS = [("aws", "account_id"), ("gcp", "project_id"), ("azure", "subscription_id")]
INPUTS = {"a": "file", "b": "file"}
both_generations = pytest.mark.parametrize("generation", ROUTES)


def add(plane, cloud, **beside):
    config = {"install_id": "inl", "cloud": cloud, cloud: CLOUDS[cloud], "install_inputs": INPUTS}
    (plane.configs / "inl.json").write_text(
        json.dumps({"phone_home_id": "phi", "config": config, **beside}))


def send(plane, generation=2, request_type="Create", **payload):
    return plane.call(ROUTES[generation], {"request_type": request_type, **payload})


def reports(plane, *options, code=0):
    return stackctl("reports", "--database", plane.database, *options, code=code)


@pytest.mark.parametrize("cloud, key", ACCOUNT_KEYS)
def test_a_report_from_another_account_is_refused(plane, cloud, key):
    add(plane, cloud, **({"account_id": "pinned"} if cloud == "aws" else {}))
    wrong = {key: "OTHER", "install_inputs": {"a": "new"}, "inputs": {"unknown": ""}}
    for generation, status, text in [(2, 403, "phone home account check failed"),
                                     (1, 401, "phone home authentication failed")]:
        answer = send(plane, generation, "Update", **wrong)
        assert (answer.status, answer.body["description"]) == (status, text)
    assert plane.reports() == [] and plane.inputs("inl") == INPUTS
    assert f"error: inl: the report's {key} is not the install's, pinned" in plane.log()
    assert "OTHER" not in plane.log()

    for account in ({key: "PINNED"}, {key: ""}, {key: 1}, {}):
        assert send(plane, **account).status == 201
    assert [send(plane, generation, "Delete", **wrong).status
            for generation in ROUTES] == [200, 201]


def test_only_a_string_pins_an_aws_account(plane):
    add(plane, "aws")
    assert send(plane, account_id="any").status == 201
    add(plane, "aws", account_id=111122223333)
    assert send(plane, account_id="any").status == 404
    assert 'skipped inl.json: its "account_id" is not a string' in plane.log()


def test_the_account_can_be_required(tmp_path):
    with ControlPlane(tmp_path, "--require-account") as plane:
        for cloud, key in ACCOUNT_KEYS[::-1]:
            add(plane, cloud)
            assert [send(plane, **account).status
                    for account in ({}, {key: 1}, {key: "pinned"})] == [403, 403, 201]
            assert f"the report has no {key} string" in plane.log()
        add(plane, "gcp")
        ours, other = "a@Pinned.iam.gserviceaccount.com", "a@un-pinned.iam.gserviceaccount.com"
        for key, good, bad in [
            ("runner_service_account_email", ours, other), ("provision_sa_email", None, 1),
            ("custom_sa_emails", {"a": ours, "b": ""}, {"a": ours, "b": other}),
            ("break_glass_sa_emails", json.dumps({"a": ours}), [ours]),
        ]:
            assert [send(plane, project_id="pinned", **{key: value}).status
                    for value in (good, bad)] == [201, 403]
            assert f"the report's {key} must name service accounts of" in plane.log()


@both_generations
def test_install_inputs_sets_the_inputs_that_the_app_has(plane, generation):
    add(plane, "gcp")
    for sent, expected in [({"a": "new", "unknown": "x"}, {"a": "new", "b": "file"}),
                           ('{"b": "as text"}', {"a": "new", "b": "as text"}),
                           ({"a": None}, {"a": "", "b": "as text"})]:
        assert send(plane, generation, install_inputs=sent).status == 201
        assert plane.inputs("inl") == expected
    send(plane, generation, "Delete", install_inputs={"b": "deleted"})
    assert plane.inputs("inl")["b"] == "as text"
    reports(plane, "--expect", "Create,Create,Create,Delete")


def test_install_inputs_wins_over_inputs(plane):
    add(plane, "gcp")
    send(plane, install_inputs={"a": "output"}, inputs={"a": "input", "b": "input"})
    assert plane.inputs("inl") == {"a": "output", "b": "input"}


@both_generations
@pytest.mark.parametrize("cloud, payload, reason", [
    ("aws", {}, "it has no region; report the install's, us-west-2"),
    ("aws", {"region": "US-WEST-2"}, "its region is not the install's, us-west-2"),
    ("azure", {"location": "westeurope"}, "it has no resource_group_location; report"),
    ("azure", {"resource_group_location": None}, "its resource_group_location is not the install"),
    ("gcp", {"install_inputs": {"a": "new", "b": 1}}, "its install_inputs is not an object of str"),
    ("gcp", {"custom_sa_emails": None}, "its custom_sa_emails is not an object of strings"),
])
def test_outputs_that_would_leave_the_install_waiting(plane, generation, cloud, payload, reason):
    add(plane, cloud)
    assert send(plane, generation, **{"install_inputs": {"a": "new"}, **payload}).status == 201
    assert plane.inputs("inl") == INPUTS
    assert "error: inl: " in plane.log() and f"waiting, because {reason}" in plane.log()
    send(plane, generation, "Update", region="us-west-2", resource_group_location="westeurope")
    send(plane, generation, "Delete")
    plane.stop()

    told = f"report 1 would leave a hosted install waiting, because {reason}"
    assert told in reports(plane, "--expect", "Create,Update,Delete", code=1).stderr
    assert told in reports(plane).stderr
    assert reports(plane, "--last", 2, "--expect", "Update,Delete").stderr == ""
    assert [reason in entry.get("error", "") for entry in plane.reports()] == [True, False, False]


def test_a_report_replaces_all_outputs(plane):
    add(plane, "gcp")
    assert "no Create or Update" in reports(plane, "--format=outputs", code=1).stderr
    send(plane, kept="1", erased="1")
    send(plane, 2, "Update", kept="2", inputs={"a": "no output"})
    send(plane, 2, "Delete", ignored="3")
    assert plane.outputs() == {"kept": "2", "request_type": "Update"}
    assert plane.outputs("--id", 1) == {"erased": "1", "kept": "1", "request_type": "Create"}
    send(plane, 1, inputs={"a": "an output"})
    assert plane.outputs() == {"inputs": '{"a":"an output"}', "request_type": "Create"}

    plane.add({"install_id": "other"})
    plane.call("/v1/stacks/other/phone-home", {"request_type": "Update"})
    assert "choose one with --install-id" in reports(plane, "--format=outputs", code=2).stderr
    assert plane.outputs("--install-id", "other") == {"request_type": "Update"}


def test_each_output_is_a_string_as_go_prints_it(plane):
    add(plane, "gcp")
    cases = [
        ('["a", "b"]', "[a b]"), ("[]", "[]"), ('"a,b"', "a,b"), ('"\\u001b\\u0000é"', "\x1b\0é"),
        ('[[1, null], {"b": true, "a": "x"}]', "[[1 <nil>] map[a:x b:true]]"),
        ('{"a": ["b"]}', '{"a":["b"]}'), ("null", "<nil>"), ("false", "false"), ("0", "0"),
        ("1.10", "1.1"), ("100000", "100000"), ("1000000", "1e+06"), ("-0.0001", "-0.0001"),
        ("0.00001", "1e-05"), ("111122223333", "1.11122223333e+11"),
    ]
    members = "".join(f', "{index}": {text}' for index, (text, _) in enumerate(cases))
    plane.call(ROUTES[2], f'{{"0": "replaced", "request_type": "Create"{members}}}'.encode())
    printed = reports(plane, "--format=outputs").stdout
    assert "replaced" not in printed and "\x1b" not in printed
    assert json.loads(printed) == {"request_type": "Create",
                                   **{str(index): text for index, (_, text) in enumerate(cases)}}
