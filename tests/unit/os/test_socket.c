#include "support/system.h"
#include "unit.h"
#include "util/base/attributes.h"
#include "util/os/clock.h"
#include "util/os/listener.h"
#include "util/os/problem.h"
#include "util/os/wait.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static stack__tcp_listener listener;
static int caller, accepted;

static void set_up(void)
{
    ck_assert_pstr_eq(stack__tcp_listen(&listener, "127.0.0.1", "0"), NULL);
    ck_assert(listener.is_loopback);
    ck_assert_int_eq(stack__socket_accept(listener.fd), -1);
    caller = test_connect(listener.port);
    ck_assert(stack__wait_readable(listener.fd, TEST_PATIENCE_MS));
    accepted = stack__socket_accept(listener.fd);
    ck_assert(caller >= 0 && accepted >= 0);
}

static void tear_down(void)
{
    stack__socket_close(caller);
    stack__socket_close(accepted);
    stack__socket_close(listener.fd);
}

START_TEST(receiving_tells_later_from_over)
{
    char bytes[8] = "";
    ck_assert_int_eq(stack__socket_receive(accepted, bytes, 7), STACK__SOCKET_LATER);
    ck_assert_int_eq(stack__socket_send(caller, "a\nb", 3), 3);
    ck_assert(stack__wait_readable(accepted, TEST_PATIENCE_MS));
    ck_assert_int_eq(stack__socket_receive(accepted, bytes, 7), 3);
    ck_assert_str_eq(bytes, "a\nb");
    stack__socket_close(caller);
    caller = -1;
    ck_assert(stack__wait_readable(accepted, TEST_PATIENCE_MS));
    ck_assert_int_eq(stack__socket_receive(accepted, bytes, 7), STACK__SOCKET_OVER);
}
END_TEST

START_TEST(a_full_socket_does_not_block_and_is_writable_once_read)
{
    static char chunk[65536];
    ptrdiff_t count, unread = 0;
    while ((count = stack__socket_send(accepted, chunk, sizeof chunk)) > 0)
        unread += count;
    ck_assert_int_eq(count, STACK__SOCKET_LATER);
    for (; unread > 0; unread -= count) {
        count = stack__socket_receive(caller, chunk, sizeof chunk);
        ck_assert_int_gt(count, 0);
    }
    stack__wait_item watch = {.fd = accepted, .interest = STACK__WAIT_READABLE_OR_WRITABLE};
    stack__wait_any(&watch, 1, stack__clock_now_ms() + TEST_PATIENCE_MS);
    ck_assert(watch.ready && !stack__wait_readable(accepted, 0));
}
END_TEST

START_TEST(no_child_inherits_a_socket)
{
    ck_assert(!test_is_inheritable(listener.fd) && !test_is_inheritable(accepted));
    ck_assert(test_is_inheritable(caller));
}
END_TEST

START_TEST(a_port_in_use_is_not_shared)
{
    char port[16];
    stack__tcp_listener second;
    snprintf(port, sizeof port, "%u", listener.port);
    const char *reason = stack__tcp_listen(&second, "127.0.0.1", port);
    ck_assert_pstr_eq(reason, stack__problem_text(EADDRINUSE));
}
END_TEST

static const struct {
    const char *text;
    bool valid, loopback;
} addresses[] = {
    {"127.9.9.9", true, true},    {"[::1]", true, true},          {"::ffff:127.0.0.1", true, true},
    {"192.0.2.1", true, false},   {"2001:db8::1", true, false},   {"127.1", false, false},
    {"0x7f.0.0.1", false, false}, {"127.0.0.1:80", false, false}, {"localhost", false, false},
    {"", false, false},
};

START_TEST(only_whole_addresses_are_read)
{
    for (size_t i = 0; i < STACK__COUNT(addresses); i++) {
        unsigned char address[16];
        const char *text = addresses[i].text;
        bool valid = stack__address_parse(address, text, strlen(text));
        ck_assert_msg(valid == addresses[i].valid, "%s", text);
        ck_assert_msg(!valid || stack__address_is_loopback(address) == addresses[i].loopback, "%s",
                      text);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("socket");
    TCase *tests = tcase_create("socket");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, receiving_tells_later_from_over);
    tcase_add_test(tests, a_full_socket_does_not_block_and_is_writable_once_read);
    tcase_add_test(tests, no_child_inherits_a_socket);
    tcase_add_test(tests, a_port_in_use_is_not_shared);
    tcase_add_test(tests, only_whole_addresses_are_read);
    suite_add_tcase(suite, tests);
    return suite;
}
