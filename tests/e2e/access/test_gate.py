"""Status 0 means no new access: what could pass the gate by going around the policies."""
import json

import pytest

from support.control_plane import stackctl
from support.diff import (AWS_POLICY, TRUST, allow, aws_role, diff_json, printed, rows, sample,
                          save, when)
from support.paths import DATA

FORMS = ["json", "tfvars-json", "fixture"]
STACK = {"name": "extra", "parameters": {"Size": "1"}, "input_parameters": {"Account": "peer"}}
BASE = {"install_id": "i", "stack_version_id": "v", "runner_api_url": "https://a.invalid",
        "install_inputs": {"peer": "111122223333"}, "custom_stacks": [STACK],
        "custom_stacks_template_url": "https://a.invalid/t", "aws": {},
        "azure": {"provision_actions": ["a"]}, "gcp": {}}
URL = "https://b.invalid/x"

# What changes in BASE, and each key that excuses it.
REVIEWABLE = {
    "runner API": ({"runner_api_url": URL}, ["runner_api_url"]),
    "script": ({"gcp": {"runner_init_script_url": URL}},
               ["runner_init_script_url", "gcp.runner_init_script_url"]),
    "image": ({"azure": {**BASE["azure"], "container_image_url": URL}}, ["container_image_url"]),
    "runner's template": ({"aws": {"runner_nested_template_url": URL}},
                          ["runner_nested_template_url"]),
    "network's template": ({"aws": {"vpc_nested_template_url": URL}}, ["vpc_nested_template_url"]),
    "stacks' template": ({"custom_stacks_template_url": URL}, ["custom_stacks_template_url"]),
    "new stack": ({"custom_stacks": [STACK, {"name": "more", "module": "m"}]},
                  ["custom_stacks", "custom_stacks.more"]),
    "parameter dropped": ({"custom_stacks": [{**STACK, "parameters": {}}]},
                          ["custom_stacks.extra", "custom_stacks.extra.parameters.Size"]),
    "input of a template": ({"install_inputs": {"peer": "999900001111"}},
                            ["peer", "install_inputs.peer"]),
    "another install": ({"install_id": "j"}, ["install_id"]),
    "no Azure role": ({"azure": {"location": "l"}}, ["azure"]),
}
UPKEEP = [{"gcp": {"runner_machine_type": "n2"}}, {"stack_version_id": "w"}, {"runner_id": "r"},
          {"azure": {**BASE["azure"], "container_image_tag": "2"}},
          {"install_inputs": {**BASE["install_inputs"], "other": "1"}},
          {"custom_stacks": [], "custom_stacks_template_url": ""}]


@pytest.mark.parametrize("path", sorted((DATA / "access").glob("*.json")), ids=lambda p: p.stem)
def test_cases(tmp_path, path):
    case = json.loads(path.read_text())
    result = diff_json(tmp_path, case["old"]["config"], case["new"]["config"])
    assert result["new_access"] == case["new_access"]


@pytest.mark.parametrize("case", REVIEWABLE)
def test_what_runs_with_access_counts_until_it_is_reviewed(tmp_path, case):
    change, keys = REVIEWABLE[case]
    new = {**BASE, **change}
    assert diff_json(tmp_path, BASE, new, "--ignore-key", "other")["new_access"]
    for key in keys:
        excused = diff_json(tmp_path, BASE, new, "--ignore-key", key)
        assert excused["changes"] and not excused["new_access"]


def test_upkeep_does_not_count(tmp_path):
    for change in UPKEEP:
        result = diff_json(tmp_path, BASE, {**BASE, **change})
        assert result["changes"] and not result["new_access"], change


def test_no_key_excuses_a_grant_or_what_the_vendor_names_after_it(tmp_path):
    old, new = (aws_role(managed=[AWS_POLICY + name]) for name in "AB")
    for key in "provision_managed_policy_arns", AWS_POLICY + "A":
        result = diff_json(tmp_path, old, new, "--ignore-key", key, "--ignore-key", "aws")
        assert [row[0] for row in rows(result)] == ["gained", "lost"]
    named = {**BASE, "custom_stacks": [{**STACK, "parameters": {"Size": "1", "install_id": "x"}}]}
    assert diff_json(tmp_path, BASE, named, "--ignore-key", "install_id")["new_access"]


def test_a_first_install_has_the_modules_defaults(tmp_path):
    for new, words in [({"cloud": "azure"}, "a Contributor"), ({"aws": {}}, "the whole of")]:
        gained = diff_json(tmp_path, {}, new)["changes"][0]
        assert gained["effect"] == "gained" and words in gained["remark"]


@pytest.mark.parametrize("form", FORMS)
def test_a_saved_config_shows_that_an_unknown_key_changed(tmp_path, form):
    def config(value):
        return {"install_id": "i", "aws": {"custom_roles": {"r": {"boundary": value}}}}

    def found(*sides):
        return [row[1:3] for row in rows(diff_json(tmp_path, *sides))]

    without, first, second = (printed(tmp_path, config(value), form)
                              for value in (None, {"a": "HUSH1", "b": 2}, "HUSH2"))
    path = "aws.custom_roles.r.boundary"
    assert "HUSH" not in first and "unknown_keys" not in without
    assert found(without, first) == [(path, "unknown key added")]
    assert found(first, second) == [(path, "unknown key changed")]
    assert found(first, without) == [(path, "unknown key removed")]
    assert found(first, config({"b": 2, "a": "HUSH1"})) == []
    assert found(first, printed(tmp_path, first, form)) == []


def test_a_control_plane_cannot_write_our_record_of_unknown_keys(tmp_path, plane):
    old = {"install_id": "i", "stack_version_id": "v", "guard": True}
    saved = printed(tmp_path, old, "json")
    plane.add({"install_id": "i", "stack_version_id": "v", "sensitive_input_names": [],
               "unknown_keys": json.loads(saved)["unknown_keys"]})
    done = stackctl("diff", save(tmp_path / "old", saved), "--install-id", "i", "--format", "json",
                    env={"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token})
    assert ("changed", "guard", "unknown key removed", None) in rows(json.loads(done.stdout))
    damaged = save(tmp_path / "old", json.dumps({**json.loads(saved), "unknown_keys": {"a": 1}}))
    assert "Save the config again" in stackctl("diff", damaged, damaged, code=1).stderr


@pytest.mark.parametrize("form", FORMS)
def test_a_secret_cannot_hide_a_host_or_an_input_of_a_template(tmp_path, form):
    def with_host(host):
        return {**BASE, "secrets": {"s": {"value": host}}, "runner_api_url": f"https://{host}/"}

    def with_peer(peer):
        return {**BASE, "install_inputs": {"peer": peer}, "sensitive_inputs": ["peer"]}

    def with_copy(account):
        return {**BASE, "secrets": {"s": {"value": account}},
                "custom_stacks": [{**STACK, "parameters": {"Size": account}}]}

    for make, path in [(with_host, "runner_api_url"), (with_peer, "install_inputs.peer"),
                       (with_copy, "custom_stacks")]:
        old, new = make("1" * 12), make("9" * 12)
        saved = printed(tmp_path, old, form)
        for sides in (old, new), (saved, new), (saved, printed(tmp_path, new, form)):
            result = diff_json(tmp_path, *sides)
            assert any(row[0] == "changed" and row[1].startswith(path) for row in rows(result))
            assert "9" * 12 not in json.dumps(result)
        assert not diff_json(tmp_path, old, old)["changes"]


def test_a_config_that_poses_as_a_fixture_keeps_its_secrets(tmp_path):
    old = sample("gen2-gcp")
    new = {**old, "phone_home_url": "https://placeholder.invalid/p",
           "install_inputs": {**old["install_inputs"], "copy": "x-HUSH-secret"},
           "secrets": {"s": {"value": "HUSH-secret"}}}
    result = diff_json(tmp_path, old, new)
    assert "HUSH" not in json.dumps(result)
    assert "phone_home_url" in [row[1] for row in rows(result)]


def test_a_secrets_default_blacks_out_no_row(tmp_path):
    shown = ["iam:PassRole", "AdministratorAccess", "backdoor-role", "roles/owner", "ec2:Run*",
             "iam.roles.update"]
    hidden = ["999900001111", "private-bucket", "vpc-123456"]
    new = aws_role(allow("iam:PassRole", "arn:aws:s3:::private-bucket/*"),
                   allow("a:b", **when("StringEquals", "vpc-123456")),
                   managed=[AWS_POLICY + "AdministratorAccess"])
    new["aws"].update({TRUST: ["arn:aws:iam::999900001111:root"],
                       "custom_roles": {"backdoor-role": {"permissions": ["ec2:Run*"]}}})
    new["gcp"] = {"provision_predefined_roles": ["roles/owner"],
                  "provision_permissions": ["iam.roles.update"]}
    new["secrets"] = {f"s{n}": {"value": text} for n, text in enumerate(shown + hidden)}
    sides = save(tmp_path / "old", {"aws": {}, "gcp": {}}), save(tmp_path / "new", new)
    for form in "table", "markdown", "json":
        text = stackctl("diff", *sides, "--format", form).stdout
        assert all(word in text for word in shown) and not any(word in text for word in hidden)
    redacted = [change for change in diff_json(tmp_path, *sides)["changes"]
                if "(sensitive)" in (change["new"] or "")]
    assert [change["remark"] for change in redacted] == ["text that matches a secret is hidden"] * 3
