#include "unit.h"

#include "peer.h"
#include "support/system.h"
#include "util/os/clock.h"

#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1
#define EMPTY "\0\0\0\0\0"
#define HELLO "\0\0\0\0\5hello"

static stack__rpc_dispatcher dispatcher;
static peer host;
static exchange first, second;

/* ---- Allocations, which can be measured and failed ---- */

static size_t largest_allocation, allocations_until_failure;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);

static bool may_allocate(size_t size)
{
    largest_allocation = size > largest_allocation ? size : largest_allocation;
    return !allocations_until_failure || --allocations_until_failure;
}

/* Check is linked statically, so its own allocations come here too. */
static bool watching;

void *__wrap_malloc(size_t size)
{
    return !watching || may_allocate(size) ? __real_malloc(size) : NULL;
}

void *__wrap_calloc(size_t count, size_t size)
{
    return !watching || may_allocate(count * size) ? __real_calloc(count, size) : NULL;
}

static void set_up(void)
{
    first.leave_open = second.leave_open = watching = false;
    largest_allocation = allocations_until_failure = 0;
    dispatcher = test_dispatcher();
    peer_open(&host, &dispatcher);
}

static void tear_down(void)
{
    peer_close(&host);
    run_held();
    ck_assert_int_eq(open_sessions, 0);
    ck_assert_uint_eq(dispatcher.running, 0);
}

static void call(exchange *result, const char *path, const void *body, size_t length)
{
    peer_request(&host, result, path, body, length);
    run_held();
    peer_pump(&host);
}

static void assert_reply(const exchange *result, const void *expected, size_t length)
{
    ck_assert_int_eq(result->status, STACK__RPC_OK);
    ck_assert(result->closed);
    ck_assert_uint_eq(result->reply_length, length);
    ck_assert(memcmp(result->reply, expected, length) == 0);
}

static bool cancelled(stack__rpc_call *running)
{
    int fd = stack__rpc_cancel_fd(running);
    ck_assert_int_ge(fd, 0);
    return stack__wait_readable(fd, 0);
}

/* ---- Framing ---- */

START_TEST(messages_survive_any_cutting_and_any_window)
{
    static const uint32_t sizes[] = {0, 1, 4, 5, 300, 16379, 16380, 65530, 65531, 300000};
    static const uint32_t windows[] = {2, 4096, 65535, 1 << 24};
    static uint8_t body[5 + 300000];
    nghttp2_settings_entry window = {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, windows[_i]};
    nghttp2_submit_settings(host.client, 0, &window, 1);
    host.seed = 1 + (uint64_t)_i;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (int shift = 0; shift < 4; shift++)
            body[4 - shift] = (uint8_t)(sizes[i] >> 8 * shift);
        for (size_t at = 0; at < sizes[i]; at++)
            body[5 + at] = (uint8_t)test_random(&host.seed);
        call(&first, "/echo", body, 5 + sizes[i]);
        assert_reply(&first, body, 5 + sizes[i]);
    }
    ck_assert_int_eq(open_sessions, 1);
}
END_TEST

static const struct {
    const char *path, *body;
    size_t length;
    int status;
    const char *message;
} refusals[] = {
    {"/missing", BYTES(HELLO), STACK__RPC_UNIMPLEMENTED, "no such method"},
    {"/echo", BYTES(""), STACK__RPC_INVALID_ARGUMENT, "ends before"},
    {"/echo", BYTES("\0\0\0"), STACK__RPC_INVALID_ARGUMENT, "ends before"},
    {"/echo", BYTES("\0\0\0\0\6hello"), STACK__RPC_INVALID_ARGUMENT, "ends before"},
    {"/echo", BYTES(HELLO HELLO), STACK__RPC_INVALID_ARGUMENT, "more than one"},
    {"/echo", BYTES(EMPTY "x"), STACK__RPC_INVALID_ARGUMENT, "more than one"},
    {"/echo", BYTES("\1\0\0\0\5hello"), STACK__RPC_UNIMPLEMENTED, "compressed"},
    {"/echo", BYTES("\0\x10\0\0\1"), STACK__RPC_RESOURCE_EXHAUSTED, "256 MiB"},
    {"/echo", BYTES("\0\xFF\xFF\xFF\xFF"), STACK__RPC_RESOURCE_EXHAUSTED, "256 MiB"},
    {"/refuse", BYTES("\0\0\0\0\1\3"), STACK__RPC_INVALID_ARGUMENT, "not a valid message"},
    {"/refuse", BYTES("\0\0\0\0\1\10"), STACK__RPC_RESOURCE_EXHAUSTED, "out of memory"},
    {"/refuse", BYTES("\0\0\0\0\1\15"), STACK__RPC_INTERNAL, "could not answer"},
    {"/grpc.health.v1.Health/Check", BYTES("\0\0\0\0\3\n\1x"), STACK__RPC_NOT_FOUND, "unknown"},
};

START_TEST(a_refused_call_leaves_the_connection_working)
{
    call(&first, refusals[_i].path, refusals[_i].body, refusals[_i].length);
    ck_assert_int_eq(first.status, refusals[_i].status);
    ck_assert_msg(strstr(first.message, refusals[_i].message), "%s", first.message);
    ck_assert_uint_eq(first.reply_length, 0);
    call(&second, "/echo", BYTES(HELLO));
    assert_reply(&second, BYTES(HELLO));
}
END_TEST

START_TEST(a_refusal_does_not_wait_for_the_rest_of_the_request)
{
    first.leave_open = second.leave_open = true;
    call(&first, "/echo", BYTES("\0\x7F\0\0\0more"));
    call(&second, "/missing", BYTES(""));
    ck_assert(first.closed && first.status == STACK__RPC_RESOURCE_EXHAUSTED);
    ck_assert(second.closed && second.status == STACK__RPC_UNIMPLEMENTED);
}
END_TEST

START_TEST(a_claimed_length_allocates_nothing)
{
    first.leave_open = watching = true;
    call(&first, "/echo", BYTES("\0\x10\0\0\0only a little of 256 MiB"));
    watching = false;
    ck_assert_int_eq(first.status, NO_STATUS);
    ck_assert_uint_gt(largest_allocation, 0);
    ck_assert_uint_lt(largest_allocation, 4096);
}
END_TEST

START_TEST(a_reply_past_the_limit_is_an_error)
{
    peer_request(&host, &first, "/echo", BYTES(HELLO));
    held[0]->reply.limit = 4;
    run_held();
    peer_pump(&host);
    ck_assert_int_eq(first.status, STACK__RPC_RESOURCE_EXHAUSTED);
    ck_assert_ptr_nonnull(strstr(first.message, "the reply is larger"));
}
END_TEST

START_TEST(what_is_not_http2_ends_the_connection)
{
    ck_assert(!stack__rpc_channel_receive(host.channel, BYTES("GET / HTTP/1.1\r\n\r\n")));
    ck_assert(!stack__rpc_channel_greeted(host.channel));
}
END_TEST

START_TEST(a_broken_frame_ends_the_connection)
{
    peer_pump(&host);
    ck_assert(stack__rpc_channel_greeted(host.channel));
    /* DATA for stream 0. */
    stack__rpc_channel_receive(host.channel, BYTES("\0\0\1\0\0\0\0\0\0x"));
    peer_pump(&host);
    ck_assert(host.broken);
}
END_TEST

/* ---- go-plugin's own services ---- */

START_TEST(health_is_answered_without_a_worker)
{
    peer_request(&host, &first, "/grpc.health.v1.Health/Check", BYTES("\0\0\0\0\10\n\6plugin"));
    peer_request(&host, &second, "/grpc.health.v1.Health/Check", BYTES(EMPTY));
    assert_reply(&first, BYTES("\0\0\0\0\2\10\1"));
    assert_reply(&second, BYTES("\0\0\0\0\2\10\1"));
}
END_TEST

START_TEST(stdio_and_broker_stay_open_and_silent)
{
    second.leave_open = true;
    call(&first, "/plugin.GRPCStdio/StreamStdio", BYTES(EMPTY));
    call(&second, "/plugin.GRPCBroker/StartStream", BYTES(HELLO HELLO));
    ck_assert(!first.closed && first.status == NO_STATUS);
    ck_assert(!second.closed && second.status == NO_STATUS);
    ck_assert(!stack__rpc_channel_replying(host.channel));
}
END_TEST

START_TEST(shutdown_refuses_later_calls)
{
    call(&first, "/plugin.GRPCController/Shutdown", BYTES(EMPTY));
    assert_reply(&first, BYTES(EMPTY));
    ck_assert(dispatcher.stopping);
    call(&second, "/echo", BYTES(HELLO));
    ck_assert_int_eq(second.status, STACK__RPC_UNAVAILABLE);
}
END_TEST

/* ---- Cancellation ---- */

START_TEST(stop_cancels_only_the_present_calls_of_its_connection)
{
    static exchange elsewhere, stop, later;
    peer other;
    peer_open(&other, &dispatcher);
    peer_request(&host, &first, "/echo", BYTES(HELLO));
    peer_request(&host, &second, "/echo", BYTES(HELLO));
    peer_request(&other, &elsewhere, "/echo", BYTES(HELLO));
    /* The second call asks for its descriptor only after the stop. */
    ck_assert(!cancelled(held[0]));
    ck_assert(!test_is_inheritable(stack__rpc_cancel_fd(held[0])));

    peer_request(&host, &stop, "/stop", BYTES(EMPTY));
    assert_reply(&stop, BYTES(EMPTY));
    peer_request(&host, &later, "/echo", BYTES(HELLO));
    ck_assert(cancelled(held[0]) && cancelled(held[1]));
    ck_assert(!cancelled(held[2]) && !cancelled(held[3]));
    ck_assert_int_eq(open_sessions, 2);

    run_held();
    ck_assert(stack__rpc_channel_replying(host.channel));
    peer_pump(&host);
    ck_assert(!stack__rpc_channel_replying(host.channel));
    assert_reply(&first, BYTES(HELLO));
    peer_close(&other);
}
END_TEST

START_TEST(a_reset_cancels_its_own_call)
{
    peer_request(&host, &first, "/echo", BYTES(HELLO));
    peer_request(&host, &second, "/echo", BYTES(HELLO));
    nghttp2_submit_rst_stream(host.client, 0, first.stream, NGHTTP2_CANCEL);
    peer_pump(&host);
    ck_assert(cancelled(held[0]) && !cancelled(held[1]));
    run_held();
    peer_pump(&host);
    ck_assert_int_eq(first.status, NO_STATUS);
    assert_reply(&second, BYTES(HELLO));
}
END_TEST

START_TEST(a_session_outlives_its_connection_until_the_last_call_returns)
{
    peer_request(&host, &first, "/echo", BYTES(HELLO));
    stack__rpc_channel_close(host.channel);
    host.channel = NULL;
    ck_assert(cancelled(held[0]));
    ck_assert_int_eq(open_sessions, 1);
    run_held();
    ck_assert_int_eq(open_sessions, 0);
}
END_TEST

/* ---- Scarcity ---- */

START_TEST(a_call_that_gets_no_thread_is_refused)
{
    static exchange calls[MAX_HELD + 1];
    for (size_t i = 0; i <= MAX_HELD; i++)
        peer_request(&host, &calls[i], "/echo", BYTES(HELLO));
    ck_assert_int_eq(calls[MAX_HELD].status, STACK__RPC_RESOURCE_EXHAUSTED);
    ck_assert_uint_eq(dispatcher.running, MAX_HELD);
}
END_TEST

START_TEST(each_failed_allocation_is_an_error)
{
    size_t failing = 0;
    do {
        peer_close(&host);
        ck_assert_int_eq(open_sessions, 0);
        allocations_until_failure = ++failing;
        peer_open(&host, &dispatcher);
        stack__rpc_channel_close(host.channel);
        watching = true;
        host.channel = stack__rpc_channel_new(&dispatcher);
        host.broken = !host.channel;
        call(&first, "/echo", BYTES(HELLO));
        watching = false;
        if (!allocations_until_failure)
            ck_assert(host.broken || (first.closed && first.status != STACK__RPC_OK));
    } while (!allocations_until_failure);
    assert_reply(&first, BYTES(HELLO));
    ck_assert_uint_gt(failing, 5);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("channel");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_loop_test(cases, messages_survive_any_cutting_and_any_window, 0, 4);
    tcase_add_loop_test(cases, a_refused_call_leaves_the_connection_working, 0,
                        sizeof refusals / sizeof *refusals);
    tcase_add_test(cases, a_refusal_does_not_wait_for_the_rest_of_the_request);
    tcase_add_test(cases, a_claimed_length_allocates_nothing);
    tcase_add_test(cases, a_reply_past_the_limit_is_an_error);
    tcase_add_test(cases, what_is_not_http2_ends_the_connection);
    tcase_add_test(cases, a_broken_frame_ends_the_connection);
    tcase_add_test(cases, health_is_answered_without_a_worker);
    tcase_add_test(cases, stdio_and_broker_stay_open_and_silent);
    tcase_add_test(cases, shutdown_refuses_later_calls);
    tcase_add_test(cases, stop_cancels_only_the_present_calls_of_its_connection);
    tcase_add_test(cases, a_reset_cancels_its_own_call);
    tcase_add_test(cases, a_session_outlives_its_connection_until_the_last_call_returns);
    tcase_add_test(cases, a_call_that_gets_no_thread_is_refused);
    tcase_add_test(cases, each_failed_allocation_is_an_error);
    Suite *suite = suite_create("rpc-channel");
    suite_add_tcase(suite, cases);
    return suite;
}
