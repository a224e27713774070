/* Comparing each of AWS's roles, users, groups and policies as a whole. */
#include "stackctl/changes/access/aws.h"

typedef struct holder_view {
    const plan_access *plan;
    aws_parts parts;
    const plan_resource *selves[2]; /* NULL on a side where it is no resource of the plan. */
} holder_view;

static bool is_in_view(const holder_view *view, const aws_part *part)
{
    return part->side == NEW || !view->plan->reviewer->is_listing;
}

static void add_self_row(const holder_view *view, size_t side)
{
    stack__review_add_item(
        view->plan->reviewer,
        (stack__row){.effect = side == NEW ? STACK__EFFECT_GAINED : STACK__EFFECT_LOST,
                     .kind = view->parts.items[0].holder.noun,
                     .path = view->selves[side]->address,
                     .is_whole_role = true,
                     .is_within_ceiling = true},
        side, (stack__text){0});
}

/* A boundary only takes away. We do not open one, so what it would block still counts. */
static void review_boundary(const holder_view *view)
{
    static const char name[] = "permissions_boundary";
    const plan_access *plan = view->plan;
    plan_value before = plan_get(view->selves[OLD]->values[OLD], name);
    plan_value after = plan_get(view->selves[NEW]->values[NEW], name);
    stack__row row = {.kind = "permissions boundary",
                      .path = plan_path(plan, view->selves[NEW], name)};
    stack__text texts[2] = {plan_text(plan, before), plan_text(plan, after)};
    if (plan_is_unknown(after))
        texts[NEW] = stack__text_from(plan_symbol(plan, view->selves[NEW], name));
    if (stack__text_order(texts[OLD], texts[NEW]) == 0)
        return;
    bool is_hidden = plan_is_sensitive(before) || plan_is_sensitive(after);
    if (texts[OLD].length)
        row.before = is_hidden ? stack__text_from(STACK__HIDDEN) : texts[OLD];
    if (texts[NEW].length)
        row.after = is_hidden ? stack__text_from(STACK__HIDDEN) : texts[NEW];
    if (!row.before.data) {
        row.action = "added";
        row.effect = STACK__EFFECT_LOST;
    } else if (!row.after.data) {
        row.action = "removed";
        row.effect = STACK__EFFECT_GAINED;
        row.risk = STACK__RISK_ESCALATION;
    } else if (!plan_ignores(plan, view->selves[NEW], name)) {
        row.action = "changed";
    } else {
        return;
    }
    stack__review_add(plan->reviewer, row);
}

static void review_sources(const holder_view *view, aws_part_kind kind, stack__role_kind role_kind)
{
    stack__reviewer *reviewer = view->plan->reviewer;
    stack__role sides[2] = {{0}};
    for (size_t i = 0; i < view->parts.count; i++) {
        const aws_part *part = &view->parts.items[i];
        if (part->kind == kind && is_in_view(view, part))
            stack__role_add(&reviewer->scratch, &sides[part->side], part->source);
    }
    if (sides[OLD].count || sides[NEW].count)
        stack__review_role(reviewer, role_kind, sides);
    stack__review_wipe_scratch(reviewer);
}

static void review_holder(const plan_access *plan, aws_parts parts)
{
    holder_view view = {plan, parts, {NULL, NULL}};
    bool matters = plan->reviewer->is_listing, holds_any = false;
    const char *title = parts.items[0].holder.title;
    for (const aws_part *part = parts.items; part < parts.items + parts.count; part++) {
        matters |= part->resource->is_changing;
        holds_any |= part->side == NEW;
        if (part->kind == AWS_PART_SELF && is_in_view(&view, part)) {
            view.selves[part->side] = part->resource;
            title = part->resource->address;
        }
    }
    if (!matters)
        return;
    plan->reviewer->role = stack__review_format(plan->reviewer, "%s", title);
    if (view.selves[OLD] && !holds_any) {
        add_self_row(&view, OLD);
        return;
    }
    if (view.selves[NEW] && !view.selves[OLD])
        add_self_row(&view, NEW);
    if (view.selves[NEW] && view.selves[OLD])
        review_boundary(&view);
    for (const aws_part *part = parts.items; part < parts.items + parts.count; part++)
        if (part->kind == AWS_PART_UNKNOWN)
            plan_add_unknown(plan, part->resource, part->attribute, part->what);
    review_sources(&view, AWS_PART_TRUST, STACK__ROLE_AWS_TRUST);
    review_sources(&view, AWS_PART_GRANT, STACK__ROLE_AWS);
}

void review_aws(const plan_access *plan)
{
    aws_parts all = aws_read_parts(plan);
    for (size_t start = 0, end = 0; start < all.count; start = end) {
        while (end < all.count &&
               strcmp(all.items[start].holder.key, all.items[end].holder.key) == 0)
            end++;
        review_holder(plan, (aws_parts){&all.items[start], end - start});
        plan->reviewer->role = NULL;
    }
}
