/* Header lines: which ones a request may have, and reading those of an answer. */
#ifndef STACK_UTIL_NET_HEADER_H
#define STACK_UTIL_NET_HEADER_H

#include "util/base/arena.h"

#include <curl/curl.h>

enum {
    STACK__MAX_HEADER_NAME = 256,
    /* For a request's URL and headers. Past twice as much, libcurl 7.88 never finishes sending an
     * HTTPS GET. */
    STACK__MAX_HEAD_KIB = 64
};

/* Whether a header, or a method, can have this name. */
bool stack__header_is_name(stack__text name);
/* One line of printable ASCII. Anything else could start a header of its own. */
bool stack__header_is_value(stack__text value);
/* Those that a transfer sets, and those that frame the message or address a proxy. */
bool stack__header_is_reserved(stack__text name);
/* In any case. */
bool stack__header_is(stack__text name, const char *wanted);

/* Puts a line before the others. It is in the arena, so that a credential in it is wiped, and a
 * lack of memory shows there. */
void stack__header_add(stack__arena *arena, struct curl_slist **list, const char *name,
                       const char *value);

/* Whether the lines are within STACK__MAX_HEAD_KIB, beside `other` bytes. */
bool stack__headers_fit(const struct curl_slist *list, size_t other);

/* Splits a line at its colon, and trims the value. With no colon, the name is empty. */
void stack__header_split(stack__text line, stack__text *name, stack__text *value);
/* Takes the first off lines that each follow a line feed, and splits it. False at the end. */
bool stack__header_next(stack__text *lines, stack__text *name, stack__text *value);

#endif
