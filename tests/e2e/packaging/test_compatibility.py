"""The build against the baselines in tests/abi, and proof that those comparisons can fail."""
import copy
import shutil
import sys

import pytest

from support.packaging import run
from support.paths import PREFIX, ROOT

BASELINES = ROOT / "tests" / "abi"
sys.path.append(str(BASELINES))
import libraries  # noqa: E402
import schemas  # noqa: E402


def test_nothing_recorded_is_broken():
    run(sys.executable, BASELINES / "baseline.py", "check", PREFIX)


def test_a_break_fails_the_check_until_the_baselines_are_renewed(tmp_path):
    folder = shutil.copytree(BASELINES, tmp_path / "abi")
    for name, old, new in [("libstack.abi", "stack_fetch_config", "stack_fetch_more"),
                           ("schema-stack.json", '"runner_id"', '"walker_id"')]:
        (folder / name).write_text((folder / name).read_text().replace(old, new))
    command = [sys.executable, BASELINES / "baseline.py", "--baselines", folder]
    report = run(*command, "check", PREFIX, code=1)
    for name in ("stack_fetch_more", "walker_id"):
        assert name in report
    run(*command, "renew", PREFIX)
    run(*command, "check", PREFIX)
    for path in [*folder.glob("*.abi"), *BASELINES.glob("*.abi")]:
        assert "path='/" not in path.read_text() and "../" not in path.read_text()


HEADER = """
#define STACK_FLAG 0x1U
enum color { RED, GREEN };
struct open { int first; long second; };
struct opaque;
int paint(struct opaque *handle, const struct open *options, enum color color);
"""
SOURCE = """
#include "public.h"
struct opaque { int hidden; };
int paint(struct opaque *handle, const struct open *options, enum color color)
{ return handle->hidden + options->first + (int)color; }
long spare(void) { return 0; }
"""
APPEND = ("long second;", "long second; char *third;")


def build_library(folder, edits):
    folder.mkdir()
    for name, text in (("public.h", HEADER), ("library.c", SOURCE)):
        for old, new in edits:
            text = text.replace(old, new)
        (folder / name).write_text(text)
    run("cc", "-g", "-shared", "-fPIC", "-o", "library.so", "library.c", cwd=folder)
    return folder / "library.so", folder / "public.h"


@pytest.mark.parametrize("edits, is_break", [
    ([], False),
    ([("long spare", "int added(void) { return 1; } long spare")], False),
    ([("GREEN", "GREEN, BLUE")], False),
    ([("int hidden;", "char more[9]; int hidden;")], False),
    ([APPEND], True),
    ([("int first", "short first")], True),
    ([("int first;", "long zeroth; int first;")], True),
    ([("long spare", "static long spare")], True),
    ([("int paint", "long paint")], True),
    ([("RED, GREEN", "GREEN, RED")], True),
    ([("0x1U", "0x2U")], True),
])
def test_library_changes(tmp_path, edits, is_break):
    libraries.record(tmp_path / "baseline", *build_library(tmp_path / "old", []))
    found = libraries.breaks(tmp_path / "baseline", *build_library(tmp_path / "new", edits))
    assert bool(found) == is_break, found


SCHEMA = {
    "resource_schemas": {"cat": {"version": 1, "block": {
        "attributes": {"name": {"type": "string", "required": True},
                       "description": {"type": "string", "optional": True},
                       "id": {"type": "string", "computed": True}},
        "block_types": {"toy": {"nesting_mode": "list", "max_items": 3, "block": {}}}}}},
    "functions": {"purr": {"return_type": "string", "parameters": [{"type": "number"}]}},
}
ATTRIBUTES = "resource_schemas/cat/block/attributes"
TOY = "resource_schemas/cat/block/block_types/toy"


@pytest.mark.parametrize("path, value, is_break", [
    ("resource_schemas/dog", SCHEMA["resource_schemas"]["cat"], False),
    ("resource_schemas/cat/version", 2, False),
    (f"{ATTRIBUTES}/age", {"type": "number", "optional": True}, False),
    (f"{ATTRIBUTES}/name", {"type": "string", "optional": True}, False),
    (f"{ATTRIBUTES}/name/description", "Reworded.", False),
    (f"{TOY}/max_items", 4, False),
    ("functions/purr/parameters", [{"type": "number", "is_nullable": True}], False),
    ("resource_schemas", {}, True),
    ("resource_schemas/cat/version", 0, True),
    (f"{ATTRIBUTES}/age", {"type": "number", "required": True}, True),
    (f"{ATTRIBUTES}/name", {"type": "string", "computed": True}, True),
    (f"{ATTRIBUTES}/description", {"type": "string", "required": True}, True),
    (f"{ATTRIBUTES}/id/type", ["list", "string"], True),
    (f"{ATTRIBUTES}/id/sensitive", True, True),
    (f"{ATTRIBUTES}/id/computed", False, True),
    (f"{TOY}/nesting_mode", "set", True),
    (f"{TOY}/min_items", 1, True),
    (f"{TOY}/max_items", 2, True),
    ("functions/purr/parameters", [{"type": "number"}, {"type": "bool"}], True),
    ("functions/purr/return_type", "bool", True),
])
def test_schema_changes(path, value, is_break):
    changed = node = copy.deepcopy(SCHEMA)
    *parents, last = path.split("/")
    for name in parents:
        node = node[name]
    node[last] = value
    found = list(schemas.breaks(schemas.without_prose(SCHEMA), schemas.without_prose(changed)))
    assert bool(found) == is_break, found
