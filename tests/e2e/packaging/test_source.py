"""Builds that start from the source tarball, away from the checkout."""
import os
import shlex
import shutil
import tarfile

import pytest

from support.control_plane import ControlPlane
from support.packaging import PROGRAMS, copy_checkout, run
from support.paths import EXAMPLES, ROOT, clean_env
from support.terraform import Terraform

pytestmark = pytest.mark.slow

CONSUMER = """
#include <stack/stack.h>
#include <stdio.h>
int main(void)
{
    stack_client_free(stack_client_new("http://127.0.0.1:1"));
    return puts(stack_version()) < 0;
}
"""


def build_and_install(source, prefix, *options, env=None):
    run("meson", "setup", "out", "--prefix", prefix, "-Doptimization=0", "-Dtests=disabled",
        *options, cwd=source, env=env)
    run("meson", "install", "-C", "out", cwd=source, env=env)


def assert_a_consumer_builds(prefix, folder):
    env = clean_env(PKG_CONFIG_PATH=prefix / "lib/pkgconfig", LD_LIBRARY_PATH=prefix / "lib")
    (folder / "consumer.c").write_text(CONSUMER)
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "libstack", env=env))
    run("cc", "-o", "consumer", "consumer.c", *flags, cwd=folder)
    assert run(folder / "consumer", env=env) == run("pkg-config", "--modversion", "libstack",
                                                    env=env)


def make_tarball(folder):
    """From a commit of the working tree, so that it also tests what is not committed yet."""
    checkout = copy_checkout(folder / "checkout")
    shutil.copy(ROOT / ".gitignore", checkout)
    env = clean_env(GIT_CONFIG_GLOBAL=os.devnull)
    for command in ("git init", "git add --all",
                    "git -c user.name=test -c user.email=test@example.test commit -m test",
                    "meson setup build", "meson dist -C build --no-tests"):
        run(*command.split(), cwd=checkout, env=env)
    (tarball,) = (checkout / "build/meson-dist").glob("libstack-*.tar.xz")
    with tarfile.open(tarball) as archive:
        archive.extractall(folder)
    shutil.rmtree(checkout)
    return folder / tarball.name.removesuffix(".tar.xz")


def test_the_tarball_installs_a_prefix_that_does_the_main_job(tmp_path, monkeypatch):
    source, prefix = make_tarball(tmp_path), tmp_path / "prefix"
    build_and_install(source, prefix)
    module = shutil.move(source / EXAMPLES.relative_to(ROOT) / "gcp", tmp_path / "gcp")
    shutil.rmtree(source)

    assert sorted(path.name for path in (prefix / "bin").iterdir()) == PROGRAMS
    assert_a_consumer_builds(prefix, tmp_path)
    monkeypatch.setattr("support.control_plane.BIN", prefix / "bin")
    with ControlPlane(tmp_path) as plane:
        install = plane.add_case("gen1-gcp")
        for cli in ("terraform", "tofu"):
            tf = Terraform(cli, tmp_path / cli)
            tf.override({"nuonco/stack": prefix / "bin"})
            tf.env.pop("LD_LIBRARY_PATH", None)
            tf.env.update(NUON_API_URL=plane.url, TF_VAR_phone_home_id=install.phone_home_id)
            shutil.copytree(module, tf.dir, dirs_exist_ok=True)
            tf.apply()
            assert tf.outputs()["config"]["install_id"] == install.id
            tf.apply("-var=network_name=renamed")
            tf.destroy()
            assert plane.request_types()[-3:] == ["Create", "Update", "Delete"]
        assert len(plane.reports()) == 6


def test_libstack_builds_from_libcurl_jansson_and_zlib_alone(tmp_path):
    visible = tmp_path / "pkgconfig"
    visible.mkdir()
    for name in ("libcurl", "jansson", "zlib"):
        (visible / f"{name}.pc").write_text(
            f"Name: {name}\nDescription: {name}\n"
            + "".join(f"{field}: {run('pkg-config', flag, name)}" for field, flag in (
                ("Version", "--modversion"), ("Libs", "--libs"), ("Cflags", "--cflags"))))
    prefix = tmp_path / "prefix"
    build_and_install(copy_checkout(tmp_path / "source"), prefix, "-Dsdk=disabled",
                      "-Dstackctl=disabled",
                      env=clean_env(PKG_CONFIG_LIBDIR=visible, CMAKE="false"))
    shutil.rmtree(tmp_path / "source")

    installed = {str(path.relative_to(prefix)) for path in prefix.rglob("*")
                 if path.is_file() and ".so." not in path.name and path.suffix != ".3"}
    assert installed == {"include/stack/stack.h", "include/stack/stack.hpp",
                         "lib/libstack.a", "lib/libstack.so",
                         "lib/pkgconfig/libstack.pc", "lib/cmake/libstack/libstack-config.cmake",
                         "lib/cmake/libstack/libstack-config-version.cmake"}
    pages = {path.stem for path in (prefix / "share/man/man3").iterdir()}
    assert "stack_fetch_config" in pages and "stack_tf_serve" not in pages
    assert_a_consumer_builds(prefix, tmp_path)


def test_an_unprepared_standalone_build_says_what_to_run(tmp_path):
    printed = run("meson", "setup", tmp_path / "build", ROOT, "-Dstandalone=true", code=1,
                  env=clean_env(STACK_TOOLS=tmp_path / "empty"))
    assert "Run ./prepare-standalone.sh" in printed
