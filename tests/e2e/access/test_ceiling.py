"""`stackctl access`, and what a ceiling lets a config hold."""
import json

import pytest

from support.control_plane import stackctl
from support.diff import (AWS_POLICY, TRUST, allow, aws_role, catalog, deny, diff_json, document,
                          printed, run_diff, sample, save, when)

READER, OWNER = "acdd72a7-3385-48ef-bd42-f606fba81ae7", "8e3af657-a8ff-443c-a75c-2fe8c4bcb635"
CEILING = {
    "aws": {"policy": json.loads(document(allow(["s3:*", "ec2:*"]), deny("s3:PutBucketPolicy"))),
            "managed_policies": [AWS_POLICY + "ReadOnlyAccess"],
            "trusted_principals": ["arn:aws:iam::111122223333:*", "444455556666", "own-account"]},
    "gcp": {"allow": ["compute.*", "roles/viewer"], "deny": [" *.setIamPolicy"]},
    "azure": {"allow": ["Microsoft.Compute/*", "Reader"], "deny": ["*/delete"]},
    "urls": ["https://runner.vendor.example", "https://*.files.example/stack/*",
             "images.example/*"],
}


def script(url):
    return {"gcp": {"runner_init_script_url": url}}


WITHIN = [
    aws_role(allow("s3:Get*", "r"), managed=[AWS_POLICY + "ReadOnlyAccess"]),
    aws_role(allow("s3:*"), deny("s3:Put*")),
    {"aws": {TRUST: ["arn:aws:iam::111122223333:root", "arn:aws:iam::444455556666:role/r"]}},
    {"gcp": {"provision_policies": {"p": ["compute.disks.get"]}, "project_id": "p",
             "provision_predefined_role": "roles/viewer", "custom_roles": {"empty": {}}}},
    {"azure": {"provision_actions": ["microsoft.compute/*/read"],
               "provision_built_in_roles": [READER.upper()]}},
    {"runner_api_url": "https://runner.vendor.example/", "install_id": "i",
     "custom_stacks": [{"name": "s", "module": "bucket", "parameters": {"a": "b"}}]},
    script("https://eu.files.example/stack/init.sh?v=1..2"),
    {"azure": {"provision_built_in_roles": [READER], "container_image_url": "images.example/a/b"}},
]
OVER = [
    aws_role(allow("iam:PassRole")), aws_role(allow("s3:*")),
    aws_role(allow(None, NotAction="iam:*")),
    aws_role(allow("s3:*"), deny("s3:Put*", **when("Bool", True))), aws_role(allow(Odd=1)),
    aws_role(managed=[AWS_POLICY + "SecurityAudit"]),
    aws_role(managed=[AWS_POLICY + "AdministratorAccess"]),
    {"aws": {"provision_inline_policy_document": document(deny("iam:*")),
             "provision_permissions": ["iam:PassRole"]}},
    {"aws": {"break_glass_roles": {"off": {"permissions": ["iam:*"]}}}},
    {"aws": {TRUST: ["arn:aws:iam::999900001111:root"]}}, {"aws": {TRUST: ["*"]}},
    {"gcp": {"provision_permissions": ["compute.disks.setIamPolicy"]}},
    {"gcp": {"provision_policies": {"p": ["storage.objects.get"]}}},
    {"gcp": {"provision_predefined_roles": ["roles/viewer"],
             "provision_predefined_role": "roles/owner"}},
    {"azure": {"provision_actions": ["Microsoft.Compute/*"]}},
    {"azure": {"provision_built_in_roles": [OWNER]}}, {"azure": {}},
    {"runner_api_url": "https://runner.vendor.example.evil.example"},
    {"custom_stacks_template_url": "https://other.example/t"},
    {"custom_stacks": [{"name": "s", "module": "git::https://other.example/m"}]},
    *map(script, ["https://evil.example/.files.example/stack/i", "http://eu.files.example/stack/i",
                  "https://evil.example?.files.example/stack/i",
                  "https://evil.example\\.files.example/stack/i",
                  "https://eu.files.example/stack/../other/i",
                  "https://eu.files.example/stack/%2E%2e/i"]),
    {"newer": 1},
]


def access(folder, config, ceiling, *options, code=None):
    text = ceiling if isinstance(ceiling, str) else json.dumps(ceiling)
    return stackctl("access", save(folder / "config", config), "--ceiling",
                    save(folder / "ceiling.json", text), *options, code=code)


def over(folder, config, ceiling=CEILING, *options):
    """The rows that are over it. Also checks that the exit status agrees with them."""
    done = access(folder, config, ceiling, "--format", "json", *options)
    result = json.loads(done.stdout)
    found = [change for change in result["changes"] if change["effect"] == "over"]
    assert (done.returncode, result["over_ceiling"]) == ((5, True) if found else (0, False))
    return found


def test_what_is_within(tmp_path):
    for config in WITHIN:
        assert over(tmp_path, config) == [], config


def test_what_is_over(tmp_path):
    for config in OVER:
        assert len(over(tmp_path, config)) == 1, config
    assert over(tmp_path, aws_role(allow("s3:*")))[0]["example"]["action"] == "s3:PutBucketPolicy"


def test_a_cloud_that_is_left_out_allows_nothing(tmp_path):
    for config in WITHIN:
        assert over(tmp_path, config, {}), config


def test_the_own_account_is_trusted_unless_the_ceiling_lists_principals(tmp_path):
    assert not over(tmp_path, {"aws": {}}, {"aws": {}})
    found, = over(tmp_path, {"aws": {}}, {"aws": {"trusted_principals": ["111122223333"]}})
    assert "own-account" in found["remark"]


def test_a_star_takes_in_roles_only_if_nothing_is_denied(tmp_path):
    config = {"gcp": {"provision_predefined_role": "roles/owner"},
              "azure": {"provision_built_in_roles": [OWNER]}}
    for rules, count in ({"allow": ["*"]}, 0), ({"allow": ["*"], "deny": ["*Iam*"]}, 2):
        assert len(over(tmp_path, config, {"gcp": rules, "azure": rules})) == count


def test_a_catalog_opens_what_is_held_and_what_is_listed(tmp_path):
    option = "--catalog", catalog(tmp_path, Narrow=[allow("s3:Get*")],
                                  Wide=[allow("s3:Get*"), allow("kms:Decrypt")],
                                  ReadOnlyAccess=[allow("sqs:List*")])
    held = aws_role(allow("sqs:ListQueues"), managed=[AWS_POLICY + "Narrow", AWS_POLICY + "Wide"])
    assert len(over(tmp_path, held)) == 3
    found, = over(tmp_path, held, CEILING, *option)
    assert (found["new"], found["example"]["action"]) == (AWS_POLICY + "Wide", "kms:Decrypt")


def test_what_cannot_be_seen_is_over_until_it_is_reviewed(tmp_path):
    assert not over(tmp_path, {"newer": 1}, {"ignore_keys": ["newer"]})
    assert not over(tmp_path, {"newer": 1}, {}, "--ignore-key", "newer")
    saved = printed(tmp_path, {"install_id": "i", "secrets": {"s": {"value": "disks.setIamPolicy"}},
                               "gcp": {"provision_permissions": ["compute.disks.setIamPolicy"]}},
                    "json")
    assert [row["kind"] for row in over(tmp_path, saved)] == ["withheld text"]


def test_the_list_has_all_that_a_diff_from_nothing_gains(tmp_path, plane):
    for name in "gen2-aws", "gen2-gcp", "gen2-azure":
        install = plane.add_case(name)
        done = stackctl("access", "--install-id", install.id, "--format", "json",
                        env={"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token})
        held = json.loads(done.stdout)["changes"]
        gained = [change for change in diff_json(tmp_path, {}, sample(name))["changes"]
                  if change["effect"] == "gained" and change["new"]]
        assert gained and {change["effect"] for change in held} == {"held"}
        assert {(row["path"], row["new"]) for row in gained} <= {
            (row["path"], row["new"]) for row in held}
        assert "FAKE" not in done.stdout


def test_a_diff_holds_even_what_stays_against_the_ceiling(tmp_path):
    path = save(tmp_path / "ceiling", json.dumps(CEILING))
    config = aws_role(allow("iam:*"), allow())
    done = run_diff(tmp_path, config, config, "--ceiling", path, code=5)
    assert "\nOver the ceiling: 1." in done.stdout and "s3:Get" not in done.stdout


@pytest.mark.parametrize("ceiling, phrase", [
    ("", "The ceiling is not valid JSON"),
    ("[]", "The ceiling must be an object"),
    ({"awz": {}}, "awz is not known. The keys there are: aws gcp"),
    ({"gcp": {"Deny": []}}, "gcp.Deny is not known"),
    ('{"gcp": {"deny": ["a"], "deny": []}}', "gcp.deny is given twice"),
    ({"gcp": None}, "gcp must be an object"),
    ({"azure": {"deny": "a"}}, "azure.deny must be a list of strings"),
    ({"urls": [1]}, "urls must be a list of strings"),
    ({"aws": {"policy": document(allow())}}, "aws.policy cannot be read"),
    *(({"aws": {"policy": {"Statement": [allow(), rule]}}}, "aws.policy.Statement[1] cannot be")
      for rule in (allow(Effect="deny"), deny(resource=None), deny(Principal="*"),
                   deny(**when("StringEqual", "a")))),
])
def test_a_bad_ceiling_is_never_a_pass(tmp_path, ceiling, phrase):
    failed = access(tmp_path, {}, ceiling, code=1)
    assert f"{tmp_path / 'ceiling.json'}: " in failed.stderr and phrase in failed.stderr
    assert not failed.stdout


def test_a_ceiling_as_editors_and_shells_save_it(tmp_path):
    path, config = tmp_path / "ceiling", save(tmp_path / "config", WITHIN[0])
    assert str(path) in stackctl("access", config, "--ceiling", path, code=1).stderr
    assert stackctl("access", config, "--ceiling", "", code=None).returncode in (1, 2)
    for encoding in "utf-8-sig", "utf-16":
        path.write_bytes(json.dumps(CEILING, indent=2).replace("\n", "\r\n").encode(encoding))
        assert "Nothing is over" in stackctl("access", config, "--ceiling", path).stdout
