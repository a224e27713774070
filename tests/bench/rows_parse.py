"""The CPU time of stack_config_parse beside that of simdjson and jansson."""
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from documents import Json, aws_role, compact, filled_map, install_input
from pairs import paired, summarise
from report import MIB, Row
from workspace import Workspace, compile_against


class Seconds(NamedTuple):
    parsing: float
    freeing: float


def has_library(prefix: Path) -> bool:
    return (prefix / "lib" / "pkgconfig" / "libstack.pc").exists()


def compile_timer(program: Path, library_prefix: Path) -> None:
    compile_against(library_prefix, program, Path(__file__).with_name("parse.cpp"), "libstack",
                    "jansson", "simdjson")


def parse_time(program: Path, parser: str, file: Path, keys: list[str], entries: int) -> Seconds:
    # An inherited LD_LIBRARY_PATH could put another libstack in place of the prefix's.
    parsing, freeing, found = subprocess.check_output([program, parser, file, *keys],
                                                      env={"LD_LIBRARY_PATH": ""}).split()
    if int(found) != entries:
        raise RuntimeError(f"{parser} found {int(found)} of the {entries} entries in {file.name}")
    return Seconds(float(parsing), float(freeing))


def shuffled_inputs(count: int) -> Json:
    entries = list(map(install_input, range(count)))
    random.Random(1).shuffle(entries)
    return dict(entries)


def compare(work: Workspace, program: Path, name: str, keys: list[str], entries: Json,
            target: float) -> Iterator[Row]:
    """`target` is for simdjson."""
    fields = entries
    for key in reversed(keys):
        fields = {key: fields}
    file = program.with_name(name.replace(" ", "-") + ".json")
    file.write_text(compact({"config": {"cloud": "aws", "install_id": "inl-bench", **fields}}))

    def beside(peer: str) -> list[tuple[Seconds, Seconds]]:
        return paired(lambda: parse_time(program, "libstack", file, keys, len(entries)),
                      lambda: parse_time(program, peer, file, keys, len(entries)),
                      3 if work.quick else 15, warm_up=1)

    yield summarise(f"{name}, beside simdjson",
                    [(sum(ours), theirs.parsing) for ours, theirs in beside("simdjson")],
                    "ms", target)
    yield summarise(f"{name}, beside jansson",
                    [(ours.parsing, theirs.parsing) for ours, theirs in beside("jansson")],
                    "ms", 0.25)


def rows(work: Workspace, library_prefix: Path) -> Iterator[Row]:
    program = work.subfolder("parse") / "parse"
    compile_timer(program, library_prefix)
    yield from compare(work, program, "10 MiB of sorted inputs", ["install_inputs"],
                       filled_map(install_input, 10 * MIB), 2.5)
    yield from compare(work, program, "10 MiB of roles", ["aws", "custom_roles"],
                       filled_map(aws_role, 10 * MIB), 2.5)
    yield from compare(work, program, "100,000 keys in random order", ["install_inputs"],
                       shuffled_inputs(100_000), 6)
