#include "unit.h"

#include "plugin/rpc/workers.h"
#include "util/base/wipe.h"
#include "util/os/thread.h"

enum {
    MOST_THREADS = 512
};

static stack__event finished;
static stack__rpc_workers *workers;
static size_t threads_started, threads_allowed, arrivals;
static stack__monitor *meeting;

stack__thread *__real_stack__thread_start(void (*run)(void *), void *context, size_t stack_size);

stack__thread *__wrap_stack__thread_start(void (*run)(void *), void *context, size_t stack_size)
{
    if (threads_started == threads_allowed)
        return NULL;
    threads_started++;
    return __real_stack__thread_start(run, context, stack_size);
}

/* A test's method: it passes if it returns true. */
typedef struct job {
    bool (*run)(void);
} job;

static stack__rpc_status handle(void *session, const void *method, stack__rpc_call *call,
                                stack__buffer *request, stack__buffer *reply)
{
    (void)session, (void)call, (void)request, (void)reply;
    return ((const job *)method)->run() ? STACK__RPC_OK : STACK__RPC_INTERNAL;
}

static bool submit(const job *method)
{
    static const stack__rpc_service service = {.handle = handle};
    stack__rpc_call *call = stack__rpc_call_new(&service);
    ck_assert_ptr_nonnull(call);
    call->method = method;
    if (stack__rpc_workers_submit(workers, call))
        return true;
    stack__rpc_call_free(call);
    return false;
}

static void run_all(bool (*run)(void), size_t count)
{
    const job method = {run};
    for (size_t i = 0; i < count; i++)
        ck_assert(submit(&method));
    while (count) {
        ck_assert(stack__wait_readable(finished.fd, TEST_PATIENCE_MS));
        stack__event_clear(&finished);
        for (stack__rpc_call *call = stack__rpc_workers_collect(workers), *next; call;
             call = next) {
            next = call->next_queued;
            ck_assert_int_eq(call->status, STACK__RPC_OK);
            stack__rpc_call_free(call);
            count--;
        }
    }
}

static void set_up(void)
{
    threads_started = arrivals = 0;
    threads_allowed = SIZE_MAX;
    ck_assert(stack__event_open(&finished));
    workers = stack__rpc_workers_new(&finished);
    ck_assert_ptr_nonnull(workers);
}

static void tear_down(void)
{
    stack__rpc_workers_free(workers);
    stack__event_close(&finished);
}

static bool do_nothing(void)
{
    return true;
}

static bool meet_everyone(void)
{
    stack__monitor_enter(meeting);
    size_t round = arrivals++ / MOST_THREADS;
    if (arrivals % MOST_THREADS == 0)
        stack__monitor_wake_all(meeting);
    while (arrivals / MOST_THREADS == round)
        stack__monitor_wait(meeting);
    stack__monitor_leave(meeting);
    return true;
}

static bool use_a_large_stack(void)
{
    char frame[2 * 1024 * 1024];
    stack__wipe(frame, sizeof frame);
    return true;
}

START_TEST(calls_in_turn_share_one_thread)
{
    ck_assert_uint_eq(threads_started, 0);
    for (int i = 0; i < 100; i++)
        run_all(do_nothing, 1);
    ck_assert_uint_eq(threads_started, 1);
}
END_TEST

START_TEST(calls_overlap_up_to_the_limit_and_then_queue)
{
    meeting = stack__monitor_new();
    ck_assert_ptr_nonnull(meeting);
    run_all(meet_everyone, 2 * MOST_THREADS);
    ck_assert_uint_eq(threads_started, MOST_THREADS);
    stack__monitor_free(meeting);
}
END_TEST

START_TEST(handlers_get_a_large_stack)
{
    run_all(use_a_large_stack, 1);
}
END_TEST

#ifndef _WIN32
#include <spawn.h>
#include <sys/wait.h>

static bool start_a_child_that_sigterm_ends(void)
{
    pid_t child;
    int status;
    char *const arguments[] = {"sh", "-c", "kill -TERM $$", NULL}, *const variables[] = {NULL};
    return posix_spawnp(&child, "sh", NULL, NULL, arguments, variables) == 0 &&
           waitpid(child, &status, 0) == child && WIFSIGNALED(status);
}

START_TEST(handlers_get_an_ordinary_signal_mask)
{
    run_all(start_a_child_that_sigterm_ends, 1);
}
END_TEST
#endif

START_TEST(one_thread_is_enough_but_none_is_not)
{
    threads_allowed = 0;
    ck_assert(!submit(&(job){do_nothing}));
    threads_allowed = 1;
    run_all(do_nothing, 1000);
}
END_TEST

Suite *test_suite(void)
{
    TCase *cases = tcase_create("workers");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_add_test(cases, calls_in_turn_share_one_thread);
    tcase_add_test(cases, calls_overlap_up_to_the_limit_and_then_queue);
    tcase_add_test(cases, handlers_get_a_large_stack);
#ifndef _WIN32
    tcase_add_test(cases, handlers_get_an_ordinary_signal_mask);
#endif
    tcase_add_test(cases, one_thread_is_enough_but_none_is_not);
    Suite *suite = suite_create("rpc-workers");
    suite_add_tcase(suite, cases);
    return suite;
}
