/* A resource's plan and apply, in Terraform's order. */
#include "plugin/testing/testing.h"

#include "plugin/value/compare.h"

typedef struct change {
    stack_tf_test_outcome action;
    stack__test_instance prior, planned;
} change;

static bool plan_once(const stack__test_block *block, const stack_tf_value *config,
                      stack__test_instance *instance, bool *replaces)
{
    const stack_tf_value *prior = instance->value;
    if (!stack__test_call_plan(block, config, instance, replaces))
        return false;
    return stack__test_check_plan(block, prior, config, instance->value);
}

static change plan_from(const stack__test_block *block, const stack_tf_value *config,
                        stack__test_instance prior)
{
    change made = {.prior = prior};
    if (!config) {
        made.action = prior.value ? STACK_TF_TEST_DESTROY : STACK_TF_TEST_NO_CHANGE;
        made.planned = prior;
        made.planned.value = NULL;
        return made;
    }
    /* A tainted object is planned as if it were not there. */
    if (prior.value && !prior.tainted)
        made.planned = prior;
    bool replaces;
    if (!stack__test_call_validate(block, config) ||
        !plan_once(block, config, &made.planned, &replaces))
        return made;

    if (!prior.value) {
        made.action = STACK_TF_TEST_CREATE;
    } else if (prior.tainted) {
        made.action = STACK_TF_TEST_REPLACE;
    } else if (replaces) {
        made.planned.value = NULL;
        if (plan_once(block, config, &made.planned, &replaces))
            made.action = STACK_TF_TEST_REPLACE;
    } else {
        bool same = stack__value_equal(&block->test->scope->arena, prior.value, made.planned.value);
        made.action = same ? STACK_TF_TEST_NO_CHANGE : STACK_TF_TEST_UPDATE;
    }
    return made;
}

/* Once it has been applied, all of the configuration is known. */
static change run_plan(const stack__test_block *block, bool applied)
{
    stack_tf_test *test = block->test;
    const stack_tf_value *config = applied ? block->final_config : block->config;
    stack__test_instance prior = stack__test_load(block);
    bool refreshed =
        stack__test_restart(test, STACK__TEST_VALIDATING) &&
        (!config || stack__test_call_validate(block, config)) &&
        stack__test_restart(test, applied ? STACK__TEST_APPLYING : STACK__TEST_PLANNING) &&
        stack__test_call_read(block, &prior);
    if (!refreshed)
        return (change){.action = STACK_TF_TEST_FAILED};
    if (block->ignored && prior.value)
        prior.value = stack__test_excuse(block, prior.value);
    return plan_from(block, config, prior);
}

static change show_plan(const stack__test_block *block)
{
    change made = run_plan(block, false);
    block->test->planned = made.action ? made.planned.value : NULL;
    return made;
}

stack_tf_test_outcome stack__test_plan(const stack__test_block *block)
{
    return show_plan(block).action;
}

/* An error for each attribute that differs, and how many there are. `words` are the summary and
 * what stands before, between and after the two values. */
static size_t report_differences(const stack__test_block *block, const stack_tf_value *before,
                                 const stack_tf_value *after, bool known_only,
                                 const char *const words[4])
{
    size_t count = 0;
    for (size_t i = 0; i < before->length; i++) {
        stack__test_mismatch found = stack__test_difference(
            &block->test->scope->arena, before->children->at[i], after->children->at[i]);
        const stack_tf_value *at = found.before ? found.before : found.after;
        if (!at || (known_only && stack_tf_kind_of(found.after, NULL) == STACK_TF_UNKNOWN))
            continue;
        stack__test_fail(block->test, words[0], "%s %s %s%s %s%s",
                         stack__test_path(block->test, at), words[1],
                         stack__test_show(block, found.before), words[2],
                         stack__test_show(block, found.after), words[3]);
        count++;
    }
    return count;
}

/* The apply starts with another plan, now that all is known, which may only fill in the first. */
static change plan_again(const stack__test_block *block, change first, stack__test_instance prior)
{
    static const char *const words[] = {"Provider produced inconsistent final plan",
                                        "was planned as", ", and during the apply as",
                                        ". A plan must give the same known values each time."};
    change second = plan_from(block, block->final_config, prior);
    if (!second.action || !second.planned.value)
        return second;
    if (second.action == STACK_TF_TEST_REPLACE)
        stack__test_fail(block->test, words[0],
                         "An update became a replacement during the apply. Require the "
                         "replacement while the value is still unknown, too.");
    else if (!report_differences(block, first.planned.value, second.planned.value, false, words))
        return second;
    return (change){.action = STACK_TF_TEST_FAILED};
}

static bool apply_change(const stack__test_block *block, change planned)
{
    static const char *const words[] = {"Provider produced inconsistent result after apply",
                                        "was planned as", ", but is now",
                                        ". A handler may set only what is unknown."};
    stack__test_instance result = planned.prior;
    bool applied = stack__test_call_apply(block, planned.planned, &result);
    if (applied && planned.planned.value)
        applied = !report_differences(block, planned.planned.value, result.value, false, words);
    if (planned.action == STACK_TF_TEST_CREATE)
        result.tainted = !applied;
    return stack__test_store(block, result) && applied;
}

static bool run_apply(const stack__test_block *block, change first)
{
    stack__test_instance prior = first.prior;
    if (!stack__test_store(block, prior))
        return false;
    if (first.action == STACK_TF_TEST_NO_CHANGE)
        return true;
    if (!stack__test_restart(block->test, STACK__TEST_APPLYING))
        return false;
    if (first.action == STACK_TF_TEST_DESTROY || first.action == STACK_TF_TEST_REPLACE) {
        const stack__test_instance none = {.identity = prior.identity,
                                           .private_data = first.planned.private_data};
        if (!apply_change(block, (change){STACK_TF_TEST_DESTROY, prior, none}))
            return false;
        prior = (stack__test_instance){0};
    }
    if (first.action == STACK_TF_TEST_DESTROY)
        return true;
    change second = plan_again(block, first, prior);
    return second.action == STACK_TF_TEST_NO_CHANGE ||
           (second.action && apply_change(block, second));
}

bool stack__test_expect_empty_plan(const stack__test_block *block)
{
    static const char summary[] = "The next plan is not empty";
    change next = run_plan(block, true);
    if (next.action == STACK_TF_TEST_FAILED || next.action == STACK_TF_TEST_NO_CHANGE)
        return next.action;
    if (next.action == STACK_TF_TEST_CREATE)
        return stack__test_fail(block->test, summary,
                                "`read` does not find the object, so it would be created again.");
    if (!next.planned.value)
        return stack__test_fail(block->test, summary, "The object would be destroyed.");
    const char *const words[] = {summary, "would change from", " to",
                                 next.action == STACK_TF_TEST_REPLACE ? ", in a replacement."
                                                                      : "."};
    /* Computed values become unknown because another one changes, so that is the one to name. */
    if (!report_differences(block, next.prior.value, next.planned.value, true, words) &&
        !report_differences(block, next.prior.value, next.planned.value, false, words))
        stack__test_fail(block->test, summary, "The `plan` hook would replace the object.");
    return false;
}

stack_tf_test_outcome stack__test_apply(const stack__test_block *block)
{
    change first = show_plan(block);
    bool converged = first.action && run_apply(block, first) &&
                     (!block->config || stack__test_expect_empty_plan(block));
    return converged ? first.action : STACK_TF_TEST_FAILED;
}
