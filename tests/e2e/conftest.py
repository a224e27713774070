import signal

import pytest

pytest.register_assert_rewrite("support")

from support.terraform import Terraform  # noqa: E402

# A shell starts background jobs with SIGINT ignored, which the programs under test would inherit.
if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=["terraform", "tofu"])
def tf(request, tmp_path):
    """An empty module; the test runs once under each CLI."""
    return Terraform(request.param, tmp_path)


@pytest.fixture
def old_tf(tmp_path):
    return Terraform("old-terraform", tmp_path)
