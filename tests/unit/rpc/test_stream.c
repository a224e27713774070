#include "unit.h"

#include "peer.h"
#include "util/os/clock.h"

#include <stdatomic.h>
#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1
#define FRAMED(letter) "\0\0\0\0\1" letter

enum {
    FRAMED_SIZE = 1024,
    PER_BATCH = STACK__RPC_STREAM_BATCH / FRAMED_SIZE,
    FLOOD = 2 * PER_BATCH + 100,
    PATIENCE_MS = 60000
};

static stack__rpc_dispatcher dispatcher;
static peer host;
static exchange first, second;

/* The peer needs calloc to be wrapped. */
void *__real_calloc(size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    return __real_calloc(count, size);
}

static void set_up(void)
{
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

static bool say(stack__rpc_call *call, const char *text)
{
    stack__buffer message = {0};
    stack__buffer_string(&message, text);
    bool sent = stack__rpc_send(call, &message);
    stack__buffer_free(&message);
    return sent;
}

static void assert_received(int status, const void *expected, size_t length)
{
    peer_pump(&host);
    ck_assert_int_eq(first.status, status);
    ck_assert(first.closed == (status != NO_STATUS));
    ck_assert_uint_eq(first.reply_length, length);
    ck_assert(memcmp(first.reply, expected, length) == 0);
}

START_TEST(messages_go_out_while_the_call_runs)
{
    peer_request(&host, &first, "/stream/echo", BYTES(FRAMED("z")));
    assert_received(NO_STATUS, BYTES(""));
    ck_assert(say(held[0], "a"));
    assert_received(NO_STATUS, BYTES(FRAMED("a")));
    ck_assert(say(held[0], "b") && say(held[0], "c"));
    run_held();
    assert_received(STACK__RPC_OK, BYTES(FRAMED("a") FRAMED("b") FRAMED("c") FRAMED("z")));
}
END_TEST

START_TEST(an_empty_reply_is_no_message)
{
    peer_request(&host, &first, "/stream/echo", BYTES("\0\0\0\0\0"));
    run_held();
    assert_received(STACK__RPC_OK, BYTES(""));
}
END_TEST

START_TEST(a_failure_follows_the_messages_before_it)
{
    peer_request(&host, &first, "/stream/refuse", BYTES(FRAMED("\15")));
    ck_assert(say(held[0], "a"));
    run_held();
    assert_received(STACK__RPC_INTERNAL, BYTES(FRAMED("a")));
    ck_assert_str_eq(first.message, "the provider could not answer the request");
}
END_TEST

START_TEST(nothing_follows_a_message_that_was_lost)
{
    peer_request(&host, &first, "/stream/echo", BYTES(FRAMED("z")));
    ck_assert(say(held[0], "a"));
    ck_assert(!stack__rpc_send(held[0], &(stack__buffer){.failed = true}));
    assert_received(NO_STATUS, BYTES(FRAMED("a")));
    ck_assert(!say(held[0], "b"));
    run_held();
    assert_received(STACK__RPC_RESOURCE_EXHAUSTED, BYTES(FRAMED("a")));
}
END_TEST

/* ---- A sender that is faster than its peer ---- */

static atomic_int sent;

static void flood(void *call)
{
    char text[FRAMED_SIZE - STACK__RPC_PREFIX_SIZE + 1] = {0};
    for (int i = 0; i < FLOOD; i++) {
        memset(text, 'a' + i % 26, sizeof text - 1);
        if (!say(call, text))
            return;
        atomic_fetch_add(&sent, 1);
    }
}

/* Returns once the sender has filled a batch, which nobody takes, and has had time to go on. */
static stack__thread *start_flood(void)
{
    atomic_store(&sent, 0);
    peer_request(&host, &first, "/stream/echo", BYTES(FRAMED("z")));
    stack__thread *sender = stack__thread_start(flood, held[0], 1 << 20);
    ck_assert_ptr_nonnull(sender);
    for (int64_t end = stack__clock_now_ms() + PATIENCE_MS;
         atomic_load(&sent) < PER_BATCH && stack__clock_now_ms() < end;)
        stack__wait_readable(-1, 1);
    stack__wait_readable(-1, 30);
    ck_assert_int_eq(atomic_load(&sent), PER_BATCH);
    return sender;
}

START_TEST(a_sender_waits_for_room_and_loses_nothing)
{
    stack__thread *sender = start_flood();
    while (atomic_load(&sent) < FLOOD)
        peer_pump(&host);
    stack__thread_join(sender);
    run_held();
    peer_pump(&host);
    ck_assert_int_eq(first.status, STACK__RPC_OK);
    ck_assert_uint_eq(first.reply_length, (size_t)FLOOD * FRAMED_SIZE + sizeof FRAMED("z") - 1);
    for (size_t i = 0; i < FLOOD; i++)
        ck_assert_int_eq(first.reply[(i + 1) * FRAMED_SIZE - 1], 'a' + i % 26);
}
END_TEST

START_TEST(cancelling_frees_a_sender_and_keeps_the_last_message)
{
    stack__thread *sender = start_flood();
    stack__rpc_channel_cancel(host.channel);
    stack__thread_join(sender);
    ck_assert_int_eq(atomic_load(&sent), PER_BATCH);
    run_held();
    peer_pump(&host);
    ck_assert_int_eq(first.status, STACK__RPC_OK);
    ck_assert_uint_eq(first.reply_length, STACK__RPC_STREAM_BATCH + sizeof FRAMED("z") - 1);
    ck_assert_int_eq(first.reply[first.reply_length - 1], 'z');
}
END_TEST

START_TEST(a_lost_connection_frees_a_sender)
{
    stack__thread *sender = start_flood();
    stack__rpc_channel_close(host.channel);
    host.channel = NULL;
    stack__thread_join(sender);
    ck_assert_int_eq(atomic_load(&sent), PER_BATCH);
}
END_TEST

START_TEST(a_reset_stream_leaves_the_connection_working)
{
    peer_request(&host, &first, "/stream/echo", BYTES(FRAMED("z")));
    ck_assert(say(held[0], "a"));
    nghttp2_submit_rst_stream(host.client, 0, first.stream, NGHTTP2_CANCEL);
    peer_request(&host, &second, "/echo", BYTES(FRAMED("y")));
    ck_assert(!say(held[0], "b"));
    run_held();
    peer_pump(&host);
    ck_assert_int_eq(first.status, NO_STATUS);
    ck_assert_int_eq(second.status, STACK__RPC_OK);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("stream");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_set_timeout(cases, 120);
    tcase_add_test(cases, messages_go_out_while_the_call_runs);
    tcase_add_test(cases, an_empty_reply_is_no_message);
    tcase_add_test(cases, a_failure_follows_the_messages_before_it);
    tcase_add_test(cases, nothing_follows_a_message_that_was_lost);
    tcase_add_test(cases, a_sender_waits_for_room_and_loses_nothing);
    tcase_add_test(cases, cancelling_frees_a_sender_and_keeps_the_last_message);
    tcase_add_test(cases, a_lost_connection_frees_a_sender);
    tcase_add_test(cases, a_reset_stream_leaves_the_connection_working);
    Suite *suite = suite_create("rpc-stream");
    suite_add_tcase(suite, cases);
    return suite;
}
