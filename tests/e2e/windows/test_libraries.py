"""libstack as a DLL and the SDK as an archive, under an outside author's provider."""
import shlex
from pathlib import Path

import pytest

from support import wine
from support.mock_server import MockServer
from support.packaging import KITS, run
from support.paths import ROOT, clean_env
from support.stack_provider import config_path, config_reply
from support.terraform import Terraform


@pytest.fixture
def guest(tmp_path_factory):
    """The folder of a script that starts it."""
    folder = tmp_path_factory.mktemp("guest")
    run("meson", "setup", folder / "build", ROOT, "--cross-file", KITS / "windows_amd64/cross.ini",
        "--prefix", folder, "-Doptimization=0", "-Ddebug=false", "-Dstackctl=disabled",
        "-Dtests=disabled")
    run("meson", "install", "-C", folder / "build")
    modules = f"{folder}/lib/pkgconfig:{KITS}/windows_amd64/lib/pkgconfig"
    sdk_flags = run("pkg-config", "--libs", "libstack-plugin",
                    env=clean_env(PKG_CONFIG_LIBDIR=modules))
    program = wine.compile_program(
        folder / "bin/guest.exe", Path(__file__).with_name("guest.c"), f"-I{folder}/include",
        folder / "lib/libstack.dll.a", *shlex.split(sdk_flags))
    script = folder / "terraform-provider-guest"
    script.write_text(f"#!/bin/sh\nexec {shlex.join(map(str, wine.command(program)))}\n")
    script.chmod(0o755)
    return folder


def test_a_provider_on_the_dll_fetches_is_cancelled_and_crashes_aloud(guest, tmp_path):
    tf = Terraform("terraform", tmp_path)
    tf.override({"example/guest": guest})
    tf.require(guest="example/guest")
    tf.write('variable "order" {}\noutput "result" { value = provider::guest::act(var.order) }\n')
    with MockServer() as server:
        server.on(config_path("inl1"), config_reply(org_id="é日"))
        tf.env.update(NUON_API_URL=server.url, NUON_API_TOKEN="FAKE-token")
        for order, result in ("cancel", "cancelled"), ("fetch", "0 é日"):
            tf.apply(f"-var=order={order}")
            assert tf.outputs()["result"] == result
    for order in "abort", "fault":
        assert "panic: the provider crashed" in tf.plan(f"-var=order={order}", code=1).text
