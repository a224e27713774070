/* Runs the transfers of many threads on one libcurl multi handle, so that they share connections
 * and the parsed CA bundle.
 *
 * There is no thread of our own. One of the waiting callers drives all transfers, and hands the
 * job to another when its own has ended. */
#ifndef STACK_UTIL_NET_POOL_H
#define STACK_UTIL_NET_POOL_H

#include "util/os/thread.h"

#include <curl/curl.h>

enum {
    STACK__POOL_DESCRIPTORS = 2 /* What a pool holds besides its connections. */
};

typedef struct stack__pool {
    stack__monitor *monitor;
    CURLM *multi;
    struct stack__transfer *transfers;
    int max_idle_connections;
    bool has_driver;
} stack__pool;

/* Destroy it even if this fails. */
bool stack__pool_init(stack__pool *pool, int max_idle_connections);
void stack__pool_destroy(stack__pool *pool);

/* A handle for stack__pool_perform, or NULL if memory or descriptors run out. The first call sets
 * libcurl up. */
CURL *stack__pool_new_handle(stack__pool *pool);

/* Like curl_easy_perform, but the handle's callbacks may run on another caller's thread.
 * Cancelling gives CURLE_ABORTED_BY_CALLBACK. */
CURLcode stack__pool_perform(stack__pool *pool, CURL *easy, int cancel_fd);

#endif
