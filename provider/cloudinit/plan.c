/* An unknown `rendered` replaces the machines that use it. So the resource is replaced only when
 * its inputs describe another document; any other change keeps the stored bytes. */
#include "config.h"

static bool same_output(stack_tf_call *call, const stack_tf_value *prior,
                        const stack_tf_value *planned)
{
    struct document before, after;
    return config_switch(prior, "gzip") == config_switch(planned, "gzip") &&
           config_switch(prior, "base64_encode") == config_switch(planned, "base64_encode") &&
           config_document(&before, call, prior) && config_document(&after, call, planned) &&
           document_equal(&before, &after);
}

void config_plan(stack_tf_call *call, stack_tf_value *self)
{
    static const char *const inputs[] = {"base64_encode", "boundary", "gzip", "part"};
    const size_t input_count = sizeof inputs / sizeof *inputs;
    const stack_tf_value *prior = stack_tf_prior(call);
    if (stack_tf_is_null(prior, NULL))
        return;

    bool known = true;
    for (size_t i = 0; i < input_count; i++)
        known = known && stack_tf_is_known(self, inputs[i]);
    if (known && same_output(call, prior, self)) {
        stack_tf_set_value(self, "rendered", stack_tf_get(prior, "rendered"));
        stack_tf_set_value(self, "id", stack_tf_get(prior, "id"));
        return;
    }

    for (size_t i = 0; i < input_count; i++) {
        const stack_tf_value *input = stack_tf_get(self, inputs[i]);
        if (!stack_tf_equal(input, stack_tf_get(prior, inputs[i])))
            stack_tf_require_replace(call, input);
    }
}
