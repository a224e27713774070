#include "support/system.h"
#include "unit.h"
#include "util/base/attributes.h"
#include "util/os/clock.h"
#include "util/os/socket.h"
#include "util/os/thread.h"
#include "util/os/wait.h"

#include <stdatomic.h>

START_TEST(a_readable_or_closed_end_ends_the_wait)
{
    int ends[2];
    char byte;
    ck_assert(test_open_pair(ends));
    ck_assert(!stack__wait_readable(ends[0], 0));
    ck_assert(!stack__wait_readable(ends[0], -1));

    ck_assert_int_eq(stack__socket_send(ends[1], "x", 1), 1);
    ck_assert(stack__wait_readable(ends[0], INT64_C(1) << 40));
    ck_assert(stack__wait_readable(ends[0], 0));
    ck_assert_int_eq(stack__socket_receive(ends[0], &byte, 1), 1);

    stack__socket_close(ends[1]);
    ck_assert(stack__wait_readable(ends[0], INT64_C(1) << 40));
    stack__socket_close(ends[0]);
}
END_TEST

START_TEST(a_wait_for_nothing_lasts_to_its_deadline)
{
    stack__event idle = STACK__NO_EVENT;
    ck_assert(!_i || stack__event_open(&idle));
    int64_t start = stack__clock_now_ms();
    ck_assert(!stack__wait_readable(idle.fd, 60));
    ck_assert_int_ge(stack__clock_now_ms() - start, 60);

    /* Half of it, since a system's timers may be coarser than its clock. */
    stack__wait_item watch = {.fd = idle.fd, .ready = true};
    start = stack__clock_now_ms();
    stack__wait_any(&watch, 1, start + 100);
    ck_assert(!watch.ready);
    ck_assert_int_ge(stack__clock_now_ms() - start, 50);
    stack__event_close(&idle);
}
END_TEST

START_TEST(an_event_stays_raised_until_it_is_cleared)
{
    stack__event event;
    ck_assert(stack__event_open(&event));
    ck_assert(!test_is_inheritable(event.fd) && !test_is_inheritable(event.write_fd));
    stack__event_clear(&event);
    for (int round = 0; round < 3; round++) {
        ck_assert(!stack__cancel_is_requested(event.fd));
        stack__event_raise(&event);
        ck_assert(stack__cancel_is_requested(event.fd) && stack__cancel_is_requested(event.fd));
        stack__event_clear(&event);
    }
    stack__event_close(&event);
    ck_assert(!stack__cancel_is_requested(event.fd));
}
END_TEST

enum {
    RAISERS = 4,
    RAISES = 1000
};

typedef struct tally {
    stack__event event;
    atomic_int waiting;
    int64_t deadline;
} tally;

/* As the plugin's workers do, only the one that finds nothing waiting raises the event. */
static void raise_often(void *context)
{
    tally *shared = context;
    for (int i = 0; i < RAISES; i++) {
        if (atomic_fetch_add(&shared->waiting, 1) == 0)
            stack__event_raise(&shared->event);
        while (shared->waiting > 0 && stack__clock_now_ms() < shared->deadline)
            stack__wait_readable(-1, 0);
    }
}

START_TEST(no_raise_is_lost_among_threads)
{
    static tally shared;
    shared.deadline = stack__clock_now_ms() + 30000;
    stack__thread *raisers[RAISERS];
    ck_assert(stack__event_open(&shared.event));
    for (int i = 0; i < RAISERS; i++)
        ck_assert_ptr_nonnull(raisers[i] =
                                  stack__thread_start(raise_often, &shared, TEST_STACK_SIZE));
    int seen = 0;
    while (seen < RAISERS * RAISES && stack__wait_readable(shared.event.fd, 30000)) {
        stack__event_clear(&shared.event);
        seen += atomic_exchange(&shared.waiting, 0);
    }
    for (int i = 0; i < RAISERS; i++)
        stack__thread_join(raisers[i]);
    stack__event_close(&shared.event);
    ck_assert_int_eq(seen, RAISERS * RAISES);
}
END_TEST

static void raise_soon(void *event)
{
    stack__wait_readable(-1, 20);
    stack__event_raise(event);
}

START_TEST(another_thread_wakes_one_watch_among_the_most)
{
    enum {
        RAISED = STACK__MAX_WATCHES - 1
    };
    stack__event events[STACK__MAX_WATCHES];
    stack__wait_item watches[STACK__MAX_WATCHES];
    for (int i = 0; i < STACK__MAX_WATCHES; i++) {
        events[i] = STACK__NO_EVENT;
        ck_assert(i % 4 != RAISED % 4 || stack__event_open(&events[i]));
        watches[i] = (stack__wait_item){.fd = events[i].fd};
    }
    stack__thread *raiser = stack__thread_start(raise_soon, &events[RAISED], TEST_STACK_SIZE);
    ck_assert_ptr_nonnull(raiser);
    stack__wait_any(watches, STACK__COUNT(watches), STACK__FOREVER);
    stack__thread_join(raiser);
    for (int i = 0; i < STACK__MAX_WATCHES; i++) {
        ck_assert_int_eq(watches[i].ready, i == RAISED);
        stack__event_close(&events[i]);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("wait");
    TCase *tests = tcase_create("wait");
    tcase_set_timeout(tests, 120);
    tcase_add_test(tests, a_readable_or_closed_end_ends_the_wait);
    tcase_add_loop_test(tests, a_wait_for_nothing_lasts_to_its_deadline, 0, 2);
    tcase_add_test(tests, an_event_stays_raised_until_it_is_cleared);
    tcase_add_test(tests, no_raise_is_lost_among_threads);
    tcase_add_test(tests, another_thread_wakes_one_watch_among_the_most);
    suite_add_tcase(suite, tests);
    return suite;
}
