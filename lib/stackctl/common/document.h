/* The JSON documents that are ours, which jansson reads and writes. */
#ifndef STACK_STACKCTL_COMMON_DOCUMENT_H
#define STACK_STACKCTL_COMMON_DOCUMENT_H

#include "stackctl/common/strings.h"

#include <jansson.h>

/* A new reference, or NULL. */
json_t *document_parse(job_context *job, stack__text text, const char *origin);
json_t *document_read(job_context *job, const char *path);

/* These take the reference to `document`, which is NULL if it could not be built. The text ends in
 * a line break, and is on one line if `indent` is 0. */
stack__text document_dump(job_context *job, json_t *document, unsigned indent);
bool document_save(job_context *job, const char *path, json_t *document);

/* These two give NULL when memory runs out. The second takes both references. */
json_t *document_list(const string_list *list);
json_t *document_push(json_t *array, json_t *item);

/* Copies an array of strings. False, with no error set, unless that is what it is and each passes.
 */
bool document_strings(job_context *job, string_list *list, const json_t *array,
                      bool (*is_valid)(const char *text));

#endif
