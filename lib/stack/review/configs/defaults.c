/* What Nuon's modules grant where a config says nothing. */
#include "stack/review/configs/comparison.h"

static bool is_on_cloud(const stack__comparison *self, const stack__field_pair *cloud, size_t side)
{
    const char *named = stack_config_string(self->sides[side].config, "cloud");
    return stack_value_count(cloud->values[side]) ||
           (named && strcmp(named, stack_field_name(cloud->field)) == 0);
}

static bool has_azure_role(const stack_value *azure)
{
    for (size_t i = 0; i < stack_value_count(azure); i++) {
        const stack_value *member = stack_value_at(azure, i);
        for (size_t j = 0; j < stack_value_count(member); j++)
            if (stack__operation_of(member->key) ||
                stack_value_bool(stack_value_get(stack_value_at(member, j), "enabled")))
                return true;
    }
    return false;
}

static void compare_azure_default(stack__comparison *self, const stack__field_pair *cloud)
{
    stack__reviewer *reviewer = self->reviewer;
    bool applies[2];
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        applies[side] = is_on_cloud(self, cloud, side) && !has_azure_role(cloud->values[side]);
    if (!applies[STACK__NEW] || applies[STACK__OLD])
        return;
    bool is_within =
        stack__ceiling_allows_name(reviewer, STACK__NAME_AZURE_ROLE,
                                   stack__text_from("Contributor")) &&
        stack__ceiling_allows_name(reviewer, STACK__NAME_AZURE_ROLE,
                                   stack__text_from("Role Based Access Control Administrator"));
    bool is_excused = stack__review_ignores(reviewer, "azure", NULL);
    stack__review_add(reviewer,
                      (stack__row){.effect = is_excused ? STACK__EFFECT_SAME : STACK__EFFECT_GAINED,
                                   .risk = STACK__RISK_ADMINISTRATOR,
                                   .action = "added",
                                   .kind = "built-in role",
                                   .remark = "with no role, Nuon's module makes the runner "
                                             "a Contributor and an administrator of access",
                                   .is_within_ceiling = is_within});
}

static void compare_aws_default(stack__comparison *self, const stack__field_pair *cloud)
{
    stack__reviewer *reviewer = self->reviewer;
    bool applies[2];
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        applies[side] =
            is_on_cloud(self, cloud, side) &&
            stack__value_is_empty(stack_value_get(cloud->values[side], STACK__PRINCIPALS));
    if (!applies[STACK__NEW] || applies[STACK__OLD])
        return;
    const stack__ceiling *ceiling = reviewer->ceiling;
    stack__review_add(
        reviewer, (stack__row){.effect = STACK__EFFECT_GAINED,
                               .action = "added",
                               .kind = "trusted principal",
                               .path = "aws." STACK__PRINCIPALS,
                               .remark = "with none listed, Nuon's module trusts the whole of the "
                                         "install's account, which a ceiling calls own-account",
                               .is_within_ceiling = ceiling && ceiling->trusts_own_account});
}

void stack__compare_defaults(stack__comparison *self, const stack__field_pair *cloud)
{
    if (stack__field_is_named(cloud->field, "azure"))
        compare_azure_default(self, cloud);
    if (stack__field_is_named(cloud->field, "aws"))
        compare_aws_default(self, cloud);
}

void stack__note_aws_defaults(stack__comparison *self, const stack__field_pair *cloud,
                              size_t first_row)
{
    const stack_review *review = self->reviewer->review;
    bool has_grant = false;
    for (size_t i = first_row; i < stack_review_count(review); i++) {
        const stack__row *row = &stack__review_rows(review)[i];
        has_grant |= row->role && row->effect <= STACK__EFFECT_HELD;
    }
    if (!has_grant)
        return;
    if (stack__value_is_empty(stack_value_get(cloud->values[STACK__NEW], STACK__PRINCIPALS)))
        stack__review_note(self->reviewer,
                           "No principal is listed, so the roles trust the whole of "
                           "the install's account.");
    stack__review_note(self->reviewer,
                       "A permissions boundary that the vendor declares does not "
                       "apply: it is not in the config, and Nuon's module sets none.");
}
