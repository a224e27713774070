#include "util/os/common/crash.h"

static void add(stack__crash_line *line, const char *text)
{
    while (text && *text && line->length < sizeof line->text - 1)
        line->text[line->length++] = *text++;
}

void stack__crash_describe(stack__crash_line *line, const stack__signal_plan *plan,
                           const char *cause)
{
    const char *const *label = stack__crash_current_label();
    line->length = 0;
    add(line, plan->crash_notice);
    add(line, " with ");
    add(line, cause);
    add(line, label ? " in " : "");
    while (label && *label)
        add(line, *label++);
    add(line, ". ");
    add(line, plan->crash_advice);
    line->text[line->length++] = '\n';
}
