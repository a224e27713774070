"""The CPU time of `stackctl changes` beside that of jq, listing the same plan."""
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from documents import compact
from meter import Usage
from pairs import cpu_times, paired, summarise
from plan import ACTIONS, action, identity, make_plan
from report import Row
from workspace import Workspace

RESOURCES = 20_000
JQ_FILTER = r'.resource_changes[] | "resource \(.change.actions | join(",")) \(.address)"'


def rows(work: Workspace) -> Iterator[Row]:
    found = shutil.which("jq")
    if found is None:
        sys.exit("bench.sh: jq is missing; run ./setup.sh bench")
    jq = Path(found)
    folder = work.subfolder("changes")
    plan = folder / "plan.json"
    plan.write_text(compact(make_plan(RESOURCES)))
    ours = [(action(index), identity(index)["address"]) for index in range(RESOURCES)]
    theirs = [(",".join(ACTIONS[kind]), address) for kind, address in ours]

    def listing(expected: list[tuple[str, str]], program: Path, *arguments: str) -> Usage:
        output = folder / f"{program.name}.txt"
        usage = work.meter.run(program, *arguments, plan, output=output)
        listed = re.findall(r"^resource +(\S+) +(\S+)", output.read_text(), re.MULTILINE)
        if sorted(listed) != sorted(expected):
            raise RuntimeError(f"{program.name} did not list each resource with its action")
        return usage

    pairs = paired(lambda: listing(ours, work.stackctl, "changes"),
                   lambda: listing(theirs, jq, "-r", JQ_FILTER), work.heavy_runs)
    yield summarise(f"changes of {RESOURCES:,} resources, beside jq", cpu_times(pairs), "ms", 0.10)
