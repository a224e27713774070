"""The rendered bytes, in all three forms."""
import random
import shutil
import subprocess

import pytest

from support.cloudinit import CASES, KEEP_BYTES, block, contents, document, messages, write_blocks
from support.hcl import Expression, literal
from support.paths import BIN, EXAMPLES

RENDERED = {name: case for name, case in CASES.items() if "rendered" in case}
CONFIGS = {name: case["config"] for name, case in RENDERED.items()}


def assert_renders_cases(tf, prefix):
    assert len(RENDERED) >= 11
    for name, case in RENDERED.items():
        found = tf.attributes(f"{prefix}cloudinit_config.{name}")
        assert (found["rendered"], found["id"]) == (case["rendered"], case["id"]), name


def test_every_case_as_data_source_and_resource(tf):
    tf.env.update(KEEP_BYTES)
    write_blocks(tf, CONFIGS, modes=("data", "resource"))
    assert "deprecated" not in tf.apply().text.lower()
    assert_renders_cases(tf, "data.")
    assert_renders_cases(tf, "")
    assert tf.attributes("cloudinit_config.plain-minimal")["boundary"] == "MIMEBOUNDARY"
    assert tf.attributes("cloudinit_config.plain-minimal")["part"] == [
        {"content": "a", "content_type": "text/plain", "filename": None, "merge_type": None,
         "order": None, "transfer_encoding": None}]
    tf.assert_no_changes()
    tf.destroy()
    assert tf.state()["resources"] == []


def test_cases_without_damage_need_no_setting(tf):
    whole = RENDERED.keys() - {"base64-unicode-nul", "plain-unescaped"}
    write_blocks(tf, {name: CONFIGS[name] for name in whole}, modes=("data", "resource"))
    tf.apply()
    for name in whole:
        for prefix in ("data.", ""):
            found = tf.attributes(f"{prefix}cloudinit_config.{name}")
            assert found["rendered"] == RENDERED[name]["rendered"], name


def test_terraform_from_before_ephemeral_values(old_tf):
    write_blocks(old_tf, CONFIGS, modes=("data", "resource"))
    old_tf.apply(env=KEEP_BYTES)
    assert_renders_cases(old_tf, "")


def test_the_ephemeral_form_renders_the_same_and_stores_nothing(tf):
    tf.needs(terraform=(1, 10), tofu=(1, 11))
    case = CASES["gzip-three-parts"]
    tf.write(block("ephemeral", "boot", case["config"]) + """
      resource "terraform_data" "machine" {
        provisioner "local-exec" {
          command     = "printf %s \\"$USER_DATA\\" > received"
          environment = { USER_DATA = ephemeral.cloudinit_config.boot.rendered }
        }
      }""")
    tf.apply()
    assert (tf.dir / "received").read_text() == case["rendered"]
    assert case["rendered"] not in (tf.dir / "terraform.tfstate").read_text()


def test_order_sorts_the_document_and_not_the_state(tf):
    shuffled = {}
    for name, config in CONFIGS.items():
        parts = [{**part, "order": 10 * (index - 1)} for index, part in enumerate(config["part"])]
        shuffled[name] = {**config, "part": parts[1:] + parts[:1]}
    ties = [{"content": str(index), "order": index % 2} for index in range(40)]
    write_blocks(tf, {**shuffled, "ties": {"part": ties}})
    tf.apply(env=KEEP_BYTES)
    assert_renders_cases(tf, "")
    found = tf.attributes("cloudinit_config.ties")
    assert contents(found) == [str(index) for index in [*range(0, 40, 2), *range(1, 40, 2)]]
    assert [part["content"] for part in found["part"]] == [part["content"] for part in ties]


def test_email_reads_the_same_parts_back(tf):
    parts = [
        {"content": "#cloud-config\npackages: [jq]\n", "content_type": "text/cloud-config",
         "filename": "base.yaml", "merge_type": "list(append)+dict()"},
        {"content": "", "content_type": "text/plain"},
        {"content": "one\r\ntwo", "content_type": "text/x-shellscript", "filename": "a b.sh"},
        {"content": "Zürich 東京\n--MIMEBOUNDARY\n\0" * 20, "content_type": "text/plain",
         "transfer_encoding": "base64"},
        *({"content": "x" * size, "content_type": "text/plain", "transfer_encoding": "base64"}
          for size in (0, 1, 56, 57, 58, 114)),
        {"content": "as it is", "content_type": "text/plain", "transfer_encoding": "7bit"},
    ]
    configs = {"packed": {"part": parts}, "encoded": {"gzip": False, "part": parts},
               "plain": {"gzip": False, "base64_encode": False, "part": parts}}
    write_blocks(tf, configs, modes=("data",))
    tf.apply()
    for name in configs:
        found = tf.attributes(f"data.cloudinit_config.{name}")
        assert contents(found) == [part["content"] for part in parts]
        assert [(part.get_content_type(), part.get_filename(), part["X-Merge-Type"],
                 part["Content-Transfer-Encoding"]) for part in messages(found)] == [
            (part["content_type"], part.get("filename"), part.get("merge_type"),
             part.get("transfer_encoding", "7bit")) for part in parts]
        assert document(found).isascii()
        assert max(map(len, document(found).splitlines())) == 76


def test_five_megabytes_of_content(tf):
    content = random.Random(1).randbytes(2_500_000).hex()
    tf.write(content, "large.txt")
    part = {"content": Expression('sensitive(file("large.txt"))')}
    write_blocks(tf, {"large": {"part": [part]}}, modes=("data",))
    tf.apply()
    assert contents(tf.attributes("data.cloudinit_config.large")) == [content]


def test_parts_from_a_dynamic_block_that_is_unknown_at_plan_time(tf):
    def write(texts):
        later = f'resource "terraform_data" "later" {{ input = {literal(texts)} }}\n'
        tf.write(later + "".join(f"""
          {mode} "cloudinit_config" "boot" {{
            max_size = 1000
            dynamic "part" {{
              for_each = terraform_data.later.output
              content {{ content = part.value }}
            }}
          }}
          """ for mode in ("data", "resource")))

    for texts in (["a", "b"], ["c"]):
        write(texts)
        tf.apply()
        assert contents(tf.attributes("data.cloudinit_config.boot")) == texts
        assert contents(tf.attributes("cloudinit_config.boot")) == texts
    tf.assert_no_changes()
    write([])
    assert "`part` needs at least 1" in tf.apply(code=1).text


def test_the_example(tf):
    shutil.copytree(EXAMPLES / "cloudinit", tf.dir, dirs_exist_ok=True)
    tf.apply()
    found = tf.attributes("data.cloudinit_config.web")
    assert tf.outputs()["user_data_base64"] == found["rendered"]
    assert [part.get_filename() for part in messages(found)] == ["packages.yaml", "welcome.sh"]
    assert "Grüezi" in contents(found)[1]


@pytest.mark.native
def test_libcurl_is_not_loaded():
    listed = subprocess.check_output(["ldd", BIN / "terraform-provider-cloudinit"], text=True)
    assert "libcurl" not in listed
