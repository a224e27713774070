/* An unknown `rendered` replaces the machines that use it. So the resource is replaced only when
 * its inputs describe another document; any other change keeps the stored bytes. */
#include "config.h"
#include "encoding.h"

static const char *const inputs[] = {"base64_encode", "boundary", "gzip", "part"};
enum {
    INPUT_COUNT = sizeof inputs / sizeof *inputs
};

/* A part that names no encoding keeps the stored one, unless it has just stopped asking for
 * base64 and would not get it unasked. */
static bool keeps_encoding(stack_tf_call *call, const struct part *stored,
                           const struct part *planned, stack__text boundary)
{
    if (planned->asked != ENCODING_UNSET)
        return planned->base64 == stored->base64;
    if (stored->asked == ENCODING_BASE64)
        return encoding_is_base64_when_new(call, planned, boundary);
    return true;
}

/* If so, `planned` takes the stored encodings. */
static bool describes_stored(struct document *planned, stack_tf_call *call,
                             const stack_tf_value *self, const stack_tf_value *prior)
{
    for (size_t i = 0; i < INPUT_COUNT; i++)
        if (!stack_tf_is_known(self, inputs[i]))
            return false;
    if (config_switch(prior, "gzip") != config_switch(self, "gzip") ||
        config_switch(prior, "base64_encode") != config_switch(self, "base64_encode"))
        return false;

    struct document stored;
    if (!config_stored_document(&stored, call, prior) || !document_equal(&stored, planned))
        return false;
    for (size_t i = 0; i < planned->part_count; i++) {
        if (!keeps_encoding(call, &stored.parts[i], &planned->parts[i], planned->boundary))
            return false;
        planned->parts[i].base64 = stored.parts[i].base64;
    }
    return true;
}

/* Reports now what would fail the apply. An unknown boundary waits for the plan during it. */
static void plan_creation(struct document *document, stack_tf_call *call,
                          const stack_tf_value *self)
{
    if (!stack_tf_is_known(self, "boundary"))
        return;
    if (encoding_choose(document, call, self, ON_DAMAGE_ENCODE) && config_has_size(self) &&
        stack_tf_is_known(stack_tf_provider_config(call), NULL))
        config_check_size(call, self, document);
}

void config_plan(stack_tf_call *call, stack_tf_value *self)
{
    const stack_tf_value *prior = stack_tf_prior(call);
    struct document document;
    if (!config_document(&document, call, self))
        return;
    /* Terraform plans the second half of a replacement in this way too. */
    if (stack_tf_is_null(prior, NULL)) {
        plan_creation(&document, call, self);
        return;
    }

    if (describes_stored(&document, call, self, prior)) {
        stack_tf_set_value(self, "rendered", stack_tf_get(prior, "rendered"));
        stack_tf_set_value(self, "id", stack_tf_get(prior, "id"));
        encoding_warn_of_stored(&document, call, self);
        config_fits(call, self, config_stored_size(prior));
        return;
    }

    for (size_t i = 0; i < INPUT_COUNT; i++) {
        const stack_tf_value *input = stack_tf_get(self, inputs[i]);
        if (!stack_tf_equal(input, stack_tf_get(prior, inputs[i])))
            stack_tf_require_replace(call, input);
    }
}
