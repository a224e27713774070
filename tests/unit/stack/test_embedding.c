/* What a host program adds: headers, token callbacks and PEM text; and what errors give back. */
#include "fixture.h"

#include <stdio.h>

#define PEM "-----BEGIN CERTIFICATE-----\n"

static const char *head_of(server *target, int index)
{
    return server_request(target, index).head;
}

START_TEST(the_headers_version_is_the_librarys)
{
    ck_assert_str_eq(stack_version(), format("%d.%d.%d", STACK_VERSION_MAJOR, STACK_VERSION_MINOR,
                                             STACK_VERSION_PATCH));
}
END_TEST

START_TEST(statuses_have_names)
{
    ck_assert_str_eq(stack_status_name(STACK_OK), "STACK_OK");
    ck_assert_str_eq(stack_status_name(STACK_ERROR_STALE), "STACK_ERROR_STALE");
    ck_assert_str_eq(stack_status_name((stack_status)(STACK_ERROR_STALE + 1)), "unknown status");
}
END_TEST

/* ---- Headers that are sent ---- */

START_TEST(a_header_is_replaced_and_removed_in_any_case)
{
    server_on(plane, (reply){.body = CONFIG});
    stack_request_set_header(request, "x-key", "old");
    stack_request_set_header(request, "X-Key-2", "kept");
    stack_request_set_header(request, "X-Gone", "gone");
    stack_request_set_header(request, "X-Key", " new\tvalue\n");
    stack_request_set_header(request, "x-gone", NULL);
    assert_fetches_with(TOKEN);
    assert_holds(head_of(plane, 0), "\r\nX-Key-2: kept\r\nX-Key: new\tvalue\r\n");
    assert_lacks(head_of(plane, 0), "old");
    assert_lacks(head_of(plane, 0), "one");
}
END_TEST

static const struct {
    const char *name, *value, *words;
} bad_headers[] = {
    {NULL, "v", "name must be"},
    {"", "v", "name must be"},
    {"X-Key: SECRET", "v", "name must be"},
    {"X\r\nHost", "v", "name must be"},
    {"authorization", "SECRET", "libstack's own"},
    {"HOST", NULL, "libstack's own"},
    {"Content-Length", "0", "libstack's own"},
    {"Proxy-Authorization", "SECRET", "libstack's own"},
    {"X-Key", "SECRET\r\nHost: b", "one line of printable ASCII"},
    {"X-Key", "SECRET\xC3\xA9", "one line of printable ASCII"},
};

START_TEST(a_bad_header_sends_nothing)
{
    stack_request_set_header(request, bad_headers[_i].name, bad_headers[_i].value);
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_error("header", bad_headers[_i].words);
    ck_assert_int_eq(server_count(plane, ""), 0);
}
END_TEST

START_TEST(headers_have_limits)
{
    server_on(plane, (reply){.body = CONFIG});
    for (int i = 0; i < 64; i++)
        stack_request_set_header(request, format("X-%d", i), "v");
    stack_request_set_header(request, "X-0", "again");
    ck_assert_int_eq(fetch(), STACK_OK);
    stack_request_set_header(request, "X-64", "v");
    ck_assert_int_eq(fetch(), STACK_ERROR_LIMIT);

    use_generation_2(NULL);
    stack_request_set_header(request, "X", format("%08193d", 0));
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_error("header", "at most 8 KiB");

    use_generation_2(NULL);
    for (int i = 0; i < 8; i++)
        stack_request_set_header(request, format("X-%d", i), format("%08192d", 0));
    ck_assert_int_eq(report(), STACK_ERROR_LIMIT);
    assert_error("header", "was not sent, because its URL and headers take more than the limit");
    ck_assert(!stack_error_is_retryable(error));
    ck_assert_int_eq(server_count(plane, ""), 1);
    stack_request_set_header(request, "X-0", format("%07800d", 0));
    ck_assert_int_eq(fetch(), STACK_OK);
    stack_request_set_user_agent(request, format("%0400d", 0));
    ck_assert_int_eq(fetch(), STACK_ERROR_LIMIT);
}
END_TEST

START_TEST(headers_stay_on_the_origin)
{
    const char *url = url_of(other, "127.0.0.1", "/v1/stacks/inl1/phone-home");
    test_set_variable("NUON_ORG_ID", "org1");
    test_set_variable("ACTIONS_ID_TOKEN_REQUEST_URL", url_of(other, "127.0.0.1", "/id"));
    test_set_variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "githubSECRET");
    server_on(other, (reply){.body = "{\"value\":\"idSECRET\"}"});
    server_on(plane, (reply){.when = "/oidc/", .body = GRANT(TOKEN)});
    server_on(plane, (reply){.when = "/config", .status = 307, .headers = "Location: /moved\r\n"});
    server_on(plane, (reply){.body = format("{\"config\":{\"phone_home_url\":\"%s\"}}", url)});
    use_client(url_of(plane, "127.0.0.1", ""));
    stack_client_use_environment(client);
    stack_request_set_header(request, "X-Key", "gatewaySECRET");
    stack_request_set_phone_home_url(request, url);
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_int_eq(server_count(plane, "X-Key: gatewaySECRET"), 3);
    ck_assert_int_eq(server_count(other, ""), 2);
    ck_assert_int_eq(server_count(other, "X-Key"), 0);
}
END_TEST

START_TEST(the_stack_host_and_a_tunnel_get_no_header)
{
    use_generation_2(_i ? "https://runner.plane.test" : "http://runner.plane.test");
    stack_client_set_proxy_url(client, url_of(plane, "127.0.0.1", ""));
    stack_request_set_header(request, "X-Key", "gatewaySECRET");
    server_on(plane, (reply){.when = "Host: stack.", .body = CONFIG});
    ck_assert_int_eq(fetch(), _i ? STACK_ERROR_REFUSED : STACK_OK);
    const char *last = head_of(plane, _i ? 0 : 1);
    assert_holds(last, _i ? "CONNECT" : "Host: stack.");
    assert_lacks(last, "X-Key");
    ck_assert_int_eq(server_count(plane, "X-Key"), _i ? 0 : 1);
}
END_TEST

/* ---- Headers that come back ---- */

START_TEST(an_error_has_the_last_answers_headers)
{
    stack_client_set_max_retries(client, 1);
    stack_request_set_header(request, "X-Key", "gatewaySECRET");
    server_on(plane, (reply){.times = 1, .status = 503, .headers = "X-Nuon-Trace-ID: first\r\n"});
    server_on(plane, (reply){.raw = "HTTP/1.1 103 Early Hints\r\nX-Early: 1\r\n\r\n"
                                    "HTTP/1.1 400 Bad Request\r\n"
                                    "x-nuon-trace-id:  second \r\n"
                                    "X-Twice: 1\r\nX-Twice: 2\r\nX-Empty:\r\n"
                                    "X-Folded: a\r\n b\r\nX-Odd: \x1b[0m\xff\r\n"
                                    "X-Echo: " TOKEN " gatewaySECRET\r\n"
                                    "Set-Cookie: s=SECRET\r\nContent-Length: 0\r\n\r\n"});
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_holds(logged.data, "X-Nuon-Trace-ID: first. Retrying");
    assert_error(NULL, "X-Nuon-Trace-ID: second.");
    static const char *const expected[][2] = {{"X-NUON-TRACE-ID", "second"},
                                              {"X-Twice", "1"},
                                              {"X-Empty", ""},
                                              {"X-Folded", "a b"},
                                              {"X-Odd", " [0m?"},
                                              {"X-Echo", "[hidden] [hidden]"},
                                              {"Set-Cookie", NULL},
                                              {"X-Early", NULL},
                                              {"X-T", NULL},
                                              {"second", NULL},
                                              {NULL, NULL}};
    for (int i = 0; i < COUNT(expected); i++)
        ck_assert_pstr_eq(stack_error_header(error, expected[i][0]), expected[i][1]);
    ck_assert_ptr_null(stack_error_header(NULL, "X-Twice"));
}
END_TEST

static const reply traced[] = {
    {.body = "{\"config\":{\"cloud\":1}}"},
    {.body = "<html>"},
    {.status = 302},
    {.status = 404},
    {.when = "/oidc/", .body = "{}"},
    {.when = "/oidc/", .status = 401},
};

START_TEST(every_kind_of_bad_answer_is_traced)
{
    reply answer = traced[_i];
    answer.headers = "X-Nuon-Trace-ID: tr1\r\n";
    if (answer.when)
        use_oidc();
    server_on(plane, answer);
    ck_assert_int_ne(fetch(), STACK_OK);
    assert_holds(stack_error_message(error), "X-Nuon-Trace-ID: tr1.");
}
END_TEST

START_TEST(an_attempt_without_an_answer_has_no_headers)
{
    stack_client_set_max_retries(client, 1);
    server_on(plane, (reply){.times = 1, .status = 503, .headers = "X-Nuon-Trace-ID: first\r\n"});
    server_on(plane, (reply){.raw = ""});
    ck_assert_int_eq(report(), STACK_ERROR_NETWORK);
    assert_lacks(stack_error_message(error), "Trace");
    ck_assert_ptr_null(stack_error_header(error, "X-Nuon-Trace-ID"));
}
END_TEST

START_TEST(headers_past_the_limits_are_dropped)
{
    stack__buffer many = {0};
    for (int i = 0; i < 200; i++)
        stack__buffer_format(&many, "X-%d: %0600d\r\n", i, 0);
    server_on(plane, (reply){.status = 400, .headers = format("%s", many.data)});
    stack__buffer_free(&many);
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    ck_assert_uint_eq(strspn(stack_error_header(error, "X-50"), "0"), 500);
    ck_assert_ptr_null(stack_error_header(error, "X-101"));
}
END_TEST

/* ---- Token callbacks ---- */

typedef struct vault {
    const char *tokens[3]; /* In turn; NULL for a failure. */
    stack_status failure;
    int asked, cancel_fd;
    const char *refused;
} vault;

static stack_status supply(void *context, char *token, size_t size, const char *refused,
                           int cancel_fd, const char **reason)
{
    vault *self = context;
    const char *next = self->tokens[self->asked++];
    self->refused = refused ? format("%s", refused) : NULL;
    self->cancel_fd = cancel_fd;
    snprintf(token, size, "%s", next ? next : "halfSECRET");
    *reason = "the vault is sealed";
    return next ? STACK_OK : self->failure;
}

static void use_vault(vault *self, bool for_oidc)
{
    test_set_variable("NUON_API_TOKEN", "ignoredSECRET");
    stack_client_set_api_token(client, NULL);
    stack_client_set_org_id(client, "org1");
    (for_oidc ? stack_client_set_oidc_token_callback
              : stack_client_set_api_token_callback)(client, supply, self);
    stack_client_use_environment(client);
    ck_assert_str_eq(stack_client_credential_source(client),
                     for_oidc ? "oidc_token_callback" : "api_token_callback");
}

START_TEST(the_callback_is_asked_for_each_call_and_after_a_401)
{
    vault source = {.tokens = {"aSECRET\n", "bSECRET", "cSECRET"}};
    use_vault(&source, false);
    server_on(plane, (reply){.when = "bSECRET", .status = 401});
    server_on(plane, (reply){.body = CONFIG});
    assert_fetches_with("aSECRET");
    ck_assert_ptr_null(source.refused);
    ck_assert_int_eq(source.cancel_fd, -1);
    assert_fetches_with("cSECRET");
    ck_assert_str_eq(source.refused, "bSECRET");
}
END_TEST

START_TEST(a_refusal_stands_without_another_token)
{
    vault source = {.tokens = {"aSECRET", _i ? "aSECRET" : NULL}, .failure = STACK_ERROR_NETWORK};
    use_vault(&source, false);
    server_on(plane, (reply){.status = 401, .body = "no aSECRET"});
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("api_token", "answered 401: no [hidden]");
    ck_assert_int_eq(server_count(plane, ""), 1);
}
END_TEST

START_TEST(an_id_token_is_asked_for_once_for_each_exchange)
{
    vault source = {.tokens = {"aSECRET", "bSECRET"}};
    use_vault(&source, true);
    server_on(plane, (reply){.when = "/oidc/", .times = 1, .status = 401});
    server_on(plane, (reply){.when = "/oidc/", .body = GRANT(TOKEN)});
    server_on(plane, (reply){.body = CONFIG});
    assert_fetches_with(TOKEN);
    assert_fetches_with(TOKEN);
    assert_holds(server_request(plane, 1).body, "bSECRET");
    ck_assert_int_eq(source.asked, 2);
}
END_TEST

static const struct {
    stack_status returned, result;
    int asked;
} failures[] = {
    {STACK_ERROR_NETWORK, STACK_ERROR_NETWORK, 2},
    {STACK_ERROR_NOT_FOUND, STACK_ERROR_AUTH, 1},
    {STACK_ERROR_CANCELLED, STACK_ERROR_CANCELLED, 1},
};

START_TEST(a_failing_callback_sends_nothing)
{
    bool for_oidc = _i % 2;
    vault source = {.failure = failures[_i / 2].returned};
    stack_client_set_max_retries(client, 1);
    use_vault(&source, for_oidc);
    ck_assert_int_eq(fetch(), failures[_i / 2].result);
    ck_assert_int_eq(source.asked, failures[_i / 2].asked);
    ck_assert_int_eq(server_count(plane, ""), 0);
    if (source.failure != STACK_ERROR_CANCELLED)
        assert_error(stack_client_credential_source(client), "no token: the vault is sealed.");
}
END_TEST

START_TEST(what_a_callback_gives_is_checked)
{
    vault source = {.tokens = {"", "aSECRET\nHost: b", format("%070000d", 0)}};
    use_vault(&source, false);
    ck_assert_int_eq(fetch(), STACK_ERROR_AUTH);
    assert_error("api_token_callback", "is empty");
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_error("api_token_callback", "line break");
    ck_assert_int_eq(fetch(), STACK_ERROR_LIMIT);
    assert_error("api_token_callback", "limit of 64 KiB");
}
END_TEST

/* ---- PEM text; tests/e2e/library has the handshakes ---- */

static const struct {
    void (*set_pem)(stack_client *client, const char *pem, size_t length);
    void (*set_file)(stack_client *client, const char *path);
    const char *stem;
} forms[] = {
    {stack_client_set_ca_pem, stack_client_set_ca_file, "ca"},
    {stack_client_set_client_cert_pem, stack_client_set_client_cert_file, "client_cert"},
    {stack_client_set_client_key_pem, stack_client_set_client_key_file, "client_key"},
};

START_TEST(pem_text_is_checked_and_excludes_its_file)
{
    const char *stem = forms[_i].stem;
    stack_client_set_client_cert_pem(client, PEM, strlen(PEM));
    forms[_i].set_pem(client, PEM, strlen(PEM));
    forms[_i].set_file(client, temporary_file(PEM));
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_error(format("%s_file", stem), "are both set");
    forms[_i].set_pem(client, NULL, 0);
    ck_assert_int_eq(stack_client_check(client, NULL), STACK_OK);

    for (size_t length = 0; length < 7; length += 6) {
        use_generation_2(NULL);
        forms[_i].set_pem(client, "SECRET" PEM, length);
        ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
        assert_error(format("%s_pem", stem), "holds no PEM text");
    }
}
END_TEST

START_TEST(pem_text_wins_over_the_variables)
{
    test_set_variable("NUON_CA_FILE", "missing");
    test_set_variable("NUON_CLIENT_CERT_FILE", "missing");
    test_set_variable("NUON_CLIENT_KEY_FILE", "missing");
    stack_client_set_client_key_pem(client, PEM, strlen(PEM));
    ck_assert_int_eq(fetch(), STACK_ERROR_INVALID);
    assert_error("client_key_pem", "without client_cert_pem");
    for (int i = 0; i < COUNT(forms); i++)
        forms[i].set_pem(client, PEM, strlen(PEM));
    stack_client_use_environment(client);
    ck_assert_int_eq(stack_client_check(client, NULL), STACK_OK);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("embedding");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, the_headers_version_is_the_librarys);
    tcase_add_test(tests, statuses_have_names);
    tcase_add_test(tests, a_header_is_replaced_and_removed_in_any_case);
    tcase_add_loop_test(tests, a_bad_header_sends_nothing, 0, COUNT(bad_headers));
    tcase_add_test(tests, headers_have_limits);
    tcase_add_test(tests, headers_stay_on_the_origin);
    tcase_add_loop_test(tests, the_stack_host_and_a_tunnel_get_no_header, 0, 2);
    tcase_add_test(tests, an_error_has_the_last_answers_headers);
    tcase_add_loop_test(tests, every_kind_of_bad_answer_is_traced, 0, COUNT(traced));
    tcase_add_test(tests, an_attempt_without_an_answer_has_no_headers);
    tcase_add_test(tests, headers_past_the_limits_are_dropped);
    tcase_add_test(tests, the_callback_is_asked_for_each_call_and_after_a_401);
    tcase_add_loop_test(tests, a_refusal_stands_without_another_token, 0, 2);
    tcase_add_test(tests, an_id_token_is_asked_for_once_for_each_exchange);
    tcase_add_loop_test(tests, a_failing_callback_sends_nothing, 0, 2 * COUNT(failures));
    tcase_add_test(tests, what_a_callback_gives_is_checked);
    tcase_add_loop_test(tests, pem_text_is_checked_and_excludes_its_file, 0, COUNT(forms));
    tcase_add_test(tests, pem_text_wins_over_the_variables);
    return suite;
}
