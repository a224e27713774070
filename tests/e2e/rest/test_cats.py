"""examples/cat-api, against its own server with the habits that real APIs have."""
import base64
import json
import runpy
import subprocess

import pytest

from support.compiler import compile_program
from support.mock_server import MockServer, Reply
from support.packaging import formatted_lines
from support.paths import DATA, EXAMPLES
from support.sdk import block, diagnostics, resource

CAT_API = EXAMPLES / "cat-api"
EXAMPLE_SERVER = runpy.run_path(CAT_API / "server.py")


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    program = tmp_path_factory.mktemp("cats") / "terraform-provider-cats"
    return compile_program(program, CAT_API.glob("*.c"), ["libstack-plugin-rest"])


class Api(MockServer):
    """`habit` gets each request and a function that carries it out, and makes the reply."""

    def __init__(self):
        super().__init__()
        self.shelter = EXAMPLE_SERVER["Shelter"]()
        self.habit = lambda request, carry_out: carry_out()
        self.otherwise = lambda request: self.habit(request, lambda: self.carry_out(request))

    def carry_out(self, request):
        if request.headers["Authorization"] != "Bearer meow-meow":
            return Reply(401, {"error": "bad_token"})
        try:
            with self._changed:
                return Reply(*self.shelter.answer(request.method, request.path, request.body))
        except EXAMPLE_SERVER["Refusal"] as refusal:
            return Reply(refusal.status, {"error": refusal.code})

    def rewrite(self, change):
        """From now on each cat in a reply goes through `change`."""
        def habit(_, carry_out):
            reply = carry_out()
            return Reply(reply.status, change(reply.body)) if "id" in reply.body else reply
        self.habit = habit


@pytest.fixture
def api():
    with Api() as server:
        yield server


def connect(tf, url, token="meow-meow"):
    tf.write(block('provider "cats"', f'url = "{url}"', f'token = "{token}"'), "provider.tf")


@pytest.fixture
def cats(tf, program, api):
    tf.override({"example.com/demo/cats": program.parent})
    tf.require(cats="example.com/demo/cats")
    connect(tf, api.url)
    return tf


def test_it_takes_at_most_110_lines_and_keeps_its_schema(program):
    lines = [line for source in CAT_API.glob("*.[ch]") for line in formatted_lines(source) if line]
    assert len(lines) <= 110 and "curl" not in "".join(lines).lower()
    assert json.loads(subprocess.check_output([program, "-schema"])) == json.loads(
        (DATA / "cats-schema.json").read_text())


@pytest.mark.threads
def test_a_wrong_url_or_token_loses_no_cat(cats, api):
    cats.write(resource("cats_cat", "many", "count = 20", 'name = "\\"Zoë\\" ${count.index}"'))
    cats.apply()
    assert api.connections <= 10
    before = cats.instances("cats_cat.many")
    assert len({cat["attributes"]["id"] for cat in before}) == 20
    cats.assert_no_changes()

    for url, token, words in [(f"{api.url}/v2", "meow-meow", "no_such_route"),
                              (api.url, "woof", "bad_token"),
                              (api.url, "meow\\nmeow", "one line")]:
        connect(cats, url, token)
        assert words in cats.apply(code=1).text
        assert cats.instances("cats_cat.many") == before


def test_a_read_that_is_no_cat_deletes_nothing(cats, api):
    cats.write(resource("cats_cat", "it", 'name = "Tom"'))
    cats.apply()
    before = cats.instances("cats_cat.it")
    for body, words in [({"ok": False}, "did not answer with the object"),
                        ([], "did not answer with the object"),
                        (b"", "did not answer with the object"),
                        ({"id": "cat-1"}, "`name`"),
                        ({"id": "cat-2", "name": "Tom"}, "identity")]:
        api.habit = lambda *_, body=body: Reply(body=body)
        assert words in cats.destroy(code=1).text
        assert cats.instances("cats_cat.it") == before
    assert {request.method for request in api.requests} == {"POST", "GET"}


def test_only_the_read_after_an_import_may_correct_the_id(cats, api):
    api.shelter.answer("POST", "/cats", b'{"name": "Tom", "colour": "tabby"}')
    api.on("/cats/tom", Reply(body=api.shelter.answer("GET", "/cats/cat-1", b"")[1]))
    cats.write(resource("cats_cat", "it", 'name = "Tom"'))
    cats.run("import", "cats_cat.it", "tom")
    (stored,) = cats.instances("cats_cat.it")
    assert stored["attributes"]["id"] == "cat-1"
    assert b"unread" not in base64.b64decode(stored.get("private", ""))
    api.rewrite(lambda cat: {**cat, "id": "cat-2"})
    assert "identity" in cats.plan(code=1).text


def test_a_field_of_another_type_leaves_no_orphan(cats, api):
    api.rewrite(lambda cat: {**cat, "toys": {"none": True}})
    cats.write(resource("cats_cat", "it", 'name = "7"'))
    (error,) = diagnostics(cats, "apply")
    assert "toys" in error.text
    (stored,) = cats.instances("cats_cat.it")
    assert (stored["status"], stored["attributes"]["id"]) == ("tainted", "cat-1")

    api.rewrite(lambda cat: {**cat, "name": 7, "revision": str(cat["revision"])})
    cats.apply()
    assert list(api.shelter.cats) == ["cat-2"]
    cats.assert_no_changes()


@pytest.mark.parametrize("change", [
    lambda cat: {key: value for key, value in cat.items() if value},
    lambda cat: {**cat, "toys": cat["toys"] or None, "password": "********", "extra": {"a": [1]},
                 "keys": [{"secret": "shown once"}]},
], ids=["left out", "null and more"])
def test_empty_values_and_fields_that_it_does_not_know(cats, api, change):
    api.rewrite(change)
    for toys in ("[]", '["ball"]', "[]"):
        cats.write(resource("cats_cat", "it", 'name = "Tom"', f"toys = {toys}"))
        cats.apply()
    cats.run("state", "rm", "cats_cat.it")
    cats.run("import", "cats_cat.it", "cat-1")
    cats.assert_no_changes()
    assert api.shelter.cats["cat-1"].revision == 3


@pytest.mark.threads
def test_a_hundred_cats_get_through_a_busy_api_once_each(cats, api):
    def habit(request, carry_out):
        asked = (request.method, request.path, request.body)
        if asked in turned_away:
            return carry_out()
        turned_away.add(asked)
        return Reply(429 if request.method == "POST" else 503, headers={"Retry-After": "0"})

    turned_away, api.habit = set(), habit
    cats.write(resource("cats_cat", "many", "count = 100", 'name = "cat ${count.index}"'))
    cats.apply("-parallelism=100")
    assert len(api.shelter.cats) == 100
    cats.destroy("-parallelism=100", "-refresh=false")
    assert not api.shelter.cats


def test_a_create_whose_answer_is_lost_is_not_sent_again(cats, api):
    api.habit = lambda _, carry_out: carry_out() and Reply(hang_up=True)
    cats.write(resource("cats_cat", "it", 'name = "Tom"'))
    assert "may have" in cats.apply(code=1).text
    assert list(api.shelter.cats) == ["cat-1"]
