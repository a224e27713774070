/* AWS's managed policies. One that can be opened is judged by its statements, and any other may
 * allow or deny anything. */
#include "stack/review/grants/holdings.h"

#include <stdlib.h>

#define ADMINISTRATOR_ACCESS \
    "{\"Statement\":{\"Effect\":\"Allow\",\"Action\":\"*\",\"Resource\":\"*\"}}"

/* What follows "policy/" if AWS owns the policy; else `data` is NULL. */
static stack__text name_at_aws(stack__text arn)
{
    static const char *const starts[] = {"arn:aws:iam::aws:policy/", "arn:aws-cn:iam::aws:policy/",
                                         "arn:aws-us-gov:iam::aws:policy/"};
    for (size_t i = 0; i < STACK__COUNT(starts); i++) {
        size_t length = strlen(starts[i]);
        if (arn.length > length && memcmp(arn.data, starts[i], length) == 0)
            return (stack__text){arn.data + length, arn.length - length};
    }
    return (stack__text){0};
}

static const stack__policy *read_into(stack__reviewer *self, stack__arena *arena,
                                      stack__text document)
{
    stack__policy *policy = stack__arena_alloc(arena, sizeof *policy);
    if (policy)
        stack__policy_read(&self->iam, arena, policy, document);
    return policy;
}

/* Many roles may hold one policy, so it is read once. The last place is AdministratorAccess's. */
static const stack__policy *read_once(stack__reviewer *self, size_t place, stack__text document)
{
    stack__arena *arena = &self->iam.lasting;
    if (!self->opened)
        self->opened =
            stack__arena_array(arena, self->options->catalog_count + 1, sizeof *self->opened);
    if (!self->opened)
        return NULL;
    if (!self->opened[place])
        self->opened[place] = read_into(self, arena, document);
    return self->opened[place];
}

static const stack__policy *administrator_access(stack__reviewer *self)
{
    return read_once(self, self->options->catalog_count, stack__text_from(ADMINISTRATOR_ACCESS));
}

const stack__policy *stack__managed_open(stack__reviewer *self, stack__text arn,
                                         stack__text document)
{
    stack__text name = name_at_aws(arn);
    if (name.data && stack__text_order(name, stack__text_from("AdministratorAccess")) == 0)
        return administrator_access(self);
    const stack__catalog_entry *entry = stack__catalog_find(self->options, arn);
    const stack__policy *policy = NULL;
    if (document.length)
        policy = read_into(self, &self->scratch, document);
    else if (entry)
        policy = read_once(self, (size_t)(entry - self->options->catalog), entry->document);
    return policy && policy->unread_count == 0 ? policy : NULL;
}

/* ---- Judging ---- */

/* What a reader most needs to hear of a policy's statements is the greatest. */
static int weight_of(const stack__row *verdict)
{
    static const int weights[STACK__EFFECT_COUNT] = {
        [STACK__EFFECT_LOST] = 1, [STACK__EFFECT_CHANGED] = 2, [STACK__EFFECT_GAINED] = 3};
    bool is_over = stack__effect_needs_approval(verdict->effect) && !verdict->is_within_ceiling;
    return is_over * 100 + weights[verdict->effect] * 10 + (int)verdict->risk;
}

static stack__row judge_statements(stack__role_pair *pair, size_t side, const stack__policy *policy)
{
    stack__row worst = {.effect = STACK__EFFECT_SAME};
    for (size_t i = 0; i < policy->count; i++) {
        stack__row verdict = stack__verdict(pair, side, &policy->statements[i], false);
        if (i == 0 || weight_of(&verdict) > weight_of(&worst))
            worst = verdict;
    }
    return worst;
}

static stack__row judge_unopened(stack__role_pair *pair, size_t side, const stack__source *source)
{
    stack__reviewer *self = pair->reviewer;
    if (side == STACK__OLD) {
        const char *arn = stack__arena_copy(&self->scratch, source->arn.data, source->arn.length);
        if (stack__review_ignores(self, source->path, arn))
            return (stack__row){.effect = STACK__EFFECT_LOST};
        return (stack__row){.remark = "it may hold a Deny"};
    }
    const stack__policy *everything = administrator_access(self);
    stack__row verdict = everything ? judge_statements(pair, side, everything) : (stack__row){0};
    if (verdict.effect == STACK__EFFECT_SAME && !self->is_listing)
        return verdict;
    stack__text name = name_at_aws(source->arn);
    return (stack__row){.effect = STACK__EFFECT_GAINED,
                        .risk = name.data ? stack__risk_of_managed_policy(name) : STACK__RISK_NONE};
}

static void review_policy(stack__role_pair *pair, size_t side, const stack__holding *holding)
{
    stack__reviewer *self = pair->reviewer;
    const stack__source *source = holding->source;
    stack__row row = holding->policy ? judge_statements(pair, side, holding->policy)
                                     : judge_unopened(pair, side, source);
    row.kind = "managed policy";
    row.path = source->path;
    row.is_item = true;
    row.verbatim = name_at_aws(source->arn).data ? source->arn.length : 0;
    if (self->ceiling)
        row.is_within_ceiling |= stack__texts_have(self->ceiling->managed_policies, source->arn);
    if (pair->hides_examples)
        row.example = (stack__example){0};
    bool is_hidden = source->is_sensitive && !row.verbatim;
    stack__review_add_item(self, row, side,
                           is_hidden ? stack__text_from(STACK__HIDDEN) : source->arn);
}

static int compare_holdings(const void *left, const void *right)
{
    const stack__source *a = ((const stack__holding *)left)->source;
    const stack__source *b = ((const stack__holding *)right)->source;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    return a->kind == STACK__SOURCE_MANAGED ? stack__text_order(a->arn, b->arn) : (a > b) - (a < b);
}

void stack__review_managed(stack__role_pair *pair)
{
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        qsort(pair->sides[side].holdings, pair->sides[side].count, sizeof(stack__holding),
              compare_holdings);
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++) {
        const stack__role_side *own = &pair->sides[side], *other = &pair->sides[!side];
        for (size_t i = 0; i < own->count && !stack__review_has_failed(pair->reviewer); i++) {
            const stack__holding *holding = &own->holdings[i];
            bool is_repeat = i > 0 && compare_holdings(holding - 1, holding) == 0;
            if (holding->source->kind == STACK__SOURCE_MANAGED && !is_repeat &&
                !bsearch(holding, other->holdings, other->count, sizeof *holding, compare_holdings))
                review_policy(pair, side, holding);
        }
    }
}
