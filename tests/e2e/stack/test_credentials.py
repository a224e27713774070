"""Which token is used, and where it may go."""
import pytest

from support.mock_server import Reply
from support.stack_provider import (TOKEN, Hcl, accept_report, aliased, block, config_path,
                                    config_reply, diagnose, gen1_report_path, gen2_report,
                                    provider, read, report, report_path)

EXCHANGE = "/v1/oidc/token"


def bearer(server, path):
    (request,) = server.sent_to(path)
    return request.headers["Authorization"].removeprefix("Bearer ")


def exchanged(token, expires_at):
    return Reply(body={"authenticated": True, "token": token, "expires_at": expires_at})


def test_arguments_win_over_the_environment(tf, server):
    tf.write("\ufefffrom-file\r\n", "token")
    settings = {"argument": {"api_token": " from-argument\n", "api_token_file": "token"},
                "file": {"api_token_file": "token"}, "environment": {"api_token": " "}}
    module = ""
    for name, arguments in settings.items():
        server.on(config_path(name), config_reply())
        module += (provider(alias=name, **arguments)
                   + read(name, provider=aliased(name), install_id=name))
    tf.write(module)
    tf.plan(env={"NUON_API_URL": server.url, "NUON_API_TOKEN": "from-environment",
                 "NUON_OIDC_TOKEN": "unused", "NUON_ORG_ID": "org"})
    for name in settings:
        assert bearer(server, config_path(name)) == f"from-{name}"
    assert len(server.requests) == len(settings)


def test_missing_credentials_are_listed(tf, server):
    tf.write(provider(api_url=server.url) + read("this", install_id="this"))
    tf.run("validate")
    detail = diagnose(tf.plan, code=1)["this"].detail
    assert "NUON_API_TOKEN" in detail and "OIDC" in detail
    assert server.requests == []


@pytest.mark.threads
def test_concurrent_reads_share_one_oidc_exchange(tf, server):
    server.on(EXCHANGE, Reply(503), exchanged("api-token", "2999-01-01T00:00:00Z"))
    server.on(config_path("this"), config_reply())
    tf.write(provider(api_url=server.url, org_id="org1")
             + read("this", count=10, install_id="this"))
    tf.plan(env={"NUON_OIDC_TOKEN": "id-token"})
    assert [request.json for request in server.sent_to(EXCHANGE)] == [
        {"org_id": "org1", "token": "id-token"}] * 2
    reads = server.sent_to(config_path("this"))
    assert [request.headers["Authorization"] for request in reads] == ["Bearer api-token"] * 10


def test_an_expired_token_is_renewed(tf, server):
    server.on(EXCHANGE, exchanged("old", "2001-01-01T00:00:00Z"),
              exchanged("new", "2999-01-01T00:00:00Z"))
    server.on(config_path("first"), config_reply(runner_id="second"))
    server.on(config_path("second"), config_reply())
    tf.write(provider(api_url=server.url, org_id="org1") + read("first", install_id="first")
             + read("second", install_id=Hcl("data.stack_config.first.runner_id")))
    tf.plan(env={"NUON_OIDC_TOKEN": "id-token"})
    assert bearer(server, config_path("second")) == "new"


def test_another_origin_gets_the_token_only_once_the_config_confirms_it(tf, server, other_server):
    module = provider(api_url=server.url, api_token=TOKEN)
    for name, origin in {"confirmed": other_server, "unconfirmed": server}.items():
        server.on(config_path(name), config_reply(phone_home_url=origin.url + report_path(name)))
        module += gen2_report(other_server, name)
    tf.write(module + report("other_install", phone_home_url=server.url + report_path("x")))

    found = diagnose(tf.apply, code=1)
    assert {name: entry.argument for name, entry in found.items()} == {
        "unconfirmed": "phone_home_url", "other_install": "phone_home_url"}
    assert [request.path for request in other_server.requests] == [report_path("confirmed")]
    assert bearer(other_server, report_path("confirmed")) == TOKEN
    assert all(request.method == "GET" for request in server.requests)


def test_no_redirect_carries_a_secret_away_or_turns_a_report_into_a_get(tf, server, other_server):
    def away(request):
        return Reply(307, headers={"Location": other_server.url + request.path})

    module = provider(api_url=server.url, api_token=TOKEN)
    module += read("read", install_id="read") + gen2_report(server, "gen2")
    module += report("gen1", phone_home_id="ph1") + gen2_report(server, "see_other")
    for path in config_path("read"), report_path("gen2"), gen1_report_path("gen1", "ph1"):
        server.on(path, away)
    server.on(report_path("see_other"), Reply(303, headers={"Location": "/elsewhere"}))
    server.on("/elsewhere", lambda request: Reply(200 if request.method == "GET" else 405))
    tf.write(module)

    assert set(diagnose(tf.plan, code=1)) == {"read"}
    server.on(config_path("read"), config_reply())
    assert set(diagnose(tf.apply, code=1)) == {"gen1", "gen2", "see_other"}
    assert other_server.requests == []
    assert all(request.method == "POST" for request in server.sent_to("/elsewhere"))


def test_the_stack_stack_gets_the_token_and_plain_http_elsewhere_does_not(tf, server):
    # Everything goes to `server` as a proxy, so these names are never looked up.
    base, stack, vendor = (f"http://{host}.nuon.invalid" for host in ("runner", "stack", "vendor"))
    server.on(stack + config_path("moved"), config_reply(cloud="gcp"))
    server.on(stack + report_path("stack"), accept_report)
    server.on(base + config_path("plain"),
              config_reply(phone_home_url=vendor + report_path("plain")))
    tf.write(provider(api_url=base, api_token=TOKEN, proxy_url=server.url)
             + read("moved", install_id="moved"))
    refused = diagnose(tf.plan, code=1)["moved"]
    assert "would cross the network in clear" in refused.detail and server.requests == []
    assert "-refresh=false" not in refused.detail

    tf.write(provider(api_url=base, api_token=TOKEN, proxy_url=server.url, allow_http=True)
             + read("moved", install_id="moved")
             + report("stack", phone_home_url=stack + report_path("stack"))
             + report("plain", phone_home_url=vendor + report_path("plain")))

    (failure,) = diagnose(tf.apply, code=1).values()
    assert failure.name == "plain" and "HTTPS" in failure.detail
    assert [request.path for request in server.requests[:2]] == [
        base + config_path("moved"), stack + config_path("moved")]
    assert bearer(server, stack + report_path("stack")) == TOKEN
    assert not any(request.path.startswith(vendor) for request in server.requests)


@pytest.mark.parametrize("setting", ["api_url", "api_token"])
def test_an_unknown_setting_never_falls_back(tf, server, other_server, setting):
    settings = {"api_url": server.url, "api_token": TOKEN}
    module = (block('resource "terraform_data" "late"', input=settings[setting])
              + provider(**{**settings, setting: Hcl("terraform_data.late.output")}))
    tf.env.update(NUON_API_URL=other_server.url, NUON_API_TOKEN="other-credentials")

    tf.write(module + read("early", install_id="this") + gen2_report(server, "this"))
    assert diagnose(tf.plan, code=1)["early"].severity == "error"
    assert server.requests == []

    server.on(config_path("this"), config_reply(cloud="gcp"))
    tf.write(module + read("late", install_id="this", depends_on=Hcl("[terraform_data.late]"))
             + gen2_report(server, "this", depends_on=Hcl("[data.stack_config.late]")))
    tf.apply()
    # The second read is the report's check for a stale plan.
    assert [request.headers["Authorization"]
            for request in server.sent_to(config_path("this"))] == [f"Bearer {TOKEN}"] * 2
    assert bearer(server, report_path("this")) == TOKEN
    assert other_server.requests == []
