/* No credential crosses the network in clear unless that is allowed. The resolver of these tests
 * gives loopback for names under .test, which libstack takes for other hosts. */
#include "fixture.h"

static void use_other_host(void)
{
    use_client(url_of(plane, "plane.test", ""));
    server_on(plane, (reply){.when = "/oidc/", .body = GRANT(TOKEN)});
    server_on(plane, (reply){.body = CONFIG});
}

START_TEST(no_kind_of_credential_is_sent)
{
    use_other_host();
    if (_i == 0)
        stack_client_set_api_token(client, TOKEN);
    if (_i == 1)
        stack_request_set_phone_home_id(request, PHONE_HOME_ID);
    stack_client_set_org_id(client, "org1");
    stack_client_set_oidc_token(client, "idSECRET");
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_error("allow_http", "would cross the network in clear. Use an https:// URL");
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    assert_lacks(stack_error_message(error), "may have arrived");
    ck_assert_int_eq(server_connections(plane), 0);
    stack_client_set_allow_http(client, true);
    ck_assert_int_eq(fetch(), STACK_OK);
}
END_TEST

START_TEST(loopback_behind_a_distant_proxy_is_not_safe)
{
    use_client(url_of(other, "127.0.0.1", ""));
    stack_client_set_api_token(client, TOKEN);
    stack_client_set_proxy_url(client, url_of(plane, "proxy.test", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_error("allow_http", "on its way to the proxy");
    ck_assert_int_eq(server_connections(plane), 0);
}
END_TEST

START_TEST(the_variable_allows_it_unless_the_setter_has_spoken)
{
    test_set_variable("NUON_ALLOW_HTTP", "1");
    test_set_variable("NUON_API_TOKEN", TOKEN);
    use_other_host();
    if (_i == 1)
        stack_client_set_allow_http(client, false);
    stack_client_use_environment(client);
    ck_assert_int_eq(fetch(), _i == 0 ? STACK_OK : STACK_ERROR_REFUSED);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("clear text");
    TCase *tests = add_fixture_case(suite);
    tcase_add_loop_test(tests, no_kind_of_credential_is_sent, 0, 3);
    tcase_add_test(tests, loopback_behind_a_distant_proxy_is_not_safe);
    tcase_add_loop_test(tests, the_variable_allows_it_unless_the_setter_has_spoken, 0, 2);
    return suite;
}
