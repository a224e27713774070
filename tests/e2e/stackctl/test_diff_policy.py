"""IAM policy documents are compared by meaning."""
import json

import pytest

from support.diff import diff_json


def allow(action="s3:Get*", resource="*", **more):
    members = {"Effect": "Allow", "Action": action, "Resource": resource, **more}
    return {name: value for name, value in members.items() if value is not None}


def deny(*arguments, **more):
    return allow(*arguments, **more, Effect="Deny")


def when(test, value, key="aws:SourceVpc"):
    return {"Condition": {test: {key: value}}}


def document(*statements, version="2012-10-17"):
    return json.dumps({"Version": version, "Statement": statements})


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
    "Principal added": ([allow(Principal={"AWS": "a"})], [allow(Principal={"AWS": ["a", "b"]})]),
    "Principal to anyone": ([allow(Principal={"AWS": "a"})], [allow(Principal="*")]),
    "NotPrincipal shortened": ([allow(NotPrincipal={"AWS": ["a", "b"]})],
                               [allow(NotPrincipal={"AWS": "a"})]),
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
    "text after a NUL": ([allow("a:b\0c")], [allow("a:b\0d")]),
}
REPEATED = '{"Version":"2012-10-17","Statement":[{"Action":"*","Resource":"*",%s}]}'
MANY = [f"a:{number}" for number in range(600)]
UNRANKED = {
    "Condition value": ([allow(**when("StringEquals", "a"))], [allow(**when("StringEquals", "b"))],
                        "its Condition changed"),
    "case of a value": ([allow(**when("StringEquals", "a"))], [allow(**when("StringEquals", "A"))],
                        "its Condition changed"),
    "IfExists": ([allow(**when("StringEquals", "a"))],
                 [allow(**when("StringEqualsIfExists", "a"))], "its Condition changed"),
    "unknown operator": ([allow(**when("Odd", ["a", "b"]))], [allow(**when("Odd", "a"))],
                         "its Condition changed"),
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
    "Version with variables": (document(allow(resource="${a}"), version="2008-10-17"),
                               [allow(resource="${a}")], None),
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
