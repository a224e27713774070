"""A token in a named pipe, whose end poll does not report."""
import os
import threading
import time

import pytest

from support.control_plane import stackctl
from support.mock_server import MockServer
from support.stack_provider import config_path, config_reply


@pytest.fixture
def read(like_macos, tmp_path):
    os.mkfifo(tmp_path / "token")

    def run(seconds, **options):
        return server, stackctl("config", "--install-id", "inl1", **options, env={
            **like_macos, "NUON_API_URL": server.url, "NUON_API_TOKEN_FILE": tmp_path / "token",
            "NUON_TIMEOUT_SECONDS": seconds, "NUON_MAX_RETRIES": 0})

    with MockServer() as server:
        server.on(config_path("inl1"), config_reply())
        yield run


@pytest.mark.parametrize("pause", [0, 0.3])
def test_a_writer_that_comes_late_and_pauses(read, tmp_path, pause):
    def write():
        time.sleep(pause)
        with open(tmp_path / "token", "wb", buffering=0) as pipe:
            for piece in b"FAKE-", b"token\n":
                time.sleep(pause)
                pipe.write(piece)

    threading.Thread(target=write, daemon=True).start()
    server, _ = read(20)
    assert server.requests[0].headers["Authorization"] == "Bearer FAKE-token"


def test_a_pipe_with_no_writer_is_waited_for(read):
    server, done = read(1, code=None)
    assert done.returncode and "timed out" in done.stderr and not server.requests
