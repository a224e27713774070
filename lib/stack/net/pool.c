#include "stack/net/pool.h"

#include <signal.h>
#include <time.h>

enum {
    MAX_IDLE_CONNECTIONS = 64,
    LONGEST_POLL_MS = 1000
};

/* Lives on its caller's stack, and is in the pool's list until it is done. */
typedef struct stack__transfer {
    struct stack__transfer *next;
    CURL *easy;
    CURLcode result;
    bool started, cancelled, done;
} transfer;

/* A TLS write to a closed socket raises SIGPIPE, and the process's handler is not ours to set. */
typedef struct pipe_guard {
    sigset_t only_pipe, previous;
    bool was_pending;
} pipe_guard;

static bool pipe_signal_is_pending(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 && sigismember(&pending, SIGPIPE) == 1;
}

static void block_pipe_signal(pipe_guard *guard)
{
    sigemptyset(&guard->only_pipe);
    sigaddset(&guard->only_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &guard->only_pipe, &guard->previous);
    guard->was_pending = pipe_signal_is_pending();
}

static void restore_pipe_signal(const pipe_guard *guard)
{
    if (!guard->was_pending && pipe_signal_is_pending())
        sigtimedwait(&guard->only_pipe, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &guard->previous, NULL);
}

bool stack__pool_init(stack__pool *pool)
{
    *pool = (stack__pool){0};
    return stack__monitor_init(&pool->monitor);
}

void stack__pool_destroy(stack__pool *pool)
{
    if (pool->multi) {
        pipe_guard guard;
        block_pipe_signal(&guard);
        curl_multi_cleanup(pool->multi);
        restore_pipe_signal(&guard);
        curl_global_cleanup();
    }
    stack__monitor_destroy(&pool->monitor);
}

static CURLM *start_libcurl(void)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return NULL;
    CURLM *multi = curl_multi_init();
    if (multi)
        curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)MAX_IDLE_CONNECTIONS);
    else
        curl_global_cleanup();
    return multi;
}

CURL *stack__pool_new_handle(stack__pool *pool)
{
    pthread_mutex_lock(&pool->monitor.lock);
    if (!pool->multi)
        pool->multi = start_libcurl();
    CURL *easy = pool->multi ? curl_easy_init() : NULL;
    pthread_mutex_unlock(&pool->monitor.lock);
    return easy;
}

/* Ends the transfer of `easy`. This and the next three need the lock, and only the driver calls
 * them. */
static void finish(stack__pool *pool, CURL *easy, CURLcode result)
{
    transfer **link = &pool->transfers;
    while (*link && (*link)->easy != easy)
        link = &(*link)->next;
    transfer *ended = *link;
    if (!ended)
        return;
    if (ended->started)
        curl_multi_remove_handle(pool->multi, easy);
    *link = ended->next;
    ended->result = result;
    ended->done = true;
    pthread_cond_broadcast(&pool->monitor.changed);
}

static void start_and_stop_transfers(stack__pool *pool)
{
    for (transfer *each = pool->transfers, *next; each; each = next) {
        next = each->next;
        if (each->cancelled)
            finish(pool, each->easy, CURLE_ABORTED_BY_CALLBACK);
        else if (each->started || curl_multi_add_handle(pool->multi, each->easy) == CURLM_OK)
            each->started = true;
        else
            finish(pool, each->easy, CURLE_OUT_OF_MEMORY);
    }
}

static void collect_results(stack__pool *pool)
{
    int left;
    for (const CURLMsg *message; (message = curl_multi_info_read(pool->multi, &left));)
        if (message->msg == CURLMSG_DONE)
            finish(pool, message->easy_handle, message->data.result);
}

static void drive(stack__pool *pool, transfer *own, int cancel_fd)
{
    struct curl_waitfd cancel = {.fd = cancel_fd, .events = CURL_WAIT_POLLIN};
    for (start_and_stop_transfers(pool); !own->done; start_and_stop_transfers(pool)) {
        pthread_mutex_unlock(&pool->monitor.lock);
        int running;
        CURLMcode code =
            curl_multi_poll(pool->multi, &cancel, cancel_fd >= 0 ? 1 : 0, LONGEST_POLL_MS, NULL);
        if (code == CURLM_OK)
            code = curl_multi_perform(pool->multi, &running);
        bool cancelled = stack__is_cancelled(cancel_fd);
        pthread_mutex_lock(&pool->monitor.lock);
        own->cancelled = cancelled;
        collect_results(pool);
        if (code != CURLM_OK)
            finish(pool, own->easy, CURLE_OUT_OF_MEMORY);
    }
}

CURLcode stack__pool_perform(stack__pool *pool, CURL *easy, int cancel_fd)
{
    pipe_guard guard;
    block_pipe_signal(&guard);
    pthread_mutex_lock(&pool->monitor.lock);
    transfer own = {.next = pool->transfers, .easy = easy};
    pool->transfers = &own;
    if (pool->has_driver)
        curl_multi_wakeup(pool->multi);
    while (!own.done && pool->has_driver) {
        if (!stack__monitor_wait(&pool->monitor, cancel_fd) && !own.cancelled) {
            own.cancelled = true;
            curl_multi_wakeup(pool->multi);
        }
    }
    if (!own.done) {
        pool->has_driver = true;
        drive(pool, &own, cancel_fd);
        pool->has_driver = false;
        pthread_cond_broadcast(&pool->monitor.changed);
    }
    pthread_mutex_unlock(&pool->monitor.lock);
    restore_pipe_signal(&guard);
    return own.result;
}
