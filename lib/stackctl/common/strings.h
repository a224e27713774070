/* Lists and sets of text in a job's memory. A zeroed struct is empty. */
#ifndef STACK_STACKCTL_COMMON_STRINGS_H
#define STACK_STACKCTL_COMMON_STRINGS_H

#include "stackctl/common/job.h"

typedef struct string_list {
    const char **items;
    size_t count;
} string_list;

/* Borrows `text`. */
bool strings_add(job_context *job, string_list *list, const char *text);
void strings_sort(string_list *list);
bool strings_has(const string_list *list, const char *text);
const char *strings_join(job_context *job, const string_list *list, const char *between);

/* Splits at every `separator`; empty pieces are kept. */
bool strings_split(job_context *job, string_list *pieces, const char *text, char separator);

/* Add every name, sort, then search. Names are copied, and may hold NUL. */
typedef struct name_set {
    stack__text *names;
    size_t count;
} name_set;

void name_set_add(job_context *job, name_set *set, const char *name, size_t length);
void name_set_sort(name_set *set);
bool name_set_has(const name_set *set, const char *name, size_t length);

#endif
