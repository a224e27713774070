/* Terraform validates again as values become known, so each check skips what is not known yet.
 */
#include "config.h"
#include "encoding.h"

static void check_encodings(stack_tf_call *call, const stack_tf_value *config)
{
    if (config_switch(config, "gzip") && stack_tf_is_known(config, "base64_encode") &&
        !config_switch(config, "base64_encode"))
        stack_tf_error(call, stack_tf_get(config, "base64_encode"), "gzip needs base64_encode",
                       "A Terraform string cannot hold compressed bytes, and gzip is on by "
                       "default. Set gzip = false, or leave base64_encode on.");
}

static void check_order(stack_tf_call *call, const stack_tf_value *parts)
{
    size_t count = stack_tf_length(parts, NULL), with = count, without = count;
    for (size_t i = 0; i < count; i++) {
        const stack_tf_value *order = stack_tf_get(stack_tf_at(parts, i), "order");
        /* Fails the call unless the number is whole. */
        (void)stack_tf_int(order, NULL);
        if (with == count && stack_tf_kind_of(order, NULL) == STACK_TF_NUMBER)
            with = i;
        if (without == count && stack_tf_is_null(order, NULL))
            without = i;
    }
    if (with < count && without < count)
        stack_tf_error(call, stack_tf_get(stack_tf_at(parts, without), "order"), "Missing order",
                       "part[%zu] has an order and part[%zu] has none. Set order on every part, "
                       "or on none.",
                       with, without);
}

/* Neither the provider block nor the state is at hand. So a document whose encodings depend on
 * them is measured by the plan instead. */
static void check_size(stack_tf_call *call, const stack_tf_value *config)
{
    struct document document;
    if (!config_has_size(config) || !config_document(&document, call, config))
        return;
    for (size_t i = 0; i < document.part_count; i++)
        if (encoding_is_at_risk(&document.parts[i], document.boundary))
            return;
    config_check_size(call, config, &document);
}

void config_validate(stack_tf_call *call, const stack_tf_value *config)
{
    check_encodings(call, config);
    check_order(call, stack_tf_get(config, "part"));
    check_size(call, config);
}
