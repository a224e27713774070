/* The plugin's port. */
#include "support/system.h"
#include "unit.h"
#include "util/base/text.h"
#include "util/os/listener.h"
#include "util/os/wait.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static stack__tcp_listener taken;
static stack__local_listener listener;

static void set_up(void)
{
    listener.fd = -1;
    test_clear_variables();
    ck_assert_pstr_eq(stack__tcp_listen(&taken, "127.0.0.1", "0"), NULL);
}

static void tear_down(void)
{
    stack__local_listener_close(&listener);
    stack__socket_close(taken.fd);
}

static void allow_ports(unsigned least, unsigned most)
{
    char text[16];
    snprintf(text, sizeof text, "%u", least);
    test_set_variable("PLUGIN_MIN_PORT", text);
    snprintf(text, sizeof text, "%u", most);
    test_set_variable("PLUGIN_MAX_PORT", text);
}

/* Opens the listener, and checks that it answers where it says. */
static unsigned listen_somewhere(void)
{
    ck_assert(stack__local_listener_open(&listener));
    ck_assert_str_eq(listener.network, "tcp");
    ck_assert_msg(stack__text_has_prefix(listener.address, "127.0.0.1:"), "%s", listener.address);
    ck_assert(!test_is_inheritable(listener.fd));
    unsigned port = strtoul(listener.address + strlen("127.0.0.1:"), NULL, 10);
    int caller = test_connect(port);
    ck_assert(caller >= 0 && stack__wait_readable(listener.fd, TEST_PATIENCE_MS));
    stack__socket_close(caller);
    return port;
}

START_TEST(without_a_range_any_port_will_do)
{
    ck_assert_uint_gt(listen_somewhere(), 0);
}
END_TEST

START_TEST(a_range_includes_its_ends)
{
    allow_ports(taken.port, taken.port);
    ck_assert(!stack__local_listener_open(&listener));
    stack__socket_close(taken.fd);
    taken.fd = -1;
    ck_assert_uint_eq(listen_somewhere(), taken.port);
}
END_TEST

START_TEST(a_port_in_use_is_passed_over)
{
    unsigned least = taken.port > 65000 ? taken.port - 500 : taken.port;
    allow_ports(least, least + 500);
    unsigned port = listen_somewhere();
    ck_assert_msg(port != taken.port && port >= least && port <= least + 500, "%u", port);
}
END_TEST

START_TEST(a_range_that_runs_backwards_is_refused)
{
    allow_ports(taken.port - 1, taken.port - 2);
    ck_assert(!stack__local_listener_open(&listener));
    ck_assert_int_eq(listener.fd, -1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("socket");
    TCase *tests = tcase_create("socket");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, without_a_range_any_port_will_do);
    tcase_add_test(tests, a_range_includes_its_ends);
    tcase_add_test(tests, a_port_in_use_is_passed_over);
    tcase_add_test(tests, a_range_that_runs_backwards_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
