"""Generated JSON that is shaped like the real thing, and the same in every run."""
import hashlib
import itertools
import json
from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

SERVICES = ("api", "billing", "cache", "db", "gateway", "ingest", "search", "worker")
SETTINGS = (("domain", "app-{0}.acme.invalid"), ("replicas", "3"), ("enabled", "true"),
            ("instance_type", "m6i.2xlarge"), ("image", "registry.acme.invalid/app:1.{0}.0"),
            ("subnet_id", "subnet-{1}"), ("support_email", "team-{0}@acme.invalid"))
ACTIONS = (["s3:GetObject", "s3:PutObject", "s3:ListBucket"], ["kms:Decrypt", "kms:DescribeKey"],
           ["sqs:SendMessage", "sqs:ReceiveMessage", "sqs:DeleteMessage"])


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def hex_id(index: int, length: int = 17) -> str:
    return hashlib.sha256(str(index).encode()).hexdigest()[:length]


def service(index: int) -> str:
    return SERVICES[index % len(SERVICES)]


def install_input(index: int) -> tuple[str, str]:
    setting, value = SETTINGS[index % len(SETTINGS)]
    return f"{service(index)}_{index}_{setting}", value.format(index, hex_id(index))


def policy_document(index: int) -> str:
    return compact({"Version": "2012-10-17", "Statement": [
        {"Sid": f"Allow{number}", "Effect": "Allow", "Action": actions,
         "Resource": f"arn:aws:{actions[0].split(':')[0]}:::acme-{service(index)}-{index}/*",
         "Condition": {"StringEquals": {"aws:ResourceTag/owner": service(index)}}}
        for number, actions in enumerate(ACTIONS)]})


def large_policy(statements: int, version: int) -> Json:
    """Four statements to a service, with wildcards, variables and conditions. In version 1 each
    takes one more value of a tag."""
    def statement(index: int) -> Json:
        name = f"{service(index // 4)}{index // 4}"
        verbs = ("Create", "Delete", "Describe*", "Get*", "List*", "Put", "Tag", "Update")
        return {"Effect": "Allow",
                "Action": [f"{name}:{verb}Item{index % 2}" for verb in verbs[index % 3:]],
                "Resource": [f"arn:aws:{name}:*:*:{kind}/{hex_id(index, 6)}-*"
                             for kind in ("item", "group")],
                "Condition": {
                    "StringEquals": {"aws:ResourceAccount": "${aws:PrincipalAccount}"},
                    "StringLike": {"aws:ResourceTag/owner": ["a-*", "b-*"][:version + 1]}}}

    return {"Version": "2012-10-17", "Statement": list(map(statement, range(statements)))}


def aws_role(index: int) -> tuple[str, Json]:
    return f"{service(index)}-role-{index}", {
        "permissions": ACTIONS[index % len(ACTIONS)],
        "inline_policy_document": policy_document(index),
        "managed_policy_arns": ["arn:aws:iam::aws:policy/ReadOnlyAccess"], "enabled": True}


def filled_map(entry: Callable[[int], tuple[str, object]], size: int) -> Json:
    """As many entries as make `size` bytes of JSON, sorted by key as the control plane's are."""
    entries = {}
    for key, value in map(entry, itertools.count()):
        entries[key] = value
        size -= len(compact({key: value})) - 1
        if size <= 0:
            break
    return dict(sorted(entries.items()))
