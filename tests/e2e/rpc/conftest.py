from pathlib import Path

import pytest

from support.compiler import compile_program
from support.plugin_host import Host, make_identity
from support.rpc_provider import Trail


@pytest.fixture(scope="session")
def rpc(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("rpc") / "terraform-provider-rpc",
                           [Path(__file__).with_name("provider.c")], ["libstack-plugin"],
                           flags=["-std=gnu11"])


@pytest.fixture(scope="session")
def host_identity(tmp_path_factory):
    return make_identity(tmp_path_factory.mktemp("identity"), "host")


@pytest.fixture
def host(host_identity):
    with Host(host_identity) as started:
        yield started


@pytest.fixture
def trail(tmp_path):
    return Trail(tmp_path / "trail")


@pytest.fixture
def plugin(host, rpc, trail):
    return host.launch(rpc, RPC_TRAIL=trail.path, TF_LOG="warn")


@pytest.fixture
def rpc_tf(tf, rpc, host, trail):
    tf.override({"example/rpc": rpc.parent})
    tf.require(rpc="example/rpc")
    tf.env.update(TMPDIR=str(host.folder), RPC_TRAIL=str(trail.path))
    return tf
