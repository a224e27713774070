"""Parts that the original's bytes would damage: encoded, refused, or kept on purpose."""
import pytest

from support.cloudinit import (KEEP_BYTES, block, contents, document, messages, use_original,
                               user_data, write_blocks)
from support.diagnostics import by_resource, diagnostics, pointed_at
from support.hcl import Expression
from support.paths import BIN

FIRST = {"content": "a"}
CONTENT = {
    "latin": {"content": "#cloud-config\n# hunter2 café\n", "content_type": "text/cloud-config"},
    "higher": {"content": "#!/bin/sh\necho hunter2 € 🚀\n"},
    "charset": {"content": "hunter2 é", "content_type": "text/plain; charset=utf-8"},
    "binary": {"content": "hunter2 \x80", "content_type": "application/octet-stream"},
    "first_line": {"content": "--MIMEBOUNDARY\n\nhunter2"},
    "later_line": {"content": "hunter2 MIMEBOUNDARY\n--MIMEBOUNDARY--\nmore"},
    "after_cr": {"content": "hunter2\r--MIMEBOUNDARY\rmore"},
}
HEADERS = {
    "type_lf": {**FIRST, "content_type": "text/plain\n"},
    "type_cr": {**FIRST, "content_type": "text/plain\rhunter2"},
    "merge_lf": {**FIRST, "merge_type": "a\nhunter2"},
    "merge_cr": {**FIRST, "merge_type": "a\rhunter2"},
    "name_lf": {**FIRST, "filename": "a\nhunter2"},
    "name_cr": {**FIRST, "filename": "a\rhunter2"},
    "name_quote": {**FIRST, "filename": 'a"hunter2'},
    "name_backslash": {**FIRST, "filename": "a\\hunter2"},
}
HARMLESS = {
    "ascii": {"content": "#!/bin/sh\necho ~\x7f\0\r"},
    "named": {**FIRST, "filename": "café.sh"},
    "mid_line": {"content": "a --MIMEBOUNDARY\n-MIMEBOUNDARY\n--MIME"},
}
BASE64, SEVEN_BIT = {"transfer_encoding": "base64"}, {"transfer_encoding": "7bit"}
LATER = "terraform_data.later.output"


def configs(parts, **more):
    return {name: {"part": [FIRST, {**part, **more}]} for name, part in parts.items()}


def labels(attributes):
    return [part["Content-Transfer-Encoding"] for part in messages(attributes)]


def rendered(tf):
    return {(resource["mode"], resource["name"]): resource["instances"][0]["attributes"]["rendered"]
            for resource in tf.state()["resources"]}


def actions(tf):
    return {address.split(".")[1]: change["actions"] for address, change in tf.changes().items()}


def assert_names_both_ways_out(error, attribute, cure):
    assert f"part[1].{attribute} " in error["text"]
    assert cure in error["text"]
    assert 'transfer_encoding = "7bit" on the part or in the provider block' in error["text"]
    assert "CLOUDINIT_TRANSFER_ENCODING=7bit" in error["text"]
    assert "hunter2" not in error["text"]


def test_a_new_resource_encodes_exactly_the_parts_that_need_it(tf):
    write_blocks(tf, {**configs({**CONTENT, **HARMLESS}),
                      "own_boundary": {"boundary": "b", "part": [{"content": "--b--\nmore"},
                                                                 CONTENT["first_line"]]}})
    assert by_resource(tf.apply("-json"), "warning") == {}
    for name, part in {**CONTENT, **HARMLESS}.items():
        stored = tf.attributes(f"cloudinit_config.{name}")
        assert contents(stored) == ["a", part["content"]], name
        assert labels(stored) == ["7bit", "base64" if name in CONTENT else "7bit"], name
        assert stored["part"][1]["transfer_encoding"] is None
    assert labels(tf.attributes("cloudinit_config.own_boundary")) == ["base64", "7bit"]
    assert by_resource(tf.assert_no_changes("-json"), "warning") == {}
    tf.assert_no_changes(env=KEEP_BYTES)


def test_the_ephemeral_form_encodes_them_and_refuses_a_broken_header(tf):
    tf.needs(terraform=(1, 10), tofu=(1, 11))
    machine = """
      resource "terraform_data" "machine" {
        provisioner "local-exec" {
          command     = "printf %s \\"$USER_DATA\\" > received"
          environment = { USER_DATA = ephemeral.cloudinit_config.boot.rendered }
        }
      }"""

    def received():
        return {"rendered": (tf.dir / "received").read_text(), "gzip": True, "base64_encode": True}

    tf.write(block("ephemeral", "boot", {"part": list(CONTENT.values())}) + machine)
    tf.apply()
    assert contents(received()) == [part["content"] for part in CONTENT.values()]
    tf.apply("-replace=terraform_data.machine", env=KEEP_BYTES)
    assert b"base64" not in document(received())

    tf.write(block("ephemeral", "boot", {"part": [FIRST, HEADERS["name_quote"]]}) + machine)
    (error,) = [entry for entry in diagnostics(tf.plan("-json", code=1))
                if entry["severity"] == "error"]
    assert_names_both_ways_out(error, "filename", "choose another name")


def test_a_data_source_refuses_content_that_would_be_damaged(tf):
    write_blocks(tf, configs({**CONTENT, **HARMLESS}), modes=("data",))
    errors = by_resource(tf.plan("-json", code=1))
    assert errors.keys() == CONTENT.keys()
    for error in errors.values():
        assert_names_both_ways_out(error, "content", 'transfer_encoding = "base64" on the part')
        assert pointed_at(error).startswith("content")
    assert "holds characters outside ASCII" in errors["latin"]["text"]
    assert 'starts with "--" and the boundary' in errors["later_line"]["text"]

    provider = 'provider "cloudinit" { transfer_encoding = "base64" }\n'
    for more, extra in ((BASE64, ""), ({}, provider)):
        write_blocks(tf, configs(CONTENT, **more), modes=("data",), extra=extra)
        tf.apply()
        for name, part in CONTENT.items():
            assert contents(tf.attributes(f"data.cloudinit_config.{name}"))[1] == part["content"]


@pytest.mark.parametrize("mode", ["data", "resource"])
def test_a_broken_header_fails_the_plan(tf, mode):
    parts = {**HEADERS, "encoded": {**BASE64, **HEADERS["name_lf"]}}
    write_blocks(tf, configs(parts), modes=(mode,))
    errors = by_resource(tf.plan("-json", code=1))
    assert errors.keys() == parts.keys()
    for name, part in parts.items():
        attribute = list(part)[-1]
        cure = "choose another name" if attribute == "filename" else "remove the line break"
        assert_names_both_ways_out(errors[name], attribute, cure)
        assert pointed_at(errors[name]).startswith(attribute)


def test_a_nested_document_is_refused_since_base64_would_hide_its_parts(tf):
    nested = {"content": "--in\n\nhunter2 é\n--in--\n",
              "content_type": "Multipart/mixed; boundary=in"}
    write_blocks(tf, {"boot": {"part": [{**FIRST, "order": 2}, {**nested, "order": 1}]}})
    error = by_resource(tf.plan("-json", code=1))["boot"]
    assert_names_both_ways_out(error, "content", "encode the parts inside it")


def test_each_way_to_ask_for_7bit_gives_the_bytes_of_the_original(tf):
    parts, modes = {**CONTENT, **HEADERS}, ("data", "resource")
    write_blocks(tf, configs(parts), modes)
    use_original(tf)
    tf.apply()
    expected = rendered(tf)
    for name, part in CONTENT.items():
        arrived = messages(tf.attributes(f"cloudinit_config.{name}"))[1].get_payload(decode=True)
        assert arrived != part["content"].encode(), name

    tf.override({"hashicorp/cloudinit": BIN})
    for more, extra, env in ((SEVEN_BIT, "", {}), ({}, "", KEEP_BYTES),
                             ({}, 'provider "cloudinit" { transfer_encoding = "7bit" }\n',
                              {"CLOUDINIT_TRANSFER_ENCODING": "base64"})):
        (tf.dir / "terraform.tfstate").unlink()
        write_blocks(tf, configs(parts, **more), modes, extra)
        assert by_resource(tf.apply("-json", env=env), "warning") == {}
        assert rendered(tf) == expected


def test_a_misspelt_variable_is_an_error(tf):
    write_blocks(tf, configs(HARMLESS), modes=("data",))
    text = tf.plan(code=1, env={"CLOUDINIT_TRANSFER_ENCODING": "8bit"}).text
    assert "CLOUDINIT_TRANSFER_ENCODING" in text and "must be one of: 7bit base64" in text


@pytest.mark.parametrize("writer", ["original", "earlier release"])
def test_stored_damage_plans_no_change(tf, writer):
    parts = {**CONTENT, **HEADERS}
    write_blocks(tf, configs(parts))
    if writer == "original":
        use_original(tf)
    # Releases 0.10.0 and 0.11.0 stored what this variable asks for.
    tf.apply(env=KEEP_BYTES)
    before = rendered(tf)
    tf.override({"hashicorp/cloudinit": BIN})
    warnings = by_resource(tf.assert_no_changes("-json"), "warning")
    assert warnings.keys() == parts.keys()
    assert "The stored document has a damaged part" in warnings["latin"]["text"]
    tf.assert_no_changes("-refresh=false")

    # Each limit fits the stored bytes, and would not fit base64.
    write_blocks(tf, {
        name: {**config, "max_size": len(user_data(tf.attributes(f"cloudinit_config.{name}")))}
        for name, config in configs(parts).items()})
    tf.apply()
    assert rendered(tf) == before
    tf.destroy()
    assert tf.state()["resources"] == []


@pytest.mark.parametrize("packing", [{}, {"gzip": False}, {"gzip": False, "base64_encode": False}])
def test_naming_an_encoding_replaces_only_a_document_stored_with_the_other(tf, packing):
    def write(**encodings):
        write_blocks(tf, {
            name: {**packing, "part": [{**CONTENT["first_line"], "filename": "a", "order": 0},
                                       {**CONTENT["latin"], **encoding, "order": 2},
                                       {**CONTENT["higher"], "order": 1}]}
            for name, encoding in encodings.items()})

    old = {"old_7bit": {}, "old_base64": {}}
    write(**old)
    tf.apply(env=KEEP_BYTES)
    write(**old, new_7bit={}, new_base64={}, was_7bit=SEVEN_BIT, was_base64=BASE64)
    tf.apply()
    write(old_7bit=SEVEN_BIT, old_base64=BASE64, new_7bit=SEVEN_BIT, new_base64=BASE64,
          was_7bit={}, was_base64={})
    assert actions(tf) == {
        "old_7bit": ["update"], "old_base64": ["delete", "create"],
        "new_7bit": ["delete", "create"], "new_base64": ["update"],
        "was_7bit": ["update"], "was_base64": ["update"]}
    tf.apply("saved.tfplan")
    assert labels(tf.attributes("cloudinit_config.old_base64")) == ["base64"] * 3
    assert labels(tf.attributes("cloudinit_config.new_7bit")) == ["base64", "base64", "7bit"]


def test_a_replacement_is_a_new_document(tf):
    write_blocks(tf, configs({"text": CONTENT["latin"], "header": HEADERS["name_quote"]}))
    tf.apply(env=KEEP_BYTES)
    tf.apply("-replace=cloudinit_config.text")
    assert contents(tf.attributes("cloudinit_config.text"))[1] == CONTENT["latin"]["content"]
    write_blocks(tf, configs({"header": HEADERS["name_quote"]}, content="changed"))
    assert "holds a double quote" in tf.apply(code=1).text
    assert tf.attributes("cloudinit_config.header")["part"][1]["content"] == "a"


def test_unknown_values_are_judged_once_they_are_known(tf):
    text = {"part": [{"content": Expression(f"{LATER}[0]")}]}
    tf.write("".join([
        'resource "terraform_data" "later" { input = ["é", "7bit", "a\\nb"] }\n',
        block("resource", "encoded", text), block("data", "refused", text),
        block("resource", "header", {"part": [{**FIRST, "filename": Expression(f"{LATER}[2]")}]}),
        block("resource", "accepted", {"part": [
            {**HEADERS["name_quote"], "transfer_encoding": Expression(f"{LATER}[1]")}]})]))
    tf.plan("-out=saved")
    errors = by_resource(tf.run("apply", "-json", "saved", code=1))
    assert errors.keys() == {"refused", "header"}
    assert "outside ASCII" in errors["refused"]["text"]
    assert "holds a line break" in errors["header"]["text"]
    assert contents(tf.attributes("cloudinit_config.encoded")) == ["é"]


def test_max_size_counts_the_encoded_part(tf):
    config = {"gzip": False, "part": [{"content": "é" * 300}]}
    write_blocks(tf, {"boot": config})
    tf.apply()
    size = len(user_data(tf.attributes("cloudinit_config.boot")))
    write_blocks(tf, {name: {**config, "max_size": size - 1} for name in ("boot", "fresh")})
    errors = by_resource(tf.plan("-json", code=1))
    for name in ("boot", "fresh"):
        assert f"The document is {size} bytes, and max_size" in errors[name]["text"]
