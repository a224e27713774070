/* Reading a finished review. */
#include "stack/review/review.h"

#include <stdlib.h>

static const char *const sections[] = {"access",   "inputs", "secrets", "runner",
                                       "versions", "stacks", "install"};
static const char *const effects[] = {"changed", "gained", "over", "held", "lost", "same"};
static const char *const risks[] = {NULL, "escalation", "outside principal", "administrator"};
_Static_assert(STACK__COUNT(sections) == STACK__SECTION_COUNT &&
                   STACK__COUNT(effects) == STACK__EFFECT_COUNT &&
                   STACK__COUNT(risks) == STACK__RISK_ADMINISTRATOR + 1,
               "name each section, effect and risk");

static stack__text text_or_none(const char *text)
{
    return text ? stack__text_from(text) : (stack__text){0};
}

stack__text stack__row_part(const stack__row *row, stack__text key)
{
    const char *const names[] = {"section", "effect", "role",   "path",
                                 "kind",    "action", "remark", "risk"};
    const char *const texts[] = {sections[row->section],
                                 stack__row_is_access(row) ? effects[row->effect] : NULL,
                                 row->role,
                                 row->path,
                                 row->kind,
                                 row->action,
                                 row->remark,
                                 risks[row->risk]};
    for (size_t i = 0; i < STACK__COUNT(names); i++)
        if (stack__text_order(key, stack__text_from(names[i])) == 0)
            return text_or_none(texts[i]);
    if (stack__words_have("old new", key.data, key.length))
        return key.data[0] == 'o' ? row->before : row->after;
    return (stack__text){0};
}

size_t stack_review_count(const stack_review *review)
{
    return review ? review->rows.length / sizeof(stack__row) : 0;
}

const char *stack_review_get(const stack_review *review, size_t row, const char *key)
{
    if (!key || row >= stack_review_count(review))
        return NULL;
    return stack__row_part(&stack__review_rows(review)[row], stack__text_from(key)).data;
}

bool stack__review_has_new_access(const stack_review *review)
{
    return review->effects[STACK__EFFECT_GAINED] || review->effects[STACK__EFFECT_CHANGED];
}

bool stack_review_needs_approval(const stack_review *review)
{
    return !review || stack__review_has_new_access(review) || review->effects[STACK__EFFECT_OVER];
}

void stack_review_free(stack_review *review)
{
    if (!review)
        return;
    stack__arena_free(&review->arena);
    stack__buffer_free(&review->rows);
    free(review);
}
