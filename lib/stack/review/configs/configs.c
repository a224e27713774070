/* Walks two configs by the field table. A field that nothing here has a rule for is still compared,
 * and counts as access that cannot be ranked. */
#include "stack/config/unknown.h"
#include "stack/review/configs/comparison.h"

/* ---- Keys that this release does not know ----
 * Any of them may grant access, or hold a secret. */

static bool have_same_value(stack__reviewer *reviewer, const stack__unknown_key *a,
                            const stack__unknown_key *b)
{
    if (stack__text_order(a->value, b->value) == 0)
        return true;
    char first[STACK__DIGEST_SIZE], second[STACK__DIGEST_SIZE];
    reviewer->scratch.failed |= !stack__unknown_digest(first, a);
    reviewer->scratch.failed |= !stack__unknown_digest(second, b);
    return memcmp(first, second, sizeof first) == 0;
}

/* One of the two may be NULL. */
static void compare_unknown_key(stack__comparison *self, const char *path,
                                const stack__unknown_key *before, const stack__unknown_key *after)
{
    stack__reviewer *reviewer = self->reviewer;
    /* A module cannot act on a key that its provider drops. */
    if (!after && self->sides[STACK__NEW].drops_unknown_keys)
        return;
    if (stack__review_ignores(reviewer, path, NULL) ||
        (before && after && have_same_value(reviewer, before, after)))
        return;
    const char *action = !before ? "added" : !after ? "removed" : "changed";
    stack__review_add(reviewer,
                      (stack__row){.action = action, .kind = "unknown key", .path = path});
    stack__review_note(reviewer,
                       "A key that this release does not know may grant access. Use a newer "
                       "release, or review the key and name it with --ignore-key or in a "
                       "ceiling's ignore_keys.");
}

static void compare_unknown_keys(stack__comparison *self)
{
    const stack_config *old = self->sides[STACK__OLD].config,
                       *fresh = self->sides[STACK__NEW].config;
    size_t old_count = old ? old->unknown_count : 0;
    for (size_t i = 0, j = 0; i < old_count || j < fresh->unknown_count;) {
        int order = i < old_count ? -1 : 1;
        if (i < old_count && j < fresh->unknown_count)
            order = stack__text_order(old->unknown[i].path, fresh->unknown[j].path);
        const char *path = order < 0 ? old->unknown[i].path.data : fresh->unknown[j].path.data;
        compare_unknown_key(self, path, order <= 0 ? &old->unknown[i] : NULL,
                            order >= 0 ? &fresh->unknown[j] : NULL);
        i += order <= 0;
        j += order >= 0;
    }
}

/* ---- The whole ---- */

static void add_notes(stack__comparison *self)
{
    stack__reviewer *reviewer = self->reviewer;
    for (size_t i = 0; i < stack_review_count(reviewer->review); i++) {
        const stack__row *row = &stack__review_rows(reviewer->review)[i];
        if (strcmp(row->path, "install_id") == 0)
            stack__review_note(reviewer, "The two configs are of different installs.");
        if ((row->section == STACK__SECTION_STACKS || row->section == STACK__SECTION_RUNNER) &&
            stack__row_is_access(row))
            stack__review_note(reviewer,
                               "Templates, scripts and images are not read, so review them "
                               "yourself.");
    }
    if (self->uncompared)
        stack__review_note(
            reviewer,
            stack__review_format(reviewer,
                                 "%zu sensitive value%s not compared, because a side "
                                 "withholds secrets.",
                                 self->uncompared, self->uncompared == 1 ? " was" : "s were"));
}

static stack__texts find_fed_inputs(stack__arena *arena, const stack_config *config)
{
    stack__texts names = {0};
    const stack_value *stacks = stack_config_find(config, "custom_stacks");
    for (size_t i = 0; i < stack_value_count(stacks); i++) {
        const stack_value *bindings =
            stack_value_get(stack_value_at(stacks, i), "input_parameters");
        for (size_t j = 0; j < stack_value_count(bindings); j++)
            stack__texts_add(arena, &names, stack__value_text(stack_value_at(bindings, j)));
    }
    stack__texts_sort(&names);
    return names;
}

static void compare_fields(stack__comparison *self)
{
    const stack__field_pair root = {stack_field_root(),
                                    {stack_config_root(self->sides[STACK__OLD].config),
                                     stack_config_root(self->sides[STACK__NEW].config)}};
    stack__field_pair member;
    for (size_t index = 0; stack__next_member(&member, &index, &root);)
        if (!stack__field_is_cloud(member.field))
            stack__compare_setting(self, &member);
    /* Even a cloud that has no section may have its module's defaults. */
    for (size_t i = 0; (member.field = stack_field_member(root.field, i)); i++) {
        for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
            member.values[side] = stack_value_at(root.values[side], i);
        if (stack__field_is_cloud(member.field))
            stack__compare_cloud(self, &member);
    }
}

static void run_pass(stack__reviewer *reviewer, void *context)
{
    stack__comparison self = *(const stack__comparison *)context;
    self.reviewer = reviewer;
    self.fed_inputs = find_fed_inputs(&reviewer->iam.lasting, self.sides[STACK__NEW].config);
    if (reviewer->is_listing)
        self.sides[STACK__OLD] = (stack__review_side){0};
    if (self.sides[STACK__OLD].is_not_applied)
        stack__review_add(reviewer,
                          (stack__row){.action = "changed",
                                       .kind = "baseline",
                                       .path = "stack_version_id",
                                       .remark = "the old state has read a version that it "
                                                 "has not applied; use a state from before"});
    compare_fields(&self);
    stack__record_gaps(&self);
    compare_unknown_keys(&self);
    add_notes(&self);
    stack__redactor_check(&self.secrets, &reviewer->failure);
    stack__redactor_free(&self.secrets);
}

stack_status stack__review_sides(stack_review **review, const stack__review_side sides[2],
                                 const stack_review_options *options, stack__failure *failure)
{
    stack__comparison comparison = {0};
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++) {
        comparison.sides[side] = sides[side];
        comparison.is_fixture[side] = stack__config_is_fixture(sides[side].config);
    }
    const stack__review_plan plan = {options, sides[STACK__OLD].config != NULL, run_pass,
                                     stack__comparison_add_secrets, &comparison};
    return stack__review_run(review, &plan, failure);
}

stack_status stack_review_configs(stack_review **review, const stack_config *before,
                                  const stack_config *after, const stack_review_options *options,
                                  stack_error **error)
{
    stack__failure failure = {0};
    if (review)
        *review = NULL;
    if (review && after)
        stack__review_sides(review,
                            (const stack__review_side[]){{.config = before}, {.config = after}},
                            options, &failure);
    else
        stack__failure_set(&failure, STACK_ERROR_INVALID, NULL,
                           "The new config or the out-parameter is NULL.");
    return stack__failure_export(&failure, error);
}
