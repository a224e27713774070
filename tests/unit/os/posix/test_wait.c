#include "support/system.h"
#include "unit.h"
#include "util/os/clock.h"
#include "util/os/socket.h"
#include "util/os/wait.h"

#include <signal.h>
#include <sys/time.h>

static void ignore(int number)
{
    (void)number;
}

START_TEST(a_hang_up_is_told_from_bytes)
{
    int ends[2];
    ck_assert(test_open_pair(ends));
    stack__wait_item watch = {.fd = ends[0], .interest = STACK__WAIT_HUNG_UP};
    ck_assert_int_eq(stack__socket_send(ends[1], "x", 1), 1);
    ck_assert(stack__wait_readable(ends[0], TEST_PATIENCE_MS));
    stack__wait_any(&watch, 1, stack__clock_now_ms() + 20);
    ck_assert(!watch.ready);
    ck_assert_int_eq(stack__socket_receive(ends[0], &(char){0}, 1), 1);
    stack__socket_close(ends[1]);
    stack__wait_any(&watch, 1, stack__clock_now_ms() + TEST_PATIENCE_MS);
    ck_assert(watch.ready);
    stack__socket_close(ends[0]);
}
END_TEST

START_TEST(signals_do_not_shorten_a_sleep)
{
    struct sigaction previous;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, &previous);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
    int64_t start = stack__clock_now_ms();
    bool readable = stack__wait_readable(-1, 60);
    int64_t waited = stack__clock_now_ms() - start;
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    sigaction(SIGALRM, &previous, NULL);
    ck_assert(!readable);
    ck_assert_int_ge(waited, 60);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("wait");
    TCase *tests = tcase_create("wait");
    tcase_add_test(tests, a_hang_up_is_told_from_bytes);
    tcase_add_test(tests, signals_do_not_shorten_a_sleep);
    suite_add_tcase(suite, tests);
    return suite;
}
