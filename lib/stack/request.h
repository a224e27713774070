#ifndef STACK_REQUEST_H
#define STACK_REQUEST_H

#include "stack/report/stamp.h"

enum {
    STACK__MAX_HEADERS = 64
};

/* Text is NULL when unset. */
struct stack_request {
    stack__failure failure;
    stack_client *client;
    char *phone_home_id, *install_id, *phone_home_url, *user_agent;
    stack__buffer phone_home_type; /* Not trimmed; its data is NULL when unset. */
    stack__buffer payload_text;
    stack__json payload; /* A checked object in payload_text, or absent. */
    bool has_payload;
    bool payload_is_acknowledged; /* So the inputs in it have been set. */
    stack__added_inputs inputs;
    stack__added_inputs outputs; /* They are kept in the same way, and never acknowledged. */
    stack__stamp stamp;
    stack__failure payload_failure,
        stamp_failure;                 /* Each lasts until its setter is called again. */
    char *headers[STACK__MAX_HEADERS]; /* Each is "Name: value". */
    size_t header_count;
    int64_t deadline_ms; /* From the start of a call. */
    int cancel_fd;
    bool keeps_answer;
};

/* The value in one of a request's headers. */
const char *stack__request_header_value(const char *line);

#endif
