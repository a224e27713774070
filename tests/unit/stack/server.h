/* A loopback HTTP server that gives scripted replies and records its requests. */
#ifndef TESTS_STACK_SERVER_H
#define TESTS_STACK_SERVER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct reply {
    const char *when; /* Text that the request's head must hold; NULL for any request. */
    int times;        /* 0 for always. */
    int status;       /* 200 by default. */
    const char *headers;
    const char *body;
    size_t length;   /* Of a body that is not a string. */
    const char *raw; /* Sent in place of all that, before closing the connection. */
    int delay_ms;
    int gather;  /* Waits until this many requests have matched. */
    bool silent; /* Sends nothing more, and keeps the connection open. */
} reply;

typedef struct received {
    char *head, *body;
    int64_t time_ms;
} received;

typedef struct server server;

server *server_start(void);
void server_stop(server *self);
int server_port(const server *self);

/* The first reply that matches and is not used up is given, or else a router's plain 404. */
void server_on(server *self, reply answer);

/* Requests whose head holds `text`. */
int server_count(server *self, const char *text);
void server_wait_for(server *self, const char *text, int count);
received server_request(server *self, int index);
int server_connections(server *self);

#endif
