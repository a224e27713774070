"""What every group of rows is given: the build to measure, a folder for inputs, and the meter."""
import os
import shlex
import subprocess
from pathlib import Path

from meter import Meter

ROOT = Path(__file__).resolve().parents[2]


def compile_against(prefix: Path, program: Path, source: Path, *packages: str) -> None:
    libdir = prefix / "lib"
    flags = subprocess.check_output(
        ["pkg-config", "--cflags", "--libs", *packages], text=True,
        env={**os.environ, "PKG_CONFIG_PATH": str(libdir / "pkgconfig")})
    compiler = "c++" if source.suffix == ".cpp" else "cc"
    subprocess.run([compiler, "-O2", "-g", "-o", program, source, *shlex.split(flags),
                    f"-Wl,-rpath,{libdir}"], check=True)


class Workspace:
    def __init__(self, prefix: Path, folder: Path, quick: bool) -> None:
        self.prefix, self.folder, self.quick = prefix, folder, quick
        self.stackctl = prefix / "bin" / "stackctl"
        self.heavy_runs = 1 if quick else 5
        self.meter = Meter(folder)

    def subfolder(self, name: str) -> Path:
        folder = self.folder / name
        folder.mkdir(parents=True)
        return folder
