"""The CPU time of `stackctl config`, as an input's list of URLs with tokens grows."""
from collections.abc import Iterator
from pathlib import Path

from documents import compact, hex_id
from meter import Usage
from pairs import cpu_times, paired, summarise
from report import Row
from workspace import Workspace


def make_config(count: int) -> str:
    urls = ",".join(f"https://hooks.invalid/{index}?token={hex_id(index)}"
                    for index in range(count))
    return compact({"config": {"install_id": "inl-bench", "stack_version_id": "isv1",
                               "install_inputs": {"hooks": urls}}})


def redact(work: Workspace, config: Path, count: int) -> Usage:
    output = config.with_suffix(".txt")
    usage = work.meter.run(work.stackctl, "config", "--from-file", config, output=output)
    withheld = output.read_text().count("?token=(withheld)")
    if withheld != count:
        raise RuntimeError(f"config withheld {withheld} of {count} tokens")
    return usage


def rows(work: Workspace) -> Iterator[Row]:
    folder = work.subfolder("config")
    configs = {count: folder / f"urls-{count}.json" for count in (40_000, 4000)}
    for count, config in configs.items():
        config.write_text(make_config(count))
    pairs = paired(lambda: redact(work, configs[40_000], 40_000),
                   lambda: redact(work, configs[4000], 4000), work.heavy_runs)
    yield summarise("config CPU, 40,000 URLs with tokens over 4,000", cpu_times(pairs), "ms", 12)
