#include "stackctl/changes/access/resources.h"

#include <stdlib.h>

void bindings_add(const plan_access *plan, role_bindings *bindings, role_binding binding)
{
    role_binding *items = job_grow(plan->job, bindings->items, bindings->count, sizeof binding);
    if (!items)
        return;
    items[bindings->count++] = binding;
    bindings->items = items;
}

static int compare_places(const role_binding *a, const role_binding *b)
{
    int order = stack__text_order(a->member, b->member);
    return order ? order : stack__text_order(a->target, b->target);
}

static int compare_grants(const role_binding *a, const role_binding *b)
{
    int order = compare_places(a, b);
    if (order == 0)
        order = stack__text_order(a->role, b->role);
    return order ? order : stack__text_order(a->condition, b->condition);
}

static int compare_bindings(const void *left, const void *right)
{
    const role_binding *a = left, *b = right;
    int order = compare_grants(a, b);
    if (order == 0)
        order = (a->side > b->side) - (a->side < b->side);
    return order ? order : (a->resource > b->resource) - (a->resource < b->resource);
}

static bool is_known(const role_binding *binding)
{
    return !binding->is_role_unknown && !binding->is_rest_unknown;
}

/* `rivals` are the bindings of the same member on the same target. The best one is returned: the
 * same grant on the other side, else one that gives more, else NULL. */
static const role_binding *find_cover(const plan_access *plan, stack__name_kind kind,
                                      const role_binding *binding, role_bindings rivals)
{
    const role_binding *cover = NULL;
    for (size_t i = 0; is_known(binding) && i < rivals.count; i++) {
        const role_binding *rival = &rivals.items[i];
        if (rival->side == binding->side || !is_known(rival))
            continue;
        if (compare_grants(rival, binding) == 0)
            return rival;
        bool is_as_wide = !rival->condition.length ||
                          stack__text_order(rival->condition, binding->condition) == 0;
        if (is_as_wide && stack__name_covers(plan->reviewer, kind, rival->role, binding->role))
            cover = rival;
    }
    return cover;
}

static stack__row judge(const plan_access *plan, stack__name_kind kind, const role_binding *binding,
                        bool is_covered)
{
    stack__row row =
        stack__name_row(plan->reviewer, kind, is_covered ? OLD : binding->side, binding->role);
    row.kind = "role binding";
    row.path = binding->resource->address;
    row.is_item = false;
    row.is_within_ceiling |= binding->is_role_allowed;
    if (is_covered) {
        row.effect = STACK__EFFECT_SAME;
        row.remark = binding->side == NEW ? "already allowed" : "still allowed";
    } else if (binding->side == NEW && binding->is_outsider &&
               row.risk < STACK__RISK_OUTSIDE_PRINCIPAL) {
        row.risk = STACK__RISK_OUTSIDE_PRINCIPAL;
    }
    if (!is_known(binding))
        row.effect = STACK__EFFECT_CHANGED;
    if (binding->is_role_unknown)
        row.is_within_ceiling = false;
    return row;
}

static void add_row(const plan_access *plan, const role_binding *binding, stack__row row)
{
    job_context *job = plan->job;
    const char *target = binding->is_rest_sensitive ? STACK__HIDDEN : binding->target.data;
    const char *condition = "";
    if (binding->condition.length)
        condition = job_format(
            job, " if %s", binding->is_rest_sensitive ? STACK__HIDDEN : binding->condition.data);
    row.wording =
        &(stack__wording){"", binding->role, stack__text_from(target), stack__text_from(condition)};
    plan->reviewer->role = stack__review_format(
        plan->reviewer, "%s",
        binding->is_member_sensitive ? binding->resource->address : binding->member.data);
    stack__review_add_item(
        plan->reviewer, row, binding->side,
        stack__text_from(job_format(job, "%s on %s%s", binding->role.data, target, condition)));
    plan->reviewer->role = NULL;
}

static void review_place(const plan_access *plan, stack__name_kind kind, role_bindings place)
{
    for (const role_binding *at = place.items; at < place.items + place.count; at++) {
        bool is_repeat =
            at > place.items && at[-1].side == at->side && compare_grants(at - 1, at) == 0;
        if ((is_repeat && is_known(at)) ||
            (at->is_role_unknown && plan_ignores(plan, at->resource, NULL)))
            continue;
        const role_binding *cover = find_cover(plan, kind, at, place);
        if (!cover || compare_grants(cover, at) != 0)
            add_row(plan, at, judge(plan, kind, at, cover != NULL));
    }
}

void review_bindings(const plan_access *plan, role_bindings bindings, stack__name_kind kind)
{
    if (bindings.count == 0)
        return;
    qsort(bindings.items, bindings.count, sizeof *bindings.items, compare_bindings);
    for (size_t start = 0, end = 0; start < bindings.count; start = end) {
        while (end < bindings.count &&
               compare_places(&bindings.items[start], &bindings.items[end]) == 0)
            end++;
        review_place(plan, kind, (role_bindings){&bindings.items[start], end - start});
    }
}
