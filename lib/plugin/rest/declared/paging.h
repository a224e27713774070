/* Stepping through the pages of a list. */
#ifndef STACK_PLUGIN_REST_DECLARED_PAGING_H
#define STACK_PLUGIN_REST_DECLARED_PAGING_H

#include "plugin/rest/declared/model.h"

/* Start with only `list` and `path` set. */
typedef struct stack__rest_pages {
    const stack_rest_list *list;
    const char *path; /* With its placeholders filled. */
    int number;       /* Of the present page, from 1. */
    const stack_rest_reply *reply;
    stack__json body, items;
} stack__rest_pages;

/* Gets the next page. False after the last, or after an error. */
bool stack__rest_turn_page(stack_tf_call *call, stack__rest_pages *pages);

#endif
