#include "tool/release/constraints.h"

#include "tool/common/strings.h"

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
    return *sign ? stack__has_word(true_signs, sign, strlen(sign)) : order == 0;
}

bool stack__constraints_allow(stack__job *job, const char *constraints, const char *version)
{
    stack__strings terms = {0};
    if (!stack__is_blank(constraints) && !stack__strings_split(job, &terms, constraints, ','))
        return false;
    bool selectable = !strchr(version, '-');
    for (size_t i = 0; i < terms.count; i++) {
        const char *term = stack__job_trim(job, terms.items[i]);
        const char *sign = stack__job_copy(job, term, strspn(term, "<>=!~"));
        if (!term_allows(sign, stack__job_trim(job, term + strlen(sign)), version))
            return false;
        selectable |= !*sign || strcmp(sign, "=") == 0;
    }
    return selectable;
}
