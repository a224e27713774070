"""Declared lists under `terraform query`, which OpenTofu lacks."""
import pytest

from support.actions_provider import config, query
from support.mock_server import Reply
from support.sdk import block

pytestmark = pytest.mark.parametrize("tf", ["terraform"], indirect=True)
WIDGETS = "/v1/projects/p/widgets"


def listing(kind, name, *lines):
    return block(f'list "shop_{kind}" "{name}"', "provider = shop", *lines)


def names(found):
    return {name: [entry["display_name"] for entry in entries] for name, entries in found.items()}


def widgets(*ids, after=None):
    return Reply(body={"result": [{"id": id, "name": f"w{id}", "labels": "odd"} for id in ids],
                       "meta": {"next": after}})


def test_each_kind_of_paging(shop, shop_api):
    shop.needs(terraform=(1, 14), tofu=None)
    shop_api.on(WIDGETS, widgets(1, 2, after="a&b="))
    shop_api.on(f"{WIDGETS}?after=a%26b%3D", widgets(after=3))
    shop_api.on(f"{WIDGETS}?after=3", widgets(3, after=""))
    shop_api.on(f"{WIDGETS}?color=sky%20blue", widgets(2, after="never"))
    shop_api.on(f"{WIDGETS}/2", Reply(body={"result": {"widget": {"name": "w2", "color": "blue"}}}))
    shop_api.on("/v1/servers", Reply(
        body=[{"id": "a"}, {"id": "old", "state": {"phase": "deleted"}}],
        headers={"Link": ['</first,page>; title="rel=next, <x>"; rel=prev',
                          f'<{shop_api.url}/v1/servers?n=2>; REL = "last next"']}))
    shop_api.on("/v1/servers?n=2", Reply(body=[{"id": "b"}],
                                         headers={"Link": '<x>; ;a="rel=next\\'}))
    shop_api.on("/v1/teams/a%2Fb/members", Reply(body={"value": [{"user": "100%"}],
                                                       "@odata.nextLink": "members?skip=1"}))
    shop_api.on("/v1/teams/a%2Fb/members?skip=1", Reply(body={"value": [{"user": "bo"}]}))
    shop_api.on("/v1/teams/null/members", Reply(body={"value": None}))
    shop_api.on("/v1/teams/bare/members", Reply(body={}))
    for page, found in enumerate([["x", "y"], ["z"], []], 1):
        shop_api.on(f"/v1/groups?p={page}", Reply(body=[{"name": name} for name in found]))

    found, said = query(shop, "".join([
        listing("widget", "cursor", config('project = "p"')),
        listing("widget", "few", "limit = 1", "include_resource = true",
                config('project = "p"', 'colour = "sky blue"')),
        listing("server", "header"), listing("group", "numbered"),
        *(listing("member", name, config(f'team = "{team}"'))
          for name, team in [("linked", "a/b"), ("null", "null"), ("bare", "bare")])]))
    assert not said and names(found) == {
        "cursor": ["w1", "w2", "w3"], "few": ["w2"], "header": ["a", "b"],
        "linked": ["a%2Fb/100%25", "a%2Fb/bo"], "numbered": ["x", "y", "z"]}
    assert found["cursor"][0]["identity"] == {"project": "p", "id": 1}
    assert found["few"][0]["resource_object"]["colour"] == "blue"
    assert not [request for request in shop_api.requests if "never" in request.path]


def test_part_of_a_list_is_not_taken_for_the_whole(shop, shop_api):
    shop.needs(terraform=(1, 14), tofu=None)
    one = [{"user": "ann"}]
    cases = {
        "refused": ({"ok": False}, "did not answer with a list"),
        "nameless": ({"value": [{"team": "nameless"}]}, "did not name a listed object"),
        "strings": ({"value": ["ann"]}, "did not name a listed object"),
        "circle": ({"value": one, "@odata.nextLink": "members"}, "the same page again"),
        "odd": ({"value": one, "@odata.nextLink": {"href": "x"}}, "is not text"),
        "lost": ({"value": one, "@odata.nextLink": "nowhere"}, "answered 404"),
        "foreign": ({"value": one, "@odata.nextLink": "http://127.0.0.1:1/"}, "another origin"),
    }
    for team, (body, _) in cases.items():
        shop_api.on(f"/v1/teams/{team}/members", Reply(body=body))
    shop_api.on("/v1/servers", Reply(body=[{"id": "a"}], headers={"Link": "/more; rel=next"}))
    lists = [listing("member", team, config(f'team = "{team}"')) for team in cases]
    found, said = query(shop, "".join([*lists, listing("server", "unbracketed")]), code=1)
    assert "Link header has no <URL>" in said["unbracketed"][0]["detail"]
    assert not found
    for team, (_, words) in cases.items():
        assert words in f'{said[team][0]["summary"]} {said[team][0]["detail"]}', team
