#include "plugin/rules/relation.h"

#include <string.h>

void stack__object_to(const stack__reviewer *reviewer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = stack__arena_vformat(&reviewer->scope->arena, format, arguments);
    va_end(arguments);
    if (text)
        reviewer->mistake(reviewer->context, text);
}

const char *stack__relation_name(stack__relation_kind kind)
{
    static const char *const names[] = {"conflicts_with", "also_requires", "exactly_one_with",
                                        "at_least_one_with"};
    return names[kind];
}

bool stack__declares_relations(const stack_tf_attribute *declared)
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
        if ((list->kind == STACK__CONFLICT || list->kind == STACK__EXACTLY_ONE) &&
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
    for (; at > 0 && relation->kind != STACK__REQUIREMENT &&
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
static bool check_names(const stack__reviewer *reviewer, const stack__type *object, size_t index,
                        const char *rule, const char *words, size_t *count)
{
    bool sound = true;
    size_t length;
    for (const char *name; (name = stack__next_word(&words, &length)) != NULL; ++*count) {
        const stack__member *sibling = stack__type_member(object, name, length);
        const char *flaw = !sibling || sibling == &object->members[index]
                               ? ", which is not a sibling"
                           : stack__has_word(words, name, length) ? " twice"
                                                                  : NULL;
        if (flaw)
            stack__object_to(reviewer, "`%s` names \"%.*s\"%s", rule, (int)length, name, flaw);
        sound = sound && !flaw;
    }
    if (!*count)
        stack__object_to(reviewer, "`%s` names no sibling; leave it out", rule);
    return sound && *count;
}

static void add_kind(stack__relation **list, const stack__reviewer *reviewer,
                     const stack__type *object, size_t index, stack__relation_kind kind,
                     const char *words)
{
    size_t count = 0, length;
    if (!words || !check_names(reviewer, object, index, stack__relation_name(kind), words, &count))
        return;
    size_t size = kind == STACK__CONFLICT || kind == STACK__REQUIREMENT ? 2 : count + 1;
    stack__relation *relation = NULL;
    for (const char *name; (name = stack__next_word(&words, &length)) != NULL;) {
        if (!relation && !(relation = start(&reviewer->scope->arena, kind, index, size)))
            return;
        join(relation, object,
             (size_t)(stack__type_member(object, name, length) - object->members));
        if (relation->count == size) {
            append_once(list, relation);
            relation = NULL;
        }
    }
}

void stack__relations_add(stack__relation **list, const stack__reviewer *reviewer,
                          const stack__type *object, size_t index,
                          const stack_tf_attribute *declared)
{
    add_kind(list, reviewer, object, index, STACK__CONFLICT, declared->conflicts_with);
    add_kind(list, reviewer, object, index, STACK__REQUIREMENT, declared->also_requires);
    add_kind(list, reviewer, object, index, STACK__EXACTLY_ONE, declared->exactly_one_with);
    add_kind(list, reviewer, object, index, STACK__AT_LEAST_ONE, declared->at_least_one_with);
}
