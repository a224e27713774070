/* A client's settings, its environment variables and its choice of proxy. */
#include "fixture.h"
#include "stack/client.h"

static void assert_bad_setting(const char *subject, const char *part)
{
    ck_assert_int_eq(stack_client_check(client, NULL), STACK_ERROR_INVALID);
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_error(subject, part);
    ck_assert_int_eq(server_connections(plane), 0);
    use_generation_2(NULL);
}

static const char *const bad_urls[][2] = {
    {"plane.test", "http:// or https://"},
    {"file:///SECRET", "http:// or https://"},
    {"http:///plane.test", "with a host"},
    {"https://", "with a host"},
    {"https://me:SECRET@plane.test:port", "with a host"},
    {"https://plane.test/?SECRET", "no query"},
    {"https://plane.test/v1", "stop before /v1"},
    {"https://plane.test/api/v1/", "stop before /v1"},
    {"https://plane.test/v1/installs/i/phone-home/SECRET", "stop before /v1"},
};

START_TEST(a_bad_api_url_never_gives_way_to_another)
{
    test_set_variable("NUON_API_URL", url_of(plane, "127.0.0.1", ""));
    use_generation_2(bad_urls[_i][0]);
    stack_client_use_environment(client);
    ck_assert_str_eq(stack_client_api_url(client), "");
    assert_bad_setting("api_url", bad_urls[_i][1]);
}
END_TEST

START_TEST(the_api_url_falls_back_only_when_asked)
{
    use_client(" ");
    stack_client_use_environment(client);
    ck_assert_str_eq(stack_client_api_url(client), "https://runner.nuon.co");
    test_set_variable("NUON_API_URL", " http://plane.test/\n");
    use_client(NULL);
    assert_bad_setting("api_url", "not set");
    use_client(NULL);
    stack_client_use_environment(client);
    ck_assert_str_eq(stack_client_api_url(client), "http://plane.test/");
    use_client("http://own.test");
    stack_client_use_environment(client);
    ck_assert_str_eq(stack_client_api_url(client), "http://own.test");
}
END_TEST

START_TEST(the_first_bad_setting_is_reported)
{
    stack_client_set_timeout_ms(client, 0);
    stack_client_set_max_retries(client, -1);
    stack_client_set_timeout_ms(client, 1);
    assert_bad_setting("timeout_ms", "1 hour");
    stack_client_set_max_retries(client, 101);
    assert_bad_setting("max_retries", "between 0 and 100");
    stack_client_set_ca_file(client, TEST_DATA "/none.pem");
    assert_bad_setting("ca_file", "none.pem\": No such file");
    stack_client_set_client_cert_file(client, TEST_DATA);
    assert_bad_setting("client_cert_file", "Is a directory");
    stack_client_set_client_key_file(client, "key.pem");
    assert_bad_setting("client_key_file", "without client_cert_file");
    stack_client_set_client_cert_file(client, temporary_file(""));
    stack_client_set_client_key_file(client, "-----BEGIN SECRET");
    assert_bad_setting("client_key_file", "path of a file");
    stack_client_set_proxy_url(client, "ftp://me:SECRET@proxy.test");
    assert_bad_setting("proxy_url", "http://host:port");
}
END_TEST

static const char *const bad_variables[][3] = {
    {"NUON_API_URL", "plane.test", "api_url"},
    {"NUON_TIMEOUT_SECONDS", "10s", "timeout_ms"},
    {"NUON_TIMEOUT_SECONDS", "0.0001", "timeout_ms"},
    {"NUON_TIMEOUT_SECONDS", "3601", "timeout_ms"},
    {"NUON_TIMEOUT_SECONDS", "99999999999999999999999", "timeout_ms"},
    {"NUON_MAX_RETRIES", "1.5", "max_retries"},
    {"NUON_MAX_RETRIES", "-1", "max_retries"},
};

START_TEST(a_bad_variable_is_named_unless_it_is_overridden)
{
    test_set_variable("NUON_API_URL", url_of(plane, "127.0.0.1", ""));
    test_set_variable(bad_variables[_i][0], bad_variables[_i][1]);
    stack_client_use_environment(client);
    ck_assert_int_eq(stack_client_check(client, NULL), STACK_OK);
    use_client(NULL);
    stack_client_use_environment(client);
    assert_bad_setting(bad_variables[_i][2], bad_variables[_i][0]);
}
END_TEST

START_TEST(variables_fill_what_is_unset)
{
    use_client("http://plane.test");
    ck_assert(client->timeout_ms == 10000 && client->max_retries == 4);
    test_set_variable("NUON_TIMEOUT_SECONDS", " 1.25 ");
    test_set_variable("NUON_MAX_RETRIES", "0");
    test_set_variable("NUON_CLIENT_CERT_FILE", "theirs.pem");
    test_set_variable("NUON_CLIENT_KEY_FILE", "theirs.key");
    stack_client_set_client_cert_file(client, "own.pem");
    stack_client_use_environment(client);
    ck_assert(client->timeout_ms == 1250 && client->max_retries == 0);
    ck_assert_ptr_null(client->net.client_key_file);
}
END_TEST

static const struct {
    const char *no_proxy, *url;
    bool direct;
} exceptions[] = {
    {"", "http://a.test", false},
    {"", "http://localhost", true},
    {"", "http://127.9.9.9", true},
    {"", "http://[::1]", true},
    {"", "http://127.0.0.1.test", false},
    {"*", "https://a.test", true},
    {"b.test, A.test ,", "https://a.test", true},
    {"a.test", "https://sub.a.test", true},
    {"a.test", "https://nota.test", false},
    {".a.test", "https://a.test", false},
    {".a.test", "https://sub.a.test", true},
    {"*.a.test", "https://sub.a.test", true},
    {"a.test:443", "https://a.test", true},
    {"a.test:443", "https://a.test:8443", false},
    {",,:443", "https://a.test", false},
    {"192.0.2.1", "http://192.0.2.1", true},
    {"2.1", "http://192.0.2.1", false},
    {"192.0.2.1:81", "http://192.0.2.1", false},
    {"192.0.2.0/25", "http://192.0.2.127", true},
    {"192.0.2.0/25", "http://192.0.2.128", false},
    {"192.0.2.0/33,192.0.2.0/", "http://192.0.2.0", false},
    {"192.0.2.0/24", "http://a.test", false},
    {"2001:db8::1", "http://[2001:db8:0::1]", true},
    {"[2001:db8::1]:80", "http://[2001:db8::1]", true},
    {"2001:db8::/32", "http://[2001:db8:5::1]", true},
};

START_TEST(no_proxy_follows_gos_rules)
{
    test_set_variable("https_proxy", "https://secure.test");
    /* In this order, since the two are one variable on Windows. */
    test_set_variable("http_proxy", "ignored.test");
    test_set_variable("HTTP_PROXY", "plain.test");
    for (int i = 0; i < COUNT(exceptions); i++) {
        test_set_variable("no_proxy", exceptions[i].no_proxy);
        use_client(exceptions[i].url);
        stack_client_use_environment(client);
        stack__url proxy;
        stack__failure failure;
        ck_assert_int_eq(
            stack__client_proxy(&proxy, &client->arena, client, &client->base, &failure), 0);
        ck_assert_msg(exceptions[i].direct == !proxy.host, "row %d", i);
        if (proxy.host)
            ck_assert_str_eq(proxy.origin, stack__url_is_https(&client->base)
                                               ? "https://secure.test"
                                               : "http://plain.test");
    }
}
END_TEST

START_TEST(a_link_is_relative_to_its_answer)
{
    static const char *const links[][2] = {
        {"?p=2", "https://a.test/v1/cats?p=2"},
        {"a%2Fb#c", "https://a.test/v1/a%2Fb"},
        {"../x", "https://a.test/x"},
        {"//b.test/x", "https://b.test/x"},
        {"#c", NULL},
        {"", NULL},
        {"ftp://a.test/x", NULL},
    };
    stack__arena arena = {0};
    stack__url from, url;
    ck_assert_int_eq(stack__url_parse(&from, &arena, "https://a.test/v1/cats?p=1"), 0);
    for (int i = 0; i < COUNT(links); i++) {
        const char *found = NULL;
        if (stack__url_resolve(&url, &arena, &from, links[i][0]) == 0)
            found = stack__arena_format(&arena, "%s%s%s", url.origin, url.path, url.query);
        ck_assert_pstr_eq(found, links[i][1]);
    }
    stack__arena_free(&arena);
}
END_TEST

static int proxied_fetch(const char *host, bool use_environment)
{
    use_generation_2(url_of(plane, host, ""));
    if (use_environment)
        stack_client_use_environment(client);
    int before = server_count(other, "GET http://");
    ck_assert_int_eq(fetch(), STACK_OK);
    return server_count(other, "GET http://") - before;
}

START_TEST(libcurls_own_proxy_rules_do_not_apply)
{
    server_on(plane, (reply){.body = CONFIG});
    server_on(other, (reply){.body = CONFIG});
    const char *proxy = url_of(other, "me:SECRET@127.0.0.1", "");
    test_set_variable("ALL_PROXY", proxy);
    ck_assert_int_eq(proxied_fetch("plane.test", true), 0);
    test_set_variable("HTTP_PROXY", proxy);
    ck_assert_int_eq(proxied_fetch("plane.test", true), 1);
    assert_holds(server_request(other, 0).head, "Proxy-Authorization: Basic bWU6U0VDUkVU");
    test_set_variable("REQUEST_METHOD", "GET");
    ck_assert_int_eq(proxied_fetch("plane.test", true), 0);
    test_set_variable("http_proxy", proxy);
    ck_assert_int_eq(proxied_fetch("plane.test", false), 0);
    ck_assert_int_eq(proxied_fetch("127.0.0.1", true), 0);
    test_set_variable("no_proxy", "*");
    test_set_variable("NUON_PROXY_URL", proxy);
    ck_assert_int_eq(proxied_fetch("127.0.0.1", true), 1);
}
END_TEST

/* What comes before the port, and the base64 of the user name and password that Go sends. */
static const char *const proxy_logins[][2] = {
    {"http://me:p@SECRET@127.0.0.1", "bWU6cEBTRUNSRVQ="},
    {"me@corp:@SECRET@@127.0.0.1", "bWVAY29ycDpAU0VDUkVUQA=="},
    {"HTTP://me:a:!$&'()*+,;=~@127.0.0.1", "bWU6YTohJCYnKCkqKyw7PX4="},
    {"http://corp%5Cme:%2541%2F%20@127.0.0.1", "Y29ycFxtZTolNDEvIA=="},
    {"http://me@127.0.0.1", "bWU6"},
    {"http://:SECRET@127.0.0.1", "OlNFQ1JFVA=="},
    {"me:SECRET@", "bWU6U0VDUkVU"},
};

START_TEST(a_proxys_url_is_read_as_go_reads_it)
{
    server_on(other, (reply){.body = CONFIG});
    stack_client_set_proxy_url(client, format("%s:%d/", proxy_logins[_i][0], server_port(other)));
    ck_assert_int_eq(fetch(), STACK_OK);
    assert_holds(server_request(other, 0).head,
                 format("Proxy-Authorization: Basic %s\r\n", proxy_logins[_i][1]));
}
END_TEST

START_TEST(part_of_a_password_is_never_taken_for_the_host)
{
    stack_client_set_proxy_url(client, "http://me:p@SECRET/x@proxy.test");
    assert_bad_setting("proxy_url", "write / as %2F");
    use_generation_1(url_of(plane, "me:p@SECRET@127.0.0.1", ""));
    ck_assert_str_eq(stack_client_api_url(client), url_of(plane, "127.0.0.1", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_NOT_FOUND);
    assert_holds(server_request(plane, 0).head, "Authorization: Basic bWU6cEBTRUNSRVQ=");
}
END_TEST

START_TEST(a_proxys_refusal_is_final)
{
    server_on(other, (reply){.times = 1, .status = 407});
    server_on(other, (reply){.status = 403});
    use_generation_2("https://plane.test");
    stack_client_set_max_retries(client, 4);
    stack_client_set_proxy_url(client, url_of(other, "127.0.0.1", ""));
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_error("proxy_url", "user name and password");
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_error("proxy_url", "does not allow this host");
    ck_assert_int_eq(server_count(other, "CONNECT plane.test:443"), 2);
    ck_assert_int_eq(server_count(other, TOKEN), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("settings");
    TCase *tests = add_fixture_case(suite);
    tcase_add_loop_test(tests, a_bad_api_url_never_gives_way_to_another, 0, COUNT(bad_urls));
    tcase_add_test(tests, the_api_url_falls_back_only_when_asked);
    tcase_add_test(tests, the_first_bad_setting_is_reported);
    tcase_add_loop_test(tests, a_bad_variable_is_named_unless_it_is_overridden, 0,
                        COUNT(bad_variables));
    tcase_add_test(tests, variables_fill_what_is_unset);
    tcase_add_test(tests, no_proxy_follows_gos_rules);
    tcase_add_test(tests, a_link_is_relative_to_its_answer);
    tcase_add_test(tests, libcurls_own_proxy_rules_do_not_apply);
    tcase_add_loop_test(tests, a_proxys_url_is_read_as_go_reads_it, 0, COUNT(proxy_logins));
    tcase_add_test(tests, part_of_a_password_is_never_taken_for_the_host);
    tcase_add_test(tests, a_proxys_refusal_is_final);
    return suite;
}
