#include "fixture.h"
#include "stack/auth/auth.h"
#include "stack/timestamp.h"
#include "util/os/clock.h"
#include "util/os/wait.h"

#define EXCHANGE "POST /v1/oidc/token "
#define EXPIRING(token, time)                                                                    \
    format("{\"authenticated\":true,\"token\":\"%s\",\"expires_at\":\"%s\",\"n\":1e999}", token, \
           time)

static void serve_config(void)
{
    server_on(plane, (reply){.when = "/config", .body = CONFIG});
}

static void grant_once(const char *body)
{
    server_on(plane, (reply){.when = EXCHANGE, .times = 1, .body = body});
}

static void use_environment(void)
{
    use_generation_2(NULL);
    stack_client_set_api_token(client, NULL);
    stack_client_use_environment(client);
}

static void set_github(void)
{
    test_set_variable("NUON_ORG_ID", "org1");
    test_set_variable("ACTIONS_ID_TOKEN_REQUEST_URL",
                      url_of(other, "127.0.0.1", "/id?audience=x&v=2"));
    test_set_variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "githubSECRET");
}

START_TEST(the_environments_credentials_have_an_order)
{
    serve_config();
    server_on(plane, (reply){.when = EXCHANGE, .body = GRANT("exchanged")});
    server_on(other, (reply){.body = "{\"value\":\"github\"}"});
    set_github();
    const char *const sources[][3] = {
        {"NUON_API_TOKEN", " ", "github"},
        {"NUON_OIDC_TOKEN_FILE", temporary_file("file\n"), "file"},
        {"NUON_OIDC_TOKEN", "direct", "direct"},
    };
    for (int i = 0; i < COUNT(sources); i++) {
        test_set_variable(sources[i][0], sources[i][1]);
        use_environment();
        assert_fetches_with("exchanged");
        ck_assert_str_eq(server_request(plane, 2 * i).body,
                         format("{\"org_id\":\"org1\",\"token\":\"%s\"}", sources[i][2]));
        assert_lacks(server_request(plane, 2 * i).head, "Authorization");
    }
    test_set_variable("NUON_API_TOKEN_FILE", temporary_file("from-file"));
    use_environment();
    assert_fetches_with("from-file");
    test_set_variable("NUON_API_TOKEN", " from-variable\n");
    use_environment();
    assert_fetches_with("from-variable");

    use_oidc();
    stack_client_use_environment(client);
    assert_fetches_with("exchanged");
}
END_TEST

START_TEST(missing_credentials_fail_before_any_request)
{
    test_set_variable("NUON_API_TOKEN", TOKEN);
    stack_client_set_api_token(client, "");
    ck_assert_int_eq(stack_client_check(client, NULL), STACK_OK);
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("api_token", "oidc_token_file");
    test_set_variable("NUON_API_TOKEN", NULL);
    use_environment();
    ck_assert_int_eq(report(), STACK_ERROR_AUTH);
    assert_error("api_token", "NUON_OIDC_TOKEN_FILE");

    use_oidc();
    stack_client_set_org_id(client, NULL);
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("org_id", "NUON_ORG_ID");
    stack_client_set_org_id(client, "\xFF");
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_error("org_id", "UTF-8");

    set_github();
    test_set_variable("NUON_OIDC_TOKEN_FILE", temporary_file(" \n"));
    use_environment();
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("oidc_token_file", "is empty");
    ck_assert_int_eq(server_connections(plane) + server_connections(other), 0);
}
END_TEST

START_TEST(a_token_file_is_read_for_each_request)
{
    serve_config();
    const char *path = temporary_file("\xEF\xBB\xBF"
                                      "first\r\n");
    stack_client_set_api_token(client, NULL);
    stack_client_set_api_token_file(client, path);
    assert_fetches_with("first");
    write_file(path, "second");
    assert_fetches_with("second");

    write_file(path, "SECRET\r\nX-Injected: 1");
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_error("api_token_file", "line break");
    write_file(path, format("%070000d", 0));
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("api_token_file", "too large");
    stack_client_set_api_token_file(client, format("%s.gone", path));
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("api_token_file", ".gone\": No such file");
    stack_client_set_api_token_file(client, TOKEN);
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    ck_assert_int_eq(server_count(plane, ""), 2);
}
END_TEST

START_TEST(an_exchanged_token_lasts_until_it_expires)
{
    serve_config();
    grant_once(EXPIRING("old", "2001-01-01T00:00:00Z"));
    grant_once(EXPIRING("new", "2999-01-01T00:00:00.123456789+02:00"));
    use_oidc();
    assert_fetches_with("old");
    assert_fetches_with("new");
    assert_fetches_with("new");
    ck_assert_int_eq(server_count(plane, EXCHANGE), 2);
}
END_TEST

START_TEST(a_token_is_renewed_early_and_kept_if_that_fails)
{
    enum {
        LIFETIME = 8
    };
    char expiry[STACK__UTC_TEXT_SIZE];
    stack__utc_text(expiry, stack__clock_calendar_us() / 1000000 + LIFETIME);
    serve_config();
    grant_once(EXPIRING("only", format("%sZ", expiry)));
    server_on(plane, (reply){.when = EXCHANGE, .status = 401});
    use_oidc();
    assert_fetches_with("only");
    stack__wait_readable(-1, LIFETIME * 1000 / 2 + 50);
    assert_fetches_with("only");
    assert_fetches_with("only");
    ck_assert_int_eq(server_count(plane, EXCHANGE), 2);
}
END_TEST

START_TEST(a_refused_token_is_exchanged_again_once)
{
    grant_once(EXPIRING("firstSECRET", "0001-01-01T00:00:00Z"));
    server_on(plane, (reply){.when = EXCHANGE, .body = GRANT("secondSECRET")});
    server_on(plane, (reply){.when = "Bearer first", .times = 2, .body = CONFIG});
    server_on(plane, (reply){.when = "Bearer second", .times = 1, .body = CONFIG});
    server_on(plane, (reply){.status = 401, .body = "not secondSECRET"});
    use_oidc();
    assert_fetches_with("firstSECRET");
    assert_fetches_with("firstSECRET");
    assert_fetches_with("secondSECRET");
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    ck_assert_int_eq(server_count(plane, EXCHANGE), 3);
}
END_TEST

static const struct {
    reply answer;
    stack_status status;
    int attempts;
    const char *message;
} failed_exchanges[] = {
    {{.status = 401, .body = "{\"error\":\"no idSECRET\"}"}, STACK_ERROR_AUTH, 1, "trust policy"},
    {{.body = "{\"token\":\"SECRET\"}"}, STACK_ERROR_AUTH, 1, "did not accept"},
    {{.body = "{\"authenticated\":true}"}, STACK_ERROR_BAD_RESPONSE, 1, "without a usable token"},
    {{.body = GRANT("a\\r\\nSECRET")}, STACK_ERROR_BAD_RESPONSE, 1, "without a usable token"},
    {{.status = 404}, STACK_ERROR_NOT_FOUND, 1, "may not offer OIDC"},
    {{.status = 503}, STACK_ERROR_SERVER, 2, "Gave up after 2 attempts"},
};

START_TEST(a_failed_exchange_is_explained)
{
    server_on(plane, failed_exchanges[_i].answer);
    use_oidc();
    stack_client_set_max_retries(client, 1);
    ck_assert_int_eq(fetch(), failed_exchanges[_i].status);
    assert_error("oidc_token", failed_exchanges[_i].message);
    ck_assert_int_eq(server_count(plane, ""), failed_exchanges[_i].attempts);
}
END_TEST

START_TEST(github_gives_a_new_id_token_for_each_attempt)
{
    serve_config();
    server_on(other, (reply){.times = 1, .body = "{\"value\":\"one\"}"});
    server_on(other, (reply){.body = "{\"value\":\"two\"}"});
    server_on(plane, (reply){.times = 1, .status = 503});
    server_on(plane, (reply){.body = GRANT("api")});
    set_github();
    use_client(url_of(plane, "127.0.0.1", "/"));
    stack_client_use_environment(client);
    assert_fetches_with("api");
    assert_holds(server_request(plane, 1).body, "\"two\"");
    const char *head = server_request(other, 0).head;
    assert_holds(head, format("GET /id?v=2&audience=http%%3A%%2F%%2F127.0.0.1%%3A%d%%2F ",
                              server_port(plane)));
    assert_holds(head, "Authorization: Bearer githubSECRET\r\n");
    assert_holds(head, "Accept: application/json\r\n");

    test_set_variable("NUON_OIDC_AUDIENCE", "a&b");
    use_environment();
    assert_fetches_with("api");
    assert_holds(server_request(other, 2).head, "audience=a%26b ");
    ck_assert_int_eq(server_count(plane, "github"), 0);
}
END_TEST

START_TEST(githubs_failures_name_github)
{
    server_on(other, (reply){.times = 1, .status = 404, .body = "bad githubSECRET"});
    server_on(other, (reply){.body = "{\"value\":\"\"}"});
    set_github();
    use_environment();
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("oidc_token", "id-token: write");
    ck_assert_int_eq(fetch(), STACK_ERROR_BAD_RESPONSE);
    assert_error("oidc_token", "GitHub Actions");
    test_set_variable("ACTIONS_ID_TOKEN_REQUEST_URL", "nonsense");
    use_environment();
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_error("oidc_token", "ACTIONS_ID_TOKEN_REQUEST_URL");
    ck_assert_int_eq(server_connections(plane), 0);
}
END_TEST

START_TEST(timestamps_follow_rfc_3339)
{
    const char *const same[] = {"2024-02-29T12:00:00Z", "2024-02-29t12:00:00.999z",
                                "2024-02-29T17:30:00+05:30", "2024-02-28T23:00:00.5-13:00"};
    const char *const bad[] = {"", "2024-02-29", "2024-02-29T12:00:00", "2024-02-29T12:00:00+5"};
    for (int i = 0; i < COUNT(same); i++) {
        int64_t seconds = 0;
        ck_assert(stack__timestamp_parse(&seconds, same[i]));
        ck_assert_int_eq(seconds, 1709208000);
        ck_assert(!stack__timestamp_parse(&seconds, bad[i]));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("auth");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, the_environments_credentials_have_an_order);
    tcase_add_test(tests, missing_credentials_fail_before_any_request);
    tcase_add_test(tests, a_token_file_is_read_for_each_request);
    tcase_add_test(tests, an_exchanged_token_lasts_until_it_expires);
    tcase_add_test(tests, a_token_is_renewed_early_and_kept_if_that_fails);
    tcase_add_test(tests, a_refused_token_is_exchanged_again_once);
    tcase_add_loop_test(tests, a_failed_exchange_is_explained, 0, COUNT(failed_exchanges));
    tcase_add_test(tests, github_gives_a_new_id_token_for_each_attempt);
    tcase_add_test(tests, githubs_failures_name_github);
    tcase_add_test(tests, timestamps_follow_rfc_3339);
    return suite;
}
