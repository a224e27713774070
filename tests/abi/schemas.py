"""Finds the changes to a provider's schema that would break a module or a state file."""
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]

PROSE = {"description", "description_kind", "summary", "deprecated", "deprecation_message"}
# Maps from a name to a part of the schema, to which a release may add.
NAMED = {"provider_schemas", "resource_schemas", "data_source_schemas", "functions", "attributes",
         "ephemeral_resource_schemas", "resource_identity_schemas", "block_types", "action_schemas",
         "list_resource_schemas"}
# Each may be switched on, but not off.
PERMISSIONS = {"optional", "computed", "is_nullable", "optional_for_import"}
# Each may be switched off, but not on.
DEMANDS = {"required", "required_for_import"}


def without_prose(node: Any, names: bool = False) -> Any:
    if isinstance(node, list):
        return [without_prose(item) for item in node]
    if not isinstance(node, dict):
        return node
    return {key: value if key in ("type", "return_type") and not names
            else without_prose(value, names=key in NAMED and not names)
            for key, value in node.items() if names or key not in PROSE}


def dump(prefix: Path, provider: str) -> Any:
    program = prefix / "bin" / f"terraform-provider-{provider}"
    printed = subprocess.check_output([program, "-schema"])
    return without_prose(json.loads(printed))


def named_breaks(old: Node, new: Node, path: str) -> Iterator[str]:
    for name in sorted(old.keys() | new.keys()):
        if name not in new:
            yield f"{path}/{name} is gone"
        elif name in old:
            yield from breaks(old[name], new[name], f"{path}/{name}")
        elif any(new[name].get(key) for key in (*DEMANDS, "min_items")):
            yield f"{path}/{name} is new and required"


def is_compatible(key: str, old: Node, new: Node) -> bool:
    before, after = old.get(key), new.get(key)
    if key in PERMISSIONS:
        return bool(after or not before)
    if key in DEMANDS:
        # A required attribute must stay one that a module can set.
        return bool(after or is_optional(new)) if before else not after
    if key == "version":
        return (after or 0) >= (before or 0)
    if key == "min_items":
        return (after or 0) <= (before or 0)
    if key == "max_items":
        return not after or bool(before and after >= before)
    if key == "parameters":
        before, after = before or [], after or []
        return len(before) == len(after) and not any(
            any(breaks(*pair)) for pair in zip(before, after))
    return (before or None) == (after or None)


def is_optional(attribute: Node) -> bool:
    return bool(attribute.get("optional") or attribute.get("optional_for_import"))


def breaks(old: Node, new: Node, path: str = "") -> Iterator[str]:
    for key in sorted(old.keys() | new.keys()):
        before, after = old.get(key), new.get(key)
        if key in NAMED:
            yield from named_breaks(before or {}, after or {}, path)
        elif isinstance(before, dict) and isinstance(after, dict):
            yield from breaks(before, after, path)
        elif not is_compatible(key, old, new):
            yield f"{path}: {key} was {json.dumps(before)} and is {json.dumps(after)}"
