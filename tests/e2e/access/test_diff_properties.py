"""Seeded properties of `stackctl diff`. A config has many roles, so one run tries many cases."""
import copy
import itertools
import json
import random

import pytest

from support.diff import diff_json, sample

SEEDS = range(4)
ROLES = 100
ACTIONS = ["s3:GetObject", "s3:GetAcl", "s3:PutObject", "iam:GetRole", "iam:PassRole"]
ACTION_PATTERNS = [*ACTIONS, "s3:*", "s3:Get*", "iam:*", "*:Get*", "s3:???Object", "iam:*Role"]
RESOURCES = ["arn:aws:s3:::a", "arn:aws:s3:::a/x", "arn:aws:s3:::a/y", "arn:aws:s3:::b/x"]
RESOURCE_PATTERNS = [*RESOURCES, "*", "arn:aws:s3:::a*", "arn:aws:s3:::a/*", "arn:aws:s3:::?/x"]
LISTS = {"aws": ["permissions", "managed_policy_arns"], "azure": ["actions", "built_in_roles"],
         "gcp": ["permissions", "predefined_roles"]}
DOCUMENT = "inline_policy_document"


def some(rng, items):
    return rng.sample(items, rng.randint(1, 2))


def statement(rng):
    made = {"Effect": rng.choice(["Allow", "Allow", "Deny"]),
            rng.choice(["Action"] * 3 + ["NotAction"]): some(rng, ACTION_PATTERNS),
            rng.choice(["Resource"] * 3 + ["NotResource"]): some(rng, RESOURCE_PATTERNS)}
    if rng.random() < 0.4:
        made["Condition"] = {test: {key: some(rng, ["1", "2", "3"]) for key in some(rng, "kl")}
                             for test in some(rng, ["StringEquals", "StringNotEquals"])}
    return made


def document(statements):
    return json.dumps({"Version": "2012-10-17", "Statement": statements})


def random_config(rng, cloud):
    config = sample(f"gen2-{cloud}")
    for number in range(ROLES):
        role = {name: [f"old.{rng.randrange(50)}" for _ in range(rng.randrange(4))]
                for name in LISTS[cloud]}
        role["enabled"] = rng.random() < 0.5
        if cloud == "aws":
            role[DOCUMENT] = document([statement(rng) for _ in range(rng.randint(1, 4))])
        if cloud == "gcp":
            role["policies"] = {name: some(rng, ["old.a", "old.b", "old.c"]) for name in "pq"}
        config[cloud][rng.choice(["custom_roles", "break_glass_roles"])][f"role{number}"] = role
    # It would allow every grant already.
    config = json.loads(json.dumps(config).replace("AdministratorAccess", "Other"))
    config.pop("field_from_a_newer_server", None)
    return config


def split(rng, whole):
    """Statements that together mean what this one does."""
    name = rng.choice(["Action", "Resource"])
    items = whole.get(name)
    parts = [{**whole, name: item} for item in items] if isinstance(items, list) else [whole]
    return [{**part, "Sid": f"S{rng.randrange(99)}"} for part in parts]


def reordered(rng, value, key="", in_policy=False):
    if key.endswith(DOCUMENT):
        policy = json.loads(value)
        policy["Statement"] = [part for whole in policy["Statement"] for part in split(rng, whole)]
        return json.dumps(reordered(rng, policy, in_policy=True), indent=rng.choice([None, 1]))
    if isinstance(value, dict):
        return {name: reordered(rng, value[name], name, in_policy)
                for name in rng.sample(list(value), len(value))}
    if isinstance(value, list):
        items = [reordered(rng, item, key, in_policy) for item in rng.sample(value, len(value))]
        return items[0] if in_policy and len(items) == 1 and rng.random() < 0.5 else items
    return value.swapcase() if key.endswith("Action") and rng.random() < 0.5 else value


@pytest.mark.parametrize("seed, cloud", itertools.product(SEEDS, LISTS))
def test_a_config_against_any_reordering_of_itself_is_empty(tmp_path, seed, cloud):
    rng = random.Random(seed)
    config = random_config(rng, cloud)
    assert diff_json(tmp_path, config, reordered(rng, config))["changes"] == []


def add_grant(rng, holder, prefix, cloud, grant):
    name = rng.choice(LISTS[cloud] + {"aws": [DOCUMENT], "gcp": ["policies"], "azure": []}[cloud])
    if name == DOCUMENT:
        statements = json.loads(holder.get(prefix + name) or document([]))["Statement"]
        # A NotAction, or "*:Get*", could allow it already.
        if any("NotAction" in old for old in statements):
            name = "permissions"
        else:
            statements.append({"Effect": "Allow", "Action": grant, "Resource": "*"})
            holder[prefix + name] = document(statements)
            return
    if name == "policies":
        holder, prefix, name = holder.setdefault(prefix + name, {}), "", "p"
    holder[prefix + name] = [*(holder.get(prefix + name) or []), grant]


@pytest.mark.parametrize("seed, cloud", itertools.product(SEEDS, LISTS))
def test_every_single_grant_added_is_found(tmp_path, seed, cloud):
    rng = random.Random(seed)
    old = random_config(rng, cloud)
    new = copy.deepcopy(old)
    holders = {f"{cloud}.{operation}": (new[cloud], operation + "_")
               for operation in ("provision", "maintenance", "deprovision")}
    holders.update({f"{cloud}.{group}.{name}": (role, "")
                    for group in ("custom_roles", "break_glass_roles")
                    for name, role in new[cloud][group].items()})
    expected = {role: f"new:Grant{number}" for number, role in enumerate(holders)}
    for role, grant in expected.items():
        add_grant(rng, *holders[role], cloud, grant)

    gained = [change for change in diff_json(tmp_path, old, reordered(rng, new))["changes"]
              if change["effect"] == "gained" and change["kind"] != "policy"]
    assert len(gained) == len(expected)
    assert {change["role"]: change["new"].lower().removeprefix("allow ").removesuffix(" on *")
            for change in gained} == {role: grant.lower() for role, grant in expected.items()}
