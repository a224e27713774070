#include "plugin/model/marks.h"

void stack__mark_attributes(stack__attribute *attribute)
{
    unsigned *flags = &attribute->declared.flags;
    if (stack__has(attribute, STACK_TF_JSON | STACK_TF_IGNORE_CASE) || attribute->declared.same)
        *flags |= STACK__HOLDS_MEANING;
    if (stack__has(attribute, STACK_TF_LOCAL))
        *flags |= STACK__HOLDS_LOCAL;
    for (size_t i = 0; i < attribute->count; i++) {
        stack__attribute *child = &attribute->children[i];
        stack__mark_attributes(child);
        *flags |= child->declared.flags & (STACK__HOLDS_MEANING | STACK__HOLDS_LOCAL);
    }
}
