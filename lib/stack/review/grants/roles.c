/* Reading all that a role holds on each side, so that each part can be judged against the rest. */
#include "stack/review/grants/holdings.h"

void stack__role_add(stack__arena *arena, stack__role *role, stack__source source)
{
    stack__source *sources = stack__arena_grow(arena, role->sources, role->count, sizeof source);
    if (!sources)
        return;
    sources[role->count++] = source;
    role->sources = sources;
}

static bool is_on_azure(const stack__role_pair *pair)
{
    return pair->kind == STACK__ROLE_AZURE || pair->kind == STACK__ROLE_AZURE_DATA;
}

/* ---- Reading ---- */

static const stack__policy *read_source(stack__role_pair *pair, const stack__source *source)
{
    stack__reviewer *self = pair->reviewer;
    if (source->kind == STACK__SOURCE_MANAGED)
        return stack__managed_open(self, source->arn, source->document);
    stack__policy *policy = stack__arena_alloc(&self->scratch, sizeof *policy);
    if (!policy)
        return NULL;
    if (source->kind == STACK__SOURCE_DOCUMENT) {
        stack__policy_read(&self->iam, &self->scratch, policy, source->document);
        return policy;
    }
    stack__policy_add_actions(&self->scratch, policy, false,
                              is_on_azure(pair) ? STACK__SYNTAX_AZURE_ACTION
                                                : STACK__SYNTAX_AWS_ACTION,
                              source->actions, source->exceptions);
    stack__policy_index(&self->scratch, policy);
    return policy;
}

static void add_index(stack__role_pair *pair, stack__index_list *list,
                      const stack__statement_index *index)
{
    if (index->count == 0)
        return;
    const stack__statement_index **items =
        stack__arena_grow(&pair->reviewer->scratch, list->items, list->count, sizeof *items);
    if (!items)
        return;
    items[list->count++] = index;
    list->items = items;
}

static void add_indexes(stack__role_pair *pair, stack__index_list *list, stack__index_list more)
{
    for (size_t i = 0; i < more.count; i++)
        add_index(pair, list, more.items[i]);
}

static void read_side(stack__role_pair *pair, size_t side, stack__role role)
{
    stack__role_side *own = &pair->sides[side];
    own->holdings =
        stack__arena_array(&pair->reviewer->scratch, role.count + 1, sizeof *own->holdings);
    for (size_t i = 0; own->holdings && i < role.count; i++) {
        const stack__source *source = &role.sources[i];
        const stack__policy *policy = read_source(pair, source);
        own->holdings[own->count++] = (stack__holding){source, policy};
        pair->hides_examples |= source->is_sensitive;
        if (!policy)
            continue;
        if (!source->is_dormant)
            add_index(pair, &own->allows, &policy->allows);
        add_index(pair, &own->denies, &policy->denies);
        if (source->kind != STACK__SOURCE_DOCUMENT)
            add_index(pair, &pair->sides[!side].covers_dormant, &policy->allows);
    }
}

static void read_ceiling(stack__role_pair *pair)
{
    const stack__ceiling *ceiling = pair->reviewer->ceiling;
    pair->ceiling = is_on_azure(pair) ? &ceiling->azure_actions : &ceiling->aws_policy;
    add_index(pair, &pair->ceiling_allows, &pair->ceiling->allows);
    for (size_t i = 0; pair->kind == STACK__ROLE_AWS && i < ceiling->managed_policies.count; i++) {
        const stack__policy *listed = stack__managed_open(
            pair->reviewer, ceiling->managed_policies.items[i], (stack__text){0});
        /* One with a Deny allows less than its Allow says. */
        if (listed && listed->denies.count == 0)
            add_index(pair, &pair->ceiling_allows, &listed->allows);
    }
    add_indexes(pair, &pair->covers_ceiling, pair->ceiling_allows);
    add_indexes(pair, &pair->covers_ceiling, pair->sides[STACK__NEW].denies);
}

/* ---- What is not made of rules ---- */

/* A managed policy has one row, whatever it holds. */
static const stack__policy *own_policy(const stack__holding *holding)
{
    static const stack__policy none;
    return holding->policy && holding->source->kind != STACK__SOURCE_MANAGED ? holding->policy
                                                                             : &none;
}

static stack__texts unread_texts(stack__role_pair *pair, size_t side)
{
    stack__texts texts = {0};
    for (size_t i = 0; i < pair->sides[side].count; i++) {
        const stack__policy *policy = own_policy(&pair->sides[side].holdings[i]);
        for (size_t j = 0; j < policy->unread_count; j++)
            stack__texts_add(&pair->reviewer->scratch, &texts, policy->unread[j].text);
    }
    stack__texts_sort(&texts);
    return texts;
}

static void review_unread(stack__role_pair *pair, size_t side)
{
    stack__texts others = unread_texts(pair, !side);
    for (size_t i = 0; i < pair->sides[side].count; i++) {
        const stack__holding *holding = &pair->sides[side].holdings[i];
        const stack__policy *policy = own_policy(holding);
        for (size_t j = 0; j < policy->unread_count; j++) {
            const stack__unread *part = &policy->unread[j];
            if (stack__texts_have(others, part->text))
                continue;
            stack__row row = {
                .kind = part->kind, .path = holding->source->path, .remark = part->reason};
            stack__review_add_item(pair->reviewer, row, side,
                                   holding->source->is_sensitive ? stack__text_from(STACK__HIDDEN)
                                                                 : part->text);
        }
    }
}

static const stack__holding *first_document(const stack__role_side *side)
{
    for (size_t i = 0; i < side->count; i++)
        if (own_policy(&side->holdings[i])->version.data)
            return &side->holdings[i];
    return NULL;
}

/* The two versions of the language differ in whether ${...} is a variable, and the rules show what
 * comes of that. */
static void review_version(stack__role_pair *pair)
{
    const stack__holding *before = first_document(&pair->sides[STACK__OLD]);
    const stack__holding *after = first_document(&pair->sides[STACK__NEW]);
    if (!before || !after || strcmp(before->source->path, after->source->path) != 0 ||
        stack__text_order(before->policy->version, after->policy->version) == 0)
        return;
    stack__review_add(pair->reviewer, (stack__row){.effect = STACK__EFFECT_SAME,
                                                   .action = "changed",
                                                   .kind = "policy version",
                                                   .path = after->source->path,
                                                   .before = before->policy->version,
                                                   .after = after->policy->version});
}

/* ---- The whole ---- */

void stack__review_role(stack__reviewer *self, stack__role_kind kind, const stack__role sides[2])
{
    stack__role_pair pair = {.reviewer = self, .kind = kind};
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        read_side(&pair, side, sides[side]);
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++) {
        add_indexes(&pair, &pair.sides[side].covers_allow, pair.sides[!side].allows);
        add_indexes(&pair, &pair.sides[side].covers_allow, pair.sides[side].denies);
    }
    if (self->ceiling)
        read_ceiling(&pair);
    if (stack__review_has_failed(self))
        return;
    review_version(&pair);
    stack__review_rules(&pair);
    for (size_t side = STACK__OLD; side <= STACK__NEW; side++)
        review_unread(&pair, side);
    stack__review_managed(&pair);
}
