import pytest

pytest.register_assert_rewrite("support")

from support.terraform import Terraform  # noqa: E402


@pytest.fixture(params=["terraform", "tofu"])
def tf(request, tmp_path):
    """An empty module; the test runs once under each CLI."""
    return Terraform(request.param, tmp_path)


@pytest.fixture
def old_tf(tmp_path):
    return Terraform("old-terraform", tmp_path)
