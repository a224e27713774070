"""What `stackctl diff` finds in roles and settings."""
import json

import pytest

from support.control_plane import stackctl
from support.diff import AWS_POLICY, TRUST, diff_json, rows, run_diff, sample, save

OWN_POLICY = "arn:aws:iam::111122223333:policy/guard"
OWNER, READER = "8e3af657-a8ff-443c-a75c-2fe8c4bcb635", "acdd72a7-3385-48ef-bd42-f606fba81ae7"
BLOB_READER = "2a2b9908-6ea1-4ae2-8e65-a410df84e7d1"
NARROW = '{"Statement":{"Effect":"Allow","Action":"s3:GetObject","Resource":"r"}}'

# A cloud, its section before and after, and the rows without their paths.
ACCESS = {
    "aws permissions": (
        "aws", {"provision_permissions": ["S3:GETOBJECT", "ec2:*"]},
        {"provision_permissions": ["s3:GetObject", "ec2:RunInstances", "iam:PassRole"]},
        [("gained", "permission added", "iam:PassRole"), ("lost", "permission removed", "ec2:*"),
         ("same", "permission added", "ec2:RunInstances")]),
    "moved to another role": (
        "aws", {"provision_permissions": ["a:b"]}, {"maintenance_permissions": ["a:b"]},
        [("gained", "permission added", "a:b"), ("lost", "permission removed", "a:b")]),
    "managed policies": (
        "aws", {"provision_managed_policy_arns": [AWS_POLICY + "ReadOnlyAccess", OWN_POLICY,
                                                  AWS_POLICY + "AWSDenyAll"]},
        {"provision_managed_policy_arns": [AWS_POLICY + "IAMFullAccess"]},
        [("changed", "managed policy removed", OWN_POLICY),
         ("changed", "managed policy removed", AWS_POLICY + "AWSDenyAll"),
         ("changed", "managed policy removed", AWS_POLICY + "ReadOnlyAccess"),
         ("gained", "managed policy added", AWS_POLICY + "IAMFullAccess")]),
    "a document that says what the list did": (
        "aws", {"provision_permissions": ["s3:*"]}, {"provision_inline_policy_document": NARROW},
        [("lost", "permission removed", "s3:*"),
         ("same", "statement added", "Allow s3:GetObject on r")]),
    "a list beside a document still counts": (
        "aws", {"provision_inline_policy_document": NARROW},
        {"provision_inline_policy_document": NARROW, "provision_permissions": ["iam:*"]},
        [("gained", "permission added", "iam:*")]),
    "a role of an account that was trusted": (
        "aws", {TRUST: ["arn:aws:iam::111122223333:root"]},
        {TRUST: ["arn:aws:iam::111122223333:role/r"]},
        [("lost", "trusted principal removed", "arn:aws:iam::111122223333:root"),
         ("same", "trusted principal added", "arn:aws:iam::111122223333:role/r")]),
    "owner to reader": (
        "azure", {"provision_built_in_roles": [OWNER]}, {"provision_built_in_roles": [READER]},
        [("lost", "built-in role removed", OWNER), ("same", "built-in role added", READER)]),
    "owner has no action on data": (
        "azure", {"provision_built_in_roles": [OWNER]},
        {"provision_built_in_roles": [OWNER, BLOB_READER]},
        [("gained", "built-in role added", BLOB_READER)]),
    "renamed, beside roles that come and go": (
        "gcp", {"custom_roles": {"a": {"permissions": ["p"]}, "b": {"permissions": ["q"]}}},
        {"custom_roles": {"c": {"permissions": ["r"]}, "d": {"permissions": ["p"]}}},
        [("gained", "role added", None), ("gained", "permission added", "r"),
         ("gained", "role renamed", "d"), ("lost", "role removed", None)]),
    "a document no longer overrides the list": (
        "aws", {"provision_permissions": ["iam:*"], "provision_inline_policy_document": NARROW},
        {"provision_permissions": ["iam:*"]},
        [("gained", "permission added", "iam:*"),
         ("lost", "statement removed", "Allow s3:GetObject on r")]),
    "principals": (
        "aws", {TRUST: ["a", "b"]}, {TRUST: ["c", "a"]},
        [("gained", "trusted principal added", "c"), ("lost", "trusted principal removed", "b")]),
    "no principal left": (
        "aws", {TRUST: ["a"]}, {},
        [("gained", "trusted principal added", None), ("lost", "trusted principal removed", "a")]),
    "a gcp permission has one row": (
        "gcp", {}, {"provision_permissions": ["a.b"], "provision_policies": {"p": ["a.b"]}},
        [("gained", "policy added", "p"), ("gained", "permission added", "a.b")]),
    "one gcp field does not excuse the other": (
        "gcp", {"provision_permissions": ["a.b"], "provision_policies": {"p": ["c.d"]}},
        {"provision_permissions": ["a.b", "c.d"], "provision_policies": {"p": ["c.d", "a.b"]}},
        [("gained", "permission added", "c.d"), ("gained", "permission added", "a.b")]),
    "a renamed gcp policy": (
        "gcp", {"provision_policies": {"p": ["a.b"]}}, {"provision_policies": {"q": ["a.b"]}},
        [("same", "policy removed", "p"), ("same", "permission removed", "a.b"),
         ("same", "policy added", "q"), ("same", "permission added", "a.b")]),
    "gcp has no wildcards, and minds case": (
        "gcp", {"provision_permissions": ["*", "a.b"]},
        {"provision_permissions": ["*", "a.b", "a.B"]}, [("gained", "permission added", "a.B")]),
    "an older server's one role": (
        "gcp", {"provision_predefined_role": "viewer"}, {"provision_predefined_role": "owner"},
        [("gained", "predefined role added", "owner"),
         ("lost", "predefined role removed", "viewer")]),
    "the one role that older modules bind": (
        "gcp", {"provision_predefined_role": "b", "provision_predefined_roles": ["a", "b"]},
        {"provision_predefined_role": "a", "provision_predefined_roles": ["b", "a"]},
        [("gained", "predefined role added", "a")]),
    "azure": (
        "azure", {"provision_actions": ["A/*/read", "B/?"], "provision_built_in_roles": ["AB-1"]},
        {"provision_actions": ["a/*/READ", "A/x/y/read", "B/?", "B/x"],
         "provision_built_in_roles": ["ab-1", "ab-2"]},
        [("gained", "permission added", "B/x"), ("gained", "built-in role added", "ab-2"),
         ("same", "permission added", "A/x/y/read")]),
    "no azure role left": (
        "azure", {"provision_actions": ["a"]}, {},
        [("gained", "built-in role added", None), ("lost", "permission removed", "a")]),
    "a new role that is disabled": (
        "gcp", {}, {"break_glass_roles": {"r": {"permissions": ["a"]}}},
        [("gained", "role added", None), ("gained", "permission added", "a")]),
    "a disabled role grows": (
        "azure", {"break_glass_roles": {"r": {}}}, {"break_glass_roles": {"r": {"actions": ["*"]}}},
        [("gained", "permission added", "*")]),
    "enabled, with all that it holds": (
        "aws", {"custom_roles": {"r": {"permissions": ["a"]}}},
        {"custom_roles": {"r": {"permissions": ["a"], "enabled": True}}},
        [("gained", "role enabled", None), ("gained", "permission added", "a")]),
    "disabled and removed": (
        "aws", {"custom_roles": {"r": {"enabled": True}, "s": {"permissions": ["a"]}}},
        {"custom_roles": {"r": {}}},
        [("lost", "role disabled", None), ("lost", "role removed", None)]),
    "the same grants in another project": (
        "gcp", {"project_id": "test"}, {"project_id": "prod"},
        [("changed", "setting changed", "prod")]),
}


@pytest.mark.parametrize("case", ACCESS)
def test_access(tmp_path, case):
    cloud, old, new, expected = ACCESS[case]
    found = rows(diff_json(tmp_path, {cloud: old}, {cloud: new}))
    assert [(effect, change, value) for effect, _, change, value in found] == expected


def test_another_cloud_is_all_new(tmp_path):
    assert rows(diff_json(tmp_path, {}, {"azure": {"provision_actions": ["a"]}})) == [
        ("gained", "azure.provision_actions", "permission added", "a"),
        ("install", "azure", "cloud added", None)]


def test_the_gate(tmp_path):
    old = {"gcp": {"provision_permissions": ["a"], "runner_api_token": "1"}}
    same = {"gcp": {"provision_permissions": ["a"], "runner_api_token": "2"}}
    more = {"gcp": {"provision_permissions": ["a", "b"]}}
    for new, on_access, on_any, verdict in [(same, 0, 0, "No changes."), (more, 5, 5, "New access"),
                                            ({"gcp": {}}, 0, 5, "No new access")]:
        printed = run_diff(tmp_path, old, new).stdout
        assert printed.splitlines()[-1].startswith(verdict)
        for what, code in ("access", on_access), ("any", on_any):
            done = run_diff(tmp_path, old, new, "--fail-on", what, code=code)
            assert done.stdout == printed and (f"--fail-on {what}" in done.stderr) == bool(code)


def test_the_live_config(tmp_path, plane):
    old = save(tmp_path / "old", sample("gen2-gcp"))
    new = {**sample("gen2-gcp"), "newer": 1}
    new["gcp"]["provision_permissions"].append("a.b.delete")
    install = plane.add(new)
    env = {"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token}
    assert "cannot read" in stackctl("diff", tmp_path / "none", "--install-id", install.id, env=env,
                                     code=1).stderr
    assert "GET" not in plane.log()
    for option in ("--install-id", install.id), ("--phone-home-id", install.phone_home_id):
        printed = stackctl("diff", old, *option, "--fail-on", "access", env=env, code=5).stdout
        assert "a.b.delete" in printed and "newer\n  changed  unknown key added" in printed
        assert "FAKE" not in printed and install.phone_home_id not in printed
    assert not stackctl("diff", old, "--install-id", "other", env=env, code=3).stdout


def test_unknown_keys(tmp_path):
    def config(top, in_role):
        return {"newer": top, "aws": {"custom_roles": {"r": {"boundary": in_role}}}}

    old = config({"a": "FAKE-1", "b": [1]}, "FAKE-2")
    assert diff_json(tmp_path, old, config({"b": [1], "a": "FAKE-1"}, "FAKE-2"))["changes"] == []
    new = {**config({"a": "FAKE-3", "b": [1]}, None), "oci": {}}
    result = diff_json(tmp_path, old, new)
    assert rows(result) == [
        ("changed", "aws.custom_roles.r.boundary", "unknown key removed", None),
        ("changed", "newer", "unknown key changed", None),
        ("changed", "oci", "unknown key added", None)]
    assert "FAKE" not in json.dumps(result) and "--ignore-key" in result["notes"][0]
    ignoring = "--ignore-key boundary --ignore-key newer --ignore-key aws".split()
    assert [row[1] for row in rows(diff_json(tmp_path, old, new, *ignoring))] == ["oci"]


def test_repeated_keys_count_as_the_provider_reads_them(tmp_path):
    new = '{"config":{"gcp":{"provision_permissions":["a"],"PROVISION_permissions":["b"]}}}'
    assert [row[3] for row in rows(diff_json(tmp_path, {"gcp": {}}, new))] == ["b"]


@pytest.mark.parametrize("form", ["table", "markdown", "json"])
def test_no_secret_is_printed(tmp_path, form):
    def config(n, sensitive):
        policy = {"Statement": {"Effect": "Allow", "Action": "a:b", "Resource": "*",
                                "Condition": {"StringEquals": {"id": f'HUSH"key{n}'}}}}
        return {
            "phone_home_url": f"https://h.invalid/v1/installs/i/phone-home/HUSHid{n}",
            "runner_api_url": f"https://user:HUSHpw{n}@h.invalid/HUSHid{n}",
            "install_inputs": {"key": f'HUSH"key{n}', "once": f"HUSH{n}", f"only{n}": f"HUSHo{n}",
                               "copy": f"x-HUSHsecret{n}-x"},
            "sensitive_inputs": ["key", f"only{n}", *sensitive],
            "secrets": {"s": {"value": f"HUSHsecret{n}"}},
            "custom_stacks": [{"name": "c", "parameters": {"Unbound": f"HUSH{n}"}}],
            "gcp": {"runner_api_token": f"HUSHtoken{n}"},
            "aws": {"provision_inline_policy_document": json.dumps(policy)},
        }

    for old, new in [(config(1, ["once"]), config(2, [])), (config(1, []), config(2, ["once"]))]:
        done = run_diff(tmp_path, old, new, "--format", form)
        assert "HUSH" not in done.stdout + done.stderr
        for name in "phone_home_url", "install_inputs.once", "secrets.s.value", "Unbound":
            assert name in done.stdout
        assert "x-(sensitive)-x" in done.stdout


def test_generation_1_does_not_say_which_inputs_are_secret(tmp_path):
    old, new = ({"phone_home_url": "https://h.invalid/v1/installs/i/phone-home/id",
                 "install_inputs": {"key": value}} for value in "ab")
    assert rows(diff_json(tmp_path, old, new)) == [
        ("inputs", "install_inputs.key", "input changed", None)]


def test_a_copy_of_a_generation_1_input_is_hidden(tmp_path):
    new = {"install_inputs": {"key": "HUSH key"},
           "gcp": {"runner_init_script_url": "https://h.invalid/HUSH%20key"}}
    assert [row[3] for row in rows(diff_json(tmp_path, {"gcp": {}}, new))] == [
        None, "https://h.invalid/(sensitive)"]


@pytest.mark.parametrize("arguments, phrase", [
    ("", "OLD is missing"),
    ("old", "give --install-id"),
    ("old new --install-id a", "give NEW or --install-id, not both"),
    ("- -", "only one of OLD and NEW"),
    ("old new --fail-on all", "must be one of: access any"),
])
def test_usage_errors(arguments, phrase):
    assert phrase in stackctl("diff", *arguments.split(), code=2).stderr
