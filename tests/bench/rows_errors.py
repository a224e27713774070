"""The CPU time of hiding a request's inputs in an error, as both grow."""
import subprocess
from collections.abc import Iterator
from pathlib import Path

from pairs import paired, summarise
from report import Row
from server import Handler, Server, running
from workspace import Workspace, compile_against


def refusing(headers: int) -> Server:
    class Refusal(Handler):
        def do_GET(self) -> None:
            self.send_response_only(400)
            for number in range(headers - 1):
                self.send_header(f"X-{number}", f"value-of-input-{number:06} " * 30)
            self.send_header("X-Last", "value-of-input-000007")
            self.send_header("Content-Length", "0")
            self.end_headers()

    return Server({}, 0, Refusal)


def error_time(program: Path, server: Server, inputs: int) -> float:
    seconds, echo = subprocess.check_output([program, server.url, str(inputs)], text=True,
                                            env={"LD_LIBRARY_PATH": ""}).split(maxsplit=1)
    if echo != "[hidden]\n":
        raise RuntimeError(f"the error's last header was not hidden: {echo}")
    return float(seconds)


def rows(work: Workspace, library_prefix: Path) -> Iterator[Row]:
    program = work.subfolder("errors") / "errors"
    compile_against(library_prefix, program, Path(__file__).with_name("errors.c"), "libstack")
    with running(refusing(90)) as large, running(refusing(9)) as small:
        pairs = paired(lambda: error_time(program, large, 100_000),
                       lambda: error_time(program, small, 10_000), 3 if work.quick else 15,
                       warm_up=1)
    yield summarise("CPU of an error, 100,000 inputs and 90 headers over a tenth", pairs, "ms", 12)
