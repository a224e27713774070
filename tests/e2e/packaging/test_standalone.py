"""The static executables, for this machine's architecture and, under qemu-user, the other one."""
import json
import os
import platform
import re
import shlex
import socket
import tempfile
import threading
from pathlib import Path

import pytest

from support.jail import HOST, Jail
from support.mock_server import MockServer, Reply
from support.packaging import PROGRAMS, PROVIDERS, run

pytestmark = pytest.mark.standalone

CONFIG_PATH = "/v1/stack-runs/phone-home-id/config"
OTHER_CPU = "aarch64" if platform.machine() == "x86_64" else "x86_64"
DEBIAN_BUNDLE = "etc/ssl/certs/ca-certificates.crt"


@pytest.fixture(params=[pytest.param("STACK_STANDALONE_PREFIX", id="native"),
                        pytest.param("STACK_CROSS_PREFIX", id="cross", marks=pytest.mark.release)])
def prefix(request):
    if request.param not in os.environ:
        pytest.skip("run ./test.sh standalone, or ./test.sh release for both architectures")
    return Path(os.environ[request.param])


@pytest.fixture
def jail(prefix, tmp_path):
    is_cross = str(prefix) == os.environ.get("STACK_CROSS_PREFIX")
    return Jail(tmp_path / "root", prefix, f"qemu-{OTHER_CPU}-static" if is_cross else None)


@pytest.fixture
def server(certificates):
    with MockServer(certificates / "server.pem") as server:
        server.on(CONFIG_PATH, Reply(body={"config": {"runner_id": "read-over-https"}}))
        yield server


@pytest.mark.parametrize("location", [
    pytest.param(DEBIAN_BUNDLE, id="debian"),
    pytest.param("etc/pki/tls/certs/ca-bundle.crt", id="red-hat"),
    pytest.param("etc/ssl/cert.pem", id="alpine"),
])
def test_finds_the_hosts_ca_store(jail, server, bundle, location):
    jail.write(location, bundle)
    assert "read-over-https" in jail.read_config(server)


def test_refuses_a_server_that_the_store_does_not_vouch_for(jail, server, certificates):
    jail.write(DEBIAN_BUNDLE, (certificates / "stranger.pem").read_text())
    assert "certificate" in jail.read_config(server, code=4)
    assert server.requests == []


def test_ignores_the_hosts_modules_and_openssl_policy(jail, server, bundle):
    jail.write(DEBIAN_BUNDLE, bundle)
    jail.write("etc/nsswitch.conf", "hosts: myhostname mdns4_minimal\n")
    jail.write("etc/ssl/openssl.cnf", "openssl_conf = init\n[init]\nalg_section = algorithms\n"
                                      "[algorithms]\ndefault_properties = fips=yes\n")
    assert "read-over-https" in jail.read_config(server, OPENSSL_CONF="/etc/ssl/openssl.cnf")


def answer_two_queries(resolver):
    """127.0.0.1 for the A query, and no record for the AAAA one."""
    for _ in range(2):
        query, client = resolver.recvfrom(512)
        is_a = query[-4:-2] == b"\0\1"
        record = b"\xc0\x0c\0\1\0\1\0\0\0\1\0\4\x7f\0\0\1" if is_a else b""
        resolver.sendto(query[:2] + b"\x81\x80\0\1" + bytes([0, is_a, 0, 0, 0, 0]) + query[12:]
                        + record, client)


def test_resolves_through_dns(jail, server, bundle):
    address = f"127.53.{os.getpid() >> 8 & 255}.{os.getpid() & 255}"
    with socket.socket(type=socket.SOCK_DGRAM) as resolver:
        try:
            resolver.bind((address, 53))
        except OSError as error:
            pytest.skip(f"cannot serve DNS on loopback: {error}")
        threading.Thread(target=answer_two_queries, args=[resolver], daemon=True).start()
        jail.write(DEBIAN_BUNDLE, bundle)
        jail.write("etc/hosts", "")
        jail.write("etc/resolv.conf", f"nameserver {address}\n")
        assert "read-over-https" in jail.read_config(server)


def test_the_credentials_helper_runs(jail):
    assert json.loads(jail.run("terraform-credentials-stack", "get", HOST, HOME="/tmp")) == {}


def test_terraform_drives_the_providers_in_the_chroot(tf, jail, server, bundle, tmp_path):
    jail.write(DEBIAN_BUNDLE, bundle)
    server.on("/v1/installs/install/phone-home/phone-home-id", Reply(201))
    with tempfile.TemporaryDirectory() as outside:
        # The provider's socket must have the same path on both sides of the chroot.
        sockets = Path(outside) / "sockets"
        inside = jail.root / sockets.relative_to("/")
        inside.mkdir(parents=True)
        sockets.symlink_to(inside)
        for name in PROVIDERS:
            launcher = tmp_path / f"terraform-provider-{name}"
            command = shlex.join([*jail.enter, f"/bin/{launcher.name}"])
            launcher.write_text(f"#!/bin/sh\nTMPDIR={sockets} exec {command}\n")
            launcher.chmod(0o755)
        sources = {"stack": "nuonco/stack", "cloudinit": "hashicorp/cloudinit",
                   "script": "orgads/script"}
        tf.override({source: tmp_path for source in sources.values()})
        tf.require(**sources)
        tf.write(f"""
            provider "stack" {{ api_url = "https://{HOST}:{server.server_port}" }}
            provider "script" {{}}
            data "stack_config" "this" {{ phone_home_id = "phone-home-id" }}
            data "cloudinit_config" "this" {{
              gzip          = false
              base64_encode = false
              part {{ content = data.stack_config.this.runner_id }}
            }}
            resource "stack_phone_home" "this" {{
              install_id      = "install"
              phone_home_id   = "phone-home-id"
              phone_home_type = "gcp"
              payload         = jsonencode({{ user_data = data.cloudinit_config.this.rendered }})
            }}""")
        tf.apply()
    assert "read-over-https" in server.requests[-1].json["user_data"]


@pytest.mark.parametrize("program", PROGRAMS)
def test_is_static_and_hardened(prefix, program):
    headers = run("readelf", "--wide", "--file-header", "--segments", "--dynamic",
                  prefix / "bin" / program)
    assert "INTERP" not in headers and "NEEDED" not in headers and "TEXTREL" not in headers
    assert re.search(r"Type: +DYN", headers) and re.search(r"FLAGS_1.* NOW PIE", headers)
    assert "GNU_RELRO" in headers
    assert re.search(r"GNU_STACK.* RW ", headers)


def test_our_code_has_stack_protector_and_fortify(prefix):
    """glibc puts both checks' messages into any static file, so only our objects can show them."""
    build = prefix.with_name(prefix.name.removesuffix("-prefix"))
    commands = json.loads((build / "compile_commands.json").read_text())
    for entry in commands:
        flags = entry["command"].split()
        assert {"-fstack-protector-strong", "-D_FORTIFY_SOURCE=2", "-O2"} <= set(flags), entry
    called = run("readelf", "--wide", "--symbols", *(entry["output"] for entry in commands),
                 cwd=build)
    assert "UND __stack_chk_fail" in called and re.search(r"UND __\w+printf_chk", called)


def test_installs_only_executables_and_a_licence_for_each_package(prefix):
    assert sorted(path.name for path in prefix.iterdir()) == ["bin", "share"]
    assert sorted(path.name for path in (prefix / "bin").iterdir()) == PROGRAMS
    licenses = prefix / "share/doc/libstack/licenses"
    packages = dict(line.split() for line in (licenses / "packages.txt").read_text().splitlines())
    assert {"glibc", "openssl", "curl", "gnutls28"} <= packages.keys()
    assert "Unicode, Inc." in (licenses / "utf8proc.txt").read_text()
    for name in packages:
        assert "copyright" in (licenses / f"{name}.txt").read_text(errors="replace").lower()
