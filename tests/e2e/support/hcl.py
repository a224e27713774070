"""Python values as Terraform source text."""
import json


class Expression(str):
    """HCL that is written as it is."""


def literal(value):
    """A value as an HCL expression, with no interpolation."""
    return json.dumps(value, ensure_ascii=False).replace("${", "$${").replace("%{", "%%{")


def arguments(values):
    return "".join(f"{name} = {value if isinstance(value, Expression) else literal(value)}\n"
                   for name, value in values.items())
