/* Content may be secret: no message quotes it. */
#include "encoding.h"

#include "config.h"
#include "damage.h"

#define KEEP_THE_BYTES                                                                        \
    "To keep the bytes that existing machines have, set transfer_encoding = \"7bit\" on the " \
    "part or in the provider block, or set CLOUDINIT_TRANSFER_ENCODING=7bit."

/* Damage to one attribute of a part. */
struct finding {
    const char *attribute; /* NULL for no damage. */
    const char *damage, *cure;
};

static enum encoding provider_encoding(stack_tf_call *call)
{
    return config_encoding(stack_tf_provider_config(call));
}

/* Asking for 7bit is asking for the original's bytes, whatever becomes of them. */
static bool accepts_damage(stack_tf_call *call, const struct part *part)
{
    return part->asked == ENCODING_7BIT || provider_encoding(call) == ENCODING_7BIT;
}

bool encoding_is_at_risk(const struct part *part, stack__text boundary)
{
    return part->asked == ENCODING_UNSET && damage_to_content(part, boundary);
}

static bool needs_base64(stack_tf_call *call, const struct part *part, stack__text boundary,
                         enum on_damage on_damage)
{
    if (part->asked != ENCODING_UNSET)
        return part->asked == ENCODING_BASE64;
    if (part_is_composite(part))
        return false;
    if (provider_encoding(call) != ENCODING_UNSET)
        return provider_encoding(call) == ENCODING_BASE64;
    return on_damage == ON_DAMAGE_ENCODE && damage_to_content(part, boundary);
}

bool encoding_is_base64_when_new(stack_tf_call *call, const struct part *part, stack__text boundary)
{
    return needs_base64(call, part, boundary, ON_DAMAGE_ENCODE);
}

static struct finding find_damage(const struct part *part, stack__text boundary)
{
    const struct finding headers[] = {
        {"content_type", damage_to_header(part->content_type), "remove the line break"},
        {"filename", damage_to_filename(part->filename), "choose another name"},
        {"merge_type", damage_to_header(part->merge_type), "remove the line break"},
    };
    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        if (headers[i].damage)
            return headers[i];

    const char *damage = part->base64 ? NULL : damage_to_content(part, boundary);
    if (!damage)
        return (struct finding){0};
    if (part_is_composite(part))
        return (struct finding){"content", damage,
                                "encode the parts inside it, and give it a boundary of its own"};
    return (struct finding){"content", damage, "set transfer_encoding = \"base64\" on the part"};
}

typedef void reporter(stack_tf_call *call, const stack_tf_value *at, const char *detail);

static void fail(stack_tf_call *call, const stack_tf_value *at, const char *detail)
{
    stack_tf_error(call, at, "A part would arrive damaged", "%s", detail);
}

static void warn(stack_tf_call *call, const stack_tf_value *at, const char *detail)
{
    stack_tf_warning(call, at, "The stored document has a damaged part", "%s", detail);
}

static void report_damage(const struct document *document, stack_tf_call *call,
                          const stack_tf_value *config, reporter *report)
{
    /* The provider block may yet say 7bit, and Terraform plans again once it is known. */
    if (!stack_tf_is_known(stack_tf_provider_config(call), NULL))
        return;
    for (size_t i = 0; i < document->part_count; i++) {
        const struct part *part = &document->parts[i];
        const stack_tf_value *block = stack_tf_at(stack_tf_get(config, "part"), part->block);
        if (accepts_damage(call, part) || !stack_tf_is_known(block, "transfer_encoding"))
            continue;
        struct finding found = find_damage(part, document->boundary);
        if (!found.attribute)
            continue;
        const char *detail =
            stack_tf_format(call,
                            "part[%zu].%s %s.\n\nTo have it arrive whole, %s. That changes "
                            "rendered, which may replace a machine that uses it. " KEEP_THE_BYTES,
                            part->block, found.attribute, found.damage, found.cure);
        if (detail)
            report(call, stack_tf_get(block, found.attribute), detail);
    }
}

bool encoding_choose(struct document *document, stack_tf_call *call, const stack_tf_value *config,
                     enum on_damage on_damage)
{
    for (size_t i = 0; i < document->part_count; i++) {
        struct part *part = &document->parts[i];
        part->base64 = needs_base64(call, part, document->boundary, on_damage);
    }
    report_damage(document, call, config, fail);
    return !stack_tf_failed(call);
}

void encoding_warn_of_stored(const struct document *document, stack_tf_call *call,
                             const stack_tf_value *config)
{
    report_damage(document, call, config, warn);
}
