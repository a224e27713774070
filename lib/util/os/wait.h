/* Waiting for sockets and events. No portable code waits for any other descriptor. */
#ifndef STACK_UTIL_OS_WAIT_H
#define STACK_UTIL_OS_WAIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    STACK__MAX_WATCHES = 320
};

#define STACK__FOREVER INT64_MAX

typedef enum stack__wait_interest {
    STACK__WAIT_READABLE,
    STACK__WAIT_READABLE_OR_WRITABLE,
    STACK__WAIT_HUNG_UP /* The other two include this. On Windows, bytes to read count too. */
} stack__wait_interest;

typedef struct stack__wait_item {
    int fd; /* A negative one is never ready. */
    stack__wait_interest interest;
    bool ready;
} stack__wait_item;

/* Waits until one is ready, a signal comes or stack__clock_now_ms() reaches the deadline. */
void stack__wait_any(stack__wait_item *watches, size_t count, int64_t deadline_ms);

/* Waits up to `milliseconds` (0 only looks) and says whether `fd` is readable or hung up.
 * With a negative `fd` it sleeps. */
bool stack__wait_readable(int fd, int64_t milliseconds);
bool stack__cancel_is_requested(int cancel_fd);

/* Hangs up when the program that reads our standard output is gone; -1 if that cannot be known.
 * Never close it. */
int stack__output_reader_fd(void);

/* A descriptor that another thread, or a signal handler, can make readable. */
typedef struct stack__event {
    int fd, write_fd;
} stack__event;

#define STACK__NO_EVENT ((stack__event){-1, -1})

/* Failure sets errno, and leaves an event that can be closed. */
bool stack__event_open(stack__event *event);
void stack__event_raise(const stack__event *event);
void stack__event_clear(const stack__event *event);
void stack__event_close(stack__event *event);

#endif
