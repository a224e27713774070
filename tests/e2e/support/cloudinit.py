"""Writes cloudinit_config blocks, reads documents back, and runs the original provider."""
import base64
import email
import gzip
import json

from support.hcl import arguments
from support.paths import DATA, GO_CLOUDINIT_PLUGINS, missing

CASES = {path.stem: json.loads(path.read_text()) for path in (DATA / "cloudinit").glob("*.json")}
# Asks for the original's bytes, even where they arrive damaged.
KEEP_BYTES = {"CLOUDINIT_TRANSFER_ENCODING": "7bit"}


def block(mode, name, config):
    """`mode` is data, resource or ephemeral; config["part"] lists the part blocks."""
    settings = arguments({key: value for key, value in config.items() if key != "part"})
    parts = "".join(f"part {{\n{arguments(part)}}}\n" for part in config["part"])
    return f'{mode} "cloudinit_config" "{name}" {{\n{settings}{parts}}}\n'


def write_blocks(tf, configs, modes=("resource",), extra=""):
    tf.write(extra + "".join(block(mode, name, config)
                             for name, config in configs.items() for mode in modes))


def use_original(tf):
    found = list(GO_CLOUDINIT_PLUGINS.glob("*/hashicorp/cloudinit/2.4.0/*"))
    tf.override({"hashicorp/cloudinit": found[0] if found else missing("The Go provider")})


def user_data(attributes):
    """The bytes that reach the machine."""
    rendered = attributes["rendered"]
    return base64.b64decode(rendered) if attributes["base64_encode"] else rendered.encode()


def document(attributes):
    return gzip.decompress(user_data(attributes)) if attributes["gzip"] else user_data(attributes)


def messages(attributes):
    """The parts as cloud-init reads them: it gives Python's email package text, and not bytes."""
    message = email.message_from_string(document(attributes).decode())
    assert not message.defects
    return message.get_payload()


def contents(attributes):
    return [part.get_payload(decode=True).decode() for part in messages(attributes)]
