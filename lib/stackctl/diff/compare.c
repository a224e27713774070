/* Walks two configs by the field table. A field that has no row below is still compared, and counts
 * as access that cannot be ranked. */
#include "stackctl/diff/comparison.h"
#include "stackctl/diff/terms.h"
#include "util/base/path.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_STEPS = 500000000 /* A few seconds of ranking. */
};

/* How to tell of a field that is compared as plain data. */
typedef struct setting {
    diff_section section;
    const char *kind;
    bool hidden; /* Its text is not shown. */
} setting;

static void compare_setting(diff_comparison *self, const stack_field *field,
                            const stack_value *const values[2], setting how);
static field_comparer compare_cloud, compare_roles, compare_enabled, ignore;

/* `scope` is the top of a config, a cloud, or a role in a cloud. Both it and `name` may
 * list several. */
static const struct rule {
    const char *scope, *name;
    field_comparer *compare;
    setting how;
} rules[] = {
    {"aws-role", "permissions", compare_aws_permissions, {0}},
    {"aws-role", "inline_policy_document", compare_aws_document, {0}},
    {"aws-role", "managed_policy_arns", compare_aws_managed_policies, {0}},
    {"aws", "nuon_support_iam_role_arns", compare_aws_principals, {0}},
    {"gcp-role", "permissions", compare_gcp_permissions, {0}},
    {"gcp-role", "policies", compare_gcp_policies, {0}},
    {"gcp-role", "predefined_role", compare_gcp_role, {0}},
    {"gcp-role", "predefined_roles", compare_gcp_roles, {0}},
    {"azure-role", "actions", compare_azure_actions, {0}},
    {"azure-role", "built_in_roles", compare_azure_roles, {0}},
    {"aws-role gcp-role azure-role", "enabled", compare_enabled, {0}},
    {"aws gcp azure", "break_glass_roles custom_roles", compare_roles, {0}},
    {"top", "aws gcp azure", compare_cloud, {0}},

    {"top", "install_inputs", NULL, {DIFF_INPUTS, "input", false}},
    {"top", "required_input_names", NULL, {DIFF_INPUTS, "required input", false}},
    {"top", "sensitive_input_names", NULL, {DIFF_INPUTS, "sensitive input", false}},
    {"top", "secrets", NULL, {DIFF_SECRETS, "secret", false}},
    {"top", "auto_generate_secrets", NULL, {DIFF_SECRETS, "generated secret", false}},
    {"gcp", "runner_api_token", ignore, {0}},
    {"top aws gcp azure",
     "runner_id runner_api_url runner_machine_type runner_vm_size runner_init_script_url "
     "runner_nested_template_url container_image_url container_image_tag",
     NULL,
     {DIFF_RUNNER, "setting", false}},
    {"top", "stack_version_id", NULL, {DIFF_VERSIONS, "version", false}},
    {"top", "custom_stacks", NULL, {DIFF_STACKS, "custom stack", false}},
    {"top aws azure",
     "custom_stacks_template_url vpc_nested_template_url",
     NULL,
     {DIFF_STACKS, "template", false}},
    {"top aws gcp azure",
     "install_id org_id app_id cloud phone_home_url region location cluster_name",
     NULL,
     {DIFF_INSTALL, "setting", false}},
};

static const struct rule *rule_for(const char *scope, const char *name)
{
    static const struct rule unlisted = {.how = {DIFF_ACCESS, "setting", false}};
    for (size_t i = 0; i < STACK__COUNT(rules); i++)
        if (stack__words_have(rules[i].name, name, strlen(name)) &&
            stack__words_have(rules[i].scope, scope, strlen(scope)))
            return &rules[i];
    return &unlisted;
}

/* Exactly, and quickly: most of two configs is the same. */
static bool identical(const stack_value *a, const stack_value *b)
{
    stack_kind kind = stack_value_kind(a);
    if (kind != stack_value_kind(b))
        return false;
    if (kind == STACK_KIND_STRING)
        return stack__text_order(config_value_text(a), config_value_text(b)) == 0;
    if (kind == STACK_KIND_BOOL || kind == STACK_KIND_INTEGER)
        return stack_value_bool(a) == stack_value_bool(b) &&
               stack_value_integer(a) == stack_value_integer(b);
    size_t count = stack_value_count(a);
    if (count != stack_value_count(b))
        return false;
    for (size_t i = 0; i < count; i++) {
        stack__text x, y;
        if (kind == STACK_KIND_MAP) {
            x.data = stack_value_key_at(a, i, &x.length);
            y.data = stack_value_key_at(b, i, &y.length);
        }
        if ((kind == STACK_KIND_MAP && stack__text_order(x, y) != 0) ||
            !identical(stack_value_at(a, i), stack_value_at(b, i)))
            return false;
    }
    return true;
}

/* As the control plane leaves it out. */
static bool is_empty(const stack_value *value)
{
    return stack_value_kind(value) != STACK_KIND_OBJECT && !config_value_text(value).length &&
           !stack_value_count(value) && !stack_value_bool(value) && !stack_value_integer(value);
}

/* Finds the next member that differs. Start with `*index` at 0. */
static bool next_member(field_pair *member, size_t *index, const stack_field *object,
                        const stack_value *const parents[2])
{
    for (const stack_field *field; (field = stack_field_member(object, *index));) {
        const stack_value *before = stack_value_at(parents[OLD], *index);
        const stack_value *after = stack_value_at(parents[NEW], (*index)++);
        *member = (field_pair){field, {before, after}, {parents[OLD], parents[NEW]}, ""};
        if (!identical(before, after) && !(is_empty(before) && is_empty(after)))
            return true;
    }
    return false;
}

/* Returns the length to go back to. */
static size_t enter(diff_comparison *self, const char *key, size_t length)
{
    size_t parent_length = self->path.length;
    stack__path_key(&self->path, key, length, STACK__PATH_NAMES);
    return parent_length;
}

static const char *action_for(const stack_value *const values[2])
{
    return !values[OLD] ? "added" : !values[NEW] ? "removed" : "changed";
}

/* ---- Settings ---- */

static diff_change change_of(setting how)
{
    return (diff_change){.section = how.section,
                         .effect = how.section == DIFF_ACCESS ? ACCESS_UNRANKED : ACCESS_UNCHANGED,
                         .kind = how.kind};
}

static stack__text scalar_text(diff_comparison *self, const stack_value *value)
{
    if (stack_value_kind(value) == STACK_KIND_STRING)
        return config_value_text(value);
    if (!value)
        return (stack__text){0};
    const char *text = stack_value_bool(value) ? "true" : "false";
    if (stack_value_kind(value) == STACK_KIND_INTEGER)
        text = job_format(&self->scratch, "%" PRId64, stack_value_integer(value));
    return stack__text_from(text);
}

static void compare_scalars(diff_comparison *self, const stack_field *field,
                            const stack_value *const values[2], setting how)
{
    bool is_text = stack_field_kind(field) == STACK_KIND_STRING;
    if (is_text && comparison_is_withheld(self, values)) {
        self->uncompared++;
        return;
    }
    diff_change change = change_of(how);
    change.action = action_for(values);
    if (is_text && (how.hidden || stack_value_is_sensitive(values[OLD]) ||
                    stack_value_is_sensitive(values[NEW]))) {
        change.remark = "not shown";
    } else {
        change.before = scalar_text(self, values[OLD]);
        change.after = scalar_text(self, values[NEW]);
    }
    record_change(self, change);
}

static void compare_sets(diff_comparison *self, const stack_value *const lists[2], setting how)
{
    term_set items[2] = {{0}};
    for (size_t side = OLD; side <= NEW; side++) {
        for (size_t i = 0; i < stack_value_count(lists[side]); i++)
            terms_add(&self->scratch, &items[side],
                      config_value_text(stack_value_at(lists[side], i)));
        terms_sort(&items[side]);
    }
    for (size_t side = OLD; side <= NEW; side++)
        for (size_t i = 0; i < items[side].count; i++)
            if (!terms_has(&items[!side], items[side].items[i].key))
                record_item(self, change_of(how), side,
                            how.hidden ? (stack__text){0} : items[side].items[i].text);
}

typedef struct named_item {
    stack__text name;
    size_t position;
} named_item;

static int compare_named(const void *left, const void *right)
{
    const named_item *a = left, *b = right;
    int order = stack__text_order(a->name, b->name);
    return order ? order : (a->position > b->position) - (a->position < b->position);
}

static named_item *sort_by_name(diff_comparison *self, const stack_value *list)
{
    size_t count = stack_value_count(list);
    named_item *items = stack__arena_array(&self->scratch.arena, count + 1, sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        items[i] =
            (named_item){config_value_text(stack_value_get(stack_value_at(list, i), "name")), i};
    if (items)
        qsort(items, count, sizeof *items, compare_named);
    return items;
}

/* Items go together by their `name`, and else by their place. */
static void compare_lists(diff_comparison *self, const stack_field *element,
                          const stack_value *const lists[2], setting how)
{
    const named_item *old = sort_by_name(self, lists[OLD]), *fresh = sort_by_name(self, lists[NEW]);
    size_t old_count = stack_value_count(lists[OLD]), fresh_count = stack_value_count(lists[NEW]);
    for (size_t i = 0, j = 0; old && fresh && (i < old_count || j < fresh_count);) {
        int order = i == old_count     ? 1
                    : j == fresh_count ? -1
                                       : stack__text_order(old[i].name, fresh[j].name);
        named_item item = order < 0 ? old[i] : fresh[j];
        size_t parent_length = self->path.length;
        if (item.name.length)
            enter(self, item.name.data, item.name.length);
        else
            stack__path_index(&self->path, item.position);
        const stack_value *before =
            order <= 0 ? stack_value_at(lists[OLD], old[i++].position) : NULL;
        const stack_value *after =
            order >= 0 ? stack_value_at(lists[NEW], fresh[j++].position) : NULL;
        if (!identical(before, after))
            compare_setting(self, element, (const stack_value *const[]){before, after}, how);
        stack__buffer_truncate(&self->path, parent_length);
    }
}

static void compare_objects(diff_comparison *self, const stack_field *object,
                            const stack_value *const values[2], setting how)
{
    bool has[2] = {stack_value_count(values[OLD]) > 0, stack_value_count(values[NEW]) > 0};
    if (has[OLD] != has[NEW]) {
        record_item(self, change_of(how), has[NEW], (stack__text){0});
        if (!has[NEW] || how.hidden)
            return;
    }
    field_pair member;
    for (size_t index = 0; next_member(&member, &index, object, values);) {
        const char *name = stack_field_name(member.field);
        size_t parent_length = enter(self, name, strlen(name));
        compare_setting(self, member.field, member.values, how);
        stack__buffer_truncate(&self->path, parent_length);
    }
}

static void compare_setting(diff_comparison *self, const stack_field *field,
                            const stack_value *const values[2], setting how)
{
    const stack_field *element = stack_field_element(field);
    how.hidden |= stack_field_is_sensitive(field);
    if (stack_field_kind(field) == STACK_KIND_OBJECT) {
        compare_objects(self, field, values, how);
    } else if (stack_field_kind(field) == STACK_KIND_MAP) {
        for (map_walk entry = {0}; map_walk_next(&entry, values);) {
            if (identical(entry.values[OLD], entry.values[NEW]))
                continue;
            size_t parent_length = enter(self, entry.key.data, entry.key.length);
            bool is_bare = stack_field_element(element) && is_empty(entry.values[OLD]) &&
                           is_empty(entry.values[NEW]);
            if (is_bare)
                record_item(self, change_of(how), !entry.values[OLD], (stack__text){0});
            else
                compare_setting(self, element, entry.values, how);
            stack__buffer_truncate(&self->path, parent_length);
        }
    } else if (stack_field_kind(element) == STACK_KIND_STRING) {
        compare_sets(self, values, how);
    } else if (element) {
        compare_lists(self, element, values, how);
    } else {
        compare_scalars(self, field, values, how);
    }
}

static void ignore(diff_comparison *self, const field_pair *versions)
{
    (void)self;
    (void)versions;
}

/* ---- Clouds and roles ---- */

static void compare_member(diff_comparison *self, const char *scope, const field_pair *member)
{
    const char *name = stack_field_name(member->field);
    const struct rule *rule = rule_for(scope, name + strlen(member->prefix));
    size_t parent_length = enter(self, name, strlen(name));
    if (rule->compare)
        rule->compare(self, member);
    else
        compare_setting(self, member->field, member->values, rule->how);
    stack__buffer_truncate(&self->path, parent_length);
    comparison_wipe_scratch(self);
}

/* The scope of the roles in the cloud that the path starts with. */
static void name_role_scope(const diff_comparison *self, char *scope, size_t size)
{
    const char *path = stack__buffer_text(&self->path);
    snprintf(scope, size, "%.*s-role", (int)strcspn(path, "."), path);
}

static void record_role(diff_comparison *self, const char *action, bool gains, const char *remark)
{
    record_change(self, (diff_change){.effect = gains ? ACCESS_GAINED : ACCESS_LOST,
                                      .action = action,
                                      .kind = "role",
                                      .remark = remark});
}

static void compare_enabled(diff_comparison *self, const field_pair *versions)
{
    if (!stack_value_bool(versions->values[NEW]))
        record_role(self, "disabled", false, NULL);
}

/* A module can switch a role on whatever the config says, so a disabled one counts too. A role
 * that is new or newly enabled is shown with all that it holds. */
static void compare_role(diff_comparison *self, const stack_field *field,
                         const stack_value *const values[2])
{
    if (!values[NEW]) {
        record_role(self, "removed", false, NULL);
        return;
    }
    char scope[64];
    name_role_scope(self, scope, sizeof scope);
    const stack_value *compared[2] = {values[OLD], values[NEW]};
    bool is_enabled = stack_value_bool(stack_value_get(values[NEW], "enabled"));
    if (!values[OLD]) {
        record_role(self, "added", true,
                    is_enabled ? NULL : "disabled, but a module can enable it");
    } else if (is_enabled && !stack_value_bool(stack_value_get(values[OLD], "enabled"))) {
        record_role(self, "enabled", true, NULL);
        compared[OLD] = NULL;
    }
    field_pair member;
    for (size_t index = 0; next_member(&member, &index, field, compared);)
        compare_member(self, scope, &member);
}

static void compare_roles(diff_comparison *self, const field_pair *versions)
{
    for (map_walk role = {0}; map_walk_next(&role, versions->values);) {
        if (identical(role.values[OLD], role.values[NEW]))
            continue;
        size_t parent_length = enter(self, role.key.data, role.key.length);
        self->role = job_copy(self->job, self->path.data, self->path.length);
        compare_role(self, stack_field_element(versions->field), role.values);
        self->role = NULL;
        stack__buffer_truncate(&self->path, parent_length);
    }
}

static const char *const operations[] = {"provision", "maintenance", "deprovision"};

/* The operation whose role a field is part of, or NULL. */
static const char *operation_of(const char *name)
{
    for (size_t i = 0; i < STACK__COUNT(operations); i++)
        if (stack__text_has_prefix(name, operations[i]) && name[strlen(operations[i])] == '_')
            return operations[i];
    return NULL;
}

/* With no role at all, Nuon's Azure module gives the runner itself the rights to deploy. */
static bool has_azure_role(const stack_value *azure)
{
    for (size_t i = 0; i < stack_value_count(azure); i++) {
        const char *name = stack_value_key_at(azure, i, NULL);
        const stack_value *member = stack_value_at(azure, i);
        for (size_t j = 0; j < stack_value_count(member); j++)
            if (operation_of(name) ||
                stack_value_bool(stack_value_get(stack_value_at(member, j), "enabled")))
                return true;
    }
    return false;
}

static void compare_cloud(diff_comparison *self, const field_pair *versions)
{
    const char *cloud = stack_field_name(versions->field);
    const stack_value *sections[2];
    for (size_t side = OLD; side <= NEW; side++)
        sections[side] = is_empty(versions->values[side]) ? NULL : versions->values[side];
    if (!sections[OLD] || !sections[NEW])
        record_item(self, change_of((setting){DIFF_INSTALL, "cloud", false}), !sections[OLD],
                    (stack__text){0});
    char role_scope[64];
    name_role_scope(self, role_scope, sizeof role_scope);
    field_pair member;
    for (size_t index = 0; next_member(&member, &index, versions->field, sections);) {
        const char *operation = operation_of(stack_field_name(member.field));
        if (operation) {
            self->role = job_format(self->job, "%s.%s", cloud, operation);
            member.prefix = job_format(self->job, "%s_", operation);
        }
        compare_member(self, operation ? role_scope : cloud, &member);
        self->role = NULL;
    }
    if (strcmp(cloud, "azure") == 0 && sections[NEW] && has_azure_role(sections[OLD]) &&
        !has_azure_role(sections[NEW]))
        record_change(self, (diff_change){.effect = ACCESS_GAINED,
                                          .action = "added",
                                          .kind = "built-in role",
                                          .remark = "with no role left, Nuon's module makes the "
                                                    "runner a Contributor and an administrator "
                                                    "of access"});
}

/* ---- The whole ---- */

static bool carries_access(const char *cloud, const char *name)
{
    const struct rule *rule = rule_for(cloud, name);
    return rule->compare != ignore && rule->how.section == DIFF_ACCESS;
}

/* A gap may hide any grant, even where the two sides read the same. */
static void record_gaps(diff_comparison *self, const stack_value *const roots[2], size_t index)
{
    const stack_field *cloud = stack_field_member(stack_field_root(), index), *member;
    for (size_t i = 0; (member = stack_field_member(cloud, i)); i++) {
        const char *name = stack_field_name(member);
        bool has_gap = false;
        for (size_t side = OLD; side <= NEW; side++)
            has_gap |= side_has_gap(self->sides[side],
                                    stack_value_at(stack_value_at(roots[side], index), i));
        if (!has_gap || !carries_access(stack_field_name(cloud), name))
            continue;
        self->diff->gaps++;
        stack__buffer_format(&self->path, "%s.%s", stack_field_name(cloud), name);
        record_change(self, (diff_change){.action = "changed",
                                          .kind = "withheld text",
                                          .remark = "it may hide a grant; compare configs "
                                                    "that hold their secrets"});
        stack__buffer_truncate(&self->path, 0);
    }
}

static void add_notes(diff_comparison *self)
{
    job_context *job = self->job;
    config_diff *diff = self->diff;
    bool runs_other_code = false, is_other_install = false;
    for (size_t i = 0; i < diff->count; i++) {
        const diff_change *change = &diff->changes[i];
        runs_other_code |= change->section == DIFF_STACKS || change->section == DIFF_RUNNER;
        is_other_install |= strcmp(change->path, "install_id") == 0;
    }
    if (is_other_install)
        strings_add(job, &diff->notes, "The two configs are of different installs.");
    if (runs_other_code)
        strings_add(job, &diff->notes,
                    "Templates, scripts and images are not read, so access that "
                    "they grant or use is not counted.");
    if (self->steps == 0)
        strings_add(job, &diff->notes,
                    "There was too much to rank, so some of what counts as new access may "
                    "not be.");
    if (self->uncompared)
        strings_add(job, &diff->notes,
                    job_format(job,
                               "%zu sensitive value%s not compared, because a side "
                               "withholds secrets.",
                               self->uncompared, self->uncompared == 1 ? " was" : "s were"));
}

/* Keeps the order of the config within each section and effect. */
static void sort_changes(job_context *job, config_diff *diff)
{
    diff_change *sorted = stack__arena_array(&job->arena, diff->count + 1, sizeof *sorted);
    size_t count = 0;
    for (diff_section section = 0; sorted && section < DIFF_SECTION_COUNT; section++)
        for (access_effect effect = 0; effect < ACCESS_EFFECT_COUNT; effect++)
            for (size_t i = 0; i < diff->count; i++)
                if (diff->changes[i].section == section && diff->changes[i].effect == effect)
                    sorted[count++] = diff->changes[i];
    diff->changes = sorted;
}

bool diff_compare(job_context *job, config_diff *diff, const diff_side *before,
                  const diff_side *after, string_list ignored_keys)
{
    *diff = (config_diff){0};
    diff_comparison self = {.job = job, .diff = diff, .sides = {before, after}, .steps = MAX_STEPS};
    if (before->is_not_applied) {
        enter(&self, "stack_version_id", strlen("stack_version_id"));
        record_change(&self, (diff_change){.action = "changed",
                                           .kind = "baseline",
                                           .remark = "the old state has read a version that it "
                                                     "has not applied; use a state from before"});
        stack__buffer_truncate(&self.path, 0);
    }
    const stack_value *const roots[2] = {stack_config_root(before->config),
                                         stack_config_root(after->config)};
    field_pair member;
    for (size_t index = 0; next_member(&member, &index, stack_field_root(), roots);)
        compare_member(&self, "top", &member);
    for (size_t i = 0; i < stack_value_count(roots[OLD]); i++)
        record_gaps(&self, roots, i);
    compare_unknown_keys(&self, ignored_keys);
    stack__buffer_free(&self.path);
    add_notes(&self);
    comparison_hide_secrets(&self);
    sort_changes(job, diff);
    return !job_error(job);
}
