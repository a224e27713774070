import pytest

from support.script import Scripts


@pytest.fixture
def scripts(tf):
    return Scripts(tf)
