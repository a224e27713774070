/* The objects that last from step to step. */
#include "plugin/testing/testing.h"

#include <string.h>

typedef struct stack__test_entry {
    struct stack__test_entry *next;
    stack__arena arena; /* Holds the entry itself too. */
    const char *address;
    stack__text value, identity, private_data;
    bool tainted;
} entry;

static entry **find(const stack__test_block *block)
{
    entry **link = &block->test->entries;
    while (*link && strcmp((*link)->address, block->address) != 0)
        link = &(*link)->next;
    return link;
}

static stack__text copy_text(stack__arena *arena, stack__text text)
{
    const char *copy = text.length ? stack__arena_copy(arena, text.data, text.length) : NULL;
    return (stack__text){copy, copy ? text.length : 0};
}

static void forget(entry **link)
{
    stack__arena arena = (*link)->arena;
    *link = (*link)->next;
    stack__arena_free(&arena);
}

stack__test_instance stack__test_load(const stack__test_block *block)
{
    const entry *found = *find(block);
    stack__scope *scope = block->test->scope;
    if (!found)
        return (stack__test_instance){0};
    return (stack__test_instance){
        .value = stack__test_unpack(scope, block->entity->root.type, found->value),
        .identity = stack__test_unpack(scope, block->entity->identity, found->identity),
        .private_data = copy_text(&scope->arena, found->private_data),
        .tainted = found->tainted,
    };
}

static entry *new_entry(const char *address, stack__test_instance instance)
{
    stack__arena arena = {0};
    entry made = {
        .address = stack__arena_copy(&arena, address, strlen(address)),
        .value = copy_text(&arena, stack__test_pack(instance.value)),
        .identity = copy_text(&arena, stack__test_pack(instance.identity)),
        .private_data = copy_text(&arena, instance.private_data),
        .tainted = instance.tainted,
    };
    entry *added = stack__arena_alloc(&arena, sizeof *added);
    if (!added || arena.failed || stack__value_scope(instance.value)->arena.failed) {
        stack__arena_free(&arena);
        return NULL;
    }
    made.arena = arena;
    *added = made;
    return added;
}

bool stack__test_store(const stack__test_block *block, stack__test_instance instance)
{
    stack__arena *arena = &block->test->scope->arena;
    /* What looks like no object may be one that did not fit in memory. */
    if (arena->failed)
        return false;
    entry *added = instance.value ? new_entry(block->address, instance) : NULL;
    if (instance.value && !added) {
        arena->failed = true;
        return false;
    }
    entry **link = find(block);
    if (*link)
        forget(link);
    if (added) {
        added->next = *link;
        *link = added;
    }
    return true;
}

void stack__test_forget_all(stack_tf_test *test)
{
    while (test->entries)
        forget(&test->entries);
}
