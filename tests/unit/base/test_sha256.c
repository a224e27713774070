#include "unit.h"
#include "util/base/sha256.h"

#include <stdio.h>

/* Of the bytes 0 to 250, repeated, by Python's hashlib. The lengths lie around the padding's. */
static const struct {
    size_t length;
    const char *digest;
} cases[] = {
    {0, "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"},
    {1, "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d"},
    {55, "463eb28e72f82e0a96c0a4cc53690c571281131f672aa229e0d45ae59b598b59"},
    {56, "da2ae4d6b36748f2a318f23e7ab1dfdf45acdc9d049bd80e59de82a60895f562"},
    {63, "29af2686fd53374a36b0846694cc342177e428d1647515f078784d69cdb9e488"},
    {64, "fdeab9acf3710362bd2658cdc9a29e8f9c757fcf9811603a8c447cd1d9151108"},
    {65, "4bfd2c8b6f1eec7a2afeb48b934ee4b2694182027e6d0fc075074f2fabb31781"},
    {119, "da18797ed7c3a777f0847f429724a2d8cd5138e6ed2895c3fa1a6d39d18f7ec6"},
    {120, "f52b23db1fbb6ded89ef42a23ce0c8922c45f25c50b568a93bf1c075420bbb7c"},
    {1000, "4e4c294b331f7a2099a379bec34b9f9fc03dc46ab465d998f4d683da53487e6d"},
};

START_TEST(the_digest_is_right_however_the_input_is_cut)
{
    unsigned char input[1000];
    for (size_t i = 0; i < sizeof input; i++)
        input[i] = (unsigned char)(i % 251);
    for (size_t cut = 0; cut <= cases[_i].length; cut++) {
        stack__sha256_context hash;
        char digest[65];
        stack__sha256_start(&hash);
        stack__sha256_add(&hash, input, cut);
        stack__sha256_add(&hash, input + cut, cases[_i].length - cut);
        stack__sha256_finish(&hash);
        for (size_t i = 0; i < STACK__SHA256_WORDS; i++)
            snprintf(digest + 8 * i, 9, "%08x", (unsigned)hash.state[i]);
        ck_assert_str_eq(digest, cases[_i].digest);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("sha256");
    TCase *tests = tcase_create("sha256");
    tcase_add_loop_test(tests, the_digest_is_right_however_the_input_is_cut, 0,
                        (int)(sizeof cases / sizeof *cases));
    suite_add_tcase(suite, tests);
    return suite;
}
