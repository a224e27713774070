/* Ranking the rules that only one of two policy documents has. A rule has no effect only if a
 * single rule of the other document provably covers it; any doubt counts as access gained. */
#include "stackctl/diff/policy.h"
#include "stackctl/diff/canonical.h"
#include "stackctl/diff/comparison.h"

#include <stdlib.h>
#include <string.h>

/* ---- Covering ---- */

static bool same_target(const policy_target *a, const policy_target *b)
{
    return a->negated == b->negated && a->terms.count == b->terms.count &&
           stack__text_order(a->key, b->key) == 0;
}

static bool covers_all(const term_set *outer, const term_set *inner, size_t *steps)
{
    for (size_t i = 0; i < inner->count; i++)
        if (!budget_spend(steps, 1) || !terms_cover(outer, inner->items[i].key, steps))
            return false;
    return true;
}

static bool target_covers(const policy_target *outer, const policy_target *inner, size_t *steps)
{
    if (outer->terms.count == 0 || inner->terms.count == 0)
        return same_target(outer, inner);
    if (outer->negated)
        return inner->negated && covers_all(&inner->terms, &outer->terms, steps);
    return stack__text_order(outer->key, (stack__text){"*", 1}) == 0 ||
           (!inner->negated && covers_all(&outer->terms, &inner->terms, steps));
}

/* Whether a test is one of `names`, with or without the qualifiers that IAM allows. */
static bool is_test(stack__text test, const char *names)
{
    static const char *const prefixes[] = {"ForAnyValue:", "ForAllValues:"};
    static const char suffix[] = "IfExists";
    for (size_t i = 0; i < STACK__COUNT(prefixes); i++) {
        size_t length = strlen(prefixes[i]);
        if (test.length > length && memcmp(test.data, prefixes[i], length) == 0)
            test = (stack__text){test.data + length, test.length - length};
    }
    size_t length = strlen(suffix);
    if (test.length > length && memcmp(test.data + test.length - length, suffix, length) == 0)
        test.length -= length;
    return stack__words_have(names, test.data, test.length);
}

static bool uses_variable(const term_set *values)
{
    for (size_t i = 0; i < values->count; i++)
        if (term_has_variable(values->items[i].key))
            return true;
    return false;
}

/* Whether `outer` holds whenever `inner` does. More values let more pass, or under a Not, less. */
static bool clause_covers(const policy_clause *outer, const policy_clause *inner, size_t *steps)
{
    if (stack__text_order(outer->test, inner->test) != 0 ||
        stack__text_order(outer->name.key, inner->name.key) != 0)
        return false;
    bool has_all = covers_all(&outer->values, &inner->values, steps);
    bool has_no_more = covers_all(&inner->values, &outer->values, steps);
    if (has_all == has_no_more)
        return has_all;
    /* A variable that is not set spoils the whole list. */
    if (uses_variable(&outer->values) || uses_variable(&inner->values))
        return false;
    return is_test(outer->test,
                   has_all ? "StringEquals StringEqualsIgnoreCase StringLike ArnEquals ArnLike "
                             "IpAddress"
                           : "StringNotEquals StringNotEqualsIgnoreCase StringNotLike ArnNotEquals "
                             "ArnNotLike NotIpAddress");
}

static bool condition_covers(const policy_condition *outer, const policy_condition *inner,
                             size_t *steps)
{
    for (size_t i = 0; i < outer->count; i++) {
        bool covers = false;
        for (size_t j = 0; j < inner->count && !covers && budget_spend(steps, 1); j++)
            covers = clause_covers(&outer->clauses[i], &inner->clauses[j], steps);
        if (!covers)
            return false;
    }
    return true;
}

static size_t rule_size(const policy_rule *rule)
{
    size_t size = rule->condition->key.length;
    for (size_t axis = 0; axis < AXIS_COUNT; axis++)
        size += rule->targets[axis]->key.length;
    return size;
}

/* `rule` is in the document of this side, and not in `other`. */
static diff_change rank(const policy_rule *rule, size_t side, const policy_document *other,
                        size_t *steps)
{
    static const char *const covered[2][2] = {{"still allowed", "already allowed"},
                                              {"still denied", "already denied"}};
    bool widens = (side == NEW && !rule->denies) || (side == OLD && rule->denies);
    diff_change change = {.kind = "statement", .effect = widens ? ACCESS_GAINED : ACCESS_LOST};
    for (size_t i = 0; i < other->rule_count; i++) {
        const policy_rule *rival = &other->rules[i];
        if (!budget_spend(steps, 1 + (rule_size(rule) + rule_size(rival)) / 16))
            break;
        bool covers = rival->denies == rule->denies;
        for (size_t axis = 0; covers && axis < AXIS_COUNT; axis++)
            covers = target_covers(rival->targets[axis], rule->targets[axis], steps);
        if (covers && condition_covers(rival->condition, rule->condition, steps))
            return (diff_change){.kind = "statement",
                                 .effect = ACCESS_UNCHANGED,
                                 .remark = covered[rule->denies][side]};
        if (covers && widens && !condition_covers(rule->condition, rival->condition, steps)) {
            change.effect = ACCESS_UNRANKED;
            change.remark = "its Condition changed";
        }
    }
    return change;
}

/* ---- Describing ---- */

/* In quotes unless it is one plain word, so that no name can pass for more of the sentence. */
static void describe_term(stack__buffer *out, stack__text text)
{
    bool is_plain = text.length > 0;
    for (size_t i = 0; i < text.length; i++)
        is_plain &= text.data[i] > ' ' && text.data[i] <= '~' && text.data[i] != '"';
    if (is_plain)
        stack__buffer_append(out, text.data, text.length);
    else
        stack__json_write_string(out, text.data, text.length);
}

static void describe(stack__buffer *out, job_context *job, const policy_rule *rule)
{
    static const char *const joints[] = {" ", " on ", " for "};
    stack__buffer_string(out, rule->denies ? "Deny" : "Allow");
    for (size_t axis = 0; axis < AXIS_COUNT; axis++) {
        const policy_target *target = rule->targets[axis];
        for (size_t i = 0; i < target->terms.count; i++) {
            stack__buffer_string(out, i ? ", " : joints[axis]);
            stack__buffer_string(out, target->negated && i == 0 ? "all but " : "");
            describe_term(out, target->terms.items[i].text);
        }
    }
    if (rule->condition->count) {
        stack__text condition = canonical_json(job, rule->condition->json, true);
        stack__buffer_string(out, " if ");
        stack__buffer_append(out, condition.data, condition.length);
    }
}

/* ---- Comparing ---- */

static int compare_rules(const void *left, const void *right)
{
    const policy_rule *a = left, *b = right;
    int order = a->denies - b->denies;
    for (size_t axis = 0; order == 0 && axis < AXIS_COUNT; axis++) {
        const policy_target *x = a->targets[axis], *y = b->targets[axis];
        order = x->negated - y->negated;
        order = order ? order : (x->terms.count > 0) - (y->terms.count > 0);
        order = order || x == y ? order : stack__text_order(x->key, y->key);
    }
    return order ? order : stack__text_order(a->condition->key, b->condition->key);
}

static int compare_unread(const void *left, const void *right)
{
    const policy_unread *a = left, *b = right;
    int order = strcmp(a->kind, b->kind);
    return order ? order : stack__text_order(a->text, b->text);
}

static void record_rules(diff_comparison *self, size_t side, const policy_document *own,
                         const policy_document *other)
{
    size_t at = 0;
    for (size_t i = 0; i < own->rule_count && !job_error(self->job); i++) {
        const policy_rule *rule = &own->rules[i];
        int order = 1;
        while (at < other->rule_count && (order = compare_rules(&other->rules[at], rule)) < 0)
            at++;
        if (order == 0 || (i > 0 && compare_rules(rule - 1, rule) == 0))
            continue;
        job_context words = {0};
        stack__buffer text = {0};
        describe(&text, &words, rule);
        record_item(self, rank(rule, side, other, &self->steps), side, job_take(&words, &text));
        self->job->arena.failed |= words.arena.failed;
        job_free(&words);
    }
}

static void record_unread(diff_comparison *self, size_t side, const policy_document *own,
                          const policy_document *other)
{
    for (size_t i = 0; i < own->unread_count; i++) {
        const policy_unread *part = &own->unread[i];
        if (!other->unread_count ||
            !bsearch(part, other->unread, other->unread_count, sizeof *part, compare_unread))
            record_item(self, (diff_change){.kind = part->kind, .remark = part->reason}, side,
                        part->text);
    }
}

/* The two versions of the language differ in whether ${...} is a variable. */
static void compare_versions(diff_comparison *self, const policy_document policies[2],
                             const stack__text documents[2])
{
    stack__text before = policies[OLD].version, after = policies[NEW].version;
    if (!before.data || !after.data || stack__text_order(before, after) == 0)
        return;
    bool matters = false;
    for (size_t side = OLD; side <= NEW; side++) {
        stack__text version = policies[side].version, text = documents[side];
        matters |= !stack__words_have("2008-10-17 2012-10-17", version.data, version.length) ||
                   memchr(text.data, '$', text.length) ||
                   stack__text_find(text.data, text.length, "\\u0024", strlen("\\u0024"));
    }
    record_change(self, (diff_change){.effect = matters ? ACCESS_UNRANKED : ACCESS_UNCHANGED,
                                      .action = "changed",
                                      .kind = "policy version",
                                      .before = before,
                                      .after = after});
}

void compare_policies(diff_comparison *self, const stack__text documents[2])
{
    policy_document policies[2];
    for (size_t side = OLD; side <= NEW; side++) {
        policy_document *policy = &policies[side];
        policy_read(&self->scratch, policy, documents[side], &self->steps);
        if (policy->rule_count)
            qsort(policy->rules, policy->rule_count, sizeof *policy->rules, compare_rules);
        if (policy->unread_count)
            qsort(policy->unread, policy->unread_count, sizeof *policy->unread, compare_unread);
    }
    compare_versions(self, policies, documents);
    for (size_t side = OLD; side <= NEW; side++) {
        record_rules(self, side, &policies[side], &policies[!side]);
        record_unread(self, side, &policies[side], &policies[!side]);
    }
}
