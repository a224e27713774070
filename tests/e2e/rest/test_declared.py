"""The steps that come from a declaration, seen on the wire and in the state."""
import json

import pytest

from support.mock_server import Reply
from support.sdk import block, diagnostics, resource

WIDGETS = "/v1/projects/a%2Fb/widgets"
NO_CONTENT = Reply(204)
NOT_FOUND = Reply(404, {"error": "not found"})


def take(api, *methods):
    """The requests since the last call that have one of the methods, with their JSON."""
    taken, api.requests = api.requests, []
    return [(request.method, request.path, request.json if request.body else None)
            for request in taken if request.method in methods]


def errors(tf, command="apply"):
    return {error.owner: error.text for error in diagnostics(tf, command)}


def merged(old, patch):
    if not isinstance(patch, dict):
        return patch
    old = old if isinstance(old, dict) else {}
    return {key: merged(old.get(key), patch[key]) if key in patch else old[key]
            for key in {**old, **patch} if patch.get(key, "kept") is not None}


class Widget:
    """It masks its pin, shows each key's secret once, and never names its project."""

    def __init__(self, api):
        self.fields, self.shown = None, set()
        api.on(WIDGETS, self.answer)
        api.on(f"{WIDGETS}/7", self.answer)

    def answer(self, request):
        if self.fields is None and request.method != "POST":
            return Reply(404, {"error": "no_such_widget"})
        if request.method == "DELETE":
            self.fields = None
            return NO_CONTENT
        if request.method == "PATCH":
            assert request.headers["Content-Type"] == "application/merge-patch+json"
        if request.body:
            self.fields = merged(self.fields, request.json["widget"])
        keys = [key if key["keyName"] in self.shown else {**key, "secretKey": key["keyName"] * 9}
                for key in self.fields.get("keys", [])]
        self.shown |= {key["keyName"] for key in keys}
        return Reply(body={"result": {"widget": {**self.fields, "id": "7", "pin": "****",
                                                 "keys": keys}}})


def widget(*lines):
    return resource("shop_widget", "it", 'project = "a/b"', 'name = "w"', *lines)


def test_envelopes_wire_names_and_merge_patches(shop, shop_api):
    stored = Widget(shop_api)
    common = ['pin = "123456"', 'extra = { ports = toset([2, 1]), tls = { on = true, v = 3 } }']
    shop.write(widget(*common, 'colour = "red"', 'labels = { a = "1", b = "2" }', 'note = "x"',
                      'keys = [{ label = "a" }, { label = "b" }]'))
    shop.apply()
    assert take(shop_api, "POST", "GET") == [("POST", WIDGETS, {"widget": {
        "name": "w", "color": "red", "labels": {"a": "1", "b": "2"}, "pin": "123456",
        "extra": {"ports": [1, 2], "tls": {"on": True, "v": 3}},
        "keys": [{"keyName": "a"}, {"keyName": "b"}]}})]
    shop.assert_no_changes()

    changed = [common[0], common[1].replace("v = 3", "v = 4"), 'labels = { a = "1", c = "3" }',
               'keys = [{ label = "c" }, { label = "b" }]']
    shop.write(widget(*changed, 'note = "x"'))
    shop.apply()
    assert take(shop_api, "PATCH") == [("PATCH", f"{WIDGETS}/7", {"widget": {
        "color": None, "labels": {"b": None, "c": "3"}, "extra": {"tls": {"v": 4}},
        "keys": [{"keyName": "c"}, {"keyName": "b"}]}})]
    state = shop.attributes("shop_widget.it")
    assert state["keys"] == [{"label": "c", "secret": "c" * 9}, {"label": "b", "secret": "b" * 9}]
    assert (state["id"], state["project"], state["pin"]) == (7, "a/b", "123456")

    shop.write(widget(*changed, 'note = "only Terraform knows this"')
               + block('data "shop_widget" "it"', 'project = "a/b"', "id = 7")
               + block("output data", "value = data.shop_widget.it", "sensitive = true"))
    assert "1 changed" in shop.apply().text and take(shop_api, "PATCH") == []
    found = shop.outputs()["data"]
    assert found["keys"] == [{"label": "c"}, {"label": "b"}] and found["labels"]["c"] == "3"
    assert "pin" not in found and "note" not in found

    stored.fields = None
    assert 'The API has no shop_widget "a%2Fb/7"' in errors(shop, "plan")["data.shop_widget.it"]
    shop.write(widget())
    assert shop.changes()["shop_widget.it"]["actions"] == ["create"]


def test_wire_names_reach_into_maps_and_objects(shop, shop_api):
    stored = Widget(shop_api)
    shop.write(widget("parts = { width = { size = { width = 1 } }, b = { size = { width = 2 } } }"))
    shop.apply()
    assert stored.fields["parts"] == {"width": {"size": {"w": 1}}, "b": {"size": {"w": 2}}}
    stored.fields["parts"]["b"]["size"]["w"] = 5
    shop.apply()
    assert take(shop_api, "PATCH")[0][2] == {"widget": {"parts": {"b": {"size": {"w": 2}}}}}
    stored.fields["parts"]["b"]["size"] = "large"
    assert 'parts["b"].size' in shop.plan(code=1).text


def test_import_ids(shop, shop_api):
    Widget(shop_api).fields = {"name": "w"}
    shop.write(widget())
    for bad in ("7", "a/b/7", "a%2Fb/seven", "a%2Fb/", "/7", "%FF/7"):
        assert "has the form {project}/{id, a number}" in shop.run(
            "import", "shop_widget.it", bad, code=1).text, bad
    assert 'is "." or ".."' in shop.run("import", "shop_widget.it", "../7", code=1).text
    assert take(shop_api, "GET") == []
    shop.run("import", "shop_widget.it", "a%2Fb/7")
    shop.assert_no_changes()
    shop.destroy()
    assert take(shop_api, "DELETE") == [("DELETE", f"{WIDGETS}/7", None)]


def server_in(phase, name, size="s", **more):
    return Reply(body={"id": name, "size": size, "state": {"phase": phase}, **more})


@pytest.mark.threads
def test_a_create_with_no_body_is_found_by_its_location_and_waited_for(shop, shop_api):
    locations = {"good": "servers/good%201", "late": f"{shop_api.url}/v1/servers/late/",
                 "broken": "/v1/servers/broken", "slow": "/v1/servers/slow",
                 "nameless": "/v1/operations/1", "foreign": "http://127.0.0.1:1/v1/servers/x"}
    shop_api.on("/v1/servers", lambda request: Reply(
        202, headers={"Location": locations[request.json["size"]]}))
    shop_api.on("/v1/servers/good%201", server_in("booting", "good 1", "good"),
                server_in("running", "good 1", "good", address="10.0.0.1"))
    shop_api.on("/v1/servers/late", NOT_FOUND, NOT_FOUND, server_in("stopped", "late", "late"))
    shop_api.on("/v1/servers/broken", server_in("error", "broken", "broken"))
    shop_api.on("/v1/servers/slow", server_in("booting", "slow", "slow"))
    shop.write("".join(resource("shop_server", name, f'size = "{name}"',
                                *([block("timeouts", 'create = "3s"')] * (name == "slow")))
                       for name in locations))
    said = errors(shop)
    assert said.keys() == {f"shop_server.{name}" for name in locations.keys() - {"good", "late"}}
    assert 'The shop_server "broken" has the state.phase "error"' in said["shop_server.broken"]
    assert "`state.phase` to be running or stopped" in said["shop_server.slow"]
    for name in ("nameless", "foreign"):
        assert "Neither its body nor its Location gives the `id`" in said[f"shop_server.{name}"]
    assert {name: [(it["attributes"]["id"], it.get("status"))
                   for it in shop.instances(f"shop_server.{name}")] for name in locations} == {
        "good": [("good 1", None)], "late": [("late", None)], "broken": [("broken", "tainted")],
        "slow": [("slow", "tainted")], "nameless": [], "foreign": []}
    assert shop.attributes("shop_server.good")["address"] == "10.0.0.1"


def test_an_update_and_a_destroy_wait_too(shop, shop_api):
    path = "/v1/servers/a"
    shop_api.on("/v1/servers", server_in("running", "a", address="old"))
    shop.write(resource("shop_server", "it", 'size = "s"'))
    shop.apply()
    assert take(shop_api, "GET", "POST") == [("POST", "/v1/servers", {"size": "s"})]

    shop_api.on(path, server_in("resizing", "a", "xl", address="old"),
                server_in("running", "a", "xl", address="new"))
    shop.write(resource("shop_server", "it", 'size = "xl"'))
    shop.apply("-refresh=false")
    assert take(shop_api, "PUT") == [("PUT", path, {"id": "a", "size": "xl"})]
    assert shop.attributes("shop_server.it")["address"] == "new"

    shop_api.on(path, server_in("error", "a", "xl", address="broken"))
    shop.write(resource("shop_server", "it", 'size = "s"'))
    assert "The object has failed" in shop.apply("-refresh=false", code=1).text
    assert shop.attributes("shop_server.it")["address"] == "broken"

    shop_api.on(path, NOT_FOUND)
    assert 'has no shop_server "a" now' in shop.apply("-refresh=false", code=1).text
    assert shop.attributes("shop_server.it")["size"] == "xl"

    take(shop_api)
    shop_api.on(path, Reply(202), server_in("stopping", "a"), server_in("deleted", "a"))
    shop.destroy("-refresh=false")
    assert [method for method, *_ in take(shop_api, "GET", "DELETE")] == ["DELETE", "GET", "GET"]


def test_a_404_counts_only_if_the_url_is_right(shop, shop_api):
    path = "/v1/teams/red/members/ann"
    shop.write(resource("shop_member", "it", 'team = "red"', 'user = "ann"'))
    shop_api.on(path, NO_CONTENT)
    assert 'Import it with the id "red/ann"' in errors(shop)["shop_member.it"]
    assert take(shop_api, "PUT") == []

    shop_api.on(path, NOT_FOUND, NO_CONTENT)
    shop.apply()
    assert take(shop_api, "PUT") == [("PUT", path, {})]
    shop.assert_no_changes()

    shop_api.on(path, Reply(410))
    for wrong, words in [(NOT_FOUND, "Check the provider's `url`"),
                         (Reply(body="Welcome"), "Check the provider's `url`"),
                         (Reply(500), "answered 500")]:
        shop_api.on("/v1/version", wrong)
        assert words in shop.apply(code=1).text
        assert words in shop.destroy("-refresh=false", code=1).text
        assert shop.instances("shop_member.it")
    shop_api.on("/v1/version", Reply(body={"version": 1}))
    assert shop.changes()["shop_member.it"]["actions"] == ["create"]
    shop.destroy("-refresh=false")


def test_an_object_that_always_exists_is_taken_over_and_only_forgotten(shop, shop_api):
    shop_api.on("/v1/settings", Reply(body={"ok": True}))
    shop_api.on("/v1/settings/show", Reply(body={"motto": "Hi"}))
    shop.write(resource("shop_settings", "it", 'motto = "Hi"'))
    shop.apply()
    assert take(shop_api, "PUT", "POST", "GET") == [("PUT", "/v1/settings", {"motto": "Hi"}),
                                                    ("POST", "/v1/settings/show", None)]
    shop.destroy()
    assert take(shop_api, "PUT", "DELETE") == []
    shop.run("import", "shop_settings.it", "settings")
    assert shop.attributes("shop_settings.it") == {"motto": "Hi"}


def test_a_wrapped_update_and_a_rename(shop, shop_api):
    def answer(request):
        if request.path.endswith("/users"):
            (group["users"].append if request.method == "POST"
             else group["users"].remove)(json.loads(request.body))
        elif request.body:
            group.update(request.json)
        return Reply(body=group)

    group = {"users": ["ann", "bo"]}
    for path in ("", "/old", "/old/users", "/new"):
        shop_api.on(f"/v1/groups{path}", answer)
    shop.write(resource("shop_group", "it", 'name = "old"', 'users = ["ann", "bo"]'))
    shop.apply()
    take(shop_api)
    shop.write(resource("shop_group", "it", 'name = "old"', 'users = ["bo", "cy"]'))
    shop.apply()
    shop.write(resource("shop_group", "it", 'name = "new"', 'users = ["bo", "cy"]'))
    shop.apply()
    assert take(shop_api, "POST", "PUT", "DELETE") == [
        ("POST", "/v1/groups/old/users", "cy"), ("DELETE", "/v1/groups/old/users", "ann"),
        ("PUT", "/v1/groups/old", {"name": "new"})]
    shop.assert_no_changes()
