#include "plugin/model/marks.h"

void stack__attribute_mark(stack__attribute *attribute)
{
    unsigned *flags = &attribute->declared.flags;
    if (stack__attribute_has_flag(attribute, STACK_TF_JSON | STACK_TF_IGNORE_CASE) ||
        attribute->declared.same)
        *flags |= STACK__HOLDS_SEMANTIC_EQUALITY;
    if (stack__attribute_has_flag(attribute, STACK_TF_LOCAL))
        *flags |= STACK__HOLDS_LOCAL;
    if (stack__attribute_has_flag(attribute, STACK_TF_WRITE_ONLY))
        *flags |= STACK__HOLDS_WRITE_ONLY;
    for (size_t i = 0; i < attribute->count; i++) {
        stack__attribute *child = &attribute->children[i];
        stack__attribute_mark(child);
        *flags |= child->declared.flags &
                  (STACK__HOLDS_SEMANTIC_EQUALITY | STACK__HOLDS_LOCAL | STACK__HOLDS_WRITE_ONLY);
        if (stack__attribute_has_flag(child, STACK_TF_KEY))
            *flags |= STACK__KEYED;
    }
}
