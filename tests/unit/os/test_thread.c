#include "unit.h"
#include "util/base/attributes.h"
#include "util/os/thread.h"
#include "util/os/wait.h"

enum {
    THREADS = 4,
    TURNS = 400
};

static stack__monitor *monitor;
static int turn;

static void set_up(void)
{
    turn = 0;
    monitor = stack__monitor_new();
    ck_assert_ptr_nonnull(monitor);
}

static void tear_down(void)
{
    stack__monitor_free(monitor);
}

static void take_turns(void *seat)
{
    stack__monitor_enter(monitor);
    for (int own = *(int *)seat; own < TURNS; own += THREADS) {
        while (turn != own)
            stack__monitor_wait(monitor);
        turn++;
        stack__monitor_wake_all(monitor);
    }
    stack__monitor_leave(monitor);
}

START_TEST(threads_take_turns_through_a_monitor)
{
    int seats[THREADS];
    stack__thread *threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        seats[i] = i;
        threads[i] = stack__thread_start(take_turns, &seats[i], TEST_STACK_SIZE);
        ck_assert_ptr_nonnull(threads[i]);
    }
    for (int i = 0; i < THREADS; i++)
        stack__thread_join(threads[i]);
    ck_assert_int_eq(turn, TURNS);
}
END_TEST

START_TEST(a_wait_that_nobody_ends_notices_cancellation)
{
    stack__event cancel;
    ck_assert(stack__event_open(&cancel));
    stack__monitor_enter(monitor);
    ck_assert(stack__monitor_wait_unless(monitor, -1));
    ck_assert(stack__monitor_wait_unless(monitor, cancel.fd));
    stack__event_raise(&cancel);
    ck_assert(!stack__monitor_wait_unless(monitor, cancel.fd));
    stack__monitor_leave(monitor);
    stack__event_close(&cancel);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("thread");
    TCase *tests = tcase_create("thread");
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, threads_take_turns_through_a_monitor);
    tcase_add_test(tests, a_wait_that_nobody_ends_notices_cancellation);
    suite_add_tcase(suite, tests);
    return suite;
}
