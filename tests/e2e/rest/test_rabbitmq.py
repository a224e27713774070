"""examples/rabbitmq on a real broker."""
import re
import shutil

import pytest

from support.actions_provider import config, query
from support.compiler import compile_program
from support.packaging import formatted_lines
from support.paths import EXAMPLES
from support.rabbitmq import ADMIN, Broker
from support.sdk import block, outputs

EXAMPLE = EXAMPLES / "rabbitmq"
VHOST, USER = "/api/vhosts/shop%2Feu", "/api/users/shop"
PERMISSIONS, ORDERS = "/api/permissions/shop%2Feu/shop", "/api/queues/shop%2Feu/orders"
IMPORT_IDS = {"rabbitmq_vhost.shop": "shop/eu", "rabbitmq_user.shop": "shop",
              "rabbitmq_permissions.shop": "shop%2Feu/shop",
              "rabbitmq_queue.orders": "shop%2Feu/orders",
              "rabbitmq_queue.invoices": "shop%2Feu/invoices 100%"}


@pytest.fixture(scope="module")
def broker(tmp_path_factory):
    with Broker(tmp_path_factory.mktemp("broker")) as running:
        yield running


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    program = tmp_path_factory.mktemp("rabbitmq") / "terraform-provider-rabbitmq"
    return compile_program(program, EXAMPLE.glob("*.c"), ["libstack-plugin-rest"])


def test_each_resource_takes_at_most_15_lines_beside_its_attributes():
    sources = set(EXAMPLE.glob("*.c")) - {EXAMPLE / "main.c"}
    assert len(sources) == 4
    for source in sources:
        text = "\n".join(formatted_lines(source))
        rest, cuts = re.subn(r"(?s)static const stack_tf_attribute .*?\n};", "", text)
        assert cuts == 1 and len(rest.split("\n")) <= 15, source.name


def signs_in(broker, password):
    return broker.ask("GET", "/api/whoami", user=("shop", password))[0] == 200


def actions(tf):
    return {address: " ".join(change["actions"]) for address, change in tf.changes().items()
            if change["actions"] != ["no-op"]}


def create(tf, broker):
    assert "5 added" in tf.apply().text
    assert signs_in(broker, "first password")
    assert broker.ask("GET", PERMISSIONS)[1] == {
        "vhost": "shop/eu", "user": "shop", "configure": "", "write": "^orders$", "read": ".*"}
    assert broker.ask("GET", ORDERS)[1]["arguments"] == {"x-max-length": 1000,
                                                         "x-overflow": "reject-publish"}
    assert "first password" not in (tf.dir / "terraform.tfstate").read_text()
    tf.assert_no_changes()


def change_the_password(tf, broker):
    tf.env["TF_VAR_shop_password"] = "second password"
    tf.write((tf.dir / "main.tf").read_text().replace("password_version = 1",
                                                      "password_version = 2"))
    assert "0 added, 1 changed" in tf.apply().text
    assert signs_in(broker, "second password") and not signs_in(broker, "first password")


def correct_drift(tf, broker):
    broker.ask("PUT", VHOST, {"description": "Mine now"})
    broker.ask("PUT", USER, {"password": "other", "tags": ["administrator"]})
    broker.ask("DELETE", PERMISSIONS)
    broker.ask("DELETE", ORDERS)
    broker.ask("PUT", ORDERS, {"durable": True})
    assert actions(tf) == {"rabbitmq_vhost.shop": "update", "rabbitmq_user.shop": "update",
                           "rabbitmq_permissions.shop": "create",
                           "rabbitmq_queue.orders": "delete create"}
    tf.apply()
    assert broker.ask("GET", USER)[1]["tags"] == ["management"]
    assert signs_in(broker, "second password")
    tf.assert_no_changes()


def survive_a_wrong_url(tf, broker):
    before = tf.state()["resources"]
    said = tf.apply(env={"RABBITMQ_URL": f"{broker.url}/api"}, code=1).text
    assert "check the provider's `url`" in said and tf.state()["resources"] == before


def look_up(tf):
    tf.write(block('data "rabbitmq_user" "it"', 'name = "shop"')
             + outputs(user="data.rabbitmq_user.it"), "data.tf")
    tf.apply()
    assert tf.outputs() == {"user": {"name": "shop", "tags": ["management"]}}
    (tf.dir / "data.tf").unlink()
    if tf.name == "terraform":
        found, _ = query(tf, block('list "rabbitmq_queue" "queues"', "provider = rabbitmq",
                                   config('vhost = "shop/eu"'))
                         + block('list "rabbitmq_vhost" "vhosts"', "provider = rabbitmq"))
        assert {name: sorted(entry["display_name"] for entry in entries)
                for name, entries in found.items()} == {
            "queues": ["shop%2Feu/invoices 100%25", "shop%2Feu/orders"], "vhosts": ["/", "shop/eu"]}


def import_all(tf):
    (tf.dir / "terraform.tfstate").unlink()
    assert 'Import it with the id "shop/eu"' in tf.apply(code=1).text
    tf.write("".join(block("import", f"to = {address}", f'id = "{id}"')
                     for address, id in IMPORT_IDS.items()), "imports.tf")
    # No read can tell the password's version, so the user gets the password once more.
    assert "5 imported, 0 added, 1 changed, 0 destroyed" in tf.apply().text
    tf.assert_no_changes()


def test_a_whole_life(tf, broker, program):
    tf.needs(terraform=(1, 14), tofu=(1, 11))
    shutil.copy(EXAMPLE / "main.tf", tf.dir)
    tf.override({"example.com/demo/rabbitmq": program.parent})
    tf.env.update(RABBITMQ_URL=broker.url, RABBITMQ_USERNAME=ADMIN[0], RABBITMQ_PASSWORD=ADMIN[1],
                  TF_VAR_shop_password="first password")
    create(tf, broker)
    change_the_password(tf, broker)
    correct_drift(tf, broker)
    survive_a_wrong_url(tf, broker)
    look_up(tf)
    import_all(tf)
    assert "5 destroyed" in tf.destroy().text
    assert [broker.ask("GET", path)[0] for path in (VHOST, USER)] == [404, 404]
