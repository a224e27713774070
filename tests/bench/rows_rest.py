"""The Cat API's declared provider on many objects: its CPU time and its connections."""
import itertools
import json
from collections.abc import Iterator
from pathlib import Path

from meter import Usage
from module import Module, Runner
from pairs import cpu_times, paired, summarise
from report import Row
from server import Handler, Server, running
from workspace import ROOT, Workspace, compile_against

PARALLELISM = 10
CATS = """
provider "cats" {
  url   = "%s"
  token = "meow"
}
resource "cats_cat" "this" {
  count = %d
  name  = "Cat ${count.index}"
  toys  = ["string", "box"]
}
"""


class Shelter(Handler):
    numbers = itertools.count(1)

    def do_POST(self) -> None:
        cat = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        cat.update(id=f"cat-{next(self.numbers)}", revision=1)
        self.answer(201, json.dumps(cat).encode())


def rows(work: Workspace, cli: Path, library_prefix: Path) -> Iterator[Row]:
    folder = work.subfolder("rest")
    program = folder / "terraform-provider-cats"
    compile_against(library_prefix, program, ROOT / "examples/cat-api/cats.c",
                    "libstack-plugin-rest")
    runner = Runner(str(cli), folder, work.meter)
    apply = ("apply", "-auto-approve", f"-parallelism={PARALLELISM}")
    with running(Server({}, 0, Shelter)) as large, running(Server({}, 0, Shelter)) as small:
        many = Module(runner, program, CATS % (large.url, 1000))
        few = Module(runner, program, CATS % (small.url, 100))
        counts = []

        def apply_many() -> Usage:
            large.connections = 0
            usage = many.usage(*apply)
            counts.append(large.connections)
            return usage

        pairs = paired(apply_many, lambda: few.usage(*apply), work.heavy_runs)
    yield summarise("CPU for 1,000 cats, over 100", cpu_times(pairs), "ms", 12)
    yield summarise("Connections for 1,000 cats, over -parallelism", [(max(counts), PARALLELISM)],
                    "", 1)
