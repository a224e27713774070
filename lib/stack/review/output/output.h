/* A review as text. */
#ifndef STACK_REVIEW_OUTPUT_OUTPUT_H
#define STACK_REVIEW_OUTPUT_OUTPUT_H

#include "stack/review/review.h"

typedef struct stack__review_output {
    stack_review_format format;
    size_t width; /* Of a table; 0 for no limit. */
    bool has_colour;
    stack__buffer text;
    /* If not NULL, it is given the text piece by piece, so that none of it piles up. */
    void (*take)(stack__text piece);
} stack__review_output;

/* A lack of memory shows in `text`, which the caller frees. */
void stack__review_write(stack__review_output *out, const stack_review *review);

#endif
