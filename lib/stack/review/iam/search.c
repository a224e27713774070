/* Looking for a request that one statement applies to, and a set of others does not.
 *
 * The search holds one request that meets its demands so far. If no statement of the set applies to
 * it, that is the answer. Otherwise one of that statement's clauses must fail, so each is tried in
 * turn as a further demand, with a new value in its dimension. The statement with the fewest ways
 * out goes first, and one with none ends the branch. So a statement that has nothing to do with the
 * request is never looked at. */
#include "stack/review/iam/policy.h"

enum {
    MAX_STEPS = 20000000, /* Of one search. */
    MAX_DEPTH = 400       /* Demands at one time. */
};

/* A demand, and a sample that meets it and all earlier ones on its dimension. */
typedef struct step {
    const struct step *previous;
    size_t depth;
    stack__demand demand;
    stack__sample sample;
} step;

typedef struct search {
    stack__iam *iam;
    const stack__query *query;
    bool has_one_action;
    stack__iam_request *found;
} search;

static bool is_on(const step *at, stack__dimension dimension)
{
    return stack__dimension_order(at->demand.clause->dimension, dimension) == 0;
}

static stack__sample sample_of(search *self, const step *last, stack__dimension dimension)
{
    for (const step *at = last; at && stack__budget_spend(&self->iam->steps, 1); at = at->previous)
        if (is_on(at, dimension))
            return at->sample;
    return (stack__sample){0};
}

/* NULL if the demand cannot be met, or the steps have run out. */
static const step *add_demand(search *self, const step *last, stack__demand demand)
{
    size_t depth = last ? last->depth + 1 : 1, count = 0;
    if (depth > MAX_DEPTH)
        self->iam->steps = 0;
    for (const step *at = last; at; at = at->previous)
        count += is_on(at, demand.clause->dimension);
    stack__budget_spend(&self->iam->steps, depth);
    stack__demand *demands = stack__iam_array(self->iam, count + 1, sizeof *demands);
    step *added = stack__iam_array(self->iam, 1, sizeof *added);
    if (!demands || !added)
        return NULL;
    size_t place = count;
    demands[place] = demand;
    for (const step *at = last; at; at = at->previous)
        if (is_on(at, demand.clause->dimension))
            demands[--place] = at->demand;
    *added = (step){last, depth, demand, {0}};
    stack__answer answer = stack__sample_find(self->iam, &added->sample, demands, count + 1);
    return answer == STACK__ANSWER_NONE ? NULL : added;
}

static bool must_fail(const step *last, const stack__clause *clause)
{
    for (const step *at = last; at; at = at->previous)
        if (at->demand.clause == clause && !at->demand.holds)
            return true;
    return false;
}

/* For a statement that the index has given, so its action is known to apply. */
static bool may_apply(search *self, const step *last, const stack__statement *statement)
{
    for (size_t i = STACK__AXIS_ACTION + 1; i < stack__statement_size(statement); i++) {
        const stack__clause *clause = stack__statement_at(statement, i);
        stack__answer answer =
            stack__clause_test(self->iam, clause, sample_of(self, last, clause->dimension));
        if (answer == STACK__ANSWER_NONE ||
            (answer == STACK__ANSWER_UNSURE && must_fail(last, clause)))
            return false;
    }
    return true;
}

typedef struct ways_out {
    const step **steps; /* NULL until a statement applies. */
    size_t count;
} ways_out;

/* Replaces `best` if this statement has fewer. */
static void weigh(search *self, ways_out *best, const step *last, const stack__statement *statement)
{
    ways_out ways = {stack__iam_array(self->iam, stack__statement_size(statement), sizeof(step *)),
                     0};
    size_t first = self->has_one_action ? STACK__AXIS_ACTION + 1 : STACK__AXIS_ACTION;
    for (size_t i = first; ways.steps && i < stack__statement_size(statement); i++) {
        const step *way =
            add_demand(self, last, (stack__demand){stack__statement_at(statement, i), false});
        if (way)
            ways.steps[ways.count++] = way;
        if (best->steps && ways.count >= best->count)
            return;
    }
    *best = ways;
}

static ways_out fewest_ways_out(search *self, const step *last, stack__glob action)
{
    ways_out best = {0};
    for (size_t i = 0; i < self->query->outside_count; i++) {
        stack__index_walk walk = {.index = self->query->outside[i], .action = action};
        for (const stack__statement *rival; (rival = stack__index_next(self->iam, &walk));) {
            if (may_apply(self, last, rival))
                weigh(self, &best, last, rival);
            if (best.steps && best.count == 0)
                return best;
        }
    }
    return best;
}

static stack__answer conclude(search *self, const step *last)
{
    stack__iam_request *found = self->found;
    *found =
        (stack__iam_request){stack__iam_array(self->iam, last->depth, sizeof *found->parts), 0};
    for (const step *at = last; at && found->parts; at = at->previous) {
        stack__dimension dimension = at->demand.clause->dimension;
        stack__sample sample = sample_of(self, last, dimension);
        if (sample.is_unsure)
            return STACK__ANSWER_UNSURE;
        if (sample.count && sample.items == at->sample.items)
            found->parts[found->count++] = (stack__request_part){dimension, sample};
    }
    if (self->iam->variable_count && !stack__request_bind(self->iam, found, self->query))
        return STACK__ANSWER_UNSURE;
    return self->iam->steps ? STACK__ANSWER_FOUND : STACK__ANSWER_UNSURE;
}

static stack__answer descend(search *self, const step *last)
{
    stack__sample action = sample_of(self, last, (stack__dimension){STACK__AXIS_ACTION, {"", 0}});
    if (!last || action.count == 0)
        return STACK__ANSWER_UNSURE;
    ways_out ways = fewest_ways_out(self, last, action.items[0]);
    if (!ways.steps)
        return conclude(self, last);
    stack__answer outcome = STACK__ANSWER_NONE;
    for (size_t i = 0; i < ways.count && outcome != STACK__ANSWER_FOUND; i++) {
        stack__answer answer = descend(self, ways.steps[i]);
        if (answer != STACK__ANSWER_NONE)
            outcome = answer;
    }
    return outcome;
}

static stack__answer start(search *self)
{
    const stack__statement *const *within = self->query->within;
    const stack__clause *actions = &within[0]->axes[STACK__AXIS_ACTION];
    self->has_one_action = !actions->is_negated && actions->count == 1 &&
                           !stack__glob_has_wildcard(actions->terms[0].glob);
    const step *last = NULL;
    for (size_t i = 0; i < 2 && within[i]; i++) {
        for (size_t j = 0; j < stack__statement_size(within[i]); j++) {
            last = add_demand(self, last, (stack__demand){stack__statement_at(within[i], j), true});
            if (!last)
                return STACK__ANSWER_NONE;
        }
    }
    return descend(self, last);
}

stack__answer stack__request_find(stack__iam *iam, stack__iam_request *found,
                                  const stack__query *query)
{
    iam->lacked_memory |= iam->search.failed;
    stack__arena_free(&iam->search);
    /* One hard question must not use up what the others need. */
    size_t reserve = iam->steps > MAX_STEPS ? iam->steps - MAX_STEPS : 0;
    iam->steps -= reserve;
    stack__answer answer = start(&(search){.iam = iam, .query = query, .found = found});
    if (iam->steps == 0)
        answer = STACK__ANSWER_UNSURE;
    iam->steps += reserve;
    return answer;
}
