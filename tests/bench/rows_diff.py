"""`stackctl diff`: its CPU time beside that of parsing its two files, how that grows with a policy,
and its memory in each format."""
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from documents import Json, aws_role, compact, filled_map, install_input, large_policy
from meter import Usage
from pairs import cpu_times, paired, summarise
from report import MIB, Row
from rows_parse import compile_timer, parse_time
from workspace import Workspace

CHANGE_EVERY = 100
LARGE_POLICY = 160  # The statements of the largest of AWS's managed policies.


def with_another_action(role: Any) -> Any:
    policy = json.loads(role["inline_policy_document"])
    policy["Statement"][0]["Action"].append("s3:DeleteBucket")
    policy["Statement"].reverse()
    return {**role, "inline_policy_document": compact(policy)}


def row(work: Workspace, timer: Path, keys: list[str], entry: Callable[[int], tuple[str, object]],
        change: Callable[[Any], Any], name: str) -> Row:
    old = filled_map(entry, 10 * MIB)
    changed = {key: change(old[key]) for key in list(old)[::CHANGE_EVERY]}
    files = [timer.with_name(f"{name}-{side}.json") for side in ("old", "new")]
    for file, fields in zip(files, (old, {**old, **changed})):
        for key in reversed(keys):
            fields = {key: fields}
        file.write_text(compact({"config": {"cloud": "aws", "install_id": "inl-bench", **fields}}))

    def diff_time() -> float:
        output = timer.with_name("diff.txt")
        usage = work.meter.run(work.stackctl, "diff", *files, output=output)
        listed = [line for line in output.read_text().splitlines()
                  if line.startswith(("  gained ", "  inputs "))]
        if len(listed) != len(changed):
            raise RuntimeError(f"diff listed {len(listed)} of the {len(changed)} changed {name}")
        return usage.cpu_seconds

    def parsing_time() -> float:
        return sum(parse_time(timer, "libstack", file, keys, len(old)).parsing for file in files)

    pairs = paired(diff_time, parsing_time, 3 if work.quick else 15, warm_up=1)
    return summarise(f"CPU for twice 10 MiB of {name}, 1% changed, over parsing", pairs, "ms", 3)


def save_role(file: Path, policies: list[Json]) -> Path:
    roles = {f"role-{number}": {"inline_policy_document": compact(policy), "enabled": True}
             for number, policy in enumerate(policies)}
    file.write_text(compact({"config": {"aws": {"custom_roles": roles}}}))
    return file


def run_diff(work: Workspace, files: list[Path], form: str, gains: int) -> Usage:
    output = files[0].with_name("output")
    usage = work.meter.run(work.stackctl, "diff", *files, "--format", form, output=output)
    with output.open() as printed:
        if not any(f'"gained": {gains},' in line or f"New access: {gains} gained, 0 changed" in line
                   for line in printed):
            raise RuntimeError(f"diff did not find exactly {gains} gains in {files[1].name}")
    output.unlink()
    return usage


def growth_row(work: Workspace, folder: Path) -> Row:
    """Every statement changes, so that every rule is put to the search."""
    def timer(statements: int) -> Callable[[], Usage]:
        files = [save_role(folder / f"{statements}-{version}.json",
                           [large_policy(statements, version)]) for version in (0, 1)]
        gains = sum(len(statement["Action"]) * len(statement["Resource"])
                    for statement in large_policy(statements, 1)["Statement"])
        return lambda: run_diff(work, files, "table", gains)

    pairs = paired(timer(10 * LARGE_POLICY), timer(LARGE_POLICY), 3 if work.quick else 15,
                   warm_up=1)
    return summarise("CPU for 1,600 statements, over 160", cpu_times(pairs), "ms", 12)


def memory_row(work: Workspace, folder: Path) -> Row:
    policy, roles = large_policy(LARGE_POLICY, 1), 20 if work.quick else 200
    files = [save_role(folder / "empty.json", [{"Statement": []}] * roles),
             save_role(folder / "full.json", [policy] * roles)]
    gains = roles * sum(len(statement["Action"]) * len(statement["Resource"])
                        for statement in policy["Statement"])
    # One pair, since load does not move peak memory.
    in_json, in_table = (run_diff(work, files, form, gains).peak_bytes
                         for form in ("json", "table"))
    return summarise(f"Peak memory for {gains:,} gains, JSON over the table", [(in_json, in_table)],
                     "MiB", 1)


def rows(work: Workspace, library_prefix: Path) -> Iterator[Row]:
    timer = work.subfolder("diff") / "parse"
    compile_timer(timer, library_prefix)
    yield row(work, timer, ["install_inputs"], install_input, lambda text: text + "x", "inputs")
    yield row(work, timer, ["aws", "custom_roles"], aws_role, with_another_action, "roles")
    yield growth_row(work, timer.parent)
    yield memory_row(work, timer.parent)
