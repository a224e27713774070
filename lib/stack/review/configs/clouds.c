/* A cloud's section: its roles, and who may use them. */
#include "stack/review/configs/comparison.h"

#include <stdlib.h>

/* ---- Roles that have a name ---- */

static bool is_enabled(const stack_value *role)
{
    return stack_value_bool(stack_value_get(role, "enabled"));
}

static void add_role_row(stack__comparison *self, stack__effect effect, const char *action,
                         const char *remark)
{
    stack__review_add(self->reviewer, (stack__row){.effect = effect,
                                                   .action = action,
                                                   .kind = "role",
                                                   .remark = remark,
                                                   .is_whole_role = true,
                                                   .is_within_ceiling = true});
}

/* A module can switch a role on whatever the config says, so a disabled one counts too. A role that
 * is new or newly enabled is shown with all that it holds. */
static void compare_role(stack__comparison *self, const char *cloud, stack__field_pair role)
{
    const stack_value *before = role.values[STACK__OLD], *after = role.values[STACK__NEW];
    if (!after) {
        add_role_row(self, STACK__EFFECT_LOST, "removed", NULL);
        return;
    }
    if (!before && !(self->reviewer->is_listing && is_enabled(after))) {
        add_role_row(self, STACK__EFFECT_GAINED, "added",
                     is_enabled(after) ? NULL : "disabled, but a module can enable it");
    } else if (before && is_enabled(after) && !is_enabled(before)) {
        add_role_row(self, STACK__EFFECT_GAINED, "enabled", NULL);
        role.values[STACK__OLD] = NULL;
    }
    stack__compare_role_fields(self,
                               &(stack__role_fields){cloud, "", {role.values[STACK__OLD], after}});
    stack__field_pair member;
    for (size_t index = 0; stack__next_member(&member, &index, &role);)
        if (!stack__is_role_field(stack_field_name(member.field)))
            stack__compare_setting(self, &member);
    if (is_enabled(before) && !is_enabled(after)) {
        size_t parent_length = stack__path_enter(self, stack__text_from("enabled"));
        add_role_row(self, STACK__EFFECT_LOST, "disabled", NULL);
        stack__path_leave(self, parent_length);
    }
}

/* The roles that only one side has, sorted by what they hold. */
typedef struct lone_roles {
    const stack_value **items;
    size_t count;
} lone_roles;

static int compare_contents(const void *left, const void *right)
{
    const stack_value *a = *(const stack_value *const *)left,
                      *b = *(const stack_value *const *)right;
    int order = stack__value_order(a, b);
    return order ? order : (a > b) - (a < b);
}

static lone_roles find_lone_roles(stack__arena *arena, const stack_value *const maps[2],
                                  size_t side)
{
    lone_roles roles = {0};
    for (stack__map_walk role = {0}; stack__map_walk_next(&role, maps);) {
        if (role.values[!side])
            continue;
        roles.items = stack__arena_grow(arena, roles.items, roles.count, sizeof *roles.items);
        if (!roles.items)
            return (lone_roles){0};
        roles.items[roles.count++] = role.values[side];
    }
    if (roles.count)
        qsort(roles.items, roles.count, sizeof *roles.items, compare_contents);
    return roles;
}

/* For each role of a side, by its place, the other side's that differs only in its name. The result
 * is NULL where no role has been renamed. */
static void pair_renamed(stack__arena *arena, const stack_value **twins[2],
                         const stack_value *const maps[2])
{
    lone_roles gone = find_lone_roles(arena, maps, STACK__OLD);
    if (gone.count == 0)
        return;
    lone_roles come = find_lone_roles(arena, maps, STACK__NEW);
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        twins[side] =
            stack__arena_array(arena, stack_value_count(maps[side]) + 1, sizeof *twins[side]);
    for (size_t i = 0, j = 0; !arena->failed && i < gone.count && j < come.count;) {
        int order = stack__value_order(gone.items[i], come.items[j]);
        if (order == 0) {
            twins[STACK__OLD][gone.items[i] - maps[STACK__OLD]->children] = come.items[j];
            twins[STACK__NEW][come.items[j] - maps[STACK__NEW]->children] = gone.items[i];
        }
        i += order <= 0;
        j += order >= 0;
    }
}

static void add_renamed_row(stack__comparison *self, const stack_value *before, stack__text name)
{
    stack__review_add(self->reviewer,
                      (stack__row){.effect = STACK__EFFECT_GAINED,
                                   .action = "renamed",
                                   .kind = "role",
                                   .before = {before->key, before->key_length},
                                   .after = name,
                                   .verbatim = SIZE_MAX,
                                   .remark = "if you switched it off by name, it comes back on"});
}

static void compare_roles(stack__comparison *self, const char *cloud, const stack__field_pair *map)
{
    stack__reviewer *reviewer = self->reviewer;
    stack__arena arena = {0};
    const stack_value **twins[2] = {NULL, NULL};
    pair_renamed(&arena, twins, map->values);
    reviewer->scratch.failed |= arena.failed;
    for (stack__map_walk role = {0};
         !stack__review_has_failed(reviewer) && stack__map_walk_next(&role, map->values);) {
        const stack_value *before = role.values[STACK__OLD], *after = role.values[STACK__NEW];
        size_t side = after ? STACK__NEW : STACK__OLD;
        const stack_value *twin = twins[side] ? twins[side][role.next[side] - 1] : NULL;
        if (stack__value_order(before, after) == 0 || (twin && !after))
            continue;
        size_t parent_length = stack__path_enter(self, role.key);
        reviewer->role = stack__review_format(reviewer, "%s", stack__buffer_text(&reviewer->path));
        if (twin)
            add_renamed_row(self, twin, role.key);
        else
            compare_role(self, cloud,
                         (stack__field_pair){stack_field_element(map->field), {before, after}});
        reviewer->role = NULL;
        stack__path_leave(self, parent_length);
    }
    stack__arena_free(&arena);
}

/* ---- The whole ---- */

static void compare_grants(stack__comparison *self, const char *cloud,
                           const stack__field_pair *member)
{
    stack__arena *arena = &self->reviewer->scratch;
    size_t parent_length =
        stack__path_enter(self, stack__text_from(stack_field_name(member->field)));
    if (stack__field_is_named(member->field, STACK__PRINCIPALS)) {
        const stack__texts names[2] = {stack__value_strings(arena, member->values[STACK__OLD]),
                                       stack__value_strings(arena, member->values[STACK__NEW])};
        stack__review_names(self->reviewer,
                            (stack__name_lists){.kind = STACK__NAME_AWS_PRINCIPAL, .names = names});
    } else {
        compare_roles(self, cloud, member);
    }
    stack__path_leave(self, parent_length);
}

static void compare_members(stack__comparison *self, const stack__field_pair *cloud)
{
    stack__reviewer *reviewer = self->reviewer;
    const char *name = stack_field_name(cloud->field), *last_operation = NULL;
    stack__field_pair member;
    for (size_t index = 0; stack__next_member(&member, &index, cloud);) {
        /* An operation's fields stand together. */
        const char *operation = stack__operation_of(stack_field_name(member.field));
        if (operation && operation != last_operation) {
            reviewer->role = stack__review_format(reviewer, "%s.%s", name, operation);
            stack__compare_role_fields(
                self,
                &(stack__role_fields){name,
                                      stack__review_format(reviewer, "%s_", operation),
                                      {cloud->values[STACK__OLD], cloud->values[STACK__NEW]}});
            reviewer->role = NULL;
            last_operation = operation;
        } else if (!stack__field_grants(member.field)) {
            stack__compare_setting(self, &member);
        } else if (!operation) {
            compare_grants(self, name, &member);
        }
    }
}

void stack__compare_cloud(stack__comparison *self, const stack__field_pair *cloud)
{
    size_t first_row = stack_review_count(self->reviewer->review);
    size_t parent_length =
        stack__path_enter(self, stack__text_from(stack_field_name(cloud->field)));
    bool had = stack_value_count(cloud->values[STACK__OLD]) > 0;
    bool has = stack_value_count(cloud->values[STACK__NEW]) > 0;
    if (had != has)
        stack__review_add_item(self->reviewer,
                               (stack__row){.section = STACK__SECTION_INSTALL,
                                            .effect = STACK__EFFECT_SAME,
                                            .kind = "cloud"},
                               has ? STACK__NEW : STACK__OLD, (stack__text){0});
    stack__compare_defaults(self, cloud);
    compare_members(self, cloud);
    if (stack__field_is_named(cloud->field, "aws"))
        stack__note_aws_defaults(self, cloud, first_row);
    stack__path_leave(self, parent_length);
}
