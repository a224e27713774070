"""IAM policy documents are compared by meaning."""
import json

import pytest

from support.diff import (AWS_POLICY, allow, aws_role, catalog, deny, diff_json, document, rows,
                          run_diff, save, when)


def compare(folder, old, new):
    def config(side):
        text = side if isinstance(side, str) else document(*side)
        return {"aws": {"provision_inline_policy_document": text}}

    return diff_json(folder, config(old), config(new))


BUCKET = "arn:aws:s3:::a"
TWO_KEYS = {"Condition": {"StringEquals": {"a": "1", "b": "2"}}}
SAME = {
    "spacing": (document(allow()), json.dumps(json.loads(document(allow())), indent=3)),
    "escapes": (document(allow()), document(allow()).replace("s3", "\\u00733")),
    "list of one": ([allow("a:b", "r")], [allow(["a:b"], ["r"])]),
    "lone statement": ([allow()], json.dumps({"Statement": allow(), "Version": "2012-10-17"})),
    "order and repeats": ([allow(["a:b", "a:c"]), deny()], [deny(), allow(["a:c", "a:b", "a:c"])]),
    "case of actions": ([allow("S3:GETOBJECT")], [allow("s3:GetObject")]),
    "Sid and Id": ([allow(Sid="A")], document(allow(Sid="B")).replace("{", '{"Id":"x",', 1)),
    "split": ([allow(["a:b", "a:c"], ["r", "s"])],
              [allow("a:b", ["r", "s"]), allow("a:c", "r"), allow("a:c", "s")]),
    "condition": ([allow(**when("Bool", True, "AWS:Secure"))],
                  [allow(**when("Bool", ["true"], "aws:secure"))]),
    "empty condition": ([allow(Condition={})], [allow()]),
    "NotAction": ([allow(None, NotAction=["a:b", "a:C"])], [allow(None, NotAction=["a:c", "a:b"])]),
    "Principal": ([allow(Principal={"AWS": ["a", "b"]})],
                  [allow(Principal={"AWS": "b"}), allow(Principal={"AWS": ["a"]})]),
    "what is not IAM": ([allow(["a:b", "a:c"], Odd=["x"])], [allow(["a:c", "a:b"], Odd="x")]),
}
# From the first to the second gains access, and the way back gains none.
WIDER = {
    "first document": ("", [allow()]),
    "action": ([allow("a:b")], [allow(["a:b", "a:c"])]),
    "wildcard": ([allow("s3:GetObject")], [allow("S3:get*")]),
    "wider wildcard": ([allow("s3:Get*Acl")], [allow("s3:G*")]),
    "star for question mark": ([allow("s3:Ge?")], [allow("s3:Ge*")]),
    "resource": ([allow(resource=BUCKET + "/logs/*")], [allow(resource=BUCKET + "/*")]),
    "variable": ([allow(resource=BUCKET + "/${aws:username}")], [allow(resource=BUCKET + "/*")]),
    "merged into a product": ([allow("a:b", "r"), allow("a:c", "s")],
                              [allow(["a:b", "a:c"], ["r", "s"])]),
    "Deny dropped": ([allow("*"), deny()], [allow("*")]),
    "Deny gone with its document": ([deny()], ""),
    "Deny narrowed": ([deny("s3:*")], [deny("s3:Put*")]),
    "Deny made an Allow": ([deny()], [allow()]),
    "Deny made conditional": ([deny()], [deny(**when("StringEquals", "a"))]),
    "Condition dropped": ([allow(**when("StringEquals", "a"))], [allow()]),
    "Condition key dropped": ([allow(**TWO_KEYS)], [allow(**when("StringEquals", "1", "a"))]),
    "Condition value added": ([allow(**when("ForAllValues:StringLikeIfExists", "a"))],
                              [allow(**when("ForAllValues:StringLikeIfExists", ["a", "b"]))]),
    "negated value dropped": ([allow(**when("StringNotEquals", ["a", "b"]))],
                              [allow(**when("StringNotEquals", "a"))]),
    "Deny exempts more": ([deny(**when("ArnNotLike", "a"))],
                          [deny(**when("ArnNotLike", ["a", "b"]))]),
    "NotAction shortened": ([allow(None, NotAction=["iam:*", "sts:*"])],
                            [allow(None, NotAction="iam:*")]),
    "NotAction to everything": ([allow(None, NotAction="iam:*")], [allow("*")]),
    "Deny's NotAction lengthened": ([deny(None, NotAction="a:b")], [deny(None, NotAction="a:*")]),
    "NotResource shortened": ([allow(resource=None, NotResource=["r", "s"])],
                              [allow(resource=None, NotResource="r")]),
    "IfExists": ([allow(**when("StringEquals", "a"))],
                 [allow(**when("StringEqualsIfExists", "a"))]),
    "pattern in a Condition": ([allow(**when("StringEquals", "a/b"))],
                               [allow(**when("StringLike", "a/*"))]),
    "bound of a number": ([allow(**when("NumericLessThanEquals", 9))],
                          [allow(**when("NumericLessThan", 9.5))]),
    "later date": ([allow(**when("DateLessThan", "2030-01-01T00:00:00+02:00"))],
                   [allow(**when("DateLessThan", "2030-01-01"))]),
    "larger network": ([allow(**when("IpAddress", ["10.0.0.0/24", "2001:db8::/48"]))],
                       [allow(**when("IpAddress", ["10.0.0.0/8", "2001:db8::/32"]))]),
    "any value to all values": ([allow(**when("ForAllValues:StringEquals", "a"))],
                                [allow(**when("ForAnyValue:StringEqualsIfExists", "a"))]),
    "a role to its account": ([allow(Principal={"AWS": "arn:aws:iam::111122223333:role/r"})],
                              [allow(Principal={"AWS": "111122223333"})]),
    "Principal added": ([allow(Principal={"AWS": "a"})], [allow(Principal={"AWS": ["a", "b"]})]),
    "Principal to anyone": ([allow(Principal={"AWS": "a"})], [allow(Principal="*")]),
    "NotPrincipal shortened": ([allow(NotPrincipal={"AWS": ["a", "b"]})],
                               [allow(NotPrincipal={"AWS": "a"})]),
}
# Only several rules together show that these allow the same requests.
EQUIVALENT = {
    "a union of patterns": ([allow(resource="r*")], [allow(resource=["r", "r?*", "r*:*"])]),
    "an action and the rest": ([allow("*")], [allow("iam:*"), allow(None, NotAction="iam:*")]),
    "a test and its negation": ([allow()], [allow(**when("StringLike", "a*")),
                                            allow(**when("StringNotLike", "a*"))]),
    "two halves of a network": ([allow(**when("IpAddress", "10.0.0.0/8"))],
                                [allow(**when("IpAddress", ["10.0.0.0/9", "10.128.0.0/9"]))]),
    "absent or fitting": ([allow(**when("BoolIfExists", "true"))],
                          [allow(**when("Bool", True)), allow(**when("Null", True))]),
    "present is true or false": ([allow(**when("Null", False))],
                                 [allow(**when("Bool", True)), allow(**when("Bool", False))]),
    "under a Deny": ([deny("s3:Get*")], [deny("s3:Get*"), allow("s3:GetObject")]),
    "a Deny in two parts": ([deny()], [deny(resource="a*"), deny(resource=None, NotResource="a*")]),
    "a Condition that never holds": ([], [allow(Condition={"NumericLessThan": {"n": 1},
                                                           "NumericGreaterThan": {"n": 2}})]),
}
# Each way counts as new access.
UNRELATED = {
    "case of a resource": ([allow(resource=BUCKET)], [allow(resource=BUCKET.upper())]),
    "Action to NotAction": ([allow("a:b")], [allow(None, NotAction="a:b")]),
    "Resource to NotResource": ([deny(resource="r")], [deny(resource=None, NotResource="r")]),
    "star within an ARN": ([allow(resource="arn:aws:*x")], [allow(resource="arn:aws:s3:::x")]),
    "escaped star": ([allow(resource="r/${*}")], [allow(resource="r/${a}")]),
    "name of a variable": ([allow(resource="r/*user*")], [allow(resource="r/${aws:username}")]),
    "type of principal": ([allow(Principal={"AWS": "a"})], [allow(Principal={"Service": "a"})]),
    "Condition value": ([allow(**when("StringEquals", "a"))], [allow(**when("StringEquals", "A"))]),
    "family of addresses": ([allow(**when("IpAddress", "::/0"))],
                            [allow(**when("IpAddress", "0.0.0.0/0"))]),
    "Version with variables": (document(allow(resource="${a}"), version="2008-10-17"),
                               [allow(resource="${a}")]),
    "text after a NUL": ([allow("a:b\0c")], [allow("a:b\0d")]),
}
REPEATED = '{"Version":"2012-10-17","Statement":[{"Action":"*","Resource":"*",%s}]}'
MANY = [f"a:{number}" for number in range(600)]
UNDECIDED = "it cannot be decided"
UNRANKED = {
    "unknown operator": ([allow(**when("Odd", "a"))], [allow(**when("Odd", "b"))], UNDECIDED),
    "no number": ([allow(**when("NumericEquals", "1e3"))], [allow(**when("NumericEquals", "1e4"))],
                  UNDECIDED),
    "case beyond ASCII": ([allow(**when("StringEqualsIgnoreCase", "é"))],
                          [allow(**when("StringEqualsIgnoreCase", "É"))], UNDECIDED),
    "a variable may be anyone": ([allow(resource="r/${a}"), deny(resource=None, NotResource="r/x")],
                                 [allow(resource="r/${b}"), deny(resource=None, NotResource="r/x")],
                                 UNDECIDED),
    "not JSON": ("Allow a", "Allow b", "it is not JSON"),
    "cut off": ([allow()], document(allow())[:-1], "it is not JSON"),
    "too deep": ([allow()], "[" * 300 + "]" * 300, "it is not JSON"),
    "not an object": ([allow()], "[]", "it is not a JSON object"),
    "repeated Effect": (REPEATED % '"Effect":"Allow","Effect":"Deny"',
                        REPEATED % '"Effect":"Deny","Effect":"Allow"', "it repeats a key"),
    "repeated Statement": ([allow()], '{"Statement":[%s],' % json.dumps(allow("*"))
                           + document(allow())[1:], "it repeats a key"),
    "repeated condition key": ([allow(**when("StringEquals", "1", "a"))],
                               [allow(Condition={"StringEquals": {"a": "1", "A": "2"}})],
                               "it repeats a key"),
    "unknown element": ([allow()], [allow(), allow(action="*", resource=None, Resources="*")],
                        "it has a key that IAM does not define"),
    "lower-case Effect": ([], [allow(Effect="deny")], "its Effect is neither Allow nor Deny"),
    "both forms": ([], [deny(NotAction="a:b")], "it has both an element and its Not form"),
    "empty list": ([], [allow(None, NotAction=[])], "it has an empty list"),
    "no Action": ([], [allow(None)], "it has no Action"),
    "number": ([], [allow(5)], "it has a value that IAM does not take"),
    "huge product": ([allow("*")], [allow(MANY, MANY)], "it is too large to rank"),
    "unknown Version": ([allow()], document(allow(), version="2030-01-01"),
                        "its Version is not one of IAM's"),
}


@pytest.mark.parametrize("case", SAME)
def test_another_spelling_is_no_change(tmp_path, case):
    assert compare(tmp_path, *SAME[case])["changes"] == []


@pytest.mark.parametrize("case", WIDER)
def test_widening_gains_access_and_narrowing_loses_it(tmp_path, case):
    narrow, wide = WIDER[case]
    there, back = compare(tmp_path, narrow, wide), compare(tmp_path, wide, narrow)
    assert there["summary"]["gained"] and not there["summary"]["lost"]
    assert back["summary"]["lost"] and not back["new_access"]


@pytest.mark.parametrize("case", EQUIVALENT)
def test_whole_roles_are_compared(tmp_path, case):
    for sides in EQUIVALENT[case], reversed(EQUIVALENT[case]):
        assert {change["effect"] for change in compare(tmp_path, *sides)["changes"]} == {"same"}


@pytest.mark.parametrize("case", UNRELATED)
def test_what_only_looks_alike_gains_access(tmp_path, case):
    first, second = UNRELATED[case]
    assert compare(tmp_path, first, second)["new_access"]
    assert compare(tmp_path, second, first)["new_access"]


@pytest.mark.parametrize("case", UNRANKED)
def test_what_cannot_be_ranked_is_changed_and_counts(tmp_path, case):
    first, second, remark = UNRANKED[case]
    for old, new in (first, second), (second, first):
        changes = compare(tmp_path, old, new)["changes"]
        assert ("changed", remark) in [(change["effect"], change["remark"]) for change in changes]


def test_each_rule_is_described(tmp_path):
    old = [allow("s3:*"), deny(None, NotAction=["b:b", "a:a"], **when("Null", ["true"]))]
    new = [allow(["s3:*", "s3:GetObject", "x on y"]), allow("a:b", None, Principal={"AWS": "p"})]
    assert [(change["effect"], change["action"], change["old"] or change["new"], change["remark"])
            for change in compare(tmp_path, old, new)["changes"]] == [
        ("gained", "removed", 'Deny all but a:a, b:b on * if {"Null":{"aws:SourceVpc":"true"}}',
         None),
        ("gained", "added", "Allow a:b for AWS:p", None),
        ("gained", "added", 'Allow "x on y" on *', None),
        ("same", "added", "Allow s3:GetObject on *", "already allowed"),
    ]


def test_a_gain_has_a_request_as_its_example(tmp_path):
    old = [allow("iam:Get*"), allow("iam:*", **when("NumericLessThanEquals", 900, "age"))]
    new = [allow("iam:*", "home/${aws:username}", **when("NumericLessThan", 3600, "age"))]
    gained, = [change for change in compare(tmp_path, old, new)["changes"]
               if change["effect"] == "gained"]
    name, = gained["example"]["context"]["aws:username"]
    assert gained["risk"] == "escalation"
    assert gained["example"] == {"action": "iam:PassRole", "resource": f"home/{name}",
                                 "principal": None,
                                 "context": {"age": ["3599"], "aws:username": [name]}}


def test_a_dropped_deny_counts_even_where_the_role_allows_nothing(tmp_path):
    alone, = compare(tmp_path, [deny("s3:*")], [])["changes"]
    assert (alone["effect"], alone["remark"]) == (
        "gained", "it also blocked what other policies allow")
    beside, = compare(tmp_path, [deny("s3:*"), allow("s3:GetAcl")], [allow("s3:GetAcl")])["changes"]
    assert (beside["remark"], beside["example"]["action"]) == (None, "s3:GetAcl")


def test_a_question_beyond_the_budget_is_changed_and_spoils_no_other(tmp_path):
    """No request escapes, since twelve keys cannot have eleven different values."""
    keys, values = [f"k{n}" for n in range(12)], [f"v{n}" for n in range(11)]
    old = [allow("a:b", Condition={"StringEquals": {first: value, second: value}})
           for value in values for first in keys for second in keys if first < second]
    new = [*old, allow("a:b", Condition={"StringEquals": dict.fromkeys(keys, values)}),
           allow("c:d")]
    assert [(change["effect"], change["remark"])
            for change in compare(tmp_path, old, new)["changes"]] == [
        ("changed", UNDECIDED), ("gained", None)]


def test_administrator_access_allows_everything(tmp_path):
    admin = aws_role(managed=[AWS_POLICY + "AdministratorAccess"])
    least = aws_role(allow(), managed=[AWS_POLICY + "Other"])
    assert [row[0] for row in rows(diff_json(tmp_path, admin, least))] == ["lost", "same", "same"]
    gained, = [change for change in diff_json(tmp_path, least, admin)["changes"]
               if change["effect"] == "gained"]
    assert gained["risk"] == "administrator" and gained["example"]["action"] == "iam:PassRole"
    own = aws_role(managed=["arn:aws:iam::111122223333:policy/AdministratorAccess"])
    assert diff_json(tmp_path, own, {**own, **aws_role(allow())})["summary"]["gained"] == 1


def test_a_catalog_opens_managed_policies(tmp_path):
    option = "--catalog", catalog(tmp_path, Read=[allow("s3:Get*")], Guard=[deny("iam:*")],
                                  Wide=[allow("s3:*"), allow("iam:PassRole")], Odd=[allow(Odd=1)])

    def effects(old, new, *statements):
        sides = (aws_role(*held, managed=[AWS_POLICY + name for name in names.split()])
                 for names, held in ((old, ()), (new, statements)))
        return [row[0] for row in rows(diff_json(tmp_path, *sides, *option))]

    assert effects("Wide", "Read") == ["lost", "same"]
    assert effects("Read", "Wide") == ["gained", "same"]
    assert effects("Read", "Read", allow("s3:GetObject")) == ["same"]
    assert effects("Guard", "Guard", allow("iam:PassRole")) == ["same"]
    assert effects("Guard Read", "Read") == ["gained"]
    assert effects("Read", "Guard Read") == ["lost"]
    assert effects("Odd Absent", "") == ["changed", "changed"]


@pytest.mark.parametrize("text, phrase", [
    ("", "The catalog is not valid JSON"),
    ("{}", "Policies must be a list"),
    ('{"Policies": [{}]}', "Policies[0].Arn must be a string"),
    ('{"Policies": [{"Arn": "a", "PolicyVersionList": [{"IsDefaultVersion": true, '
     '"Document": "%7B%7D"}]}]}', "Policies[0].PolicyVersionList must have one default"),
    (json.dumps({"Policies": [{"Arn": "a", "PolicyVersionList": [
        {"IsDefaultVersion": True, "Document": {"Statement": [rule]}}]}
        for rule in (allow(), deny())]}), "two documents for one ARN"),
])
def test_a_bad_catalog_is_never_a_pass(tmp_path, text, phrase):
    path = save(tmp_path / "catalog.json", text)
    failed = run_diff(tmp_path, {}, {}, "--catalog", path, code=1)
    assert f"{path}: " in failed.stderr and phrase in failed.stderr and not failed.stdout
