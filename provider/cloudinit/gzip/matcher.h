/* Finds the earlier text that the original's search would find. */
#ifndef CLOUDINIT_MATCHER_H
#define CLOUDINIT_MATCHER_H

#include <stdint.h>

enum {
    MATCH_MIN_LENGTH = 4,
    MATCH_MAX_LENGTH = 258,
    MATCH_MAX_DISTANCE = 32768,
};

struct match {
    uint32_t length; /* 0 for none. */
    uint32_t distance;
};

/* Borrows `text`. NULL if memory ran out. */
struct matcher *matcher_new(const uint8_t *text, uint32_t length);
void matcher_free(struct matcher *matcher);

/* The best match at `position` that starts at or after `oldest`, if it is longer than `to_beat`,
 * which is under 128. Positions must ascend from call to call. */
struct match matcher_find(struct matcher *matcher, uint32_t position, uint32_t oldest,
                          uint32_t to_beat);

#endif
