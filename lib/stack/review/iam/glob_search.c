/* Finding text that some patterns match and others do not.
 *
 * One deterministic automaton for all of them would be too large for real policies. So the search
 * follows each wanted pattern along one path at a time, beside the set of places that the unwanted
 * ones can be at. A smaller set is always as good as a larger one, so only the minimal sets are
 * kept: an antichain. */
#include "stack/review/iam/glob.h"

static const char filler[] = "example";

typedef struct state {
    const struct state *parent;
    struct state *next; /* In the queue, which is also the list of those seen. */
    uint32_t letter;    /* That led here, or STACK__GLOB_END if none did. */
    const uint32_t **wanted;
    const size_t *places; /* In `unwanted`, in rising order. */
    size_t place_count;
} state;

typedef struct search {
    stack__iam *iam;
    const stack__glob_demand *demands;
    size_t demand_count;
    stack__glob *wanted; /* One term of each demand that is wanted. */
    size_t wanted_count;

    uint32_t *unwanted; /* The patterns that may match, one after another. */
    size_t *places;     /* Room to work out one set. */
    size_t place_count;
    state *first, *last;
} search;

/* ---- The plain cases ---- */

static bool demand_covers(search *self, const stack__glob_demand *demand, stack__glob inner)
{
    for (size_t i = 0; i < demand->count; i++)
        if (stack__glob_covers(demand->terms[i].glob, inner, &self->iam->steps))
            return true;
    return false;
}

static bool is_ruled_out(search *self, stack__glob pattern)
{
    for (size_t i = 0; i < self->demand_count; i++)
        if (!self->demands[i].is_wanted && demand_covers(self, &self->demands[i], pattern))
            return true;
    return false;
}

static bool meets_all(search *self, stack__glob text)
{
    for (size_t i = 0; i < self->demand_count; i++)
        if (demand_covers(self, &self->demands[i], text) != self->demands[i].is_wanted)
            return false;
    return self->iam->steps > 0;
}

static uint32_t as_text(uint32_t letter)
{
    /* A variable keeps its flag, since its value may come in another case. */
    return stack__letter_is_variable(letter) ? letter : stack__letter_bare(letter);
}

/* The pattern with a word for each star, which reads better than what the search finds. */
static bool fill(search *self, stack__glob *text, stack__glob pattern)
{
    size_t room = pattern.length + 1, length = 0;
    for (size_t i = 0; i < pattern.length; i++)
        room += stack__letter_is_star(pattern.letters[i]) ? strlen(filler) : 0;
    uint32_t *letters = stack__iam_array(self->iam, room, sizeof *letters);
    if (!letters)
        return false;
    for (size_t i = 0; i < pattern.length; i++) {
        uint32_t letter = pattern.letters[i];
        if (!stack__letter_is_star(letter))
            letters[length++] = stack__letter_is_wildcard(letter) ? 'x' : as_text(letter);
        for (const char *c = filler; stack__letter_is_star(letter) && *c; c++)
            letters[length++] = (uint32_t)*c;
    }
    letters[length] = STACK__GLOB_END;
    *text = (stack__glob){letters, length};
    return true;
}

/* ---- Sets of places ---- */

/* A star may match nothing, so whoever is at one is also after it. */
static void add_place(search *self, size_t place)
{
    if (self->place_count == 0 || self->places[self->place_count - 1] < place)
        self->places[self->place_count++] = place;
    if (stack__letter_is_star(self->unwanted[place]) &&
        self->places[self->place_count - 1] == place)
        self->places[self->place_count++] = place + 1;
}

/* False only if they differ before either has a wildcard. */
static bool may_meet(stack__glob a, stack__glob b)
{
    for (size_t i = 0; i < a.length && i < b.length; i++) {
        if (stack__letter_is_wildcard(a.letters[i]) || stack__letter_is_wildcard(b.letters[i]))
            return true;
        if (stack__letter_fold(a.letters[i]) != stack__letter_fold(b.letters[i]))
            return false;
    }
    return true;
}

/* Returns their length, and copies them if there is a place to. */
static size_t gather_unwanted(search *self)
{
    size_t length = 0;
    for (size_t i = 0; i < self->demand_count; i++) {
        const stack__glob_demand *demand = &self->demands[i];
        for (size_t j = 0; !demand->is_wanted && j < demand->count; j++) {
            stack__glob pattern = demand->terms[j].glob;
            stack__budget_spend(&self->iam->steps, 1);
            if (!may_meet(pattern, self->wanted[0]))
                continue;
            if (self->unwanted) {
                memcpy(self->unwanted + length, pattern.letters,
                       (pattern.length + 1) * sizeof *pattern.letters);
                add_place(self, length);
            }
            length += pattern.length + 1;
        }
    }
    return length;
}

static bool is_subset(const state *small, const size_t *places, size_t count)
{
    size_t matched = 0;
    for (size_t i = 0; i < count && matched < small->place_count; i++)
        matched += places[i] == small->places[matched];
    return matched == small->place_count;
}

static bool is_hopeless_or_seen(search *self, const uint32_t **wanted)
{
    for (size_t i = 0; i < self->place_count; i++) {
        const uint32_t *rest = &self->unwanted[self->places[i]];
        if (rest[0] == STACK__GLOB_STAR && rest[1] == STACK__GLOB_END)
            return true;
    }
    for (const state *seen = self->first; seen; seen = seen->next) {
        bool is_rival = memcmp(seen->wanted, wanted, self->wanted_count * sizeof *wanted) == 0;
        if (!stack__budget_spend(&self->iam->steps, 1 + (is_rival ? self->place_count : 0)))
            return true;
        if (is_rival && is_subset(seen, self->places, self->place_count))
            return true;
    }
    return false;
}

/* Queues the set that was just worked out. */
static void add_state(search *self, const state *parent, uint32_t letter, const uint32_t **wanted)
{
    if (is_hopeless_or_seen(self, wanted))
        return;
    state *added = stack__iam_array(self->iam, 1, sizeof *added);
    size_t *places = stack__iam_array(self->iam, self->place_count, sizeof *places);
    if (!added || !places)
        return;
    memcpy(places, self->places, self->place_count * sizeof *places);
    *added = (state){parent, NULL, letter, wanted, places, self->place_count};
    *(self->last ? &self->last->next : &self->first) = added;
    self->last = added;
}

/* ---- Moves ---- */

static const uint32_t **copy_wanted(search *self, const state *from)
{
    const uint32_t **wanted = stack__iam_array(self->iam, self->wanted_count, sizeof *wanted);
    return wanted ? memcpy(wanted, from->wanted, self->wanted_count * sizeof *wanted) : NULL;
}

static void leave_star(search *self, const state *from, size_t which)
{
    const uint32_t **wanted = copy_wanted(self, from);
    if (!wanted)
        return;
    wanted[which]++;
    self->place_count = from->place_count;
    memcpy(self->places, from->places, from->place_count * sizeof *self->places);
    add_state(self, from, STACK__GLOB_END, wanted);
}

static void take_letter(search *self, const state *from, uint32_t letter)
{
    for (size_t i = 0; i < self->wanted_count; i++)
        if (!stack__letter_covers(*from->wanted[i], letter))
            return;
    const uint32_t **wanted = copy_wanted(self, from);
    if (!wanted || !stack__budget_spend(&self->iam->steps, from->place_count))
        return;
    for (size_t i = 0; i < self->wanted_count; i++)
        wanted[i] += !stack__letter_is_star(*wanted[i]);
    self->place_count = 0;
    for (size_t i = 0; i < from->place_count; i++) {
        size_t place = from->places[i];
        if (stack__letter_covers(self->unwanted[place], letter))
            add_place(self, stack__letter_is_star(self->unwanted[place]) ? place : place + 1);
    }
    add_state(self, from, letter, wanted);
}

/* One that no unwanted pattern names next. No other letter leaves fewer of them alive, unless it
 * is a colon. */
static uint32_t unused_letter(search *self, const state *from)
{
    static const char usual[] = "xyz" STACK__DIGITS STACK__LOWER_CASE "-_";
    for (uint32_t tried = 0; stack__budget_spend(&self->iam->steps, from->place_count); tried++) {
        uint32_t letter = tried < strlen(usual) ? (uint32_t)usual[tried] : 0x10000 + tried;
        size_t i = 0;
        while (i < from->place_count &&
               stack__letter_fold(self->unwanted[from->places[i]]) != letter)
            i++;
        if (i == from->place_count)
            return letter;
    }
    return 0;
}

static void expand(search *self, const state *from)
{
    uint32_t named = STACK__GLOB_STAR;
    for (size_t i = 0; i < self->wanted_count; i++) {
        uint32_t next = *from->wanted[i];
        if (stack__letter_is_star(next))
            leave_star(self, from, i);
        else if (!stack__letter_is_wildcard(next))
            named = next;
    }
    if (named == STACK__GLOB_STAR) {
        take_letter(self, from, unused_letter(self, from));
        take_letter(self, from, ':');
    } else if (named != STACK__GLOB_END) {
        take_letter(self, from, as_text(named));
        if (named & STACK__GLOB_ANY_CASE && !stack__letter_is_variable(named))
            take_letter(self, from, as_text(named) ^ ('a' ^ 'A'));
    }
}

static bool is_goal(const search *self, const state *at)
{
    for (size_t i = 0; i < self->wanted_count; i++)
        if (*at->wanted[i] != STACK__GLOB_END)
            return false;
    for (size_t i = 0; i < at->place_count; i++)
        if (self->unwanted[at->places[i]] == STACK__GLOB_END)
            return false;
    return true;
}

static stack__answer spell(search *self, stack__glob *found, const state *goal)
{
    size_t length = 0;
    for (const state *at = goal; at; at = at->parent)
        length += at->letter != STACK__GLOB_END;
    uint32_t *letters = stack__iam_array(self->iam, length + 1, sizeof *letters);
    if (!letters)
        return STACK__ANSWER_UNSURE;
    *found = (stack__glob){letters, length};
    letters[length] = STACK__GLOB_END;
    for (const state *at = goal; at; at = at->parent)
        if (at->letter != STACK__GLOB_END)
            letters[--length] = at->letter;
    return STACK__ANSWER_FOUND;
}

static stack__answer walk(search *self, stack__glob *found)
{
    self->unwanted = NULL;
    size_t length = gather_unwanted(self);
    self->unwanted = stack__iam_array(self->iam, length, sizeof *self->unwanted);
    self->places = stack__iam_array(self->iam, length, sizeof *self->places);
    const uint32_t **wanted = stack__iam_array(self->iam, self->wanted_count, sizeof *wanted);
    if (!self->unwanted || !self->places || !wanted)
        return STACK__ANSWER_UNSURE;
    self->place_count = 0;
    gather_unwanted(self);
    for (size_t i = 0; i < self->wanted_count; i++)
        wanted[i] = self->wanted[i].letters;
    self->first = self->last = NULL;
    add_state(self, NULL, STACK__GLOB_END, wanted);
    for (const state *at = self->first; at && self->iam->steps; at = at->next) {
        if (is_goal(self, at))
            return spell(self, found, at);
        expand(self, at);
    }
    return STACK__ANSWER_NONE;
}

/* ---- The whole ---- */

static stack__answer try_wanted(search *self, stack__glob *found)
{
    bool has_variable = false;
    for (size_t i = 0; i < self->wanted_count; i++) {
        if (fill(self, found, self->wanted[i]) && meets_all(self, *found))
            return STACK__ANSWER_FOUND;
        has_variable |= stack__glob_has_variable(self->wanted[i]);
    }
    stack__answer answer = walk(self, found);
    /* With the right value, a variable makes two patterns meet that otherwise do not. */
    if (answer == STACK__ANSWER_NONE && has_variable && self->wanted_count > 1)
        return STACK__ANSWER_UNSURE;
    return answer;
}

/* False if the two cannot match the same text, as a look at their starts shows. */
static bool may_join(const search *self, stack__glob pattern)
{
    if (self->wanted_count == 0 || may_meet(pattern, self->wanted[0]))
        return true;
    for (size_t i = 0;; i++) {
        uint32_t a = pattern.letters[i], b = self->wanted[0].letters[i];
        if (stack__letter_is_variable(a) || stack__letter_is_variable(b))
            return true;
        if (stack__letter_fold(a) != stack__letter_fold(b))
            return false;
    }
}

/* Tries each way to choose one term of each wanted demand, from `next` on. */
static stack__answer choose(search *self, stack__glob *found, size_t next)
{
    while (next < self->demand_count && !self->demands[next].is_wanted)
        next++;
    if (next == self->demand_count)
        return try_wanted(self, found);
    stack__answer outcome = STACK__ANSWER_NONE;
    const stack__glob_demand *demand = &self->demands[next];
    for (size_t i = 0; i < demand->count && stack__budget_spend(&self->iam->steps, 1); i++) {
        stack__glob pattern = demand->terms[i].glob;
        if (!may_join(self, pattern) || is_ruled_out(self, pattern))
            continue;
        self->wanted[self->wanted_count++] = pattern;
        stack__answer answer = choose(self, found, next + 1);
        self->wanted_count--;
        if (answer == STACK__ANSWER_FOUND)
            return answer;
        if (answer == STACK__ANSWER_UNSURE)
            outcome = answer;
    }
    return outcome;
}

stack__answer stack__glob_find(stack__iam *iam, stack__glob *found,
                               const stack__glob_demand *demands, size_t count)
{
    static const uint32_t everything[] = {STACK__GLOB_STAR, STACK__GLOB_END};
    search self = {.iam = iam, .demands = demands, .demand_count = count};
    self.wanted = stack__iam_array(iam, count + 1, sizeof *self.wanted);
    if (!self.wanted)
        return STACK__ANSWER_UNSURE;
    bool wants_any = false;
    for (size_t i = 0; i < count; i++)
        wants_any |= demands[i].is_wanted;
    if (!wants_any)
        self.wanted[self.wanted_count++] = (stack__glob){everything, 1};
    stack__answer answer = choose(&self, found, 0);
    return iam->steps ? answer : STACK__ANSWER_UNSURE;
}
