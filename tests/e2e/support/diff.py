"""Makes policies and configs, and runs the commands that review them."""
import json

from support.control_plane import stackctl
from support.paths import DATA

AWS_POLICY = "arn:aws:iam::aws:policy/"
TRUST = "nuon_support_iam_role_arns"


def allow(action="s3:Get*", resource="*", **more):
    members = {"Effect": "Allow", "Action": action, "Resource": resource, **more}
    return {name: value for name, value in members.items() if value is not None}


def deny(*arguments, **more):
    return allow(*arguments, **more, Effect="Deny")


def when(test, value, key="aws:SourceVpc"):
    return {"Condition": {test: {key: value}}}


def document(*statements, version="2012-10-17"):
    return json.dumps({"Version": version, "Statement": statements})


def aws_role(*statements, managed=()):
    """A config whose provision role holds these."""
    return {"aws": {"provision_inline_policy_document": document(*statements),
                    "provision_managed_policy_arns": list(managed)}}


def catalog(folder, **policies):
    """Saves AWS's policies of these names and statements as the AWS CLI does."""
    def versions(statements):
        return [{"Document": json.loads(document(deny("*"))), "IsDefaultVersion": False},
                {"Document": json.loads(document(*statements)), "IsDefaultVersion": True}]

    return save(folder / "catalog.json", json.dumps({"RoleDetailList": [], "Policies": [
        {"PolicyName": name, "Arn": AWS_POLICY + name, "PolicyVersionList": versions(statements)}
        for name, statements in policies.items()]}, indent=4))


def sample(name):
    """The object under "config" in tests/data/config/NAME.json."""
    return json.loads((DATA / "config" / f"{name}.json").read_text(encoding="utf-8"))["config"]


def save(path, side):
    """A dict is a config, text is the whole file, and a path is there already."""
    if not isinstance(side, (dict, str)):
        return side
    path.write_text(side if isinstance(side, str) else json.dumps({"config": side}),
                    encoding="utf-8")
    return path


def printed(folder, config, form, *options):
    return stackctl("config", "--from-file", save(folder / "source", config), "--format", form,
                    *options, stdin=b"").stdout.decode()


def run_diff(folder, old, new, *options, **settings):
    return stackctl("diff", save(folder / "old", old), save(folder / "new", new), *options,
                    **settings)


def diff_json(folder, old, new, *options):
    """Also checks that the gate agrees with the list."""
    done = run_diff(folder, old, new, "--format", "json", "--fail-on", "access", *options,
                    code=None)
    assert done.returncode in (0, 5), done.stderr
    result = json.loads(done.stdout)
    counts = any(change["effect"] in ("gained", "changed") for change in result["changes"])
    assert result["new_access"] == counts == (done.returncode == 5)
    return result


def rows(result):
    """Each change as (effect or section, path, "KIND ACTION", the new value or else the old)."""
    return [(change["effect"] or change["section"], change["path"],
             f'{change["kind"]} {change["action"]}',
             change["old"] if change["new"] is None else change["new"])
            for change in result["changes"]]
