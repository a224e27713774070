import pytest

from support.mock_server import MockServer


@pytest.fixture
def tf(tf):
    tf.require(stack="nuonco/stack")
    return tf


@pytest.fixture
def server():
    with MockServer() as running:
        yield running


@pytest.fixture
def other_server():
    """Another origin."""
    with MockServer() as running:
        yield running
