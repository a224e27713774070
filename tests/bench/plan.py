"""A large plan in the shape of `terraform show -json PLAN`."""
from documents import Json, hex_id, service

PROVIDER = "registry.terraform.io/hashicorp/aws"
TYPE = "aws_instance"
INSTANCES_OF_A_BLOCK = 20
# The name that stackctl gives an action, and the steps that a plan lists for it.
ACTIONS = {"create": ["create"], "update": ["update"], "replace": ["delete", "create"],
           "delete": ["delete"]}
MIX = ("create",) * 4 + ("update",) * 4 + ("replace", "delete")
COMPUTED = ("arn", "id", "private_ip")
NOT_SENSITIVE: Json = {"root_block_device": [{}], "tags": {}, "vpc_security_group_ids": [False]}


def action(index: int) -> str:
    return MIX[index % len(MIX)]


def identity(index: int) -> Json:
    block, instance = divmod(index, INSTANCES_OF_A_BLOCK)
    name = f"{service(block)}_{block}"
    return {"address": f"{TYPE}.{name}[{instance}]", "mode": "managed", "type": TYPE, "name": name,
            "index": instance, "provider_name": PROVIDER}


def attributes(index: int) -> Json:
    return {
        "ami": f"ami-{hex_id(0)}",
        "arn": f"arn:aws:ec2:us-west-2:111122223333:instance/i-{hex_id(index)}",
        "id": f"i-{hex_id(index)}", "instance_type": "m6i.large", "key_name": None,
        "monitoring": True, "private_ip": f"10.0.{index // 250}.{index % 250}",
        "root_block_device": [{"encrypted": True, "volume_size": 50, "volume_type": "gp3"}],
        "subnet_id": f"subnet-{hex_id(index % 6)}",
        "tags": {"Environment": "production", "Name": f"{service(index)}-{index}"},
        "user_data": f'#!/bin/sh\necho "node-{index}" >/etc/hostname\n',
        "vpc_security_group_ids": [f"sg-{hex_id(index % 9)}"]}


def resource_change(index: int) -> Json:
    kind, before = action(index), attributes(index)
    unknown = COMPUTED if kind in ("create", "replace") else ()
    edit = {"ami": f"ami-{hex_id(1)}"} if kind == "replace" else {"instance_type": "m6i.xlarge"}
    after = {key: value for key, value in (before | edit).items() if key not in unknown}
    change: Json = {"actions": ACTIONS[kind], "before": before, "after": after,
                    "after_unknown": dict.fromkeys(unknown, True),
                    "before_sensitive": NOT_SENSITIVE, "after_sensitive": NOT_SENSITIVE}
    entry = identity(index) | {"change": change}
    if kind == "create":
        change.update(before=None, before_sensitive=False)
    elif kind == "delete":
        change.update(after=None, after_sensitive=False)
        entry["action_reason"] = "delete_because_count_index"
    elif kind == "replace":
        change["replace_paths"] = [["ami"]]
        entry["action_reason"] = "replace_because_cannot_update"
    return entry


def values(changes: list[Json], side: str) -> Json:
    return {"root_module": {"resources": [
        identity(index) | {"schema_version": 1, "values": entry["change"][side],
                           "sensitive_values": NOT_SENSITIVE}
        for index, entry in enumerate(changes) if entry["change"][side]]}}


def configuration_block(index: int) -> Json:
    name = identity(index)["name"]
    return {"address": f"{TYPE}.{name}", "mode": "managed", "type": TYPE, "name": name,
            "provider_config_key": "aws", "schema_version": 1,
            "expressions": {key: {"references": [f"var.{key}"]}
                            for key in attributes(index) if key not in COMPUTED},
            "count_expression": {"constant_value": INSTANCES_OF_A_BLOCK}}


def make_plan(resources: int) -> Json:
    changes = [resource_change(index) for index in range(resources)]
    blocks = [configuration_block(index) for index in range(0, resources, INSTANCES_OF_A_BLOCK)]
    return {
        "format_version": "1.2", "terraform_version": "1.15.5",
        "planned_values": values(changes, "after"), "resource_changes": changes,
        "prior_state": {"format_version": "1.0", "terraform_version": "1.15.5",
                        "values": values(changes, "before")},
        "configuration": {"provider_config": {"aws": {"name": "aws", "full_name": PROVIDER}},
                          "root_module": {"resources": blocks}},
        "timestamp": "2026-01-02T03:04:05Z", "applyable": True, "complete": True, "errored": False}
