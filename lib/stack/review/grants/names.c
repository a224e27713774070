/* Lists of what is granted by its name alone: principals, GCP's permissions, and the clouds' own
 * roles. */
#include "stack/review/grants/grants.h"

enum {
    COVER_COST = 64 /* Of a look at two names, in steps. */
};

/* Owner has every action but those on data, and Contributor can read all that Reader can. */
static bool azure_role_covers(stack__text outer_name, stack__text inner_name)
{
    const stack__azure_role *outer = stack__azure_role_find(outer_name);
    const stack__azure_role *inner = stack__azure_role_find(inner_name);
    if (stack__is_same_azure_role(outer_name, inner_name))
        return true;
    if (!outer || !inner || inner->has_data_actions)
        return false;
    return strcmp(outer->name, "Owner") == 0 ||
           (strcmp(outer->name, "Contributor") == 0 && strcmp(inner->name, "Reader") == 0);
}

static bool principal_covers(stack__reviewer *self, stack__text outer_name, stack__text inner_name)
{
    stack__arena arena = {0};
    stack__term outer, inner;
    bool covers = stack__principal_of_aws(&arena, &outer, outer_name) &&
                  stack__principal_of_aws(&arena, &inner, inner_name) &&
                  stack__glob_covers(outer.glob, inner.glob, &self->iam.steps);
    self->scratch.failed |= arena.failed;
    stack__arena_free(&arena);
    return covers;
}

bool stack__name_covers(stack__reviewer *self, stack__name_kind kind, stack__text outer,
                        stack__text inner)
{
    if (stack__text_order(outer, inner) == 0)
        return true;
    if (!stack__budget_spend(&self->iam.steps, COVER_COST + 2 * (outer.length + inner.length)))
        return false;
    if (kind == STACK__NAME_AZURE_ROLE)
        return azure_role_covers(outer, inner);
    return kind == STACK__NAME_AWS_PRINCIPAL && principal_covers(self, outer, inner);
}

/* A request that has only this part. */
static stack__example example_of(stack__reviewer *self, stack__axis axis, const char *prefix,
                                 stack__text name)
{
    stack__example_part *part = stack__arena_alloc(&self->review->arena, sizeof *part);
    if (!part)
        return (stack__example){0};
    stack__buffer value = {0};
    stack__buffer_string(&value, prefix);
    stack__buffer_append(&value, name.data, name.length);
    *part = (stack__example_part){{axis, {"", 0}}, stack__arena_take(&self->review->arena, &value)};
    return (stack__example){part, 1};
}

stack__row stack__name_row(stack__reviewer *self, stack__name_kind kind, size_t side,
                           stack__text name)
{
    static const char *const kinds[] = {"trusted principal", "permission", "predefined role",
                                        "built-in role"};
    const stack__azure_role *azure =
        kind == STACK__NAME_AZURE_ROLE ? stack__azure_role_find(name) : NULL;
    stack__row row = {.kind = kinds[kind],
                      .effect = STACK__EFFECT_LOST,
                      .verbatim = kind == STACK__NAME_AWS_PRINCIPAL ? 0 : name.length,
                      .is_item = true};
    if (azure && !stack__is_same_azure_name(name, stack__text_from(azure->name)))
        row.remark = azure->name;
    if (side == STACK__OLD)
        return row;
    row.effect = STACK__EFFECT_GAINED;
    row.is_within_ceiling = stack__ceiling_allows_name(self, kind, name);
    if (kind == STACK__NAME_AWS_PRINCIPAL) {
        row.risk = STACK__RISK_OUTSIDE_PRINCIPAL;
        row.example = example_of(self, STACK__AXIS_PRINCIPAL, "AWS:", name);
    } else if (kind == STACK__NAME_AZURE_ROLE) {
        row.risk = azure ? azure->risk : STACK__RISK_NONE;
    } else {
        row.risk = stack__risk_of_gcp(name);
    }
    if (kind == STACK__NAME_GCP_PERMISSION)
        row.example = example_of(self, STACK__AXIS_ACTION, "", name);
    return row;
}

/* The first name in `held` that covers this one, or NULL. */
static const stack__text *find_cover(stack__reviewer *self, stack__name_kind kind,
                                     stack__texts held, const stack__text *name)
{
    if (stack__texts_have(held, *name))
        return name;
    bool is_exact = kind == STACK__NAME_GCP_PERMISSION || kind == STACK__NAME_GCP_ROLE;
    for (size_t i = 0; !is_exact && i < held.count && self->iam.steps; i++)
        if (stack__name_covers(self, kind, held.items[i], *name))
            return &held.items[i];
    return NULL;
}

static void review_name(stack__reviewer *self, stack__name_lists lists, size_t side,
                        const stack__text *name)
{
    const stack__texts *held = lists.held ? lists.held : lists.names;
    const stack__text *cover = find_cover(self, lists.kind, held[!side], name);
    if (cover && lists.kind == STACK__NAME_AZURE_ROLE && stack__is_same_azure_role(*cover, *name))
        return;
    stack__row row = stack__name_row(self, lists.kind, cover ? STACK__OLD : side, *name);
    if (cover) {
        row.effect = STACK__EFFECT_SAME;
        row.remark =
            stack__review_format(self, "%s%s%s allowed", row.remark ? row.remark : "",
                                 row.remark ? "; " : "", side == STACK__NEW ? "already" : "still");
    }
    stack__review_add_item(self, row, side, *name);
}

void stack__review_names(stack__reviewer *self, stack__name_lists lists)
{
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++) {
        for (size_t i = 0; i < lists.names[side].count && !stack__review_has_failed(self); i++) {
            const stack__text *name = &lists.names[side].items[i];
            bool has_row = lists.reported && stack__is_only_in(lists.reported, side, *name);
            if (!has_row && !stack__texts_have(lists.names[!side], *name))
                review_name(self, lists, side, name);
        }
    }
}
