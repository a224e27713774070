#ifndef STACK_REQUEST_H
#define STACK_REQUEST_H

#include "stack/fault.h"

enum {
    STACK__MAX_HEADERS = 64
};

typedef struct stack__input {
    struct stack__input *earlier;
    size_t position;
    const char *name, *value;
    size_t name_length, value_length;
} stack__input;

/* In order of name, with each name once. */
typedef struct stack__inputs {
    stack__input *items;
    size_t count;
} stack__inputs;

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
    char *stack_version_id;
    bool has_stack_version; /* A blank one too. */
    stack__arena previous_arena;
    const char *previous_install_id;
    stack__inputs previous_inputs;
    char *headers[STACK__MAX_HEADERS]; /* Each is "Name: value". */
    size_t header_count;
    int cancel_fd;
    bool keeps_answer;
};

/* The value in one of a request's headers. */
const char *stack__header_value(const char *line);

/* Leaves `payload` absent if there are no bytes. */
stack_status stack__payload_parse(stack__json *payload, const char *json, size_t length,
                                  stack__fault *fault);

/* Appends the body of a report. `inputs`, unless it is NULL, replaces the payload's own. */
stack_status stack__payload_write(stack__buffer *body, const stack_request *request,
                                  stack_report kind, const stack__inputs *inputs,
                                  stack__fault *fault);

/* What the request's report would set. It borrows from the request; false when memory runs out. */
bool stack__inputs_gather(stack__inputs *inputs, stack__arena *arena, const stack_request *request);
/* The input with the same name, or NULL. */
const stack__input *stack__inputs_find(const stack__inputs *inputs, const stack__input *named);

#endif
