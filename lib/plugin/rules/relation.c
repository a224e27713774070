#include "plugin/rules/relation.h"

#include <string.h>

void stack__declaration_error(const stack__declaration_checker *checker, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = stack__arena_vformat(&checker->scope->arena, format, arguments);
    va_end(arguments);
    if (text)
        checker->mistake(checker->context, text);
}

const char *stack__relation_name(stack__relation_kind kind)
{
    static const char *const names[] = {"conflicts_with", "also_requires", "exactly_one_with",
                                        "at_least_one_with"};
    return names[kind];
}

bool stack__relations_are_declared(const stack_tf_attribute *declared)
{
    return declared->conflicts_with || declared->also_requires || declared->exactly_one_with ||
           declared->at_least_one_with;
}

bool stack__relation_has(const stack__relation *relation, size_t index)
{
    for (size_t i = 0; i < relation->count; i++)
        if (relation->members[i] == index)
            return true;
    return false;
}

bool stack__relations_exclude(const stack__relation *list, size_t a, size_t b)
{
    for (; list && a != b; list = list->next)
        if ((list->kind == STACK__RELATION_CONFLICT || list->kind == STACK__RELATION_EXACTLY_ONE) &&
            stack__relation_has(list, a) && stack__relation_has(list, b))
            return true;
    return false;
}

static stack__relation *start(stack__arena *arena, stack__relation_kind kind, size_t first,
                              size_t capacity)
{
    stack__relation *made =
        stack__arena_alloc(arena, sizeof *made + capacity * sizeof *made->members);
    if (made) {
        made->kind = kind;
        made->members[made->count++] = first;
    }
    return made;
}

static void join(stack__relation *relation, const stack__type *object, size_t index)
{
    size_t at = relation->count++;
    for (; at > 0 && relation->kind != STACK__RELATION_REQUIREMENT &&
           object->members[relation->members[at - 1]].position > object->members[index].position;
         at--)
        relation->members[at] = relation->members[at - 1];
    relation->members[at] = index;
}

/* Each member may declare the same relation, and users should hear of it once. */
static void append_once(stack__relation **list, stack__relation *added)
{
    for (; *list; list = &(*list)->next)
        if ((*list)->kind == added->kind && (*list)->count == added->count &&
            memcmp((*list)->members, added->members, added->count * sizeof *added->members) == 0)
            return;
    *list = added;
}

/* Whether the words name siblings, each once. `count` is how many there are. */
static bool check_names(const stack__declaration_checker *checker, const stack__type *object,
                        size_t index, const char *rule, const char *words, size_t *count)
{
    bool sound = true;
    size_t length;
    for (const char *name; (name = stack__words_next(&words, &length)) != NULL; ++*count) {
        const stack__type_field *sibling = stack__type_member(object, name, length);
        const char *flaw = !sibling || sibling == &object->members[index]
                               ? ", which is not a sibling"
                           : stack__words_have(words, name, length) ? " twice"
                                                                    : NULL;
        if (flaw)
            stack__declaration_error(checker, "`%s` names \"%.*s\"%s", rule, (int)length, name,
                                     flaw);
        sound = sound && !flaw;
    }
    if (!*count)
        stack__declaration_error(checker, "`%s` names no sibling; leave it out", rule);
    return sound && *count;
}

static void add_kind(stack__relation **list, const stack__declaration_checker *checker,
                     const stack__type *object, size_t index, stack__relation_kind kind,
                     const char *words)
{
    size_t count = 0, length;
    if (!words || !check_names(checker, object, index, stack__relation_name(kind), words, &count))
        return;
    size_t size =
        kind == STACK__RELATION_CONFLICT || kind == STACK__RELATION_REQUIREMENT ? 2 : count + 1;
    stack__relation *relation = NULL;
    for (const char *name; (name = stack__words_next(&words, &length)) != NULL;) {
        if (!relation && !(relation = start(&checker->scope->arena, kind, index, size)))
            return;
        join(relation, object,
             (size_t)(stack__type_member(object, name, length) - object->members));
        if (relation->count == size) {
            append_once(list, relation);
            relation = NULL;
        }
    }
}

void stack__relations_add(stack__relation **list, const stack__declaration_checker *checker,
                          const stack__type *object, size_t index,
                          const stack_tf_attribute *declared)
{
    add_kind(list, checker, object, index, STACK__RELATION_CONFLICT, declared->conflicts_with);
    add_kind(list, checker, object, index, STACK__RELATION_REQUIREMENT, declared->also_requires);
    add_kind(list, checker, object, index, STACK__RELATION_EXACTLY_ONE, declared->exactly_one_with);
    add_kind(list, checker, object, index, STACK__RELATION_AT_LEAST_ONE,
             declared->at_least_one_with);
}
