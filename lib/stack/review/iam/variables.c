/* A search takes a policy variable for one more letter. That proves an answer of "none" for every
 * value, but a request that it finds holds only for some. So the variables are given values here,
 * and the request is put to the statements again. */
#include "stack/review/iam/policy.h"

#include <stdio.h>

typedef struct variable {
    stack__dimension dimension;
    stack__text fallback; /* As in ${key, 'fallback'}; `data` is NULL if there is none. */
} variable;

static variable variable_for(const stack__iam *iam, uint32_t letter)
{
    stack__text name = iam->variables[stack__letter_bare(letter) - STACK__GLOB_VARIABLE];
    variable result = {{STACK__AXIS_CONDITION, {name.data, strcspn(name.data, ",")}}, {0}};
    const char *open = strchr(name.data + result.dimension.key.length, '\'');
    if (open)
        result.fallback = (stack__text){open + 1, strcspn(open + 1, "'")};
    return result;
}

static stack__sample sample_in(stack__iam *iam, const stack__iam_request *request,
                               stack__dimension dimension)
{
    for (size_t i = 0; i < request->count && stack__budget_spend(&iam->steps, 1); i++)
        if (stack__dimension_order(request->parts[i].dimension, dimension) == 0)
            return request->parts[i].sample;
    return (stack__sample){0};
}

/* ---- Substituting ---- */

/* False if it has no single, plain value. */
static bool value_of(stack__iam *iam, stack__glob *value, const stack__iam_request *request,
                     uint32_t letter)
{
    variable wanted = variable_for(iam, letter);
    stack__sample sample = sample_in(iam, request, wanted.dimension);
    if (sample.count == 0 && wanted.fallback.data)
        return stack__budget_spend(&iam->steps, wanted.fallback.length) &&
               stack__glob_compile(&iam->search, value, wanted.fallback, STACK__SYNTAX_EXACT, NULL);
    if (sample.count != 1)
        return false;
    *value = sample.items[0];
    return !stack__glob_has_variable(*value);
}

/* Returns the new length, or SIZE_MAX if a variable has no value. `out` may be NULL. */
static size_t expand(stack__iam *iam, uint32_t *out, stack__glob glob,
                     const stack__iam_request *request, bool is_pattern)
{
    size_t length = 0;
    for (const uint32_t *at = glob.letters; at < glob.letters + glob.length; at++) {
        stack__glob value = {at, 1};
        if (stack__letter_is_variable(*at) && !value_of(iam, &value, request, *at))
            return SIZE_MAX;
        uint32_t flag = is_pattern ? *at & STACK__GLOB_ANY_CASE : 0;
        for (size_t i = 0; i < value.length; i++) {
            /* An empty value can bring two stars together. */
            if (out && length && stack__letter_is_star(*at) &&
                stack__letter_is_star(out[length - 1]))
                out[length - 1] = *at == STACK__GLOB_STAR ? *at : out[length - 1];
            else if (out)
                out[length++] = value.letters[i] | flag;
            else
                length++;
        }
    }
    return length;
}

static bool substitute(stack__iam *iam, stack__glob *glob, const stack__iam_request *request,
                       bool is_pattern)
{
    if (!stack__glob_has_variable(*glob))
        return true;
    size_t length = expand(iam, NULL, *glob, request, is_pattern);
    uint32_t *letters =
        length == SIZE_MAX ? NULL : stack__iam_array(iam, length + 1, sizeof *letters);
    if (!letters)
        return false;
    length = expand(iam, letters, *glob, request, is_pattern);
    if (length == SIZE_MAX)
        return false;
    letters[length] = STACK__GLOB_END;
    *glob = (stack__glob){letters, length};
    return true;
}

/* ---- Giving values ---- */

/* Each gets a value of its own, so that no two patterns meet by chance. */
static bool give_value(stack__iam *iam, stack__iam_request *request, stack__dimension dimension)
{
    char text[32];
    bool is_account = stack__text_find(dimension.key.data, dimension.key.length, "Account", 7);
    snprintf(text, sizeof text, is_account ? "1111222233%02u" : "value%u",
             (unsigned)request->count);
    stack__glob *value = stack__iam_array(iam, 1, sizeof *value);
    stack__request_part *parts = stack__iam_array(iam, request->count + 1, sizeof *parts);
    if (!value || !parts)
        return false;
    memcpy(parts, request->parts, request->count * sizeof *parts);
    parts[request->count++] = (stack__request_part){dimension, {value, 1, false}};
    request->parts = parts;
    return stack__glob_compile(&iam->search, value, stack__text_from(text), STACK__SYNTAX_EXACT,
                               NULL);
}

static bool give_values(stack__iam *iam, stack__iam_request *request, stack__glob text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (!stack__letter_is_variable(text.letters[i]))
            continue;
        stack__dimension dimension = variable_for(iam, text.letters[i]).dimension;
        if (sample_in(iam, request, dimension).count == 0 && !give_value(iam, request, dimension))
            return false;
    }
    return true;
}

static bool make_plain(stack__iam *iam, stack__iam_request *request, size_t part)
{
    stack__sample sample = request->parts[part].sample;
    stack__glob *items = stack__iam_array(iam, sample.count, sizeof *items);
    for (size_t i = 0; items && i < sample.count; i++) {
        items[i] = sample.items[i];
        if (!give_values(iam, request, items[i]) || !substitute(iam, &items[i], request, false))
            return false;
    }
    request->parts[part].sample.items = items;
    return items != NULL;
}

/* ---- Checking ---- */

/* A term with a variable that has no value matches nothing. */
static stack__answer test_clause(stack__iam *iam, const stack__clause *clause,
                                 const stack__iam_request *request)
{
    stack__clause plain = *clause;
    if (clause->type == STACK__CLAUSE_TEXT && clause->dimension.axis != STACK__AXIS_ACTION) {
        stack__term *terms = stack__iam_array(iam, clause->count, sizeof *terms);
        plain.terms = terms;
        plain.count = 0;
        for (size_t i = 0; terms && i < clause->count; i++) {
            terms[plain.count] = clause->terms[i];
            if (substitute(iam, &terms[plain.count].glob, request, true))
                plain.count++;
        }
    }
    return stack__clause_test(iam, &plain, sample_in(iam, request, clause->dimension));
}

/* Actions have no variables, so those need no second look. */
static stack__answer test_statement(stack__iam *iam, const stack__statement *statement,
                                    const stack__iam_request *request)
{
    stack__answer outcome = STACK__ANSWER_FOUND;
    for (size_t i = STACK__AXIS_ACTION + 1; i < stack__statement_size(statement); i++) {
        stack__answer answer = test_clause(iam, stack__statement_at(statement, i), request);
        if (answer == STACK__ANSWER_NONE)
            return answer;
        if (answer == STACK__ANSWER_UNSURE)
            outcome = answer;
    }
    return outcome;
}

bool stack__request_bind(stack__iam *iam, stack__iam_request *request, const stack__query *query)
{
    for (size_t i = 0; i < request->count; i++)
        if (!make_plain(iam, request, i))
            return false;
    for (size_t i = 0; i < 2 && query->within[i]; i++)
        if (test_statement(iam, query->within[i], request) != STACK__ANSWER_FOUND)
            return false;
    stack__sample action = sample_in(iam, request, (stack__dimension){STACK__AXIS_ACTION, {"", 0}});
    for (size_t i = 0; action.count && i < query->outside_count; i++) {
        stack__index_walk walk = {.index = query->outside[i], .action = action.items[0]};
        for (const stack__statement *rival; (rival = stack__index_next(iam, &walk));)
            if (test_statement(iam, rival, request) != STACK__ANSWER_NONE)
                return false;
    }
    return action.count > 0;
}
