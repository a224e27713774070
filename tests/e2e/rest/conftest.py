from pathlib import Path

import pytest

from support.compiler import compile_program
from support.mock_server import MockServer, Reply
from support.sdk import block


@pytest.fixture(scope="session")
def shop_program(tmp_path_factory):
    program = tmp_path_factory.mktemp("shop") / "terraform-provider-shop"
    return compile_program(program, [Path(__file__).parent / "shop/main.c"],
                           ["libstack-plugin-rest"])


@pytest.fixture
def shop_api():
    with MockServer() as server:
        server.on("/v1/version", Reply(body={"version": 1}))
        yield server


@pytest.fixture
def shop(tf, shop_program, shop_api):
    """An empty module that can use the shop provider, under each CLI."""
    tf.override({"example/shop": shop_program.parent})
    tf.require(shop="example/shop")
    tf.write(block('provider "shop"', f'url = "{shop_api.url}/v1"', "max_retries = 0"),
             "provider.tf")
    return tf
