"""What `registry publish module` and `provider release --include` keep out of their archives."""
import json
import tarfile
import zipfile

import pytest

from support.control_plane import stackctl
from support.registry import publish
from support.terraform import CLIS, Terraform


def fill(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)


def published(registry, folder):
    """The names in the archive, and what the command said."""
    said = publish(registry, "module", "a/b/c", "1.0.0", folder).stderr
    with tarfile.open(registry / "modules/a/b/c/1.0.0/module.tar.gz") as opened:
        return set(opened.getnames()), said


@pytest.mark.parametrize("cli", [*CLIS, "old-terraform"])
def test_plans_and_states_are_known_by_content(cli, tmp_path, registry):
    tf = Terraform(cli, tmp_path)
    tf.write('output "key" {\n  value = "FAKE-key"\n  sensitive = true\n}\n')
    tf.plan("-out=plan.out")
    texts = {"plan.json": tf.run("show", "-json", "plan.out").stdout,
             "run.log": tf.run("apply", "-json", "plan.out").stdout,
             "backup": (tf.dir / "terraform.tfstate").read_text(),
             "shown": tf.run("show", "-json").stdout, "outputs": tf.run("output", "-json").stdout}
    for name, text in texts.items():
        (tf.dir / name).write_text(text)
        (tf.dir / f"{name}.utf16").write_text(text, encoding="utf-16")
        (tf.dir / f"{name}.wrapped").write_text(f"[command]/bin/terraform-bin\n{text}::debug::\n")
    for name in ("plan.json", "backup"):
        (tf.dir / f"{name}.cut").write_text(texts[name][:-20])
        (tf.dir / f"{name}.sorted").write_text(json.dumps(
            {**json.loads(texts[name]), "a": "x" * 5000}, sort_keys=True))
    (tf.dir / "backend").write_text(json.dumps(
        {"version": 3, "backend": {"type": "s3", "config": {"secret_key": "FAKE"}, "hash": 1}}))

    harmless = {"README.md": f'A state:\n{texts["backup"]}', "empty": "", "open.tftpl": "{ ${a}",
                "outputs.tf.json": json.dumps(
                    {"output": {"o": {"sensitive": True, "type": "string", "value": "${var.v}"}}}),
                "policy.json": '{"version": 4, "serial": 1, "a": {"lineage": "", "value": 1}}'}
    for name, text in harmless.items():
        (tf.dir / name).write_text(text)
    with zipfile.ZipFile(tf.dir / "function.zip", "w") as archive:
        archive.writestr("tfplan.py", "")
    names, said = published(registry, tf.dir)
    assert names == {"main.tf", "function.zip", *harmless}
    assert "left out plan.out: it is a state, a plan" in said and "FAKE" not in said


def test_private_names_and_variables_stay_out(registry, module):
    variables = ["prod.tfvars", "env/Dev.TFVARS.json", "terraform.tfvars~", "a.tfvars.bak"]
    others = ["environment.tf", "terraform.tfvars.example", "child.tfvars.tftpl", "crash.tf"]
    fill(module, [*variables, *others, ".envrc", "sub/.env.local", ".terragrunt-cache/x/main.tf",
                  "crash.1.log", "prod.tfbackend", "credentials.tfrc.json", "sizes.tfvars"])
    (module / ".terraformignore").write_text("!sizes.tfvars\n")
    names, said = published(registry, module)
    assert names == {"main.tf", ".terraformignore", "sizes.tfvars", *others}
    assert all(f"left out {name}:" in said for name in [*variables, ".terragrunt-cache"])
    assert "warning" not in said


# Terraform applies these only when it uploads a run, so they are worked out from its go-slug
# library.
RULES = [
    ("# a\n\n  b  \r\n", ["b", "x/b"], ["# a", "a", "bb", "B2"]),
    ("/a\nd/e", ["a", "d/e", "x/d/e"], ["x/a", "xd/e"]),
    ("d/\ne/", ["d/a", "x/d/y/a"], ["e", "dd/a"]),
    ("d", ["d/a", "x/d/y/a"], ["dd/a"]),
    ("/*.k\nf?\n[a-c]1\n[^a-c]2\n[!x]3", ["a.k", ".k", "fé", "b1", "d2", "x3"],
     ["d/a.k", "ak", "d/f", "f/g", "d1", "b2", "y3"]),
    ("a/**/z\n/b/**", ["a/z", "a/x/y/z", "b/c/d"], ["a/xz", "x/b/c"]),
    ("c\\+\\+\n\\#a\n$x", ["c++", "#a", "$x"], ["cc"]),
    ("d/\n!d/keep\n!*.k\nno.k", ["d/a", "d/e/a", "no.k"], ["d/keep", "d/e/a.k"]),
    ("d\n!d/e", ["d/a", "d/f/a"], ["d/e/a"]),
    ("/*\n!/main.tf\n!/.terraformignore\n!/modules", ["a", "d/a"], ["modules/x/a"]),
    ("!*\n!t/\n!t/.env.tftpl\n!.git", ["t/.env", "a.tfstate", ".git/config"], ["t/.env.tftpl"]),
    ("*a" * 30 + "b", [], ["a" * 200]),
    ("a.b\n$x\n\\(y\\)\n[]z]", ["a.b", "$x", "(y)", "]", "new\nline/a.b"], ["aXb", "x", "y"]),
]


@pytest.mark.parametrize("rules, ignored, kept", RULES, ids=range(len(RULES)))
def test_terraformignore(registry, module, rules, ignored, kept):
    fill(module, ignored + kept)
    (module / ".terraformignore").write_text(rules, encoding="utf-8-sig")
    assert published(registry, module)[0] == {"main.tf", ".terraformignore", *kept}


def test_a_link_does_not_bring_back_what_is_ignored(registry, module):
    fill(module, ["keys/secret", "keys/public"])
    (module / ".terraformignore").write_text("/keys/secret\nout\n")
    for name, target in [("file", "keys/secret"), ("folder", "keys"), ("out", "..")]:
        (module / name).symlink_to(target)
    names, said = published(registry, module)
    assert names == {"main.tf", ".terraformignore", "keys/public", "folder/public"}
    assert "left out folder/secret: .terraformignore lists it" in said


def test_a_rule_that_cannot_be_followed_publishes_nothing(registry, module):
    for rule, phrase in [("*.{pem,key}", "regular expression"), ("a|b", "regular expression"),
                         ("keys\\prod", "write / in a path"), ("[a", "not closed"),
                         ("[z-a]", "backwards"), ("!", "nothing follows"),
                         ("./keys", "start it with /")]:
        (module / ".terraformignore").write_text(f"# first\n{rule}\n")
        said = publish(registry, "module", "a/b/c", "1.0.0", module, code=1).stderr
        assert ".terraformignore, line 2: " in said and phrase in said
    assert not (registry / "modules").exists()


def test_a_release_leaves_the_same_out_of_what_it_includes(tmp_path, module):
    fill(module, ["terraform.tfstate", ".terraform/a", ".envrc", "notes", "prod.tfvars"])
    fill(tmp_path, ["terraform-provider-pets", ".env", "dev.tfvars", "sizes.tfvars", "NOTICE",
                    ".git/config"])
    (tmp_path / "innocent").symlink_to("dev.tfvars")
    (module / ".terraformignore").write_text("/notes\n.terraformignore\n")
    (tmp_path / ".terraformignore").write_text("NOTICE\n!sizes.tfvars\n")
    left_out = [".env", "dev.tfvars", "innocent", ".git"]
    includes = [module, *left_out, "sizes.tfvars", "NOTICE"]
    said = stackctl("provider", "release", "linux_amd64=terraform-provider-pets",
                    "linux_arm64=terraform-provider-pets", "--provider-version=1.0.0", "--unsigned",
                    *(f"--include={name}" for name in includes),
                    "--output", module / "dist", cwd=tmp_path).stderr
    for platform in ("linux_amd64", "linux_arm64"):
        with zipfile.ZipFile(module / f"dist/terraform-provider-pets_1.0.0_{platform}.zip") as made:
            assert set(made.namelist()) == {"terraform-provider-pets_v1.0.0", "network/main.tf",
                                            "sizes.tfvars", "NOTICE"}
    for name in ("network/terraform.tfstate", "network/prod.tfvars", *left_out):
        assert said.count(f"left out {name}:") == 1
