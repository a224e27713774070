"""The CPU time of stack_config_parse beside that of jansson's json_loadb."""
import subprocess
from collections.abc import Iterator
from pathlib import Path

from documents import aws_role, compact, filled_map, install_input
from pairs import paired, summarise
from report import MIB, Row
from workspace import Workspace, compile_against


def has_library(prefix: Path) -> bool:
    return (prefix / "lib" / "pkgconfig" / "libstack.pc").exists()


def compile_timer(program: Path, library_prefix: Path) -> None:
    compile_against(library_prefix, program, Path(__file__).with_name("parse.c"), "libstack",
                    "jansson")


def parse_time(program: Path, parser: str, file: Path, keys: list[str], entries: int) -> float:
    # An inherited LD_LIBRARY_PATH could put another libstack in place of the prefix's.
    seconds, found = subprocess.check_output([program, parser, file, *keys],
                                             env={"LD_LIBRARY_PATH": ""}).split()
    if int(found) != entries:
        raise RuntimeError(f"{parser} found {int(found)} of the {entries} entries in {file.name}")
    return float(seconds)


def rows(work: Workspace, library_prefix: Path) -> Iterator[Row]:
    folder = work.subfolder("parse")
    program = folder / "parse"
    compile_timer(program, library_prefix)
    for name, entry, keys in (("inputs", install_input, ["install_inputs"]),
                              ("roles", aws_role, ["aws", "custom_roles"])):
        fields = entries = filled_map(entry, 10 * MIB)
        for key in reversed(keys):
            fields = {key: fields}
        file = folder / f"{name}.json"
        file.write_text(compact({"config": {"cloud": "aws", "install_id": "inl-bench", **fields}}))
        pairs = paired(lambda: parse_time(program, "libstack", file, keys, len(entries)),
                       lambda: parse_time(program, "jansson", file, keys, len(entries)),
                       3 if work.quick else 15, warm_up=1)
        yield summarise(f"Parsing 10 MiB of {name}, beside jansson", pairs, "ms", 0.25)
