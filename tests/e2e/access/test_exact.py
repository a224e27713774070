"""Seeded policies, held against a plain evaluator of concrete requests.

A gain must come with a request that the evaluator confirms, and where none is reported the
evaluator must find none among all the requests of a small world. A config has many roles, so one
run tries many cases.
"""
import copy
import itertools
import json
import random

import pytest

from support import iam
from support.control_plane import stackctl
from support.diff import diff_json, document, save

ROLES = 250
ACTIONS = ["s3:GetObject", "s3:getacl", "s3:PutObject", "iam:PassRole", "x:Y"]
RESOURCES = ["a:b/x", "a:b/", "a:b/xy", "a:c/x", "a:b:c/x", "a:b/u", "z"]
# For each key: its operators, their terms, and the values that a request may have.
KEYS = {
    "s": (["StringEquals", "StringNotEquals", "StringLike", "StringNotLike",
           "StringEqualsIgnoreCase"], ["a", "A", "ab", "a*", "?b", "*", "${u}"],
          [["a"], ["A"], ["ab"], ["a*"], ["bb"], ["u"], [""]]),
    "r": (["ArnLike", "ArnNotLike", "ArnEquals"], ["a:*:c", "a:b:*", "*", "a:?:c"],
          [["a:b:c"], ["a:bb:c"], ["a:b:b:c"], ["z"]]),
    "n": (["Numeric" + name for name in (*iam.COMPARISONS, "NotEquals")], [1, "2", 2.5, -1],
          [[n] for n in ("-2", "-1", "0", "1", "1.5", "2", "2.2", "2.5", "3")]),
    "d": (["DateLessThan", "DateGreaterThanEquals", "DateNotEquals"],
          ["2030-01-01", "2030-01-01T02:00:00+01:00", 1893456001],
          [[str(1893456000 + n)] for n in (-1, 0, 1, 2, 3600, 3601)]),
    "i": (["IpAddress", "NotIpAddress"],
          ["10.0.0.0/8", "10.0.0.0/9", "10.128.0.0/9", "10.0.0.1", "0.0.0.0/0", "::/0"],
          [[ip] for ip in ("10.0.0.1", "10.0.0.2", "10.200.0.0", "11.0.0.0", "::1")]),
    "b": (["Bool"], [True, "false"], [["true"], ["false"]]),
    "m": ([f"{quantifier}:{test}" for quantifier in ("ForAnyValue", "ForAllValues")
           for test in ("StringEquals", "StringNotEquals", "StringLike")], ["a", "b", "a*"],
          [list(values) for size in (1, 2, 3)
           for values in itertools.combinations(["a", "b", "ab", "c"], size)]),
}


def some(rng, items):
    return rng.sample(items, rng.randint(1, 2))


def condition(rng, keys):
    made = {}
    for key in rng.choices(keys, k=rng.randint(1, 2)):
        tests, terms, _ = KEYS[key]
        if rng.random() < 0.15:
            made.setdefault("Null", {})[key] = rng.random() < 0.5
        else:
            test = rng.choice(tests) + rng.choice(["", "", "IfExists"])
            made.setdefault(test, {})[rng.choice([key, key.upper()])] = some(rng, terms)
    return {test: {key.lower(): terms for key, terms in keys.items()} if len(keys) > 1 else keys
            for test, keys in made.items()}


def statement(rng, keys):
    actions = ["s3:GetObject", "s3:*", "s3:Get*", "*", "*:P*", "s3:???Object", "iam:PassRole"]
    resources = ["*", "*", "a:b/*", "a:b/x", "a:*/x", "a:?/x", "a:*:*", "a:b/?*", "a:b/${u}"]
    made = {"Effect": rng.choice(["Allow", "Allow", "Allow", "Deny"]),
            rng.choice(["Action"] * 4 + ["NotAction"]): some(rng, actions),
            rng.choice(["Resource"] * 4 + ["NotResource"]): some(rng, resources)}
    if rng.random() < 0.7:
        made["Condition"] = condition(rng, keys)
    return made


def edited(rng, statements, keys):
    statements = copy.deepcopy(statements)
    target, donor = rng.choice(statements), statement(rng, keys)
    name = rng.choice([*target, "Condition", "Condition"])
    if rng.random() < 0.3:
        statements.append(donor)
    elif name in donor:
        target[name] = donor[name]
    else:
        statements.remove(target)
    return statements


def world(keys):
    for action, resource, *values in itertools.product(
            ACTIONS, RESOURCES, *([None, *KEYS[key][2]] for key in keys)):
        context = {key: value for key, value in zip(keys, values) if value}
        yield {"action": action, "resource": resource, "context": {**context, "u": ["u"]}}


def some_requests(rng, keys):
    requests = list(world(keys))
    return rng.sample(requests, min(len(requests), 350))


def as_config(policies):
    return {"aws": {"custom_roles": {
        f"r{number}": {"inline_policy_document": document(*statements), "enabled": True}
        for number, statements in enumerate(policies)}}}


def rows_of(result, number):
    return [row for row in result["changes"] if row["role"] == f"aws.custom_roles.r{number}"]


@pytest.mark.parametrize("seed", range(4))
def test_every_gain_is_found_and_every_example_is_one(tmp_path, seed):
    rng = random.Random(seed)
    cases = []
    for _ in range(ROLES):
        keys = some(rng, list(KEYS))
        first = [statement(rng, keys) for _ in range(rng.randint(1, 4))]
        cases.append((*rng.sample([first, edited(rng, first, keys)], 2), keys))
    result = diff_json(tmp_path, *(as_config(case[side] for case in cases) for side in (0, 1)))
    verdicts = []
    for number, (old, new, keys) in enumerate(cases):
        found = rows_of(result, number)
        for row in found:
            assert (row["effect"] == "gained") == bool(row["example"]), row
            assert not row["example"] or iam.is_gain(old, new, row["example"]), (old, new, row)
        effects = {row["effect"] for row in found}
        verdicts.append(next((word for word in ("gained", "changed") if word in effects), "none"))
        if verdicts[-1] == "changed":
            assert "${u}" in json.dumps([old, new]), (old, new)
        for request in some_requests(rng, keys) if verdicts[-1] == "none" else ():
            assert not iam.is_gain(old, new, request), (old, new, request)
    assert min(map(verdicts.count, ("gained", "none"))) > ROLES / 4
    assert verdicts.count("changed") < ROLES / 20


@pytest.mark.parametrize("seed", range(4))
def test_all_that_is_over_a_ceiling_is_found(tmp_path, seed):
    rng = random.Random(seed)
    keys = some(rng, list(KEYS))
    ceiling = [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"},
               *({**statement(rng, keys), "Effect": effect} for effect in ("Allow", "Deny"))]
    roles = [[statement(rng, keys) for _ in range(rng.randint(1, 2))] for _ in range(ROLES // 2)]
    path = save(tmp_path / "ceiling", '{"aws": {"policy": %s}}' % document(*ceiling))
    result = json.loads(stackctl("access", save(tmp_path / "config", as_config(roles)), "--ceiling",
                                 path, "--format", "json", code=5).stdout)

    def is_over(role, request):
        return iam.decide(role, request) == "allow" and iam.decide(ceiling, request) != "allow"

    within = 0
    for number, role in enumerate(roles):
        over = [row for row in rows_of(result, number) if row["effect"] == "over"]
        assert all(is_over(role, row["example"]) for row in over if row["example"]), (role, over)
        if not over:
            within += 1
            assert not any(is_over(role, request) for request in some_requests(rng, keys)), role
    assert ROLES / 25 < within < len(roles) - ROLES / 25
