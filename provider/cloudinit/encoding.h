/* Chooses each part's transfer encoding, and reports the parts that would arrive damaged. */
#ifndef CLOUDINIT_ENCODING_H
#define CLOUDINIT_ENCODING_H

#include "document.h"

#include <stack/plugin.h>

/* What to do about content that 7bit would damage, where the user has chosen no encoding. */
enum on_damage {
    ON_DAMAGE_ENCODE,
    ON_DAMAGE_FAIL,
};

/* Whether the part names no encoding, and 7bit would damage its content. */
bool encoding_is_at_risk(const struct part *part, stack__text boundary);

/* Whether a new resource would write the part in base64. */
bool encoding_is_base64_when_new(stack_tf_call *call, const struct part *part,
                                 stack__text boundary);

/* Sets `base64` on the parts of `document`, which was read from `config`. False, with an error, if
 * one would still arrive damaged. */
bool encoding_choose(struct document *document, stack_tf_call *call, const stack_tf_value *config,
                     enum on_damage on_damage);

/* Warns of the damage in a document that is kept as it was stored. */
void encoding_warn_of_stored(const struct document *document, stack_tf_call *call,
                             const stack_tf_value *config);

#endif
