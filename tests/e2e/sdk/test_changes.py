"""What a handler can ask: what has changed, and which declaration it serves."""
import json
from pathlib import Path

import pytest

from support.compiler import compile_program
from support.sdk import block, diagnostics, later, outputs, resource


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compile_program(tmp_path_factory.mktemp("changes") / "terraform-provider-changes",
                           [Path(__file__).parent / "changes" / "main.c"], ["libstack-plugin"])


@pytest.fixture
def changes(tf, program):
    tf.needs((1, 11), (1, 11))
    tf.override({"example/changes": program.parent})
    tf.require(changes="example/changes")
    return tf


def thing(name, questions, *lines):
    return resource("changes_thing", name, f"questions = {json.dumps(list(questions))}", *lines)


def assert_answers(tf, expected, *lines):
    tf.write(thing("it", expected, *lines))
    answers = (entry.text.split(": ", 1) for entry in diagnostics(tf, "apply", code=0))
    assert {question: json.loads(text) for question, text in answers} == expected


def test_what_changed_in_a_create_and_an_update(changes):
    assert_answers(
        changes,
        {"apply changed": True, "apply changed /label": True, "apply changed /token": False,
         "apply changed /one/name": False, "apply changed /users/0/name": True,
         "apply added /names": ["Ann", "bob"], "apply removed /names": []},
        'label = "a"', "size = 1", 'tags = { kept = "Yes", edited = "1", gone = "1" }',
        'names = ["Ann", "bob"]', "ports = [80]", 'sized = ["a"]', "extra = { a = 1 }",
        "steps = [{ port = 1 }, { port = 2 }]",
        'rules = [{ name = "Web", port = 80 }, { name = "db", port = 1 }]',
        'users = [{ name = "a", roles = ["r"] }, { name = "b", roles = ["r", "w"] }]')
    assert changes.attributes("changes_thing.it")["stamp"] == "thing"

    changed = {"": True, "/label": False, "/size": True, "/stamp": True, "/tags": True,
               "/tags/kept": False, "/tags/edited": True, "/tags/gone": True, "/tags/new": True,
               "/tags/never": False, "/names": True, "/ports": True, "/sized": False,
               "/extra/0": True, "/one": True, "/one/name": False, "/one/port": True,
               "/steps": True, "/steps/0": False, "/steps/1/port": True, "/steps/2": True,
               "/rules": True, "/users": True, "/users/0": True, "/users/1/name": False,
               "/users/1/roles": True, "/users/2": False}
    answers = {f"changed {path}": truth for path, truth in changed.items()} | {
        "added /names": ["cy"], "removed /names": ["bob"],
        "added /ports": [], "removed /ports": [80], "added /sized": [], "removed /sized": [],
        "added /rules": [{"name": "db", "port": 2}], "removed /rules": [{"name": "db", "port": 1}],
        "added /users/0/roles": ["x"], "added /users/1/roles": [], "removed /users/1/roles": ["w"]}
    assert_answers(
        changes,
        {f"{handler} {question}": answer for question, answer in answers.items()
         for handler in ("plan", "apply")}
        | {"plan changed /token": False, "apply changed /token": True},
        'label = "a"', "size = 2", 'token = "t"', 'tags = { kept = "YES", edited = "2", new = "" }',
        'names = ["ANN", "cy"]', 'sized = ["b"]', "extra = [1]", "one = { port = 1 }",
        "steps = [{ port = 1 }, { port = 3 }, { port = 2 }]",
        'rules = [{ name = "WEB", port = 80 }, { name = "db", port = 2 }]',
        'users = [{ name = "c", roles = ["x"] }, { name = "b", roles = ["r"] },'
        ' { name = "a", roles = ["r"] }]')


MISUSES = {
    "plan changed prior /label": "calls stack_tf_changed with a value that is not a part of `self`",
    "plan changed /lable": 'has no attribute "lable"',
    "plan added /tags": "`tags` has the type map, not set",
    "plan removed /names": "is unknown, but stack_tf_removed needs a wholly known set",
    "plan changed /rules/0/port": "`rules` is a set whose elements have no KEY",
    "read added /ports": "calls stack_tf_added outside `plan`, `create` and `update`",
}


def test_a_misuse_is_explained(changes):
    changes.write(thing("stored", ["read added /ports"]))
    changes.apply()
    changes.write(later("later", '"a"') + thing("stored", ["read added /ports"]) + "".join(
        thing(f"case_{index}", [question], "names = [terraform_data.later.output]", "rules = [{}]")
        for index, question in enumerate(MISUSES) if question.startswith("plan")))
    found = sorted(diagnostics(changes, "plan"), key=lambda entry: entry.owner)
    assert len(found) == len(MISUSES)
    for entry, words in zip(found, MISUSES.values()):
        assert entry.text.startswith("Bug in the provider") and words in entry.text


def contexts(tf, command):
    return {entry.text.removeprefix("Context: ")
            for entry in diagnostics(tf, command, code=0)
            if entry.text.startswith("Context")}


def test_each_declaration_has_its_own_context(changes):
    changes.write(block('provider "changes"', "tell = true") + 'data "changes_cat" "it" {}\n'
                  + 'ephemeral "changes_cat" "it" {}\n' + outputs(it="provider::changes::cat()")
                  + resource("changes_cat", "it", 'id = "a"')
                  + resource("changes_dog", "it", 'id = "a"'))
    assert contexts(changes, "apply") == {"none", "data source", "ephemeral", "cat", "dog"}
    assert changes.outputs() == {"it": "function"}


def test_so_do_actions_and_lists_and_a_listed_resource_keeps_its_own(changes):
    changes.needs(terraform=(1, 14), tofu=None)
    changes.write('action "changes_cat" "it" {}\n')
    assert "Context: action" in changes.apply("-invoke=action.changes_cat.it").text
    changes.write(block('list "changes_cat" "all"', "provider = changes",
                        "include_resource = true"), "main.tfquery.hcl")
    assert contexts(changes, "query") == {"list", "cat"}
