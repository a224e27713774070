/* Names, and lists of them, in declarations. */
#include "plugin/engine/declarations.h"

#include <string.h>

const char *stack__next_word(const char **list, size_t *length)
{
    if (!*list)
        return NULL;
    const char *word = *list + strspn(*list, " ");
    *length = strcspn(word, " ");
    *list = word + *length;
    return *length ? word : NULL;
}

bool stack__has_word(const char *list, const char *word, size_t length)
{
    size_t size;
    for (const char *next; (next = stack__next_word(&list, &size)) != NULL;)
        if (size == length && memcmp(next, word, length) == 0)
            return true;
    return false;
}

bool stack__is_identifier(const char *name)
{
    if (!name || !*name || (*name >= '0' && *name <= '9'))
        return false;
    while ((*name >= 'a' && *name <= 'z') || (*name >= '0' && *name <= '9') || *name == '_')
        name++;
    return !*name;
}
