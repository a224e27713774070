"""The CPU time of all of `stackctl diff` beside that of stack_config_parse on its two files."""
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from documents import aws_role, compact, filled_map, install_input
from pairs import paired, summarise
from report import MIB, Row
from rows_parse import compile_timer, parse_time
from workspace import Workspace

CHANGE_EVERY = 100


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
                  if line.startswith(("gained ", "inputs "))]
        if len(listed) != len(changed):
            raise RuntimeError(f"diff listed {len(listed)} of the {len(changed)} changed {name}")
        return usage.cpu_seconds

    def parsing_time() -> float:
        return sum(parse_time(timer, "libstack", file, keys, len(old)) for file in files)

    pairs = paired(diff_time, parsing_time, 3 if work.quick else 15, warm_up=1)
    return summarise(f"Twice 10 MiB of {name}, 1% of them changed", pairs, "ms", 3)


def rows(work: Workspace, library_prefix: Path) -> Iterator[Row]:
    timer = work.subfolder("diff") / "parse"
    compile_timer(timer, library_prefix)
    yield row(work, timer, ["install_inputs"], install_input, lambda text: text + "x", "inputs")
    yield row(work, timer, ["aws", "custom_roles"], aws_role, with_another_action, "roles")
