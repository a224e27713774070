"""The guide to testing a module, followed to the letter. A second server plays the real one."""
import json
import re
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.control_plane import stackctl
from support.guide import assert_has_needed_outputs, fences, follow
from support.paths import BIN, ROOT

GUIDE = (ROOT / "docs/provider/testing-a-module.md").read_text()


@pytest.fixture(scope="module")
def providers(tmp_path_factory):
    """A filesystem mirror with the stack provider and a stand-in for hashicorp/aws."""
    folder = tmp_path_factory.mktemp("providers")
    aws = compile_program(folder / "terraform-provider-aws",
                          [Path(__file__).with_name("aws_stand_in.c")], ["libstack-plugin"])
    for source, program in {"hashicorp/aws": aws,
                            "nuonco/stack": BIN / "terraform-provider-stack"}.items():
        stackctl("provider", "install", program, "--address", source, "--provider-version", "1.0.0",
                 "--mirror", folder / "mirror", env={"HOME": folder})
    return folder / "mirror"


@pytest.mark.slow
def test_the_guide(tf, plane, providers):
    tf.needs(terraform=(1, 7), tofu=(1, 8))
    install = plane.add_case("gen2-aws")
    tf.mirror(providers)
    tf.env.update(INSTALL=install.id, NUON_API_URL=plane.url, NUON_API_TOKEN=plane.token,
                  PATH=f'{BIN}:{tf.env["PATH"]}')
    follow(GUIDE, tf)
    assert len(re.findall(r"\b(?:GET|POST) ", plane.log())) == 1 and plane.reports() == []
    assert "FAKE-" not in (tf.dir / "fixtures/aws.json").read_text()
    assert {path.name for path in tf.dir.iterdir()} == {
        ".terraform", ".terraform.lock.hcl", "fixtures", "main.tf", "tests", "wrapper"}

    def check(code):
        return stackctl("serve", "--configs", "fixtures", "--database", tf.home / f"{code}.db",
                        "--", "sh", "tests/check.sh", cwd=tf.dir, code=code,
                        env={**tf.env, "TF_VAR_install_id": install.id,
                             "PATH": f'{tf.home / "bin"}:{tf.env["PATH"]}'})

    check(0)
    body = stackctl("reports", "--database", tf.home / "0.db", "--id=1", "--format=body").stdout
    assert_has_needed_outputs(json.loads(body), "aws")
    module = tf.dir / "main.tf"
    module.write_text(module.read_text().replace("data.stack_config.this.aws.region", '"other"'))
    assert "waiting, because its region is not the install's, us-west-2" in check(1).stderr

    tf.dir /= "wrapper"
    tf.write('variable "nuon_install_id" {}\nvariable "provision_permissions" {}\n'
             'resource "terraform_data" "got" {\n'
             '  input = "${var.nuon_install_id} ${join(",", var.provision_permissions)}"\n}\n',
             "stack/main.tf")
    tf.run("init")
    tf.apply(f"-var=install_id={install.id}")
    assert tf.attributes("terraform_data.got")["output"]["value"] == (
        f"{install.id} eks:CreateCluster,ec2:CreateVpc")


def test_the_guide_has_at_most_15_lines_of_shell():
    lines = [line for info, content in fences(GUIDE) for line in content.splitlines()
             if info.startswith("sh ") or (info == "console" and line.startswith("$ "))]
    assert 5 < len(lines) <= 15
