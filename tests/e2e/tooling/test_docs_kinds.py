"""`provider docs`: actions, list resources, examples, and what no page shows."""
import json

import pytest

from support.control_plane import stackctl
from support.registry import snapshot

TEXT = {"attributes": {"text": {"type": "string", "optional": True}}}
ZOO = {
    "resource_schemas": {"zoo_cage": {"block": TEXT}},
    "action_schemas": {"zoo_feed": {"block": {**TEXT, "deprecation_message": "Let them hunt."}}},
    "list_resource_schemas": {"zoo_cage": {"version": 0, "block": TEXT}},
}


def document(folder, providers, *arguments, examples=(), code=0):
    """The pages, and the lines on stderr. Each example file holds its own path."""
    (folder / "schema.json").write_text(json.dumps({"provider_schemas": providers}))
    (folder / "examples").mkdir(exist_ok=True)
    for name in examples:
        (folder / "examples" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "examples" / name).write_text("\n" if "empty" in name else f"# {name}\n")
    done = stackctl("provider", "docs", "schema.json", "--examples", "examples", *arguments,
                    cwd=folder, code=code)
    pages = snapshot(folder / "docs") if (folder / "docs").exists() else {}
    return {name: text.decode() for name, text in pages.items()}, done.stderr.splitlines()


def shown(page):
    return [line[2:] for line in page.splitlines() if line.startswith("# ") and "/" in line]


def test_actions_and_lists_get_pages_until_they_are_gone(tmp_path):
    action = "actions/zoo_feed/action.tf"
    query = "list-resources/zoo_cage/list-resource.tfquery.hcl"
    pages, warnings = document(tmp_path, {"acme/zoo": ZOO}, examples=[action, query])
    assert warnings == []
    assert "## Actions\n\n- [`zoo_feed`](actions/feed.md)\n" in pages["index.md"]
    assert "## List Resources\n\n- [`zoo_cage`](list-resources/cage.md)\n" in pages["index.md"]
    assert "# zoo_feed (Action)\n\n**Deprecated.** Let them hunt.\n" in pages["actions/feed.md"]
    assert "# zoo_cage (List Resource)\n" in pages["list-resources/cage.md"]
    for name, example in [("actions/feed.md", action), ("list-resources/cage.md", query)]:
        assert shown(pages[name]) == [example]
        assert "in a `config` block" in pages[name] and "- `text` (string)\n" in pages[name]

    pages, _ = document(tmp_path, {"acme/zoo": {}})
    assert list(pages) == ["index.md"]


def test_every_example_is_shown_in_order(tmp_path):
    cage = [f"resources/zoo_cage/{name}" for name in (
        "resource.tf", "resource-big.tf", "resource_small.tf", "import-by-identity.tf",
        "import-by-string-id.tf", "import.sh")]
    index = ["provider/provider.tf", "provider/provider-proxy.tf"]
    pages, warnings = document(tmp_path, {"acme/zoo": ZOO}, examples=cage + index)
    assert warnings == []
    assert (shown(pages["resources/cage.md"]), shown(pages["index.md"])) == (cage, index)
    assert shown(pages["resources/cage.md"].split("## Import")[1]) == cage[3:]


def test_what_no_page_shows_draws_a_warning(tmp_path):
    unshown = ["resources/cage/resource.tf", "resources/zoo_cage/main.tf",
               "resources/zoo_cage/resource-empty.tf", "action/zoo_feed/action.tf",
               "list-resources/zoo_cage/list-resource.tf", "resource.tf"]
    unrelated = ["README.md", "tutorial/main.tf", "resources/zoo_cage/.terraform.lock.hcl"]
    zoo = {**ZOO, "state_store_schemas": {"zoo_vault": {}}, "later_schemas": {},
           "resource_identity_schemas": {"zoo_pond": {}}}
    _, warnings = document(tmp_path, {"acme/zoo": zoo}, examples=unshown + unrelated)
    expected = [*(f"examples/{name}" for name in unshown), "state_store_schemas", "zoo_pond"]
    assert len(warnings) == len(expected)
    for phrase in expected:
        assert any(phrase in line and "warning: " in line for line in warnings), phrase


@pytest.mark.parametrize("zoo, message", [
    ({"action_schemas": ["zoo_feed"]}, '"action_schemas" in the schema is an array'),
    ({"provider": {"block": {"attributes": "a"}}}, '"attributes" in the schema is a string'),
    ({"provider": {"block": {"attributes": {"a": 1}}}}, "the attribute a has no schema"),
    ({"functions": {"feed": {"parameters": 1}}}, "the parameters of feed must be an array"),
    ({"resource_identity_schemas": {"zoo_cage": 1}}, "zoo_cage in resource_identity_schemas"),
])
def test_a_part_in_another_shape_is_not_taken_for_empty(tmp_path, zoo, message):
    pages, errors = document(tmp_path, {"acme/zoo": zoo}, code=1)
    assert pages == {} and message in errors[-1]


@pytest.mark.parametrize("others, arguments", [
    ([], []), (["farm"], ["--address", "zoo"]), (["acme/zoo"], ["--address", "zoo"]),
    (["farm", "other/zoo"], ["--address", "acme/zoo"])])
def test_a_schema_may_be_keyed_by_a_bare_name(tmp_path, others, arguments):
    pages, _ = document(tmp_path, {"zoo": ZOO, **{name: {} for name in others}}, *arguments)
    assert "# zoo Provider\n" in pages["index.md"] and "resources/cage.md" in pages


def test_a_bare_name_must_be_a_name(tmp_path):
    _, errors = document(tmp_path, {'zoo"\n': ZOO}, code=1)
    assert "is not a provider's name or address" in errors[-1]
