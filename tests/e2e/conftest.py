import os
import signal

import pytest

pytest.register_assert_rewrite("support")

from support.terraform import CLIS, Terraform  # noqa: E402

# They start and stop child programs.
OS_TESTS = ("test_process.py", "test_serve_command.py", "test_stopping.py")


def pytest_itemcollected(item):
    if item.path.parent.name in ("cloudinit", "stack"):
        item.add_marker("portable")
    if item.path.parent.name == "windows":
        item.add_marker("windows")
    elif item.path.parent.name in ("rpc", "darwin") or item.path.name in OS_TESTS:
        item.add_marker("os")
    if item.get_closest_marker("release"):
        item.add_marker(pytest.mark.timeout(3600))


@pytest.fixture(scope="session", autouse=True)
def ordinary_signals():
    """Programs under test would inherit what nohup, or a shell's `&`, ignores or blocks."""
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
        # Out of the job that a hangup is sent to, so that nohup still protects the tests.
        if os.getpgrp() != os.getpid():
            os.setpgid(0, 0)
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM:
        if signal.getsignal(number) == signal.SIG_IGN:
            # Unlike SIG_IGN, a handler does not outlive exec.
            signal.signal(number, lambda *_: None)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])


@pytest.fixture(params=CLIS)
def tf(request, tmp_path):
    """An empty module; the test runs once under each CLI."""
    return Terraform(request.param, tmp_path)


@pytest.fixture
def old_tf(tmp_path):
    return Terraform("old-terraform", tmp_path)
