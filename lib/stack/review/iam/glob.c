#include "stack/review/iam/glob.h"

#include "util/base/utf8.h"

enum {
    MAX_VARIABLES = 1024,
    ARN_COLONS = 5
};

/* ---- Compiling ---- */

static bool ignores_case(stack__syntax syntax)
{
    return syntax == STACK__SYNTAX_ANY_CASE || syntax == STACK__SYNTAX_AZURE_ACTION ||
           syntax == STACK__SYNTAX_AWS_ACTION;
}

/* 0 on failure. */
static uint32_t variable_letter(stack__iam *iam, stack__text name)
{
    size_t at = 0;
    while (at < iam->variable_count && stack__text_order(iam->variables[at], name) != 0)
        at++;
    if (at == iam->variable_count) {
        if (at == MAX_VARIABLES)
            return 0;
        stack__text *variables = stack__arena_grow(&iam->lasting, iam->variables, at, sizeof name);
        name.data = stack__arena_copy(&iam->lasting, name.data, name.length);
        if (!variables || !name.data)
            return 0;
        variables[iam->variable_count++] = name;
        iam->variables = variables;
    }
    return STACK__GLOB_VARIABLE + (uint32_t)at;
}

/* `rest` is what follows the letter, and `colons` counts those before it. */
static uint32_t wildcard_for(uint32_t letter, stack__syntax syntax, stack__text rest, size_t colons)
{
    bool is_arn = syntax == STACK__SYNTAX_ARN_LIKE || syntax == STACK__SYNTAX_RESOURCE;
    if (letter == '?' && syntax >= STACK__SYNTAX_AWS_ACTION)
        return is_arn ? STACK__GLOB_ONE_IN_PART : STACK__GLOB_ONE;
    if (letter != '*' || syntax < STACK__SYNTAX_STARS)
        return letter;
    if (!is_arn || rest.length == 0)
        return STACK__GLOB_STAR;
    bool passes_colons =
        syntax == STACK__SYNTAX_RESOURCE ? rest.data[0] == ':' : colons >= ARN_COLONS;
    return passes_colons ? STACK__GLOB_STAR : STACK__GLOB_STAR_IN_PART;
}

static void skip(stack__text *text, size_t count)
{
    text->data += count;
    text->length -= count;
}

/* Takes a ${...} from the start of the text. ${*}, ${?} and ${$} stand for those characters. */
static uint32_t take_variable(stack__iam *iam, stack__text *text, const char *close)
{
    stack__text name = {text->data + 2, (size_t)(close - text->data) - 2};
    skip(text, name.length + strlen("${}"));
    if (stack__words_have("* ? $", name.data, name.length))
        return (uint32_t)name.data[0];
    return variable_letter(iam, name);
}

bool stack__glob_compile(stack__arena *arena, stack__glob *glob, stack__text text,
                         stack__syntax syntax, stack__iam *variables)
{
    uint32_t *letters = stack__arena_unzeroed(arena, (text.length + 1) * sizeof *letters);
    if (!letters)
        return false;
    size_t length = 0, colons = 0;
    while (text.length) {
        const char *close = NULL;
        if (variables && text.length > 2 && memcmp(text.data, "${", 2) == 0) {
            close = memchr(text.data, '}', text.length);
            /* Without a brace here, there is none further on. */
            variables = close ? variables : NULL;
        }
        uint32_t letter;
        if (close) {
            letter = take_variable(variables, &text, close);
            if (!letter)
                return false;
        } else {
            skip(&text, stack__utf8_decode(&letter, text.data, text.length));
            letter = wildcard_for(letter, syntax, text, colons);
        }
        colons += letter == ':';
        bool has_case = stack__letter_fold(letter) >= 'a' && stack__letter_fold(letter) <= 'z';
        if (ignores_case(syntax) && (has_case || stack__letter_is_variable(letter)))
            letter |= STACK__GLOB_ANY_CASE;
        if (!length || !stack__letter_is_star(letter) ||
            !stack__letter_is_star(letters[length - 1]))
            letters[length++] = letter;
        else if (letter == STACK__GLOB_STAR)
            letters[length - 1] = letter;
    }
    letters[length] = STACK__GLOB_END;
    *glob = (stack__glob){letters, length};
    return true;
}

/* ---- Matching ---- */

bool stack__letter_covers(uint32_t outer, uint32_t inner)
{
    bool is_character = stack__letter_bare(inner) < STACK__GLOB_ONE;
    bool is_one_in_part = (is_character && inner != ':') || inner == STACK__GLOB_ONE_IN_PART;
    switch (outer) {
    case STACK__GLOB_STAR:
        return true;
    case STACK__GLOB_STAR_IN_PART:
        return is_one_in_part || inner == STACK__GLOB_STAR_IN_PART;
    case STACK__GLOB_ONE:
        return is_character || is_one_in_part || inner == STACK__GLOB_ONE;
    case STACK__GLOB_ONE_IN_PART:
        return is_one_in_part;
    default:
        if (outer & STACK__GLOB_ANY_CASE)
            return stack__letter_fold(outer) == stack__letter_fold(inner);
        return outer == inner;
    }
}

/* Where to go on from if a star takes one more letter. */
typedef struct retry {
    const uint32_t *after_star, *taken_to;
} retry;

bool stack__glob_covers(stack__glob outer, stack__glob inner, size_t *steps)
{
    const uint32_t *at = outer.letters, *in = inner.letters;
    retry star = {0}, star_in_part = {0};
    while (*in != STACK__GLOB_END) {
        if (!stack__budget_spend(steps, 1))
            return false;
        if (*at == STACK__GLOB_STAR) {
            if (*++at == STACK__GLOB_END)
                return true;
            star = (retry){at, in};
            star_in_part = (retry){0};
        } else if (*at == STACK__GLOB_STAR_IN_PART) {
            star_in_part = (retry){++at, in};
        } else if (stack__letter_covers(*at, *in)) {
            at++;
            in++;
        } else if (star_in_part.after_star &&
                   stack__letter_covers(STACK__GLOB_STAR_IN_PART, *star_in_part.taken_to)) {
            at = star_in_part.after_star;
            in = ++star_in_part.taken_to;
        } else if (star.after_star) {
            at = star.after_star;
            in = ++star.taken_to;
            star_in_part = (retry){0};
        } else {
            return false;
        }
    }
    if (stack__letter_is_star(*at))
        at++;
    return *at == STACK__GLOB_END;
}

/* ---- Looking at one ---- */

/* A wildcard sorts beside the character that it is written with. */
static uint64_t rank(uint32_t letter)
{
    uint32_t written = letter;
    if (stack__letter_is_wildcard(letter))
        written = stack__letter_is_star(letter) ? '*' : '?';
    if (letter & STACK__GLOB_ANY_CASE) {
        written = stack__letter_fold(letter);
        letter = written | STACK__GLOB_ANY_CASE;
    }
    return (uint64_t)written << 32 | letter;
}

int stack__glob_order(stack__glob a, stack__glob b)
{
    for (size_t i = 0; a.letters != b.letters && i < a.length && i < b.length; i++)
        if (a.letters[i] != b.letters[i] && rank(a.letters[i]) != rank(b.letters[i]))
            return rank(a.letters[i]) < rank(b.letters[i]) ? -1 : 1;
    return (a.length > b.length) - (a.length < b.length);
}

bool stack__glob_has_wildcard(stack__glob glob)
{
    for (size_t i = 0; i < glob.length; i++)
        if (stack__letter_is_wildcard(glob.letters[i]))
            return true;
    return false;
}

bool stack__glob_has_variable(stack__glob glob)
{
    for (size_t i = 0; i < glob.length; i++)
        if (stack__letter_is_variable(glob.letters[i]))
            return true;
    return false;
}

bool stack__glob_is_everything(stack__glob glob)
{
    return glob.length == 1 && glob.letters[0] == STACK__GLOB_STAR;
}

void stack__glob_write(stack__buffer *out, stack__glob text)
{
    for (size_t i = 0; i < text.length; i++) {
        char bytes[4];
        stack__buffer_append(out, bytes,
                             stack__utf8_encode(bytes, stack__letter_bare(text.letters[i])));
    }
}
