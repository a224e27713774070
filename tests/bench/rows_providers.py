"""The providers' rows: beside the Go provider, for larger inputs, and with overlapping reads."""
from collections.abc import Iterator
from pathlib import Path

from launch import Launcher
from module import Module, Runner
from pairs import cpu_times, paired, summarise
from report import MIB, Row
from server import serving
from workspace import ROOT, Workspace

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


def source_text(size: int) -> bytes:
    text = b"".join(path.read_bytes() for path in sorted((ROOT / "lib").rglob("*.c")))
    text = text.decode().encode("ascii", "ignore")
    return (text * (size // len(text) + 1))[:size]


def make_inputs(count: int, value_size: int) -> dict[str, str]:
    return {f"input_{index:06}": f"{index:0{value_size}}" for index in range(count)}


class Providers:
    def __init__(self, work: Workspace, cli: Path, go: Path) -> None:
        self.ours = {name: work.prefix / "bin" / f"terraform-provider-{name}"
                     for name in ("cloudinit", "stack")}
        self.go, self.runner = go, Runner(str(cli), work.folder, work.meter)
        self.launches, self.plans = (10, 3) if work.quick else (100, 25)
        self.heavy_runs = work.heavy_runs
        self.memory_rows: list[Row] = []

    def launching(self, provider: Path, name: str, time_target: float,
                  memory_target: float) -> Iterator[Row]:
        launcher = Launcher(self.runner.folder)
        pairs = paired(lambda: launcher.launch(provider), lambda: launcher.launch(self.go),
                       self.launches, warm_up=3)
        yield summarise(f"Launch to a TLS handshake, {name}",
                        [(a.seconds, b.seconds) for a, b in pairs], "ms", time_target)
        yield summarise(f"Peak memory at that point, {name}",
                        [(a.peak_bytes, b.peak_bytes) for a, b in pairs], "MiB", memory_target)

    def beside_go(self) -> Iterator[Row]:
        for name, size_target in (("cloudinit", 0.20), ("stack", 0.28)):
            yield from self.launching(self.ours[name], name, 0.16, 0.38)
            sizes = self.ours[name].stat().st_size, self.go.stat().st_size
            yield summarise(f"File size, {name}", [sizes], "MiB", size_target)

        yield self.planning(self.ours["cloudinit"], 0.62)
        yield self.rendering("Provider CPU, 1,000 configs of 2 KB", 1000, 2000, 0.12)
        yield self.rendering("Provider CPU, 10 configs of 1 MiB", 10, MIB, 0.50)

    def dynamically_linked(self, prefix: Path) -> Iterator[Row]:
        """The ordinary build need only cost less than Go's."""
        for name in self.ours:
            yield from self.launching(prefix / "bin" / self.ours[name].name, name, 1, 1)
        yield self.planning(prefix / "bin" / self.ours["cloudinit"].name, 1)

    def planning(self, cloudinit: Path, target: float) -> Row:
        ours, go = (Module(self.runner, provider, ONE_DATA_SOURCE, metered=False)
                    for provider in (cloudinit, self.go))
        times = paired(lambda: ours.run("plan"), lambda: go.run("plan"), self.plans, warm_up=1)
        return summarise("A whole plan of one data source", times, "ms", target)

    def rendering(self, name: str, count: int, size: int, target: float) -> Row:
        content = self.runner.folder / "content.txt"
        content.write_bytes(source_text(size))
        ours, go = (Module(self.runner, provider, MANY_DATA_SOURCES % (content, count))
                    for provider in (self.ours["cloudinit"], self.go))
        pairs = paired(lambda: ours.usage("plan"), lambda: go.usage("plan"), self.heavy_runs)
        return summarise(name, cpu_times(pairs), "ms", target)

    def scaling(self) -> Iterator[Row]:
        yield self.reading(("10 MiB config", "1 MiB config"), 1024, 1006, 2.5)
        yield self.reading(("100,000 map keys", "10,000 map keys"), 10_000, 16, 6)
        with serving({}) as server:
            many, few = (Module(self.runner, self.ours["stack"], REPORTS % (server.url, count))
                         for count in (1000, 100))
            pairs = paired(lambda: many.usage("apply", "-auto-approve"),
                           lambda: few.usage("apply", "-auto-approve"), self.heavy_runs)
        yield summarise("1,000 resources over 100 resources", cpu_times(pairs), "ms", 12)

    def reading(self, names: tuple[str, str], keys: int, value_size: int,
                memory_target: float) -> Row:
        """Also notes the memory that the two reads took; the target is for the larger."""
        with (serving(make_inputs(10 * keys, value_size)) as large,
              serving(make_inputs(keys, value_size)) as small):
            first, second = (Module(self.runner, self.ours["stack"], READS % (server.url, 1))
                             for server in (large, small))
            pairs = paired(lambda: first.usage("plan"), lambda: second.usage("plan"),
                           self.heavy_runs)
        for name, server, runs, target in zip(names, (large, small), zip(*pairs),
                                              (memory_target, 6)):
            self.memory_rows.append(summarise(
                name, [(run.peak_bytes - run.idle_bytes, len(server.config)) for run in runs],
                "MiB", target))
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
