/* Servers and networks that misbehave. */
#include "fixture.h"

#include <zlib.h>

#define OK_HEAD "HTTP/1.1 200 OK\r\n"

static const reply passing_faults[] = {
    {.status = 408},
    {.status = 429},
    {.status = 500},
    {.status = 503, .body = "<html>busy</html>", .headers = "Retry-After: nonsense\r\n"},
    {.status = 429, .headers = "Retry-After: Wed, 21 Oct 2015 07:28:00 GMT\r\n"},
    {.raw = ""},
    {.raw = OK_HEAD "Content-Length: 100\r\n\r\n{\"config\":"},
    {.raw = OK_HEAD "Transfer-Encoding: chunked\r\n\r\n2\r\n{\"\r\n"},
    {.raw = OK_HEAD "\r\n{\"config\":"},
    {.raw = "HTTP/1.1 100 Continue\r\n\r\n"},
};

START_TEST(a_passing_fault_is_retried)
{
    reply failure = passing_faults[_i];
    failure.times = 1;
    server_on(plane, failure);
    server_on(plane, (reply){.raw = OK_HEAD "\r\n" CONFIG});
    stack_client_set_max_retries(client, 1);
    ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_int_eq(server_count(plane, ""), 2);
    assert_holds(logged.data, "(attempt 2 of 2)");
}
END_TEST

static const struct {
    reply answer;
    stack_status status;
    const char *subject, *message;
} final_faults[] = {
    {{.status = 400, .body = "{\"error\":\"e\",\"description\":\"for people\"}"},
     STACK_ERROR_REFUSED,
     NULL,
     "answered 400: for people."},
    {{.status = 409, .body = "{\"token\":\"otherSECRET\"}"}, STACK_ERROR_REFUSED, NULL, "409."},
    {{.status = 401}, STACK_ERROR_AUTH, "api_token", "has not expired"},
    {{.status = 403, .body = " <html>"}, STACK_ERROR_AUTH, "api_token", "HTML page"},
    {{.status = 404, .body = "{\"error\":\"install not found\"}"},
     STACK_ERROR_NOT_FOUND,
     "install_id",
     "without permission"},
    {{.status = 404, .body = "no\r\nroute\x1B\xFF"},
     STACK_ERROR_NOT_FOUND,
     "api_url",
     "no  route ?"},
    {{.status = 407}, STACK_ERROR_REFUSED, NULL, "proxy's user name"},
    {{.status = 304}, STACK_ERROR_REFUSED, NULL, "answered 304"},
    {{.status = 200, .body = "\n<!DOCTYPE html>"}, STACK_ERROR_BAD_RESPONSE, NULL, "HTML page"},
    {{.status = 200}, STACK_ERROR_BAD_RESPONSE, NULL, "is empty"},
    {{.status = 200, .body = "{\"config\":"}, STACK_ERROR_BAD_RESPONSE, NULL, "not valid JSON"},
    {{.status = 200, .body = "{\"config\":{\"aws\":{\"region\":1}}}"},
     STACK_ERROR_BAD_RESPONSE,
     "aws.region",
     "must be a string"},
    {{.status = 200, .headers = "Content-Encoding: gzip\r\n", .body = CONFIG},
     STACK_ERROR_BAD_RESPONSE,
     NULL,
     "decompressed"},
    {{.status = 200, .raw = OK_HEAD "Content-Length: 67108865\r\n\r\n", .silent = true},
     STACK_ERROR_LIMIT,
     NULL,
     "64 MiB"},
    {{.raw = "SSH-2.0-server\r\n"}, STACK_ERROR_NETWORK, "api_url", "HTTP API"},
};

START_TEST(a_final_fault_is_explained_and_not_retried)
{
    server_on(plane, final_faults[_i].answer);
    stack_client_set_max_retries(client, 4);
    ck_assert_int_eq(fetch(), final_faults[_i].status);
    assert_error(final_faults[_i].subject, final_faults[_i].message);
    ck_assert_int_eq(stack_error_http_status(error), final_faults[_i].answer.status);
    ck_assert_int_eq(server_count(plane, ""), 1);
}
END_TEST

START_TEST(generation_1_refusals_are_explained)
{
    use_generation_1(NULL);
    ck_assert_int_eq(fetch(), STACK_ERROR_NOT_FOUND);
    assert_error("api_url", "no longer takes a phone_home_id");
    server_on(plane, (reply){.status = 404, .body = "{\"error\":\"stack version not found\"}"});
    ck_assert_int_eq(fetch(), STACK_ERROR_NOT_FOUND);
    assert_error("phone_home_id", "stack version not found. Check phone_home_id");
    ck_assert_int_eq(report(), STACK_ERROR_NOT_FOUND);
    assert_error("phone_home_id", "belong together");
}
END_TEST

static int64_t gap_before(int index)
{
    return server_request(plane, index).time_ms - server_request(plane, index - 1).time_ms;
}

START_TEST(waits_grow_and_honour_retry_after)
{
    server_on(plane, (reply){.times = 1, .status = 429, .headers = "Retry-After: 1\r\n"});
    server_on(plane, (reply){.status = 502, .body = "bad gateway"});
    stack_client_set_max_retries(client, 2);
    ck_assert_int_eq(report(), STACK_ERROR_SERVER);
    assert_error(NULL, "answered 502: bad gateway. Gave up after 3 attempts.");
    ck_assert_int_ge(gap_before(1), 990);
    ck_assert_int_ge(gap_before(2), 490);
    ck_assert_str_eq(server_request(plane, 2).body, server_request(plane, 0).body);
}
END_TEST

START_TEST(an_acknowledged_report_is_not_sent_again)
{
    server_on(plane, (reply){.times = 1, .raw = "HTTP/1.1 201 OK\r\nContent-Length: 9\r\n\r\n\"o"});
    server_on(plane, (reply){.status = 200, .body = format("%0200000d", 0)});
    stack_client_set_max_retries(client, 4);
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_int_eq(report(), STACK_OK);
    ck_assert_int_eq(server_count(plane, ""), 2);
}
END_TEST

START_TEST(unreachable_servers_are_told_apart)
{
    server_on(plane, (reply){.raw = OK_HEAD "Content-Length: 9\r\n\r\n{", .silent = true});
    stack_client_set_timeout_ms(client, 100);
    stack_client_set_max_retries(client, 1);
    ck_assert_int_eq(fetch(), STACK_ERROR_TIMEOUT);
    assert_error(NULL, "raise the timeout. Gave up after 2 attempts.");

    use_generation_1("http://missing.test");
    ck_assert_int_eq(fetch(), STACK_ERROR_DNS);
    assert_error(NULL, "missing.test");
    stack_client_set_proxy_url(client, "me:SECRET@missing-proxy.test");
    ck_assert_int_eq(fetch(), STACK_ERROR_DNS);
    assert_error("proxy_url", "through the proxy http://missing-proxy.test");

    use_generation_1("http://stuck.test");
    stack_client_set_timeout_ms(client, 100);
    ck_assert_int_eq(fetch(), STACK_ERROR_TIMEOUT);

    use_generation_1(url_of(other, "127.0.0.1", ""));
    server *replacement = server_start();
    server_stop(other);
    other = replacement;
    ck_assert_int_eq(report(), STACK_ERROR_NETWORK);
    ck_assert_int_eq(stack_error_http_status(error), 0);
}
END_TEST

/* A config and then white space, `size` bytes in all. */
static reply gzipped_config(unsigned char *out, size_t room, size_t size)
{
    static unsigned char spaces[65536];
    memset(spaces, ' ', sizeof spaces);
    z_stream stream = {.avail_out = (uInt)room};
    stream.next_out = out;
    ck_assert_int_eq(deflateInit2(&stream, 1, Z_DEFLATED, 31, 8, Z_DEFAULT_STRATEGY), Z_OK);
    stream.next_in = (unsigned char *)CONFIG;
    stream.avail_in = strlen(CONFIG);
    while (deflate(&stream, Z_NO_FLUSH) == Z_OK && stream.total_in < size) {
        size_t left = size - stream.total_in;
        stream.next_in = spaces;
        stream.avail_in = (uInt)(left < sizeof spaces ? left : sizeof spaces);
    }
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return (reply){.times = 1,
                   .headers = "Content-Encoding: gzip\r\n",
                   .body = (char *)out,
                   .length = stream.total_out};
}

START_TEST(the_size_limit_counts_decompressed_bytes)
{
    static unsigned char small[8192], bomb[1024 * 1024];
    server_on(plane, gzipped_config(small, sizeof small, 100000));
    server_on(plane, gzipped_config(bomb, sizeof bomb, 64 * 1024 * 1024 + 1));
    ck_assert_int_eq(fetch(), STACK_OK);
    ck_assert_int_eq(fetch(), STACK_ERROR_LIMIT);
    assert_error(NULL, "64 MiB");
}
END_TEST

START_TEST(echoed_secrets_are_hidden)
{
    const char *payload = "{\"a\":{\"b\":[\"payload\\\"SECRET\"]},\"c\":\"true\"}";
    server_on(plane, (reply){.times = 1,
                             .status = 400,
                             .body = "{\"description\":\"" TOKEN " payload\\\"SECRET true "
                                     "payload\\\\\\\"SECRET input\\\\nSECRET input\\nSECRET\"}"});
    stack_request_set_payload(request, payload, strlen(payload));
    stack_request_add_input(request, "key", "input\nSECRET", 12);
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    assert_error(NULL, ": [hidden] [hidden] true [hidden] [hidden] [hidden].");

    server_on(plane, (reply){.times = 1, .status = 400, .body = "the token t is not it"});
    stack_client_set_api_token(client, "t");
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_error(NULL, "the token [hidden] is not it");

    server_on(plane, (reply){.status = 500, .body = "no /v1/stack-runs/a%2fSECRET or a/SECRET"});
    use_generation_1(NULL);
    stack_client_set_max_retries(client, 1);
    stack_request_set_phone_home_id(request, "a/SECRET");
    ck_assert_int_eq(fetch(), STACK_ERROR_SERVER);
    assert_holds(logged.data, "no /v1/stack-runs/[hidden] or [hidden]");
}
END_TEST

START_TEST(a_long_error_body_is_cut_outside_of_secrets)
{
    for (int padding = 485; padding < 510; padding++) {
        const char *body = format("%0*d" TOKEN "%0100000d", padding, 0, 0);
        server_on(plane, (reply){.times = 1, .status = 400, .body = body});
        ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
        assert_error(NULL, "...");
        assert_lacks(stack_error_message(error), "0t");
        ck_assert_uint_lt(strlen(stack_error_message(error)), 700);
    }
}
END_TEST

static const int redirects[] = {301, 302, 303, 307, 308};

START_TEST(a_redirect_keeps_its_method)
{
    server_on(plane, (reply){.when = " /moved?a ", .body = CONFIG});
    server_on(plane, (reply){.status = redirects[_i], .headers = "Location: /moved?a\r\n"});
    ck_assert_int_eq(fetch(), STACK_OK);
    assert_holds(server_request(plane, 1).head, "Bearer " TOKEN);
    if (redirects[_i] >= 307) {
        ck_assert_int_eq(report(), STACK_OK);
        ck_assert_str_eq(server_request(plane, 3).body, "{\"request_type\":\"Create\"}");
    } else {
        ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
        assert_error(NULL, "POST into a GET");
    }
    ck_assert_int_eq(server_count(plane, "GET /moved"), 1);
}
END_TEST

START_TEST(a_redirect_stays_on_its_origin)
{
    const char *location =
        format("Location: %s\r\n", url_of(other, "127.0.0.1", "/" PHONE_HOME_ID));
    server_on(plane, (reply){.status = redirects[_i], .headers = location});
    ck_assert_int_eq(report(), STACK_ERROR_REFUSED);
    use_generation_1(NULL);
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_error(NULL, format("another origin (%s)", url_of(other, "127.0.0.1", "")));
    ck_assert_int_eq(server_connections(other), 0);
}
END_TEST

START_TEST(redirects_end)
{
    server_on(plane, (reply){.times = 1, .status = 302, .headers = "Location: file:///none\r\n"});
    server_on(plane, (reply){.status = 302, .headers = "Location: /again\r\n"});
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_error(NULL, "not an HTTP URL");
    ck_assert_int_eq(fetch(), STACK_ERROR_REFUSED);
    assert_error(NULL, "more than 10 times");
    ck_assert_int_eq(server_count(plane, "/again"), 10);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("faults");
    TCase *tests = add_fixture_case(suite);
    tcase_add_loop_test(tests, a_passing_fault_is_retried, 0, COUNT(passing_faults));
    tcase_add_loop_test(tests, a_final_fault_is_explained_and_not_retried, 0, COUNT(final_faults));
    tcase_add_test(tests, generation_1_refusals_are_explained);
    tcase_add_test(tests, waits_grow_and_honour_retry_after);
    tcase_add_test(tests, an_acknowledged_report_is_not_sent_again);
    tcase_add_test(tests, unreachable_servers_are_told_apart);
    tcase_add_test(tests, the_size_limit_counts_decompressed_bytes);
    tcase_add_test(tests, echoed_secrets_are_hidden);
    tcase_add_test(tests, a_long_error_body_is_cut_outside_of_secrets);
    tcase_add_loop_test(tests, a_redirect_keeps_its_method, 0, COUNT(redirects));
    tcase_add_loop_test(tests, a_redirect_stays_on_its_origin, 0, COUNT(redirects));
    tcase_add_test(tests, redirects_end);
    return suite;
}
