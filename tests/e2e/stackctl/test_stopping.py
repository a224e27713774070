"""A signal ends stackctl, even while it writes to a pipe that nobody reads."""
import fcntl
import os
import select
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support.paths import BIN, clean_env


@pytest.fixture
def full_pipe():
    reader, writer = os.pipe()
    os.write(writer, b"x" * fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ))
    assert not select.select([], [writer], [], 0)[1]
    yield writer
    os.close(reader)
    os.close(writer)


def catches(process, number):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("SigCgt:")[1].split()[0], 16) >> (number - 1) & 1


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
@pytest.mark.parametrize("command, stream", [
    ("config", "stdout"), ("config --verbose", "stderr"),
    ("phone-home create --phone-home-type gcp --payload {}", "stderr"),
])
def test_a_blocked_write_does_not_outlast_a_signal(command, stream, number, plane, full_pipe):
    plane.add({"install_id": "inl1"})
    process = subprocess.Popen(
        [BIN / "stackctl", *command.split(), "--api-url", plane.url, "--install-id", "inl1"],
        env=clean_env(NUON_API_TOKEN=plane.token), **{stream: full_pipe})
    try:
        deadline = time.monotonic() + 120
        while "inl1" not in plane.log() and process.poll() is None:
            assert time.monotonic() < deadline, "the server got no request"
            time.sleep(0.02)
        assert catches(process, number)
        process.send_signal(number)
        assert process.wait(30) == 130
    finally:
        process.kill()
