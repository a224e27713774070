"""What cloud-init makes of text outside ASCII, and the warning about it."""
import email

from support.cloudinit import document, write_blocks
from support.diagnostics import by_resource, pointed_at
from support.hcl import Expression

TEXT = "#cloud-config\n# hunter2 café €\n"
DAMAGED = {
    "unset": {"content": TEXT},
    "labelled": {"content": TEXT, "transfer_encoding": "7bit"},
    "charset": {"content": TEXT, "content_type": "text/cloud-config; charset=utf-8"},
    "binary": {"content": TEXT, "content_type": "application/octet-stream"},
}
INTACT = {
    "encoded": {"content": TEXT, "transfer_encoding": "base64"},
    "ascii": {"content": "#!/bin/sh\necho ~\x7f\n"},
    "named": {"content": "a", "filename": "café.sh"},
}


def as_cloud_init_reads(attributes):
    """It parses text and not bytes, which is what does the damage."""
    message = email.message_from_string(document(attributes).decode("utf-8"))
    return message.get_payload()[1].get_payload(decode=True)


def test_exactly_the_parts_that_arrive_damaged_draw_a_warning(tf):
    write_blocks(tf, {name: {"part": [{"content": "a"}, part]}
                      for name, part in {**DAMAGED, **INTACT}.items()})
    warnings = by_resource(tf.apply("-json"), "warning")
    assert warnings.keys() == DAMAGED.keys()
    for name, warning in warnings.items():
        assert "part[1].content holds characters outside ASCII" in warning["text"]
        assert 'transfer_encoding = "base64"' in warning["text"]
        assert "hunter2" not in warning["text"]
        assert pointed_at(warning).startswith("content")
        stored = tf.attributes(f"cloudinit_config.{name}")
        assert TEXT.encode() in document(stored)
        assert as_cloud_init_reads(stored) == b"#cloud-config\n# hunter2 caf\xe9 \\u20ac\n"
    for name, part in INTACT.items():
        stored = tf.attributes(f"cloudinit_config.{name}")
        assert as_cloud_init_reads(stored) == part["content"].encode()


def test_the_warning_waits_for_unknown_values(tf):
    write_blocks(tf, {
        "text": {"part": [{"content": Expression("terraform_data.later.output[0]")}]},
        "cured": {"part": [{"content": "é",
                            "transfer_encoding": Expression("terraform_data.later.output[1]")}]},
    }, extra='resource "terraform_data" "later" { input = ["é", "base64"] }\n')
    assert by_resource(tf.plan("-json", "-out=saved"), "warning") == {}
    assert by_resource(tf.run("apply", "-json", "saved"), "warning").keys() == {"text"}
