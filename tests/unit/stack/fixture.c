#include "fixture.h"

#include "util/base/arena.h"
#include "util/base/utf8.h"
#include "util/os/environment.h"
#include "util/os/file.h"
#include "util/os/folder.h"
#include "util/os/thread.h"

server *plane, *other;
stack_client *client;
stack_request *request;
stack_config *config;
stack_error *error;
stack__buffer logged;

static stack__monitor *log_lock;
static stack__arena arena;
static char *folder;
static int file_count;

const char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    const char *text = stack__arena_vformat(&arena, pattern, arguments);
    va_end(arguments);
    return text;
}

const char *url_of(const server *target, const char *host, const char *path)
{
    return format("http://%s:%d%s", host, server_port(target), path);
}

const char *temporary_file(const char *content)
{
    if (!folder) {
        folder =
            stack__arena_format(&arena, "%s/libstack-test-XXXXXX", stack__env_temporary_folder());
        ck_assert_int_eq(stack__dir_make_temporary(folder), 0);
    }
    const char *path = format("%s/%d", folder, file_count++);
    write_file(path, content);
    return path;
}

static void log_line(void *context, stack_log_level level, const char *message)
{
    stack__monitor_enter(log_lock);
    stack__buffer_format(context, "%d %s\n", (int)level, message);
    stack__monitor_leave(log_lock);
}

static void free_handles(void)
{
    stack_request_free(request);
    stack_client_free(client);
    request = NULL;
    client = NULL;
}

static void free_outcome(void)
{
    stack_config_free(config);
    stack_error_free(error);
    config = NULL;
    error = NULL;
}

void use_client(const char *url)
{
    free_handles();
    client = stack_client_new(url);
    stack_client_set_log(client, log_line, &logged);
    request = stack_request_new(client);
    stack_request_set_install_id(request, "inl1");
    stack_request_set_payload(request, "{}", 2);
}

static void use_patient_client(const char *url)
{
    use_client(url ? url : url_of(plane, "127.0.0.1", ""));
    stack_client_set_max_retries(client, 0);
    stack_client_set_timeout_ms(client, 600 * 1000);
    /* The names under .test that stand for other hosts have no certificates. */
    stack_client_set_allow_http(client, true);
}

void use_generation_1(const char *url)
{
    use_patient_client(url);
    stack_request_set_phone_home_id(request, PHONE_HOME_ID);
}

void use_generation_2(const char *url)
{
    use_patient_client(url);
    stack_client_set_api_token(client, TOKEN);
}

void use_oidc(void)
{
    use_patient_client(NULL);
    stack_client_set_org_id(client, "org1");
    stack_client_set_oidc_token(client, "idSECRET");
}

static stack_status checked(stack_status status)
{
    const char *message = stack_error_message(error);
    ck_assert_int_eq(error == NULL, status == STACK_OK);
    ck_assert(stack__utf8_valid(message, strlen(message)));
    assert_lacks(message, "SECRET");
    stack__monitor_enter(log_lock);
    bool leaked = strstr(stack__buffer_text(&logged), "SECRET");
    stack__monitor_leave(log_lock);
    ck_assert_msg(!leaked, "a secret in the log: %s", logged.data);
    return status;
}

stack_status fetch(void)
{
    free_outcome();
    stack_status status = stack_fetch_config(&config, request, &error);
    ck_assert_int_eq(config != NULL, status == STACK_OK);
    return checked(status);
}

stack_status report(void)
{
    free_outcome();
    return checked(stack_phone_home(request, STACK_REPORT_CREATE, &error));
}

const char *last_body(void)
{
    return server_request(plane, server_count(plane, "") - 1).body;
}

void set_payload(const char *json)
{
    stack_request_set_payload(request, json, strlen(json));
}

void assert_fetches_with(const char *token)
{
    ck_assert_int_eq(fetch(), STACK_OK);
    const char *head = server_request(plane, server_count(plane, "") - 1).head;
    assert_holds(head, format("Bearer %s\r\n", token));
}

static void set_up(void)
{
    test_clear_variables();
    log_lock = stack__monitor_new();
    ck_assert_ptr_nonnull(log_lock);
    plane = server_start();
    other = server_start();
    use_generation_2(NULL);
}

static void tear_down(void)
{
    free_outcome();
    free_handles();
    server_stop(plane);
    server_stop(other);
    if (folder)
        stack__dir_remove(folder);
    folder = NULL;
    stack__monitor_free(log_lock);
    stack__buffer_free(&logged);
    stack__arena_free(&arena);
}

TCase *add_fixture_case(Suite *suite)
{
    TCase *tests = tcase_create("loopback");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    suite_add_tcase(suite, tests);
    return tests;
}
