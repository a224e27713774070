"""Measures a build against its targets. docs/maintainers/performance.md has the method."""
import argparse
import contextlib
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import rows_changes
import rows_config
import rows_diff
import rows_docs
import rows_errors
import rows_parse
import rows_reports
import rows_rest
import rows_serve
from report import Row, Table, chart, text_line, write_figures
from rows_providers import Providers
from workspace import ROOT, Workspace

PROVIDER_GROUPS = ("go", "dynamic", "scaling", "overlap", "rest")
MANUAL = "docs/maintainers"
GROUPS = (*PROVIDER_GROUPS, "parse", "changes", "errors", "diff", "serve", "docs", "reports",
          "config")
LIBRARY_GROUPS = {"dynamic", "parse", "errors", "diff", "rest"}
LIBRARY_ROWS = ", ".join(sorted(LIBRARY_GROUPS))

# A table, and the rows that each group adds to it. A group runs only when its rows are read.
Section = tuple[Table, dict[str, Iterator[Row]]]


def provider_sections(work: Workspace, cli: Path, go: Path, library_prefix: Path) -> list[Section]:
    providers = Providers(work, cli, go)
    return [
        (Table("Beside the Go provider", "Ours", "Go", []), {"go": providers.beside_go()}),
        (Table("Dynamically linked, beside the Go provider", "Ours", "Go", []),
         {"dynamic": providers.dynamically_linked(library_prefix)}),
        (Table("Provider CPU for ten times the input", "Large", "Small", []),
         {"scaling": providers.scaling()}),
        (Table("Peak memory of a read", "Above idle", "Config", []),
         {"scaling": providers.memory()}),
        (Table("50 reads of 200 ms each", "Allowed", "At once", []),
         {"overlap": providers.overlap()}),
        (Table("A declared REST provider", "First", "Second", []),
         {"rest": rows_rest.rows(work, cli, library_prefix)}),
    ]


def tool_sections(work: Workspace, library_prefix: Path) -> list[Section]:
    return [
        (Table("CPU beside another JSON reader", "Ours", "Theirs", []),
         {"parse": rows_parse.rows(work, library_prefix), "changes": rows_changes.rows(work)}),
        (Table("libstack on a larger input", "Large", "Small", []),
         {"errors": rows_errors.rows(work, library_prefix)}),
        (Table("stackctl diff", "First", "Second", []),
         {"diff": rows_diff.rows(work, library_prefix)}),
        (Table("stackctl on a larger input", "Large", "Small", []),
         {"serve": rows_serve.rows(work), "docs": rows_docs.rows(work),
          "reports": rows_reports.rows(work), "config": rows_config.rows(work)}),
    ]


def measure(sections: list[Section], groups: set[str]) -> list[Table]:
    """Prints each row as it arrives."""
    tables = []
    for table, sources in sections:
        chosen = [rows for group, rows in sources.items() if group in groups]
        if chosen:
            print("\n" + text_line(table.header()), flush=True)
            tables.append(table)
        for rows in chosen:
            for row in rows:
                print(text_line(row.cells()), flush=True)
                table.rows.append(row)
    return tables


def find_terraform_tools(cli: str) -> tuple[Path, Path]:
    """The CLI and the Go provider."""
    conda = Path(os.environ.get("STACK_TOOLS", ROOT / ".tools")).resolve() / "env"
    go = next(conda.glob("plugins/**/terraform-provider-cloudinit_v*"), None)
    if go is None:
        sys.exit("bench.sh: the Go provider is missing; "
                 "install micromamba and run ./setup.sh bench")
    return conda / "bin" / cli, go


def describe_setting(cli: Path | None) -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    machine = f"{os.cpu_count()} cores of {models[0] if models else os.uname().machine}"
    if cli is None:
        return f"Measured on {machine}."
    version = subprocess.check_output([cli, "version"], env={"CHECKPOINT_DISABLE": "1"}, text=True)
    return f"Measured with {version.splitlines()[0]} on {machine}."


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./bench.sh", description=__doc__,
        epilog="Relative paths start at the repository. Exits with 1 if a target is missed.")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--quick", action="store_true", help="few runs, so rough timings")
    length.add_argument("--write-docs", action="store_true",
                        help="put the figures and the chart into the manual")
    parser.add_argument("--cli", choices=["terraform", "tofu"], default="terraform")
    parser.add_argument("--prefix", type=Path,
                        help="measure this installed build instead of making one")
    parser.add_argument("--library-prefix", type=Path, metavar="PREFIX",
                        help=f"an ordinary build, for the rows of {LIBRARY_ROWS}, if that of "
                             "--prefix is a standalone one")
    parser.add_argument("--only", nargs="+", action="extend", choices=GROUPS, metavar="GROUP",
                        help=f"run only these groups of rows: {', '.join(GROUPS)}")
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="generate the inputs in this new or empty folder, and leave them")
    arguments = parser.parse_args()

    if arguments.only and arguments.write_docs:
        parser.error("--write-docs replaces every figure, so it cannot go with --only")
    keep = arguments.keep
    if keep and keep.exists() and (not keep.is_dir() or any(keep.iterdir())):
        parser.error(f"--keep needs a new or empty folder, and {keep} is neither")

    needs_library = (arguments.library_prefix or arguments.write_docs
                     or LIBRARY_GROUPS.intersection(arguments.only or ()))
    arguments.library_prefix = (arguments.library_prefix or arguments.prefix
                                or ROOT / "build" / "library-prefix").resolve()
    arguments.prefix = (arguments.prefix or ROOT / "build" / "standalone-prefix").resolve()
    if needs_library and not rows_parse.has_library(arguments.library_prefix):
        parser.error(f"{arguments.library_prefix} has no libstack for the rows of {LIBRARY_ROWS}; "
                     "give --library-prefix with an ordinary build")
    return arguments


@contextlib.contextmanager
def input_folder(keep: Path | None) -> Iterator[Path]:
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        yield keep.resolve()
    else:
        with tempfile.TemporaryDirectory(prefix="bench") as folder:
            yield Path(folder)


def main() -> int:
    arguments = parse_arguments()
    groups = set(arguments.only or GROUPS)
    if groups & LIBRARY_GROUPS and not rows_parse.has_library(arguments.library_prefix):
        print(f"Leaving out the rows of {LIBRARY_ROWS}: the prefix has no libstack. "
              "See --library-prefix.")
        groups -= LIBRARY_GROUPS
    tools = None if groups.isdisjoint(PROVIDER_GROUPS) else find_terraform_tools(arguments.cli)

    setting = describe_setting(tools[0] if tools else None)
    print(setting)
    with input_folder(arguments.keep) as folder:
        work = Workspace(arguments.prefix, folder, arguments.quick)
        sections = provider_sections(work, *tools, arguments.library_prefix) if tools else []
        tables = measure(sections + tool_sections(work, arguments.library_prefix), groups)

    if "go" in groups:
        picture = ROOT / (MANUAL if arguments.write_docs else "build") / "performance.svg"
        picture.parent.mkdir(exist_ok=True)
        picture.write_text(chart(tables[0]))
        print(f"\nThe chart is {picture.relative_to(ROOT)}")
    if arguments.write_docs:
        write_figures(ROOT / MANUAL / "performance.md", setting, tables)
    return 0 if all(row.holds for table in tables for row in table.rows) else 1


if __name__ == "__main__":
    sys.exit(main())
