"""What ./release.sh --debian writes, and a clean Debian that installs it."""
import os
import re
import shutil
import textwrap

import pytest

from support.consumer import README_PROGRAM, manual_block
from support.debian_root import DebianRoot
from support.mock_server import MockServer
from support.packaging import PROVIDERS, run
from support.paths import EXAMPLES, ROOT, clean_env, find_cli, missing
from support.terraform import SOURCES

PACKAGES = ["libstack-dev", "libstack-plugin-dev", "libstack0", "stackctl",
            *(f"terraform-provider-{name}" for name in PROVIDERS)]
HOSTS = {"terraform": "registry.terraform.io", "tofu": "registry.opentofu.org"}
MIRROR = "/usr/lib/libstack/providers"
OPT_IN = manual_block("hcl", MIRROR, "provider/installing.md")
CMAKE_PROJECT = """
cmake_minimum_required(VERSION 3.13)
project(outside C)
find_package(libstack CONFIG REQUIRED COMPONENTS static)
find_package(libstack-plugin CONFIG REQUIRED COMPONENTS rest test)
add_executable(app app.c)
target_link_libraries(app libstack::stack)
add_executable(cats cat-api/cats.c)
target_link_libraries(cats libstack::plugin_rest libstack::plugin_test)
"""


def in_a_release(test):
    return pytest.mark.standalone(pytest.mark.release(pytest.mark.slow(test)))


@pytest.mark.parametrize("variables", [{"DEBEMAIL": "no address"},
                                       {"DEBFULLNAME": "A\nDepends: more"}])
def test_a_maintainer_that_would_break_the_control_file_is_refused(tmp_path, variables):
    printed = run(ROOT / "release.sh", "--debian", tmp_path, env=clean_env(**variables), code=2)
    assert "DEBFULLNAME must be one name, and DEBEMAIL one email address" in printed


def test_the_packages_readme_has_the_manuals_cli_config():
    assert textwrap.indent(OPT_IN, "  ") in (ROOT / "pkgconfig/debian/providers.README").read_text()


@in_a_release
@pytest.mark.parametrize("name, address", [("A & B/C", "team@example.test"),
                                           ("", "A & B/C <team@example.test>")])
def test_the_maintainer_comes_from_the_environment(tmp_path, name, address):
    stand_in = tmp_path / "dpkg-buildpackage"
    stand_in.write_text("#!/bin/sh\ngrep ^Maintainer debian/control; dpkg-parsechangelog; exit 9\n")
    stand_in.chmod(0o755)
    env = clean_env(DEBFULLNAME=name, DEBEMAIL=address, PATH=f"{tmp_path}:{os.environ['PATH']}")
    printed = run(ROOT / "release.sh", "--debian", tmp_path / "out", env=env, code=9)
    assert printed.count("Maintainer: A & B/C <team@example.test>\n") == 2


@in_a_release
def test_lintian_finds_only_what_the_owner_must_mend(debian_packages):
    (changes,) = debian_packages.glob("*.changes")
    printed = run(shutil.which("lintian") or missing("lintian", "debian-test"), "--allow-root",
                  "--no-cfg", "--no-override", changes, code=2)
    assert set(re.findall(r"(?m)^E: (\S+): (\S+)", printed)) == {
        (package, "no-copyright-file") for package in PACKAGES}


@in_a_release
def test_the_symbols_file_dates_each_export(debian_packages):
    (package,) = debian_packages.glob("libstack0_*.deb")
    symbols = run("dpkg-deb", "--info", package, "symbols")
    assert set(re.findall(r"(?m)^ (stack_\w+)@", symbols)) == set(re.findall(
        r"(?m)^STACK_API[^;(]*?(\w+)\(", (ROOT / "include/stack/stack.h").read_text()))
    assert " stack_fetch_config@LIBSTACK_0.10 0.10\n" in symbols
    assert " stack_config_stamp@LIBSTACK_0.12 0.12\n" in symbols


def check_the_library(root, access):
    (root.path / "root/app.c").write_text(README_PROGRAM)
    (command,) = re.findall(r"`(cc app\.c .*?)`", (ROOT / "README.md").read_text())
    assert root.run(f"cd; {command}; ./a.out", **access) == "europe-west4\n"
    assert re.search(r"libstack\.so\.0 => /(usr/)?lib/\w+-linux-gnu/", root.run("ldd ~/a.out"))
    refusal = root.run("cd; cc app.c $(pkg-config --static --cflags --libs libstack)", code=1)
    assert "cannot find -lgssapi_krb5" in refusal
    static = manual_block("sh", "libstack.a").replace("first.c", "app.c")
    assert root.run(f"cd; {static} ./a.out", **access) == "europe-west4\n"
    man = root.path / "usr/share/man/man3"
    assert (man / "stack_fetch_config.3.gz").exists()
    assert [*man.glob("stack_tf_*"), *man.glob("stack_rest_*")] == []


def check_the_sdk(root):
    shutil.copytree(EXAMPLES / "cat-api", root.path / "root/cat-api")
    root.run("cd; cc cat-api/cats.c $(pkg-config --cflags --libs libstack-plugin-rest)")
    assert "cats_cat" in root.run("~/a.out -schema")
    (root.path / "root/CMakeLists.txt").write_text(CMAKE_PROJECT)
    # With /bin first on PATH, CMake finds the packages through /lib.
    root.run("cd; PATH=/bin cmake -B out -G Ninja; ninja -C out")
    assert "libstack_DIR:PATH=/lib/" in root.run("cat ~/out/CMakeCache.txt")


def check_that_nothing_switches(root, cli):
    """A stand-in plays the default registry, so that the CLI keeps its own rules for mirrors."""
    module = root.path / f"root/{cli}-default"
    module.mkdir()
    (module / "main.tf").write_text("terraform {\n  required_providers {\n" + "".join(
        f'    {name} = {{ source = "{source}" }}\n' for name, source in SOURCES.items()) + "}\n}\n")
    init = f"cd ~/{module.name}; ~/{cli} init"
    with MockServer() as registry:
        (root.path / "root/.terraformrc").write_text("".join(
            f'host "{host}" {{\n  services = {{ "providers.v1" = "{registry.url}/" }}\n}}\n'
            for host in HOSTS.values()))
        root.run(init, code=1)
        assert {request.path for request in registry.requests} >= {
            f"/{source}/versions" for source in SOURCES.values()}

        # In a folder that the CLI searches by itself, the same files would have switched it.
        root.run(f"mkdir /usr/share/terraform; ln -s {MIRROR} /usr/share/terraform/plugins")
        schemas = root.run(f"{init}; ~/{cli} providers schema -json")
        assert all(f'"{HOSTS[cli]}/{source}":' in schemas for source in SOURCES.values())
        root.run("rm -r /usr/share/terraform")


def check_the_opt_in(root, cli, access, plane):
    # No test may reach a public registry.
    config, removed = re.subn(r"(?s)  direct \{.*?\}\n", "", OPT_IN)
    assert removed == 1
    (root.path / "root/.terraformrc").write_text(config)
    shutil.copytree(EXAMPLES / "gcp", root.path / f"root/{cli}-gcp")
    root.run(f"cd ~/{cli}-gcp; ~/{cli} init; ~/{cli} apply -auto-approve; "
             f"~/{cli} destroy -auto-approve", TF_VAR_install_id="inl-gcp", **access)
    assert plane.request_types()[-2:] == ["Create", "Delete"]


@in_a_release
def test_a_clean_debian_installs_uses_and_removes_them(debian_packages, plane, tmp_path):
    root = DebianRoot(tmp_path / "root")
    access = {"NUON_API_URL": plane.url, "NUON_API_TOKEN": plane.token}
    shutil.copytree(debian_packages, root.path / "root/packages")
    root.apt("update")
    before = root.files()

    root.apt("install ~/packages/libstack0_*.deb ~/packages/libstack-dev_*.deb")
    check_the_library(root, access)
    root.apt("install " + " ".join(f"~/packages/{name}_*.deb" for name in PACKAGES))
    check_the_sdk(root)
    for cli in HOSTS:
        shutil.copy(find_cli(cli), root.path / "root" / cli)
        check_that_nothing_switches(root, cli)
        check_the_opt_in(root, cli, access, plane)
    assert len(plane.reports()) == 4

    copy = manual_block("sh", "/usr/libexec/", "provider/installing.md")
    assert "/root/.terraform.d/plugins/" in root.run(f"cd ~/terraform-gcp; {copy}")
    assert root.run("terraform-credentials-stack get registry.example.test").strip() == "{}"
    assert root.files() >= {"/usr/share/bash-completion/completions/stackctl.bash",
                            "/usr/share/zsh/vendor-completions/_stackctl",
                            "/usr/share/man/man1/stackctl.1.gz",
                            "/usr/share/man/man3/stack_tf_main.3.gz"}

    root.apt("remove " + " ".join(PACKAGES))
    root.apt("autopurge")
    assert root.files() - before == set()
