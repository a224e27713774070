#ifndef STACK_REQUEST_H
#define STACK_REQUEST_H

#include "stack/fault.h"

typedef struct stack__input {
    struct stack__input *earlier;
    size_t position;
    const char *name, *value;
    size_t value_length;
} stack__input;

/* Text is NULL when unset. */
struct stack_request {
    stack__fault fault;
    stack_client *client;
    char *phone_home_id, *install_id, *phone_home_url, *user_agent;
    stack__buffer phone_home_type; /* Not trimmed; its data is NULL when unset. */
    stack__buffer payload_text;
    stack__json payload; /* A checked object in payload_text, or absent. */
    stack__arena input_arena;
    stack__input *last_input;
    int cancel_fd;
    bool keeps_answer;
};

/* Leaves `payload` absent if there are no bytes. */
stack_status stack__payload_parse(stack__json *payload, const char *json, size_t length,
                                  stack__fault *fault);

/* Appends the body of a report. */
stack_status stack__payload_write(stack__buffer *body, const stack_request *request,
                                  stack_report kind, stack__fault *fault);

#endif
