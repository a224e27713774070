/* Principals as patterns. */
#include "stack/review/iam/policy.h"

enum {
    ACCOUNT_DIGITS = 12
};

/* IAM has no wildcard within a principal, but an account stands for all who are in it. */
bool stack__principal_compile(stack__arena *arena, stack__term *term, stack__text text)
{
    static const char root[] = ":root";
    const char *name = stack__arena_copy(arena, text.data, text.length), *pattern = NULL;
    if (!name)
        return false;
    term->text = text;
    bool is_aws = stack__text_has_prefix(name, "AWS:") && strlen(name) == text.length;
    const char *id = name + (is_aws ? strlen("AWS:") : 0);
    if (stack__words_have("* AWS:*", text.data, text.length))
        pattern = name;
    else if (is_aws && strlen(id) == ACCOUNT_DIGITS && stack__text_has_only(id, STACK__DIGITS))
        pattern = stack__arena_format(arena, "AWS:arn:aws:iam::%s:*", id);
    else if (is_aws && stack__text_has_suffix(id, root) && !strpbrk(id, "*/"))
        pattern = stack__arena_format(arena, "%.*s:*", (int)(text.length - strlen(root)), name);
    return stack__glob_compile(arena, &term->glob, pattern ? stack__text_from(pattern) : text,
                               pattern ? STACK__SYNTAX_STARS : STACK__SYNTAX_EXACT, NULL);
}

bool stack__principal_of_aws(stack__arena *arena, stack__term *term, stack__text name)
{
    stack__buffer typed = {0};
    stack__buffer_string(&typed, "AWS:");
    stack__buffer_append(&typed, name.data, name.length);
    return stack__principal_compile(arena, term, stack__arena_take(arena, &typed)) &&
           !arena->failed;
}

stack__glob stack__principal_name(stack__glob principal)
{
    for (size_t i = 0; i < principal.length; i++)
        if (principal.letters[i] == ':')
            return (stack__glob){principal.letters + i + 1, principal.length - i - 1};
    return principal;
}
