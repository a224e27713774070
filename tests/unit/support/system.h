/* What the tests need from the system and lib/util/os does not offer. Text is UTF-8. */
#ifndef TESTS_SUPPORT_SYSTEM_H
#define TESTS_SUPPORT_SYSTEM_H

#include "util/base/buffer.h"

#include <stdint.h>

extern const bool test_on_windows;
bool test_under_wine(void);

/* Called first, with the program's first argument. Returns its absolute path. */
const char *test_start(const char *name);

/* A NULL value removes the variable. The second keeps only what the system itself needs. */
void test_set_variable(const char *name, const char *value);
void test_clear_variables(void);

bool test_change_directory(const char *path);

/* Differs between threads, and allocates nothing, which _Thread_local may. */
uintptr_t test_thread_id(void);

/* Starts a program in the system's plainest way, and forgets it. No argument may need quotes. */
bool test_spawn(char *const *arguments);

/* A reading and a writing end that can be waited for. Both take the calls of os/socket.h. */
bool test_open_pair(int ends[2]);
/* A blocking connection to a port of 127.0.0.1, or -1. */
int test_connect(unsigned port);
/* Whether a child program could inherit this descriptor, or on Windows this socket or handle. */
bool test_is_inheritable(int fd);

typedef struct test_socket {
    int fd;
    unsigned port, peer_port;
} test_socket;

/* Lists this process's IPv4 sockets. */
size_t test_list_sockets(test_socket *found, size_t room);

/* The system's own encoder, for "UTF-8", "UTF-16LE" and "UTF-16BE". */
bool test_encode(stack__buffer *out, const char *encoding, const uint32_t *codes, size_t count);

#endif
