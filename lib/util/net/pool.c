#include "util/net/pool.h"

#include "util/os/descriptors.h"
#include "util/os/socket.h"
#include "util/os/wait.h"

enum {
    LONGEST_POLL_MS = 1000,
    /* CURLMOPT_QUICK_EXIT, by number, since the libcurl that runs may be newer than its headers. */
    QUICK_EXIT = CURLOPTTYPE_LONG + 21
};

/* Lives on its caller's stack, and is in the pool's list until it is done. */
typedef struct stack__transfer {
    struct stack__transfer *next;
    stack__pool *pool;
    CURL *easy;
    int cancel_fd;
    CURLcode result;
    bool started, cancelled, done;
} transfer;

bool stack__pool_init(stack__pool *pool, int max_idle_connections)
{
    *pool = (stack__pool){.monitor = stack__monitor_new(),
                          .max_idle_connections = max_idle_connections};
    return pool->monitor != NULL;
}

static void stop_libcurl(void *multi)
{
    curl_multi_cleanup(multi);
    curl_global_cleanup();
}

void stack__pool_destroy(stack__pool *pool)
{
    if (pool->multi)
        stack__socket_guard_writes(stop_libcurl, pool->multi);
    stack__monitor_free(pool->monitor);
}

static CURLM *start_libcurl(int max_idle_connections)
{
    /* Some versions would go on without their wake-up pair, and keep other callers waiting. */
    if (stack__descriptors_check(STACK__POOL_DESCRIPTORS) != 0)
        return NULL;
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        return NULL;
    CURLM *multi = curl_multi_init();
    if (!multi) {
        curl_global_cleanup();
        return NULL;
    }
    curl_multi_setopt(multi, CURLMOPT_MAXCONNECTS, (long)max_idle_connections);
    /* From 8.20, the clean-up would wait for a stuck name lookup. Earlier versions refuse this
     * option, and need only the one that each transfer sets. */
    curl_multi_setopt(multi, (CURLMoption)QUICK_EXIT, 1L);
    return multi;
}

CURL *stack__pool_new_handle(stack__pool *pool)
{
    stack__monitor_enter(pool->monitor);
    if (!pool->multi)
        pool->multi = start_libcurl(pool->max_idle_connections);
    CURL *easy = pool->multi ? curl_easy_init() : NULL;
    stack__monitor_leave(pool->monitor);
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
    stack__monitor_wake_all(pool->monitor);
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

static void drive(stack__pool *pool, transfer *own)
{
    int cancel_fd = own->cancel_fd;
    struct curl_waitfd cancel = {.fd = (curl_socket_t)cancel_fd, .events = CURL_WAIT_POLLIN};
    for (start_and_stop_transfers(pool); !own->done; start_and_stop_transfers(pool)) {
        stack__monitor_leave(pool->monitor);
        int running;
        CURLMcode code =
            curl_multi_poll(pool->multi, &cancel, cancel_fd >= 0 ? 1 : 0, LONGEST_POLL_MS, NULL);
        if (code == CURLM_OK)
            code = curl_multi_perform(pool->multi, &running);
        bool cancelled = stack__cancel_is_requested(cancel_fd);
        stack__monitor_enter(pool->monitor);
        own->cancelled = cancelled;
        collect_results(pool);
        if (code != CURLM_OK)
            finish(pool, own->easy, CURLE_OUT_OF_MEMORY);
    }
}

static void perform(void *context)
{
    transfer *own = context;
    stack__pool *pool = own->pool;
    stack__monitor_enter(pool->monitor);
    own->next = pool->transfers;
    pool->transfers = own;
    if (pool->has_driver)
        curl_multi_wakeup(pool->multi);
    while (!own->done && pool->has_driver) {
        if (!stack__monitor_wait_unless(pool->monitor, own->cancel_fd) && !own->cancelled) {
            own->cancelled = true;
            curl_multi_wakeup(pool->multi);
        }
    }
    if (!own->done) {
        pool->has_driver = true;
        drive(pool, own);
        pool->has_driver = false;
        stack__monitor_wake_all(pool->monitor);
    }
    stack__monitor_leave(pool->monitor);
}

CURLcode stack__pool_perform(stack__pool *pool, CURL *easy, int cancel_fd)
{
    transfer own = {.pool = pool, .easy = easy, .cancel_fd = cancel_fd};
    /* A TLS write to a closed socket raises SIGPIPE, and the process's handler is not ours to set.
     */
    stack__socket_guard_writes(perform, &own);
    return own.result;
}
