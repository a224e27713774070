/* The operators of an IAM Condition. */
#include "stack/review/iam/clause.h"

typedef struct operator_row {
    const char *name, *negation;
    stack__clause_type type;
    stack__syntax syntax;
    unsigned relation;
} operator_row;

/* A Numeric or Date operator has the same ending as the other. */
static const operator_row comparisons[] = {
    {"Equals", "NotEquals", .relation = STACK__AT},
    {"LessThan", .relation = STACK__BELOW},
    {"LessThanEquals", .relation = STACK__BELOW | STACK__AT},
    {"GreaterThan", .relation = STACK__ABOVE},
    {"GreaterThanEquals", .relation = STACK__ABOVE | STACK__AT},
};

static const operator_row others[] = {
    {"StringEquals", "StringNotEquals", .syntax = STACK__SYNTAX_EXACT},
    {"StringEqualsIgnoreCase", "StringNotEqualsIgnoreCase", .syntax = STACK__SYNTAX_ANY_CASE},
    {"StringLike", "StringNotLike", .syntax = STACK__SYNTAX_STRING_LIKE},
    {"ArnEquals", "ArnNotEquals", .syntax = STACK__SYNTAX_ARN_LIKE},
    {"ArnLike", "ArnNotLike", .syntax = STACK__SYNTAX_ARN_LIKE},
    {"BinaryEquals", .syntax = STACK__SYNTAX_EXACT},
    {"IpAddress", "NotIpAddress", .type = STACK__CLAUSE_ADDRESS, .relation = STACK__AT},
    {"Bool", .type = STACK__CLAUSE_BOOL, .syntax = STACK__SYNTAX_ANY_CASE, .relation = STACK__AT},
    {"Null", .type = STACK__CLAUSE_NULL, .syntax = STACK__SYNTAX_ANY_CASE},
};

static bool take_prefix(stack__text *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (text->length <= length || memcmp(text->data, prefix, length) != 0)
        return false;
    *text = (stack__text){text->data + length, text->length - length};
    return true;
}

static bool take_suffix(stack__text *text, const char *suffix)
{
    size_t length = strlen(suffix);
    if (text->length <= length || memcmp(text->data + text->length - length, suffix, length) != 0)
        return false;
    text->length -= length;
    return true;
}

static const operator_row *find(stack__clause *clause, stack__text name, const operator_row *rows,
                                size_t count)
{
    for (size_t i = 0; i < count; i++) {
        clause->is_negated = stack__words_have(rows[i].negation, name.data, name.length);
        if (clause->is_negated || stack__words_have(rows[i].name, name.data, name.length))
            return &rows[i];
    }
    return NULL;
}

stack__syntax stack__operator_read(stack__clause *clause)
{
    stack__text name = clause->test;
    if (take_prefix(&name, "ForAnyValue:"))
        clause->quantifier = STACK__FOR_ANY_VALUE;
    else if (take_prefix(&name, "ForAllValues:"))
        clause->quantifier = STACK__FOR_ALL_VALUES;
    clause->if_exists = take_suffix(&name, "IfExists");

    const operator_row *row;
    bool is_number = take_prefix(&name, "Numeric");
    if (is_number || take_prefix(&name, "Date")) {
        row = find(clause, name, comparisons, STACK__COUNT(comparisons));
        clause->type = is_number ? STACK__CLAUSE_NUMBER : STACK__CLAUSE_DATE;
    } else {
        row = find(clause, name, others, STACK__COUNT(others));
        clause->type = row ? row->type : STACK__CLAUSE_OPAQUE;
    }
    bool is_qualified = clause->quantifier != STACK__FOR_ONE_VALUE || clause->if_exists;
    if (!row || (clause->type == STACK__CLAUSE_NULL && is_qualified)) {
        clause->type = STACK__CLAUSE_OPAQUE;
        return STACK__SYNTAX_EXACT;
    }
    clause->relation = row->relation;
    return row->syntax;
}
