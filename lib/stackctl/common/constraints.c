#include "stackctl/common/constraints.h"

#include "stackctl/common/strings.h"

#include <stdlib.h>
#include <string.h>

enum {
    PARTS = 3
};

/* Parts that are left out count as 0. Returns how many there were. */
static size_t read_parts(unsigned long long parts[PARTS], const char *text)
{
    size_t count = 0;
    memset(parts, 0, PARTS * sizeof *parts);
    for (char *end; count < PARTS && strspn(text, STACK__DIGITS); text = end + (*end == '.'))
        parts[count++] = strtoull(text, &end, 10);
    return count;
}

static bool term_allows(const char *sign, const char *bound, const char *version)
{
    unsigned long long have[PARTS], limit[PARTS];
    size_t given = read_parts(limit, bound), same = 0;
    if (!given || !read_parts(have, version))
        return false;
    while (same < PARTS && have[same] == limit[same])
        same++;
    const char *our_tag = version + strcspn(version, "-"), *tag = bound + strcspn(bound, "-");
    /* Two pre-releases need no order, since one is selected only by its exact name. */
    int order = same < PARTS                ? (have[same] < limit[same] ? -1 : 1)
                : strcmp(our_tag, tag) == 0 ? 0
                : *tag                      ? 1
                                            : -1;
    if (strcmp(sign, "~>") == 0)
        return order >= 0 && same >= (given > 1 ? given - 1 : 1);
    const char *true_signs = order < 0 ? "< <= !=" : order > 0 ? "> >= !=" : "= <= >=";
    return *sign ? stack__words_have(true_signs, sign, strlen(sign)) : order == 0;
}

bool constraints_allow(job_context *job, const char *constraints, const char *version)
{
    string_list terms = {0};
    if (!stack__text_is_blank(constraints) && !strings_split(job, &terms, constraints, ','))
        return false;
    bool selectable = !strchr(version, '-');
    for (size_t i = 0; i < terms.count; i++) {
        const char *term = job_trim(job, terms.items[i]);
        const char *sign = job_copy(job, term, strspn(term, "<>=!~"));
        if (!term_allows(sign, job_trim(job, term + strlen(sign)), version))
            return false;
        selectable |= !*sign || strcmp(sign, "=") == 0;
    }
    return selectable;
}

/* Orders two parts of a pre-release's tag: numbers by their value, and before any other text. */
static int compare_tag_parts(const char *a, size_t a_length, const char *b, size_t b_length)
{
    bool a_is_number = strspn(a, STACK__DIGITS) == a_length;
    bool b_is_number = strspn(b, STACK__DIGITS) == b_length;
    if (a_is_number != b_is_number)
        return a_is_number ? -1 : 1;
    if (a_is_number && a_length != b_length)
        return a_length < b_length ? -1 : 1;
    return stack__text_compare(a, a_length, b, b_length);
}

bool version_is_later(const char *a, const char *b)
{
    unsigned long long a_parts[PARTS], b_parts[PARTS];
    read_parts(a_parts, a);
    read_parts(b_parts, b);
    for (size_t i = 0; i < PARTS; i++)
        if (a_parts[i] != b_parts[i])
            return a_parts[i] > b_parts[i];
    a += strcspn(a, "-");
    b += strcspn(b, "-");
    if (!*a || !*b)
        return *b != '\0';
    while (*a && *b) {
        size_t a_length = strcspn(a + 1, "."), b_length = strcspn(b + 1, ".");
        int order = compare_tag_parts(a + 1, a_length, b + 1, b_length);
        if (order)
            return order > 0;
        a += 1 + a_length;
        b += 1 + b_length;
    }
    return *a != '\0';
}
