import json
import os
import re
import shutil
import subprocess

import pytest

from support.compiler import EXTRA_FLAGS, LIBDIR, build_env
from support.control_plane import stackctl
from support.paths import BIN, find_cli, which_cli
from support.registry import snapshot
from support.terraform import CLIS


def meson(folder, *arguments, code=0, **env):
    """With both CLIs on PATH, which is where the project looks for them."""
    folders = [os.path.dirname(which_cli(cli)) for cli in ("terraform", "tofu") if which_cli(cli)]
    env = build_env(PATH=os.pathsep.join([*folders, os.environ["PATH"]]), **env)
    done = subprocess.run(["meson", *arguments], cwd=folder, env=env, text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.returncode == code, done.stdout
    return done.stdout


def run_tests(folder, *names, code=0):
    return meson(folder, "test", "-C", "build", "--verbose", *names, code=code, HOME=folder.parent)


def new_project(folder, language="c", *options, **env):
    stackctl("provider", "new", "acme/pets", "--output", folder, "--language", language, *options)
    meson(folder, "setup", "build", "-Dwerror=true", "-Doptimization=0", **env)
    return folder


@pytest.fixture(scope="module", params=[("c", "c++"), ("c++", "g++"), ("c++", "clang++")],
                ids=["c", "g++", "clang++"])
def tested_project(request, tmp_path_factory):
    language, compiler = request.param
    if compiler == "clang++" and (EXTRA_FLAGS or not shutil.which(compiler)):
        pytest.skip("there is no clang++ that can link this build")
    return new_project(tmp_path_factory.mktemp("a project") / "pets", language, CXX=compiler)


@pytest.mark.slow
def test_the_project_builds_with_no_warning_and_its_handlers_pass(tested_project):
    assert "100%: Checks: 4, Failures: 0" in run_tests(tested_project, "handlers")
    commands = json.loads((tested_project / "build/compile_commands.json").read_text())
    for entry in commands:
        flags = entry["command"].split()
        assert {"-Wall", "-Wextra", "-Werror"} <= set(flags)
        assert not [flag for flag in flags if flag.startswith("-Wno-")]


@pytest.mark.slow
@pytest.mark.parametrize("cli", CLIS)
def test_the_projects_test_file_passes(tested_project, cli):
    find_cli(cli)
    assert "3 passed, 0 failed" in run_tests(tested_project, cli)
    assert not list((tested_project / "tests").glob("*.txt"))


@pytest.mark.slow
def test_both_of_the_projects_tests_notice_a_broken_update(tmp_path):
    folder = new_project(tmp_path / "pets")
    source = folder / "src" / "file.c"
    source.write_text(source.read_text().replace('"wb"', '"ab"'))
    printed = run_tests(folder, "handlers", "tofu", code=2)
    assert 'The next plan is not empty: `content` would change from "HiHello" to "Hello"' in printed
    assert 'first.txt does not hold "Hello"' in printed


@pytest.mark.slow
@pytest.mark.parametrize("language", ["c", "c++"])
def test_a_rest_project_passes_its_tests_and_they_notice_a_wrong_declaration(tmp_path, language):
    find_cli("terraform"), find_cli("tofu")
    folder = new_project(tmp_path / "a project", language, "--rest")
    printed = run_tests(folder)
    assert "100%: Checks: 3, Failures: 0" in printed and printed.count("2 passed, 0 failed") == 2
    if language == "c":
        source = folder / "src/item.c"
        source.write_text(source.read_text().replace('.update = "PUT"', '.update = "POST"'))
        assert "no_such_route" in run_tests(folder, "handlers", "tofu", code=2)


@pytest.mark.slow
def test_the_provider_builds_without_check(tmp_path):
    (tmp_path / "check.pc").write_text("Name: check\nDescription:\nVersion: 1\nRequires: absent\n")
    stackctl("provider", "new", "acme/pets", "--output", tmp_path)
    printed = meson(tmp_path, "setup", "build", f"--pkg-config-path={tmp_path},{LIBDIR}/pkgconfig")
    assert "Install Check" in printed
    meson(tmp_path, "compile", "-C", "build")
    assert (tmp_path / "build/terraform-provider-pets").exists()


@pytest.mark.slow
def test_a_run_path_is_refused_in_a_standalone_build(project, tmp_path):
    done = subprocess.run(["meson", "setup", tmp_path, "-Dstandalone=true"], cwd=project,
                          env=build_env(), text=True, capture_output=True)
    assert done.returncode == 1 and "take -rpath out of LDFLAGS" in done.stdout


@pytest.mark.parametrize("language, source, header", [("c", "c", "h"), ("c++", "cpp", "hpp")])
@pytest.mark.parametrize("options, resource", [([], "file"), (["--rest"], "item")])
def test_the_address_and_language_are_filled_in_everywhere(tmp_path, language, source, header,
                                                           options, resource):
    stackctl("provider", "new", "Registry.Example.com:8443/Acme/Dogs2", "--output", tmp_path,
             "--language", language, *options)
    files = snapshot(tmp_path)
    assert f"examples/resources/dogs2_{resource}/resource.tf" in files
    assert b'"registry.example.com:8443/acme/dogs2"' in files[f"src/provider.{source}"]
    assert {name[4:] for name in files if name.startswith("src/")} == {
        f"{resource}.{source}", f"main.{source}", f"provider.{source}", f"provider.{header}"}
    assert re.findall(rb"@[A-Z]+[@ ]", b"".join(files.values())) == [b"@BUILD@"]
    assert (b"DOGS2_URL" in files["README.md"]) == (b"rest.h" in files[f"src/provider.{header}"]) \
        == (resource == "item")


def test_the_examples_are_formatted(project, tf):
    stackctl("provider", "new", "acme/pets", "--rest", cwd=tf.dir)
    for folder in (project, tf.dir):
        tf.run("fmt", "-check", "-recursive", "-diff", str(folder))


def test_nothing_is_written_if_one_file_exists(tmp_path):
    (tmp_path / "meson.build").write_text("mine")
    done = stackctl("provider", "new", "acme/pets", "--output", tmp_path, code=1)
    assert "meson.build already exists" in done.stderr
    assert snapshot(tmp_path) == {"meson.build": b"mine"}


@pytest.mark.parametrize("address, message", [
    ("pets", "write NAMESPACE/TYPE"),
    ("https://example.com/acme/pets", "write NAMESPACE/TYPE"),
    ("acme/my_pets", "letters, digits and single dashes"),
    ("acme/my-pets", "would start every resource's name"),
    ("acme/9lives", "starts with a letter"),
    ("acme/terraform-provider-pets", "the type of terraform-provider-pets is pets"),
])
def test_a_bad_address_is_explained(tmp_path, address, message):
    assert message in stackctl("provider", "new", address, cwd=tmp_path, code=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments, code, message", [
    ([], 2, "usage: ./release.sh KITS"),
    (["--signing-key", "KEY"], 2, "usage: ./release.sh KITS"),
    (["nowhere", "--unsigned"], 1, "Run ./prepare-standalone.sh linux_amd64"),
])
def test_the_release_command_says_what_it_lacks(tmp_path, arguments, code, message):
    stackctl("provider", "new", "acme/pets", "--output", tmp_path)
    done = subprocess.run(["./release.sh", *arguments], cwd=tmp_path, text=True,
                          capture_output=True, env=build_env(PATH=f"{BIN}:{os.environ['PATH']}"))
    assert done.returncode == code and message in done.stderr
