/* What cloud-init would not read back as it was written. */
#ifndef CLOUDINIT_DAMAGE_H
#define CLOUDINIT_DAMAGE_H

#include "document.h"

/* Each returns words that follow the attribute's name in a message, or NULL for no damage. */

/* What happens to the content if the part is labelled 7bit. */
const char *damage_to_content(const struct part *part, stack__text boundary);
/* For a content type or a merge type. */
const char *damage_to_header(stack__text value);
const char *damage_to_filename(stack__text filename);

/* Whether the part holds MIME parts of its own, which no parser looks for inside base64. */
bool part_is_composite(const struct part *part);

#endif
