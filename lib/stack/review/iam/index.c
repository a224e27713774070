/* Finding the statements that name an action, without a look at the others. */
#include "stack/review/iam/policy.h"

#include <stdlib.h>

typedef struct stack__statement_entry {
    const stack__statement *statement;
    const stack__term *action; /* NULL for a NotAction. */
    size_t start;              /* How many letters come before a wildcard. */
} entry;

/* Folded and plus one, or 0 past the start, so that a shorter start sorts first. */
static uint32_t key_at(const entry *item, size_t at)
{
    return at < item->start ? stack__letter_fold(item->action->glob.letters[at]) + 1 : 0;
}

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    for (size_t i = 0; i < a->start || i < b->start; i++)
        if (key_at(a, i) != key_at(b, i))
            return key_at(a, i) < key_at(b, i) ? -1 : 1;
    return (a->statement > b->statement) - (a->statement < b->statement);
}

static entry entry_for(const stack__statement *statement, const stack__term *action)
{
    size_t start = 0;
    while (start < action->glob.length && !stack__letter_is_wildcard(action->glob.letters[start]))
        start++;
    return (entry){statement, action, start};
}

static stack__statement_index build(stack__arena *arena, const stack__policy *policy, bool denies)
{
    size_t room = 0, count = 0;
    for (size_t i = 0; i < policy->count; i++)
        if (policy->statements[i].denies == denies)
            room += policy->statements[i].axes[STACK__AXIS_ACTION].count;
    entry *entries = room ? stack__arena_array(arena, room, sizeof *entries) : NULL;
    for (size_t i = 0; entries && i < policy->count; i++) {
        const stack__statement *statement = &policy->statements[i];
        const stack__clause *actions = &statement->axes[STACK__AXIS_ACTION];
        if (statement->denies != denies)
            continue;
        if (actions->is_negated)
            entries[count++] = (entry){statement, NULL, 0};
        for (size_t j = 0; !actions->is_negated && j < actions->count; j++)
            entries[count++] = entry_for(statement, &actions->terms[j]);
    }
    if (count)
        qsort(entries, count, sizeof *entries, compare_entries);
    return (stack__statement_index){entries, count};
}

void stack__policy_index(stack__arena *arena, stack__policy *policy)
{
    policy->allows = build(arena, policy, false);
    policy->denies = build(arena, policy, true);
}

/* Among entries that agree before `depth`, the first whose key there is at least `key`. */
static size_t first_from(const entry *entries, size_t low, size_t high, size_t depth, uint32_t key)
{
    while (low < high && key_at(&entries[low], depth) < key) {
        size_t middle = low + (high - low) / 2;
        if (key_at(&entries[middle], depth) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool takes(stack__iam *iam, const entry *item, stack__glob action)
{
    if (item->action)
        return stack__glob_covers(item->action->glob, action, &iam->steps);
    return stack__clause_test(iam, &item->statement->axes[STACK__AXIS_ACTION],
                              (stack__sample){&action, 1, false}) == STACK__ANSWER_FOUND;
}

const stack__statement *stack__index_next(stack__iam *iam, stack__index_walk *walk)
{
    const entry *entries = walk->index->entries;
    for (size_t high = walk->index->count - walk->skipped; walk->low < high;) {
        if (!stack__budget_spend(&iam->steps, 1))
            return NULL;
        if (entries[walk->low].start == walk->depth) {
            const entry *item = &entries[walk->low++];
            if (takes(iam, item, walk->action))
                return item->statement;
            continue;
        }
        if (walk->depth == walk->action.length)
            return NULL;
        uint32_t key = stack__letter_fold(walk->action.letters[walk->depth]) + 1;
        walk->low = first_from(entries, walk->low, high, walk->depth, key);
        if (key_at(&entries[high - 1], walk->depth) > key)
            high = first_from(entries, walk->low, high, walk->depth, key + 1);
        walk->skipped = walk->index->count - high;
        walk->depth++;
    }
    return NULL;
}
