"""Runs Windows programs, in the Wine prefix that ./test.sh windows has started."""
import os
import shutil
import subprocess
from pathlib import Path

from support.paths import ROOT, clean_env, missing

COMPILER = "x86_64-w64-mingw32-gcc-posix"
TIMEOUT_SECONDS = 120


def installed(name):
    """The Windows build of one of our programs."""
    prefix = os.environ.get("STACK_WINDOWS_PREFIX") or missing("The Windows build")
    return Path(prefix) / "bin" / f"{name}.exe"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def command(program, *arguments):
    return [ROOT / "tests" / "wine.sh", program, *map(str, arguments)]


def run(program, *arguments, code=0, env=None, stdin=b"", cwd=None):
    """Asserts the exit status. The output is decoded strictly, with its line ends as they are."""
    done = subprocess.run(command(program, *arguments), env=clean_env(**(env or {})), input=stdin,
                          cwd=cwd, capture_output=True, timeout=TIMEOUT_SECONDS)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert code in (None, done.returncode), (done.returncode, done.stdout[-3000:], done.stderr)
    return done


def compile_program(output, source, *libraries):
    compiler = shutil.which(COMPILER) or missing(COMPILER)
    subprocess.run([compiler, "-municode", "-static", "-Wall", "-Werror", source, "-o", output,
                    *libraries], check=True)
    return output
