"""The CPU time and peak memory of a program, taken by usage.c."""
import subprocess
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    """What a program used, over all its launches by one command."""
    cpu_seconds: float
    peak_bytes: int
    idle_bytes: int


def meter_env(program: Path, log: Path) -> dict[str, str]:
    return {"BENCH_PROGRAM": str(program), "BENCH_USAGE": str(log)}


def read_usage(log: Path) -> Usage:
    launches = [line.split() for line in log.read_text().splitlines()]
    peaks = [1024 * int(peak) for _, peak in launches]
    return Usage(sum(float(cpu) for cpu, _ in launches), max(peaks), min(peaks))


class Meter:
    def __init__(self, folder: Path) -> None:
        self.program, self.log = folder / "usage", folder / "usage.log"
        subprocess.run(["cc", "-O2", "-static", "-o", self.program,
                        Path(__file__).with_name("usage.c")], check=True)

    def run(self, program: Path, *arguments: str | Path, output: Path) -> Usage:
        """`output` is a file, so that no reader of a pipe competes for the processor."""
        self.log.write_text("")
        with output.open("wb") as printed:
            result = subprocess.run([self.program, *arguments], env=meter_env(program, self.log),
                                    stdin=subprocess.DEVNULL, stdout=printed,
                                    stderr=subprocess.PIPE, text=True)
        if result.returncode != 0:
            raise RuntimeError(f"{program} {arguments[0]} failed:\n{result.stderr[-2000:]}")
        return read_usage(self.log)
