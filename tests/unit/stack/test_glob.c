/* Seeded patterns, held against a plain matcher on every short text. */
#include "stack/review/iam/glob.h"
#include "unit.h"

enum {
    CASES = 1500,
    MAX_DEMANDS = 4,
    LONGEST_PATTERN = 5,
    LONGEST_TEXT = 5
};

static uint32_t seed;

static uint32_t below(uint32_t count)
{
    seed = seed * 1664525 + 1013904223;
    return (seed >> 16) % count;
}

static bool plainly_matches(const uint32_t *pattern, const uint32_t *text)
{
    if (stack__letter_is_star(*pattern) && plainly_matches(pattern + 1, text))
        return true;
    if (*pattern == STACK__GLOB_END || *text == STACK__GLOB_END)
        return *pattern == *text;
    bool is_in_part = *pattern == STACK__GLOB_STAR_IN_PART || *pattern == STACK__GLOB_ONE_IN_PART;
    bool takes = *pattern == *text;
    if (stack__letter_is_wildcard(*pattern))
        takes = !is_in_part || *text != ':';
    else if (*pattern & STACK__GLOB_ANY_CASE)
        takes = (*pattern & 0x5F) == (*text & 0x5F);
    return takes && plainly_matches(pattern + !stack__letter_is_star(*pattern), text + 1);
}

static stack__term random_term(stack__arena *arena)
{
    static const stack__syntax syntaxes[] = {STACK__SYNTAX_RESOURCE, STACK__SYNTAX_RESOURCE,
                                             STACK__SYNTAX_STRING_LIKE, STACK__SYNTAX_ARN_LIKE,
                                             STACK__SYNTAX_ANY_CASE};
    char text[LONGEST_PATTERN];
    size_t length = below(LONGEST_PATTERN + 1);
    for (size_t i = 0; i < length; i++)
        text[i] = "aA::***?"[below(8)];
    stack__term term = {{0}, {0}};
    ck_assert(stack__glob_compile(arena, &term.glob, (stack__text){text, length},
                                  syntaxes[below(5)], NULL));
    return term;
}

static bool meets(const stack__glob_demand *demands, size_t count, stack__glob text)
{
    bool meets_all = true;
    for (size_t i = 0; i < count; i++) {
        bool matches = false;
        for (size_t j = 0; j < demands[i].count; j++) {
            stack__glob pattern = demands[i].terms[j].glob;
            size_t steps = SIZE_MAX;
            bool expected = plainly_matches(pattern.letters, text.letters);
            if (stack__glob_covers(pattern, text, &steps) != expected)
                ck_abort_msg("the two matchers disagree");
            matches |= expected;
        }
        meets_all &= matches == demands[i].is_wanted;
    }
    return meets_all;
}

static bool any_text_meets(const stack__glob_demand *demands, size_t count, uint32_t *letters,
                           size_t length)
{
    letters[length] = STACK__GLOB_END;
    bool found = meets(demands, count, (stack__glob){letters, length});
    for (const char *next = "aA:z"; *next && length < LONGEST_TEXT; next++) {
        letters[length] = (uint32_t)*next;
        found |= any_text_meets(demands, count, letters, length + 1);
    }
    return found;
}

START_TEST(the_search_finds_a_text_whenever_there_is_one)
{
    seed = 1;
    int found_count = 0;
    for (int round = 0; round < CASES; round++) {
        stack__iam iam = {.steps = 100000000};
        stack__term terms[MAX_DEMANDS][2];
        stack__glob_demand demands[MAX_DEMANDS];
        size_t count = 2 + below(MAX_DEMANDS - 1);
        for (size_t i = 0; i < count; i++) {
            terms[i][0] = random_term(&iam.lasting);
            terms[i][1] = random_term(&iam.lasting);
            demands[i] = (stack__glob_demand){terms[i], 1 + below(2), i == 0 || below(3) == 0};
        }
        stack__glob found;
        uint32_t letters[LONGEST_TEXT + 1];
        stack__answer answer = stack__glob_find(&iam, &found, demands, count);
        bool exists = any_text_meets(demands, count, letters, 0);
        if (answer == STACK__ANSWER_FOUND)
            ck_assert_msg(meets(demands, count, found), "a wrong text in round %d", round);
        else
            ck_assert_msg(answer == STACK__ANSWER_NONE && !exists, "a miss in round %d", round);
        found_count += answer == STACK__ANSWER_FOUND;
        stack__arena_free(&iam.lasting);
        stack__arena_free(&iam.search);
    }
    ck_assert(found_count > CASES / 5 && found_count < CASES * 4 / 5);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("glob");
    TCase *tests = tcase_create("glob");
    tcase_set_timeout(tests, 120);
    suite_add_tcase(suite, tests);
    tcase_add_test(tests, the_search_finds_a_text_whenever_there_is_one);
    return suite;
}
