"""Installing beside what a user already has: XDG folders, CLI configs and a plugin cache."""
import json
import os
import re
import shutil
import socket
import subprocess

import pytest

from support.control_plane import stackctl
from support.executables import elf
from support.guide import fences, readers_env
from support.paths import BIN, GO_CLOUDINIT_PLUGINS, ROOT, missing
from support.registry import RegistryServer, publish, snapshot
from support.terraform import Terraform

STACK = BIN / "terraform-provider-stack"
CLOUDINIT = BIN / "terraform-provider-cloudinit"
TOKEN = "FAKE-registry-token"
BLOCK = 'provider_installation {\n  filesystem_mirror { path = "/elsewhere" }\n}\n'


def install(tf, *arguments, code=0):
    names = ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG",
             "TF_PLUGIN_CACHE_DIR")
    return stackctl("provider", "install", *arguments, code=code,
                    env={name: tf.env[name] for name in names if name in tf.env})


def use_xdg(tf):
    """Returns OpenTofu's folder."""
    del tf.env["TF_CLI_CONFIG_FILE"]
    tf.env["XDG_CONFIG_HOME"] = str(tf.home / "config")
    (tf.home / "config/opentofu").mkdir(parents=True)
    return tf.home / "config/opentofu"


def configs_read(tf):
    said = tf.run("version", env={"TF_LOG": "info"}).stderr
    return set(re.findall(r"Loading CLI configuration from (.*)", said))


def commands_in(page, phrase):
    (found,) = [text for _, text in fences((ROOT / "docs" / page).read_text()) if phrase in text]
    return found


def in_shell(tf, script, env):
    return subprocess.run(["sh", "-ec", script], cwd=tf.dir, env=env, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


@pytest.mark.parametrize("data_home", [None, "{}/data", "relative"])
def test_install_hides_no_xdg_settings(tf, data_home):
    credentials = use_xdg(tf) / "credentials.tfrc.json"
    credentials.write_text("{}")
    if data_home:
        tf.env["XDG_DATA_HOME"] = data_home.format(tf.home)
    # The default search includes a provider's own registry, so that is a port of this test's.
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        source = f"127.0.0.1:{unused.getsockname()[1]}/nuonco/stack"
        done = install(tf, STACK, "--address", source)
        assert not done.stdout and not (tf.home / ".terraform.d").exists()
        tf.require(stack=source)
        assert f"Installed {source}" in tf.run("init").text
    assert tf.name != "tofu" or configs_read(tf) == {str(credentials)}


@pytest.mark.parametrize("names, variable", [
    (["config/opentofu/tofurc", "config/opentofu/a.tfrc", "config/opentofu/a.txt"], None),
    (["config/opentofu/tofurc", "config/opentofu/a.tfrc", ".terraform.d/b.tfrc"], None),
    (["config/opentofu/tofurc", "config/opentofu/a.tfrc", ".terraformrc"], None),
    (["config/opentofu/tofurc", ".tofurc", ".terraformrc"], None),
    (["chosen", ".terraformrc", ".terraform.d/b.tfrc"], "TERRAFORM_CONFIG"),
])
def test_install_reads_the_configs_that_the_programs_do(tmp_path, names, variable):
    tofu, terraform = Terraform("tofu", tmp_path), Terraform("terraform", tmp_path / "second")
    use_xdg(tofu)
    if variable:
        tofu.env[variable] = str(tofu.home / names[0])
    terraform.env = tofu.env
    for name in names:
        (tofu.home / name).parent.mkdir(exist_ok=True)
        (tofu.home / name).write_text(BLOCK)
    said = install(tofu, STACK).stderr
    for name in names:
        (tofu.home / name).write_text("")
    assert set(re.findall(r"warning: (.*) has a provider_installation block", said)) == (
        configs_read(tofu) | configs_read(terraform))


def test_a_config_that_names_the_usual_folder_still_gets_it(tmp_path):
    tf = Terraform("terraform", tmp_path)
    use_xdg(tf)
    (tf.home / ".terraformrc").write_text(BLOCK.replace("/elsewhere", "$HOME/.terraform.d/plugins"))
    assert not install(tf, STACK).stdout
    assert (tf.home / ".terraform.d/plugins/registry.terraform.io/nuonco/stack").is_dir()


def test_a_printed_block_goes_where_it_hides_nothing(tmp_path):
    tf = Terraform("tofu", tmp_path)
    tofurc = use_xdg(tf) / "tofurc"
    tofurc.write_text(f"/* {BLOCK} */\n# provider_installation\n")
    assert "warning" not in install(tf, STACK).stderr
    assert f"CLI config ({tofurc})" in install(tf, STACK, "--mirror", tmp_path / "mirror").stderr
    (tf.home / ".terraform.d").mkdir()
    assert "~/.terraformrc" not in install(tf, STACK, "--mirror", tmp_path / "mirror").stderr


@pytest.mark.parametrize("cli, xdg", [("terraform", False), ("tofu", False), ("tofu", True)])
def test_the_manuals_commands_install_the_helper(cli, xdg, tmp_path, registry, module, certificate):
    tf = Terraform(cli, tmp_path)
    folder = use_xdg(tf)
    own = [folder / "tofurc", folder / "credentials.tfrc.json"] if xdg else [tf.home / ".tofurc"]
    for path in own:
        path.write_text("{}")
    if not xdg:
        del tf.env["XDG_CONFIG_HOME"]
    before = configs_read(tf)
    publish(registry, "module", "acme/network/gcp", "1.0.0", module)
    env = readers_env(tf)
    env.update(PATH=f'{BIN}:{env["PATH"]}', SSL_CERT_FILE=str(certificate[0]))
    with RegistryServer(registry, certificate, TOKEN) as server:
        tf.write(TOKEN, "token")
        tf.write(f'module "a" {{\n  source = "{server.host}/acme/network/gcp"\n}}\n')
        script = commands_in("stackctl/registry.md", "credentials_helper")
        script = script.replace("registry.example.com:8443", server.host)
        in_shell(tf, script + "terraform get", env)
    assert (tf.dir / ".terraform/modules/a/main.tf").exists()
    assert before < configs_read(tf)


@pytest.fixture
def sharing(tf, tmp_path):
    """Two modules that run the Go cloudinit provider from one cache."""
    if not GO_CLOUDINIT_PLUGINS.is_dir():
        missing("the Go cloudinit provider")
    other = Terraform(tf.name, tmp_path / "other")
    tf.mirror(GO_CLOUDINIT_PLUGINS)
    (tf.home / "cache").mkdir()
    tf.env["TF_PLUGIN_CACHE_DIR"] = str(tf.home / "cache")
    other.env = dict(tf.env)
    for each in (tf, other):
        each.require(cloudinit="registry.terraform.io/hashicorp/cloudinit")
        each.run("init")
    return tf, other


def runs_ours(tf):
    """Finds out as the manual says, and checks that against the schema."""
    script = commands_in("provider/installing.md", "plugin started")
    script = script.replace("terraform", tf.program)
    (path,) = set(re.findall(r"path=(\S+)", in_shell(tf, script, tf.env)))
    said = subprocess.run([tf.dir / path, "-version"], capture_output=True, text=True)
    is_ours = said.stdout == "terraform-provider-cloudinit 2.4.0\n"
    assert is_ours == (said.returncode == 0)
    assert is_ours == ('"max_size"' in tf.run("providers", "schema", "-json").stdout)
    return is_ours


def test_a_shared_cache_stops_the_install_unless_all_switch(sharing):
    tf, other = sharing
    lock = (tf.dir / ".terraform.lock.hcl").read_text()
    said = install(tf, CLOUDINIT, "--module", tf.dir, code=1).stderr
    assert "holds another build of hashicorp/cloudinit 2.4.0" in said and "--replace-cached" in said
    assert (tf.dir / ".terraform.lock.hcl").read_text() == lock
    assert not (tf.home / ".terraform.d/plugins").exists()
    install(tf, CLOUDINIT, "--module", tf.dir, "--module", other.dir, "--replace-cached")
    tf.mirror(tf.home / ".terraform.d/plugins")
    for each in sharing:
        each.run("init")
    assert runs_ours(tf) and runs_ours(other)
    assert "warning" not in install(tf, CLOUDINIT).stderr


def test_one_module_can_switch_with_a_cache_of_its_own(sharing, tmp_path):
    tf, other = sharing
    cache = tf.env.pop("TF_PLUGIN_CACHE_DIR")
    tf.env["TF_CLI_CONFIG_FILE"] = str(config := tmp_path / "switched.tfrc")
    arguments = [CLOUDINIT, "--mirror", tmp_path / "mirror", "--module", tf.dir,
                 "--address", "registry.terraform.io/hashicorp/cloudinit"]
    for text in ('plugin_cache_dir = "$HOME/cache"', json.dumps({"plugin_cache_dir": cache}),
                 '# plugin_cache_dir = "/old"\nplugin_cache_dir="${HOME}/cache"'):
        config.write_text(text)
        said = install(tf, *arguments, code=1).stderr
        assert f"the plugin cache {cache} holds another build" in said
    (tmp_path / "own").mkdir()
    tf.env["TF_PLUGIN_CACHE_DIR"] = str(tmp_path / "own")
    config.write_text(install(tf, *arguments).stdout.partition("  direct {")[0] + "}\n")
    tf.run("init")
    assert runs_ours(tf) and not runs_ours(other)


@pytest.mark.parametrize("make", [lambda path: path.write_text("another build"), os.mkfifo],
                         ids=["another", "unreadable"])
def test_a_relative_cache_is_looked_for_in_each_module(tmp_path, make):
    cached = tmp_path / "second/cache/example.test/acme/pets/1.0.0/linux_amd64"
    cached.mkdir(parents=True)
    make(cached / "terraform-provider-pets")
    (tmp_path / "first").mkdir()
    executable = elf(tmp_path / "terraform-provider-pets_v1.0.0", 62)
    before = snapshot(tmp_path)
    said = stackctl("provider", "install", executable, "--address=example.test/acme/pets",
                    "--module=first", "--module=second", cwd=tmp_path, code=1,
                    env={"HOME": tmp_path, "TF_PLUGIN_CACHE_DIR": "cache"}).stderr
    assert "the plugin cache second/cache holds another build" in said
    assert snapshot(tmp_path) == before


def test_going_back_as_the_manual_says_plans_no_change(sharing):
    tf, _ = sharing
    install(tf, CLOUDINIT, "--module", tf.dir, "--replace-cached", "--mirror", tf.home / "mirror")
    tf.mirror(tf.home / "mirror")
    tf.write('resource "cloudinit_config" "a" {\n  part { content = "#!/bin/sh" }\n}\n')
    tf.run("init")
    tf.apply()
    assert runs_ours(tf)

    tf.mirror(GO_CLOUDINIT_PLUGINS)
    for folder in tf.home / "cache", tf.dir / ".terraform/providers":
        shutil.rmtree(folder / "registry.terraform.io/hashicorp/cloudinit")
    (tf.dir / ".terraform.lock.hcl").unlink()
    tf.run("init")
    assert not runs_ours(tf)
    tf.assert_no_changes()
