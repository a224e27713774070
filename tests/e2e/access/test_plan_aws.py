"""`stackctl changes --access` on plans that AWS's real provider has made."""
import json

import pytest

from support.clouds import AWS, by_role, resources, review, saved_plan, set_state, use_cloud
from support.control_plane import stackctl
from support.diff import AWS_POLICY, allow, deny, document
from support.paths import BIN
from support.stack_provider import Hcl

OWN = "arn:aws:iam::111122223333:"
BY_EC2 = document(allow("sts:AssumeRole", None, Principal={"Service": "ec2.amazonaws.com"}))
BY_VENDOR = document(allow("sts:AssumeRole", None,
                           Principal={"Service": "ec2.amazonaws.com", "AWS": "999900001111"}))
EC2_ROW = "gained statement Allow sts:AssumeRole for Service:ec2.amazonaws.com"
LATER = "(known after apply)"


def test_a_first_plan(tf, plane, tmp_path):
    tf.override({"hashicorp/aws": use_cloud(tf, "aws"), "nuonco/stack": BIN})
    tf.require(stack="nuonco/stack")
    tf.env.update(NUON_API_URL=plane.url, NUON_API_TOKEN=plane.token)
    plane.add({"install_id": "i", "install_inputs": {"key": "HUSH-input"},
               "sensitive_inputs": ["key"]})
    tf.write(AWS + """
        data "stack_config" "this" { install_id = "i" }
        module "child" {
          source   = "./child"
          for_each = toset(["a.b"])
        }
    """ + resources({
        "aws_iam_role.app": {"name": "app", "assume_role_policy": BY_VENDOR},
        "aws_iam_role_policy_attachment.admin": {"role": Hcl("aws_iam_role.app.name"),
                                                 "policy_arn": AWS_POLICY + "AdministratorAccess"},
        "aws_iam_user_policy.marked": {
            "user": "ci",
            "policy": Hcl("sensitive(%s)" % json.dumps(document(allow("a:b", "HUSH"))))},
        "aws_iam_group_policy.copied": {"group": "ops", "policy": Hcl(json.dumps(document(
            allow("c:d", "r/${data.stack_config.this.install_inputs.key}"))))},
        "aws_iam_policy_attachment.many": {"name": "n", "users": ["ci"], "groups": ["ops"],
                                           "policy_arn": AWS_POLICY + "SecurityAudit"},
        "aws_iam_access_key.ci": {"user": "ci"},
        "aws_cloudformation_stack.extra": {"name": "extra", "template_url": "https://t.invalid/t"},
        "aws_s3_bucket_policy.open": {"bucket": "b", "policy": document(allow(Principal="*"))},
        "aws_kms_key.plain": {},
    }))
    tf.write("""
        resource "aws_s3_bucket" "data" {}
        data "aws_iam_policy_document" "data" {
          statement {
            actions   = ["s3:GetObject"]
            resources = [aws_s3_bucket.data.arn]
          }
          statement {
            actions   = ["iam:PassRole"]
            resources = ["*"]
            condition {
              test     = "StringEquals"
              variable = "iam:PassedToService"
              values   = ["ec2.amazonaws.com"]
            }
          }
          statement {
            effect    = "Deny"
            actions   = ["iam:*"]
            resources = [aws_s3_bucket.data.arn]
          }
        }
        data "aws_iam_policy_document" "trust" {
          statement {
            actions = ["sts:AssumeRole"]
            principals {
              type        = "AWS"
              identifiers = [aws_iam_user.new.arn]
            }
          }
        }
    """ + resources({
        "aws_iam_user.new": {"name": "new"},
        "aws_iam_policy.data": {"policy": Hcl("data.aws_iam_policy_document.data.json")},
        "aws_iam_role.job": {"assume_role_policy": Hcl("data.aws_iam_policy_document.trust.json")},
        "aws_iam_role_policy_attachment.data": {"role": Hcl("aws_iam_role.job.id"),
                                                "policy_arn": Hcl("aws_iam_policy.data.arn")},
    }), "child/main.tf")
    tf.run("get")
    plan = saved_plan(tf)

    result, child = review(tmp_path, plan), 'module.child["a.b"].'
    audit = f"gained managed policy {AWS_POLICY}SecurityAudit"
    assert by_role(result) == {
        "aws_iam_role.app": {"gained role", EC2_ROW,
                             "gained statement Allow sts:AssumeRole for AWS:999900001111",
                             f"gained managed policy {AWS_POLICY}AdministratorAccess"},
        "user ci": {"gained statement Allow a:b on (sensitive)", audit},
        "group ops": {"gained statement Allow c:d on r/(sensitive)", audit},
        "aws_iam_access_key.ci": {"changed IAM resource"},
        "aws_cloudformation_stack.extra": {"changed deployment"},
        "aws_s3_bucket_policy.open": {"changed resource policy"},
        child + "aws_iam_user.new": {"gained user"},
        child + "aws_iam_policy.data": {
            "gained policy",
            f"changed policy document data.aws_iam_policy_document.data.json {LATER}",
            f'changed statement Allow s3:GetObject on "{LATER}"',
            'gained statement Allow iam:PassRole on * if '
            '{"StringEquals":{"iam:PassedToService":"ec2.amazonaws.com"}}'},
        child + "aws_iam_role.job": {
            "gained role", f"changed managed policy aws_iam_policy.data.arn {LATER}",
            f"changed trust policy data.aws_iam_policy_document.trust.json {LATER}",
            f'changed statement Allow sts:AssumeRole for "AWS:{LATER}"'},
    }
    for form in "json", "table", "markdown":
        assert "HUSH" not in stackctl("changes", "--access", "--format", form,
                                      stdin=json.dumps(plan)).stdout

    ceiling = {"aws": {"policy": json.loads(document(allow(["a:b", "c:d", "s3:*", "iam:Pass*"]))),
                       "managed_policies": [AWS_POLICY + "SecurityAudit"]},
               "ignore_keys": ["aws_iam_access_key", "aws_s3_bucket_policy.open"]}
    over = by_role(review(tmp_path, plan, ceiling=ceiling), "over")
    assert over["aws_iam_role.app"] == {"over statement Allow sts:AssumeRole for AWS:999900001111",
                                        f"over managed policy {AWS_POLICY}AdministratorAccess"}
    assert set(over) == {"aws_iam_role.app", "aws_cloudformation_stack.extra",
                         child + "aws_iam_policy.data", child + "aws_iam_role.job"}


def role(name, inline=(), attached=(), **more):
    """As a refresh leaves it, with the policies that other resources manage."""
    return {"id": name, "name": name, "arn": f"{OWN}role/{name}", "path": "/", "tags_all": {},
            "max_session_duration": 3600, "force_detach_policies": False,
            "assume_role_policy": BY_EC2, "managed_policy_arns": list(attached),
            "inline_policy": [{"name": key, "policy": text} for key, text in dict(inline).items()],
            **more}


def attachment(name, arn):
    return {"id": name, "role": name, "policy_arn": arn}


def test_a_later_plan(tf, tmp_path):
    use_cloud(tf, "aws")
    admin, shared = AWS_POLICY + "AdministratorAccess", OWN + "policy/s"
    guard = document(deny("iam:*"))
    set_state(tf, "aws", {
        "aws_iam_role.narrowed": role("narrowed", attached=[admin]),
        "aws_iam_role_policy_attachment.admin": attachment("narrowed", admin),
        "aws_iam_role.unguarded": role("unguarded", {"guard": guard}, [admin]),
        "aws_iam_role_policy.guard": {"id": "unguarded:guard", "role": "unguarded", "name": "guard",
                                      "policy": guard},
        "aws_iam_role.unbounded": role("unbounded", permissions_boundary=OWN + "policy/b"),
        "aws_iam_role.opened": role("opened"),
        "aws_iam_role.gone": role("gone", {"guard": guard}),
        "aws_iam_role.detached": role("detached", attached=[shared]),
        "aws_iam_role_policy_attachment.shared": attachment("detached", shared),
        "aws_iam_role.listed": role("listed"),
        "aws_iam_policy.shared": {"id": shared, "arn": shared, "name": "s", "path": "/",
                                  "policy": document(allow("s3:*"))},
    })
    tf.write(AWS + resources({
        **{f"aws_iam_role.{name}": {"name": name, "assume_role_policy": BY_EC2}
           for name in ("narrowed", "unguarded", "unbounded", "detached")},
        "aws_iam_role_policy.least": {"role": "narrowed",
                                      "policy": document(allow("s3:GetObject"))},
        "aws_iam_role.opened": {"name": "opened", "assume_role_policy": BY_VENDOR},
        "aws_iam_role.listed": {"name": "listed", "assume_role_policy": BY_EC2,
                                "managed_policy_arns": Hcl("terraform_data.later.output")},
        "terraform_data.later": {"input": [admin]},
        "aws_iam_policy.shared": {"name": "s", "policy": document(allow("s3:Get*"))},
    }))
    plan = saved_plan(tf)
    assert by_role(review(tmp_path, plan)) == {
        "aws_iam_role.narrowed": {f"lost managed policy {admin}",
                                  "same statement Allow s3:GetObject on *"},
        "aws_iam_role.unguarded": {"gained statement Deny iam:* on *"},
        "aws_iam_role.unbounded": {f"gained permissions boundary {OWN}policy/b"},
        "aws_iam_role.opened": {"gained statement Allow sts:AssumeRole for AWS:999900001111"},
        "aws_iam_role.gone": {"lost role"},
        "aws_iam_role.detached": {f"lost managed policy {shared}"},
        "aws_iam_role.listed": {f"changed managed policy terraform_data.later.output {LATER}"},
        "aws_iam_policy.shared": {"lost statement Allow s3:* on *",
                                  "same statement Allow s3:Get* on *"},
    }
    ceiling = {"aws": {"policy": json.loads(document(allow("s3:Get*"))),
                       "trusted_principals": ["arn:aws:iam::999900001111:*"]}}
    assert set(by_role(review(tmp_path, plan, ceiling=ceiling), "over")) == {
        "aws_iam_role.unguarded", "aws_iam_role.listed"}

    plan["resource_changes"] = [change for change in plan["resource_changes"] if change["name"] in (
        "narrowed", "admin", "least", "gone", "shared", "detached")]
    assert not review(tmp_path, plan)["new_access"]


def change(kind, name, before, after, actions=("update",)):
    return {"address": f"{kind}.{name}", "mode": "managed", "type": kind, "name": name,
            "change": {"actions": list(actions), "before": before, "after": after}}


def plan_of(*changes, **more):
    return {"format_version": "1.2", "terraform_version": "1.15.5", "planned_values": {},
            "resource_changes": list(changes), **more}


def test_one_name_in_two_accounts_is_two_roles(tmp_path):
    admin = {"role": "app", "policy_arn": AWS_POLICY + "AdministratorAccess"}
    kind = "aws_iam_role_policy_attachment"
    plan = plan_of(change(kind, "test", admin, admin, ["no-op"]),
                   change(kind, "prod", None, admin, ["create"]))
    assert not review(tmp_path, plan)["changes"]
    plan["configuration"] = {
        "provider_config": dict.fromkeys(["aws.test", "aws.prod"], {"full_name": "hashicorp/aws"}),
        "root_module": {"resources": [
            {"address": f"{kind}.{name}", "provider_config_key": f"aws.{name}"}
            for name in ("test", "prod")]}}
    assert review(tmp_path, plan)["summary"]["gained"] == 1


def test_a_grant_that_two_resources_manage_is_what_the_apply_makes_it(tmp_path):
    def inline(policy):
        return {"role": "app", "name": "guard", "policy": policy}

    guard, wide, kind = document(deny()), document(allow("*")), "aws_iam_role_policy"
    guarded, kept = role("app", {"guard": guard}), change(kind, "kept", inline(guard),
                                                          inline(guard), ["no-op"])
    for changes in [
            (change("aws_iam_role", "app", guarded, guarded, ["no-op"]),
             change(kind, "new", None, inline(document()), ["create"])),
            (kept, change(kind, "new", None, inline(document()), ["create"])),
            (kept, change(kind, "copy", inline(guard), None, ["delete"])),
            (kept, change("aws_iam_role", "app", guarded, role("app"))),
            (kept, change("aws_iam_role", "app", guarded, role("app", {"guard": wide})))]:
        (found,) = by_role(review(tmp_path, plan_of(*changes))).values()
        assert "gained statement Deny s3:Get* on *" in found
    assert "gained statement Allow * on *" in found


def test_a_resources_own_policy_counts_only_where_the_module_touches_it(tmp_path):
    default, guard = {"grant": [{"id": "owner"}], "policy": ""}, {"policy": document(deny())}
    blocks = [{"address": "aws_s3_bucket.kept"},
              {"address": "aws_kms_key.set", "expressions": {"policy": {}}}]
    plan = plan_of(change("aws_s3_bucket", "kept", default, {**default, "tags": {"a": "b"}}),
                   change("aws_s3_bucket", "gone", default, None, ["delete"]),
                   change("aws_s3_bucket_policy", "gone", guard, None, ["delete"]),
                   change("aws_kms_key", "set", guard, guard, ["no-op"]),
                   configuration={"root_module": {"resources": blocks}})
    assert by_role(review(tmp_path, plan, ceiling={})) == {
        "aws_s3_bucket_policy.gone": {"changed resource policy"},
        "aws_kms_key.set": {"over resource policy"}}


def test_what_is_forgotten_stays_and_what_is_deferred_counts(tmp_path):
    guard = {"role": "app", "name": "guard", "policy": document(deny())}
    assert not review(tmp_path, plan_of(change("aws_iam_role_policy", "a", guard, None,
                                               ["forget"])))["changes"]
    deferred = {"reason": "instance_count_unknown",
                "resource_change": change("aws_iam_role_policy", "a", None, guard, ["create"])}
    result = review(tmp_path, plan_of(deferred_changes=[deferred], complete=False))
    assert by_role(result) == {"aws_iam_role_policy.a": {"changed IAM resource"}}
    assert "The plan is incomplete" in result["notes"][0]


@pytest.mark.parametrize("text, options, code, phrase", [
    (json.dumps(plan_of(errored=True)), "--access", 1, "planning failed"),
    (json.dumps(plan_of(change("aws_iam_role", "a", None, None))), "--access", 1, "no values"),
    ('{"@level":"info","type":"version","terraform":"1.15.5","ui":"1.2"}', "--access", 1,
     "show -json PLAN"),
    (json.dumps(plan_of()), "--fail-on access", 2, "--fail-on needs --access"),
    (json.dumps(plan_of()), "--ceiling file", 2, "--ceiling needs --access"),
    (json.dumps(plan_of()), "--format markdown", 2, "needs --access"),
])
def test_what_cannot_be_reviewed_is_never_a_pass(text, options, code, phrase):
    failed = stackctl("changes", *options.split(), stdin=text, code=code)
    assert phrase in failed.stderr and not failed.stdout
