"""A plain evaluator of concrete requests, which shares nothing with the review that it checks.

A request is a dict in the shape of a row's `example`.
"""
import datetime
import decimal
import functools
import ipaddress
import operator
import re

COMPARISONS = {"Equals": operator.eq, "LessThan": operator.lt, "LessThanEquals": operator.le,
               "GreaterThan": operator.gt, "GreaterThanEquals": operator.ge}


def listed(value):
    return value if isinstance(value, list) else [value]


def text_of(value):
    return str(value).lower() if isinstance(value, bool) else str(value)


@functools.cache
def pieces_of(pattern):
    return re.findall(r"\$\{[^}]*\}|.", pattern, re.DOTALL)


def star_for(kind, before, after):
    if kind == "resource" and after and after[0] != ":":
        return "[^:]*"
    if kind == "arn" and after and before.count(":") < 5:
        return "[^:]*"
    return ".*"


def like(pattern, value, kind, context):
    """`kind` is exact, nocase, action, string, arn or resource."""
    pieces, parts = pieces_of(pattern), []
    for at, piece in enumerate(pieces):
        if piece in ("${*}", "${?}", "${$}"):
            parts.append(re.escape(piece[2]))
        elif len(piece) > 1:
            name, _, fallback = piece[2:-1].partition(",")
            values = context.get(name.lower()) or re.findall("'(.*)'", fallback)
            if len(values) != 1:
                return False
            parts.append(re.escape(values[0]))
        elif piece == "*" and kind not in ("exact", "nocase"):
            parts.append(star_for(kind, pieces[:at], pieces[at + 1:]))
        elif piece == "?" and kind not in ("exact", "nocase"):
            parts.append("[^:]" if kind in ("arn", "resource") else ".")
        else:
            parts.append(re.escape(piece))
    flags = re.DOTALL | (re.IGNORECASE if kind in ("nocase", "action") else 0)
    return bool(re.fullmatch("".join(parts), value, flags))


def seconds_of(text):
    if text.isdigit():
        return int(text)
    moment = datetime.datetime.fromisoformat(text.replace("Z", "+00:00"))
    return moment.replace(tzinfo=moment.tzinfo or datetime.timezone.utc).timestamp()


def matches(test, term, value, context):
    try:
        return typed_value_matches(test, term, value, context)
    except (ValueError, decimal.InvalidOperation):
        return False


def typed_value_matches(test, term, value, context):
    if test.startswith("Numeric"):
        return COMPARISONS[test[7:]](decimal.Decimal(value), decimal.Decimal(term))
    if test.startswith("Date"):
        return COMPARISONS[test[4:]](seconds_of(value), seconds_of(term))
    if test == "IpAddress":
        return ipaddress.ip_address(value) in ipaddress.ip_network(term, strict=False)
    kinds = {"StringEquals": "exact", "StringEqualsIgnoreCase": "nocase", "Bool": "nocase",
             "StringLike": "string", "ArnEquals": "arn", "ArnLike": "arn"}
    return like(term, value, kinds[test], context)


def clause_holds(test, key, terms, context):
    values, terms = context.get(key.lower(), []), [text_of(term) for term in listed(terms)]
    if test == "Null":
        return text_of(not values) in [term.lower() for term in terms]
    quantifier, _, test = test.rpartition(":")
    if not values and (test.endswith("IfExists") or quantifier):
        return test.endswith("IfExists") or quantifier == "ForAllValues"
    is_negated, test = "Not" in test, test.removesuffix("IfExists").replace("Not", "")
    passed = [any(matches(test, term, value, context) for term in terms) != is_negated
              for value in values]
    if quantifier:
        return any(passed) if quantifier == "ForAnyValue" else all(passed)
    return all(passed) if is_negated else any(passed)


def element_holds(statement, name, value, context):
    patterns = listed(statement.get(name) or statement["Not" + name])
    return any(like(pattern, value, name.lower(), context) for pattern in patterns) == (
        name in statement)


def applies(statement, request):
    context = {key.lower(): values for key, values in request["context"].items()}
    return (element_holds(statement, "Action", request["action"], context)
            and element_holds(statement, "Resource", request["resource"], context)
            and all(clause_holds(test, key, terms, context)
                    for test, keys in statement.get("Condition", {}).items()
                    for key, terms in keys.items()))


def decide(statements, request):
    """Gives "allow", "deny", or None where no statement applies."""
    effects = {statement["Effect"] for statement in statements if applies(statement, request)}
    return "deny" if "Deny" in effects else "allow" if effects else None


def is_gain(old, new, request):
    """A Deny also blocks what other policies allow, so lifting one is a gain by itself."""
    order = ["deny", None, "allow"]
    return order.index(decide(new, request)) > order.index(decide(old, request))
