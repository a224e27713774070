"""The CPU time of `stackctl provider docs`, as the schema grows."""
import shutil
from collections.abc import Iterator
from pathlib import Path

from documents import Json, compact, service
from meter import Usage
from pairs import cpu_times, paired, summarise
from report import Row
from workspace import Workspace


def attribute(kind: object, description: str, mode: str = "optional") -> Json:
    return {"type": kind, "description": description, "description_kind": "plain", mode: True}


def resource_schema(name: str) -> Json:
    timeouts = {step: attribute("string", f"How long to wait for a {step}.")
                for step in ("create", "delete")}
    return {"version": 0, "block": {
        "description": f"Manages one `{name}`.", "description_kind": "markdown",
        "attributes": {
            "enabled": attribute("bool", "Whether it takes traffic."),
            "id": attribute("string", "The id that the service gave it.", "computed"),
            "name": attribute("string", "Its name, unique in the region.", "required"),
            "region": attribute("string", "Where it runs; by default the provider's region."),
            "size": attribute("number", "Its capacity, in GiB."),
            "tags": attribute(["map", "string"], "Labels for billing and search.")},
        "block_types": {"timeouts": {"nesting_mode": "single", "block": {"attributes": timeouts}}}}}


def make_schema(resources: int) -> Json:
    names = sorted(f"acme_{service(index)}_{index}" for index in range(resources))
    identity = {"version": 0, "attributes": {
        "account_id": {"type": "string", "description": "Its owner.", "optional_for_import": True},
        "name": {"type": "string", "description": "Its name.", "required_for_import": True},
        "region": {"type": "string", "description": "Its region.", "optional_for_import": True}}}
    return {"format_version": "1.0", "provider_schemas": {"bench.test/acme/acme": {
        "provider": {"version": 0, "block": {"description": "Manages Acme's cloud."}},
        "resource_schemas": {name: resource_schema(name) for name in names},
        "resource_identity_schemas": dict.fromkeys(names, identity)}}}


def generate(work: Workspace, schema: Path, resources: int) -> Usage:
    pages = schema.with_suffix("")
    usage = work.meter.run(work.stackctl, "provider", "docs", schema, "--output", pages,
                           output=schema.with_suffix(".txt"))
    written = sum("### Identity" in page.read_text() for page in pages.glob("resources/*.md"))
    if written != resources:
        raise RuntimeError(f"provider docs wrote {written} of {resources} pages with an identity")
    shutil.rmtree(pages)
    return usage


def rows(work: Workspace) -> Iterator[Row]:
    folder = work.subfolder("docs")
    schemas = {count: folder / f"schema-{count}.json" for count in (2000, 500)}
    for count, schema in schemas.items():
        schema.write_text(compact(make_schema(count)))
    pairs = paired(lambda: generate(work, schemas[2000], 2000),
                   lambda: generate(work, schemas[500], 500), work.heavy_runs)
    yield summarise("provider docs CPU, 2,000 resources over 500", cpu_times(pairs), "ms", 5)
