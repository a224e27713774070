#include "os/clock.h"
#include "os/wait.h"
#include "unit.h"

#include <signal.h>
#include <sys/time.h>

static void ignore(int number)
{
    (void)number;
}

START_TEST(signals_do_not_shorten_a_sleep)
{
    struct sigaction previous;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore}, &previous);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 5000}, {0, 5000}}, NULL);
    int64_t start = stack__now_ms();
    bool readable = stack__wait_readable(-1, 60);
    int64_t waited = stack__now_ms() - start;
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
    tcase_add_test(tests, signals_do_not_shorten_a_sleep);
    suite_add_tcase(suite, tests);
    return suite;
}
