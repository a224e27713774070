/* The row for a value that is known only after the apply, and how a user excuses one. */
#include "stackctl/changes/access/resources.h"

bool plan_ignores(const plan_access *plan, const plan_resource *resource, const char *attribute)
{
    /* Only whole names count, since the module chooses the last step of an address. */
    return stack__review_ignores(plan->reviewer, "", resource->address) ||
           stack__review_ignores(plan->reviewer, "", resource->type) ||
           (attribute &&
            stack__review_ignores(plan->reviewer, "", plan_path(plan, resource, attribute)));
}

void plan_add_unknown(const plan_access *plan, const plan_resource *resource, const char *attribute,
                      const char *kind)
{
    if (plan_ignores(plan, resource, attribute))
        return;
    stack__review_add(
        plan->reviewer,
        (stack__row){.action = plan_has(plan, resource, OLD) ? "changed" : "added",
                     .kind = kind,
                     .path = plan_path(plan, resource, attribute),
                     .after = stack__text_from(plan_symbol(plan, resource, attribute)),
                     .verbatim = SIZE_MAX});
}
