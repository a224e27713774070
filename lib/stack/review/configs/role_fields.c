/* The fields of one role on each cloud. */
#include "stack/review/configs/comparison.h"

typedef struct role_view {
    stack__comparison *comparison;
    stack__reviewer *reviewer;
    const stack__role_fields *role;
} role_view;

static const char *full_name(const role_view *self, const char *name)
{
    const char *full =
        stack__arena_format(&self->reviewer->scratch, "%s%s", self->role->prefix, name);
    return full ? full : "";
}

static const stack_value *value_of(const role_view *self, size_t side, const char *name)
{
    return stack_value_get(self->role->parents[side], full_name(self, name));
}

static void strings_of(const role_view *self, stack__texts lists[2], const char *name)
{
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        lists[side] = stack__value_strings(&self->reviewer->scratch, value_of(self, side, name));
}

static size_t enter(const role_view *self, const char *name)
{
    return stack__path_enter(self->comparison, stack__text_from(full_name(self, name)));
}

static const char *path_of(const role_view *self, const char *name)
{
    size_t parent_length = enter(self, name);
    const char *path = stack__arena_copy(&self->reviewer->scratch, self->reviewer->path.data,
                                         self->reviewer->path.length);
    stack__path_leave(self->comparison, parent_length);
    return path ? path : "";
}

static void compare_names(const role_view *self, const char *name, stack__name_kind kind,
                          const stack__texts *reported)
{
    stack__texts names[2];
    strings_of(self, names, name);
    size_t parent_length = enter(self, name);
    stack__review_names(self->reviewer, (stack__name_lists){kind, names, NULL, reported});
    stack__path_leave(self->comparison, parent_length);
}

/* ---- AWS ---- */

static void compare_aws(const role_view *self)
{
    stack__arena *arena = &self->reviewer->scratch;
    stack__texts permissions[2], policies[2];
    strings_of(self, permissions, "permissions");
    strings_of(self, policies, "managed_policy_arns");
    const char *managed_path = path_of(self, "managed_policy_arns");
    stack__role sides[2] = {{0}};
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++) {
        stack__text document = stack__value_text(value_of(self, side, "inline_policy_document"));
        /* Nuon's module ignores the list of permissions for as long as there is a document. */
        stack__role_add(arena, &sides[side],
                        (stack__source){STACK__SOURCE_ACTIONS, path_of(self, "permissions"),
                                        .actions = permissions[side],
                                        .is_dormant = document.length > 0});
        stack__role_add(arena, &sides[side],
                        (stack__source){STACK__SOURCE_DOCUMENT,
                                        path_of(self, "inline_policy_document"),
                                        .document = document});
        for (size_t i = 0; i < policies[side].count; i++)
            stack__role_add(arena, &sides[side],
                            (stack__source){STACK__SOURCE_MANAGED, managed_path,
                                            .arn = policies[side].items[i]});
    }
    stack__review_role(self->reviewer, STACK__ROLE_AWS, sides);
}

/* ---- GCP ----
 * A module reads either of two fields that say the same, so neither excuses the other. */

/* A policy is only a name for permissions, so it has whatever effect they have. */
static void add_policy_row(const role_view *self, const stack__map_walk *policy,
                           const stack__texts held[2])
{
    size_t side = policy->values[STACK__NEW] ? STACK__NEW : STACK__OLD;
    stack__row row = {.kind = "policy",
                      .effect = STACK__EFFECT_SAME,
                      .verbatim = policy->key.length,
                      .is_item = true,
                      .is_within_ceiling = true};
    const stack_value *permissions = policy->values[side];
    for (size_t i = 0; i < stack_value_count(permissions); i++)
        if (stack__is_only_in(held, side, stack__value_text(stack_value_at(permissions, i))))
            row.effect = side == STACK__NEW ? STACK__EFFECT_GAINED : STACK__EFFECT_LOST;
    stack__review_add_item(self->reviewer, row, side, policy->key);
}

static void compare_gcp_policies(const role_view *self, const stack__texts held[2])
{
    stack__arena *arena = &self->reviewer->scratch;
    const stack_value *const maps[2] = {value_of(self, STACK__OLD, "policies"),
                                        value_of(self, STACK__NEW, "policies")};
    size_t parent_length = enter(self, "policies");
    for (stack__map_walk policy = {0}; stack__map_walk_next(&policy, maps);) {
        size_t map_length = stack__path_enter(self->comparison, policy.key);
        if (!policy.values[STACK__OLD] || !policy.values[STACK__NEW])
            add_policy_row(self, &policy, held);
        const stack__texts names[2] = {stack__value_strings(arena, policy.values[STACK__OLD]),
                                       stack__value_strings(arena, policy.values[STACK__NEW])};
        stack__review_names(self->reviewer,
                            (stack__name_lists){STACK__NAME_GCP_PERMISSION, names, held, NULL});
        stack__path_leave(self->comparison, map_length);
    }
    stack__path_leave(self->comparison, parent_length);
}

/* Older modules bind only this one, so it matters even if the list had it before. */
static void compare_gcp_single_role(const role_view *self)
{
    stack__text before = stack__value_text(value_of(self, STACK__OLD, "predefined_role"));
    stack__text after = stack__value_text(value_of(self, STACK__NEW, "predefined_role"));
    size_t side = after.length ? STACK__NEW : STACK__OLD;
    stack__text name = after.length ? after : before;
    stack__texts listed[2];
    strings_of(self, listed, "predefined_roles");
    if (stack__text_order(before, after) == 0 || stack__is_only_in(listed, side, name))
        return;
    stack__row row = stack__name_row(self->reviewer, STACK__NAME_GCP_ROLE, side, name);
    row.path = path_of(self, "predefined_role");
    row.remark = "for a module that reads only one";
    stack__review_add_item(self->reviewer, row, side, name);
}

static void compare_gcp(const role_view *self)
{
    stack__texts in_policies[2];
    strings_of(self, in_policies, "policies");
    compare_names(self, "permissions", STACK__NAME_GCP_PERMISSION, in_policies);
    compare_gcp_policies(self, in_policies);
    compare_gcp_single_role(self);
    compare_names(self, "predefined_roles", STACK__NAME_GCP_ROLE, NULL);
}

/* ---- Azure ---- */

/* A module may assign the built-in roles at another scope than the actions, so neither excuses the
 * other. */
static void compare_azure(const role_view *self)
{
    stack__texts actions[2];
    strings_of(self, actions, "actions");
    stack__role sides[2] = {{0}};
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        stack__role_add(&self->reviewer->scratch, &sides[side],
                        (stack__source){STACK__SOURCE_ACTIONS, path_of(self, "actions"),
                                        .actions = actions[side]});
    stack__review_role(self->reviewer, STACK__ROLE_AZURE, sides);
    compare_names(self, "built_in_roles", STACK__NAME_AZURE_ROLE, NULL);
}

void stack__compare_role_fields(stack__comparison *self, const stack__role_fields *role)
{
    const role_view view = {self, self->reviewer, role};
    if (strcmp(role->cloud, "aws") == 0)
        compare_aws(&view);
    else if (strcmp(role->cloud, "gcp") == 0)
        compare_gcp(&view);
    else
        compare_azure(&view);
    stack__review_wipe_scratch(self->reviewer);
}
