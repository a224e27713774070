"""Measures the standalone providers against their targets. docs/performance.md has the method."""
import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from launch import Launcher
from module import Module, Runner, Usage
from report import Row, Table, chart, text_line, write_figures
from server import serving

ROOT = Path(__file__).resolve().parents[2]
MIB = 1024 * 1024
Sample = TypeVar("Sample")

ONE_DATA_SOURCE = """
data "cloudinit_config" "this" {
  part {
    content = "#cloud-config"
  }
}
output "rendered" { value = data.cloudinit_config.this.rendered }
"""
MANY_DATA_SOURCES = """
locals { text = file("%s") }
data "cloudinit_config" "this" {
  count = %d
  part {
    content = "# ${count.index}\\n${local.text}"
  }
}
"""
READS = """
provider "stack" { api_url = "%s" }
data "stack_config" "this" {
  count         = %d
  phone_home_id = "phone-home-${count.index}"
}
"""
REPORTS = """
provider "stack" { api_url = "%s" }
resource "stack_phone_home" "this" {
  count           = %d
  install_id      = "install-${count.index}"
  phone_home_id   = "phone-home-${count.index}"
  phone_home_type = "gcp"
  payload         = jsonencode({ network_name = "network-${count.index}" })
}
"""


def paired(first: Callable[[], Sample], second: Callable[[], Sample], count: int,
           warm_up: int = 0) -> list[tuple[Sample, Sample]]:
    """Runs the two in turn, swapping which goes first, so that drift falls on both alike."""
    pairs = []
    for index in range(warm_up + count):
        if index % 2:
            later = second()
            pairs.append((first(), later))
        else:
            pairs.append((first(), second()))
    return pairs[warm_up:]


def summarise(name: str, pairs: list[tuple[float, float]], unit: str, target: float) -> Row:
    firsts, seconds = zip(*pairs)
    return Row(name, statistics.median(firsts), statistics.median(seconds), unit,
               statistics.median(first / second for first, second in pairs), target)


def cpu_times(pairs: list[tuple[Usage, Usage]]) -> list[tuple[float, float]]:
    return [(first.cpu_seconds, second.cpu_seconds) for first, second in pairs]


def source_text(size: int) -> bytes:
    text = b"".join(path.read_bytes() for path in sorted((ROOT / "lib").rglob("*.c")))
    text = text.decode().encode("ascii", "ignore")
    return (text * (size // len(text) + 1))[:size]


def make_inputs(count: int, value_size: int) -> dict[str, str]:
    return {f"input_{index:06}": f"{index:0{value_size}}" for index in range(count)}


class Bench:
    def __init__(self, prefix: Path, go: Path, runner: Runner, quick: bool) -> None:
        self.ours = {name: prefix / "bin" / f"terraform-provider-{name}"
                     for name in ("cloudinit", "stack")}
        self.go, self.runner = go, runner
        self.launches, self.plans, self.heavy_runs = (10, 3, 1) if quick else (100, 25, 5)
        self.memory_rows: list[Row] = []

    def beside_go(self) -> Iterator[Row]:
        launcher = Launcher(self.runner.folder)
        for name, size_target in (("cloudinit", 0.20), ("stack", 0.28)):
            pairs = paired(lambda: launcher.launch(self.ours[name]),
                           lambda: launcher.launch(self.go), self.launches, warm_up=3)
            yield summarise(f"Launch to a TLS handshake, {name}",
                            [(a.seconds, b.seconds) for a, b in pairs], "ms", 0.48)
            yield summarise(f"Peak memory at that point, {name}",
                            [(a.peak_bytes, b.peak_bytes) for a, b in pairs], "MiB", 0.38)
            sizes = self.ours[name].stat().st_size, self.go.stat().st_size
            yield summarise(f"File size, {name}", [sizes], "MiB", size_target)

        ours, go = self.cloudinit_modules(ONE_DATA_SOURCE, metered=False)
        times = paired(lambda: ours.run("plan"), lambda: go.run("plan"), self.plans, warm_up=1)
        yield summarise("A whole plan of one data source", times, "ms", 0.62)
        yield self.rendering("Provider CPU, 1,000 configs of 2 KB", 1000, 2000, 0.12)
        yield self.rendering("Provider CPU, 10 configs of 1 MiB", 10, MIB, 0.50)

    def cloudinit_modules(self, text: str, metered: bool) -> list[Module]:
        return [Module(self.runner, provider, text, metered)
                for provider in (self.ours["cloudinit"], self.go)]

    def rendering(self, name: str, count: int, size: int, target: float) -> Row:
        content = self.runner.folder / "content.txt"
        content.write_bytes(source_text(size))
        ours, go = self.cloudinit_modules(MANY_DATA_SOURCES % (content, count), metered=True)
        pairs = paired(lambda: ours.usage("plan"), lambda: go.usage("plan"), self.heavy_runs)
        return summarise(name, cpu_times(pairs), "ms", target)

    def scaling(self) -> Iterator[Row]:
        yield self.reading(("10 MiB config", "1 MiB config"), 1024, 1006)
        yield self.reading(("100,000 map keys", "10,000 map keys"), 10_000, 16)
        with serving({}) as server:
            many, few = (Module(self.runner, self.ours["stack"], REPORTS % (server.url, count))
                         for count in (1000, 100))
            pairs = paired(lambda: many.usage("apply", "-auto-approve"),
                           lambda: few.usage("apply", "-auto-approve"), self.heavy_runs)
        yield summarise("1,000 resources over 100 resources", cpu_times(pairs), "ms", 12)

    def reading(self, names: tuple[str, str], keys: int, value_size: int) -> Row:
        """Also notes the memory that the two reads took."""
        with (serving(make_inputs(10 * keys, value_size)) as large,
              serving(make_inputs(keys, value_size)) as small):
            first, second = (Module(self.runner, self.ours["stack"], READS % (server.url, 1))
                             for server in (large, small))
            pairs = paired(lambda: first.usage("plan"), lambda: second.usage("plan"),
                           self.heavy_runs)
        for name, server, runs in zip(names, (large, small), zip(*pairs)):
            self.memory_rows.append(summarise(
                name, [(run.peak_bytes - run.idle_bytes, len(server.config)) for run in runs],
                "MiB", 6))
        return summarise(" over ".join(names), cpu_times(pairs), "ms", 12)

    def memory(self) -> Iterator[Row]:
        yield from self.memory_rows

    def overlap(self) -> Iterator[Row]:
        for parallelism in (10, 50):
            pairs: list[tuple[float, float]] = []
            for _ in range(self.heavy_runs):
                with serving({}, delay=0.2) as server:
                    module = Module(self.runner, self.ours["stack"], READS % (server.url, 50))
                    module.run("plan", f"-parallelism={parallelism}")
                pairs.append((parallelism, server.most_open_reads))
            yield summarise(f"-parallelism={parallelism}", pairs, "reads", 1)

    def tables(self) -> list[Table]:
        """Prints each row as it arrives."""
        tables = []
        for table, rows in (
            (Table("Beside the Go provider", "Ours", "Go", []), self.beside_go()),
            (Table("Provider CPU for ten times the input", "Large", "Small", []), self.scaling()),
            (Table("Peak memory of a read", "Above idle", "Config", []), self.memory()),
            (Table("50 reads of 200 ms each", "Allowed", "At once", []), self.overlap()),
        ):
            print("\n" + text_line(table.header()), flush=True)
            for row in rows:
                print(text_line(row.cells()), flush=True)
                table.rows.append(row)
            tables.append(table)
        return tables


def describe_setting(cli: Path) -> str:
    version = subprocess.check_output([cli, "version"], env={"CHECKPOINT_DISABLE": "1"}, text=True)
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (f"Measured with {version.splitlines()[0]} on {os.cpu_count()} cores of "
            f"{models[0] if models else os.uname().machine}.")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./bench.sh", description=__doc__, epilog="Exits with 1 if a target is missed.")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--quick", action="store_true", help="few runs, so rough timings")
    length.add_argument("--write-docs", action="store_true",
                        help="put the figures and the chart into docs/performance.md")
    parser.add_argument("--cli", choices=["terraform", "tofu"], default="terraform")
    parser.add_argument("--prefix", type=Path, default=ROOT / "build" / "standalone-prefix",
                        help="measure this installed build instead of making one")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    conda = Path(os.environ.get("STACK_TOOLS", ROOT / ".tools")).resolve() / "env"
    cli = conda / "bin" / arguments.cli
    go = next(conda.glob("plugins/**/terraform-provider-cloudinit_v*"), None)
    if go is None:
        sys.exit("bench.sh: the Go provider is missing; install micromamba and run ./setup.sh test")

    setting = describe_setting(cli)
    print(setting)
    with tempfile.TemporaryDirectory(prefix="bench") as folder:
        runner = Runner(str(cli), Path(folder))
        tables = Bench(arguments.prefix.resolve(), go, runner, arguments.quick).tables()

    picture = ROOT / ("docs" if arguments.write_docs else "build") / "performance.svg"
    picture.parent.mkdir(exist_ok=True)
    picture.write_text(chart(tables[0]))
    if arguments.write_docs:
        write_figures(ROOT / "docs" / "performance.md", setting, tables)
    print(f"\nThe chart is {picture.relative_to(ROOT)}")
    return 0 if all(row.holds for table in tables for row in table.rows) else 1


if __name__ == "__main__":
    sys.exit(main())
