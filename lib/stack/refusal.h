/* What the control plane means by a 401, 403 or 404, and what to do about it. */
#ifndef STACK_REFUSAL_H
#define STACK_REFUSAL_H

#include "stack/http/http.h"

/* All but the first would be blamed on the wrong thing by their status alone. */
typedef enum stack__refusal {
    STACK__REFUSAL_ORDINARY,
    STACK__REFUSAL_NO_ROUTE,
    STACK__REFUSAL_WRONG_HOST,
    STACK__REFUSAL_WRONG_TOKEN,
    STACK__REFUSAL_WRONG_HOST_OR_TOKEN,
    STACK__REFUSAL_WRONG_ACCOUNT,
    STACK__REFUSAL_NO_STACK_VERSION
} stack__refusal;

stack__refusal stack__refusal_of(const stack__net_answer *answer);

/* Each adds the next step to the call's failure, and names the setting at fault. */
void stack__refusal_advise_generation_1(stack__call *call, stack__refusal why, bool is_report);
void stack__refusal_advise_generation_2(stack__call *call, stack__refusal why, bool is_report);

#endif
