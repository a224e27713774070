/* Fails each of libstack's allocations in turn, and looks for secrets in what it frees. */
#include "fixture.h"
#include "heap.h"
#include "util/base/json.h"

#include <stdio.h>
#include <stdlib.h>

#define RICH_CONFIG(url)                                                                         \
    format("{\"config\":{\"phone_home_url\":\"%s\",\"install_inputs\":{\"z\":\"SECRET\","        \
           "\"a.b\":\"1\"},\"secrets\":{\"s\":{\"value\":\"SECRET%05000d\"}},"                   \
           "\"gcp\":{\"provision_predefined_role\":\"r\"},\"custom_stacks\":[{\"SECRET\":1}]}}", \
           url, 0)

/* What a scenario needs is made before the watch starts. */
static const char *api_url, *report_url, *phone_home_id;
static bool is_embedded;

static bool keep_going(void *context, const char *path, const stack_value *value)
{
    return !context && path && value;
}

static bool pass_over(void *context, const char *path, const char *key, const stack_field *object,
                      const char *json, size_t length)
{
    return !context && path && key && object && json && length;
}

static stack_status read_and_flatten(stack_request *own, stack_error **problem)
{
    stack_config *read;
    char *json = NULL;
    stack_request_set_keep_answer(own, true);
    stack_status status = stack_fetch_config(&read, own, problem);
    size_t length;
    const char *answer = stack_config_answer(read, &length);
    if (status == STACK_OK)
        status = stack_config_unknown_keys(answer, length, pass_over, NULL, problem);
    if (status == STACK_OK)
        status = stack_config_to_json(&json, read, 0, problem);
    if (status == STACK_OK)
        status = stack_config_pairs(read, keep_going, NULL, problem);
    stack_string_free(json);
    stack_config_free(read);
    return status;
}

static stack_status send_report(stack_request *own, stack_error **problem)
{
    static const char payload[] = "{\"a\":\"payloadSECRET\"}";
    stack_request_set_payload(own, payload, strlen(payload));
    stack_request_set_output(own, "b", "outputSECRET");
    stack_request_set_phone_home_type(own, "gcp");
    stack_request_set_phone_home_url(own, report_url);
    if (!phone_home_id)
        stack_request_add_input(own, "key", "inputSECRET", strlen("inputSECRET"));
    return stack_phone_home(own, STACK_REPORT_CREATE, problem);
}

typedef stack_status scenario(stack_request *own, stack_error **problem);

static stack_status supply(void *context, char *token, size_t size, const char *refused,
                           int cancel_fd, const char **reason)
{
    (void)context;
    (void)cancel_fd;
    (void)reason;
    snprintf(token, size, "%s", refused ? "secondSECRET" : TOKEN);
    return STACK_OK;
}

static void embed(stack_client *own_client, stack_request *own)
{
    static const char pem[] = "-----BEGIN SECRET-----";
    stack_client_set_ca_pem(own_client, pem, strlen(pem));
    stack_client_set_client_cert_pem(own_client, pem, strlen(pem));
    stack_client_set_client_key_pem(own_client, pem, strlen(pem));
    stack_client_set_api_token_callback(own_client, supply, NULL);
    stack_request_set_header(own, "X-Key", "oldSECRET");
    stack_request_set_header(own, "X-Key", "newSECRET");
}

static stack_status run(scenario *steps, int failing, heap_report *heap)
{
    heap_watch(failing);
    stack_client *own_client = stack_client_new(api_url);
    stack_client_set_max_retries(own_client, 0);
    stack_client_set_timeout_ms(own_client, 600 * 1000);
    stack_client_set_allow_http(own_client, true);
    stack_request *own = stack_request_new(own_client);
    if (is_embedded)
        embed(own_client, own);
    stack_client_use_environment(own_client);
    stack_request_set_install_id(own, "inl1");
    stack_request_set_phone_home_id(own, phone_home_id);
    stack_request_set_user_agent(own, "test/1");
    stack_error *problem;
    stack_status status = steps(own, &problem);
    bool explained = *stack_error_message(problem) != '\0';
    stack_error_free(problem);
    stack_request_free(own);
    stack_client_free(own_client);
    *heap = heap_stop();
    ck_assert_int_eq(explained, status != STACK_OK);
    ck_assert_msg(heap->leaked == 0, "a leak when allocation %d fails", failing);
    ck_assert_msg(heap->unwiped == 0, "a secret is left when allocation %d fails", failing);
    return status;
}

/* A call that fails anyway may keep its own error when there is no room for a detail. */
static void sweep(scenario *steps, stack_status usual)
{
    heap_report heap;
    ck_assert_int_eq(run(steps, 0, &heap), usual);
    ck_assert_int_gt(heap.allocations, 20);
    for (int failing = 1;; failing++) {
        stack_status status = run(steps, failing, &heap);
        if (heap.allocations < failing)
            break;
        ck_assert_msg(status == STACK_ERROR_NO_MEMORY || (usual != STACK_OK && status == usual),
                      "status %d when allocation %d fails", status, failing);
    }
}

static void set_up(const char *host, const char *id)
{
    api_url = url_of(plane, host, "/api");
    report_url = NULL;
    phone_home_id = id;
    is_embedded = false;
    test_set_variable("NUON_API_TOKEN_FILE", temporary_file(TOKEN));
}

START_TEST(the_watch_sees_leaks_and_secrets)
{
    heap_watch(0);
    char *volatile kept = malloc(8), *volatile freed = malloc(8);
    memcpy(freed, "SECRET", sizeof "SECRET");
    free(freed);
    heap_report heap = heap_stop();
    free(kept);
    ck_assert(heap.leaked == 1 && heap.unwiped == 1);
}
END_TEST

START_TEST(generation_1_survives)
{
    set_up("me:SECRET@127.0.0.1", PHONE_HOME_ID);
    server_on(plane, (reply){.when = " /moved ", .body = RICH_CONFIG("")});
    server_on(plane, (reply){.status = 307, .headers = "Location: /moved\r\n"});
    sweep(read_and_flatten, STACK_OK);
    sweep(send_report, STACK_OK);
}
END_TEST

START_TEST(the_stack_host_and_a_proxy_survive)
{
    set_up("runner.plane.test", NULL);
    test_set_variable("NUON_PROXY_URL", format("me:SECRET@127.0.0.1:%d", server_port(plane)));
    server_on(plane, (reply){.when = "Host: stack.", .body = CONFIG});
    sweep(read_and_flatten, STACK_OK);
}
END_TEST

START_TEST(oidc_and_a_confirmed_url_survive)
{
    set_up("127.0.0.1", NULL);
    report_url = url_of(other, "127.0.0.1", "/v1/stacks/inl1/phone-home/");
    test_set_variable("NUON_API_TOKEN_FILE", NULL);
    test_set_variable("NUON_ORG_ID", "org1");
    test_set_variable("ACTIONS_ID_TOKEN_REQUEST_URL", url_of(other, "127.0.0.1", "/id?v=2"));
    test_set_variable("ACTIONS_ID_TOKEN_REQUEST_TOKEN", "githubSECRET");
    server_on(other, (reply){.body = "{\"value\":\"idSECRET\"}"});
    server_on(plane, (reply){.when = "/oidc/", .body = GRANT(TOKEN)});
    server_on(plane, (reply){.body = RICH_CONFIG(report_url)});
    sweep(send_report, STACK_OK);
}
END_TEST

START_TEST(failures_survive)
{
    set_up("127.0.0.1", NULL);
    server_on(plane, (reply){.when = "GET", .body = "{\"config\":{\"secrets\":{\"a\":1}}}"});
    server_on(plane, (reply){.status = 400, .body = "{\"error\":\"" TOKEN " inputSECRET\"}"});
    sweep(read_and_flatten, STACK_ERROR_BAD_RESPONSE);
    sweep(send_report, STACK_ERROR_REFUSED);
}
END_TEST

static stack_status send_checked_report(stack_request *own, stack_error **problem)
{
    static const char payload[] = "{\"inputs\":{\"z\":\"SECRET\",\"a.b\":\"\"}}";
    stack_request *previous = stack_request_new(NULL);
    stack_request_set_install_id(previous, "inl1");
    stack_request_add_input(previous, "z", "SECRET", strlen("SECRET"));
    stack_request_add_input(previous, "a.b", "", 0);
    stack_request_set_previous_report(own, previous);
    stack_request_free(previous);
    stack_request_set_stack_version_id(own, "");
    stack_request_set_payload(own, payload, strlen(payload));
    return stack_phone_home(own, STACK_REPORT_UPDATE, problem);
}

static stack_status send_stamped_reports(stack_request *own, stack_error **problem)
{
    static const char payload[] = "{\"install_inputs\":\"{\\\"z\\\":\\\"SECRET\\\"}\",\"a\":[1]}";
    stack_config *read;
    char *stamp = NULL, *body = NULL;
    stack_status status = stack_fetch_config(&read, own, problem);
    if (status == STACK_OK)
        status = stack_config_stamp(&stamp, read, 0, problem);
    stack_request_set_stamp(own, stamp);
    stack_request_set_payload(own, payload, strlen(payload));
    for (int i = 0; i < 40; i++)
        stack_request_add_input(own, "a.b", "inputSECRET", strlen("inputSECRET"));
    if (status == STACK_OK)
        status = stack_report_body(&body, own, STACK_REPORT_UPDATE, problem);
    for (int i = 0; i < 2 && status == STACK_OK; i++)
        status = stack_phone_home(own, STACK_REPORT_UPDATE, problem);
    stack_string_free(body);
    stack_string_free(stamp);
    stack_config_free(read);
    return status;
}

START_TEST(the_check_for_a_stale_report_survives)
{
    set_up("127.0.0.1", NULL);
    server_on(plane, (reply){.body = RICH_CONFIG("")});
    sweep(send_checked_report, STACK_OK);
    sweep(send_stamped_reports, STACK_OK);
}
END_TEST

START_TEST(a_host_programs_settings_survive)
{
    set_up("127.0.0.1", NULL);
    is_embedded = true;
    server_on(plane, (reply){.when = TOKEN, .status = 401});
    server_on(plane, (reply){.status = 201});
    sweep(send_report, STACK_OK);
}
END_TEST

START_TEST(a_refused_token_file_survives)
{
    set_up("127.0.0.1", NULL);
    server_on(plane, (reply){.status = 401, .headers = "X-Nuon-Trace-ID: " TOKEN "\r\n"});
    sweep(send_report, STACK_ERROR_AUTH);
}
END_TEST

static stack_status warn_of_inputs(stack_request *own, stack_error **problem)
{
    char *warning;
    stack_status status = stack_payload_warning(&warning, "{\"inputs\":{}}", 13, problem);
    stack_string_free(warning);
    return status == STACK_OK ? send_report(own, problem) : status;
}

START_TEST(a_payload_warning_survives)
{
    set_up("127.0.0.1", NULL);
    server_on(plane, (reply){.status = 201});
    sweep(warn_of_inputs, STACK_OK);
}
END_TEST

#define POLICY(statements) "{\"Version\":\"2012-10-17\",\"Statement\":[" statements "]}"
#define RULE(effect, action, more) \
    "{\"Effect\":\"" effect "\",\"Action\":\"" action "\",\"Resource\":\"r/*/${u}\"" more "}"

static const char *sides[2], *expected_review;

static const char *config_with(const char *policy, const char *name)
{
    stack__buffer quoted = {0};
    stack__json_write_string(&quoted, policy, strlen(policy));
    const char *json = format(
        "{\"config\":{\"%s\":{\"a\":\"SECRET\"},\"secrets\":{\"s\":{\"value\":\"aSECRET\"}},"
        "\"runner_api_url\":\"https://%s/aSECRET\",\"custom_stacks\":[{\"name\":\"%s\"}],"
        "\"gcp\":{\"provision_policies\":{\"p\":[\"%s\"]},\"custom_roles\":{\"%s\":{}}},"
        "\"aws\":{\"nuon_support_iam_role_arns\":[\"%s\"],"
        "\"provision_managed_policy_arns\":[\"%s\"],\"provision_inline_policy_document\":%s}}}",
        name, name, name, name, name, name, name, quoted.data);
    stack__buffer_free(&quoted);
    return json;
}

static stack_status review_sides(stack_error **problem)
{
    static const char ceiling[] = "{\"urls\":[\"https://b/*\"],\"gcp\":{\"allow\":[\"*\"]},"
                                  "\"aws\":{\"policy\":" POLICY(RULE("Allow", "s3:*", "")) "}}";
    static const char catalog[] =
        "{\"Policies\":[{\"Arn\":\"a\",\"PolicyVersionList\":[{"
        "\"IsDefaultVersion\":true,\"Document\":" POLICY(RULE("Deny", "a:*", "")) "}]}]}";
    stack_config *configs[2] = {0};
    stack_review *review = NULL;
    stack_review_options *options = stack_review_options_new();
    stack_review_options_ignore_key(options, "custom_stacks");
    stack_status status =
        stack_review_options_set_ceiling(options, ceiling, strlen(ceiling), problem);
    if (status == STACK_OK)
        status = stack_review_options_set_catalog(options, catalog, strlen(catalog), problem);
    for (int i = 0; i < 2 && status == STACK_OK; i++)
        status = stack_config_parse(&configs[i], sides[i], strlen(sides[i]), problem);
    if (status == STACK_OK)
        status = stack_review_configs(&review, configs[0], configs[1], options, problem);
    for (stack_review_format form = 0; form <= STACK_REVIEW_JSON && status == STACK_OK; form++) {
        char *text;
        status = stack_review_to_text(&text, review, form, 80, problem);
        if (text && (strstr(text, "SECRET") || (form == 0 && !strstr(text, expected_review))))
            status = STACK_ERROR_INVALID;
        stack_string_free(text);
    }
    stack_review_free(review);
    stack_review_options_free(options);
    stack_config_free(configs[0]);
    stack_config_free(configs[1]);
    return status;
}

START_TEST(a_review_is_never_cut_short)
{
    sides[0] = config_with(POLICY(RULE("Allow", "s3:Get?*", "") ",5"), "a");
    sides[1] = config_with(
        POLICY(RULE("Allow", "s3:Get*",
                    ",\"Condition\":{\"NumericLessThan\":{\"n\":1},"
                    "\"StringLike\":{\"k\":\"aSECRET\"}}") "," RULE("Allow", "a:b", "")),
        "b");
    expected_review =
        "New access: 7 gained, 4 changed, 3 lost. Other changes: 3. Over the ceiling: 4.";
    for (int failing = 1;; failing++) {
        heap_watch(failing);
        stack_status status = review_sides(NULL);
        heap_report heap = heap_stop();
        bool has_failed = heap.allocations >= failing;
        ck_assert_msg(status == (has_failed ? STACK_ERROR_NO_MEMORY : STACK_OK) && !heap.leaked &&
                          !heap.unwiped,
                      "status %d or a leak when allocation %d fails", status, failing);
        if (!has_failed)
            break;
    }
}
END_TEST

START_TEST(finding_trust_stores_survives)
{
    set_up("127.0.0.1", NULL);
    api_url = "https://plane.test";
    test_set_variable("SSL_CERT_DIR", TEST_DATA "/state");
    test_set_variable("NUON_PROXY_URL", url_of(plane, "127.0.0.1", ""));
    sweep(read_and_flatten, STACK_ERROR_REFUSED);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("memory");
    TCase *tests = add_fixture_case(suite);
    tcase_add_test(tests, the_watch_sees_leaks_and_secrets);
    tcase_add_test(tests, generation_1_survives);
    tcase_add_test(tests, the_stack_host_and_a_proxy_survive);
    tcase_add_test(tests, oidc_and_a_confirmed_url_survive);
    tcase_add_test(tests, failures_survive);
    tcase_add_test(tests, the_check_for_a_stale_report_survives);
    tcase_add_test(tests, a_host_programs_settings_survive);
    tcase_add_test(tests, a_refused_token_file_survives);
    tcase_add_test(tests, a_payload_warning_survives);
    tcase_add_test(tests, a_review_is_never_cut_short);
    tcase_add_test(tests, finding_trust_stores_survives);
    return suite;
}
